"""What each emotion is about: its distinctive words, entities and aspects, from a sample."""

import html
import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial

from moodline.engines.engine import Options
from moodline.errors import MissingExtraError
from moodline.extras import needs_extra
from moodline.labels import NEUTRAL
from moodline.store import Collection, Filter, Order, StoredPost
from moodline.store.words import words_in
from moodline.summaries.common_words import COMMON_WORDS
from moodline.summaries.overview import overview
from moodline.summaries.series import Selector, label_counts, narrowed, with_label
from moodline.text.language import ENGLISH

SAMPLE, OPINION_SAMPLE = 500, 100
"""Posts read for each label, however many there are."""
_READ_CHARACTERS, _PARSED_CHARACTERS = 2000, 400
_TERMS, _TOP_POSTS = 8, 3
_PRIOR_WORDS = 200
_LEAST_Z = 1.0
_RUN = re.compile(r"(?:[^\W_]|[\u0300-\u036f\u0900-\u0963\u0970-\u0dff])+")
_NOT_PROSE = re.compile(r"https?://\S+|www\.\S+|@\w+|<[^<>]{1,40}>|\\u[0-9a-f]{4}|\b\w+n['’]t\b")


@dataclass(frozen=True)
class Term:
    """`posts` of its emotion mention it. That is an estimate when only a sample was read."""

    text: str
    posts: int
    filter: Selector


@dataclass(frozen=True)
class Topic:
    label: str
    posts: int
    sampled: int
    words: list[Term]
    entities: list[Term]
    aspects: list[Term]


@dataclass(frozen=True)
class Topics:
    """`opinions` says whether entities and aspects were looked for."""

    topics: list[Topic]
    opinions: bool


def topics(collection: Collection, where: Filter, opinions: bool = False) -> Topics:
    """The commonest emotion first. Entities and aspects need `opinions` and the rules extra."""
    tally = overview(collection, where)
    totals = +Counter(label_counts(tally))
    selectors = {label: with_label(tally, label) for label in totals}
    samples = {
        label: collection.posts(narrowed(where, selector), Order.SAMPLE, SAMPLE).posts
        for label, selector in selectors.items()
    }
    counts = {label: word_counts(sample) for label, sample in samples.items()}
    everything = sum(counts.values(), Counter[str]())
    searched, found = set(words_in(where.search or "")), []
    opinions = opinions and _has_parser()
    for label, posts in totals.most_common():
        if label == NEUTRAL or not samples[label]:
            continue
        words = distinctive_words(counts[label], everything - counts[label])
        targets = _targets(_english(samples[label])) if opinions else ([], [])
        mentions = [set(words_in(post.text)) for post in samples[label]]
        terms = partial(_terms, mentions, posts, selectors[label], where)
        fresh = [word for word in words if word not in searched]
        found.append(Topic(label, posts, len(mentions), terms(fresh), *map(terms, targets)))
    return Topics(found, opinions)


def word_counts(posts: Iterable[StoredPost]) -> Counter[str]:
    """How many posts have each word. An author's copies of one text count once."""
    said = {(post.author or post.number, _prose_words(post.text)) for post in posts}
    counts = Counter(word for _, words in said for word in words)
    return Counter({word: count for word, count in counts.items() if _says_something(word)})


def _prose_words(text: str) -> frozenset[str]:
    return _spelled(_NOT_PROSE.sub(" ", html.unescape(text[:_READ_CHARACTERS])))


def _spelled(text: str) -> frozenset[str]:
    """The words that a search finds, but with their accents."""
    if text.isascii():
        return frozenset(words_in(text))
    runs = ((run, words_in(run)) for run in _RUN.findall(text.lower()))
    return frozenset(word for run, words in runs for word in (words if words[1:] else [run]))


def _says_something(word: str) -> bool:
    return (
        len(word) > (2 if word.isascii() else 1) and word[0].isalpha() and word not in COMMON_WORDS
    )


def distinctive_words(own: Counter[str], others: Counter[str]) -> list[str]:
    """The most distinctive first, by Monroe, Colaresi and Quinn's weighted log-odds."""
    size, other_size = own.total(), others.total()
    repeated = sorted(word for word, count in own.items() if count > 1)
    if not other_size:
        return sorted(repeated, key=lambda word: -own[word])

    def z(word: str) -> float:
        prior = _PRIOR_WORDS * (own[word] + others[word]) / (size + other_size + 1)
        here, there = own[word] + max(prior, 0.5), others[word] + max(prior, 0.5)
        ratio = here / (size + _PRIOR_WORDS) / there * (other_size + _PRIOR_WORDS)
        return math.log(ratio) / math.sqrt(1 / here + 1 / there)

    scores = {word: z(word) for word in repeated}
    return sorted((w for w in repeated if scores[w] >= _LEAST_Z), key=lambda word: -scores[word])


def top_posts(collection: Collection, where: Filter, about: Sequence[str] = ()) -> list[StoredPost]:
    """The most strongly felt posts, first those with a word of `about`, without near copies."""
    strongest = collection.posts(where, Order.STRONGEST, 30 * _TOP_POSTS).posts
    worded = [(set(word_counts([post]) or [post.text]), post) for post in strongest]
    kept: list[tuple[set[str], StoredPost]] = []
    for words, post in sorted(worded, key=lambda pair: pair[0].isdisjoint(about)):
        if all(2 * len(words & other) < len(words) for other, _ in kept):
            kept.append((words, post))
        if len(kept) == _TOP_POSTS:
            break
    return [post for _, post in kept]


def _terms(
    mentions: Sequence[set[str]], posts: int, selector: Selector, where: Filter, texts: list[str]
) -> list[Term]:
    terms = []
    for text in texts[:_TERMS]:
        words = words_in(text)
        if words and (count := sum(held.issuperset(words) for held in mentions)):
            search = " ".join([*filter(None, [where.search]), *words])
            terms.append(
                Term(text, round(count * posts / len(mentions)), selector | {"search": search})
            )
    return terms


def _has_parser() -> bool:
    with suppress(MissingExtraError), needs_extra("rules", "Finding opinions"):
        import moodline.opinions.finder  # noqa: F401

        return True
    return False


def _english(sample: Sequence[StoredPost]) -> tuple[str, ...]:
    texts = (post.text[:_PARSED_CHARACTERS] for post in sample if post.language == ENGLISH)
    return tuple(dict.fromkeys(texts))[:OPINION_SAMPLE]


# Parsing is slow, and a page that is opened again has the same sample.
@lru_cache(maxsize=64)
def _targets(texts: tuple[str, ...]) -> tuple[list[str], list[str]]:
    """The entities, and the aspects, that more than one opinion is about; commonest first."""
    from moodline.opinions.finder import find_opinions
    from moodline.opinions.ranking import Ranking

    ranking = Ranking()
    ranking.add(find_opinions(list(texts), Options()))
    entities = [one.entity for one in ranking.top(None, by="entity") if one.opinions > 1]
    aspects = [one.aspect for one in ranking.top(None, by="aspect") if one.opinions > 1]
    return _named(entities), _named(aspects)


def _named(targets: list[str | None]) -> list[str]:
    return [target for target in targets if target and any(map(_says_something, _spelled(target)))]

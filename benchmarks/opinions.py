"""The parser on the treebanks, and opinions on reviews and on invented hard cases."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from spacy.tokens import Doc

from benchmarks.page import PAGE, corpora_from_arguments, publish
from moodline.analysis import Opinion
from moodline.engines.engine import Options
from moodline.language.parser import parse
from moodline.opinions.finder import AUTHOR, find_opinions
from recipes.corpora import Corpora
from recipes.opinion_examples import from_row, lines_of
from recipes.treebank import Sentence, read_names, read_treebank

OPINIONS_PAGE = PAGE.with_name("opinions.md")
HARD_CASES = Path(__file__).with_name("hard_opinions.tsv")
_REVIEWS = {
    "ASTE 14res, restaurants": ("aste", "14res"),
    "ASTE 14lap, laptops": ("aste", "14lap"),
    "OpeNER, hotels": ("opener", None),
}
_SIGNS = {"positive": "+", "negative": "-", "neutral": "="}


def precision_recall_f1(found: Sequence[set], true: Sequence[set]) -> list[str]:
    right = sum(len(one & other) for one, other in zip(found, true, strict=True))
    given, wanted = sum(map(len, found)), sum(map(len, true))
    return [f"{one:.3f}" for one in (right / given, right / wanted, 2 * right / (given + wanted))]


def _ends(forms: Iterable[str]) -> list[tuple[int, int]]:
    """Each word's place, counted in characters that are not white space."""
    places, start = [], 0
    for form in forms:
        places.append((start, start := start + len("".join(form.split()))))
    return places


def _facts(words: list[tuple[str, str, int, str]]) -> tuple[set, set, set]:
    """Tags, attachments and labelled attachments, as the CoNLL 2018 scorer counts them."""
    places = _ends(form for form, *_ in words)
    tags, heads, arcs = set(), set(), set()
    for place, (form, tag, head, relation) in zip(places, words, strict=True):
        if not form.isspace():
            tags.add((place, tag))
            heads.add((place, places[head]))
            arcs.add((place, places[head], relation.partition(":")[0]))
    return tags, heads, arcs


def treebank_scores(sentences: list[Sentence]) -> list[str]:
    """From each sentence's raw text, so the tokeniser's errors count. So does punctuation."""
    docs = parse([sentence.text for sentence in sentences])
    found = [_facts([(t.text, t.pos_, t.head.i, t.dep_) for t in doc]) for doc in docs]
    true = [
        _facts([(w.form, w.tag.split()[0], words.index(w.head), w.relation) for w in words])
        for words in (sentence.words for sentence in sentences)
    ]
    kinds = zip(zip(*found, strict=True), zip(*true, strict=True), strict=True)
    return [precision_recall_f1(*kind)[2] for kind in kinds]


def name_score(sentences: list[Sentence]) -> str:
    """F1 of the words that are in a name of a person, a firm or a place."""

    def named(words: list[tuple[str, str]]) -> set:
        places = zip(_ends(form for form, _ in words), words, strict=True)
        return {place for place, (_, kind) in places if kind[-3:] in ("PER", "ORG", "LOC")}

    docs: list[Doc] = parse([" ".join(word.form for word in one.words) for one in sentences])
    found = [named([(token.text, token.ent_type_) for token in doc]) for doc in docs]
    true = [named([(word.form, word.name) for word in one.words]) for one in sentences]
    return precision_recall_f1(found, true)[2]


def review_scores(corpora: Corpora, name: str, subset: str | None, split: str) -> list[str]:
    """A pair is right if its sentiment is, and its target's span is exactly."""
    rows = [row for row in corpora.english(f"{name}/{split}") if row.get("subset") == subset]
    true = [
        {(pair.target, pair.sentiment) for pair in from_row(row, name).pairs if pair.target}
        for row in rows
    ]
    found = [
        {(span, one.sentiment) for one in opinions if (span := one.aspect_span or one.entity_span)}
        for opinions in find_opinions([row["text"] for row in rows], Options())
    ]
    return [str(len(rows)), *precision_recall_f1(found, true)]


def in_short(opinions: Iterable[Opinion]) -> set[str]:
    """Each as `holder: entity.aspect+ time`, without the author and the present."""
    return {
        f"{one.holder}: " * (one.holder != AUTHOR)
        + f"{one.entity or ''}{f'.{one.aspect}' if one.aspect else ''}{_SIGNS[one.sentiment]}"
        + f" {one.time}" * (one.time != "present")
        for one in opinions
    }


def hard_cases() -> list[list[str]]:
    """A case is right only if all its opinions are, in all five parts, and there is no other."""
    cases = [line.split("\t") for line in lines_of(HARD_CASES)]
    results = defaultdict(list)
    found = find_opinions([text for _, text, _ in cases], Options())
    for (kind, _, expected), opinions in zip(cases, found, strict=True):
        results[kind].append(in_short(opinions) == set(expected.split(", ")))
    return [[kind, f"{sum(right)} of {len(right)}"] for kind, right in results.items()]


def main() -> None:
    corpora = corpora_from_arguments(__doc__)
    reviews = [[title, *review_scores(corpora, *part, "test")] for title, part in _REVIEWS.items()]
    header = ["test split", "texts", "precision", "recall", "pair F1"]
    publish("reviews", header, reviews, OPINIONS_PAGE)
    publish("hard", ["kind", "wholly right"], hard_cases(), OPINIONS_PAGE)
    folder = corpora.folder
    treebanks = {
        "English Web Treebank": ("ud-ewt", read_names(folder / "uner-ewt/test.iob2.gz")),
        "Tweebank, unseen": ("tweebank", read_names(folder / "tweebank-ner/test.bio.gz", 0, 3)),
    }
    rows = [
        [
            title,
            *treebank_scores(read_treebank(folder / name / "test.conllu.gz")),
            name_score(names),
        ]
        for title, (name, names) in treebanks.items()
    ]
    header = ["test split", "tags", "attachment", "labelled attachment", "names"]
    publish("parser", header, rows, OPINIONS_PAGE)


if __name__ == "__main__":
    main()

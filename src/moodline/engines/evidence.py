"""Which words drove an emotion, found by deleting them.

Deleting every word would cost a run a word. So the model's salience output shortlists a few in
each passage, and only those are deleted. A word's weight is the fall in the emotion's log-odds.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from moodline.analysis import Evidence
from moodline.text.passages import passage_places
from moodline.text.tokens import Codes, Token, TokenCoder

_SHORTLIST = 4
_LEAST_SHARE_OF_TOP = 0.2


class Finding(NamedTuple):
    """A passage's tokens, the columns of the emotions to explain, and what the model gave."""

    tokens: list[Token]
    codes: Codes
    emotions: list[int]
    log_odds: NDArray[np.float64]
    salience: NDArray[np.float32]


class Word(NamedTuple):
    """A word's span in its text, and the places of its tokens in a passage."""

    start: int
    end: int
    places: list[int]

    def deleted_from(self, codes: Codes) -> Codes:
        return codes[: self.places[0]] + codes[self.places[-1] + 1 :]


def words_of(text: str, tokens: Sequence[Token]) -> list[Word]:
    """Tokens grouped as a reader sees them: "can't" is one word, and so is a run of one emoji."""
    words: list[Word] = []
    for place, (code, start, end) in enumerate(tokens):
        if words:
            last, before = words[-1], tokens[place - 1]
            across = text[start - 1 : start + 1]
            contraction = start == last.end and any(mark in across for mark in "'’")
            repeat = code == before.code and start - last.end <= 1
            if start == before.start or contraction or repeat:
                last.places.append(place)
                words[-1] = Word(last.start, end, last.places)
                continue
        words.append(Word(start, end, [place]))
    return words


def findings_in(
    coder: TokenCoder,
    texts: Sequence[str],
    cut: Sequence[Sequence[Codes]],
    shown: NDArray[np.bool_],
    log_odds: NDArray[np.float64],
    saliences: Sequence[NDArray[np.float32]],
) -> Iterator[tuple[str, list[Finding]]]:
    """The last three have a row a passage of `cut`. `shown` marks the emotions to explain."""
    first, is_shown = 0, set(shown.nonzero()[0].tolist())
    for text, parts in zip(texts, cut, strict=True):
        findings = []
        if not is_shown.isdisjoint(range(first, first + len(parts))):
            tokens = list(coder.tokens(text))
            is_whole = len(parts) == 1 and len(parts[0]) == len(tokens)
            places = [range(len(tokens))] if is_whole else passage_places(text, coder)
            for at, (codes, own) in enumerate(zip(parts, places, strict=True), first):
                if at in is_shown:
                    passage, emotions = [tokens[p] for p in own], shown[at].nonzero()[0].tolist()
                    findings.append(Finding(passage, codes, emotions, log_odds[at], saliences[at]))
        yield text, findings
        first += len(parts)


def find_evidence(
    log_odds_of: Callable[[list[Codes]], NDArray[np.float64]],
    labels: Sequence[str],
    cases: Sequence[tuple[str, Sequence[Finding]]],
) -> list[list[Evidence]]:
    """The evidence in each (text, its findings), weightiest first."""
    trials = [
        (case, finding, word)
        for case, (text, findings) in enumerate(cases)
        for finding in findings
        for word in _shortlist(text, finding)
    ]
    weighed: list[dict[str, list[tuple[float, Word]]]] = [defaultdict(list) for _ in cases]
    if trials:
        without = log_odds_of([word.deleted_from(found.codes) for _, found, word in trials])
        falls = (np.array([found.log_odds for _, found, _ in trials]) - without).round(3).tolist()
        for (case, finding, word), fall in zip(trials, falls, strict=True):
            for emotion in finding.emotions:
                weighed[case][labels[emotion]].append((fall[emotion], word))
    return [
        sorted(_weighty(text, by_emotion), key=lambda evidence: -evidence.weight)
        for (text, _), by_emotion in zip(cases, weighed, strict=True)
    ]


def _shortlist(text: str, finding: Finding) -> list[Word]:
    """The most salient words, taken in turn for each emotion."""
    words = words_of(text, finding.tokens)
    if len(words) <= _SHORTLIST:
        return words
    pulls = np.add.reduceat(finding.salience[:, finding.emotions], [w.places[0] for w in words])
    in_turn = dict.fromkeys(np.argsort(-pulls, axis=0, kind="stable").ravel().tolist())
    return [words[at] for at in list(in_turn)[:_SHORTLIST]]


def _weighty(text: str, by_emotion: dict[str, list[tuple[float, Word]]]) -> Iterator[Evidence]:
    for emotion, weighed in by_emotion.items():
        least = max(fall for fall, _ in weighed) * _LEAST_SHARE_OF_TOP
        for fall, (start, end, _) in weighed:
            if fall > 0 and fall >= least:
                yield Evidence(text[start:end], start, end, emotion, fall)

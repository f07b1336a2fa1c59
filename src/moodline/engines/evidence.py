"""Which words drove an emotion, found by deleting them.

Deleting every word would cost a run a word. So the model's salience output shortlists a few in
each passage, and only those are deleted. A word's weight is the fall in the emotion's log-odds.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from moodline.analysis import Evidence
from moodline.engines import heads
from moodline.engines.network import Network
from moodline.labels import EMOTIONS
from moodline.text.tokens import Codes, Token

_SHORTLIST = 4
_LEAST_SHARE_OF_TOP = 0.2


class Finding(NamedTuple):
    """A passage's tokens, the columns of the emotions to explain, and what the model gave."""

    tokens: list[Token]
    codes: Codes
    emotions: list[int]
    outputs: NDArray[np.float64]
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


def find_evidence(
    network: Network, cases: Sequence[tuple[str, Sequence[Finding]]]
) -> list[list[Evidence]]:
    """The evidence in each (text, its findings), weightiest first."""
    trials = [
        (case, finding, word)
        for case, (text, findings) in enumerate(cases)
        for finding in findings
        for word in _shortlist(text, finding)
    ]
    without = network.outputs([word.deleted_from(found.codes) for _, found, word in trials])
    weighed: list[dict[int, list[tuple[float, Word]]]] = [defaultdict(list) for _ in cases]
    for (case, finding, word), outputs in zip(trials, without, strict=True):
        falls = (finding.outputs - outputs)[heads.EMOTION].round(3).tolist()
        for emotion in finding.emotions:
            weighed[case][emotion].append((falls[emotion], word))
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


def _weighty(text: str, by_emotion: dict[int, list[tuple[float, Word]]]) -> Iterator[Evidence]:
    for emotion, weighed in by_emotion.items():
        least = max(fall for fall, _ in weighed) * _LEAST_SHARE_OF_TOP
        for fall, (start, end, _) in weighed:
            if fall > 0 and fall >= least:
                yield Evidence(text[start:end], start, end, EMOTIONS[emotion], fall)

"""Which words drove an emotion, found by deleting them.

Deleting every word would cost a run a word. So the model's salience output shortlists a few in
each passage, and only those are deleted. A word's weight is the fall in the emotion's log-odds.
"""

from collections.abc import Callable, Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from moodline.analysis import Evidence
from moodline.text.passages import passage_places
from moodline.text.tokens import Codes, Span, TokenCoder

_SHORTLIST = 4
_LEAST_SHARE_OF_TOP = 0.2
_APOSTROPHES = "'’"


class Words(NamedTuple):
    """A passage's words. Word `n` has the tokens from `edges[n]` up to `edges[n + 1]`."""

    edges: list[int]
    starts: list[int]
    ends: list[int]

    def without(self, word: int, codes: Codes) -> Codes:
        return codes[: self.edges[word]] + codes[self.edges[word + 1] :]


class Passages(NamedTuple):
    """Each text's passages. The arrays have a row a passage; `shown` marks what to explain."""

    texts: Sequence[str]
    cut: Sequence[Sequence[Codes]]
    shown: NDArray[np.bool_]
    log_odds: NDArray[np.float64]
    saliences: Sequence[NDArray[np.float32]]


def words_of(text: str, spans: Sequence[Span]) -> Words:
    """Spans grouped as a reader sees them: "can't" is one word, and so is a run of one emoji."""
    edges, starts, ends = words = Words([], [], [])
    place, last_code, last_start, last_end = 0, "", -2, -2
    for codes, start, end in spans:
        if start == last_end:
            goes_on = text[start] in _APOSTROPHES or text[start - 1] in _APOSTROPHES
        else:
            goes_on = start == last_start
        if goes_on or (codes == last_code and start - last_end <= 1):
            ends[-1] = end
        else:
            edges.append(place)
            starts.append(start)
            ends.append(end)
        place += len(codes)
        last_code, last_start, last_end = codes, start, end
    edges.append(place)
    return words


def find_evidence(
    coder: TokenCoder,
    log_odds_of: Callable[[list[Codes]], NDArray[np.float64]],
    labels: Sequence[str],
    passages: Passages,
) -> list[list[Evidence]]:
    """The evidence in each text, weightiest first."""
    found: list[list[Evidence]] = [[] for _ in passages.texts]
    trials, shortened = [], []
    for owner, row, codes, words in _explained(coder, passages):
        emotions = passages.shown[row].nonzero()[0]
        for word in _shortlist(words, passages.saliences[row], emotions):
            trials.append((owner, row, words.starts[word], words.ends[word]))
            shortened.append(words.without(word, codes))
    if not trials:
        return found
    owners, rows, _, _ = np.array(trials).T
    falls = (passages.log_odds[rows] - log_odds_of(shortened)).round(3) * passages.shown[rows]
    top = np.zeros((len(found), len(labels)))
    np.maximum.at(top, owners, falls)
    weighty = (falls > 0) & (falls >= top[owners] * _LEAST_SHARE_OF_TOP)
    cells = np.argwhere(weighty).tolist()
    for (trial, emotion), fall in zip(cells, falls[weighty].tolist(), strict=True):
        owner, _, start, end = trials[trial]
        written = passages.texts[owner][start:end]
        found[owner].append(Evidence(written, start, end, labels[emotion], fall))
    for own in found:
        own.sort(key=attrgetter("weight"), reverse=True)
    return found


def _explained(coder: TokenCoder, passages: Passages) -> Iterator[tuple[int, int, Codes, Words]]:
    """Each passage with something to explain: its text's number, its row, codes and words."""
    first, is_shown = 0, passages.shown.sum(axis=1).tolist()
    for owner, (text, cut) in enumerate(zip(passages.texts, passages.cut, strict=True)):
        if any(is_shown[first : first + len(cut)]):
            is_whole = len(cut) == 1 and cut[0] == coder.codes(text)
            spans = [coder.spans(text)] if is_whole else _passage_spans(text, coder)
            for row, (codes, own) in enumerate(zip(cut, spans, strict=True), first):
                if is_shown[row]:
                    yield owner, row, codes, words_of(text, own)
        first += len(cut)


def _passage_spans(text: str, coder: TokenCoder) -> list[list[Span]]:
    tokens = [(code, start, end) for codes, start, end in coder.spans(text) for code in codes]
    return [[tokens[place] for place in places] for places in passage_places(text, coder)]


def _shortlist(
    words: Words, salience: NDArray[np.float32], emotions: NDArray[np.intp]
) -> Sequence[int]:
    """The most salient words, taken in turn for each emotion."""
    if len(words.starts) <= _SHORTLIST:
        return range(len(words.starts))
    pulls = np.add.reduceat(salience.take(emotions, axis=1), words.edges[:-1])
    in_turn = (-pulls).argsort(axis=0, kind="stable")[:_SHORTLIST].ravel().tolist()
    return list(dict.fromkeys(in_turn))[:_SHORTLIST]

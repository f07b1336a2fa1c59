"""What a head learns from: the encoder's reading of each text, and the stems of its words."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from moodline.engines.adapted import held_tokens, passage_means, side_by_side
from moodline.engines.engine import BATCH_TEXTS
from moodline.engines.learned import LearnedEngine
from moodline.learning.metrics import Numbers
from moodline.learning.ridge import Rows
from moodline.text.passages import passages
from moodline.text.tokens import WORD_START, Codes

_MOST_STEMS, _STEM_LETTERS, _COMMON_TOKENS = 1500, 4, 30


class Encoded(NamedTuple):
    """Each text's passages, and the means of their outputs and features, and of their states."""

    cut: list[list[Codes]]
    rows: Rows
    states: Rows


def encoded(
    encoder: LearnedEngine, texts: Sequence[str], on_progress: Callable[[int], object] = int
) -> Encoded:
    def with_states(outputs: Rows, features: Rows, states: Rows) -> Rows:
        return np.hstack([side_by_side(outputs, features), states.mean(axis=1)])

    cut, parts = [passages(text, encoder.coder) for text in texts], []
    for start in range(0, len(cut), BATCH_TEXTS):
        batch, names = cut[start : start + BATCH_TEXTS], ["outputs", "features", "states"]
        rows = encoder.network.rows(list(chain.from_iterable(batch)), names, with_states)
        parts.append(passage_means(rows, list(map(len, batch))))
        on_progress(len(batch))
    width = encoder.network.rows([""], ["states"], np.asarray).shape[2]
    return Encoded(cut, *np.hsplit(np.vstack(parts), [-width]))


class Stems:
    """A column for each of the texts' commonest stems, so that "delay" also teaches "delayed".

    A rare word counts for more. A few examples cannot tell which are rare, but the vocabulary
    can: it is in order of frequency.
    """

    def __init__(self, vocabulary: Sequence[str], cut: Sequence[Sequence[Codes]]) -> None:
        first: dict[str, int] = {}
        stem_of = np.array([first.setdefault(_stem(t), at) for at, t in enumerate(vocabulary)])
        held = held_tokens(list(chain.from_iterable(cut)))
        stems, uses = np.unique(stem_of[held.tokens], return_counts=True)
        kept = stems[np.argsort(-uses, kind="stable")[:_MOST_STEMS]]
        columns = np.full(len(vocabulary), -1)
        columns[kept] = range(len(kept))
        self._column_of = columns[stem_of]
        self._rarity: NDArray[np.float64] = np.log1p(kept / _COMMON_TOKENS)

    def rows(self, cut: Sequence[Sequence[Codes]]) -> Rows:
        counts = np.array(list(map(len, cut)))
        held = held_tokens(list(chain.from_iterable(cut)))
        texts = np.arange(len(cut)).repeat(counts)[held.passages]
        # The spare last column takes the tokens of no stem.
        bag = np.zeros((len(cut), len(self._rarity) + 1), np.float32)
        np.add.at(bag, (texts, self._column_of[held.tokens]), held.shares / counts[texts])
        return bag[:, :-1] * self._rarity.astype(np.float32)

    def by_token(self, weights: Numbers) -> tuple[list[int], Numbers]:
        """The tokens that have a column, and what the columns' `weights` come to for each."""
        tokens = np.flatnonzero(self._column_of >= 0)
        return tokens.tolist(), (weights * np.c_[self._rarity])[self._column_of[tokens]]


def _stem(token: str) -> str:
    word = token.removeprefix(WORD_START)
    return token[: _STEM_LETTERS + (word != token)] if word.isalpha() else token

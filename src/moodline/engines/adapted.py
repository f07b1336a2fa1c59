"""A model that `moodline train` made: a linear head for a user's labels, on its own encoder."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile

import msgspec
import numpy as np
from numpy.typing import NDArray

from moodline.analyses import Column
from moodline.engines import heads, scoring
from moodline.engines.classes import class_columns
from moodline.engines.engine import Engine, Options, Request
from moodline.engines.evidence import Passages, find_evidence
from moodline.engines.learned import LearnedEngine
from moodline.engines.model_folder import read_settings, reading
from moodline.engines.scoring import Numbers
from moodline.errors import EngineError
from moodline.labels import NEUTRAL
from moodline.text.passages import passages
from moodline.text.tokens import STYLES, Codes, as_numbers

ENCODER_FOLDER, HEAD_FILE = "encoder", "head.npz"


class Decision(msgspec.Struct):
    """How log-odds become labels. With no `thresholds`, a text has exactly one class."""

    classes: list[str]
    thresholds: list[float] = []

    def chances(self, log_odds: Numbers) -> Numbers:
        if self.thresholds:
            return scoring.sigmoid(log_odds)
        return scoring.softmax(log_odds)

    def present(self, chances: Numbers) -> NDArray[np.bool_]:
        if self.thresholds:
            return np.greater_equal(chances, self.thresholds)
        return np.asarray(chances.argmax(axis=1)[:, None] == range(len(self.classes)))

    def confidence(self, chances: Numbers) -> Numbers:
        """The chance that the leading label is right, or else that no label is."""
        leading = (chances * self.present(chances)).max(axis=1)
        return np.asarray(np.where(leading > 0, leading, (1 - chances).prod(axis=1)))


class AdaptedSettings(msgspec.Struct):
    """The `model.json` of an adapted model."""

    format: int
    kind: str
    name: str
    version: str
    decision: Decision
    tokens: list[int]


class Held(NamedTuple):
    """An entry for each distinct token of each passage. A passage's shares have length 1."""

    passages: NDArray[np.intp]
    tokens: NDArray[np.intp]
    shares: Numbers


def held_tokens(texts: Sequence[Codes]) -> Held:
    codes = as_numbers("".join(texts))
    owners = np.arange(len(texts), dtype=np.int64).repeat(list(map(len, texts)))
    pairs = np.sort(owners << 32 | codes // STYLES)
    owners, tokens = np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], 1 << 32)
    return Held(owners, tokens, np.bincount(owners).astype(float)[owners] ** -0.5)


def side_by_side(outputs: NDArray[Any], features: NDArray[Any]) -> NDArray[Any]:
    return np.hstack([outputs, features.reshape(len(features), -1)])


def passage_means(rows: NDArray[Any], counts: Sequence[int]) -> NDArray[Any]:
    """A row a text, from `counts` rows of passages each."""
    if len(rows) == len(counts):
        return rows
    sums: NDArray[Any] = np.add.reduceat(rows, np.cumsum(counts) - counts)
    return np.asarray(sums / np.array(counts, rows.dtype)[:, None])


class AdaptedEngine(Engine):
    """Sentiment and finer emotions stay the encoder's own, unless the labels are sentiments."""

    def __init__(self, folder: Path, options: Options) -> None:
        settings = read_settings(folder, AdaptedSettings)
        self.name, self.model, self._decision = settings.name, settings.version, settings.decision
        self._encoder = LearnedEngine(folder / ENCODER_FOLDER, options)
        self.languages, self.is_light = self._encoder.languages, self._encoder.is_light
        self.labels = tuple(name for name in self._decision.classes if name != NEUTRAL)
        try:
            with reading(folder), np.load(folder / HEAD_FILE, allow_pickle=False) as head:
                weights, self._bias, self._probe = (
                    head[name].astype(float) for name in ("weights", "bias", "probe")
                )
            self._weights, by_token = np.split(weights, [len(weights) - len(settings.tokens)])
            self._by_token = np.zeros((len(self._encoder.coder.vocabulary), weights.shape[1]))
            self._by_token[settings.tokens] = by_token
            self.answer(Request(["a check that the parts fit"], ["en"], explain=True))
        except (BadZipFile, EOFError, IndexError, KeyError, ValueError) as error:
            raise EngineError(f"{folder} is a damaged model: {error}") from error

    def answer(self, request: Request) -> dict[str, Column]:
        encoder, decision = self._encoder, self._decision
        cut = [passages(text, encoder.coder) for text in request.texts]
        counts, codes = list(map(len, cut)), list(chain.from_iterable(cut))
        outputs, log_odds = self._read(codes)
        chances = decision.chances(passage_means(log_odds, counts)).round(4)
        present = decision.present(chances)

        stock = scoring.to_scores(outputs, encoder.calibration)
        columns = encoder.other_columns(scoring.combine(stock, counts).round(4), request.fine)
        columns |= class_columns(decision.classes, self.labels, chances, present)
        columns["surety"] = (scoring.TOP_SURETY * decision.confidence(chances)).round(2).tolist()
        if request.explain:
            shown = present.repeat(counts, axis=0) & decision.present(decision.chances(log_odds))
            shown &= np.isin(decision.classes, self.labels)
            pulls = encoder.network.each(codes, ["states"], lambda s: s[:, 1:-1] @ self._probe)
            read = Passages(request.texts, cut, shown, log_odds, pulls)
            columns["evidence"] = find_evidence(
                encoder.coder, lambda texts: self._read(texts)[1], decision.classes, read
            )
        return columns

    def _read(self, texts: list[Codes]) -> tuple[Numbers, Numbers]:
        """Each passage's stock outputs, and its log-odds from those, its features and tokens."""
        rows = self._encoder.network.rows(texts, ["outputs", "features"], side_by_side)
        log_odds, held = rows @ self._weights + self._bias, held_tokens(texts)
        np.add.at(log_odds, held.passages, self._by_token[held.tokens] * np.c_[held.shares])
        return rows[:, : heads.WIDTH].astype(float), log_odds

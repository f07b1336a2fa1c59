"""An engine made of a model folder: `neural` and `fast` are two."""

from collections.abc import Callable, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from moodline.analyses import Analyses, Column, Grid
from moodline.analysis import Evidence, has_text
from moodline.engines import heads, scoring
from moodline.engines.engine import LONGEST_TEXT, Engine
from moodline.engines.evidence import Finding, find_evidence
from moodline.engines.model_folder import NETWORK_FILE, read_model
from moodline.engines.network import Network
from moodline.engines.scoring import Numbers
from moodline.errors import InputError
from moodline.labels import EMOTIONS, FINE_EMOTIONS, NEUTRAL, SENTIMENTS
from moodline.text.language import ENGLISH, language_of
from moodline.text.passages import passage_places, passages
from moodline.text.tokens import Codes, TokenCoder

Reload = tuple[Callable[..., Engine], tuple[Any, ...]]

_EMOTION_NAMES = np.array([*EMOTIONS, NEUTRAL], object)
_SENTIMENT_NAMES = np.array(SENTIMENTS, object)


class LearnedEngine(Engine):
    """Reads English. A text that is clearly in another language gets only its `language`."""

    def __init__(self, folder: Path, threads: int | None, device: str, reload: Reload) -> None:
        settings, vocabulary = read_model(folder)
        self.name, self.model = settings.name, settings.version
        self._calibration = settings.calibration
        self._coder = TokenCoder(vocabulary)
        self._network = Network(
            folder / NETWORK_FILE, self._coder, settings.batch_tokens, threads, device
        )
        self._reload = reload

    def __reduce__(self) -> Reload:
        return self._reload

    def analyze(
        self, texts: Sequence[str | None], *, explain: bool = False, fine: bool = False
    ) -> Analyses:
        given = {row: text for row, text in enumerate(texts) if has_text(text)}
        if (longest := max(map(len, given.values()), default=0)) > LONGEST_TEXT:
            raise InputError(f"A text has {longest:,} characters; the limit is {LONGEST_TEXT:,}.")
        languages = {row: language_of(text) for row, text in given.items()}
        rows = [row for row, language in languages.items() if language == ENGLISH]

        cut = [passages(given[row], self._coder) for row in rows]
        counts = list(map(len, cut))
        outputs, saliences = self._network.run(list(chain.from_iterable(cut)), salience=explain)
        passage_scores = scoring.to_scores(outputs, self._calibration)
        scores = scoring.combine(passage_scores, counts).round(4)

        columns = self._columns(scores)
        on_request: dict[str, Column] = {}
        if fine:
            finer = scores[:, heads.FINE]
            present = finer >= self._calibration.fine_thresholds
            on_request["fine"] = Grid(FINE_EMOTIONS, np.where(present, finer, np.nan))
        if explain:
            in_text = self._present(scores).repeat(np.array(counts, int), axis=0)
            shown = in_text & self._present(passage_scores.round(4))
            english = [given[row] for row in rows]
            on_request["evidence"] = self._evidence(english, cut, shown, outputs, saliences)
        whole = _spread(columns, rows, len(texts))
        whole["language"] = list(map(languages.get, range(len(texts))))
        return Analyses(list(texts), whole | _spread(on_request, rows, len(texts)))

    def _present(self, scores: Numbers) -> NDArray[np.bool_]:
        return np.greater_equal(scores[:, heads.EMOTION], self._calibration.thresholds)

    def _columns(self, scores: Numbers) -> dict[str, Column]:
        emotion_scores, present = scores[:, heads.EMOTION], self._present(scores)
        leading = scoring.leading_emotion(emotion_scores, present)
        counted = emotion_scores * present
        ranked = _EMOTION_NAMES[np.argsort(-counted, axis=1, kind="stable")].tolist()
        shares = 100 * counted / counted.sum(axis=1, keepdims=True).clip(min=1e-9)
        return {
            "emotion": _EMOTION_NAMES[leading].tolist(),
            "emotions": [
                names[:count]
                for names, count in zip(ranked, present.sum(axis=1).tolist(), strict=True)
            ],
            "scores": Grid(EMOTIONS, emotion_scores.copy()),
            "shares": Grid(EMOTIONS, shares.round(2)),
            "intensity": Grid(EMOTIONS, scores[:, heads.INTENSITY] * present),
            "sentiment": _SENTIMENT_NAMES[scores[:, heads.SENTIMENT].argmax(axis=1)].tolist(),
            "sentiment_scores": Grid(SENTIMENTS, scores[:, heads.SENTIMENT].copy()),
            "valence": (scores[:, heads.VALENCE] + 0.0).tolist(),  # Adding 0 turns -0.0 into 0.0.
            "surety": scoring.surety(emotion_scores, leading, self._calibration).round(2).tolist(),
            "engine": [self.name] * len(scores),
            "model": [self.model] * len(scores),
        }

    def _evidence(
        self,
        texts: list[str],
        cut: list[list[Codes]],
        shown: NDArray[np.bool_],
        outputs: Numbers,
        saliences: list[NDArray[np.float32]],
    ) -> list[list[Evidence]]:
        """The last three have a row a passage. `shown` marks the emotions to explain in it."""
        cases, first = [], 0
        for text, parts in zip(texts, cut, strict=True):
            findings = []
            if shown[first : first + len(parts)].any():
                tokens, places = list(self._coder.tokens(text)), passage_places(text, self._coder)
                for at, (codes, own) in enumerate(zip(parts, places, strict=True), first):
                    if emotions := shown[at].nonzero()[0].tolist():
                        passage = [tokens[place] for place in own]
                        findings.append(
                            Finding(passage, codes, emotions, outputs[at], saliences[at])
                        )
            cases.append((text, findings))
            first += len(parts)
        return find_evidence(self._network, cases)


def _spread(columns: dict[str, Column], rows: list[int], length: int) -> dict[str, Column]:
    """Columns that hold only `rows`, widened to `length` rows with nulls."""
    if len(rows) == length:
        return columns
    spread: dict[str, Column] = {}
    for name, column in columns.items():
        if isinstance(column, Grid):
            values = np.full((length, len(column.names)), np.nan)
            values[rows] = column.values
            spread[name] = Grid(column.names, values)
        else:
            spread[name] = list(map(dict(zip(rows, column, strict=True)).get, range(length)))
    return spread

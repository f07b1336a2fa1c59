"""An engine made of a network's folder: `neural`, `fast` and `multilingual`."""

from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from moodline.analyses import Column, Grid
from moodline.engines import heads, scoring
from moodline.engines.engine import Engine, Options, Request
from moodline.engines.evidence import Passages, find_evidence
from moodline.engines.model_folder import NETWORK_FILE, read_model
from moodline.engines.network import Network
from moodline.engines.scoring import Numbers
from moodline.labels import EMOTIONS, FINE_EMOTIONS
from moodline.text.passages import passages
from moodline.text.tokens import Codes


class LearnedEngine(Engine):
    """Reads a text in passages, and combines their scores."""

    def __init__(self, folder: Path, options: Options) -> None:
        settings, self.coder = read_model(folder)
        self.name, self.model, self.folder = settings.name, settings.version, folder
        self.languages = frozenset(settings.languages)
        self.calibration = settings.calibration
        self.is_light = settings.name == "fast" and options.device == "cpu"
        self.network = Network(
            folder / NETWORK_FILE,
            self.coder,
            settings.batch_tokens,
            options.threads,
            options.device,
        )

    def answer(self, request: Request) -> dict[str, Column]:
        cut = [passages(text, self.coder) for text in request.texts]
        counts = list(map(len, cut))
        outputs, saliences = self.network.run(list(chain.from_iterable(cut)), request.explain)
        passage_scores = scoring.to_scores(outputs, self.calibration)
        scores = scoring.combine(passage_scores, counts).round(4)

        emotion_scores, present = scores[:, heads.EMOTION], self._present(scores)
        leading = scoring.leading_emotion(emotion_scores, present)
        columns = scoring.emotion_columns(EMOTIONS, emotion_scores, present)
        columns["intensity"] = Grid(EMOTIONS, scores[:, heads.INTENSITY] * present)
        surety = scoring.surety(emotion_scores, leading, self.calibration)
        columns["surety"] = surety.round(2).tolist()
        if request.explain:
            shown = present.repeat(counts, axis=0) & self._present(passage_scores.round(4))
            read = Passages(request.texts, cut, shown, outputs[:, heads.EMOTION], saliences)
            columns["evidence"] = find_evidence(self.coder, self._log_odds, EMOTIONS, read)
        return columns | self.other_columns(scores, request.fine)

    def other_columns(self, scores: Numbers, fine: bool) -> dict[str, Column]:
        """The fields that do not depend on which emotions are present."""
        columns = scoring.sentiment_columns(scores[:, heads.SENTIMENT], scores[:, heads.VALENCE])
        if fine:
            finer = scores[:, heads.FINE]
            present = finer >= self.calibration.fine_thresholds
            columns["fine"] = Grid(FINE_EMOTIONS, np.where(present, finer, np.nan), sparse=True)
        return columns

    def _present(self, scores: Numbers) -> NDArray[np.bool_]:
        return np.greater_equal(scores[:, heads.EMOTION], self.calibration.thresholds)

    def _log_odds(self, texts: list[Codes]) -> Numbers:
        return self.network.outputs(texts)[:, heads.EMOTION]

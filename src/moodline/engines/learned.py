"""An engine made of a model folder: `neural` and `fast` are two."""

from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from moodline.analyses import Column, Grid
from moodline.analysis import Evidence
from moodline.engines import heads, scoring
from moodline.engines.engine import Engine, Options, Request
from moodline.engines.evidence import Finding, find_evidence
from moodline.engines.model_folder import NETWORK_FILE, read_model
from moodline.engines.network import Network
from moodline.engines.scoring import Numbers
from moodline.labels import EMOTIONS, FINE_EMOTIONS, SENTIMENTS
from moodline.text.passages import passage_places, passages
from moodline.text.tokens import Codes, TokenCoder

_SENTIMENT_NAMES = np.array(SENTIMENTS, object)


class LearnedEngine(Engine):
    def __init__(self, folder: Path, options: Options) -> None:
        settings, vocabulary = read_model(folder)
        self.name, self.model = settings.name, settings.version
        self._calibration = settings.calibration
        self._coder = TokenCoder(vocabulary, settings.alike)
        self._network = Network(
            folder / NETWORK_FILE,
            self._coder,
            settings.batch_tokens,
            options.threads,
            options.device,
        )

    def answer(self, request: Request) -> dict[str, Column]:
        cut = [passages(text, self._coder) for text in request.texts]
        counts = list(map(len, cut))
        outputs, saliences = self._network.run(list(chain.from_iterable(cut)), request.explain)
        passage_scores = scoring.to_scores(outputs, self._calibration)
        scores = scoring.combine(passage_scores, counts).round(4)

        columns = self._columns(scores)
        if request.fine:
            finer = scores[:, heads.FINE]
            present = finer >= self._calibration.fine_thresholds
            columns["fine"] = Grid(FINE_EMOTIONS, np.where(present, finer, np.nan), sparse=True)
        if request.explain:
            in_text = self._present(scores).repeat(np.array(counts, int), axis=0)
            shown = in_text & self._present(passage_scores.round(4))
            columns["evidence"] = self._evidence(request.texts, cut, shown, outputs, saliences)
        return columns

    def _present(self, scores: Numbers) -> NDArray[np.bool_]:
        return np.greater_equal(scores[:, heads.EMOTION], self._calibration.thresholds)

    def _columns(self, scores: Numbers) -> dict[str, Column]:
        emotion_scores, present = scores[:, heads.EMOTION], self._present(scores)
        leading = scoring.leading_emotion(emotion_scores, present)
        return scoring.emotion_columns(EMOTIONS, emotion_scores, present) | {
            "intensity": Grid(EMOTIONS, scores[:, heads.INTENSITY] * present),
            "sentiment": _SENTIMENT_NAMES[scores[:, heads.SENTIMENT].argmax(axis=1)].tolist(),
            "sentiment_scores": Grid(SENTIMENTS, scores[:, heads.SENTIMENT].copy()),
            "valence": (scores[:, heads.VALENCE] + 0.0).tolist(),  # Adding 0 turns -0.0 into 0.0.
            "surety": scoring.surety(emotion_scores, leading, self._calibration).round(2).tolist(),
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

"""`hybrid`: the rules' points, with a vote from `svm`."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from moodline.analyses import Column
from moodline.engines.engine import Engine, Options, Request
from moodline.engines.model_folder import SHIPPED_WEIGHTS, version_of
from moodline.engines.papers.classic import Votes
from moodline.engines.papers.rules import RulesEngine
from moodline.engines.papers.rules_hits import Hit, hit_columns, points_of
from moodline.engines.papers.rules_surety import factors, surety
from moodline.engines.papers.svm import SvmEngine
from moodline.engines.scoring import Numbers, emotion_columns
from moodline.labels import EMOTIONS
from moodline.language.lexicon import load_lexicon

FITTED_FILE = SHIPPED_WEIGHTS / "hybrid.json"
VOTE = 0.2
# That of a light word in the first person.
_INTENSITY_WITHOUT_A_HIT = 0.5


class Fitted(msgspec.Struct):
    """How likely the classifier's label must be to stand with no hit, and surety's weights."""

    least_alone: float
    surety: list[float]


class Tally(NamedTuple):
    """The final scores, what the classifier added to them, and whether it and the rules agree."""

    scores: Numbers
    added: Numbers
    agree: NDArray[np.bool_]


def tally(hits: Sequence[Sequence[Hit]], votes: Votes, least_alone: float) -> Tally:
    """With no hit, a confident label scores its probability, which is under any hit's points."""
    points, chance = points_of(hits), votes.probabilities.max(axis=1)
    top, has_hits = points.max(axis=1), np.array(list(map(bool, hits)), bool)
    voted = np.equal.outer(votes.chosen, range(len(EMOTIONS)))
    added = voted * np.where(has_hits, VOTE * top, chance * (chance >= least_alone))[:, None]
    agree = np.where(top > 0, (points * voted).sum(axis=1) == top, ~voted.any(axis=1))
    return Tally((points + added).round(4), added.round(4), agree)


class HybridEngine(Engine):
    name = "hybrid"
    reads_lexicons = True

    def __init__(self, options: Options) -> None:
        self._rules, self._svm = RulesEngine(options), SvmEngine(SHIPPED_WEIGHTS / "svm", options)
        self._users_lexicon = load_lexicon(options.lexicons) if options.lexicons else None
        stored = FITTED_FILE.read_bytes()
        by_weights = msgspec.json.decode(stored, type=dict[str, Fitted])
        self._fitted = by_weights[options.weights or "default"]
        self.model = version_of(self.name, stored, (self._rules.model + self._svm.model).encode())

    def answer(self, request: Request) -> dict[str, Column]:
        texts = request.texts
        hits = self._rules.hits(texts)
        votes = self._svm.votes(list(map(self._without_users_terms, texts)), request.explain)
        scores, added, agree = tally(hits, votes, self._fitted.least_alone)
        columns: dict[str, Any] = hit_columns(texts, hits, request.explain)
        columns |= emotion_columns(EMOTIONS, scores, scores > 0)
        columns["surety"] = surety(factors(scores, hits, agree), self._fitted.surety)
        only_voted = (added > 0) & (columns["intensity"].values == 0)
        columns["intensity"].values[only_voted] = _INTENSITY_WITHOUT_A_HIT
        if request.explain:
            words = self._svm.evidence(texts, votes)
            for row in np.flatnonzero(only_voted.any(axis=1)):
                columns["evidence"][row] += words[row]
        return columns

    def _without_users_terms(self, text: str) -> str:
        """The classifier must not overrule what a user's lexicon says of a word."""
        if self._users_lexicon is None:
            return text
        letters = list(text)
        for start, end, senses in self._users_lexicon.spans(text):
            if senses.own:
                letters[start:end] = " " * (end - start)
        return "".join(letters)

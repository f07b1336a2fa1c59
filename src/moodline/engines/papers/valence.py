"""The `valence` engine: word polarities, shifted along the parse."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from moodline.analyses import Column, Grid
from moodline.analysis import Evidence
from moodline.engines.engine import Engine, Options, Request
from moodline.engines.model_folder import version_of
from moodline.engines.papers.rules_fitted import fitted
from moodline.engines.papers.valence_shifters import SHIFTERS, shift
from moodline.engines.scoring import TOP_SURETY, Numbers, sigmoid
from moodline.labels import SENTIMENTS
from moodline.language.cues import Cue, cues_in
from moodline.language.lexicon import load_lexicon
from moodline.language.matching import Match, Sentence
from moodline.language.parsed_cues import read_cues
from moodline.language.parser import parser_version

# Past this much polarity in all, a text's total is a mean, so length alone adds none.
_MOST_POLARITY = 8
_FULL_VALENCE = 3
_LEAST_WORTH_A_PARSE = 0.7


class Shifted(NamedTuple):
    cue: Cue
    polarity: float
    rules: list[str]


class ValenceEngine(Engine):
    """Without `shifting` it averages the words' polarities, which is the paper's baseline."""

    name = "valence"
    labels = ()
    reads_lexicons = True

    def __init__(self, options: Options, shifting: bool = True) -> None:
        self._lexicon, self._shifting = load_lexicon(options.lexicons), shifting
        self._curve = fitted(self.name if shifting else "plain averaging")
        parts = (self._lexicon.version, parser_version(), shifting and SHIFTERS, self._curve)
        self.model = version_of(self.name, repr(parts).encode())

    def answer(self, request: Request) -> dict[str, Column]:
        found = self.polarities(request.texts)
        totals = self.totals(found)
        chances = sentiment_chances(totals, self._curve).round(4)
        columns: dict[str, Column] = {
            "sentiment": [SENTIMENTS[column] for column in chances.argmax(axis=1).tolist()],
            "sentiment_scores": Grid(SENTIMENTS, chances),
            "valence": (np.tanh(totals / _FULL_VALENCE).round(4) + 0.0).tolist(),
            "surety": (TOP_SURETY * chances.max(axis=1)).round(2).tolist(),
        }
        if request.explain:
            columns["evidence"] = list(map(_evidence, request.texts, found))
        return columns

    def polarities(self, texts: Sequence[str]) -> list[list[Shifted]]:
        """Each text's polar terms, in order."""
        if not self._shifting:
            return [self._unshifted(text) for text in texts]
        found: list[dict[tuple[int, int], Shifted]] = [{} for _ in texts]
        spent: list[tuple[int, int]] = []
        for row, cue, token in read_cues(self._lexicon, texts, _needs_parse):
            if cue.entry.polarity:
                polarity, rules, governors = shift(cue, token)
                spent += [(row, cue.sentence.start + one.idx) for one in governors]
                found[row][cue.span[0], cue.match.first] = Shifted(cue, polarity, rules)
        # "Missed" has done its work in inverting "opportunity".
        done = set(spent)
        return [
            [one for (start, _), one in own.items() if (row, start) not in done]
            for row, own in enumerate(found)
        ]

    def totals(self, found: Sequence[Sequence[Shifted]]) -> Numbers:
        if not self._shifting:
            return np.array([sum(one.polarity for one in own) / (len(own) or 1) for own in found])
        return np.array(list(map(_total, found)))

    def _unshifted(self, text: str) -> list[Shifted]:
        cues = (cue for sentence in self._lexicon.sentences(text) for cue in cues_in(sentence))
        return [Shifted(cue, cue.entry.polarity, []) for cue in cues if cue.entry.polarity]


def sentiment_chances(totals: Numbers, curve: Sequence[float]) -> Numbers:
    """An ordered logit: its slope, and the totals at which each pole is as likely as not."""
    slope, negative_cut, positive_cut = curve
    negative = sigmoid(slope * (-totals - negative_cut))
    positive = sigmoid(slope * (totals - positive_cut))
    return np.column_stack([negative, 1 - negative - positive, positive])


def _needs_parse(match: Match, sentence: Sentence) -> bool:
    strongest = max(abs(entry.polarity) for entry in match.senses.values())
    return strongest >= _LEAST_WORTH_A_PARSE and not sentence.words[match.first].is_face


def _total(found: Sequence[Shifted]) -> float:
    """Saying a thing again adds nothing."""
    distinct = dict.fromkeys((one.cue.entry.term, one.polarity) for one in found)
    size = sum(abs(polarity) for _, polarity in distinct)
    return sum(polarity for _, polarity in distinct) / max(1, size / _MOST_POLARITY)


def _evidence(text: str, found: Sequence[Shifted]) -> list[Evidence]:
    evidence = []
    for cue, polarity, rules in sorted(found, key=lambda one: -abs(one.polarity)):
        start, end = cue.span
        sentiment = "positive" if polarity > 0 else "negative"
        detail = {"term": cue.entry.term, "polarity": cue.entry.polarity, "rules": rules}
        weight = round(abs(polarity), 3)
        evidence.append(Evidence(text[start:end], start, end, sentiment, weight, detail))
    return evidence

"""A training example: a text, with a target and a loss weight for each model output."""

import random
import re
from dataclasses import dataclass, field
from typing import Self

import emoji
import numpy as np
from numpy.typing import NDArray

from moodline.engines import heads
from moodline.labels import EMOTIONS, SENTIMENTS

_NAMES = """Aisha Alex Amir Ana Carlos Chen Chloe Darnell David Diego Elena Emily Fatima Grace
Hassan Ivan Jamal James Jose Kevin Kofi Lakshmi Latoya Maria Mark Mei Mohammed Moshe Nina Olga Omar
Paul Priya Rachel Rahul Sam Sarah Sofia Tyrone Yuki""".split()  # noqa: SIM905
_STAND_INS = {
    "[NAME]": _NAMES,
    "[PERSON]": _NAMES,
    "[RELIGION]": ["Christian", "Muslim", "Jewish", "Hindu", "Buddhist", "Sikh", "Catholic"],
    "[LOCATION]": ["Lagos", "Paris", "Delhi", "Texas", "Mexico", "China", "Iran", "Canada"],
}
_MASK = re.compile("|".join(map(re.escape, _STAND_INS)))
_PLACEHOLDER = re.compile(r"(?<!@)\b(?:USER|URL|HTTPURL)\b|<URL>|(?i:#sarcas\w+|#not\b|#irony)")
_SPLIT_WORD = re.compile(r" (?=n't\b)|(?<=\bgon) (?=na\b)|(?<=\bwan) (?=na\b)|(?<=\bgot) (?=ta\b)")


def _outputs() -> NDArray[np.float32]:
    return np.zeros(heads.WIDTH, np.float32)


@dataclass
class Example:
    """An output with no weight is unknown, which is not the same as absent."""

    text: str
    source: str
    target: NDArray[np.float32] = field(default_factory=_outputs)
    weight: NDArray[np.float32] = field(default_factory=_outputs)
    taught: "Example | None" = None
    """A teacher's soft labels, learned beside the example's own."""

    def with_emotions(self, present: set[str], unknown: set[str], weight: float = 1) -> Self:
        self.target[heads.EMOTION] = [name in present for name in EMOTIONS]
        self.weight[heads.EMOTION] = [weight * (name not in unknown - present) for name in EMOTIONS]
        return self

    def with_intensity(self, intensity: dict[str, float], weight: float = 1) -> Self:
        self.target[heads.INTENSITY] = [intensity.get(name, 0) for name in EMOTIONS]
        self.weight[heads.INTENSITY] = [weight * (name in intensity) for name in EMOTIONS]
        return self

    def with_sentiment(self, sentiment: str, weight: float = 1, certainty: float = 1) -> Self:
        """What is left of `certainty` goes to neutral."""
        shares = np.array([0, 1 - certainty, 0])
        shares[SENTIMENTS.index(sentiment)] += certainty
        self.target[heads.SENTIMENT] = shares
        self.weight[heads.SENTIMENT] = weight
        return self

    def with_valence(self, valence: float, weight: float = 1) -> Self:
        self.target[heads.VALENCE] = np.clip(valence, -1, 1)
        self.weight[heads.VALENCE] = weight
        return self


def as_written(text: str, chance: random.Random) -> str:
    """Undo publishers' masks and tokenising, so that a model cannot learn them."""
    text = _MASK.sub(lambda mask: chance.choice(_STAND_INS[mask[0]]), text)
    text = _SPLIT_WORD.sub("", _PLACEHOLDER.sub("", text))
    return emoji.emojize(text.replace("-LRB-", "(").replace("-RRB-", ")"))

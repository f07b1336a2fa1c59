"""What some posts add up to, and how far those numbers can be trusted."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from math import hypot, sqrt
from typing import Any

from moodline.labels import NEUTRAL, SENTIMENTS
from moodline.store.schema import SCALE
from moodline.store.selection import Mood, Selection

_Z = 1.959964
_MOST_FREEDOM, _LEAST_STUDENT = 1000, 1.962339  # Student's factor hardly falls past this.
# A few posts may agree by chance, so their spread is given one imagined post's worth of this:
# the variance of a valence that could be anywhere from -1 to 1.
_VARIANCE_IF_UNKNOWN = 1 / 3


@dataclass(frozen=True, slots=True)
class Estimate:
    """A number, with the ends of its 95% confidence interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Tally:
    """How many posts lead with each emotion and have each sentiment, and their mean valence.

    `leading` is the commonest emotion, and neutral only where there is no other. Where an engine
    gives no emotions, it is the commonest sentiment.
    """

    posts: int
    emotions: dict[str, int]
    sentiments: dict[str, int]
    leading: str | None
    valence: Estimate | None


@dataclass(slots=True)
class Mean:
    """Enough of some valences to give their mean and its interval."""

    count: float = 0
    total: float = 0
    squares: float = 0

    def estimate(self) -> Estimate | None:
        if not self.count:
            return None
        mean = self.total / self.count / SCALE
        if self.count < 2:
            return rounded(mean, -1, 1)
        spread = max(self.squares / SCALE**2 - self.count * mean**2, 0)
        error = sqrt(spread + _VARIANCE_IF_UNKNOWN) / self.count
        margin = _student(min(int(self.count) - 1, _MOST_FREEDOM)) * error
        return rounded(mean, max(mean - margin, -1), min(mean + margin, 1))


class Sums:
    """Rows of the database's sums, added up."""

    __slots__ = ("moods", "valence")

    def __init__(self) -> None:
        self.moods: dict[Mood, int] = defaultdict(int)
        self.valence = Mean()

    def add(self, mood: Mood, posts: int, valence: int, squares: int) -> None:
        self.moods[mood] += posts
        if mood.has_valence:
            mean = self.valence
            mean.count += posts
            mean.total += valence
            mean.squares += squares

    def tally(self, labels: list[str]) -> dict[str, Any]:
        """The fields of a `Tally`."""
        emotions, sentiments = dict.fromkeys(labels, 0), dict.fromkeys(SENTIMENTS, 0)
        for (emotion, sentiment, _), posts in self.moods.items():
            if emotion:
                emotions[emotion] += posts
            if sentiment:
                sentiments[sentiment] += posts
        felt = {label: posts for label, posts in emotions.items() if label != NEUTRAL}
        ranked = next((one for one in (felt, emotions, sentiments) if any(one.values())), None)
        return {
            "posts": sum(self.moods.values()),
            "emotions": emotions,
            "sentiments": sentiments,
            "leading": ranked and max(ranked, key=ranked.__getitem__),
            "valence": self.valence.estimate(),
        }


def by_key(selection: Selection, rows: Iterable[Any]) -> dict[Any, Sums]:
    """A key that no row has gives empty sums."""
    sums: dict[Any, Sums] = defaultdict(Sums)
    for key, mood, posts, valence, squares in rows:
        sums[key].add(selection.moods[mood], posts, valence, squares)
    return sums


def proportion(part: float, whole: float) -> Estimate:
    """Wilson's interval, which stays honest for few posts and for shares near 0 or 1."""
    share, pull = part / whole, _Z**2 / whole
    centre = (share + pull / 2) / (1 + pull)
    margin = _Z * sqrt(max(share * (1 - share), 0) / whole + pull / whole / 4) / (1 + pull)
    return rounded(share, max(centre - margin, 0), min(centre + margin, 1))


def difference(first: Estimate | None, second: Estimate | None) -> Estimate | None:
    """The second less the first, by Newcombe's way of joining two independent intervals."""
    if first is None or second is None:
        return None
    value = second.value - first.value
    below = hypot(second.value - second.low, first.high - first.value)
    above = hypot(second.high - second.value, first.value - first.low)
    return rounded(value, value - below, value + above)


def rounded(value: float, low: float, high: float) -> Estimate:
    return Estimate(round(value, 4) + 0.0, round(low, 4) + 0.0, round(high, 4) + 0.0)


@cache
def _student(freedom: int) -> float:
    if freedom == _MOST_FREEDOM:
        return _LEAST_STUDENT
    from scipy.special import stdtrit  # It takes as long to import as 1,000 posts to store.

    return float(stdtrit(freedom, 0.975))

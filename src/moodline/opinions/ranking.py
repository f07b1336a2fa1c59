"""Entities and aspects, ranked by how much is said of them and how well."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from moodline.analysis import Opinion

Target = tuple[str | None, str | None]
By = Literal["target", "entity", "aspect"]


@dataclass(frozen=True, slots=True)
class Ranked:
    """The opinions on one entity, aspect or pair. `net` runs from -1 (all negative) to 1."""

    entity: str | None
    aspect: str | None
    opinions: int
    negative: int
    neutral: int
    positive: int
    net: float


class Ranking:
    """Counts batches of opinions. `@Delta`, `#delta` and `Delta` are one entity."""

    def __init__(self) -> None:
        self._counts: dict[Target, Counter[str]] = defaultdict(Counter)
        self._spellings: dict[str, Counter[str]] = defaultdict(Counter)

    def add(self, batch: Iterable[Iterable[Opinion] | None]) -> None:
        """Count each text's opinions. One with neither entity nor aspect has no rank."""
        for opinions in batch:
            for one in opinions or ():
                if one.entity or one.aspect:
                    self._counts[self._key(one.entity), self._key(one.aspect)][one.sentiment] += 1

    def top(self, limit: int | None = 20, by: By = "target") -> list[Ranked]:
        """Most opinions first, then the best liked. `by="target"` ranks each entity's aspects."""
        groups: dict[Target, Counter[str]] = defaultdict(Counter)
        for (entity, aspect), counts in self._counts.items():
            key = (None if by == "aspect" else entity, None if by == "entity" else aspect)
            if any(key):
                groups[key].update(counts)
        ranked = [self._ranked(key, counts) for key, counts in groups.items()]
        ranked.sort(key=lambda one: (-one.opinions, -one.net, one.entity or "", one.aspect or ""))
        return ranked[:limit]

    def __len__(self) -> int:
        return len(self._counts)

    def _key(self, name: str | None) -> str | None:
        if not name:
            return None
        key = " ".join(name.lstrip("@#").casefold().split()) or name
        self._spellings[key][name] += 1
        return key

    def _ranked(self, target: Target, counts: Counter[str]) -> Ranked:
        entity, aspect = (key and self._spellings[key].most_common(1)[0][0] for key in target)
        total, negative, positive = counts.total(), counts["negative"], counts["positive"]
        net = round((positive - negative) / total, 4)
        return Ranked(entity, aspect, total, negative, counts["neutral"], positive, net)

"""Moods by place, for a map."""

from dataclasses import dataclass

from moodline.store.collection import Collection
from moodline.store.filters import EVERY_POST, Filter
from moodline.store.marking import PLACE
from moodline.summaries.ranked import ranked
from moodline.summaries.tally import Tally


@dataclass(frozen=True)
class Place(Tally):
    """Posts with coordinates but no place are gathered by tenths of a degree, and named so."""

    name: str
    latitude: float | None
    longitude: float | None


@dataclass(frozen=True)
class Places:
    """Those with most posts, of `total` places. `unplaced` posts have none."""

    places: list[Place]
    total: int
    unplaced: int


def places(collection: Collection, where: Filter = EVERY_POST, limit: int = 500) -> Places:
    with collection.select(where) as selection:
        chosen, total, placed = ranked(selection, PLACE, limit)
        labels, unplaced = selection.labels, selection.count() - placed
    found = [
        Place(**sums.tally(labels), name=at.text, latitude=at.latitude, longitude=at.longitude)
        for at, sums in chosen
    ]
    return Places(found, total, unplaced)

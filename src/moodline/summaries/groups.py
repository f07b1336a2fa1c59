"""Moods by any column, and two filters side by side, with confidence intervals."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import Select, case, literal

from moodline.errors import InputError
from moodline.labels import SENTIMENTS
from moodline.store.clock import moment
from moodline.store.collection import Collection
from moodline.store.filters import EVERY_POST, Filter, check_range
from moodline.store.marking import FIELD, OWN_FACETS
from moodline.store.periods import between, sums_between, sums_by_hour_of_week
from moodline.store.schema import marks
from moodline.store.selection import Selection
from moodline.summaries.ranked import MOST_GROUPS, ranked
from moodline.summaries.tally import Estimate, Sums, Tally, by_key, difference
from moodline.summaries.timeline import Step, edges_around
from moodline.summaries.voices import Voices, of_authors, of_posts

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_PERIODS = {"minute": 16, "day": 10, "week": 10, "month": 7, "year": 4}
"""How much of its start's ISO 8601 form names a period."""
IN_ORDER = ("emotion", "sentiment", "hour", "weekday", *_PERIODS)
GROUPINGS = (*OWN_FACETS, *IN_ORDER)
_Keyed = Callable[[], tuple[Any, ...]]
"""Gives the arguments of `of_authors`: the posts' rows, and the key of each one's group."""


@dataclass(frozen=True)
class Group(Tally):
    """Shares are from 0 to 1. `voices` are the posts, or the authors where each counts once."""

    value: str
    voices: int
    emotion_shares: dict[str, Estimate]
    sentiment_shares: dict[str, Estimate]


@dataclass(frozen=True)
class Groups:
    """Some of `total` groups. `missing` posts have no value to be grouped by."""

    by: str
    total: int
    missing: int
    groups: list[Group]


@dataclass(frozen=True)
class Comparison:
    """Each estimate is the second less the first. An interval without 0 is a real difference."""

    first: Group
    second: Group
    emotions: dict[str, Estimate]
    sentiments: dict[str, Estimate]
    valence: Estimate | None


class _Split(NamedTuple):
    """Groups in order, by key; how many there are, with how many posts; and each post's key."""

    named: dict[Any, tuple[str, Sums]]
    total: int
    posts: int
    keyed: _Keyed


def groups(
    collection: Collection,
    by: str,
    where: Filter = EVERY_POST,
    once_per_author: bool = False,
    limit: int = 100,
) -> Groups:
    """Group by one of `GROUPINGS`, or by a field: as "fields.NAME" if its name is among those.

    Times and labels come in their own order, and other columns with the largest group first.
    """
    check_range("limit", limit, 1, MOST_GROUPS)
    with collection.select(where) as selection:
        split = _split(selection, by, limit)
        found = _groups(selection, split, once_per_author)
        return Groups(by, split.total, selection.count() - split.posts, found[:limit])


def compare(
    collection: Collection, first: Filter, second: Filter, once_per_author: bool = False
) -> Comparison:
    """The intervals take the two sides to be different posts."""
    one, other = (
        whole(collection, where, once_per_author, name)
        for name, where in (("first", first), ("second", second))
    )

    def changes(before: dict[str, Estimate], after: dict[str, Estimate]) -> dict[str, Estimate]:
        found = {label: difference(share, after.get(label)) for label, share in before.items()}
        return {label: change for label, change in found.items() if change}

    return Comparison(
        one,
        other,
        changes(one.emotion_shares, other.emotion_shares),
        changes(one.sentiment_shares, other.sentiment_shares),
        difference(one.valence, other.valence),
    )


def whole(
    collection: Collection,
    where: Filter = EVERY_POST,
    once_per_author: bool = False,
    name: str = "all",
) -> Group:
    """All the posts of a filter, as one group."""
    with collection.select(where) as selection:
        sums = by_key(selection, ((0, *row[1:]) for row in selection.fetch(selection.sums())))[0]
        split = _Split({0: (name, sums)}, 1, 0, lambda: (selection.rows(), literal(0)))
        return _groups(selection, split, once_per_author)[0]


def _groups(selection: Selection, split: _Split, once_per_author: bool) -> list[Group]:
    heard = of_authors(selection, *split.keyed()) if once_per_author and split.named else {}
    found = []
    for key, (name, sums) in split.named.items():
        tally = sums.tally(selection.labels)
        voices: Voices = heard.get(key) or of_posts(Tally(**tally))
        found.append(Group(**tally | voices._asdict(), value=name))
    return found


def _split(selection: Selection, by: str, limit: int) -> _Split:
    if by in ("emotion", "sentiment"):
        return _by_label(selection, by)
    if by in ("hour", "weekday"):
        return _by_clock(selection, by)
    if by in _PERIODS:
        return _by_period(selection, by)
    facet = by
    if by not in OWN_FACETS:
        names = [FIELD + by, by]
        facet = next((name for name in names if name in selection.facets), "")
    if not facet:
        fields = [name.removeprefix(FIELD) for name in selection.facets if name.startswith(FIELD)]
        choices = ", ".join([*map(repr, fields[:40]), *GROUPINGS])
        raise InputError(f"There is no column {by[:60]!r} to group by. Choose {choices}.")
    chosen, total, posts = ranked(selection, facet, limit)

    def keyed() -> tuple[Select[Any], Any, Any]:
        query, key, mood = selection.keyed(facet)
        return query.where(key.in_([value.id for value, _ in chosen])), key, mood

    return _Split({value.id: (value.text, sums) for value, sums in chosen}, total, posts, keyed)


def _by_label(selection: Selection, by: str) -> _Split:
    labels = selection.labels if by == "emotion" else list(SENTIMENTS)
    places = {
        at: labels.index(label)
        for at, mood in selection.moods.items()
        if (label := getattr(mood, by)) in labels
    }
    rows = selection.fetch(selection.sums())
    return _in_order(
        selection,
        ((places[row[1]], *row[1:]) for row in rows if row[1] in places),
        labels.__getitem__,
        lambda: (selection.rows(), case(places, value=marks.c.mood)),
    )


def _by_clock(selection: Selection, by: str) -> _Split:
    def key(hour_of_week: Any) -> Any:
        return hour_of_week % 24 if by == "hour" else hour_of_week // 24

    return _in_order(
        selection,
        ((key(at), *sums) for at, *sums in sums_by_hour_of_week(selection)),
        "{:02}:00".format if by == "hour" else WEEKDAYS.__getitem__,
        lambda: (selection.rows(), key(selection.hour_of_week)),
    )


def _by_period(selection: Selection, by: str) -> _Split:
    edges = edges_around(selection, Step(by))

    def keyed() -> tuple[Select[Any], Any]:
        key, inside = between(selection, edges)
        return selection.rows().where(inside), key

    return _in_order(
        selection,
        sums_between(selection, edges),
        lambda start: moment(start, selection.zone).isoformat(" ")[: _PERIODS[by]],
        keyed,
    )


def _in_order(
    selection: Selection,
    rows: Iterable[Any],
    name: Callable[[Any], str],
    keyed: _Keyed,
) -> _Split:
    sums = by_key(selection, rows)
    posts = sum(sum(one.moods.values()) for one in sums.values())
    return _Split({key: (name(key), sums[key]) for key in sorted(sums)}, len(sums), posts, keyed)

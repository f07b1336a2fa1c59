"""Each author's recent mood, against their own usual."""

from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import func

from moodline.store.clock import DAY, moment, ticks
from moodline.store.collection import Collection
from moodline.store.filters import EVERY_POST, Filter, check_range
from moodline.store.marking import AUTHOR
from moodline.store.schema import marks
from moodline.store.selection import Selection
from moodline.summaries.ranked import ranked
from moodline.summaries.tally import Estimate, Tally, by_key, difference

MOST_DAYS = 36_500
_FAR_AHEAD = 7 * DAY


@dataclass(frozen=True)
class Author:
    """`usual` is all that is not recent. `change` is the recent valence less the usual."""

    name: str
    posts: int
    recent: Tally
    usual: Tally
    change: Estimate | None


@dataclass(frozen=True)
class Authors:
    """Those with most posts, of `total` authors. Posts from `since` on are recent."""

    total: int
    since: datetime | None
    authors: list[Author]


def authors(
    collection: Collection,
    where: Filter = EVERY_POST,
    days: float = 7,
    limit: int = 100,
    offset: int = 0,
) -> Authors:
    """Recent means the last `days` up to the newest post, so an old collection has some too."""
    check_range("days", days, 0, MOST_DAYS)
    with collection.select(where) as selection:
        chosen, total, _ = ranked(selection, AUTHOR, limit, offset)
        newest = _newest(selection)
        since = None if newest is None else newest - round(days * DAY)
        rows = []
        if since is not None and chosen:
            query = selection.counted(AUTHOR, only=[value.id for value, _ in chosen])
            rows = list(selection.fetch(query.where(marks.c.time >= since)))
        labels, recent = selection.labels, by_key(selection, rows)
    usual = {value.id: sums for value, sums in chosen}
    for author, mood, posts, valence, squares in rows:
        usual[author].add(selection.moods[mood], -posts, -valence, -squares)
    found = []
    for value, before in chosen:
        now, then = Tally(**recent[value.id].tally(labels)), Tally(**before.tally(labels))
        change = difference(then.valence, now.valence)
        found.append(Author(value.text, now.posts + then.posts, now, then, change))
    return Authors(total, None if since is None else moment(since, selection.zone), found)


def _newest(selection: Selection) -> int | None:
    """One post that is misdated far in the future would otherwise be the only recent one."""
    if not selection.span:
        return None
    (first, last), far = selection.span, ticks(datetime.now(UTC)) + _FAR_AHEAD
    if first < far <= last:
        believable = selection.rows(func.max(marks.c.time)).where(marks.c.time < far)
        return int(selection.fetch(believable)[0][0])
    return last

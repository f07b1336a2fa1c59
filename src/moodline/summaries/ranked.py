"""The values of a column that have the most posts: the largest places, authors or groups."""

from typing import Any, NamedTuple

from sqlalchemy import BigInteger, Row, cast, func, null, select

from moodline.store.collection import HIGHEST_NUMBER
from moodline.store.filters import check_range
from moodline.store.schema import facet_values
from moodline.store.selection import Selection
from moodline.summaries.tally import Sums, by_key

MOST_GROUPS = 20_000


class Ranked(NamedTuple):
    """The chosen rows of `facet_values` with their sums; and all the values and their posts."""

    chosen: list[tuple[Row[Any], Sums]]
    values: int
    posts: int


def ranked(selection: Selection, facet: str, limit: int, offset: int = 0) -> Ranked:
    """Values with equally many posts come in the order in which they were first stored."""
    check_range("limit", limit, 1, MOST_GROUPS)
    check_range("offset", offset, 0, HIGHEST_NUMBER)
    sums = selection.sums(facet).cte("sums")
    posts = cast(func.sum(sums.c.posts), BigInteger)
    sizes = select(sums.c.key, posts.label("posts")).group_by(sums.c.key).cte("sizes")
    top = select(sizes.c.key).order_by(sizes.c.posts.desc(), sizes.c.key)
    whole = select(func.count(), cast(func.coalesce(func.sum(sizes.c.posts), 0), BigInteger))
    # One statement, so that the sums are worked out once. The whole is its row with no key.
    rows = selection.fetch(
        select(sums)
        .where(sums.c.key.in_(top.limit(limit).offset(offset)))
        .union_all(select(null(), null(), *whole.subquery().c, null()))
    )
    found = by_key(selection, (row for row in rows if row[0] is not None))
    values = selection.fetch(select(facet_values).where(facet_values.c.id.in_(found)))
    chosen = [(value, found[value.id]) for value in values]
    chosen.sort(key=lambda one: (-sum(one[1].moods.values()), one[0].id))
    _, _, count, in_all, _ = next(row for row in rows if row[0] is None)
    return Ranked(chosen, count, in_all)

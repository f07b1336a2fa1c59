"""The options that pick some of a collection's posts."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Any

import typer

from moodline.cli.collect_files import option_group
from moodline.errors import InputError
from moodline.labels import NEUTRAL, SENTIMENTS

if TYPE_CHECKING:
    from moodline.store import Collection, Filter

Picking = Callable[["Collection", str | None], "Filter"]
"""From a collection and a time zone to the filter that the options mean there."""


def _time(written: str) -> datetime:
    try:
        return datetime.fromisoformat(written.strip())
    except ValueError:
        raise typer.BadParameter("Write it like 2026-03-31 or 2026-03-31T18:30.") from None


def _only(help: str, *names: str, **options: Any) -> Any:
    return typer.Option(*names, help=f"Only posts {help}.", **options)


def _picking(
    since: Annotated[datetime | None, _only("from then on", parser=_time, metavar="TIME")] = None,
    until: Annotated[datetime | None, _only("before then", parser=_time, metavar="TIME")] = None,
    emotion: Annotated[str | None, _only("that lead with this emotion")] = None,
    sentiment: Annotated[str | None, _only(f"that are {', '.join(SENTIMENTS)}")] = None,
    author: Annotated[str | None, _only("by this author")] = None,
    place: Annotated[str | None, _only("from this place")] = None,
    search: Annotated[str | None, _only("with all of these words")] = None,
    where: Annotated[
        list[str] | None, _only("with this in a column of their own", metavar="NAME=VALUE")
    ] = None,
) -> Picking:
    pairs = [one.partition("=") for one in where or ()]
    if not all(name and value for name, _, value in pairs):
        raise typer.BadParameter("Write --where as NAME=VALUE.")

    def pick(collection: "Collection", zone: str | None) -> "Filter":
        from moodline.store.filters import Filter, check_label
        from moodline.store.marking import AUTHOR, FIELD, PLACE

        info = collection.info()
        labels = (*info.labels, NEUTRAL) if info.labels else ()
        label = emotion and (spelled(emotion, labels) or emotion)
        check_label("emotion", label, labels)
        fields: dict[str, str] = {}
        for name, _, value in pairs:
            field = spelled(name, info.fields) or name
            check_label("column", field, tuple(info.fields))
            value = _value_meant(collection, FIELD + field, value)
            if fields.setdefault(field, value) != value:
                raise InputError(f"No post has two values in {field!r}. Give --where one.")
        return Filter(
            since=since, until=until, emotion=label, sentiment=sentiment and sentiment.lower(),
            author=author and _value_meant(collection, AUTHOR, author),
            place=place and _value_meant(collection, PLACE, place),
            search=search, fields=fields, zone=zone or "UTC",
        )  # fmt: skip

    return pick


with_filter_options = option_group("picking", _picking)


def _value_meant(collection: "Collection", facet: str, typed: str) -> str:
    """As the posts have it: in their letter case, and "Mumbai" for "Bombay"."""
    from moodline.sources.posts.places import town_named
    from moodline.store.marking import PLACE

    values = collection.values(facet)
    if (found := spelled(typed, values)) is None and facet == PLACE:
        found = (town := town_named(typed)) and spelled(town[0], values)
    return found or typed


def spelled(typed: str, names: Sequence[str]) -> str | None:
    """The name that was meant, whatever its case."""
    alike = (name for name in names if name.strip().casefold() == typed.strip().casefold())
    return typed if typed in names else next(alike, None)

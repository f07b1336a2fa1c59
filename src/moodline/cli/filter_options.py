"""The options that pick some of a collection's posts."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Any

import typer

from moodline.cli.option_groups import option_group
from moodline.errors import InputError
from moodline.labels import NEUTRAL, SENTIMENTS

if TYPE_CHECKING:
    from moodline.store import Collection, Filter


def _time(written: str) -> datetime:
    try:
        return datetime.fromisoformat(written.strip())
    except ValueError:
        raise typer.BadParameter("Write it like 2026-03-31 or 2026-03-31T18:30.") from None


def _only(help: str, *names: str, **options: Any) -> Any:
    return typer.Option(*names, help=f"Only posts {help}.", **options)


@dataclass(frozen=True)
class Picking:
    """Called with a collection and a time zone, it gives the filter that the options mean there."""

    since: Annotated[datetime | None, _only("from then on", parser=_time, metavar="TIME")] = None
    until: Annotated[datetime | None, _only("before then", parser=_time, metavar="TIME")] = None
    emotion: Annotated[str | None, _only("that lead with this emotion")] = None
    sentiment: Annotated[str | None, _only(f"that are {', '.join(SENTIMENTS)}")] = None
    author: Annotated[str | None, _only("by this author")] = None
    place: Annotated[str | None, _only("from this place")] = None
    search: Annotated[str | None, _only("with all of these words")] = None
    where: Annotated[
        list[str] | None, _only("with this in a column of their own", metavar="NAME=VALUE")
    ] = None

    def __post_init__(self) -> None:
        if not all(name and value for name, value in self.fields):
            raise typer.BadParameter("Write --where as NAME=VALUE.")

    @property
    def fields(self) -> list[tuple[str, str]]:
        return [one.partition("=")[::2] for one in self.where or ()]

    def __call__(self, collection: "Collection", zone: str | None) -> "Filter":
        from moodline.store.filters import Filter, check_label
        from moodline.store.marking import AUTHOR, FIELD, PLACE

        info = collection.info()
        labels = (*info.labels, NEUTRAL) if info.labels else ()
        emotion = self.emotion and (spelled(self.emotion, labels) or self.emotion)
        check_label("emotion", emotion, labels)
        fields: dict[str, str] = {}
        for name, value in self.fields:
            field = spelled(name, info.fields) or name
            check_label("column", field, tuple(info.fields))
            value = _value_meant(collection, FIELD + field, value)
            if fields.setdefault(field, value) != value:
                raise InputError(f"No post has two values in {field!r}. Give --where one.")
        return Filter(
            since=self.since, until=self.until, emotion=emotion,
            sentiment=self.sentiment and self.sentiment.lower(),
            author=self.author and _value_meant(collection, AUTHOR, self.author),
            place=self.place and _value_meant(collection, PLACE, self.place),
            search=self.search, fields=fields, zone=zone or "UTC",
        )  # fmt: skip


with_filter_options = option_group("picking", Picking)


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

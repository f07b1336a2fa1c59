"""The filter that every view of a collection takes, as query parameters or as JSON."""

from dataclasses import fields
from datetime import datetime
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, model_validator

from moodline.errors import InputError
from moodline.store import Collection, Filter
from moodline.store.filters import MOST_FIELD_FILTERS
from moodline.web import limits
from moodline.web.bodies import Body, few_names

Name = Annotated[str, Field(max_length=limits.LONGEST_NAME)]
Fields = Annotated[dict[Name, str], BeforeValidator(few_names)]


class Parameters(Body):
    """Query parameters. An empty one is absent, as a form means it."""

    @model_validator(mode="before")
    @classmethod
    def _without_empty(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return {name: value for name, value in given.items() if value != ""}


class _Conditions(Parameters):
    since: datetime | None = Field(None, description="From this time. One with no offset: `zone`.")
    until: datetime | None = Field(None, description="Before this time.")
    emotion: Name | None = Field(None, description="The leading emotion, or its correction.")
    sentiment: Name | None = None
    author: Name | None = None
    place: Name | None = None
    source: Name | None = None
    language: Name | None = None
    search: str | None = Field(None, description="All of these words. `word*` is a prefix.")
    hour: int | None = Field(None, ge=0, le=23)
    weekday: int | None = Field(None, ge=0, le=6, description="0 is Monday.")
    corrected: bool | None = None
    zone: Name = Field("UTC", description="The IANA time zone of hours, days and buckets.")

    def _filter(self, columns: dict[str, str]) -> Filter:
        given = {one.name: getattr(self, one.name, None) for one in fields(Filter)}
        return Filter(**given | {"fields": columns})  # type: ignore[arg-type]


class Side(_Conditions):
    """A filter, in the form that a chart's marks hold."""

    fields: Fields = Field({})

    def filter(self) -> Filter:
        return self._filter(self.fields)


class Selection(_Conditions):
    field: list[str] = Field(
        [], max_length=MOST_FIELD_FILTERS, description="`NAME=VALUE`, for a table's other columns."
    )

    def filter(self, collection: Collection) -> Filter:
        return self._filter(dict(_name_and_value(pair, collection) for pair in self.field))


def _name_and_value(pair: str, collection: Collection) -> tuple[str, str]:
    if "=" not in pair:
        raise InputError(f"A field is NAME=VALUE, not {pair[:60]!r}.")
    # A survey's column can be named "Rating (1=poor)".
    known = collection.info().fields if pair.count("=") > 1 else []
    fitting = (name for name in known if pair.startswith(f"{name}="))
    name = max(fitting, key=len, default=pair.partition("=")[0])
    return name, pair[len(name) + 1 :]

"""The colours and icons that go with a reply."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypedDict

from moodline.labels import NEUTRAL, SENTIMENTS
from moodline.palette import colours_of, icon_of


@dataclass(frozen=True, kw_only=True)
class Palette:
    """A colour and an icon for every label and sentiment that a reply can hold."""

    colours: dict[str, str]
    icons: dict[str, str]


class PaletteFields(TypedDict):
    colours: dict[str, str]
    icons: dict[str, str]


def choices_of(labels: Sequence[str]) -> tuple[str, ...]:
    """What a text can be called by an engine with these labels."""
    return (*labels, NEUTRAL) if labels else SENTIMENTS


def palette_of(labels: Sequence[str]) -> PaletteFields:
    colours = colours_of(labels)
    return {"colours": colours, "icons": {label: icon_of(label) for label in colours}}

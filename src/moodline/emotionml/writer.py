"""Analyses as an EmotionML document, written piece by piece."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from functools import cache, lru_cache
from html import escape
from itertools import count, repeat
from operator import add
from typing import Any, NamedTuple
from urllib.parse import quote

import numpy as np
from numpy.typing import NDArray

from moodline.analyses import Analyses, Grid
from moodline.emotionml.vocabularies import (
    AUTHOR_URI,
    NAMESPACE,
    OUR_NAMESPACE,
    POST_URI,
    STANDARD,
)
from moodline.engines.scoring import TOP_SURETY, Numbers
from moodline.labels import EMOTIONS, SENTIMENTS

_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# Letters that are name characters in every edition of XML.
_NOT_IN_A_NAME = re.compile(r"[^A-Za-z0-9._\-À-ÖØ-öø-ÿΑ-ΡΣ-Ωά-ώА-яぁ-ゔァ-ヺ一-龥가-힣]")
_WEB_ADDRESS = re.compile(r"https?://[\w.-]+(:\d{1,5})?([/?][^#]*)?(#[^#]*)?", re.ASCII)
_STRAY_PERCENT = re.compile("%(?![0-9A-Fa-f]{2})")
_ENGINES_WITH_POINTS = ("rules", "hybrid", "keywords")
_FINDINGS = ("emotion", "sentiment", "engine", "model", "language")
_SCALE_STEPS = 10_000


class Origin(NamedTuple):
    """What is known of the post that a text came from."""

    id: str | None = None
    author: str | None = None
    time: datetime | None = None
    url: str | None = None


class Writer:
    """`opening`, then `emotions` for each batch, then `closing`. `labels` are the engine's."""

    closing = b"</emotionml>\n"

    def __init__(self, labels: Sequence[str]) -> None:
        self._names = _item_names(labels)
        self._rows = 0

    @property
    def opening(self) -> bytes:
        is_standard = set(self._names) <= set(EMOTIONS)
        lines = [
            '<?xml version="1.0" encoding="UTF-8"?>',
            f'<emotionml version="1.0" xmlns="{NAMESPACE}" xmlns:moodline="{OUR_NAMESPACE}"',
            f'  category-set="{STANDARD + "big6" if is_standard else "#labels"}"',
            f'  dimension-set="{STANDARD}fsre-dimensions">',
        ]
        if not is_standard:
            lines.append('  <vocabulary type="category" id="labels">')
            for label, name in self._names.items():
                spelling = f"<info>{_text(label)}</info>" * (label != name)
                lines.append(f'    <item name="{name}">{spelling}</item>')
            lines.append("  </vocabulary>")
        return "\n".join([*lines, ""]).encode()

    def emotions(self, analyses: Analyses, origins: Iterable[Origin] | None = None) -> bytes:
        """An `<emotion>` a text. One that was not analysed has none, and its number is skipped."""
        sure = np.array(analyses.columns["surety"], float) / TOP_SURETY
        rows = zip(
            count(self._rows + 1),
            analyses.texts,
            map(_findings, *map(analyses.values, _FINDINGS)),
            map(add, self._categories(analyses, sure), _valences(analyses, sure)),
            repeat(("", "")) if origins is None else map(_start_and_references, origins),
        )
        self._rows += len(analyses)
        return "".join(
            f'  <emotion id="emotion-{row}"{start} expressed-through="text">\n'
            f'    <info id="text-{row}">'
            f"<moodline:text{findings}>{_text(text or '')}</moodline:text></info>\n"
            f"{descriptors}"
            f'    <reference uri="#text-{row}" role="expressedBy" media-type="text/plain"/>\n'
            f"{references}  </emotion>\n"
            for row, text, findings, descriptors, (start, references) in rows
            if descriptors
        ).encode()

    def _categories(self, analyses: Analyses, sure: Numbers) -> Iterator[str]:
        labels = list(self._names)
        scores, strengths = (_numbers(analyses, name, labels) for name in ("scores", "intensity"))
        engines = np.array(analyses.columns["engine"], object)
        is_points = np.isin(engines, _ENGINES_WITH_POINTS) | (scores > 1).any(axis=1)
        chances = np.where(is_points[:, None] | np.isnan(scores), sure[:, None], scores)
        strengths[strengths == 0] = np.nan

        # There is no category for neutral, and an emotion needs some descriptor.
        present, leading = analyses.values("emotions"), analyses.values("emotion")
        for row in np.flatnonzero(np.isnan(np.array(analyses.columns["valence"], float))).tolist():
            if not present[row] and leading[row]:
                present[row], strengths[row], chances[row] = labels, 0, sure[row]

        openings = {
            label: (at, f'    <category name="{name}"')
            for at, (label, name) in enumerate(self._names.items())
        }
        scales = _attributes("value", strengths), _attributes("confidence", chances)
        for found, values, confidences in zip(present, *scales, strict=True):
            lines = ""
            for at, opening in filter(None, map(openings.get, found)) if found else ():
                lines += f"{opening}{values[at]}{confidences[at]}/>\n"
            yield lines


def _valences(analyses: Analyses, sure: Numbers) -> list[str]:
    is_given = np.array(analyses.columns["sentiment"], object)[:, None] == SENTIMENTS
    chances = np.fmax.reduce(
        np.where(is_given, _numbers(analyses, "sentiment_scores", SENTIMENTS), np.nan), axis=1
    )
    values = _attributes("value", (np.array(analyses.columns["valence"], float) + 1) / 2)
    confidences = _attributes("confidence", np.where(np.isnan(chances), sure, chances))
    return [
        value and f'    <dimension name="valence"{value}{confidence}/>\n'
        for value, confidence in zip(values, confidences, strict=True)
    ]


def _numbers(analyses: Analyses, field: str, names: Sequence[str]) -> Numbers:
    """A mapping's numbers, with a column a name. What it lacks is NaN."""
    grid, numbers = analyses.columns[field], np.full((len(analyses), len(names)), np.nan)
    for at, name in enumerate(names):
        if isinstance(grid, Grid) and name in grid.names:
            numbers[:, at] = grid.values[:, grid.names.index(name)]
    return numbers


def _attributes(name: str, numbers: Numbers) -> Any:
    """Each number from 0 to 1 as an attribute, and NaN as none, in lists of the same shape."""
    steps = np.nan_to_num(np.rint(numbers.clip(0, 1) * _SCALE_STEPS), nan=-1)
    return _every_attribute(name)[steps.astype(int)].tolist()


@cache
def _every_attribute(name: str) -> NDArray[np.object_]:
    steps = range(_SCALE_STEPS + 1)
    return np.array([*(f' {name}="{step / _SCALE_STEPS:g}"' for step in steps), ""], object)


@lru_cache(maxsize=1024)
def _findings(*values: str | None) -> str:
    pairs = zip(_FINDINGS, values, strict=True)
    return "".join(f' {name}="{_text(value)}"' for name, value in pairs if value)


def _start_and_references(origin: Origin) -> tuple[str, str]:
    start, references = round(origin.time.timestamp() * 1000) if origin.time else -1, ""
    if origin.url and _WEB_ADDRESS.fullmatch(origin.url):
        url = quote(_STRAY_PERCENT.sub("%25", origin.url), "/:?#@!$&'()*+,;=%", errors="replace")
        references += _reference(_text(url), "expressedBy")
    if origin.id:
        references += _reference(POST_URI + _quoted(origin.id), "expressedBy")
    if origin.author:
        references += _reference(AUTHOR_URI + _quoted(origin.author), "experiencedBy")
    return f' start="{start}"' if start >= 0 else "", references


def _reference(uri: str, role: str) -> str:
    return f'    <reference uri="{uri}" role="{role}"/>\n'


def _quoted(name: str) -> str:
    return name if name.isascii() and name.isalnum() else quote(name, errors="replace")


def _item_names(labels: Sequence[str]) -> dict[str, str]:
    """A distinct XML name token for each label: "very happy" becomes very_happy."""
    names = {label: label for label in labels if label and not _NOT_IN_A_NAME.search(label)}
    taken = set(names)
    for label in labels:
        if label not in names:
            name = _NOT_IN_A_NAME.sub(_spelled_out, label.replace(" ", "_")) or "_"
            while name in taken:
                name += "_"
            taken.add(names.setdefault(label, name))
    return {label: names[label] for label in labels}


def _spelled_out(character: re.Match[str]) -> str:
    return f"_x{ord(character[0]):04X}_"


def _text(text: str) -> str:
    if text.isprintable():
        return escape(text)
    return escape(_FORBIDDEN.sub("", text)).replace("\r", "&#13;")

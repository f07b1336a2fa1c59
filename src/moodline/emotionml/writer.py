"""Analyses as an EmotionML document, written piece by piece."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from html import escape
from typing import NamedTuple
from urllib.parse import quote

from moodline.analysis import Analysis
from moodline.emotionml.vocabularies import (
    AUTHOR_URI,
    NAMESPACE,
    OUR_NAMESPACE,
    POST_URI,
    STANDARD,
)
from moodline.engines.scoring import TOP_SURETY
from moodline.labels import EMOTIONS

_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# Letters that are name characters in every edition of XML.
_NOT_IN_A_NAME = re.compile(r"[^A-Za-z0-9._\-À-ÖØ-öø-ÿΑ-ΡΣ-Ωά-ώА-яぁ-ゔァ-ヺ一-龥가-힣]")
_WEB_ADDRESS = re.compile(r"https?://[\w.-]+(:\d{1,5})?([/?][^#]*)?(#[^#]*)?", re.ASCII)
_STRAY_PERCENT = re.compile("%(?![0-9A-Fa-f]{2})")
_ENGINES_WITH_POINTS = ("rules", "hybrid", "keywords")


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
        self._row = 0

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

    def emotions(self, rows: Iterable[tuple[Analysis, Origin]]) -> bytes:
        """An `<emotion>` a text. One that was not analysed has none, and its number is skipped."""
        lines: list[str] = []
        for analysis, origin in rows:
            self._row += 1
            if descriptors := list(self._descriptors(analysis)):
                lines += self._emotion(analysis, origin, descriptors)
        return "\n".join([*lines, ""]).encode()

    def _emotion(self, analysis: Analysis, origin: Origin, descriptors: list[str]) -> Iterator[str]:
        start = round(origin.time.timestamp() * 1000) if origin.time else -1
        when = f' start="{start}"' if start >= 0 else ""
        found = "".join(
            f' {name}="{_text(value)}"'
            for name in ("emotion", "sentiment", "engine", "model", "language")
            if (value := getattr(analysis, name))
        )
        yield f'  <emotion id="emotion-{self._row}"{when} expressed-through="text">'
        yield (
            f'    <info id="text-{self._row}">'
            f"<moodline:text{found}>{_text(analysis.text or '')}</moodline:text></info>"
        )
        yield from descriptors
        yield f'    <reference uri="#text-{self._row}" role="expressedBy" media-type="text/plain"/>'
        for uri, role in _references(origin):
            yield f'    <reference uri="{_text(uri)}" role="{role}"/>'
        yield "  </emotion>"

    def _descriptors(self, analysis: Analysis) -> Iterator[str]:
        sure = None if analysis.surety is None else analysis.surety / TOP_SURETY
        scores, strengths = analysis.scores or {}, analysis.intensity or {}
        if analysis.engine in _ENGINES_WITH_POINTS or max(scores.values(), default=0) > 1:
            scores = {}
        for label in analysis.emotions or ():
            if name := self._names.get(label):
                strength = strengths.get(label) or None
                yield _descriptor("category", name, strength, scores.get(label, sure))
        if analysis.valence is not None:
            chance = sentiment_confidence(analysis.sentiment, analysis.sentiment_scores)
            confidence = sure if chance is None else chance
            yield _descriptor("dimension", "valence", (analysis.valence + 1) / 2, confidence)
        elif analysis.emotion and not analysis.emotions:
            # There is no category for neutral, and an emotion needs some descriptor.
            yield from (_descriptor("category", name, 0, sure) for name in self._names.values())


def sentiment_confidence(sentiment: str | None, scores: dict[str, float] | None) -> float | None:
    return scores.get(sentiment) if scores and sentiment else None


def _descriptor(kind: str, name: str, value: float | None, confidence: float | None) -> str:
    scales = "".join(
        f' {scale}="{min(1, max(0, round(number, 4))):g}"'
        for scale, number in (("value", value), ("confidence", confidence))
        if number is not None
    )
    return f'    <{kind} name="{name}"{scales}/>'


def _references(origin: Origin) -> Iterator[tuple[str, str]]:
    if origin.url and _WEB_ADDRESS.fullmatch(origin.url):
        url = _STRAY_PERCENT.sub("%25", origin.url)
        yield quote(url, "/:?#@!$&'()*+,;=%", errors="replace"), "expressedBy"
    if origin.id:
        yield POST_URI + quote(origin.id, errors="replace"), "expressedBy"
    if origin.author:
        yield AUTHOR_URI + quote(origin.author, errors="replace"), "experiencedBy"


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
    return escape(_FORBIDDEN.sub("", text)).replace("\r", "&#13;")

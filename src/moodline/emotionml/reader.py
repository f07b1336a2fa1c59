"""Other tools' EmotionML, checked against the standard's rules. Nothing in it is ever fetched."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean
from typing import Any, NamedTuple
from urllib.parse import unquote

from lxml import etree

from moodline.emotionml.vocabularies import (
    AUTHOR_URI,
    KINDS,
    NAMESPACE,
    VOCABULARIES,
    Vocabulary,
)
from moodline.errors import InputError

MOST_EMOTIONS = 20_000
_OWN = f"{{{NAMESPACE}}}"
_ROLES = ("expressedBy", "experiencedBy", "triggeredBy", "targetedAt")
_DECIMAL = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?", re.ASCII)
_MILLISECONDS = re.compile(r"\+?\d{1,16}", re.ASCII)
_FREQUENCY = re.compile(r"(\d+(?:\.\d*)?)\s*Hz", re.ASCII)
_MEDIA_TYPE = re.compile(r"[\w.+-]+/[\w.+-]+(\s*;.*)?")

Element = Any


class Descriptor(NamedTuple):
    """A trace's value is the mean of its samples. What is not stated is None."""

    value: float | None
    confidence: float | None


@dataclass(frozen=True)
class Emotion:
    """One `<emotion>`. `time` is when it ended, in seconds since 1970, if it says."""

    categories: dict[str, Descriptor]
    dimensions: dict[str, Descriptor]
    time: float | None
    modalities: tuple[str, ...]
    experienced_by: str | None


def read_emotions(document: bytes) -> list[Emotion]:
    """The emotions of a document, or of a bare `<emotion>`. A broken rule is an `InputError`."""
    root = _parsed(document)
    if root.tag == f"{_OWN}emotion":
        return [_emotion(root, {}, VOCABULARIES)]
    if root.tag != f"{_OWN}emotionml":
        raise _fault(root, f"must be <emotionml> or <emotion>, in the namespace {NAMESPACE}")
    if root.get("version") != "1.0":
        raise _fault(root, 'needs version="1.0"')
    if len(found := root.findall(f"{_OWN}emotion")) > MOST_EMOTIONS:
        raise _fault(root, f"has {len(found):,} emotions; the limit is {MOST_EMOTIONS:,}")
    vocabularies = VOCABULARIES | dict(_own_vocabularies(root))
    inherited = _declared(root, vocabularies)
    return [_emotion(element, inherited, vocabularies) for element in found]


def _parsed(document: bytes) -> Element:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False)
    try:
        root = etree.fromstring(document.lstrip(b" \t\r\n"), parser)
    except etree.XMLSyntaxError as error:
        cause = error.msg.partition(", line ")[0][:200]
        raise InputError(f"EmotionML, line {error.lineno}: not well-formed XML: {cause}.") from None
    if root.getroottree().docinfo.doctype:
        raise InputError("EmotionML has no DOCTYPE and no entities. Take the DOCTYPE out.")
    return root


def _fault(element: Element, problem: str) -> InputError:
    name = element.tag.rpartition("}")[2][:40]
    return InputError(f"EmotionML, line {element.sourceline}: <{name}> {problem}.")


def _own_vocabularies(root: Element) -> Iterator[tuple[str, Vocabulary]]:
    for element in root.iterchildren(f"{_OWN}vocabulary"):
        items = frozenset(item.get("name", "") for item in element.iterchildren(f"{_OWN}item"))
        if element.get("type") not in KINDS or not element.get("id") or not items or "" in items:
            raise _fault(element, "needs a type, an id and named items")
        yield f"#{element.get('id')}", (element.get("type"), items)


def _declared(element: Element, vocabularies: dict[str, Vocabulary]) -> dict[str, str]:
    """Each kind's vocabulary. One that lies elsewhere is taken on trust: it is not fetched."""
    uris = {kind: uri for kind in KINDS if (uri := element.get(f"{kind}-set", "").strip())}
    for kind, uri in uris.items():
        if uri in vocabularies and vocabularies[uri][0] != kind:
            raise _fault(element, f"has a {vocabularies[uri][0]} vocabulary as its {kind}-set")
        if uri.startswith("#") and uri not in vocabularies:
            raise _fault(element, f"names the vocabulary {uri[:60]}, which is not in the document")
    return uris


def _emotion(
    element: Element, inherited: dict[str, str], vocabularies: dict[str, Vocabulary]
) -> Emotion:
    if element.get("version", "1.0") != "1.0":
        raise _fault(element, 'may have only version="1.0"')
    uris = inherited | _declared(element, vocabularies)
    described: dict[str, dict[str, Descriptor]] = {kind: {} for kind in KINDS}
    for child in element.iterchildren(*(_OWN + kind for kind in KINDS)):
        kind, name = child.tag.removeprefix(_OWN), child.get("name", "").strip()
        if not (uri := uris.get(kind)):
            raise _fault(child, f"needs a {kind}-set on its <emotion> or on the root")
        if not name or (uri in vocabularies and name not in vocabularies[uri][1]):
            raise _fault(child, f"is named {name[:60]!r}, which is not in {uri[:100]}")
        if name in described[kind]:
            raise _fault(child, f"repeats {name[:60]!r}")
        described[kind][name] = _descriptor(child, needs_value=kind == "dimension")
    if not any(described.values()):
        raise _fault(element, f"needs a {', '.join(KINDS[:-1])} or {KINDS[-1]}")
    return Emotion(
        described["category"],
        described["dimension"],
        _end(element),
        tuple(element.get("expressed-through", "").split()),
        _experiencer(element),
    )


def _descriptor(element: Element, needs_value: bool) -> Descriptor:
    value, confidence = (
        None if (written := element.get(name)) is None else _scale(element, name, written)
        for name in ("value", "confidence")
    )
    if (trace := element.find(f"{_OWN}trace")) is not None:
        if value is not None:
            raise _fault(element, "has both a value and a trace")
        frequency = _FREQUENCY.fullmatch(trace.get("freq", ""))
        samples = trace.get("samples", "").split()
        if not (frequency and float(frequency[1]) and samples):
            raise _fault(trace, 'needs samples, and a freq above zero, such as "10Hz"')
        value = fmean(_scale(trace, "sample", sample) for sample in samples)
    if needs_value and value is None:
        raise _fault(element, "needs a value or a trace")
    return Descriptor(value, confidence)


def _scale(element: Element, name: str, written: str) -> float:
    if not (_DECIMAL.fullmatch(written.strip()) and 0 <= float(written) <= 1):
        raise _fault(element, f"has the {name} {written[:30]!r}, which is not from 0 to 1")
    return float(written)


def _end(element: Element) -> float | None:
    times: dict[str, int] = {}
    for name in ("start", "end", "duration"):
        if (written := element.get(name)) is not None:
            if not _MILLISECONDS.fullmatch(written.strip()):
                raise _fault(element, f"has the {name} {written[:30]!r}, which is not milliseconds")
            times[name] = int(written)
    if "end" in times:
        if times["end"] < times.get("start", 0):
            raise _fault(element, "ends before it starts")
        return times["end"] / 1000
    return (times["start"] + times.get("duration", 0)) / 1000 if "start" in times else None


def _experiencer(element: Element) -> str | None:
    who = None
    for reference in element.iterchildren(f"{_OWN}reference"):
        role, uri = reference.get("role", _ROLES[0]).strip(), reference.get("uri")
        if uri is None or role not in _ROLES:
            raise _fault(reference, f"needs a uri, and a role among {', '.join(_ROLES)}")
        if not _MEDIA_TYPE.fullmatch(reference.get("media-type", "text/plain")):
            raise _fault(reference, "has a media-type that is no MIME type")
        if role == "experiencedBy":
            who = who or unquote(uri.strip().removeprefix(AUTHOR_URI))
    return who

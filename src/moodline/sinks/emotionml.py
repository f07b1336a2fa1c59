"""Results as EmotionML, with the id, author, time and address that each row gives."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from typing import IO, Any

from moodline.analyses import Analyses, Grid
from moodline.emotionml.writer import Origin, Writer
from moodline.sinks.results import Results, as_text
from moodline.sources.posts.columns import candidates, is_missing
from moodline.sources.table import Record
from moodline.sources.times import UnknownZoneError, readings

_URL_COLUMNS = ("url", "link", "permalink", "uri")


def write_emotionml(results: Results, file: IO[bytes]) -> None:
    names = results.table.columns
    columns = [candidates(role, names) for role in ("id", "author", "time")]
    columns.append([name for name in names if name.strip().casefold() in _URL_COLUMNS])
    writer = Writer(_labels(results.blank))
    file.write(writer.opening)
    for batch, analyses in results.batches:
        origins = (_origin(record, columns) for record in batch.records)
        file.write(writer.emotions(zip(analyses, origins, strict=True)))
        file.flush()
    file.write(writer.closing)


def as_emotionml(analyses: Analyses) -> bytes:
    """A whole document, for texts that came from no post."""
    writer = Writer(_labels(analyses))
    return writer.opening + writer.emotions((one, Origin()) for one in analyses) + writer.closing


def _labels(analyses: Analyses) -> Sequence[str]:
    scores = analyses.columns["scores"]
    return scores.names if isinstance(scores, Grid) else ()


def _origin(record: Record, columns: list[list[str]]) -> Origin:
    post, author, time, url = (record.get(names[0]) if names else None for names in columns)
    return Origin(_name(post), _name(author), _time(time), _name(url))


def _name(cell: Any) -> str | None:
    return None if isinstance(cell, dict | list) else (as_text(cell) or "").strip() or None


def _time(cell: Any) -> datetime | None:
    """Rows are written as they come, so a date that could be two days is left out."""
    with suppress(UnknownZoneError):
        meanings = set() if is_missing(cell) else set(readings(cell)) - {None}
        if len(meanings) == 1:
            return meanings.pop()
    return None

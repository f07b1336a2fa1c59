"""Results as EmotionML, with the id, author, time and address that each row gives."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from itertools import repeat
from typing import IO, Any

from moodline.analyses import Analyses, Grid
from moodline.emotionml.writer import Origin, Writer
from moodline.sinks.results import Results, as_text
from moodline.sources.posts.columns import candidates, is_missing
from moodline.sources.times import UnknownZoneError, readings

_URL_COLUMNS = ("url", "link", "permalink", "uri")
_NESTED = (dict, list)


def write_emotionml(results: Results, file: IO[bytes]) -> None:
    names = results.table.columns
    columns = [candidates(role, names) for role in ("id", "author", "time")]
    columns.append([name for name in names if name.strip().casefold() in _URL_COLUMNS])
    writer = Writer(_labels(results.blank))
    file.write(writer.opening)
    for batch, analyses in results.batches:
        cells = (
            [read(record.get(found[0])) for record in batch.records] if found else repeat(None)
            for found, read in zip(columns, (_name, _name, _time, _name), strict=True)
        )
        file.write(writer.emotions(analyses, map(Origin, *cells)))
        file.flush()
    file.write(writer.closing)


def as_emotionml(analyses: Analyses) -> bytes:
    """A whole document, for texts that came from no post."""
    writer = Writer(_labels(analyses))
    return writer.opening + writer.emotions(analyses) + writer.closing


def _labels(analyses: Analyses) -> Sequence[str]:
    scores = analyses.columns["scores"]
    return scores.names if isinstance(scores, Grid) else ()


def _name(cell: Any) -> str | None:
    return None if isinstance(cell, _NESTED) else (as_text(cell) or "").strip() or None


def _time(cell: Any) -> datetime | None:
    """Rows are written as they come, so a date that could be two days is left out."""
    with suppress(UnknownZoneError):
        meanings = set() if is_missing(cell) else set(readings(cell)) - {None}
        if len(meanings) == 1:
            return meanings.pop()
    return None

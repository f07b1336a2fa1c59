"""Any supported file as a feed of posts. Exports are told from tables by their content."""

import io
import zlib
from collections.abc import Iterator
from datetime import UTC, datetime
from uuid import uuid4

from moodline.errors import InputError
from moodline.post import Post
from moodline.sources.feed import Feed, Item, Run
from moodline.sources.files import format_suffix
from moodline.sources.plain_text import STANDARD_INPUT, from_stream
from moodline.sources.posts.columns import DateOrder, FileOptions
from moodline.sources.posts.table import table_feed
from moodline.sources.posts.x_files import archive_feed, twarc_feed
from moodline.sources.posts.zoom import zoom_feed
from moodline.sources.source import BYTE_ORDER_MARK, LONGEST_LINE, Source
from moodline.sources.times import zone_named

__all__ = ["FileOptions", "file_feed", "lines_feed"]


def file_feed(source: Source, options: FileOptions | None = None) -> Feed:
    """The file is checked through here, so a fault in it is raised before any post is given."""
    options = options or FileOptions()
    if options.date_order not in (None, *DateOrder):
        raise InputError(f"The date order is {' or '.join(DateOrder)}, not {options.date_order!r}.")
    zone_named(options.time_zone)
    try:
        return _export_feed(source, options) or table_feed(source, options)
    except (OSError, EOFError, zlib.error, UnicodeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read {source.name}: {reason}") from None


def _export_feed(source: Source, options: FileOptions) -> Feed | None:
    start = b"" if source.path.is_dir() else _first_line(source)
    if archive := archive_feed(source, start):
        return archive
    suffix = format_suffix(source.path)
    if source.path.is_dir() or suffix == "zip":
        raise InputError(f"{source.name} is not an X archive: it has no data/tweets.js.")
    if start.startswith(b"{"):
        return None if options.text else twarc_feed(source, start)
    # The zero bytes are UTF-16's.
    starts_with_time = start.lstrip(b"\xff\xfe\0")[:1].isdigit()
    if suffix in ("txt", "") and starts_with_time:
        return zoom_feed(source, zone_named(options.time_zone))
    return None


def _first_line(source: Source) -> bytes:
    with source.open() as file:
        lines = iter(lambda: file.readline(LONGEST_LINE), b"")
        filled = (line.removeprefix(BYTE_ORDER_MARK.encode()).strip() for line in lines)
        return next(filter(None, filled), b"")


def lines_feed(stream: io.BufferedIOBase, encoding: str = "utf-8") -> Feed:
    """Each line is a new post, made when it arrives."""

    def read(_: Run) -> Iterator[list[Item]]:
        table, run = from_stream(stream, encoding), uuid4().hex[:12]
        for batch in table.batches:
            now, texts = datetime.now(UTC), table.texts(batch, table.columns[0])
            lines = zip(batch.numbers, texts, strict=True)
            yield [Post("stdin", f"{run}-{at}", text or "", time=now) for at, text in lines]

    return Feed(STANDARD_INPUT, read, live=True)

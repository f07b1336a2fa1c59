"""Texts with no table around them: lines of a file or a stream, documents, arguments."""

import codecs
import io
from collections.abc import Iterator, Sequence

from moodline.errors import InputError
from moodline.sources.columns import Wanted
from moodline.sources.source import BYTE_ORDER_MARK, LONGEST_LINE, Source, check
from moodline.sources.table import Batch, Row, Table, batched, surveyed

STANDARD_INPUT = "standard input"
_COLUMN = "text"
_READ_BYTES = 1 << 19


def read_lines(source: Source, text: Wanted) -> Table:
    def rows() -> Iterator[Row]:
        for number, line in enumerate(source.lines(), 1):
            yield number, {_COLUMN: line.rstrip("\r\n")}

    return surveyed(source.name, rows, [_COLUMN])


def read_document(source: Source, text: Wanted) -> Table:
    from moodline.sources.documents import document_text

    document = document_text(source, keep_markdown=True)
    return surveyed(source.name, lambda: [(1, {_COLUMN: document})])


def from_arguments(texts: Sequence[str]) -> Table:
    for number, text in enumerate(texts, 1):
        try:
            text.encode()
        except UnicodeEncodeError:
            raise InputError(f"Text {number} is not in the terminal's encoding.") from None
    rows = [(number, {_COLUMN: text}) for number, text in enumerate(texts, 1)]
    return surveyed("the arguments", lambda: rows, row_word="text")


def from_stream(stream: io.BufferedIOBase, encoding: str) -> Table:
    """A batch holds the lines that have come so far, so none waits for a later one."""

    def batches() -> Iterator[Batch]:
        decoder = codecs.getincrementaldecoder(encoding)("surrogateescape")
        newlines = io.IncrementalNewlineDecoder(decoder, translate=True)
        unfinished, done, more = "", 0, True
        while more:
            more = bool(received := stream.read1(_READ_BYTES))
            *lines, unfinished = (unfinished + newlines.decode(received, not more)).split("\n")
            if len(unfinished) > LONGEST_LINE or (unfinished and not more):
                lines.append(unfinished)
            if lines and not done:
                lines[0] = lines[0].removeprefix(BYTE_ORDER_MARK)
            for number, line in enumerate(lines, done + 1):
                check(line, STANDARD_INPUT, number, encoding)
            yield from batched((n, {_COLUMN: line}) for n, line in enumerate(lines, done + 1))
            done += len(lines)

    return Table(STANDARD_INPUT, [_COLUMN], batches(), value_types={_COLUMN: {str}})

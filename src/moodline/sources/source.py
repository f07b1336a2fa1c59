"""A file as bytes or as lines of text."""

import gzip
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import filterfalse
from pathlib import Path
from typing import IO, TextIO, cast

from moodline.engines.engine import LONGEST_TEXT
from moodline.errors import InputError

LONGEST_LINE = 2 * LONGEST_TEXT
BYTE_ORDER_MARK = "\ufeff"
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp1252")
# A lone é could be a letter of any alphabet, so these compete only for a run of such bytes.
_OTHER_SCRIPTS = ("cp1251", "cp1253", "cp1255", "cp1256", "cp932", "cp949", "gb18030", "big5hkscs")
_RUN = re.compile(rb"(?:([\x80-\xff])(?!\1)){5}")


@dataclass
class Source:
    """A file that can be read more than once. `name` is what messages call it."""

    path: Path
    name: str
    stated_encoding: str | None = None

    def open(self) -> IO[bytes]:
        with self.path.open("rb") as file:
            gzipped = file.read(2) == b"\x1f\x8b"
        return cast(IO[bytes], gzip.open(self.path)) if gzipped else self.path.open("rb")

    @cached_property
    def encoding(self) -> str:
        if self.stated_encoding:
            return self.stated_encoding
        # Lines of ASCII say nothing about the encoding, so the sample is the first other one.
        with self.open() as file:
            lines = iter(partial(file.readline, 4 * LONGEST_LINE), b"")
            sample = next(filterfalse(bytes.isascii, lines), b"")
        if not sample:
            return "utf-8"
        import chardet

        likely = _ENCODINGS + _OTHER_SCRIPTS * bool(_RUN.search(sample))
        found = chardet.detect(sample, max_bytes=len(sample) + 1, include_encodings=likely)
        return found["encoding"] or "utf-8"

    def open_text(self) -> TextIO:
        """Bytes that the encoding lacks come through as surrogates, for `check` to find."""
        return io.TextIOWrapper(self.open(), self.encoding, errors="surrogateescape", newline="")

    def lines(self) -> Iterator[str]:
        """The lines, with their endings."""
        with self.open_text() as file:
            for number, line in enumerate(iter(partial(file.readline, LONGEST_LINE + 1), ""), 1):
                if len(line) > LONGEST_LINE or not line.isascii():
                    check(line, self.name, number, self.encoding)
                yield line.removeprefix(BYTE_ORDER_MARK) if number == 1 else line


def check_encoding(name: str) -> None:
    try:
        "".encode(name)
    except (LookupError, ValueError):
        raise InputError(f"No text encoding is named {name!r}.") from None


def check(line: str, name: str, number: int, encoding: str) -> None:
    """Refuse a line or record that is too long, or was not valid in its encoding."""
    if len(line) > LONGEST_LINE:
        raise InputError(f"{name}, line {number}: the limit is {LONGEST_LINE:,} characters.")
    try:
        line.encode()
    except UnicodeEncodeError:
        raise InputError(
            f"{name}, line {number}: this is not {encoding} text. Give its --encoding."
        ) from None

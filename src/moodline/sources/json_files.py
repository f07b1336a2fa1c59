"""JSON and JSON Lines: an array or a run of records, each an object or a bare text."""

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

from moodline.errors import InputError
from moodline.sources.columns import Wanted
from moodline.sources.source import BYTE_ORDER_MARK, LONGEST_LINE, Source, check
from moodline.sources.table import Row, Table, surveyed

DEEPEST_NESTING = 100
_READ_CHARACTERS = 1 << 18
_DECODER = json.JSONDecoder(parse_constant=lambda _: None)
_SPACE = re.compile(rf"[\s{BYTE_ORDER_MARK}]*")
# Half an emoji is left where an export cut a post short. No output format can hold it.
_ESCAPE = re.compile(r"\\ud[89ab]..\\ud[c-f]..|(?P<half>\\ud[89a-f]..)|\\.", re.IGNORECASE)


def read_json(source: Source, text: Wanted) -> Table:
    return surveyed(source.name, lambda: _rows(source, text))


def _rows(source: Source, text: Wanted) -> Iterator[Row]:
    with source.open_text() as file:
        for line, value in _Values(source, file):
            for record in _unwrapped(value, text):
                if record is None or isinstance(record, str):
                    yield line, {"text": record}
                elif isinstance(record, dict):
                    yield line, record
                else:
                    raise InputError(
                        f"{source.name}, line {line}: a record must be an object or a string, "
                        f"not {record!r:.60}."
                    )


def _unwrapped(value: Any, text: Wanted) -> list[Any]:
    """APIs wrap their records, as in {"data": [...], "meta": {...}}."""
    if isinstance(value, dict):
        lists = [inner for inner in value.values() if type(inner) is list and inner]
        if len(lists) == 1 and isinstance(lists[0][0], dict):
            own_text = [
                name for name in text.candidates(list(value)) if value[name] is not lists[0]
            ]
            if not own_text and text.candidates(list(lists[0][0])):
                return lists[0]
    return [value]


class _Values:
    """A file's top values, or its top array's, one at a time and each after its line number."""

    def __init__(self, source: Source, file: TextIO) -> None:
        self._source, self._file = source, file
        self._buffer, self._at, self._line = "", 0, 1

    def __iter__(self) -> Iterator[tuple[int, Any]]:
        while self._next_character():
            if not self._skip("["):
                yield self._value()
            elif not self._skip("]"):
                yield self._value()
                while self._skip(","):
                    yield self._value()
                if not self._skip("]"):
                    raise self._invalid("Expecting ',' or ']'")

    def _value(self) -> tuple[int, Any]:
        self._next_character()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._buffer, self._at)
                break
            except json.JSONDecodeError as error:
                if len(self._buffer) - self._at > LONGEST_LINE:
                    reason = f"{error.msg}, or a record of over {LONGEST_LINE:,} characters"
                    raise self._invalid(reason) from None
                if not self._read_more():
                    raise self._invalid(error.msg) from None
            except RecursionError:
                raise self._too_deep() from None
            except ValueError as error:
                raise self._invalid(str(error)) from None
        line, written = self._line, self._buffer[self._at : end]
        check(written, self._source.name, line, self._source.encoding)
        if written.count("[") + written.count("{") > DEEPEST_NESTING and _is_too_deep(value):
            raise self._too_deep()
        if "\\ud" in written or "\\uD" in written:
            mended = _ESCAPE.sub(lambda found: "\ufffd" if found["half"] else found[0], written)
            value = _DECODER.decode(mended)
        self._advance(end)
        return line, value

    def _next_character(self) -> str:
        """The next character after any white space, or nothing at the end of the file."""
        while True:
            space = _SPACE.match(self._buffer, self._at)
            self._advance(space.end() if space else self._at)
            if self._at < len(self._buffer) or not self._read_more():
                return self._buffer[self._at : self._at + 1]

    def _skip(self, mark: str) -> bool:
        found = self._next_character() == mark
        self._at += found
        return found

    def _advance(self, to: int) -> None:
        self._line += self._buffer.count("\n", self._at, to)
        self._at = to

    def _read_more(self) -> bool:
        """Doubling what is held keeps a long record's retries linear."""
        rest = self._buffer[self._at :]
        more = self._file.read(max(_READ_CHARACTERS, len(rest)))
        self._buffer, self._at = rest + more, 0
        return bool(more)

    def _invalid(self, reason: str) -> InputError:
        return InputError(f"{self._source.name}, line {self._line}: not valid JSON ({reason}).")

    def _too_deep(self) -> InputError:
        place = f"{self._source.name}, line {self._line}"
        return InputError(f"{place}: the limit is {DEEPEST_NESTING} levels of nesting.")


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(DEEPEST_NESTING):
        inners = (outer.values() if isinstance(outer, dict) else outer for outer in level)
        level = [one for inner in inners for one in inner if isinstance(one, dict | list)]
        if isinstance(value, str) or not level:
            return False
    return True

"""Reading each distinct chunk, a run of characters between white space, only once."""

from collections.abc import Callable
from typing import TypeVar

_MOST_CHUNKS, LONGEST_CHUNK = 100_000, 40

Reading = TypeVar("Reading")


class ChunkCache(dict[str, Reading]):
    """A chunk → what `read` makes of it. It is bounded, and a hit runs no Python."""

    __slots__ = ("_read",)

    def __init__(self, read: Callable[[str], Reading]) -> None:
        self._read = read

    def __missing__(self, chunk: str) -> Reading:
        reading = self._read(chunk)
        if len(chunk) <= LONGEST_CHUNK:
            if len(self) >= _MOST_CHUNKS:
                self.clear()
            self[chunk] = reading
        return reading

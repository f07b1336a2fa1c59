"""WordNet's database files, read as far as the lexicons need them."""

import re
from collections import Counter
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from moodline.errors import InputError

SynsetId = tuple[str, str]
"""A part of speech (n, v, a or r) and an offset."""

FILE_ENDINGS = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
_SENSE_KEY_POS = dict(zip("12345", "nvara", strict=True))
_LINE_SHAPES = {
    "index": re.compile(r"\S+ [nvar] \d+ .* \d{8} *$"),
    "data": re.compile(r"\d{8} \d\d [nvasr] [\da-f]{2} "),
    "cntlist": re.compile(r"\S+%[1-5]\S* \d+ \d+$"),
}


class Pointer(NamedTuple):
    symbol: str
    target: SynsetId


class Synset(NamedTuple):
    words: list[str]
    pointers: list[Pointer]


class WordNet:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.senses: dict[str, list[SynsetId]] = {}
        """A word's synsets, the commonest first within each part of speech."""
        for pos, ending in FILE_ENDINGS.items():
            for line in self._lines(f"index.{ending}"):
                word, _, count, *rest = line.split()
                found = [(pos, offset) for offset in rest[-int(count) :]]
                self.senses.setdefault(word.replace("_", " "), []).extend(found)

    def synset(self, name: SynsetId) -> Synset:
        _, _, _, count, *rest = self._data[name].partition("|")[0].split()
        words, rest = rest[: 2 * int(count, 16) : 2], rest[2 * int(count, 16) :]
        pointers = [
            Pointer(rest[at], (rest[at + 2].replace("s", "a"), rest[at + 1]))
            for at in range(1, 4 * int(rest[0]), 4)
        ]
        return Synset([re.sub(r"\(.*", "", word).replace("_", " ") for word in words], pointers)

    def share_of_uses(self, word: str, name: SynsetId) -> float:
        """How many of a word's uses have this sense, by WordNet's tagged texts."""
        uses: dict[SynsetId, float] = {}
        ranks = Counter[str]()
        for pos, offset in self.senses[word]:
            ranks[pos] += 1
            # Senses that were never tagged are still in order of use.
            uses[pos, offset] = self._tagged[word, pos, ranks[pos]] + 1 / ranks[pos]
        return uses[name] / sum(uses.values())

    @cached_property
    def _data(self) -> dict[SynsetId, str]:
        return {
            (pos, line[:8]): line
            for pos, ending in FILE_ENDINGS.items()
            for line in self._lines(f"data.{ending}")
        }

    @cached_property
    def _tagged(self) -> Counter[tuple[str, str, int]]:
        tagged = Counter[tuple[str, str, int]]()
        for key, rank, count in map(str.split, self._lines("cntlist.rev")):
            word, _, sense = key.partition("%")
            tagged[word.replace("_", " "), _SENSE_KEY_POS[sense[0]], int(rank)] += int(count)
        return tagged

    def _lines(self, name: str) -> list[str]:
        try:
            lines = (self.folder / name).read_text("latin-1").splitlines()
        except OSError as error:
            raise InputError(f"Cannot read WordNet's {error.filename}: {error.strerror}") from None
        shape = _LINE_SHAPES[name.partition(".")[0]]
        for number, line in enumerate(lines, 1):
            if line and not line.startswith(" ") and not shape.match(line):
                raise InputError(
                    f"{self.folder / name}, line {number}: this is not WordNet's format."
                )
        return [line for line in lines if line and not line.startswith(" ")]

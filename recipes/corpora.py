"""Reading the public corpora, and keeping their dev and test texts out of training."""

import gzip
import html
import json
import re
import zlib
from functools import cache
from pathlib import Path
from typing import Any

Row = dict[str, Any]

WORDNET = Path("/usr/share/wordnet")
_EVALUATION_ONLY = ("airline/all", "brighter/train")
_MASKS = re.compile(r"https?://\S+|@\w+|\b(?:rt|user|url|httpurl)\b|\\n")
_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})")


class Corpora:
    """A folder of corpora, each split at `<name>/<split>.jsonl.gz`."""

    def __init__(self, folder: Path) -> None:
        if not folder.is_dir():
            raise SystemExit(f"No corpora at {folder}. recipes/README.md gives the layout.")
        self.folder = folder
        self.rows = cache(self._read)

    def _read(self, split: str) -> list[Row]:
        with gzip.open(self.folder / f"{split}.jsonl.gz", "rt", encoding="utf-8") as lines:
            return [json.loads(line) for line in lines]

    def english(self, split: str) -> list[Row]:
        """A split's English rows. crowd-enVENT has no splits, so it gets ours."""
        name, part = split.split("/")
        if name == "crowd-envent":
            return [row for row in self.rows(f"{name}/all") if _envent_split(row) == part]
        return [row for row in self.rows(split) if row.get("lang", "en") == "en"]

    def held_out(self) -> set[str]:
        """The loose keys of every text that anything is scored on."""
        splits = [
            f"{path.parent.name}/{part}"
            for part in ("dev", "test")
            for path in self.folder.glob(f"*/{part}.jsonl.gz")
        ]
        splits += [*_EVALUATION_ONLY, "crowd-envent/dev", "crowd-envent/test"]
        rows = (self.english(s) if s.startswith("crowd-envent") else self.rows(s) for s in splits)
        keys = {loose_key(row["text"]) for split in rows for row in split}
        return keys - {""}


def loose_key(text: str) -> str:
    """Equal for copies of a text that were masked, escaped or tokenised differently."""
    text = html.unescape(_ESCAPE.sub(lambda code: chr(int(code[1], 16)), text)).lower()
    return "".join(filter(str.isalnum, _MASKS.sub("", text)))


def in_dev_tenth(text: str) -> bool:
    """Picks the same tenth of texts on every run, for sets that have no dev split."""
    return zlib.crc32(loose_key(text).encode()) % 10 == 0


def _envent_split(row: Row) -> str:
    if row["subset"] == "validated":
        return "test"
    return "dev" if in_dev_tenth(row["text"]) else "train"

"""Lexicons on disk: tables like ours, lists of words, and WordNet-Affect."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from moodline.errors import InputError
from moodline.labels import EMOTIONS, NEUTRAL
from moodline.language import wordnet_affect
from moodline.language.entries import DEGREES, INTENSITIES, PARTS_OF_SPEECH, TOP_POLARITY, Row

LARGEST_FILE = 20_000_000
LONGEST_TERM = 100
_SUFFIXES = (".tsv", ".csv", ".txt", ".xml")
_NOT_A_LEXICON = re.compile(r"readme|notice|licen[cs]e|^[.~]", re.IGNORECASE)
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp1252")
_COMMENT = re.compile(r"[#;](?:\s|$)|;;")
_LIST_TITLE = re.compile(r"^; *Opinion Lexicon: *(\w+)", re.MULTILINE)
_SYNSET_ID = re.compile(r"[nvar]#\d{8}\s")
_SEPARATORS = "\t,;"
_HEADER_SEARCH_LINES = 20
_TERM_COLUMNS = ("term", "word", "phrase", "terms", "words")
_COLUMNS = {name: name for name in ("emotion", "intensity", "polarity", "degree", "pos", "label")}
_COLUMNS |= dict.fromkeys(("sentiment", "valence", "score"), "polarity") | {"strength": "intensity"}

_VALUES: dict[str, dict[str, dict[str, Any]]] = {
    "emotion": {name: {"emotion": name} for name in (*EMOTIONS, NEUTRAL)}
    | {"joy": {"emotion": "happiness"}},
    "intensity": {name: {"intensity": name} for name in INTENSITIES},
    "polarity": {"negative": {"sign": -1}, NEUTRAL: {"sign": 0}, "positive": {"sign": 1}},
    "degree": {name: {"degree": name} for name in DEGREES},
    "pos": {name.lower(): {"pos": name} for name in PARTS_OF_SPEECH},
}
# A cell under no header, or under "label", is known by its value.
_VALUES["label"] = {key: value for column in _VALUES.values() for key, value in column.items()}
_LIST_LABELS = _VALUES["emotion"].keys() | _VALUES["polarity"].keys()


def files_of(path: Path) -> list[Path]:
    """The file itself, or a folder's lexicons in order of name."""
    if not path.is_dir():
        return [path]
    files = sorted(
        file
        for file in path.iterdir()
        if file.is_file() and file.suffix.lower() in _SUFFIXES
        if not _NOT_A_LEXICON.search(file.name)
    )
    if not files:
        raise InputError(f"{path} holds no lexicon: no file ends in {', '.join(_SUFFIXES)}.")
    return files


def read_rows(path: Path) -> list[Row]:
    """A file's or folder's rows. A malformed one is refused, with its file and line."""
    rows: list[Row] = []
    for file in dict.fromkeys(map(wordnet_affect.file_to_read, files_of(path))):
        try:
            rows += _rows_of(file)
        except OSError as error:
            raise InputError(f"Cannot read the lexicon {file}: {error.strerror}") from None
    return rows


def as_table(
    header: Sequence[str], rows: Iterable[Iterable[object]], separator: str = "\t"
) -> bytes:
    """The file that `read_rows` reads."""
    table = io.StringIO()
    csv.writer(table, delimiter=separator, lineterminator="\n").writerows([header, *rows])
    return table.getvalue().encode()


def _rows_of(file: Path) -> Iterable[Row]:
    text = _text_of(file)
    if file.name == wordnet_affect.SYNSETS_FILE:
        return wordnet_affect.from_xml(file)
    lines = [
        (number, line)
        for number, line in enumerate(re.split(r"\r\n?|\n", text), 1)
        if line.strip(f" {_SEPARATORS}") and not _COMMENT.match(line)
    ]
    if not lines:
        raise InputError(f"The lexicon {file} is empty.")
    if wordnet_affect.is_header(lines[0][1]):
        return wordnet_affect.from_table(lines, file)
    titles = [*_LIST_TITLE.findall(text), *re.findall("[A-Za-z]+", file.stem)]
    labels = [title.lower() for title in titles if title.lower() in _LIST_LABELS]
    return _table_rows(lines, file, labels[0] if labels else None)


def _text_of(file: Path) -> str:
    with file.open("rb") as opened:
        content = opened.read(LARGEST_FILE + 1)
    if len(content) > LARGEST_FILE:
        raise InputError(f"{file}: the limit for a lexicon is {LARGEST_FILE:,} bytes.")
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        import chardet

        found = chardet.detect(content, max_bytes=LARGEST_FILE, include_encodings=_ENCODINGS)
        text = content.decode(found["encoding"] or "utf-8", "replace")
    if damaged := re.search("[\0\ufffd]", text):
        number = text.count("\n", 0, damaged.start()) + 1
        raise InputError(f"{file}, line {number}: this is not text. Save it as UTF-8 TSV or CSV.")
    return text


def _table_rows(lines: list[tuple[int, str]], file: Path, label: str | None) -> Iterator[Row]:
    """`label` is for lines with only a term, in a list such as `positive-words.txt`."""
    start, separator, header = _layout([line for _, line in lines[:_HEADER_SEARCH_LINES]])
    term_at = header.index("term") if header else 0
    for number, line in lines[start:]:
        try:
            if label and _SYNSET_ID.match(line):
                yield from (_row(word, [("label", label)]) for word in line.split()[1:])
                continue
            cells = _cells(line, separator)
            if header and any(cells[len(header) :]):
                raise ValueError(f"{len(cells)} cells under a header of {len(header)}.")
            named = zip(header or ["term", *["label"] * len(cells)], cells, strict=False)
            stated = [(column, cell) for column, cell in named if cell and column in _VALUES]
            if label and not stated:
                stated = [("label", label)]
            yield _row("".join(cells[term_at : term_at + 1]), stated)
        except ValueError as error:
            raise InputError(f"{file}, line {number}: {error}") from None


def _layout(lines: list[str]) -> tuple[int, str, list[str]]:
    """Where the rows start, their separator, and the columns if there is a header."""
    for at, line in enumerate(lines):
        for separator in _SEPARATORS:
            names = [name.strip(' "').lower() for name in line.split(separator)]
            header = ["term" if name in _TERM_COLUMNS else _COLUMNS.get(name, "") for name in names]
            if "term" in header and _VALUES.keys() & header:
                return at + 1, separator, header
    # A face may start with a separator, as ;) does.
    return 0, max(_SEPARATORS, key=lambda mark: sum(mark in line[1:] for line in lines)), []


def _cells(line: str, separator: str) -> list[str]:
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        cells = line.split(separator)
    return [cell.strip() for cell in cells]


def _row(term: str, cells: list[tuple[str, str]]) -> Row:
    if not term:
        raise ValueError("the term is missing.")
    if len(term) > LONGEST_TERM:
        raise ValueError(f"the limit for a term is {LONGEST_TERM} characters.")
    fields: dict[str, Any] = {}
    for column, cell in cells:
        value = _VALUES[column].get(cell.lower()) or _polarity(column, cell)
        if any(fields.get(name, new) != new for name, new in value.items()):
            raise ValueError(f"{cell[:40]!r} contradicts an earlier cell.")
        fields |= value
    if not fields.keys() - {"pos"}:
        raise ValueError(
            f"{term!r} has no emotion, polarity or degree. "
            "Put one after a tab or a comma, such as anger, positive or neutral."
        )
    return Row(term, **fields)


def _polarity(column: str, cell: str) -> dict[str, float]:
    choices = ", ".join(_VALUES[column])
    if column in ("polarity", "label"):
        number = cell.replace(",", ".").replace("−", "-")
        if re.fullmatch(r"[+-]?\d*\.?\d+", number) and abs(float(number)) <= TOP_POLARITY:
            return {"polarity": float(number)}
        choices += f", or a number from -{TOP_POLARITY} to {TOP_POLARITY}"
    raise ValueError(f"{cell[:40]!r} is no {column}. Choose from {choices}.")

"""WordNet-Affect as a lexicon: its XML beside WordNet 1.6, or the two joined in a table."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from moodline.errors import InputError
from moodline.language.entries import Row
from moodline.language.wordnet import FILE_ENDINGS, WordNet

SYNSETS_FILE, _HIERARCHY_FILE, _TABLE_FILE = "a-synsets.xml", "a-hierarchy.xml", "words.tsv"
_COLUMNS = ("word", "pos", "sense_number", "path")
_CATEGORIES = {
    "happiness": ("joy", "love", "affection", "enthusiasm", "levity", "self-pride", "gratitude"),
    "sadness": ("sadness", "despair"),
    "fear": ("negative-fear", "anxiety"),
    "anger": ("anger", "hate"),
    "surprise": ("surprise",),
    "disgust": ("disgust",),
}
_EMOTION_OF = {category: name for name, own in _CATEGORIES.items() for category in own}

# A word, its part of speech, the rank of this sense, and the categories that the sense is under.
_Sense = tuple[str, str, int, Iterable[str]]


def is_header(line: str) -> bool:
    return set(_COLUMNS) <= set(line.split("\t"))


def file_to_read(file: Path) -> Path:
    """The files of a WordNet-Affect folder are one lexicon, read once."""
    if file.name not in (SYNSETS_FILE, _HIERARCHY_FILE):
        return file
    table = file.with_name(_TABLE_FILE)
    return table if table.exists() else file.with_name(SYNSETS_FILE)


def from_table(lines: list[tuple[int, str]], file: Path) -> list[Row]:
    header = lines[0][1].split("\t")
    senses: list[_Sense] = []
    for number, line in lines[1:]:
        cells = dict(zip(header, line.split("\t"), strict=False))
        word, pos, rank, path = (cells.get(column, "") for column in _COLUMNS)
        if not (word and pos in FILE_ENDINGS and rank.isdecimal() and path):
            raise InputError(f"{file}, line {number}: expected its {', '.join(_COLUMNS)}.")
        senses.append((word.replace("_", " "), pos, int(rank[:9]), path.split("/")))
    return _rows(senses)


def from_xml(file: Path) -> list[Row]:
    folders = [file.parent, file.parent / "dict", file.parent / "wordnet-1.6" / "dict"]
    folder = next((folder for folder in folders if (folder / "index.noun").exists()), None)
    if folder is None:
        raise InputError(
            f"{file} holds no words, only places in WordNet 1.6. "
            "Put the dict folder of WordNet 1.6 beside it."
        )
    # A category that is defined twice keeps its first parent.
    categories = reversed(_elements(file.with_name(_HIERARCHY_FILE)))
    parents = {one.get("name", ""): one.get("isa", "") for one in categories}
    synsets = {one["id"]: one for one in _elements(file) if "id" in one}
    senses: list[_Sense] = []
    for word, names in WordNet(folder).senses.items():
        for pos, offset in names:
            if synset := synsets.get(f"{pos}#{offset}"):
                noun = synsets.get(synset.get("noun-id", ""), synset)
                rank = [own for own in names if own[0] == pos].index((pos, offset)) + 1
                senses.append((word, pos, rank, _lineage(noun.get("categ", ""), parents)))
    if 2 * len(senses) < len(synsets):
        raise InputError(f"{file} needs WordNet 1.6, and {folder} holds another version.")
    return _rows(senses)


def _elements(file: Path) -> list[dict[str, str]]:
    from lxml import etree

    try:
        root = etree.fromstring(file.read_bytes(), etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError as error:
        raise InputError(f"{file}, line {error.lineno}: {error.msg}") from None
    return [dict(element.attrib) for element in root.iter("*")]


def _lineage(category: str, parents: dict[str, str]) -> Iterator[str]:
    for _ in parents:  # The hierarchy has loops.
        yield category
        if not (category := parents.get(category, "")):
            return


def _rows(senses: Iterable[_Sense]) -> list[Row]:
    """Only a word's commonest sense counts: in its 34th, "get" is surprise."""
    return [
        Row(word, _EMOTION_OF[category], pos=FILE_ENDINGS[pos].upper())
        for word, pos, rank, categories in senses
        if rank == 1
        for category in categories
        if category in _EMOTION_OF
    ]

"""Cutting a run of characters into the words that lexicons list."""

import re

from moodline.language.emoticons import ADDRESS, faces_in
from moodline.language.sentences import blank
from moodline.text.emoji import plain_emoji
from moodline.text.normalise import pieces

Spelled = tuple[tuple[str, ...], int, int]
"""A word's spellings, the closest first; and its start and end in its chunk."""

MARKS = frozenset((".", ",", ":", ";", "(", ")", "!", "?", "...", "-"))

_ADDRESS = re.compile(ADDRESS)
_WORD_AND_MARK = re.compile(
    r"(?![xX]D)([A-Za-z0-9]++(?:['’]t)?+)(['’][a-z]{1,2})?+([!?]++|\.++|[,:]?)"
)
_SIMPLE_HASHTAG = re.compile(r"#([A-Z]?[a-z]+)")
is_handle_or_link = re.compile(r"@\w+|https?://[!-~]*").fullmatch
_MAY_BE_FACE = re.compile(r"[^\w.,!?'\"#/$%’-]|_|[xX]D|-\.-")
_REPEATED_END = re.compile(r"(.)\1+$")


def words_in(chunk: str) -> list[Spelled]:
    """The words, marks and faces in a run of characters without white space."""
    if plain := _WORD_AND_MARK.fullmatch(chunk):
        word, ending, mark = plain.groups()
        end = plain.start(3)
        found: list[Spelled] = [((word.lower().replace("'", "").replace("’", ""),), 0, len(word))]
        if ending:
            found.append(((ending[1:],), len(word) + 1, end))
        if mark:
            found.append(((mark_of(mark),), end, len(chunk)))
        return found
    if hashtag := _SIMPLE_HASHTAG.fullmatch(chunk):
        return [((hashtag[1].lower(),), 0, len(chunk))]
    if "/" in chunk or "@" in chunk:
        chunk = _ADDRESS.sub(blank, chunk)
        if chunk.isspace():
            return []
    found, start = [], 0
    for face in faces_in(chunk) if _MAY_BE_FACE.search(chunk) else ():
        written = symbol_key(face.text)
        # An unknown joined emoji counts as its first part.
        kinds = (_REPEATED_END.sub(r"\1", written), face.emoji, face.emoji.partition("\u200d")[0])
        found += _between_faces(chunk[start : face.start], start)
        found.append(((written, *kinds), face.start, face.end))
        start = face.end
    return found + _between_faces(chunk[start:], start)


def mark_of(marks: str) -> str:
    """The one mark that a run of them counts as."""
    return "..." if marks.startswith("..") else marks[0]


def symbol_key(written: str) -> str:
    """How a face, or a term such as "a+", is listed."""
    return written if written.isascii() else plain_emoji(written).replace("’", "'")


def key_of(term: str) -> str:
    """A term's words as a text's are read, so that case, hyphens and apostrophes do not matter."""
    if term.isascii() and term.isalpha() and term.islower():
        return term
    keys = [
        " ".join(spellings[0] for spellings, _, _ in words_in(chunk))
        if _is_plain(chunk) or " " in term
        else symbol_key(chunk)
        for chunk in term.split()
    ]
    return " ".join(filter(None, keys))


def _is_plain(chunk: str) -> bool:
    return re.sub("^#|['’-]", "", chunk).isalnum()


def _between_faces(part: str, offset: int) -> list[Spelled]:
    """Hyphens and apostrophes go, and "can't" becomes "cant"."""
    found: list[Spelled] = []
    previous = ""
    for word, _, start, end in pieces(part):
        if word == "t" and previous == "'" and found:
            (first, *_), start, _ = found.pop()
            found.append(((f"{first}t",), start, offset + end))
        elif word.isalnum() or (word in MARKS and part[start:end] != "-") or part == "-":
            found.append(((word,), offset + start, offset + end))
        previous = word
    return found

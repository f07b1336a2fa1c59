"""The one normaliser that training and inference share.

It works on chunks, the runs between white space, so that a chunk's result can be cached.
"""

import html
import json
import re
import unicodedata
from enum import IntEnum

from moodline.text.emoji import EMOJI, EMOTICON, emoticon_as_emoji, plain_emoji


class Style(IntEnum):
    """How a word was written. Lower-casing and respelling would otherwise lose it."""

    PLAIN = 0
    CAPITALS = 1
    STRETCHED = 2
    HASHTAG = 3


Piece = tuple[str, Style, int, int]
"""A normalised word, mark or emoji; its style; and its start and end in its chunk."""

_WORD = r"[^\W_]++(?:[\u0300-\u036f\u00ad][^\W_]*+)*+"
_PIECE = re.compile(
    r"(?P<address>(?i:https?://|www\.|pic\.twitter\.com/)[!-~]*…?"
    r"|(?:[\w.+-]{1,64}+(?=@[\w-]+\.\w))?@\w+(?:[.@-]\w+)*(?::$)?|^RT$)"
    rf"|(?P<emoticon>(?=[\W_xXoOT])(?:{EMOTICON}))"
    rf"|(?P<emoji>{EMOJI})"
    rf"|#(?P<hashtag>{_WORD})"
    rf"|(?P<word>{_WORD})"
    r"|(?P<ellipsis>[.…]{2,}|…)"
    r"|(?P<marks>[!?]+)"
    r"|(?P<apostrophe>['‘’ʼ`´]+)"
    r"|(?P<dash>[-–—]+)"
    r"|(?P<sign>[.,:;()/&%$£€+=<>])(?P=sign)*"
)
_FIXED_SPELLINGS = {"ellipsis": "...", "apostrophe": "'", "dash": "-"}
_HASHTAG_WORD = re.compile(r"[A-Z]+(?![^\W\dA-Z])|[A-Z]?[^\W\dA-Z]+|\d+")
_STRETCH = re.compile(r"([^\W\d])\1\1")
_ESCAPES = re.compile(r"(?:\\u[0-9a-fA-F]{4}|\\n)+")
_ENTITY = re.compile(r"&(?:\w{2,8}|#\d{1,7}|#x[0-9a-fA-F]{1,6});")
_MOST_MARKS = 3


def pieces(chunk: str) -> list[Piece]:
    """What a model reads of a chunk. Links, handles and decoration are left out."""
    unescaped = _unescape(chunk) if "&" in chunk or "\\" in chunk else chunk
    found = []
    for match in _PIECE.finditer(unescaped):
        start, end = match.span() if unescaped == chunk else (0, len(chunk))
        kind = match.lastgroup or ""
        for word, style in _spellings(kind, match[kind]):
            found.append((word, style, start, end))
    return found


def _unescape(chunk: str) -> str:
    """Exports of posts often keep HTML entities and JSON escapes."""
    chunk = _ENTITY.sub(lambda entity: html.unescape(entity[0]), chunk)
    return _ESCAPES.sub(lambda escapes: json.loads(f'"{escapes[0]}"'), chunk)


def _spellings(kind: str, found: str) -> list[tuple[str, Style]]:
    match kind:
        case "address":
            return []
        case "word":
            return [(_fold(found), _style(found, Style.PLAIN))]
        case "hashtag":
            words = _HASHTAG_WORD.findall(found)
            return [(_fold(word), _style(word.lower(), Style.HASHTAG)) for word in words]
        case "emoji":
            return [(plain_emoji(found), Style.PLAIN)]
        case "emoticon":
            return [(emoticon_as_emoji(found), Style.PLAIN)]
        case "marks":
            return [(mark, Style.PLAIN) for mark in found[:_MOST_MARKS]]
        case _:
            return [(_FIXED_SPELLINGS.get(kind, found), Style.PLAIN)]


def _style(word: str, otherwise: Style) -> Style:
    if _STRETCH.search(word):
        return Style.STRETCHED
    return Style.CAPITALS if len(word) > 1 and word.isupper() else otherwise


def _fold(word: str) -> str:
    """Lower case, without accents or fancy letter forms."""
    if not word.isascii():
        letters = unicodedata.normalize("NFKD", word)
        word = "".join(letter for letter in letters if letter.isalnum())
    return word.lower()

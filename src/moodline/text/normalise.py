"""The one normaliser that training and inference share.

It works on chunks, the runs between white space, so that a chunk's result can be cached.
"""

import html
import json
import re
import unicodedata
from enum import IntEnum
from itertools import product

from moodline.text.emoji import EMOJI, EMOTICON, emoticon_as_emoji, plain_emoji


class Style(IntEnum):
    """How a word was written. Lower-casing and respelling would otherwise lose it."""

    PLAIN = 0
    CAPITALS = 1
    STRETCHED = 2
    HASHTAG = 3


# Looking up an enum's member is slow.
PLAIN, CAPITALS, STRETCHED, HASHTAG = Style

Part = tuple[str, str, int, int]
"""A kind, such as word or emoticon; the text; and its start and end in its chunk."""
Piece = tuple[str, Style, int, int]
"""A normalised word, mark or emoji; its style; and its start and end in its chunk."""

_LETTER = r"[^\W_ʼ]"  # To `re`, this apostrophe is a letter.
_WORD = rf"{_LETTER}++(?:[\u0300-\u036f\u00ad]{_LETTER}*+)*+"
# Arabic and Devanagari write vowels as marks, which are no letters to `re`.
_MARKS = r"\u0300-\u036f\u00ad\u064b-\u065f\u0670\u0900-\u0963\u200c\u200d"
_ANY_WORD = rf"{_LETTER}++(?:[{_MARKS}]{_LETTER}*+)*+"
_SIGNS = ".,:;()/&%$£€+=<>"
ADDRESS = (
    r"(?i:https?://|www\.|pic\.twitter\.com/)[!-~]*…?"
    r"|(?:[\w.+-]{1,64}+(?=@[\w-]+\.\w))?@\w+(?:[.@-]\w+)*(?::$)?|^RT$"
)


def _piece_pattern(word: str, signs: str) -> re.Pattern[str]:
    return re.compile(
        rf"(?P<address>{ADDRESS})"
        rf"|(?P<emoticon>{EMOTICON})"
        rf"|(?P<emoji>{EMOJI})"
        rf"|(?P<hashtag>#{word})"
        rf"|(?P<word>{word})"
        r"|(?P<ellipsis>[.…]{2,}|…)"
        r"|(?P<marks>[!?]+)"
        r"|(?P<apostrophe>['‘’ʼ`´]+)"
        r"|(?P<dash>[-–—]+)"
        rf"|(?P<sign>(?=[{signs}])(?:{'|'.join(re.escape(sign) + '+' for sign in signs)}))"
    )


_PIECE = _piece_pattern(_WORD, _SIGNS)
_ANY_PIECE = _piece_pattern(_ANY_WORD, _SIGNS + "¿¡،؟।。、，！？")
# With no groups, `findall` gives the parts as plain strings, in half the time.
_WRITTEN_PARTS = re.compile(re.sub(r"\(\?P<\w+>", "(?:", _PIECE.pattern)).findall
_FIXED_SPELLINGS = {"ellipsis": "...", "apostrophe": "'", "dash": "-"}
_NARROW_SIGNS = {"，": ",", "！": "!", "？": "?"}
_HASHTAG_WORD = re.compile(r"[A-Z]+(?![^\dA-Z])|[A-Z]?[^\dA-Z]+|\d+")
_STRETCH = re.compile(r"([^\W\d])\1\1")
_LETTER_RUN, _MOST_RUNS = re.compile(r"([^\W\d])\1{2,}+"), 4
_ESCAPES = re.compile(r"(?:\\u[0-9a-fA-F]{4}|\\n)+")
_ENTITY = re.compile(r"&(?:\w{2,8}|#\d{1,7}|#x[0-9a-fA-F]{1,6});")
# Most chunks have one of these simple forms, which a coder can read without `pieces`: an address
# alone, or a word in lower case or with one capital, and then perhaps closing marks.
SIMPLE = re.compile(
    r"@\w+:?|https?://[!-%'-\[\]-~]*"
    r"|(?!.*?([a-z])\1\1)(?P<word>[A-Za-z][a-z]*+)(?P<marks>[.,!?:]*)"
).fullmatch
_MOST_MARKS = 3


def pieces(chunk: str, english: bool = True) -> list[Piece]:
    """What a model reads of a chunk. Links, handles and decoration are left out.

    English words lose their case and accents; those of other languages keep them.
    """
    return [
        (word, style, start, end)
        for kind, written, start, end in parts(chunk, english)
        for word, style in spellings(kind, written, english)
    ]


def parts(chunk: str, english: bool = True) -> list[Part]:
    """A chunk's parts as they were written."""
    plain = unescape(chunk)
    found: list[Part] = []
    for match in (_PIECE if english else _ANY_PIECE).finditer(plain):
        kind = match.lastgroup or ""
        start, end = match.span() if plain == chunk else (0, len(chunk))
        found.append((kind, match[kind], start, end))
    return found


def written_parts(chunk: str) -> list[str]:
    """Only the texts of an English chunk's `parts`."""
    return _WRITTEN_PARTS(unescape(chunk))


def kind_of(part: str) -> str:
    """Which of `parts`' kinds an English part is, taken alone."""
    return ((match := _PIECE.match(part)) and match.lastgroup) or ""


def unescape(chunk: str) -> str:
    """Exports of posts often keep HTML entities and JSON escapes."""
    if "&" not in chunk and "\\" not in chunk:
        return chunk
    chunk = _ENTITY.sub(lambda entity: html.unescape(entity[0]), chunk)
    return _ESCAPES.sub(lambda escapes: json.loads(f'"{escapes[0]}"'), chunk)


def spellings(kind: str, found: str, english: bool = True) -> list[tuple[str, Style]]:
    """The normalised words of one of a chunk's `parts`."""
    spell = _fold if english else _unshouted
    match kind:
        case "address":
            return []
        case "word":
            return [(spell(found), _style(found, PLAIN))]
        case "hashtag":
            words = _HASHTAG_WORD.findall(found, 1)
            return [(spell(word), _style(word.lower(), HASHTAG)) for word in words]
        case "emoji":
            return [(plain_emoji(found), PLAIN)]
        case "emoticon":
            return [(emoticon_as_emoji(found), PLAIN)]
        case "marks":
            return [(mark, PLAIN) for mark in found[:_MOST_MARKS]]
        case _:
            return [(_FIXED_SPELLINGS.get(kind) or _NARROW_SIGNS.get(found[0], found[0]), PLAIN)]


def unstretched(word: str) -> list[str]:
    """The spellings with each long run cut to two letters or one, longest first."""
    cuts = _LETTER_RUN.split(word)
    if len(cuts) == 1 or len(cuts) > 2 * _MOST_RUNS + 1:
        return ["".join(cuts)]
    options = [(cut * 2, cut) if at % 2 else (cut,) for at, cut in enumerate(cuts)]
    return list(map("".join, product(*options)))


def _style(word: str, otherwise: Style) -> Style:
    if _STRETCH.search(word):
        return STRETCHED
    return CAPITALS if len(word) > 1 and word.isupper() else otherwise


def _fold(word: str) -> str:
    """Lower case, without accents or fancy letter forms."""
    if not word.isascii():
        letters = unicodedata.normalize("NFKD", word)
        word = "".join(letter for letter in letters if letter.isalnum())
    return word.lower()


def _unshouted(word: str) -> str:
    word = unicodedata.normalize("NFKC", word)
    return word.lower() if len(word) > 1 and word.isupper() else word

"""Finding emoticons and emoji, but none inside a link, a time or code."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from moodline.text.emoji import EMOJI, EMOTICON, emoticon_as_emoji, plain_emoji

ADDRESS = (
    r"(?i:(?:https?|ftp|file)://|www\.|mailto:)[!-~]*…?"
    r"|(?<![\w.+-])[\w.+-]{1,64}+@[\w-]++(?:\.\w++)++"
    r"|(?<![\w.-])(?:[\w-]{1,64}+\.){1,4}[a-z]{2,6}/[!-~]*"
)
_FACE = re.compile(
    rf"{ADDRESS}|(?<![:=])@\w+|(?P<emoticon>{EMOTICON}|&lt;/?3+(?!\w))|(?P<emoji>{EMOJI})"
)
_EMOJI = re.compile(rf"(?P<emoji>{EMOJI})")
_CODE = re.compile(r"\w\[|\w\((?![:)(]*$|[a-z]+\))|\w::\w|[{}]|\w[=!<>]=|\w\(\)")


class Emoticon(NamedTuple):
    """A face as written, where it stands, and the one emoji that stands for its kind."""

    text: str
    start: int
    end: int
    emoji: str


def faces_in(chunk: str) -> Iterator[Emoticon]:
    """The faces in a run of characters without white space."""
    for match in (_EMOJI if _CODE.search(chunk) else _FACE).finditer(chunk):
        if match.lastgroup:
            face = match[0]
            is_emoji = match.lastgroup == "emoji"
            emoji = plain_emoji(face) if is_emoji else emoticon_as_emoji(face.replace("&lt;", "<"))
            yield Emoticon(face, *match.span(), emoji)

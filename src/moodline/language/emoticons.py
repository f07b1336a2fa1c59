"""Finding a text's emoticons and emoji, but none inside a link, a time or code."""

import re
from collections.abc import Container, Iterator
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
QUOTED_CODE = r"```[^`]*+```|`[^`\n]*+`(?!\w)"
_CANDIDATE = re.compile(rf"(?P<quoted>{QUOTED_CODE})|\S+")
# Letters and commas alone spell no face but "xD", so most words are passed over here.
_MAY_HOLD_FACE = re.compile(r"[^A-Za-z\s,!?'\"@#’]|[xX]D")


class Emoticon(NamedTuple):
    """A face as written, where it stands, and the one emoji that stands for its kind."""

    text: str
    start: int
    end: int
    emoji: str


def find_emoticons(text: str, also: Container[str] = ()) -> list[Emoticon]:
    """Emoticons and emoji in order. Those in `also` count where they stand between spaces."""
    found = []
    for match in _CANDIDATE.finditer(text):
        chunk = match[0]
        if match["quoted"]:
            continue
        faces = list(faces_in(chunk, match.start())) if _MAY_HOLD_FACE.search(chunk) else []
        if chunk in also and [face.text for face in faces] != [chunk]:
            faces = [Emoticon(chunk, *match.span(), chunk)]
        found += faces
    return found


def faces_in(chunk: str, offset: int = 0) -> Iterator[Emoticon]:
    """The faces in a run of characters without white space, which starts at `offset`."""
    for match in (_EMOJI if _CODE.search(chunk) else _FACE).finditer(chunk):
        if match.lastgroup:
            face = match[0]
            is_emoji = match.lastgroup == "emoji"
            emoji = plain_emoji(face) if is_emoji else emoticon_as_emoji(face.replace("&lt;", "<"))
            yield Emoticon(face, offset + match.start(), offset + match.end(), emoji)

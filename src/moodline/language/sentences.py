"""Cutting a text into sentences, and blanking what is not worth reading. Offsets never move."""

import re
from collections.abc import Iterator

LONGEST_SENTENCE = 600

# A line break before a small letter is only a wrapped line.
_BREAK = re.compile(
    r"""[.!?…؟।。！？\n](?:
        (?<=\n)(?![a-z])
        |(?<!\n)["'”’»)]?\s(?<!\b[DM]r\.[ ])(?<!\bMs\.[ ])(?<!\bMrs\.[ ])(?<!\bProf\.[ ])
        |(?<=[。！？])
    )""",
    re.VERBOSE,
)
_UP_TO = f".{{1,{LONGEST_SENTENCE}}}"
_PART = re.compile(
    rf"{_UP_TO}\Z|.{{{LONGEST_SENTENCE // 2},{LONGEST_SENTENCE}}}[,;]\s|{_UP_TO}\s|{_UP_TO}",
    re.DOTALL,
)
_QUOTED_CODE = re.compile(r"```[^`]*+```|`[^`\n]*+`(?!\w)")
_WORD = re.compile(r"([^\W\d_]{2,})")
_END_OF_FLOOD = 100


def sentences(text: str) -> Iterator[tuple[int, str]]:
    """Each sentence after its offset. One that never ends is cut."""
    start = 0
    for end in [*map(re.Match.end, _BREAK.finditer(text)), len(text)]:
        if end - start > LONGEST_SENTENCE:
            for part in _PART.finditer(text, start, end):
                yield part.start(), part[0]
        elif end > start:
            yield start, text[start:end]
        start = end


def without_code(text: str) -> str:
    return _QUOTED_CODE.sub(blank, text) if "`" in text else text


def without_floods(text: str) -> str:
    """Only the two ends stay of a long stretch with no word, which is slow to parse for nothing."""
    if len(text) <= 2 * _END_OF_FLOOD:
        return text
    parts = _WORD.split(text)
    for at in range(0, len(parts), 2):
        if (middle := len(parts[at]) - 2 * _END_OF_FLOOD) > 0:
            parts[at] = parts[at][:_END_OF_FLOOD] + " " * middle + parts[at][-_END_OF_FLOOD:]
    return "".join(parts)


def blank(found: re.Match[str]) -> str:
    return " " * len(found[0])

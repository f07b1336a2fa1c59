"""Cutting a long text into passages that a model reads whole."""

import re
from collections.abc import Iterator, Sequence

from moodline.text.tokens import Codes, TokenCoder

LONGEST_WHOLE_TEXT = 80
_PASSAGE_TOKENS = 40
_SENTENCE_BREAK = re.compile(r"(?<=[.!?…؟।。！？])\s|(?<=[.!?…][\"'”’)])\s|[\r\n]")


def passages(text: str, coder: TokenCoder) -> list[Codes]:
    """A post is one passage. A longer text is packed, by whole sentences, into several."""
    codes = coder.codes(text)
    if len(codes) <= LONGEST_WHOLE_TEXT:
        return [codes]
    return ["".join([codes[at] for at in places]) for places in passage_places(text, coder)]


def passage_places(text: str, coder: TokenCoder) -> Sequence[Sequence[int]]:
    """For each passage, where its tokens stand among the text's."""
    sentences = [coder.codes(sentence) for sentence in _SENTENCE_BREAK.split(text)]
    if (length := sum(map(len, sentences))) <= LONGEST_WHOLE_TEXT:
        return [range(length)]
    packed: list[list[int]] = [[]]
    start, seen = 0, set()
    for sentence in _readable(sentences):
        if sentence not in seen:  # Saying a thing again must not move the score.
            seen.add(sentence)
            if packed[-1] and len(packed[-1]) + len(sentence) > _PASSAGE_TOKENS:
                packed.append([])
            packed[-1] += range(start, start + len(sentence))
        start += len(sentence)
    return packed


def _readable(sentences: list[Codes]) -> Iterator[Codes]:
    """A sentence too long to read whole is cut into even parts."""
    for sentence in filter(None, sentences):
        length = len(sentence)
        parts = 1 if length <= LONGEST_WHOLE_TEXT else -(-length // _PASSAGE_TOKENS)
        for part in range(parts):
            yield sentence[length * part // parts : length * (part + 1) // parts]

"""A quick test that passes over most sentences with none of some terms."""

import string
from collections import defaultdict
from collections.abc import Iterable

from moodline.language.spelling import derivations, inflections, is_stretched

_HARMLESS = string.whitespace + ".,!?'\"@/$%-"
_UNUSUAL = b"#"
_SIMPLIFIED = bytes(
    code if chr(code).isalnum() else ord(" " if chr(code) in _HARMLESS else _UNUSUAL)
    for code in range(256)
)


class Sieve:
    """It lets through any sentence with a symbol or a stretched word, so it never loses a term."""

    def __init__(self, terms: Iterable[str]) -> None:
        self._words = {b"xdd"}  # A face of letters alone, in a spelling that is not listed.
        # A phrase's longest word → the next longest of each phrase that has it.
        self._partners: dict[bytes, set[bytes]] = defaultdict(set)
        self._wordless: list[str] = []
        for term in filter(str.isascii, terms):
            match sorted(_simplified(term.lower()).decode().split(), key=len):
                case []:
                    self._wordless.append(term)
                case [word]:
                    self._words |= _forms(word)
                case [*_, partner, word]:
                    for form in _forms(word):
                        self._partners[form] |= _forms(partner)
        self._starts = self._words | self._partners.keys()

    def may_hold_term(self, sentence: str) -> bool:
        if not sentence.isascii():
            return True
        lower = sentence.lower()
        simplified = _simplified(lower)
        if _UNUSUAL in simplified:
            return True
        words = simplified.split()
        for word in self._starts.intersection(words):
            if word in self._words or not self._partners[word].isdisjoint(words):
                return True
        return bool(is_stretched(lower)) or any(map(lower.__contains__, self._wordless))


def _forms(word: str) -> set[bytes]:
    return set(map(str.encode, (word, *inflections(word), *derivations(word))))


def _simplified(lower: str) -> bytes:
    """Words between spaces, with one mark for every symbol that may be part of a face."""
    lower = lower.replace("n't", "nt").replace("&amp;", " ").replace("://t.co/", " ")
    return lower.encode().translate(_SIMPLIFIED)

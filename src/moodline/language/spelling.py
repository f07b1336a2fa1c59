"""The lexicon terms that a written word may be a form of."""

import re
from collections.abc import Iterator
from itertools import product

# An ending, and what stands in its place in the term.
_INFLECTIONS = {"s": ("",), "es": ("",), "ies": ("y",), "ied": ("y",)}
_INFLECTIONS |= {"ed": ("e", ""), "ing": ("e", "")}
_DERIVATIONS = {"ly": ("", "le"), "ily": ("y",), "ally": ("",), "ness": ("",), "iness": ("y",)}
_DERIVATIONS |= {"er": ("e", ""), "est": ("e", ""), "ier": ("y",), "iest": ("y",)}
_ENDINGS = _INFLECTIONS | _DERIVATIONS
_LONGEST_ENDING = max(map(len, _ENDINGS))
_SHORTEST_TERM = 3
_ONE_SHORT_SYLLABLE = re.compile(r"[^aeiou]*[aeiou][^aeiouwxy]")
_LETTER_RUN = re.compile(r"([^\W\d])\1{2,}+")
_MOST_RUNS = 4
_SUPERLATIVE = re.compile(r"[a-z]{3,}est|best|worst")


def inflected_from(word: str) -> Iterator[str]:
    """Such as "hate" from "hated", among spellings that are no word."""
    return _without_ending(word, _INFLECTIONS)


def derived_from(word: str) -> Iterator[str]:
    """The same, and also "happy" from "happily" or "happiest"."""
    return _without_ending(word, _ENDINGS)


def unstretched(word: str) -> list[str]:
    """The spellings with each long run cut to two letters or one, longest first."""
    parts = _LETTER_RUN.split(word)
    if len(parts) > 2 * _MOST_RUNS + 1:
        return ["".join(parts)]
    options = [(part * 2, part) if at % 2 else (part,) for at, part in enumerate(parts)]
    return list(map("".join, product(*options)))


def is_superlative(word: str, term: str) -> bool:
    return bool(_SUPERLATIVE.fullmatch(word)) and (word != term or word in ("best", "worst"))


def _without_ending(word: str, endings: dict[str, tuple[str, ...]]) -> Iterator[str]:
    for cut in range(1, min(_LONGEST_ENDING, len(word) - 2) + 1):
        stem, ending = word[:-cut], word[-cut:]
        for replacement in endings.get(ending, ()):
            if not replacement and ending[0] in "ei":
                if stem[-1] == stem[-2] and len(stem) > _SHORTEST_TERM:
                    yield from (stem, stem[:-1])
                    continue
                if _ONE_SHORT_SYLLABLE.fullmatch(stem):  # "scar" would give "scarred".
                    continue
            if len(stem + replacement) >= _SHORTEST_TERM:
                yield stem + replacement

"""The forms in which a lexicon's term may be written."""

import re

_SHORTEST_TERM = 3
_DOUBLING = re.compile(r"[^aeiou][aeiou][^aeiouwxy]$")
_ONE_SHORT_SYLLABLE = re.compile(r"[^aeiou]*[aeiou][^aeiouwxy]")
is_stretched = re.compile(r"([a-z])\1\1").search
_SUPERLATIVE = re.compile(r"[a-z]{3,}est|best|worst")


def inflections(term: str) -> list[str]:
    """Such as "hates", "hated" and "hating". Some are no word, which does no harm."""
    if len(term) < _SHORTEST_TERM or not term.isalpha():
        return []
    if _ends_in_y(term):
        return [f"{term[:-1]}ies", f"{term[:-1]}ied", f"{term}ing"]
    plural = f"{term}es" if term.endswith(("s", "x", "z", "ch", "sh")) else f"{term}s"
    return [plural, *(stem + ending for stem in _stems(term) for ending in ("ed", "ing"))]


def derivations(term: str) -> list[str]:
    """Such as "happily", "happiness", "happier" and "happiest"."""
    if len(term) < _SHORTEST_TERM or not term.isalpha():
        return []
    if _ends_in_y(term):
        return [f"{term[:-1]}i{ending}" for ending in ("ly", "ness", "er", "est")]
    adverb = f"{term[:-1]}y" if term.endswith("le") else f"{term}{'al' * term.endswith('ic')}ly"
    return [adverb, f"{term}ness", *(stem + end for stem in _stems(term) for end in ("er", "est"))]


def is_superlative(word: str, term: str) -> bool:
    return bool(_SUPERLATIVE.fullmatch(word)) and (word != term or word in ("best", "worst"))


def _ends_in_y(term: str) -> bool:
    return term[-1] == "y" and term[-2] not in "aeiou"


def _stems(term: str) -> list[str]:
    """What comes before "ed": "scar" gives "scarred", and never "scared"."""
    if _ONE_SHORT_SYLLABLE.fullmatch(term):
        return [term + term[-1]]
    return [term, term + term[-1]] if _DOUBLING.search(term) else [term.removesuffix("e")]

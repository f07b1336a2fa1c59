"""A word's lemma from its Penn tag: by a list of irregular forms, or else by its ending."""

import msgspec

_PLURAL = (("ies", "y"), ("s", ""), ("es", ""))
_PAST = (("ied", "y"), ("ed", "e"), ("ed", ""))
_ENDINGS = {
    "NNS": ("noun", _PLURAL),
    "VBZ": ("verb", _PLURAL),
    "VBD": ("verb", _PAST),
    "VBN": ("verb", _PAST),
    "VBG": ("verb", (("ing", "e"), ("in", "e"), ("in", ""), ("ing", ""))),
    "JJR": ("adj", (("ier", "y"), ("er", "e"), ("er", ""))),
    "JJS": ("adj", (("iest", "y"), ("est", "e"), ("est", ""))),
}


class Lemmas(msgspec.Struct):
    """`bases` and `irregular` are by word class; `by_tag` holds what those two get wrong."""

    bases: dict[str, frozenset[str]]
    irregular: dict[str, dict[str, str]]
    by_tag: dict[str, dict[str, str]]

    def of(self, word: str, tag: str) -> str:
        """The lemma of a word in its normal form."""
        if word in self.by_tag.get(tag, ()):
            return self.by_tag[tag][word]
        if tag not in _ENDINGS:
            return word
        kind, endings = _ENDINGS[tag]
        if word in self.irregular[kind]:
            return self.irregular[kind][word]
        guesses = [word[: -len(old)] + new for old, new in endings if word[1:].endswith(old)]
        for guess in (*guesses, word):
            if guess in self.bases[kind]:
                return guess
        # For a new word, "yeets" and "vibes" lose an s, and "yeeted" its whole ending.
        return guesses[0 if endings is _PLURAL else -1] if guesses else word

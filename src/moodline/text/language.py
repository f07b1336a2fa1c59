"""Telling English from text that is clearly in another language."""

import re

import pycld2

ENGLISH = "en"

# Common in English and rare elsewhere. Most posts have one, which spares them the detector.
_ENGLISH_WORDS = frozenset(
    ("the", "The", "and", "you", "your", "with", "that", "this", "have", "from", "what", "just",
     "not", "my", "it", "it's", "I'm", "they", "but", "about")
)  # fmt: skip
_NO_LANGUAGE = re.compile(r"https?://\S+|[@#]\w+|[\W\d_]")
_LATIN_LETTER = re.compile("[A-Za-z\u00c0-\u024f\u1e00-\u1eff\U0001d400-\U0001d7ff\uff21-\uff5a]")
_CLD_CODES = {"iw": "he", "jw": "jv", "zh-Hant": "zh", "sr-ME": "sr", "sco": ENGLISH}
_SAMPLE_CHARACTERS = 2000
_FEWEST_LATIN_WORDS = 3
_FEWEST_OTHER_LETTERS = 2


def language_of(text: str) -> str | None:
    """A text's ISO 639-1 code, or None for an unknown language in another script.

    Text in Latin letters is English unless the detector is sure that it is not.
    """
    sample = text[:_SAMPLE_CHARACTERS]
    if not _ENGLISH_WORDS.isdisjoint(sample.split()):
        return ENGLISH
    words = _NO_LANGUAGE.sub(" ", sample).split()
    letters = "".join(words)
    others = "" if letters.isascii() else _LATIN_LETTER.sub("", letters)
    # Faces such as ಠ_ಠ borrow a letter or so from another script.
    other_script = len(set(others)) >= _FEWEST_OTHER_LETTERS and 2 * len(others) > len(letters)
    if not other_script and len(words) < _FEWEST_LATIN_WORDS:
        return ENGLISH
    reliable, _, found = pycld2.detect(" ".join(words), isPlainText=True, bestEffort=other_script)
    code = _CLD_CODES.get(found[0][1], found[0][1])
    if reliable and code != "un" and len(code) == 2:
        return str(code)
    return None if other_script else ENGLISH

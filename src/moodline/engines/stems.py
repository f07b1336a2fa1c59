"""The terms that `svm`, `tree` and `forest` learn from: word stems and emoji."""

import re
from functools import lru_cache

from Stemmer import Stemmer

from moodline.analysis import Span
from moodline.text.normalise import Style, pieces

Terms = dict[str, Span | None]
"""A text's terms, each with the place where it first stands, if it has one."""

NEGATED = "not "

_NEGATIONS = frozenset((
    "not", "no", "never", "nor", "hardly", "without", "cannot", "t", "aint", "cant", "wont", "dont",
    "didnt", "doesnt", "isnt", "arent", "wasnt", "werent", "havent", "couldnt", "wouldnt",
))  # fmt: skip
_STOP_WORDS = frozenset((
    "a", "an", "the", "this", "that", "these", "those", "i", "me", "my", "mine", "myself", "we",
    "us", "our", "you", "your", "u", "ur", "he", "him", "his", "she", "her", "it", "its", "they",
    "them", "their", "am", "is", "are", "was", "were", "be", "been", "being", "have", "has", "had",
    "do", "does", "did", "will", "would", "shall", "should", "can", "could", "may", "might", "must",
    "to", "of", "in", "on", "at", "by", "for", "from", "with", "as", "into", "about", "than",
    "then", "or", "if", "so", "too", "very", "really", "even", "all", "any", "there", "here", "who",
    "whom", "which", "s", "m", "re", "ve", "ll", "d", "im", "ive", "ain", "don", "didn", "doesn",
    "isn", "aren", "wasn", "weren", "haven", "hasn", "hadn", "couldn", "wouldn", "shouldn",
))  # fmt: skip
_NEGATION, _CLAUSE_END = "<negation>", "<end>"
_CLAUSE_ENDS = frozenset((".", "...", ",", ";", ":", "!", "?", "-", "(", ")", "and", "but"))
_NEGATED_WORDS = 2
_CHUNK = re.compile(r"\S+")
_FINAL_RUN, _INNER_RUN = re.compile(r"(\w)\1{2,}$"), re.compile(r"(\w)\1{2,}")
_LONGEST_WORD = 40
_STEMMER = Stemmer("english", 0)  # With no cache of its own, it holds the GIL for a whole word.


def stems_of(text: str) -> Terms:
    """Lower-cased Snowball stems without stop words. Those just after a negation are marked."""
    terms: Terms = {}
    negated = 0
    for chunk in _CHUNK.finditer(text):
        written = chunk[0]
        short = len(written) <= _LONGEST_WORD
        for stem, start, end in _cached_stems(written) if short else _stems(written):
            if stem is _NEGATION:
                negated = _NEGATED_WORDS
            elif stem is _CLAUSE_END:
                negated = 0
            else:
                if negated and stem[0].isalnum():
                    stem, negated = NEGATED + stem, negated - 1
                if stem not in terms:
                    offset = chunk.start()
                    terms[stem] = offset + start, offset + end
    return terms


def _stems(chunk: str) -> list[tuple[str, int, int]]:
    found, before = [], ""
    for word, style, start, end in pieces(chunk):
        if style is Style.STRETCHED and len(word) <= _LONGEST_WORD:
            word = _INNER_RUN.sub(r"\1\1", _FINAL_RUN.sub(r"\1", word))
        if word in _NEGATIONS:
            if word != "t" or before == "'":
                found.append((_NEGATION, start, end))
        elif word in _CLAUSE_ENDS:
            found.append((_CLAUSE_END, start, end))
        elif word.isalpha():
            if word not in _STOP_WORDS and len(word) <= _LONGEST_WORD:
                found.append((_STEMMER.stemWord(word), start, end))
        elif not word.isascii() and not word.isalnum():
            found.append((word, start, end))
        before = word
    return found


_cached_stems = lru_cache(maxsize=100_000)(_stems)

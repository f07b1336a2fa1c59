"""The terms that `svm`, `tree` and `forest` learn from: word stems and emoji."""

import re
from collections.abc import Iterator
from itertools import chain, repeat

from Stemmer import Stemmer

from moodline.analysis import Span
from moodline.text.chunks import ChunkCache
from moodline.text.normalise import PLAIN, SIMPLE, STRETCHED, Piece, pieces

Terms = dict[str, Span | None]
"""A text's terms, each with the place where it first stands, if it has one."""

NEGATED, FIRST_PERSON = "not ", "I "


# Plain numbers, since the garbage collector then stops scanning the cached pieces.
_WORD, _EMOJI, _STOP_WORD, _NEGATION, _CLAUSE_END, _SENTENCE_END, _WRITER, _SOMEONE_ELSE = range(8)
_WORDS_BY_ROLE = {
    _STOP_WORD: """a an the these those me my mine myself us our your ur him his her its them their
        am are was were be been being have had do did will would shall should can could may might
        must to of in on at by for from with as into about than then or if so too very really even
        all any here who whom which please t m re ve ll d
        ain don didn wasn weren aren haven hadn couldn wouldn shouldn""",
    _NEGATION: """not no never nor hardly without cannot nt aint cant wont dont didnt doesnt isnt
        arent wasnt werent havent couldnt wouldnt""",
    _CLAUSE_END: "... , ; : - ( ) and but",
    _SENTENCE_END: ". ! ?",
    _WRITER: "i im ive we",
    _SOMEONE_ELSE: "you u he she it they this that there is s isn has hasn does doesn",
}
_ROLES = {word: role for role, words in _WORDS_BY_ROLE.items() for word in words.split()}
_NEGATED_WORDS = 2
_LONGEST_WORD = 40
_FINAL_RUN, _INNER_RUN = re.compile(r"(\w)\1{2,}$"), re.compile(r"(\w)\1{2,}")
_STEMMER = Stemmer("english", 0)  # With no cache of its own, it holds the GIL for a whole word.

_Piece = tuple[int, str, str, int, int]
"""A role; a stem and the word in quotes, if that differs; a start and an end in the chunk."""


def stems_of(text: str, with_spans: bool = True) -> Terms:
    """Lower-cased Snowball stems without stop words.

    Stems hide what the rules go by, so there are three more kinds of term: a stem just after a
    negation, one whose subject seems to be the writer, and a word that its stem cuts short.
    """
    terms: Terms = {}
    add, negated, is_writer = terms.setdefault, 0, True
    chunks = list(map(_PIECES.__getitem__, text.split()))
    spans = _spans(text, chunks) if with_spans else repeat(None)
    for (role, stem, quoted, _, _), span in zip(chain.from_iterable(chunks), spans, strict=False):
        if role == _WORD:
            if negated:
                stem, negated = NEGATED + stem, negated - 1
            elif quoted:
                add(quoted, span)
            add(stem, span)
            if is_writer:
                add(FIRST_PERSON + stem, span)
        elif role == _EMOJI:
            add(stem, span)
        elif role == _NEGATION:
            negated = _NEGATED_WORDS
        elif role in (_CLAUSE_END, _SENTENCE_END):
            negated, is_writer = 0, is_writer or role == _SENTENCE_END
        else:
            is_writer = role == _WRITER
    return terms


def _spans(text: str, chunks: list[tuple[_Piece, ...]]) -> Iterator[Span]:
    offset = 0
    for chunk, found in zip(text.split(), chunks, strict=True):
        offset = text.index(chunk, offset)
        for _, _, _, start, end in found:
            yield offset + start, offset + end
        offset += len(chunk)


def _pieces(chunk: str) -> tuple[_Piece, ...]:
    found: list[_Piece] = []
    before = ""
    for word, style, start, end in _normalised(chunk):
        if style is STRETCHED and len(word) <= _LONGEST_WORD:
            word = _INNER_RUN.sub(r"\1\1", _FINAL_RUN.sub(r"\1", word))
        if word == "t" and before == "'":
            if found and found[-1][0] == _WORD:  # Nobody has won in "won't".
                found.pop()
            found.append((_NEGATION, "", "", start, end))
        elif (role := _ROLES.get(word)) is not None:
            if role != _STOP_WORD:
                found.append((role, "", "", start, end))
        elif word.isalpha() and len(word) <= _LONGEST_WORD:
            stem = _STEMMER.stemWord(word)
            found.append((_WORD, stem, f'"{word}"' * (stem != word), start, end))
        elif not word.isascii() and not word.isalnum():
            found.append((_EMOJI, word, "", start, end))
        before = word
    return tuple(found)


def _normalised(chunk: str) -> list[Piece]:
    """`pieces`, which most chunks are too simple to need."""
    if (simple := SIMPLE(chunk)) is None:
        return pieces(chunk)
    _, word, mark = simple.groups()
    if word is None:
        return []
    if len(mark) > 1:
        return pieces(chunk)
    alone = (word.lower(), PLAIN, 0, len(word))
    return [alone, (mark, PLAIN, len(word), len(chunk))] if mark else [alone]


_PIECES = ChunkCache(_pieces)

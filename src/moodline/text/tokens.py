"""Texts to token codes. A code holds a vocabulary id and a writing style."""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate, count, pairwise, starmap
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer
from tokenizers.models import Model, Unigram, WordPiece

from moodline.text.chunks import LONGEST_CHUNK, ChunkCache
from moodline.text.normalise import (
    PLAIN,
    SIMPLE,
    STRETCHED,
    Style,
    kind_of,
    parts,
    pieces,
    spellings,
    unstretched,
    written_parts,
)

Codes = str
"""A character a token: `chr(id * STYLES + style)`. Strings join, hash and slice fastest."""

Span = tuple[Codes, int, int]
"""The codes of a word, mark or emoji, with its start and end in a text."""

STYLES = len(Style)
WORD_START = "▁"

_UNSPACED = re.compile("[\u4e00-\u9fff]")
_WORD_JOINERS = ("'", "-")


def as_numbers(codes: Codes) -> NDArray[np.int32]:
    return np.frombuffer(codes.encode("utf-32-le", "surrogatepass"), "<i4")


class TokenCoder:
    """Codes English by a WordPiece vocabulary.

    `alike` maps a token to words that are all read as it, such as people's names.
    """

    def __init__(self, vocabulary: Sequence[str], alike: Mapping[str, str] | None = None) -> None:
        self.vocabulary, self.alike = vocabulary, dict(alike or {})
        self._ids = dict(zip(vocabulary, count()))
        self._first, self._last = (chr(self._ids[mark] * STYLES) for mark in ("[CLS]", "[SEP]"))
        self._piece_ids = _ids_by(self._splitter())
        self._codes_of, self._spans_of = ChunkCache(self._chunk_codes), ChunkCache(self._spans)
        for token, words in self.alike.items():
            self._ids.update(dict.fromkeys(words.split(), self._ids[token]))

    def codes(self, text: str) -> Codes:
        """The codes of a text's tokens."""
        return "".join(map(self._codes_of.__getitem__, text.split()))

    def spans(self, text: str) -> list[Span]:
        """The same codes, by the words that they come from."""
        found, at = [], 0
        for chunk in text.split():
            at = text.index(chunk, at)
            for codes, start, end in self._spans_of[chunk]:
                if codes:
                    found.append((codes, at + start, at + end))
            at += len(chunk)
        return found

    def numbers(self, texts: Sequence[Codes]) -> NDArray[np.int32]:
        """The texts' codes end to end, each text between the marks that a model expects."""
        return as_numbers(self._first + (self._last + self._first).join(texts) + self._last)

    def _chunk_codes(self, chunk: str) -> Codes:
        """Each part is read as a chunk of its own, which the cache mostly has already."""
        if len(chunk) <= LONGEST_CHUNK and (simple := SIMPLE(chunk)):
            _, word, marks = simple.groups()
            if marks:
                return self._codes_of[word] + self._codes_of[marks]
            return self._word_codes(word.lower(), PLAIN) if word else ""
        if (written := written_parts(chunk)) != [chunk]:
            return "".join(map(self._codes_of.__getitem__, written))
        return "".join(starmap(self._word_codes, spellings(kind_of(chunk), chunk)))

    def _splitter(self) -> Model:
        return WordPiece(self._ids, unk_token="[UNK]")

    def _spans(self, chunk: str) -> list[Span]:
        return [(self._codes_of[written], start, end) for _, written, start, end in parts(chunk)]

    def _word_codes(self, word: str, style: Style) -> Codes:
        if style is STRETCHED:
            word = self._unstretched(word)
        if word in self._ids:
            return chr(self._ids[word] * STYLES + style)
        if "\u200d" in word:  # An unknown joined emoji counts as its first part.
            return self._word_codes(word.partition("\u200d")[0], style)
        return "".join([chr(number * STYLES + style) for number in self._piece_ids(word)])

    def _unstretched(self, word: str) -> str:
        """The commonest word that shortening each run to one letter or two can spell."""
        shorter = unstretched(word)
        return min(filter(self._ids.__contains__, shorter), key=self._rarity, default=shorter[-1])

    def _rarity(self, word: str) -> tuple[bool, int]:
        """The vocabulary is in order of frequency. A word read as another has no place in it."""
        return self.vocabulary[self._ids[word]] != word, self._ids[word]


class UnigramCoder(TokenCoder):
    """Codes any language by a SentencePiece vocabulary, in which each token has a score."""

    def __init__(self, vocabulary: Sequence[str], scores: Sequence[float]) -> None:
        self.scores = scores
        super().__init__(vocabulary)

    def _chunk_codes(self, chunk: str) -> Codes:
        return "".join([span[0] for span in self._spans(chunk)])

    def _splitter(self) -> Model:
        return Unigram(list(zip(self.vocabulary, self.scores, strict=True)), self._ids["[UNK]"])

    def _spans(self, chunk: str) -> list[Span]:
        words: list[Span] = []
        last = ""
        for word, style, start, end in pieces(chunk, english=False):
            is_word = word[:1].isalnum()
            opens = is_word and last not in _WORD_JOINERS and not (words and _UNSPACED.match(word))
            last = WORD_START * opens + (word.replace("\u200d", "") if is_word else word)
            codes = self._word_codes(last, style)
            lengths = [len(self.vocabulary[ord(c) // STYLES].lstrip(WORD_START)) for c in codes]
            if _UNSPACED.search(word) and sum(lengths) == end - start:
                # Chinese has no spaces, so each of its tokens counts as a word.
                edges = pairwise(accumulate(lengths, initial=start))
                words += [(code, *span) for code, span in zip(codes, edges, strict=True)]
            else:
                words.append((codes, start, end))
        return words


def _ids_by(model: Any) -> Callable[[str], list[int]]:
    """A word's pieces, by the quickest call of tokenizers 0.x or 1. Transformers needs 0.x."""
    if hasattr(model, "tokenize"):
        return lambda word: [piece.id for piece in model.tokenize(word)]
    tokenizer: Any = Tokenizer(model)
    encode = tokenizer.compile().encode
    return lambda word: encode(word, add_special_tokens=False).ids

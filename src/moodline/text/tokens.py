"""Texts to token codes. A code holds a vocabulary id and a writing style."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, count, pairwise, product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer
from tokenizers.models import Model, Unigram, WordPiece

from moodline.text.normalise import SIMPLE, Style, pieces

Codes = str
"""A character a token: `chr(id * STYLES + style)`. Strings join, hash and slice fastest."""

STYLES = len(Style)
WORD_START = "▁"

_UNSPACED = re.compile("[\u4e00-\u9fff]")
_WORD_JOINERS = ("'", "-")
_PLAIN, _STRETCHED = Style.PLAIN, Style.STRETCHED  # Looking up an enum's member is slow.
_CHUNK = re.compile(r"\S+")
_LETTER_RUN = re.compile(r"([^\W\d])\1{2,}+")
_MOST_RUNS = 4
_CACHED_CHUNKS = 100_000
_LONGEST_CACHED_CHUNK = 40


class Token(NamedTuple):
    """A token's code, with the span of the word that it is part of."""

    code: Codes
    start: int
    end: int


class TokenCoder(dict[str, Codes]):
    """Codes English by a WordPiece vocabulary. It is its own bounded cache of chunks.

    `alike` maps a token to words that are all read as it, such as people's names.
    """

    def __init__(self, vocabulary: Sequence[str], alike: Mapping[str, str] | None = None) -> None:
        self.vocabulary, self.alike = vocabulary, dict(alike or {})
        self._ids = dict(zip(vocabulary, count()))
        self._first, self._last = (chr(self._ids[mark] * STYLES) for mark in ("[CLS]", "[SEP]"))
        tokenizer: Any = Tokenizer(self._splitter())
        # tokenizers 1 must compile first; Transformers still holds many users to 0.x.
        self._word_pieces = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer
        for token, words in self.alike.items():
            self._ids.update(dict.fromkeys(words.split(), self._ids[token]))

    def codes(self, text: str) -> Codes:
        """The codes of a text's tokens."""
        return "".join(map(self.__getitem__, text.split()))

    def tokens(self, text: str) -> Iterator[Token]:
        """The same codes, each with its word's offsets in `text`."""
        for chunk in _CHUNK.finditer(text):
            for codes, start, end in self._words(chunk[0]):
                for code in codes:
                    yield Token(code, chunk.start() + start, chunk.start() + end)

    def numbers(self, texts: Sequence[Codes]) -> NDArray[np.int32]:
        """The texts' codes end to end, each text between the marks that a model expects."""
        framed = self._first + (self._last + self._first).join(texts) + self._last
        return np.frombuffer(framed.encode("utf-32-le", "surrogatepass"), "<i4")

    def __missing__(self, chunk: str) -> Codes:
        codes = self._chunk_codes(chunk)
        if len(chunk) <= _LONGEST_CACHED_CHUNK:
            if len(self) >= _CACHED_CHUNKS:
                self.clear()
            self[chunk] = codes
        return codes

    def _chunk_codes(self, chunk: str) -> Codes:
        if not (len(chunk) <= _LONGEST_CACHED_CHUNK and (simple := SIMPLE(chunk))):
            return "".join([word[0] for word in self._words(chunk)])
        _, word, marks = simple.groups()
        return self._word_codes(word.lower(), _PLAIN) + self[marks] if word else ""

    def _splitter(self) -> Model:
        return WordPiece(self._ids, unk_token="[UNK]")

    def _words(self, chunk: str) -> list[tuple[Codes, int, int]]:
        return [
            (self._word_codes(word, style), start, end) for word, style, start, end in pieces(chunk)
        ]

    def _word_codes(self, word: str, style: Style) -> Codes:
        if style is _STRETCHED:
            word = self._unstretched(word)
        if word not in self._ids:
            word = word.partition("\u200d")[0]  # An unknown joined emoji counts as its first part.
        if word in self._ids:
            return chr(self._ids[word] * STYLES + style)
        ids = self._word_pieces.encode(word, add_special_tokens=False).ids
        return "".join([chr(number * STYLES + style) for number in ids])

    def _unstretched(self, word: str) -> str:
        """The commonest word that shortening each run to one letter or two can spell."""
        parts = _LETTER_RUN.split(word)
        shortest = "".join(parts)
        if len(parts) > 2 * _MOST_RUNS + 1:
            return shortest
        options = [(part, part * 2) if at % 2 else (part,) for at, part in enumerate(parts)]
        known = [spelling for spelling in map("".join, product(*options)) if spelling in self._ids]
        return min(known, key=self._rarity, default=shortest)

    def _rarity(self, word: str) -> tuple[bool, int]:
        """The vocabulary is in order of frequency. A word read as another has no place in it."""
        return self.vocabulary[self._ids[word]] != word, self._ids[word]


class UnigramCoder(TokenCoder):
    """Codes any language by a SentencePiece vocabulary, in which each token has a score."""

    def __init__(self, vocabulary: Sequence[str], scores: Sequence[float]) -> None:
        self.scores = scores
        super().__init__(vocabulary)

    def _chunk_codes(self, chunk: str) -> Codes:
        return "".join([word[0] for word in self._words(chunk)])

    def _splitter(self) -> Model:
        return Unigram(list(zip(self.vocabulary, self.scores, strict=True)), self._ids["[UNK]"])

    def _words(self, chunk: str) -> list[tuple[Codes, int, int]]:
        words: list[tuple[Codes, int, int]] = []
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

"""Cutting a post into the parser's tokens, and the spelling by which the parser knows each."""

import html
import re
from collections.abc import Container, Iterator

from spacy.attrs import ORTH  # type: ignore[import-not-found]
from spacy.lang.en.tokenizer_exceptions import TOKENIZER_EXCEPTIONS
from spacy.tokens import Doc
from spacy.vocab import Vocab

from moodline.language.emoticons import ADDRESS, faces_in
from moodline.text.chunks import ChunkCache
from moodline.text.normalise import unstretched

HANDLE, LINK, FACE = "@user", "http", ":)"

_CHUNK = re.compile(r"(\S+)( ?)|\s+")
_LETTERS = r"[^\W_][\w\u0300-\u036f\u00ad]*+"
_TOKEN = re.compile(
    rf"{ADDRESS}|[@#]\w+|&#?\w{{2,8}};|(?:[A-Za-z]\.){{2,6}}(?!\w)|\d++(?:[.,:/]\d++)++"
    rf"|(?i:(?:mrs?|ms|dr|st|vs|jr|inc|etc)\.(?!\.)|[bw]/[co]?(?!\w)|(?:e|re|non|co|pre|anti)-{_LETTERS})"
    rf"|(?<=\w)['’]s\b|{_LETTERS}(?:(?:['’`´]|\*++|&(?!\w+;)){_LETTERS})*+|[.!?…]+|(.)\1*"
)
_CLITIC = re.compile(r"(?i)(?<=\w)(?:n['’ʼ`´]t|['’ʼ`´](?:s|m|d|re|ve|ll))$")
# spaCy's list also splits these, which posts far more often mean as one word.
_WHOLE_WORDS = {"id", "wed", "hell", "shell", "shed", "ill", "its", "were", "well", "whore"}
_FUSED = {
    word: len(parts[0][ORTH])
    for word, parts in TOKENIZER_EXCEPTIONS.items()
    if len(parts) == 2 and word.isalpha() and word.islower() and word not in _WHOLE_WORDS
} | {"wanna": 3}
_ADDRESS = re.compile(ADDRESS)
_APOSTROPHES = str.maketrans("’‘ʼ`´“”", "'''''\"\"")


class Words:
    """The tokeniser. It splits as the treebank does."""

    def __init__(self, vocab: Vocab) -> None:
        self.vocab, self._tokens = vocab, ChunkCache(_tokens)

    def __call__(self, text: str) -> Doc:
        words: list[str] = []
        spaces: list[bool] = []
        for match in _CHUNK.finditer(text):
            parts = self._tokens[match[1]] if match[1] else [match[0]]
            words += parts
            spaces += [False] * (len(parts) - 1)
            spaces.append(bool(match[2]))
        return Doc(self.vocab, words, spaces)


def _tokens(chunk: str) -> list[str]:
    words: list[str] = []
    start = 0
    for face in faces_in(chunk):
        words += [*_split(chunk[start : face.start]), face.text]
        start = face.end
    return [*words, *_split(chunk[start:])]


def _split(chunk: str) -> Iterator[str]:
    for match in _TOKEN.finditer(chunk):
        word = match[0]
        clitic = _CLITIC.search(word)
        cut = clitic.start() if clitic else _FUSED.get(word.lower())
        yield from (word[:cut], word[cut:]) if cut else (word,)


def normal_form(word: str, known: Container[str]) -> str:
    """Lower case, without a hashtag's sign or stretched letters. All faces read alike."""
    if not (word.isalpha() and word.isascii()) or word[0] in "xX":
        if word.isspace():
            return "\n" if "\n" in word else " "
        if _ADDRESS.match(word):
            return LINK
        if any(faces_in(word)):
            return FACE
        if word[0] == "@" and word.strip("@"):
            return HANDLE
        word = (html.unescape(word).removeprefix("#") or word).translate(_APOSTROPHES)
    spellings = unstretched(word.lower())
    return next((one for one in spellings if one in known), spellings[-1])

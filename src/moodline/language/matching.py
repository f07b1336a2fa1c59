"""Finding a lexicon's terms in a text, without a parse."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import chain

from msgspec import Struct

from moodline.analysis import Span
from moodline.language.entries import Senses
from moodline.language.sentences import sentences, without_code
from moodline.language.sieve import Sieve
from moodline.language.spelling import derivations, inflections, is_stretched
from moodline.language.words import Spelled, is_handle_or_link, mark_of, symbol_key, words_in
from moodline.text.chunks import ChunkCache
from moodline.text.normalise import unstretched

_SHORTEST_HASHTAG_PART, _LONGEST_JOINED_HASHTAG = 2, 30

# A phrase's second word → each phrase's later words, and its senses.
_Endings = dict[str, list[tuple[list[str], Senses]]]


class Meaning(Struct, gc=False):
    """What a spelling is to a lexicon: a term, a word of phrases, and the start of phrases."""

    senses: Senses | None
    in_phrases: tuple[str, ...]
    starts: _Endings


class Word(Struct, gc=False):
    """A word, mark or face in lower case, with its place in its chunk."""

    form: str
    start: int
    end: int
    is_capitalised: bool
    is_face: bool
    meaning: Meaning | None


class Match(Struct, gc=False):
    """A term that covers a sentence's words from `first` to `last`."""

    first: int
    last: int
    senses: Senses


class Sentence(Struct, gc=False):
    """A sentence that holds a term. `start` is its offset in its text."""

    start: int
    text: str
    words: list[Word]
    matches: list[Match]
    _chunks: list[tuple[Word, ...]]
    _offsets: list[int] | None = None
    _forms: list[str] | None = None

    @property
    def forms(self) -> list[str]:
        self._forms = self._forms or [word.form for word in self.words]
        return self._forms

    def span(self, first: int, last: int) -> Span:
        """Where these words stand in the whole text."""
        if self._offsets is None:
            self._offsets, at = [], 0
            for chunk, words in zip(self.text.split(), self._chunks, strict=True):
                at = self.text.index(chunk, at)
                self._offsets += [self.start + at] * len(words)
                at += len(chunk)
        start, end = self.words[first].start, self.words[last].end
        return self._offsets[first] + start, self._offsets[last] + end


class Matcher:
    def __init__(self, terms: Mapping[str, Senses]) -> None:
        self._terms = terms
        self.words_of_chunk = ChunkCache(self._words).__getitem__
        phrases: dict[str, _Endings] = defaultdict(lambda: defaultdict(list))
        phrase_words: dict[str, None] = {}
        for term, senses in terms.items():
            if " " in term:
                first, second, *rest = words = term.split()
                phrases[first][second].append((rest, senses))
                phrase_words |= dict.fromkeys(words)
        # Every form is spelled out beforehand, so that reading a word is one look-up.
        plain = {term: Meaning(senses, (), {}) for term, senses in terms.items()}
        self._meanings = {
            form: meaning
            for forms_of in (derivations, inflections)
            for term, meaning in plain.items()
            for form in forms_of(term)
        } | plain
        for word in phrase_words:
            for form in (word, *inflections(word)):
                known = self._meanings.get(form, Meaning(None, (), {}))
                starts = _joined(known.starts, phrases[word])
                self._meanings[form] = Meaning(known.senses, (*known.in_phrases, word), starts)

    def sentences(self, text: str, sieve: Sieve | None = None) -> Iterator[Sentence]:
        """The sentences that hold a term. The longest phrase wins, and hides its words."""
        for start, sentence in sentences(without_code(text)):
            if sieve and not sieve.may_hold_term(sentence):
                continue
            chunks = list(map(self.words_of_chunk, sentence.split()))
            words = list(chain.from_iterable(chunks))
            if matches := _matches(words):
                yield Sentence(start, sentence, words, matches, chunks)

    def _words(self, chunk: str) -> tuple[Word, ...]:
        core = chunk.rstrip(".,!?:")
        if core.isalpha() and core.isascii() and core[0] not in "xX" and len(core) > 1:
            form, end = core.lower(), len(core)
            word = Word(form, 0, end, core.istitle(), False, self._of((form,)))
            if mark := chunk[end:]:
                return word, Word(mark_of(mark), end, len(chunk), False, False, None)
            return (word,)
        if is_handle_or_link(core):
            return ()
        words = [
            Word(own[0], start, end, chunk[start:end].istitle(), len(own) > 1, self._of(own))
            for own, start, end in self._spelled(chunk)
        ]
        return tuple(words)

    def _spelled(self, chunk: str) -> list[Spelled]:
        words = words_in(chunk)
        if len(words) == 1 and chunk[0] == "#":
            (word, *_), start, end = words[0]
            return [((part,), start, end) for part in self._unjoined(word)]
        if not chunk.rstrip(".,!?").isalnum():
            for written in (chunk, chunk.rstrip(".,!?")):
                for key in (symbol_key(written), written.lower()):
                    if key in self._terms and not key.isalnum():
                        # A face has no case to fold, and few letters: ^o^, but not f**k.
                        is_face = not (key[0].isalpha() and key.islower())
                        after = [word for word in words if word[1] >= len(written)]
                        return [((key,) * (1 + is_face), 0, len(written)), *after]
        return words

    def _unjoined(self, hashtag: str) -> list[str]:
        """The fewest of the lexicon's own words that spell a hashtag such as #nothappy."""
        if len(hashtag) > _LONGEST_JOINED_HASHTAG or self._of((hashtag,)):
            return [hashtag]
        ways: dict[int, list[str]] = {0: []}
        for start in range(len(hashtag)):
            if (before := ways.get(start)) is not None:
                for end in range(start + _SHORTEST_HASHTAG_PART, len(hashtag) + 1):
                    is_word = hashtag[start:end] in self._meanings
                    if is_word and (end not in ways or len(before) + 1 < len(ways[end])):
                        ways[end] = [*before, hashtag[start:end]]
        parts = ways.get(len(hashtag), [hashtag])
        # Short words fit by chance: #warsaw.
        return parts if max(map(len, parts)) > 4 else [hashtag]

    def _of(self, spellings: tuple[str, ...]) -> Meaning | None:
        meaning = self._meanings.get(spellings[0])
        if meaning is None and (len(spellings) > 1 or is_stretched(spellings[0])):
            for form in spellings[1:] or unstretched(spellings[0]):
                if meaning := self._meanings.get(form):
                    break
        return meaning


def _joined(first: _Endings, second: _Endings) -> _Endings:
    if not first:
        return second
    return {word: first.get(word, []) + second.get(word, []) for word in first | second}


def _matches(words: list[Word]) -> list[Match]:
    matches: list[Match] = []
    before: _Endings | None = None
    free = 0
    for at, word in enumerate(words):
        meaning = word.meaning
        if meaning is None or at < free:
            before = None
            continue
        if (
            before
            and not before.keys().isdisjoint(meaning.in_phrases)
            and (phrase := _phrase_at(words, at - 1, before))
        ):
            if matches and matches[-1].last == phrase.first:
                matches.pop()
            matches.append(phrase)
            before, free = None, phrase.last + 1
            continue
        if meaning.senses is not None:
            matches.append(Match(at, at, meaning.senses))
        before = meaning.starts
    return matches


def _phrase_at(words: list[Word], at: int, endings: _Endings) -> Match | None:
    longest, second = None, words[at + 1].meaning
    for form in second.in_phrases if second else ():
        for rest, senses in endings.get(form, ()):
            last = at + 1 + len(rest)
            if last >= len(words) or (longest and last <= longest.last):
                continue
            for wanted, word in zip(rest, words[at + 2 : last + 1], strict=True):
                if not (word.meaning and wanted in word.meaning.in_phrases):
                    break
            else:
                longest = Match(at, last, senses)
    return longest

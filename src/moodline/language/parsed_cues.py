"""Cues with what the parse adds: parts of speech, names, and modifiers that stand far off."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from spacy.tokens import Doc, Token

from moodline.language.cues import (
    NEGATION_CARRIERS,
    SUBJECT_PRONOUNS,
    Cue,
    cues_in,
    is_title,
    is_unmatched,
    word_set,
)
from moodline.language.entries import NEGATION
from moodline.language.lexicon import Lexicon
from moodline.language.matching import Match, Sentence
from moodline.language.parser import parse
from moodline.language.words import MARKS

# What is said of the head of one of these relations is said of its dependent too.
_CARRYING = word_set("amod advmod obj xcomp compound nmod")
_MODIFYING = word_set("advmod det nsubj aux case amod obl:npmod obl:unmarked")
_CLAUSE_BREAKS = MARKS | word_set("and but because cause cuz though although yet while when if")
_DEFINITE = word_set("this these that those my your his her our their")
_LONGEST_PATH = 4
_SENTENCES_AT_ONCE = 2048


class _Parsed:
    """A sentence with its parse."""

    def __init__(self, sentence: Sentence, doc: Doc) -> None:
        self.sentence, self.doc = sentence, doc
        self._starts = [token.idx + sentence.start for token in doc]

    def token(self, match: Match) -> Token:
        """The token that heads a term."""
        start, end = self.sentence.span(match.first, match.last)
        first, last = (bisect_right(self._starts, at) - 1 for at in (start, end - 1))
        return self.doc[first] if first == last else self.doc[first : last + 1].root

    def cues(self) -> list[Cue]:
        cues = cues_in(self.sentence, lambda _, match: self.token(match).pos_)
        cues = [cue for cue in cues if not self._is_in_name(cue)]
        modifiers = {
            self.token(match).i: match for match in self.sentence.matches if match.senses.degree
        }
        if not modifiers:
            return cues
        words = [cue for cue in cues if not (cue.word.is_face or cue.match.senses.degree)]
        felt = {self.token(cue.match).i for cue in words}
        for cue in words:
            self._attach(cue, modifiers, felt)
        spent = {at for cue in words for at in cue.negations}
        return [cue for cue in cues if cue.match.first not in spent]

    def _is_in_name(self, cue: Cue) -> bool:
        """The parser's word counts only for a capital that nothing else explains."""
        if not cue.word.is_capitalised or cue.match.senses.own or is_title(self.sentence):
            return False
        token = self.token(cue.match)
        return bool(token.ent_type_) and token.pos_ == "PROPN" and cue.match.first > 0

    def _attach(self, cue: Cue, modifiers: dict[int, Match], felt: set[int]) -> None:
        own = self.token(cue.match)
        for token in path_up(own):
            # A negation is spent on the first felt word: "I don't love awful jokes".
            if token != own and token.i in felt:
                return
            for child in token.children:
                match = modifiers.get(child.i)
                if match is None or child.dep_ not in _MODIFYING:
                    continue
                if match.senses.degree == NEGATION:
                    if match.first not in cue.negations and self._is_in_scope(cue, match):
                        cue.negations.append(match.first)
                elif token == own and not (child.lower_ in ("too", "so") and child.i > own.i):
                    cue.degree = cue.degree or match.senses.degree

    def _is_in_scope(self, cue: Cue, negation: Match) -> bool:
        """Word order guards against the parser's slips."""
        words = self.sentence.words
        between = [word.form for word in words[negation.last + 1 : cue.match.first]]
        return (
            negation.last < cue.match.first
            and _CLAUSE_BREAKS.isdisjoint(between)
            and not is_unmatched(words[negation.last].form, between)
            and SUBJECT_PRONOUNS.isdisjoint(between[:1])
        )


def path_up(token: Token) -> Iterator[Token]:
    """A token, then the heads whose negation or mood reaches down to it."""
    for _ in range(_LONGEST_PATH):
        yield token
        head = token.head
        if token.dep_ == "ccomp":
            if head.lower_ not in NEGATION_CARRIERS:
                return
        elif token.dep_ not in _CARRYING or is_presupposed(token):
            return
        token = head


def is_presupposed(token: Token) -> bool:
    """Whatever is said or asked of "this terrible printer", it is terrible."""
    return token.dep_ == "amod" and any(left.lower_ in _DEFINITE for left in token.head.lefts)


def read_cues(
    lexicon: Lexicon, texts: Sequence[str], needs_parse: Callable[[Match, Sentence], bool]
) -> Iterator[tuple[int, Cue, Token | None]]:
    """Each cue, after its text's row and before its token.

    The parse is the cost, so a sentence has one only if a term in it needs one.
    """
    found = ((row, one) for row, text in enumerate(texts) for one in lexicon.sentences(text))
    while batch := list(islice(found, _SENTENCES_AT_ONCE)):
        needed = dict.fromkeys(
            one.text for _, one in batch if any(needs_parse(match, one) for match in one.matches)
        )
        docs = dict(zip(needed, parse(list(needed)), strict=True))
        for row, sentence in batch:
            if sentence.text in docs:
                parsed = _Parsed(sentence, docs[sentence.text])
                yield from ((row, cue, parsed.token(cue.match)) for cue in parsed.cues())
            else:
                yield from ((row, cue, None) for cue in cues_in(sentence))

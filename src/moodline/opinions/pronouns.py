"""The noun that a pronoun stands for: the nearest that fits it."""

from spacy.tokens import Span, Token

from moodline.language.parser_words import HANDLE
from moodline.opinions.grammar import (
    NOUNS,
    WORDS,
    before,
    child,
    is_attitude,
    noun_phrase,
    preposition,
)

_ONE_THING = ("it", "its", "this", "that", "which")
_SEVERAL = ("they", "them", "their", "these", "those")
_OTHER_SEX = dict.fromkeys(("he", "him", "his"), "women") | dict.fromkeys(("she", "her"), "men")
_SPOKEN_TO = ("you", "your", "u", "ur", "yall", "y'all")
PRONOUNS = frozenset((*_ONE_THING, *_SEVERAL, *_OTHER_SEX, *_SPOKEN_TO))

_PEOPLE = WORDS["persons"] | WORDS["women"] | WORDS["men"]
_ALSO_THINGS = ("bill", "rose", "mark", "jack", "max", "grace", "lily", "fan")


class Mentions:
    """What a text's opinions are about, whose aspects those are, and who holds them, by token."""

    def __init__(self) -> None:
        self.targets: dict[int, Span] = {}
        self.owners: dict[int, Span] = {}
        self.holders: set[int] = set()

    def antecedent(self, pronoun: Token, feels: bool = False) -> Span | None:
        """`feels` says that the pronoun is an opinion's holder."""
        if pronoun.norm_ in _SPOKEN_TO:
            return addressee(pronoun)
        fitting = [
            (misfit, pronoun.i - noun.i)
            for noun in before(pronoun)
            if self._is_candidate(noun)
            if (misfit := self._misfit(pronoun, noun, feels)) is not None
        ]
        if not fitting:
            return None
        noun = pronoun.nbor(-min(fitting)[1])
        return self.targets.get(noun.i) or noun_phrase(noun, possessive=feels)

    def _is_candidate(self, noun: Token) -> bool:
        if noun.i in self.targets or noun.i in self.holders:
            return noun.norm_ not in PRONOUNS
        if noun.pos_ not in NOUNS or noun.lemma_ in WORDS["times"] or is_attitude(noun):
            return False
        is_part = noun.dep_ in ("compound", "flat") and noun.head.pos_ in NOUNS
        return not is_part and noun.norm_ not in ("one", "none") and child(noun, "cop") is None

    def _misfit(self, pronoun: Token, noun: Token, feels: bool) -> int | None:
        """How badly a noun fits, or None if it cannot. Among the best, the nearest wins."""
        word, is_target = pronoun.norm_, noun.i in self.targets
        thinks = noun.dep_ == "nsubj" and noun.head.lemma_ in ("think", "believe")
        is_someone = thinks or noun.i in self.holders or is_person(noun)
        is_aside = not is_target and preposition(noun) not in ("", "'s")
        if word in _OTHER_SEX:
            is_own_subject = not feels and noun.head == pronoun.head and noun.dep_ == "nsubj"
            if _is_plural(noun) or is_own_subject or noun.lemma_ in WORDS[_OTHER_SEX[word]]:
                return None
            if is_someone:
                return int(word in ("he", "she") and noun.dep_ != "nsubj" and not is_target)
            return 2 + is_aside if noun.pos_ == "PROPN" else None
        if word in _SEVERAL:
            if _is_plural(noun) or (is_target and noun.norm_.endswith("s")):
                return is_aside + 3 * (is_someone != feels)
            # A firm, a team or a band is "they" too.
            is_group = noun.pos_ == "PROPN" or noun.lemma_ in WORDS["groups"]
            return 2 + is_aside if is_group and not is_someone else None
        if _is_plural(noun) or is_someone or noun.dep_ == "vocative":
            return None
        acts = noun.pos_ == "PROPN" and noun.dep_ == "nsubj" and not is_target
        return 2 * is_aside + acts + (word == "its" and noun.lemma_ in WORDS["aspects"])


def _is_plural(noun: Token) -> bool:
    is_marked = noun.norm_.endswith(("s", "men", "people", "children"))
    return is_marked and noun.tag_ in ("NNS", "NNPS")


def is_person(noun: Token) -> bool:
    is_listed = noun.lemma_ in _PEOPLE and (noun.pos_ == "PROPN" or noun.lemma_ not in _ALSO_THINGS)
    return is_listed or noun.ent_type_ == "PER"


def addressee(token: Token) -> Span | None:
    """The nearest handle before a token. Of a row of handles, the first is spoken to."""
    handle = None
    for other in before(token):
        if other.norm_ == HANDLE:
            handle = other
        elif handle is not None:
            # A retweet's handle is its writer, and "with @ann" is only mentioned.
            if other.norm_ != "rt" and other.pos_ != "ADP":
                break
            handle = None
    return token.doc[handle.i : handle.i + 1] if handle else None

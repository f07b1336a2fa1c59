"""What an opinion is about, as an entity and one of its aspects."""

from typing import NamedTuple

from spacy.tokens import Span, Token

from moodline.language.parser_words import HANDLE
from moodline.opinions.grammar import (
    IMPLIED_ASPECTS,
    NOUNS,
    WORDS,
    after,
    ancestors,
    before,
    child,
    determiner,
    in_clause,
    noun_phrase,
    preposition,
)
from moodline.opinions.pronouns import PRONOUNS, Mentions, addressee, is_person

_PRICE = "price"
_PRICES = ("price", "pricing", "cost", "fare", "fee", "value")


class About(NamedTuple):
    """An aspect that is only implied is a string."""

    entity: Span | None
    aspect: Span | str | None


def about(target: Span | None, expression: Span, mentions: Mentions) -> About:
    implied = _implied_aspect(expression)
    if target is None:
        first = expression[0]
        return About(_topic(first, mentions) if implied else addressee(first), implied)
    if len(target) == 1 and target[0].norm_ in PRONOUNS:
        pronoun, target = target, mentions.antecedent(target[0])
        if target is None:
            is_someone = pronoun[0].norm_ in ("he", "she", "him", "her")
            return About(pronoun if is_someone else None, implied)
    noun = target[-1]
    if implied == _PRICE and noun.lemma_ not in _PRICES:
        return About(target, implied)
    if len(target) > 1 and target[0].norm_ == HANDLE:
        return About(target[:1], target[1:] if noun.norm_ != HANDLE else None)
    owner = mentions.owners.get(noun.i) or _possessor(target, mentions) or _whole(noun, mentions)
    is_aspect = _is_listed(noun, "aspects")
    owner = owner or (_topic(target[0], mentions) if is_aspect else None)
    # A keyboard is usually part of something, but "this keyboard" is a thing of its own.
    if owner or (is_aspect and determiner(target[0]) not in ("this", "these")):
        return About(owner, target)
    # "Heavy" is about weight in "the bag is heavy", but not in "heavy rain".
    return About(target, implied if target.start < expression.start else None)


def _is_listed(noun: Token, *lists: str) -> bool:
    return any(noun.lemma_ in WORDS[name] or noun.norm_ in WORDS[name] for name in lists)


def _implied_aspect(expression: Span) -> str | None:
    nearby = (*in_clause(before(expression[0], 3)), *expression)
    if any(token.lemma_ in ("look", "feel") for token in nearby):
        return None  # "It feels cheap."
    for token in expression:
        for word in (token.norm_, token.lemma_):
            if word in IMPLIED_ASPECTS:
                return IMPLIED_ASPECTS[word]
    return None


def _possessor(target: Span, mentions: Mentions) -> Span | None:
    """The phone in "the phone's screen" and "its screen"."""
    mark = next((one for one in before(target[0]) if one.pos_ not in ("ADJ", "ADV")), None)
    if mark is None:
        return None
    if mark.norm_ in ("its", "your", "ur", "their") and target[-1].pos_ != "PROPN":
        return mentions.antecedent(mark)
    if mark.norm_ in ("'s", "'") and mark.pos_ != "AUX" and mark.i:
        return _thing(mark.nbor(-1))
    return None


def _whole(noun: Token, mentions: Mentions) -> Span | None:
    """The phone in "the screen of this phone" and "the phone has a good screen"."""
    following = in_clause(after(noun, 6))
    link = following[0].norm_ if following else ""
    whole = next((one for one in following if one.pos_ in NOUNS and one.dep_ != "compound"), None)
    if whole is not None and link in ("of", "on", "at", "in", "from"):
        is_named = link == "of" or (link != "in" and whole.pos_ == "PROPN")
        if _is_listed(whole, "wholes") or (is_named and _is_listed(noun, "aspects", "wholes")):
            return _thing(whole)
    *_, first = ancestors(noun, "conj")
    haver = child(first.head, "nsubj")
    if (
        haver is not None
        and first.dep_ == "obj"
        and first.head.lemma_ in ("have", "offer", "serve")
    ):
        return mentions.antecedent(haver) if haver.norm_ == "it" else _thing(haver)
    return None


def _thing(noun: Token) -> Span | None:
    is_thing = noun.pos_ in NOUNS and not is_person(noun) and not _is_listed(noun, "times")
    return noun_phrase(noun) if is_thing else None


def _topic(token: Token, mentions: Mentions) -> Span | None:
    """The last firm or product that was named, or else the one spoken to."""
    for noun in before(token):
        if noun.norm_ == HANDLE:
            break
        if noun.i in mentions.owners:
            return mentions.owners[noun.i]
        is_brand = noun.pos_ == "PROPN" and noun.ent_type_ in ("ORG", "MISC")
        is_whole = noun.pos_ in NOUNS and _is_listed(noun, "wholes")
        is_aside = noun.dep_ == "compound" or noun.i in mentions.holders
        if not is_aside and preposition(noun) in ("", "with", "about") and (is_brand or is_whole):
            return addressee(token) or noun_phrase(noun)
    return addressee(token)

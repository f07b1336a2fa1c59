"""What the opinion rules ask of a parse. Word order stands in where the parse has no answer."""

import tomllib
from collections.abc import Container, Iterator
from itertools import chain, islice
from pathlib import Path

from spacy.tokens import Span, Token

_LISTS = tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))
IMPLIED_ASPECTS: dict[str, str] = {
    word: aspect for aspect, words in _LISTS.pop("implied").items() for word in words.split()
}
WORDS = {name: frozenset(words.split()) for name, words in _LISTS.items()}

NOUNS, NOMINALS = ("NOUN", "PROPN"), ("NOUN", "PROPN", "PRON")
FINITE = ("VBD", "VBP", "VBZ", "MD")
# No rule looks further than this many tokens, so time grows linearly with a text.
REACH = 60


def before(token: Token, most: int = REACH) -> Iterator[Token]:
    """The tokens to the left, nearest first."""
    return map(token.doc.__getitem__, range(token.i - 1, max(token.i - most, 0) - 1, -1))


def after(token: Token, most: int = REACH) -> Iterator[Token]:
    doc = token.doc
    return map(doc.__getitem__, range(token.i + 1, min(token.i + 1 + most, len(doc))))


def in_sentence(tokens: Iterator[Token], also_ending: Container[str] = ()) -> list[Token]:
    found = []
    for token in tokens:
        word = token.norm_
        if word == "\n" or word in also_ending or (word and not word.strip(".!?…")):
            break
        found.append(token)
    return found


def in_clause(tokens: Iterator[Token]) -> list[Token]:
    """As far as the end of the sentence, or a word such as "but"."""
    return in_sentence(tokens, WORDS["contrasts"])


def child(token: Token, *relations: str) -> Token | None:
    return next((one for one in token.children if one.dep_ in relations), None)


def preposition(noun: Token) -> str:
    case = child(noun, "case")
    return case.norm_ if case is not None else ""


def ancestors(token: Token, *relations: str) -> Iterator[Token]:
    """The token, then its heads for as long as it hangs by one of `relations`."""
    for one in islice(chain([token], token.ancestors), REACH):
        yield one
        if one.dep_ not in relations:
            return


def is_attitude(word: Token) -> bool:
    """Whether the word's subject is the one who feels, as with "loves" and "is fond of"."""
    if word.lemma_ in WORDS["stirrings"] and child(word, "obj") is not None:
        return False
    if word.dep_ == "amod" and word.tag_ not in ("VBZ", "VB") and not word.norm_.endswith("s"):
        return False
    return not WORDS["attitudes"].isdisjoint(
        (word.lemma_, word.norm_, word.norm_.removesuffix("s"))
    )


def subject(predicate: Token) -> Token | None:
    """Its own subject, or the one that it shares with the verb before it."""
    for token in ancestors(predicate, "conj", "xcomp"):
        if (found := child(token, "nsubj", "nsubj:pass")) is not None:
            is_relative = found.tag_ in ("WP", "WDT") and token.dep_ == "acl:relcl"
            return token.head if is_relative else found
    is_shared = False
    for token in in_sentence(before(predicate)):
        if is_shared:
            is_shared = not is_attitude(token)
        elif token.pos_ == "CCONJ":
            is_shared = True
        elif token.pos_ not in ("ADV", "AUX", "PART") and token.norm_ not in ("used", "use", "to"):
            return token if token.pos_ in NOMINALS else None
    return None


def joined_nouns(noun: Token) -> list[Token]:
    """A noun and those that "and" or a comma lists with it."""
    nouns = [noun]
    for token in in_clause(after(noun)):
        if token.pos_ in ("VERB", "AUX") or is_attitude(token):
            break
        if token.dep_ == "conj" and token.head == noun and token.pos_ in NOMINALS:
            nouns.append(token)
    return nouns


def noun_phrase(noun: Token, possessive: bool = False) -> Span:
    """A noun with the rest of its name, and on request the "my" or "Ann's" before it."""

    def is_part(token: Token, *relations: str) -> bool:
        return token.dep_ in relations and token.pos_ in NOMINALS and not is_attitude(token)

    noun = noun.head if noun.dep_ == "flat" and noun.head.i == noun.i - 1 else noun
    doc, start, end = noun.doc, noun.i, noun.i + 1
    for token in before(noun):
        if not (is_part(token, "compound") and start <= token.head.i <= noun.i):
            break
        start = token.i
    owner = child(noun, "nmod:poss")
    if possessive and owner is not None and owner.i < start:
        start = owner.i
    for token in after(noun):
        is_named_on = token.pos_ == noun.pos_ == "PROPN" and token.is_alpha and noun.is_alpha
        is_named_on = is_named_on and token.ent_type_ == "PER" and not is_attitude(token)
        if not (is_named_on or (is_part(token, "flat") and token.head == noun)):
            break
        end = token.i + 1
    return doc[start:end]


def determiner(word: Token) -> str | None:
    """Of a noun, or of the noun that an adjective stands before; "" if bare. None for others."""
    following = next((one for one in after(word) if one.pos_ != "ADJ"), word)
    is_attribute = word.dep_ == "amod" or (word.pos_ == "ADJ" and following.pos_ in NOUNS)
    if not is_attribute and word.pos_ != "NOUN":
        return None
    for token in in_clause(before(word)):
        if token.dep_ == "det" or token.tag_ in ("DT", "PRP$", "POS"):
            return token.norm_
        if token.pos_ not in ("ADJ", "ADV", "CCONJ"):
            break
    return ""

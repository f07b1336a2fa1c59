"""When an opinion is held, relative to its post: in the past, the present or the future."""

from itertools import pairwise, takewhile

from spacy.tokens import Span, Token

from moodline.opinions.grammar import (
    FINITE,
    WORDS,
    after,
    ancestors,
    before,
    child,
    determiner,
    in_clause,
    in_sentence,
)

PAST, PRESENT, FUTURE = "past", "present", "future"
_AUXILIARIES = ("aux", "aux:pass", "cop")


def time_of(expression: Span, is_unreal: bool) -> str:
    word = expression.root
    if word.dep_ == "amod" and determiner(word) in ("this", "these", "that", "those"):
        return PRESENT  # Whenever it was bought, "this terrible printer" is terrible now.
    verb, following = _verb_group(word)
    words = [token.norm_ for token in following]
    if any(token.norm_ == "gon" for token in in_clause(before(word, 4))) or _is_going_to(following):
        return PAST if verb and verb.tag_ == "VBD" else FUTURE
    if verb is None:
        # With no auxiliary, "loved it" is in the past even if it was tagged otherwise.
        acts = any(token.pos_ in ("PRON", "DET", "PROPN") for token in in_clause(after(word, 1)))
        return PAST if expression[0].norm_.endswith("ed") and acts else PRESENT
    if verb.lemma_ in ("will", "shall") or verb.norm_ in ("'ll", "wo"):
        return FUTURE
    if verb.tag_ == "MD":
        was_unable = (
            verb.lemma_ == "could" and words[:1] in (["not"], ["n't"]) and "be" not in words
        )
        return PAST if was_unable or "have" in words[:2] else PRESENT
    if verb.tag_ == "VBD" or verb.norm_ in ("used", "use"):
        # "If it were good" is about now.
        return PRESENT if is_unreal and verb.norm_ != "had" else PAST
    return PRESENT


def _verb_group(word: Token) -> tuple[Token | None, list[Token]]:
    """The verb that shows the word's tense, and the words from there to it."""
    own = child(word, *_AUXILIARIES)
    if own is not None and own.tag_ in FINITE and own.i < word.i:
        return own, list(word.doc[own.i + 1 : word.i + 1])
    passed: list[Token] = []
    for token in (word, *in_sentence(before(word))):
        previous = next((one for one in before(token) if one.pos_ not in ("ADV", "PART")), token)
        follows_auxiliary = previous.pos_ == "AUX" and previous != token
        if token.norm_ in WORDS["now"] and not follows_auxiliary:
            return None, passed
        is_habit = token.norm_ in ("used", "use") and passed and passed[0].norm_ == "to"
        if is_habit and previous.lemma_ not in ("be", "get"):
            return token, passed
        if token.tag_ in FINITE and not (token.pos_ == "VERB" and follows_auxiliary):
            return token, passed
        passed.insert(0, token)
    *_, predicate = ancestors(word, "amod", "nsubj", "nsubj:pass", "compound")
    verb = child(predicate, *_AUXILIARIES) or predicate
    return (verb, []) if verb.tag_ in FINITE else (None, passed)


def _is_going_to(following: list[Token]) -> bool:
    """As in "going to be fun", but not in "going to a fun party"."""
    verbs = takewhile(lambda token: token.pos_ not in ("DET", "PRON"), following[:4])
    pairs = list(pairwise(token.norm_ for token in verbs))
    return any(pair in pairs[:-1] for pair in (("going", "to"), ("about", "to")))

"""Words that give no verdict because they are only supposed, wished for or asked about."""

from spacy.tokens import Span, Token

from moodline.opinions.grammar import (
    FINITE,
    WORDS,
    after,
    ancestors,
    before,
    determiner,
    in_clause,
    in_sentence,
)

_INDEFINITE = ("", "a", "an", "any", "some", "another")
_MODALS = ("would", "could", "might", "may")
_QUESTION_WORDS = ("who", "what", "where", "which", "when", "how", "any", "anyone", "anybody")


def is_unreal(expression: Span) -> bool:
    """What is presupposed stays real: "how to fix this terrible printer?" judges the printer."""
    word = expression.root
    article = determiner(word)
    if article not in (None, *_INDEFINITE) and word.tag_ != "JJS":
        return False
    earlier = in_clause(before(expression[0]))
    return (
        _is_supposed(word, earlier)
        or _has_modal(expression, earlier)
        or _is_asked(word, earlier)
        or (article is not None and _is_requested(earlier))
    )


def _is_supposed(word: Token, earlier: list[Token]) -> bool:
    for predicate in ancestors(word, "amod", "obj", "xcomp"):
        for mark in predicate.lefts:
            if mark.dep_ == "mark" and _opens_condition(mark):
                return True
    verbs = int(word.tag_ in FINITE)
    for token in earlier:
        if _opens_condition(token):
            return verbs == 1
        if token.lemma_ in WORDS["wishes"] or token.norm_ in WORDS["wishes"]:
            # "Better than I expected" and "as I hoped" lead into what is so.
            is_aside = any(one.norm_ in ("as", "than") for one in in_clause(before(token, 3)))
            return not is_aside and not (token.lemma_ == "wish" and word.tag_ in ("JJR", "RBR"))
        verbs += token.tag_ in FINITE
        if verbs > 1 or token.norm_ in (",", "then", "-", "so"):
            break
    return False


def _opens_condition(token: Token) -> bool:
    word = token.norm_
    if word not in WORDS["conditions"] and word not in ("case", "as"):
        return False
    previous = token.nbor(-1).norm_ if token.i else ""
    if word in WORDS["conditions"]:
        return previous not in ("even", "as", "i", "they", "was")
    return (previous, word) in (("in", "case"), ("long", "as"))


def _has_modal(expression: Span, earlier: list[Token]) -> bool:
    word = expression.root
    if any(token.lemma_ in WORDS["verdicts"] for token in expression):
        return False
    is_denied = False
    for token in (*reversed(expression[: word.i - expression.start]), *earlier):
        if token.tag_ == "MD" or token.lemma_ in _MODALS:
            sentence = [*in_sentence(before(word)), *in_sentence(after(word))]
            has_condition = any(map(_opens_condition, sentence))
            if token.lemma_ == "could" and not has_condition:
                # "Could be better" and "couldn't stand it" are verdicts.
                return word.tag_ == "JJ" and not is_denied
            return token.lemma_ in _MODALS or (has_condition and word.pos_ == "ADJ")
        is_denied = is_denied or token.lemma_ == "not"
        is_filler = token.pos_ in ("ADV", "AUX", "DET", "PART", "ADJ", "CCONJ")
        if token.tag_ in FINITE or not (is_filler or token.lemma_ in WORDS["linking"]):
            break
    return False


def _is_asked(word: Token, earlier: list[Token]) -> bool:
    """Not in "why is it so bad?" or "isn't it lovely?", which take their answer for granted."""
    opening = [token for token in reversed(earlier) if token.text[0].isalpha()]
    for at, token in enumerate(opening):  # A question may follow a greeting or a comma.
        if token.i and token.nbor(-1).norm_ == "," and token.pos_ == "AUX":
            opening = opening[at:]
            break
    while opening and opening[0].norm_ in ("so", "and", "hey", "hi", "ok", "please", "rt"):
        del opening[0]
    if not opening or any(token.lemma_ in ("why", "so", "such", "believe") for token in opening):
        return False
    first, second = opening[0], next(after(opening[0]), word)
    rest = in_sentence(after(word))
    end = word.doc[(rest[-1] if rest else word).i + 1 :][:1]
    has_mark = "?" in end.text
    if first.pos_ == "AUX" or first.lemma_ in ("be", "do"):
        is_inverted = second.tag_ in ("PRP", "EX") or second.norm_ in ("anyone", "anybody")
        is_inverted |= first.norm_ in ("should", "were") and second.pos_ in ("DET", "PROPN")
        return second.lemma_ != "not" and (has_mark or is_inverted)
    return first.norm_ in _QUESTION_WORDS and has_mark and second.norm_ not in ("a", "an", "come")


def _is_requested(earlier: list[Token]) -> bool:
    """As in "I need a cheap laptop", but not in "they give great service"."""
    verb = next((token for token in earlier if token.pos_ in ("VERB", "AUX")), None)
    if verb is None or verb.lemma_ not in WORDS["requests"] or verb.tag_ in ("VBD", "VBN"):
        return False
    if verb.lemma_ in ("look", "search"):
        return any(token.norm_ == "for" for token in earlier)
    opens = all(one.norm_ == "please" or one.pos_ == "PROPN" for one in in_clause(before(verb)))
    return verb.lemma_ in ("want", "need", "seek") or (opens and verb.tag_ == "VB")

"""Whether an opinion word is denied: "not good", "no one thinks it is good"."""

from spacy.tokens import Span, Token

from moodline.opinions.grammar import FINITE, WORDS, after, before, in_clause

_DOUBTS = ("doubt", "deny")
_TWO_WORDS = (("no", "one"), ("far", "from"), ("no", "longer"))


def negator(expression: Span) -> Token | None:
    """The word that denies the expression. Two denials cancel out."""
    word, earlier = expression.root, in_clause(before(expression[0]))
    # "Couldn't be better" and "can't praise it enough" deny nothing.
    if word.tag_ in ("JJR", "RBR") or (
        word.pos_ == "VERB" and any(token.norm_ == "enough" for token in in_clause(after(word)))
    ):
        return None
    own, raised = _denial(earlier), _denied_belief(earlier)
    return None if own and raised else own or raised


def _denial_of_subject(earlier: list[Token]) -> Token | None:
    """The negator in "none of us" or "not a single guest", just before a verb."""
    for token in earlier[:5]:
        if token.lemma_ in WORDS["negators"]:
            return token
        if token.pos_ in ("VERB", "PUNCT", "CCONJ", "SCONJ"):
            break
    return None


def _denied_belief(earlier: list[Token]) -> Token | None:
    verbs = 0
    for at, token in enumerate(earlier):
        rest = earlier[at + 1 :]
        if token.lemma_ in _DOUBTS and token.pos_ == "VERB":
            return None if _denial_of_subject(rest) else token
        if at and token.lemma_ in WORDS["beliefs"] and token.pos_ != "ADJ":
            return _denial_of_subject(rest)
        verbs += token.tag_ in FINITE
        # "I can't believe how good it is" takes its goodness for granted.
        if verbs > 1 or token.norm_ in (",", "and", "how", "so", "such"):
            break
    return None


def _denial(earlier: list[Token]) -> Token | None:
    """The negator among the adverbs, auxiliaries and subject that come just before a word."""
    for at, token in enumerate(earlier):
        previous = earlier[min(at + 1, len(earlier) - 1)]
        is_not_just = previous.lemma_ == "not" and token.norm_ == "just"
        if is_not_just or token.norm_ in ("only", "more", "such"):
            return None
        if token.lemma_ in WORDS["negators"]:
            is_emphasis = token.norm_ == "never" and any(
                one.norm_ in ("so", "this") for one in earlier[:at]
            )
            return None if is_emphasis else token
        if (previous.norm_, token.norm_) in _TWO_WORDS:
            return previous
        is_filler = token.pos_ in ("ADV", "AUX", "DET") or token.norm_ in ("at", "all", "that")
        if not is_filler and token.lemma_ not in WORDS["linking"]:
            return None
    return None

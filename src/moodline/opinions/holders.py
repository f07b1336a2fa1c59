"""Who holds an opinion: its author, unless the text names someone."""

from spacy.tokens import Span, Token

from moodline.language.parser_words import HANDLE
from moodline.opinions.grammar import (
    NOMINALS,
    WORDS,
    after,
    ancestors,
    before,
    child,
    in_clause,
    in_sentence,
    is_attitude,
    joined_nouns,
    preposition,
    subject,
)
from moodline.opinions.pronouns import is_person

# Those that mean the author, or nobody in particular.
_NO_ONE_ELSE = WORDS["nobodies"] | {"i", "me", "my", "we", "us", "our", "you", "u", "one", "it"}
_NO_ONE_ELSE |= {"anyone", "anybody", "who", "what", "this", "that"}
_STIRRED = frozenset(verb.removesuffix("e") + "ed" for verb in WORDS["stirrings"])
_SAYING = WORDS["beliefs"] | WORDS["reports"]


def holders(expression: Span) -> list[Token]:
    """The nouns or pronouns that hold it. There are none if it is the author's."""
    for find in (_one_who_feels, _one_who_says, _one_quoted, _one_cited):
        if (found := find(expression)) is not None:
            if _is_spoken_to(found) or any(token.norm_ in ("no", "not") for token in found.lefts):
                break
            return [one for one in joined_nouns(found) if one.norm_ not in _NO_ONE_ELSE]
    return []


def _is_spoken_to(noun: Token) -> bool:
    """The handle that opens "@delta love the new seats", but not "@ann loves them"."""
    if any(token.norm_ != HANDLE for token in (noun, *before(noun))):
        return False
    verb = next((token for token in after(noun) if token.pos_ != "ADV"), noun)
    return verb.norm_ == "thanks" or not (
        verb.norm_.endswith("s") or verb.norm_ in ("said", "used")
    )


def _one_who_feels(expression: Span) -> Token | None:
    for word in expression:
        following = in_clause(after(word, 4))
        if word.norm_ in ("favourite", "favorite"):
            return child(word, "nmod:poss") or child(word.head, "nmod:poss")
        is_stirring = word.lemma_ in WORDS["stirrings"] or word.norm_ in _STIRRED
        if is_stirring and following and following[0].pos_ in (*NOMINALS, "DET"):
            if (word.tag_ != "JJ" or child(word, "obj")) and subject(word) is not None:
                return _first_nominal(following)  # "The film bored Ann."
        elif is_attitude(word):
            is_participle = word.norm_.endswith("ed") and word.norm_ not in WORDS["attitudes"]
            if is_participle and following and following[0].norm_ == "by":
                return _first_nominal(following)  # "It is loved by Ann."
            if word.dep_ == "xcomp" and word.head.lemma_ == "make":
                return child(word.head, "obj") or subject(word)
            return subject(word)
        elif is_stirring:
            return child(word, "obj", "nsubj:pass")
    return None


def _one_who_says(expression: Span) -> Token | None:
    """The subject of a "thinks" or "said" that leads up to the opinion."""
    for clause in ancestors(expression.root, "amod", "obj", "obl", "xcomp", "conj", "nsubj"):
        if clause.dep_ in ("ccomp", "xcomp") and _is_saying(clause.head):
            return subject(clause.head)
        if clause.dep_ == "conj" and child(clause, "nsubj") and clause.head.dep_ != "ccomp":
            break
    for token in in_clause(before(expression[0])):
        if _is_saying(token):
            return subject(token)
        if token.norm_ in ("and", "so") and token.head.dep_ == "conj" and token.head.pos_ != "ADJ":
            break
    return None


def _one_quoted(expression: Span) -> Token | None:
    """The Ann of a closing "said Ann" or "Ann said"."""
    rest = in_sentence(after(expression[-1]))
    marks = [at for at, token in enumerate(rest) if token.norm_ in (",", '"')]
    closing = rest[marks[-1] + 1 :] if marks else []
    if 1 < len(closing) <= 4 and "say" in (closing[0].lemma_, closing[-1].lemma_):
        return _first_nominal(closing)
    return None


def _is_saying(verb: Token) -> bool:
    if verb.lemma_ not in _SAYING or verb.pos_ != "VERB" or child(verb, "aux:pass"):
        return False
    if verb.lemma_ in ("think", "say", "believe", "reckon", "consider", "claim"):
        return True
    # "The case feels solid" and "Ann called a rude agent" report no one's view.
    if verb.lemma_ == "feel":
        return child(verb, "ccomp") is not None
    speaker = subject(verb)
    is_someone = speaker and (speaker.pos_ in ("PROPN", "PRON") or is_person(speaker))
    return bool(is_someone and (verb.lemma_ == "find" or child(verb, "ccomp", "xcomp")))


def _one_cited(expression: Span) -> Token | None:
    """The Ann of "according to Ann", "in Ann's view" or an opening "To Ann"."""
    word = expression.root
    for token in (*in_sentence(before(word)), *in_clause(after(word))):
        if token.norm_ == "according":
            return _first_nominal(in_clause(after(token)))
        if token.lemma_ in WORDS["views"] and preposition(token) == "in":
            return child(token, "nmod:poss")
        if token.norm_ in ("to", "for") and not in_clause(before(token)):
            found = _first_nominal(in_clause(after(token, 3)))
            if found is not None and is_person(found) and found.tag_ != "NNS":
                return found
    return None


def _first_nominal(tokens: list[Token]) -> Token | None:
    heads = (one for one in tokens if one.dep_ not in ("compound", "nmod:poss"))
    return next((one for one in heads if one.pos_ in NOMINALS), None)

"""The lexicon's say: a user's entries overrule the tagger, and ours catch what it missed."""

from collections import defaultdict

from spacy.tokens import Doc, Token

from moodline.labels import NEUTRAL
from moodline.language.lexicon import Lexicon
from moodline.opinions.grammar import (
    NOMINALS,
    WORDS,
    before,
    child,
    in_sentence,
    is_attitude,
    joined_nouns,
    noun_phrase,
    subject,
)
from moodline.opinions.negation import negator
from moodline.opinions.pronouns import is_person
from moodline.opinions.tagger import Finding

_CLEAR_POLARITY = 1.4
_SHIFTERS = WORDS["negators"] | {"less", "from", "anything", "too", "wish", "should", "could"}


def with_lexicon(doc: Doc, text: str, findings: list[Finding], lexicon: Lexicon) -> list[Finding]:
    """The findings in the order of the text, corrected and completed."""
    kept: list[Finding | None] = [_with_excess(finding, lexicon) for finding in findings]
    rows_at = defaultdict(list)
    for row, finding in enumerate(findings):
        for token in finding.expression:
            rows_at[token.i].append(row)
    in_targets = {token.i for finding in findings for token in finding.target or ()}
    for start, end, senses in lexicon.spans(text):
        term = doc.char_span(start, end, alignment_mode="expand")
        entry = senses.of(term.root.pos_) if term else None
        if not term or entry is None or (entry.degree and not entry.polarity):
            continue
        rows = {row for token in term for row in rows_at[token.i]}
        is_clear = abs(entry.polarity) >= _CLEAR_POLARITY
        if not (senses.own or is_clear or (rows and entry.polarity)):
            continue
        is_denied = negator(term) is not None
        if not (senses.own or is_clear or is_denied):
            continue
        sentiment = "positive" if (entry.polarity > 0) != is_denied else "negative"
        for row in rows:
            found = findings[row]
            knows_better = is_denied or found.sentiment == NEUTRAL or _is_plain(term.root)
            if senses.own or (knows_better and len(found.expression) <= len(term)):
                kept[row] = found._replace(sentiment=sentiment) if entry.polarity else None
        is_name = term.root.ent_type_ or term.root.i in in_targets
        if not rows and entry.polarity and (senses.own or (is_clear and not is_name)):
            judged = _judged_by(term.root, senses.own)
            if judged is not None and judged.pos_ in NOMINALS and judged.norm_ not in ("i", "we"):
                kept += [Finding(term, noun_phrase(one), sentiment) for one in joined_nouns(judged)]
    return sorted(filter(None, kept), key=lambda finding: finding.expression.start)


def _is_plain(word: Token) -> bool:
    """An adjective that nothing in its sentence can have turned round."""
    return word.tag_ == "JJ" and _SHIFTERS.isdisjoint(t.lemma_ for t in in_sentence(before(word)))


def _with_excess(finding: Finding, lexicon: Lexicon) -> Finding:
    """Too much of anything is bad, but "too cute" is praise."""
    word = finding.expression[-1]
    is_excess = word.i > 0 and word.nbor(-1).norm_ == "too" and word.pos_ == "ADJ"
    if (
        is_excess
        and not negator(word.doc[word.i : word.i + 1])
        and lexicon.polarity(word.text) <= 0
    ):
        return finding._replace(sentiment="negative")
    return finding


def _judged_by(word: Token, is_users: bool) -> Token | None:
    """What a word judges, where the parse leaves little doubt or the user asked for the word."""
    if is_attitude(word):
        return child(word, "obj")
    if word.dep_ == "amod":
        return word.head if word.head.lemma_ not in WORDS["times"] else None
    if not is_users:
        return subject(word) if word.pos_ == "ADJ" and child(word, "cop") is not None else None
    if word.dep_ == "compound":
        return word.head
    doer = subject(word)
    is_someone = doer is None or doer.norm_ in ("i", "we") or is_person(doer)
    return (child(word, "obj") if is_someone else None) or doer

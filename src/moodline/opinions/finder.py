"""From texts to opinions: the tagger finds them, and rules on the parse complete them."""

from collections.abc import Iterator
from functools import cache
from itertools import groupby
from typing import Any

from spacy.tokens import Span, Token

from moodline import analysis
from moodline.analysis import Opinion
from moodline.engines.engine import Options
from moodline.labels import NEUTRAL, SENTIMENTS
from moodline.language.lexicon import load_lexicon
from moodline.language.parser import parse
from moodline.language.parser_words import FACE
from moodline.language.sentences import without_floods
from moodline.opinions.grammar import NOUNS, WORDS, after, in_clause, noun_phrase
from moodline.opinions.holders import holders
from moodline.opinions.irrealis import is_unreal
from moodline.opinions.negation import negator
from moodline.opinions.pronouns import PRONOUNS, Mentions
from moodline.opinions.tagger import Finding, Tagger
from moodline.opinions.targets import about
from moodline.opinions.times import time_of
from moodline.opinions.wording import with_lexicon

AUTHOR = "author"

_tagger = cache(Tagger)


def find_opinions(texts: list[str], options: Options) -> list[list[Opinion]]:
    """Each English text's opinions, in the order of the words that express them."""
    lexicon = load_lexicon(options.lexicons)
    readable = list(map(without_floods, texts))
    docs = parse(readable)
    tagged = _tagger(threads=options.threads).findings(docs)
    return [
        list(dict.fromkeys(_opinions(text, with_lexicon(doc, read, findings, lexicon))))
        for text, read, doc, findings in zip(texts, readable, docs, tagged, strict=True)
    ]


def _opinions(text: str, findings: list[Finding]) -> Iterator[Opinion]:
    """One for each finding and each of its holders."""
    mentions = Mentions()
    for expression, target, sentiment, held_by in _with_holders(findings):
        mentions.holders.update(noun.i for noun in held_by)
        named: list[Span | str] = [_holder(noun, mentions) for noun in held_by]
        entity, aspect = about(target, expression, mentions)
        if target is not None:
            mentions.targets[target[-1].i] = target
            if entity is not None and isinstance(aspect, Span):
                mentions.owners[aspect[-1].i] = entity
        unreal = is_unreal(expression)
        sentiment, time = NEUTRAL if unreal else sentiment, time_of(expression, unreal)
        for holder in named or [AUTHOR]:
            parts = {"entity": entity, "aspect": aspect, "holder": holder}
            fields: dict[str, Any] = {}
            for name, part in (parts | {"expression": _with_negator(expression)}).items():
                span = _offsets(part)
                fields |= {name: text[slice(*span)] if span else part, f"{name}_span": span}
            yield Opinion(sentiment=sentiment, time=time, **fields)


def _with_holders(findings: list[Finding]) -> Iterator[tuple[Span, Span | None, str, list[Token]]]:
    for _, alike in groupby(findings, lambda finding: finding.expression.start):
        group = _with_compared(list(alike))
        held_by = holders(group[0].expression)
        # Whoever feels is not also what is felt about, unless nothing else is.
        others = [one for one in group if not any(noun in (one.target or ()) for noun in held_by)]
        for one in others or group:
            if one.target is not None or one.expression[0].norm_ != FACE:
                yield *one, held_by if others else []


def _with_compared(group: list[Finding]) -> list[Finding]:
    """What is good for the first in "tea is nicer than coffee" is bad for the second."""
    expression, target, sentiment = group[0]
    following = in_clause(after(expression[-1], 4))
    if target is None or len(group) > 1 or not following or following[0].norm_ != "than":
        return group
    other = next((one for one in following if one.pos_ in NOUNS and one.dep_ != "compound"), None)
    if other is None or other.dep_ == "nsubj" or other.lemma_ in WORDS["times"]:
        return group
    opposite = SENTIMENTS[2 - SENTIMENTS.index(sentiment)]
    return [*group, Finding(expression, noun_phrase(other), opposite)]


def _holder(noun: Token, mentions: Mentions) -> Span:
    resolved = mentions.antecedent(noun, feels=True) if noun.norm_ in PRONOUNS else None
    return resolved or noun_phrase(noun, possessive=True)


def _with_negator(expression: Span) -> Span:
    """Without its "not", an expression would misquote the text."""
    denial = negator(expression)
    if denial is None:
        return expression
    is_clitic = denial.i > 0 and denial.lemma_ == "not" and not denial.nbor(-1).whitespace_
    return expression.doc[denial.i - is_clitic : expression.end]


def _offsets(part: Span | str | None) -> analysis.Span | None:
    return (part.start_char, part.end_char) if isinstance(part, Span) else None

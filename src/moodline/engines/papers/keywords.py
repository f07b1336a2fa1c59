"""The `keywords` engine: emotion words, smileys and phrases. It does not parse."""

from collections.abc import Iterator, Sequence
from typing import cast

from moodline.analyses import Column, Grid
from moodline.engines.engine import Engine, Options, Request
from moodline.engines.model_folder import version_of
from moodline.engines.papers.rules_fitted import fitted
from moodline.engines.papers.rules_hits import OPPOSITES, Hit, hit_columns
from moodline.engines.papers.rules_surety import factors, surety
from moodline.labels import NEUTRAL
from moodline.language.cues import FORMS_OF_FEELING, Cue, cues_in, word_set
from moodline.language.entries import EMOTION_SIGNS, HIGH, LOW
from moodline.language.lexicon import load_lexicon

POINTS = {"light": 1, "medium": 2, "strong": 3}
RULES = {HIGH: 1.5, LOW: 0.5, "before but": 0.4}
RULES |= {"condition": 0, "negated superlative": 0, "report": 0}
_PERSONAL = FORMS_OF_FEELING - {"s"} | word_set("i me my we us our you your u it this !")
_SHORTEST_REPORT = 5
_TOP_POINTS = 4.5
_SENTIMENTS = {1: "positive", 0: NEUTRAL, -1: "negative"}


class KeywordsEngine(Engine):
    name = "keywords"
    reads_lexicons = True

    def __init__(self, options: Options) -> None:
        self._lexicon, self._surety = load_lexicon(options.lexicons), fitted(self.name)
        self.model = version_of(self.name, repr((self._lexicon.version, self._surety)).encode())

    def answer(self, request: Request) -> dict[str, Column]:
        hits = self.hits(request.texts, request.explain)
        columns = hit_columns(request.texts, hits, request.explain)
        leading, scores = cast(list[str], columns["emotion"]), cast(Grid, columns["scores"])
        return columns | {
            "sentiment": [_SENTIMENTS[EMOTION_SIGNS.get(emotion, 0)] for emotion in leading],
            "surety": surety(factors(scores.values, hits), self._surety),
        }

    def hits(self, texts: Sequence[str], with_spans: bool = True) -> list[list[Hit]]:
        hits: list[list[Hit]] = [[] for _ in texts]
        for text, own in zip(texts, hits, strict=True):
            for sentence in self._lexicon.sentences(text, self._lexicon.emotion_sieve):
                if any(match.senses.has_emotion for match in sentence.matches):
                    own += [_hit(cue, with_spans) for cue in cues_in(sentence) if cue.entry.emotion]
        return hits


def _hit(cue: Cue, with_span: bool) -> Hit:
    emotion, intensity = cue.entry.emotion or "", cue.entry.intensity or ""
    rules = [] if cue.word.is_face else list(_rules_for(cue))
    points: float = POINTS[intensity]
    for rule in rules:
        points = round(points * RULES[rule], 3)
    if cue.negations:
        rules.append("negation")
        emotion, points = OPPOSITES.get(emotion, emotion), points * (emotion in OPPOSITES)
    detail = {"term": cue.entry.term, "intensity": intensity, "rules": rules}
    start, end = cue.span if with_span else (0, 0)
    return Hit(start, end, emotion, points, points / _TOP_POINTS, detail)


def _rules_for(cue: Cue) -> Iterator[str]:
    if cue.negations and cue.is_superlative:
        yield "negated superlative"
    if cue.degree and not cue.negations:
        yield cue.degree
    forms = cue.sentence.forms
    if "but" in forms[cue.match.last :]:
        yield "before but"
    if cue.is_in_condition:
        yield "condition"
    # A light word in a dry report, "Storm closes two coast roads", is nobody's feeling.
    is_bare = cue.entry.intensity == "light" and not (cue.degree or cue.negations)
    if is_bare and len(forms) >= _SHORTEST_REPORT and _PERSONAL.isdisjoint(forms):
        yield "report"

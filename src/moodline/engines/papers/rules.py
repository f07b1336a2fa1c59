"""The `rules` engine of "Emotion Detection and Analysis on Social Media"."""

from collections.abc import Sequence
from typing import NamedTuple

from spacy.tokens import Token

from moodline.analyses import Column
from moodline.engines.engine import Engine, Options, Request
from moodline.engines.model_folder import version_of
from moodline.engines.papers.rules_fitted import fitted
from moodline.engines.papers.rules_hits import OPPOSITES, Hit, hit_columns, points_of
from moodline.engines.papers.rules_surety import factors, surety
from moodline.errors import EngineError
from moodline.language.cues import Cue, word_set
from moodline.language.entries import HIGH, LOW, NEGATION
from moodline.language.lexicon import load_lexicon
from moodline.language.matching import Match, Sentence
from moodline.language.parsed_cues import read_cues
from moodline.language.parser import parser_version


class Weights(NamedTuple):
    """A word's points by intensity and degree, and whether an emoticon has a person."""

    words: dict[str, dict[str | None, int]]
    emoticons_have_person: bool


WEIGHTS = {
    "default": Weights(
        {
            "strong": {None: 6, HIGH: 8, LOW: 4, NEGATION: 2},
            "medium": {None: 4, HIGH: 6, LOW: 2, NEGATION: 4},
            "light": {None: 2, HIGH: 6, LOW: 1, NEGATION: 4},
        },
        emoticons_have_person=False,
    ),
    "published": Weights(
        {
            "strong": {None: 6, HIGH: 8, LOW: 6, NEGATION: 2},
            "medium": {None: 4, HIGH: 6, LOW: 6, NEGATION: 4},
            "light": {None: 2, HIGH: 6, LOW: 4, NEGATION: 4},
        },
        emoticons_have_person=True,
    ),
}
# The paper has no light emoticons, but a user's lexicon may.
EMOTICON_POINTS = {"strong": 80, "medium": 40, "light": 20}
PERSON_WEIGHTS = {"first": 10, "second": 2, "third": 1}
_TOP_POINTS = 80

_PERSONS = dict.fromkeys(word_set("i im ive we me us myself ourselves"), "first")
_PERSONS |= dict.fromkeys(word_set("you u ya ye yall y'all youre yourself"), "second")
_ALWAYS_SUBJECTS = word_set("i we he she they")


class RulesEngine(Engine):
    name = "rules"
    reads_lexicons = True

    def __init__(self, options: Options) -> None:
        chosen = options.weights or "default"
        if chosen not in WEIGHTS:
            raise EngineError(f"No weights named {chosen!r}. Choose {' or '.join(WEIGHTS)}.")
        self._weights, self._surety = WEIGHTS[chosen], fitted(f"rules {chosen}")
        self._lexicon = load_lexicon(options.lexicons)
        parts = (self._lexicon.version, parser_version(), self._weights, self._surety)
        self.model = version_of(self.name, repr(parts).encode())

    def answer(self, request: Request) -> dict[str, Column]:
        hits = self.hits(request.texts)
        sure = surety(factors(points_of(hits), hits), self._surety)
        return hit_columns(request.texts, hits, request.explain) | {"surety": sure}

    def hits(self, texts: Sequence[str]) -> list[list[Hit]]:
        """Each text's hits in order, with those that a negation leaves no points."""
        hits: list[list[Hit]] = [[] for _ in texts]
        for row, cue, token in read_cues(self._lexicon, texts, self._needs_parse):
            # "Not the saddest" says little either way.
            if cue.entry.emotion and not (cue.negations and cue.is_superlative):
                hits[row].append(self._hit(cue, token))
        return hits

    def _needs_parse(self, match: Match, sentence: Sentence) -> bool:
        if sentence.words[match.first].is_face and not self._weights.emoticons_have_person:
            return False
        return match.senses.has_emotion

    def _hit(self, cue: Cue, token: Token | None) -> Hit:
        emotion, intensity = str(cue.entry.emotion), str(cue.entry.intensity)
        degree = NEGATION if len(cue.negations) % 2 else cue.degree
        is_face = cue.word.is_face
        points = EMOTICON_POINTS[intensity] if is_face else self._weights.words[intensity][degree]
        if degree == NEGATION:
            emotion, points = OPPOSITES.get(emotion, emotion), points * (emotion in OPPOSITES)
        has_person = self._weights.emoticons_have_person or not is_face
        person = _person_of(token) if token is not None and has_person else None
        total = points * PERSON_WEIGHTS.get(person or "", 1)
        detail = {"term": cue.entry.term, "intensity": intensity, "degree": degree}
        reasons = detail | {"person": person, "points": points}
        return Hit(*cue.span, emotion, total, min(1, total / _TOP_POINTS) ** 0.5, reasons)


def _person_of(token: Token) -> str:
    """That of the nearest subject to the left. With none, the writer speaks of themself."""
    doc = token.doc
    for at in range(token.i - 1, -1, -1):
        before = doc[at]
        word = before.lower_
        # A bare "I" is a subject even where the parser says otherwise; a handle is who is told.
        if word in _ALWAYS_SUBJECTS or (before.dep_.startswith("nsubj") and word[0] != "@"):
            return _PERSONS.get(word, "third")
    return "first"

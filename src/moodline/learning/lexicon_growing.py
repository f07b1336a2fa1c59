"""Finding emotion words and slang that a lexicon lacks, by the posts that they are used in."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from moodline.api import analyze
from moodline.engines.engine import Engine
from moodline.engines.model_folder import SHIPPED_WEIGHTS, read_model
from moodline.labels import EMOTIONS
from moodline.language.entries import HIGH, INTENSITIES, LOW
from moodline.language.lexicon import Lexicon
from moodline.language.matching import Word
from moodline.language.spelling import inflections
from moodline.language.words import key_of
from moodline.text.normalise import unstretched

_LEAST_SHARE, _LEAST_LIFT = 0.6, 1.5
_LEAST_SHARE_IN_FRAMES, _CLEAR_ALONE = 0.3, 0.9
_INTENSITY_STEPS = (0.45, 0.7)
_WORD_LENGTHS = range(3, 31)
_LONGEST_EXAMPLE, _LEAD_IN = 140, 60
_FEELING_VERBS = ("feel", "feels", "feeling", "felt")


class NewWord(NamedTuple):
    """`count` posts have the term, and `share` of them have the emotion."""

    term: str
    emotion: str
    intensity: str
    count: int  # type: ignore[assignment]
    share: float
    example: str


@dataclass(slots=True)
class _Uses:
    posts: int = 0
    in_frames: int = 0
    capitalised: int = 0
    emotions: Counter[str] = field(default_factory=Counter)
    intensities: dict[str, float] = field(default_factory=dict)
    examples: dict[str, str] = field(default_factory=dict)


class Grower:
    """`engine` reads each post. A term is kept if it mostly comes with one emotion."""

    def __init__(self, engine: Engine, lexicon: Lexicon) -> None:
        self._engine, self._lexicon = engine, lexicon
        vocabulary = filter(str.isalpha, read_model(SHIPPED_WEIGHTS / "fast")[1].vocabulary)
        self._everyday = {form for word in vocabulary for form in (word, *inflections(word))}
        self._uses: dict[str, _Uses] = defaultdict(_Uses)
        self._emotions = Counter[str]()
        self._seen: set[int] = set()

    def add(self, texts: Sequence[str | None]) -> None:
        """A post that is repeated, as retweets are, counts once."""
        new = []
        for text in filter(None, texts):
            if (key := hash(key_of(text.removeprefix("RT ")))) not in self._seen:
                self._seen.add(key)
                new.append(text)
        for text, analysis in zip(new, analyze(new, engine=self._engine), strict=True):
            if analysis.language == "en" and (emotion := analysis.emotion):
                self._emotions[emotion] += 1
                self._count(text, emotion, (analysis.intensity or {}).get(emotion, 0))

    def new_words(self, fewest_posts: int) -> list[NewWord]:
        """The commonest first."""
        linked = [
            word
            for term, uses in self._uses.items()
            if uses.posts >= fewest_posts and (word := self._with_emotion(term, uses))
        ]
        alone = analyze([word.term for word in linked], engine=self._engine).values("scores")
        felt = [
            word
            for word, scores in zip(linked, alone, strict=True)
            if not self._is_topic(word.term) or (scores and scores[word.emotion] >= _CLEAR_ALONE)
        ]
        return sorted(felt, key=lambda word: (-word.count, word.term))

    def _count(self, text: str, emotion: str, intensity: float) -> None:
        for term, (word, in_frame) in dict(self._unknown_in(text)).items():
            uses = self._uses[term]
            uses.posts += 1
            uses.in_frames += in_frame
            uses.capitalised += word.is_capitalised
            if emotion in EMOTIONS:
                uses.emotions[emotion] += 1
                uses.intensities[emotion] = uses.intensities.get(emotion, 0) + intensity
                if emotion not in uses.examples:
                    uses.examples[emotion] = _example(text, term)

    def _unknown_in(self, text: str) -> Iterator[tuple[str, tuple[Word, bool]]]:
        """Each with whether it stands where feelings do, as after "so" or "feel"."""
        in_frame = False
        for chunk in text.split():
            for word in self._lexicon.words_of_chunk(chunk):
                senses = word.meaning and word.meaning.senses
                is_word = word.form.isalpha() and len(word.form) in _WORD_LENGTHS
                if not senses and (is_word or (word.is_face and not word.form.isascii())):
                    yield unstretched(word.form)[0], (word, in_frame)
                in_frame = senses.degree in (HIGH, LOW) if senses else word.form in _FEELING_VERBS

    def _with_emotion(self, term: str, uses: _Uses) -> NewWord | None:
        for emotion, count in uses.emotions.most_common(1):
            elsewhere = (self._emotions[emotion] - count) / (
                self._emotions.total() - uses.posts + 1
            )
            # Two posts without the emotion are added, so that a few posts prove little.
            if count / (uses.posts + 2) >= max(_LEAST_SHARE, _LEAST_LIFT * elsewhere):
                level = sum(uses.intensities[emotion] / count >= s for s in _INTENSITY_STEPS)
                share, example = round(count / uses.posts, 2), uses.examples[emotion]
                return NewWord(term, emotion, INTENSITIES[level], uses.posts, share, example)
        return None

    def _is_topic(self, term: str) -> bool:
        """Names and everyday words, such as "luggage", come with a feeling but are not one."""
        uses = self._uses[term]
        if uses.in_frames >= _LEAST_SHARE_IN_FRAMES * uses.posts:
            return False
        return term in self._everyday or 2 * uses.capitalised > uses.posts


def _example(text: str, term: str) -> str:
    """On one line, and without the marks that would start a formula in a spreadsheet."""
    start = max(0, text.lower().find(term) - _LEAD_IN)
    shown = "".join(c if c.isprintable() else " " for c in text[start : start + _LONGEST_EXAMPLE])
    return " ".join(shown.replace("\ufffd", " ").split()).lstrip("=+-@ ")

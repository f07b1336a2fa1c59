"""What a lexicon says about a term."""

from typing import NamedTuple

from moodline.labels import EMOTIONS, NEUTRAL

INTENSITIES = ("light", "medium", "strong")
HIGH, LOW, NEGATION = DEGREES = ("high", "low", "negation")
PARTS_OF_SPEECH = ("ADJ", "ADV", "NOUN", "VERB")
TOP_POLARITY = 3
# Surprise may be welcome or not.
EMOTION_SIGNS = {"happiness": 1, NEUTRAL: 0, "sadness": -1, "fear": -1, "anger": -1, "disgust": -1}


class Entry(NamedTuple):
    """A word, phrase or face. With no emotion, polarity or degree, it is neutral.

    `polarity` runs from -3 to 3. An entry with a `pos` holds only for that part of speech.
    """

    term: str
    emotion: str | None = None
    intensity: str | None = None
    polarity: float = 0
    degree: str | None = None
    pos: str | None = None


class Row(NamedTuple):
    """A line of a lexicon file. What it leaves out stays as it was in the lexicon below.

    Its `emotion` may be neutral. A `sign` is a polarity of no stated strength.
    """

    term: str
    emotion: str | None = None
    intensity: str | None = None
    polarity: float | None = None
    sign: int | None = None
    degree: str | None = None
    pos: str | None = None

    def over(self, below: Entry | None) -> Entry:
        """The entry that results. Whatever the row contradicts is dropped."""
        below = below or Entry(self.term)
        emotion = self.emotion or below.emotion
        kept = below.intensity if emotion == below.emotion else None
        intensity = self.intensity or kept or "medium"
        polarity = self._polarity(below.polarity, INTENSITIES.index(intensity) + 1)
        is_neutral = self.emotion == NEUTRAL or 0 in (self.sign, self.polarity)
        degree = self.degree or (None if is_neutral else below.degree)
        contradicted = is_neutral or EMOTION_SIGNS.get(emotion or "", 0) * polarity < 0
        if emotion not in EMOTIONS or (contradicted and not self.emotion):
            return Entry(self.term, None, None, polarity, degree, self.pos)
        return Entry(self.term, emotion, intensity, polarity, degree, self.pos)

    def _polarity(self, below: float, strength: int) -> float:
        if self.polarity is not None:
            return self.polarity
        sign = EMOTION_SIGNS.get(self.emotion or "") if self.sign is None else self.sign
        return below if sign is None or sign * below > 0 else sign * strength


class Senses(dict[str | None, Entry]):
    """A term's entries by part of speech. `own` marks a term of the user's."""

    __slots__ = ("degree", "has_emotion", "own")

    def __init__(self) -> None:
        self.own = self.has_emotion = False
        self.degree: str | None = None

    def put(self, entry: Entry) -> None:
        self[entry.pos] = entry
        self.has_emotion = any(one.emotion for one in self.values())
        self.degree = self[None].degree if None in self else None

    def of(self, pos: str | None) -> Entry | None:
        return self.get(pos) or self.get(None)

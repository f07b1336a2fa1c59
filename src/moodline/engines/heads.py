"""Where each head stands in the row of numbers that a learned model gives for a text."""

from moodline.labels import EMOTIONS, FINE_EMOTIONS, SENTIMENTS

EMOTION = slice(0, len(EMOTIONS))
INTENSITY = slice(EMOTION.stop, EMOTION.stop + len(EMOTIONS))
FINE = slice(INTENSITY.stop, INTENSITY.stop + len(FINE_EMOTIONS))
SENTIMENT = slice(FINE.stop, FINE.stop + len(SENTIMENTS))
VALENCE = SENTIMENT.stop
WIDTH = VALENCE + 1

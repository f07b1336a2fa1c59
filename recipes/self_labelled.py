"""Unlabelled tweets, labelled by the rules: four fifths to learn from and a fifth to test on."""

import zlib
from collections.abc import Mapping

import moodline
from moodline.engines.engine import BATCH_TEXTS
from moodline.labels import EMOTIONS
from moodline.learning.autolabel import Autolabeller
from recipes.corpora import loose_key
from recipes.training_data import UNLABELLED, TrainingData

Pair = tuple[str, str]

# From these, a learner would take the names of groups of people for signs of anger and disgust.
_ABUSIVE = ("davidson", "tweeteval-hate", "tweeteval-offensive")
_MOST_TO_LEARN = dict.fromkeys(EMOTIONS, 5000) | {"happiness": 9000}
_TO_TEST = dict.fromkeys(EMOTIONS, 150)


def for_training(data: TrainingData) -> list[Pair]:
    rows = (row for row in data.corpora.rows(UNLABELLED) if row["subset"] not in _ABUSIVE)
    return _labelled(
        [row["text"] for row in rows if not _is_for_testing(row["text"])], _MOST_TO_LEARN
    )


def for_testing(data: TrainingData) -> list[Pair]:
    """As in the paper, 150 posts an emotion."""
    texts = (row["text"] for row in data.corpora.rows(UNLABELLED))
    return _labelled(list(filter(data.allows, filter(_is_for_testing, texts))), _TO_TEST)


def _is_for_testing(text: str) -> bool:
    """This fifth includes the dev tenth, so that is not learned from either."""
    return zlib.crc32(loose_key(text).encode()) % 5 == 0


def _labelled(texts: list[str], most: Mapping[str, int]) -> list[Pair]:
    """The first texts of each emotion, with their labels."""
    labeller, room, pairs = Autolabeller(moodline.load("rules")), dict(most), []
    for start in range(0, len(texts), BATCH_TEXTS):
        _, kept = labeller.label(texts[start : start + BATCH_TEXTS])
        for text, label in zip(kept.texts, kept.values("emotion"), strict=True):
            if room[label]:
                room[label] -= 1
                pairs.append((text, label))
        if not any(room.values()):
            break
    return pairs

"""The texts on which a large teacher's knowledge passes to `neural`."""

import random
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from moodline.engines import heads
from recipes.examples import Example
from recipes.model_labelled import invented, relabelled
from recipes.teacher import Teacher
from recipes.training_data import UNLABELLED, TrainingData

_CANDIDATES, _TWEETS, _VARIANTS = 300_000, 112_000, 16_000
_TAUGHT_SOURCES = ("emoevent", "crowd-envent")
_OTHER_PROSE = ("xed/all", "emobank/train")
_LABELLED_EXAMPLES, _KEPT_WORDS = 180_000, 0.85


@dataclass
class Transfer:
    """The large `teacher` is slow, so it labels the tweets that the `pupil` doubts most."""

    data: TrainingData
    pupil: Teacher
    teacher: Teacher

    def epoch(self, number: int) -> list[Example]:
        """A draw from the labelled sets, and the texts that only the teacher labels."""
        labelled = self.data.epoch(number)[:_LABELLED_EXAMPLES]
        retaught = [one for one in labelled if one.source in _TAUGHT_SOURCES]
        examples = [one for one in labelled if one.source not in _TAUGHT_SOURCES]
        examples += self.teacher.teach(retaught, share=0.5) + self.taught
        random.Random(number).shuffle(examples)
        return examples

    @cached_property
    def taught(self) -> list[Example]:
        prose = [one.text for split in _OTHER_PROSE for one in self.data.public(split)]
        texts = filter(self.data.allows, [*self._event_variants(), *prose, *self._doubted_tweets()])
        return self.teacher.teach([Example(text, "model") for text in texts], share=1)

    def _doubted_tweets(self) -> list[str]:
        labelled = {one.text for split, one in relabelled(self.data.corpora) if split == UNLABELLED}
        texts = [one.text for one in self.data.unlabelled(_CANDIDATES) if one.text not in labelled]
        chances = self.pupil.targets(texts).double().numpy()
        spread = chances * (1 - chances)
        doubt = (spread[:, heads.EMOTION].sum(1) + 0.3 * spread[:, heads.SENTIMENT].sum(1)) ** 2
        chance = np.random.default_rng(self.data.seed)
        return [texts[at] for at in chance.choice(len(texts), _TWEETS, False, doubt / doubt.sum())]

    def _event_variants(self) -> list[str]:
        """Told events are scarce. Some lose a few words, and some end as another one does."""
        chance = random.Random(self.data.seed)
        events = self.data.public("crowd-envent/train") * 2 + invented("life", "recalled")
        told, variants = [one.text.split() for one in events], []
        for _ in range(_VARIANTS // 2):
            words, start, end = chance.choices(told, k=3)
            variants.append([word for word in words if chance.random() < _KEPT_WORDS])
            variants.append(start[: len(start) // 2] + end[len(end) // 2 :])
        return [" ".join(words) for words in variants]

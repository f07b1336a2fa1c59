"""Which examples a model learns from in each epoch, and which it is checked on."""

import random
from dataclasses import replace
from functools import cached_property

from recipes.corpora import Corpora, in_dev_tenth, loose_key
from recipes.examples import Example, as_written
from recipes.generated import generated
from recipes.model_labelled import invented, relabelled
from recipes.public_sets import MAPPINGS

# The share of each set drawn in the first epoch, and in later ones. The first has only public
# labels; after it, the noisy and distant sets make way for the model-labelled posts.
_PUBLIC_SHARES = {
    "goemotions/train": (1.0, 0.9),
    "tweeteval-sentiment/train": (0.9, 1.0),
    "emoevent/train": (1.0, 1.2),
    "crowd-envent/train": (1.0, 2.0),
    "xed/all": (0.4, 0.08),
    "crowdflower/all": (0.25, 0.0),
    "sst5/train": (0.3, 0.2),
    "vader-tweets/all": (0.6, 0.3),
    "vader-amazon/all": (0.6, 0.3),
    "emobank/train": (0.4, 0.2),
}
_RELABELLED_SHARE = 0.55
# These teach what the corpora show least: implied and second emotions, and a sentence's turns.
_DRAWN_TWICE = ("stories", "mixed", "turns")
_PUBLIC_DEV = (
    "goemotions", "emoevent", "crowd-envent", "tweeteval-sentiment", "semeval2013", "dynasent",
)  # fmt: skip
UNLABELLED = "tweets-unlabelled/all"


class TrainingData:
    """Every set that shipped weights may learn from, less all dev and test texts."""

    def __init__(self, corpora: Corpora, seed: int) -> None:
        self.corpora = corpora
        self.seed = seed

    def public(self, split: str) -> list[Example]:
        """A public split's rows that have a usable label."""
        examples = map(MAPPINGS[split.partition("/")[0]], self.corpora.english(split))
        return [example for example in examples if example.weight.any()]

    @cached_property
    def dev(self) -> dict[str, list[Example]]:
        """The public dev splits, and as "posts" a tenth of the model-labelled tweets."""
        posts = [
            replace(example, text=as_written(example.text, random.Random(self.seed)))
            for split, example in relabelled(self.corpora)
            if split == UNLABELLED and in_dev_tenth(example.text)
        ]
        return {"posts": posts} | {name: self.public(f"{name}/dev") for name in _PUBLIC_DEV}

    def allows(self, text: str) -> bool:
        return loose_key(text) not in self._held_out

    @cached_property
    def _held_out(self) -> set[str]:
        posts = (example.text for split, example in relabelled(self.corpora) if split == UNLABELLED)
        return (self.corpora.held_out() | set(map(loose_key, filter(in_dev_tenth, posts)))) - {""}

    def typical(self) -> list[Example]:
        """Examples of every kind, from which int8 scales are set."""
        return self.epoch(1)

    def unlabelled(self, count: int) -> list[Example]:
        chance = random.Random(self.seed)
        tweets = [row["text"] for row in self.corpora.rows(UNLABELLED)[:count]]
        return [Example(as_written(text, chance), "model") for text in tweets if self.allows(text)]

    def epoch(self, number: int) -> list[Example]:
        """The examples of one epoch, shuffled."""
        chance = random.Random(f"{self.seed}/{number}")

        def share_of(examples: list[Example], share: float) -> list[Example]:
            return examples * int(share) + chance.sample(examples, int(len(examples) * (share % 1)))

        drawn = []
        for split, shares in _PUBLIC_SHARES.items():
            drawn += share_of(self.public(split), shares[number > 0])
        if number > 0:
            ours = [example for _, example in relabelled(self.corpora)]
            ours = [example for example in ours if self.allows(example.text)]
            written = invented("")
            drawn += [*share_of(ours, _RELABELLED_SHARE), *written, *invented(*_DRAWN_TWICE)]
            drawn += generated(ours + written, chance)
        kept = [example for example in drawn if self.allows(example.text)]
        chance.shuffle(kept)
        return [replace(example, text=as_written(example.text, chance)) for example in kept]

"""Builds `multilingual`: `python -m recipes.multilingual --data FOLDER`.

The base model gives like sentences like states in fifty languages. Its words and lower layers
stay as they are, so what the upper layers learn from English holds for the others.
"""

import json
import random
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download

from moodline.text.tokens import STYLES, WORD_START, UnigramCoder
from moodline.tuning.encoder import Encoder
from moodline.tuning.encoder_graph import encoder_graph
from recipes.command import parse_arguments, teacher_in
from recipes.encoder import emoji_names, encoder_from
from recipes.examples import Example, as_written
from recipes.fine_tune import Learner, Schedule, fine_tune
from recipes.generated import generated
from recipes.model_labelled import DATA, labelled, pairs
from recipes.package import package
from recipes.public_sets import MAPPINGS
from recipes.teacher import Teacher
from recipes.training_data import TrainingData

BASE_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LANGUAGES = ["en", "ar", "de", "es", "fi", "fr", "hi", "it", "mr", "pt", "ru", "zh"]
_LAYERS, _FROZEN_LAYERS, _RATE, _BATCH_TOKENS = 12, 5, 1.2e-4, 256
_OUR_MARKS = {"<s>": "[CLS]", "</s>": "[SEP]", "<unk>": "[UNK]"}
# How many of each script's tokens are kept, by the tokeniser's own scores.
_TOKENS_BY_SCRIPT = {
    "[!-~\u00a1-\u017f]+": 50_000,
    "[\u0400-\u045f]+": 14_000,
    "[\u0600-\u0670]+": 7_000,
    "[\u0900-\u097f]+": 6_500,
    "[\u4e00-\u9fff、。]+": 13_000,
}
_ENGLISH_EXAMPLES = (18_000, 9_000)
_PUBLIC = {"emoevent/train": ("es", 2500), "xed/all": ("fi", 1500)}
_ENGLISH_DEV_ROWS = 2500


class MultilingualData(TrainingData):
    """Invented posts in ten languages and two public sets, beside English with soft labels."""

    teacher: Teacher

    def invented(self, dev: bool) -> list[Example]:
        """Some files retell another's posts line by line, so the dev tenth goes by blocks."""
        return [
            labelled(text, label)
            for path in sorted(DATA.glob("languages/*.tsv"))
            for line, (label, text) in enumerate(pairs(f"languages/{path.name}"))
            if (line // 20 % 10 == 3) == dev
        ]

    def other(self, split: str, language: str) -> list[Example]:
        rows = [row for row in self.corpora.rows(split) if row["lang"] == language]
        return list(map(MAPPINGS[split.partition("/")[0]], rows))

    @cached_property
    def dev(self) -> dict[str, list[Example]]:
        english = TrainingData(self.corpora, self.seed).dev
        dev = {name: rows[:_ENGLISH_DEV_ROWS] for name, rows in english.items()}
        dev["posts"] = self.invented(dev=True) + dev["posts"][:800]
        return dev | {"emoevent": self.other("emoevent/dev", "es")}

    def epoch(self, number: int) -> list[Example]:
        chance = random.Random(f"{self.seed}/{number}")
        english = self.teacher.teach(super().epoch(1 + number)[: _ENGLISH_EXAMPLES[number]], 0.5)
        others = self.invented(dev=False)
        others += chance.sample(list(generated(others, chance)), 1500)
        for split, (language, count) in _PUBLIC.items():
            others += chance.sample(self.other(split, language), count)
        kept = [replace(one, text=as_written(one.text, chance)) for one in others]
        examples = english + [example for example in kept if self.allows(example.text)]
        chance.shuffle(examples)
        return examples

    def typical(self) -> list[Example]:
        return self.epoch(1)


def new_encoder(texts: Sequence[str]) -> Encoder:
    """The base model with a trimmed vocabulary, which keeps every token of `texts`."""
    written = Path(hf_hub_download(BASE_MODEL, "tokenizer.json")).read_text("utf-8")
    scores = {_OUR_MARKS.get(token, token): s for token, s in json.loads(written)["model"]["vocab"]}
    base = UnigramCoder(list(scores), list(scores.values()))
    kept = {base.vocabulary[ord(code) // STYLES] for text in texts for code in base.codes(text)}
    likeliest = sorted(scores, key=lambda token: -scores[token])
    for script, most in _TOKENS_BY_SCRIPT.items():
        own = list(filter(re.compile(f"{WORD_START}?{script}").fullmatch, likeliest))
        kept.update(own[:most], (token for token in own if len(token) == 1))
    kept.update(_OUR_MARKS.values(), WORD_START, filter(None, emoji_names()))
    vocabulary = sorted(kept, key=lambda token: (-scores.get(token, -12), token))
    coder = UnigramCoder(vocabulary, [round(scores.get(token, -12), 2) for token in vocabulary])
    encoder = encoder_from(BASE_MODEL, coder, base, _LAYERS)
    for part in (encoder.words, encoder.styles, encoder.positions, encoder.norm):
        part.requires_grad_(False)
    encoder.layers[:_FROZEN_LAYERS].requires_grad_(False)
    return encoder


def main() -> None:
    given, work = parse_arguments("multilingual")
    data = MultilingualData(given.corpora, given.seed)
    data.teacher = teacher_in(work)
    torch.manual_seed(data.seed)
    learner = Learner(new_encoder([example.text for example in data.epoch(0)]))
    epochs = [partial(data.epoch, number) for number in range(len(_ENGLISH_EXAMPLES))]
    schedule = Schedule(epochs, _RATE, lambda done: min(done / 0.06, 1, (2 - done) / 1.4))
    fine_tune(learner, schedule, data.seed, work / "checkpoint.pt")
    graph_of = partial(encoder_graph, learner.encoder, word_bits=4)
    coder = learner.encoder.coder
    package("multilingual", graph_of, coder, _BATCH_TOKENS, data, work / "model", LANGUAGES)


if __name__ == "__main__":
    main()

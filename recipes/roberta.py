"""The larger teacher: RoBERTa-large, cut down so that two processor cores can train it."""

import random
import re
from collections import defaultdict
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from moodline.text.emoji import EMOJI, plain_emoji
from moodline.text.normalise import ADDRESS, unescape
from moodline.text.passages import LONGEST_WHOLE_TEXT
from moodline.text.tokens import STYLES, Codes, TokenCoder
from moodline.tuning.encoder import Encoder
from moodline.tuning.encoder_graph import encoder_graph
from recipes.encoder import emoji_names, weights_of, without_words
from recipes.examples import Example
from recipes.fine_tune import HAS_BFLOAT16, Learner, Schedule, fine_tune
from recipes.teacher import SavedNetwork, Teacher
from recipes.training_data import TrainingData

_MODEL = "FacebookAI/roberta-large"
_LAYERS, _FROZEN_LAYERS, _UNUSED_POSITIONS, _HEAD_WIDTH = 18, 8, 2, 64
_RATE, _BATCH, _WARM_UP = 3e-5, 32, 0.07
_EXAMPLES = {
    "model": 34_300, "tweeteval": 12_200, "goemotions": 6500, "crowd-envent": 6100,
    "emoevent": 3700, "sst5": 550, "vader": 650,
}  # fmt: skip
_SCALE_TEXTS = 400
_MARKS = {"<s>": "[CLS]", "</s>": "[SEP]"}


class _RobertaCoder(TokenCoder):
    """It keeps letter case, and spells emoji by name: RoBERTa has only their bytes."""

    def __init__(self) -> None:
        self._tokenizer = Tokenizer.from_file(hf_hub_download(_MODEL, "tokenizer.json"))
        self._names = emoji_names()
        tokens = map(self._tokenizer.id_to_token, range(self._tokenizer.get_vocab_size()))
        super().__init__([_MARKS.get(token, token) for token in tokens])

    def codes(self, text: str) -> Codes:
        text = re.sub(ADDRESS, "", unescape(text))
        text = re.sub(rf"(?P<one>{EMOJI})(?: ?(?P=one))*", self._spelled, text)
        ids = self._tokenizer.encode(" ".join(text.split()), add_special_tokens=False).ids
        return "".join(chr(number * STYLES) for number in ids[:LONGEST_WHOLE_TEXT])

    def _spelled(self, run: re.Match[str]) -> str:
        return f" ({self._names.get(plain_emoji(run['one']), '')}) "


@torch.no_grad()
def _pretrained() -> Encoder:
    base = {name.removeprefix("roberta."): value for name, value in weights_of(_MODEL).items()}
    positions = "embeddings.position_embeddings.weight"
    base[positions] = base[positions][_UNUSED_POSITIONS:]
    encoder = without_words(base, _RobertaCoder(), _LAYERS, _HEAD_WIDTH)
    encoder.words.weight.copy_(base["embeddings.word_embeddings.weight"])
    encoder.requires_grad_(False)
    for part in (encoder.layers[_FROZEN_LAYERS:], encoder.head):
        part.requires_grad_()
    for layer in encoder.layers:
        layer.dropout.p = 0  # It sees most texts once, so it cannot overfit.
    for part in encoder.layers[:_FROZEN_LAYERS].modules():
        if HAS_BFLOAT16 and isinstance(part, torch.nn.Linear):
            part.bfloat16()  # Or they would be converted at every step.
    return encoder


def _trained(data: TrainingData, work: Path) -> Encoder:
    def drawn() -> list[Example]:
        by_source = defaultdict(list)
        for example in data.epoch(1):
            by_source[example.source].append(example)
        examples = [one for name, count in _EXAMPLES.items() for one in by_source[name][:count]]
        random.Random(data.seed).shuffle(examples)
        return examples

    torch.manual_seed(data.seed)
    learner = Learner(_pretrained())
    schedule = Schedule(
        [drawn], _RATE, lambda done: min(done / _WARM_UP, 1, (1 - done) / 0.6), _BATCH
    )
    fine_tune(learner, schedule, data.seed, work / "roberta.pt")
    return learner.encoder.float()


def roberta_teacher(data: TrainingData, work: Path) -> Teacher:
    """Trained and saved in int8, unless `work` has it already."""
    path, coder = work / "roberta.onnx", _RobertaCoder()
    if not path.exists():
        sample = [coder.codes(example.text) for example in data.typical()[:_SCALE_TEXTS]]
        encoder_graph(_trained(data, work), sample).save(path)
    return SavedNetwork(path, coder, work / "from-roberta")

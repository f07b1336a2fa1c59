"""Builds the `neural` engine: `python -m recipes.neural --data FOLDER`.

A full-width model is trained first. It is then pruned, and teaches its pruned self. Last, it
learns from RoBERTa-large.
"""

import logging
import random
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import torch

from moodline.engines import heads
from moodline.engines.model_folder import SETTINGS_FILE, Calibration
from moodline.engines.scoring import Numbers
from moodline.text.tokens import Codes, TokenCoder
from moodline.tuning.encoder import Encoder
from moodline.tuning.encoder_graph import encoder_graph
from recipes.command import parse_arguments
from recipes.encoder import build_vocabulary, pretrained_encoder
from recipes.examples import Example
from recipes.fine_tune import Learner, Schedule, fine_tune
from recipes.package import dev_scores, dev_sets, package
from recipes.prune import ATTENTION, FEED_FORWARD, add_words, prune
from recipes.roberta import roberta_teacher
from recipes.teacher import Blend, SavedNetwork, Teacher
from recipes.training_data import TrainingData
from recipes.transfer import Transfer
from recipes.vocabulary import alike_words, tweet_words

log = logging.getLogger(__name__)

_BATCH_TOKENS = 256
_RATE, _WARM_UP_EPOCHS = 1.2e-4, 0.08
_LAST_RATE, _ROBERTA_SHARE = 1.8e-4, 0.7
_TWEET_WORDS, _WAY_BACK = 1000, 0.4
_MEAN_WIDTHS = {FEED_FORWARD: 768, ATTENTION: 256}


def full_width(data: TrainingData, work: Path) -> Learner:
    torch.manual_seed(data.seed)
    learner = Learner(pretrained_encoder(build_vocabulary()))
    epochs = [partial(data.epoch, number) for number in range(3)]
    main = Schedule(epochs, _RATE, lambda done: min(done / _WARM_UP_EPOCHS, 1, (3 - done) / 2))
    fine_tune(learner, main, data.seed, work / "main.pt")
    return learner


def slim(learner: Learner, teacher: Teacher, data: TrainingData, work: Path) -> None:
    encoder, chance = learner.encoder, random.Random(data.seed)
    torch.manual_seed(data.seed)
    alike, vocabulary = alike_words(data.corpora), encoder.coder.vocabulary
    known = {token: words for token, words in alike.items() if token in vocabulary}
    more = tweet_words(data.corpora, TokenCoder(vocabulary, known), _TWEET_WORDS, fewest_sources=7)
    add_words(encoder, more, alike)
    examples = data.typical()
    sample = [encoder.coder.codes(example.text) for example in examples[:1200]]
    for part, width in _MEAN_WIDTHS.items():
        prune(encoder, part, width, sample)

    def recovering() -> list[Example]:
        drawn = examples[:24_000] + data.unlabelled(14_000)
        return teacher.teach(chance.sample(drawn, len(drawn)), share=0.7)

    recover = Schedule([recovering], 1e-4, lambda done: min(done / 0.08, 1))
    fine_tune(learner, recover, data.seed, work / "recover.pt")
    settle(learner, data, work)


def settle(learner: Learner, data: TrainingData, work: Path) -> None:
    """One more epoch on the labels alone, with a falling rate."""
    before = {name: value.clone() for name, value in learner.state_dict().items()}
    last = Schedule([partial(data.epoch, 3)], _RATE, lambda done: min(done / 0.01, 1 - done))
    fine_tune(learner, last, data.seed, work / "settle.pt")
    # Part of the way back keeps most of what it taught, and restores what it cost elsewhere.
    after = learner.state_dict()
    learner.load_state_dict({name: after[name].lerp(before[name], _WAY_BACK) for name in after})


def learn_from_roberta(learner: Learner, pupil: Teacher, data: TrainingData, work: Path) -> None:
    """`pupil` is the learner as it stands. The two together beat RoBERTa alone."""
    shares = torch.full([heads.WIDTH], _ROBERTA_SHARE)
    shares[heads.FINE] /= 2
    transfer = Transfer(data, pupil, Blend(pupil, roberta_teacher(data, work), shares))
    for layer in learner.encoder.layers:
        layer.dropout.p = 0  # It has more texts than it can learn.
    epochs = [partial(transfer.epoch, number) for number in (4, 5)]
    last = Schedule(epochs, _LAST_RATE, lambda done: min(done / 0.04, 1 - done / 2), batch=64)
    fine_tune(learner, last, data.seed, work / "transfer.pt")


def packaged(encoder: Encoder, data: TrainingData, folder: Path) -> Calibration:
    graph_of = partial(encoder_graph, encoder)
    return package("neural", graph_of, encoder.coder, _BATCH_TOKENS, data, folder)


def main() -> None:
    data, work = parse_arguments("neural")
    learner = full_width(data, work)
    encoder = learner.encoder

    def as_it_stands(name: str) -> Teacher:
        if not (work / name / SETTINGS_FILE).exists():
            packaged(encoder, data, work / name)
        return SavedNetwork.in_folder(work / name, work.parent)

    slim(learner, as_it_stands("full-width"), data, work)
    learn_from_roberta(learner, as_it_stands("pruned"), data, work)
    calibration = packaged(encoder, data, work / "model")

    @torch.no_grad()
    def float_outputs(texts: Sequence[Codes]) -> Numbers:
        batches = [encoder(texts[start : start + 48]) for start in range(0, len(texts), 48)]
        return torch.cat(batches).double().numpy()

    dev = dev_sets(float_outputs, encoder.coder, data)
    log.info("neural on dev, float32: %s", dev_scores(dev, calibration))


if __name__ == "__main__":
    main()

"""Builds the `neural` engine: `python -m recipes.neural --data FOLDER`.

A full-width model is trained first. It is then pruned, and teaches its pruned self.
"""

import logging
import random
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import torch

from moodline.engines.model_folder import SETTINGS_FILE, Calibration
from moodline.engines.scoring import Numbers
from moodline.text.tokens import Codes, TokenCoder
from moodline.tuning.encoder import Encoder
from moodline.tuning.encoder_graph import encoder_graph
from recipes.command import parse_arguments, teacher_in
from recipes.encoder import build_vocabulary, pretrained_encoder
from recipes.examples import Example
from recipes.fine_tune import Learner, Schedule, fine_tune
from recipes.package import dev_scores, dev_sets, package
from recipes.prune import add_words, prune
from recipes.teacher import Teacher
from recipes.training_data import FINISHING_EPOCH, TrainingData
from recipes.vocabulary import alike_words, tweet_words

log = logging.getLogger(__name__)

_BATCH_TOKENS = 256
_RATE, _WARM_UP_EPOCHS = 1.2e-4, 0.08
_MEAN_INNER_WIDTH = 768
# The rate, how many of our examples and of public ones, and the teacher's share of each label.
_SETTLING = {"settle": (8e-5, 44_000, 26_000, 0.3), "polish": (6e-5, 14_000, 54_000, 0.4)}


def full_width(data: TrainingData, work: Path) -> Learner:
    torch.manual_seed(data.seed)
    learner = Learner(pretrained_encoder(build_vocabulary()))
    epochs = [partial(data.epoch, number) for number in range(FINISHING_EPOCH + 1)]
    main = Schedule(epochs[:-1], _RATE, lambda done: min(done / _WARM_UP_EPOCHS, 1, (3 - done) / 2))
    fine_tune(learner, main, data.seed, work / "main.pt")
    before = {name: value.clone() for name, value in learner.encoder.state_dict().items()}
    finish = Schedule(epochs[-1:], _RATE * 0.45, lambda done: min(done / _WARM_UP_EPOCHS, 1 - done))
    fine_tune(learner, finish, data.seed, work / "finish.pt")
    # Halfway back keeps most of what the last epoch taught, and restores what it cost elsewhere.
    after = learner.encoder.state_dict()
    learner.encoder.load_state_dict({name: (before[name] + after[name]) / 2 for name in after})
    return learner


def slim(learner: Learner, teacher: Teacher, data: TrainingData, work: Path) -> None:
    encoder, chance = learner.encoder, random.Random(data.seed)
    torch.manual_seed(data.seed)
    alike, vocabulary = alike_words(data.corpora), encoder.coder.vocabulary
    known = {token: words for token, words in alike.items() if token in vocabulary}
    add_words(encoder, tweet_words(data.corpora, TokenCoder(vocabulary, known), 1000, 7), alike)
    examples = data.epoch(1)
    prune(encoder, _MEAN_INNER_WIDTH, [encoder.coder.codes(one.text) for one in examples[:1200]])

    def recovering() -> list[Example]:
        drawn = examples[:20_000] + data.typical()[:4000] + data.unlabelled(14_000)
        return teacher.teach(chance.sample(drawn, len(drawn)), share=0.7)

    recover = Schedule([recovering], 1e-4, lambda done: min(done / 0.08, 1))
    fine_tune(learner, recover, data.seed, work / "recover.pt")
    settle(learner, teacher, data, work)


def settle(learner: Learner, teacher: Teacher, data: TrainingData, work: Path) -> None:
    """Two short epochs, each with a falling rate: mostly our labels, then mostly public ones."""

    def drawn(ours: int, public: int, share: float) -> list[Example]:
        examples = data.epoch(1)
        own = {one.text: one for one in data.typical() + examples if one.source == "model"}
        others = [one for one in examples if one.source != "model"]
        picked = [*own.values()][:ours] + others[:public]
        if public > ours:  # The second epoch takes examples that the first did not.
            picked = [*own.values()][-ours:] + others[-public:]
        taught = teacher.teach(picked, share)
        return random.Random(data.seed).sample(taught, len(taught))

    for name, (rate, *sizes) in _SETTLING.items():
        schedule = Schedule([partial(drawn, *sizes)], rate, lambda done: min(done / 0.03, 1 - done))
        fine_tune(learner, schedule, data.seed, work / f"{name}.pt")


def packaged(encoder: Encoder, data: TrainingData, folder: Path) -> Calibration:
    graph_of = partial(encoder_graph, encoder)
    return package("neural", graph_of, encoder.coder, _BATCH_TOKENS, data, folder)


def main() -> None:
    data, work = parse_arguments("neural")
    learner = full_width(data, work)
    encoder = learner.encoder
    if not (work / "teacher" / SETTINGS_FILE).exists():
        packaged(encoder, data, work / "teacher")
    slim(learner, teacher_in(work), data, work)
    calibration = packaged(encoder, data, work / "model")

    @torch.no_grad()
    def float_outputs(texts: Sequence[Codes]) -> Numbers:
        batches = [encoder(texts[start : start + 48]) for start in range(0, len(texts), 48)]
        return torch.cat(batches).double().numpy()

    dev = dev_sets(float_outputs, encoder.coder, data)
    log.info("neural on dev, float32: %s", dev_scores(dev, calibration))


if __name__ == "__main__":
    main()

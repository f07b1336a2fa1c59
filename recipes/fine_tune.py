"""The training loop for encoders: seeded, and resumable from its checkpoint."""

import logging
import random
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from moodline.engines import heads
from moodline.tuning.encoder import POSITIONS, Encoder
from moodline.tuning.steps import loss, optimisers_for, step_at_rate
from recipes.checkpoint import Checkpoint
from recipes.examples import Example

log = logging.getLogger(__name__)

# A processor that has it multiplies four times as fast in it. Others are slower.
HAS_BFLOAT16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
_STEPS_BETWEEN_REPORTS, _BATCHES_SORTED, _ROUND_TOKENS = 100, 4, 24
_SOURCES = (
    "model", "goemotions", "emoevent", "crowd-envent", "xed", "crowdflower", "tweeteval", "sst5",
    "vader", "emobank",
)  # fmt: skip


class Schedule(NamedTuple):
    """Each epoch's examples, the full rate, and its factor after so many epochs."""

    epochs: Sequence[Callable[[], Sequence[Example]]]
    rate: float
    factor: Callable[[float], float]
    batch: int = 48


class Learner(nn.Module):
    """The encoder, with an offset a source: each set's labellers had their own base rates."""

    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder = encoder
        self.offsets = nn.Embedding(len(_SOURCES), heads.WIDTH, padding_idx=0)
        nn.init.zeros_(self.offsets.weight)

    def forward(self, batch: Sequence[Example]) -> Tensor:
        def stacked(examples: Sequence[Example]) -> list[Tensor]:
            pairs = np.stack([(example.target, example.weight) for example in examples], axis=1)
            return list(torch.from_numpy(pairs))

        texts = [self.encoder.coder.codes(one.text)[: POSITIONS - 2] for one in batch]
        # Each new count of tokens compiles new kernels, so a filler text rounds it up.
        filler = "\0" * ((-sum(len(codes) + 2 for codes in texts) - 2) % _ROUND_TOKENS)
        with torch.autocast("cpu", enabled=HAS_BFLOAT16):
            features = self.encoder.features([*texts, filler])[:-1]
        outputs = self.encoder.head(features.float())
        sources = torch.tensor([_SOURCES.index(example.source) for example in batch])
        taught = [example.taught or Example("", "") for example in batch]
        own = loss(outputs + self.offsets(sources), *stacked(batch))
        return own + loss(outputs, *stacked(taught))


def _batches(examples: Sequence[Example], size: int, chance: random.Random) -> list[list[Example]]:
    """A batch's texts are roughly alike in length, since attention pads them to the longest."""
    batches, together = [], size * _BATCHES_SORTED
    for start in range(0, len(examples) - together + 1, together):
        ordered = sorted(examples[start : start + together], key=lambda one: len(one.text))
        batches += [ordered[at * size :][:size] for at in range(_BATCHES_SORTED)]
    chance.shuffle(batches)
    return batches


def fine_tune(learner: Learner, schedule: Schedule, seed: int, checkpoint: Path) -> None:
    """Train, from where `checkpoint` stopped if it exists."""
    optimisers = optimisers_for(learner.encoder, schedule.rate, learner.offsets.weight)
    progress = Checkpoint(checkpoint, [learner.train(), *optimisers])
    done = progress.resume()
    for epoch in range(done[0], len(schedule.epochs)):
        batches = _batches(schedule.epochs[epoch](), schedule.batch, random.Random(seed))
        steps, losses, started = len(batches), [], time.monotonic()
        for step in range(done[1] if epoch == done[0] else 0, steps):
            torch.manual_seed(hash((seed, epoch, step)))
            batch_loss = learner(batches[step])
            batch_loss.backward()
            step_at_rate(optimisers, schedule.factor(epoch + (step + 1) / steps))
            losses.append(batch_loss.item())
            if (step + 1) % _STEPS_BETWEEN_REPORTS == 0:
                recent = np.mean(losses[-_STEPS_BETWEEN_REPORTS:])
                figures = epoch, step + 1, steps, recent, time.monotonic() - started
                log.info("epoch %d, step %d/%d, loss %.3f, %.0f s", *figures)
                progress.save(epoch, step + 1)
        progress.save(epoch + 1, 0)
    learner.eval()

"""The training loop for `neural`: seeded, and resumable from its checkpoint."""

import logging
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from moodline.engines import heads
from recipes.checkpoint import Checkpoint, save_whole
from recipes.encoder import Encoder, pretrained_encoder
from recipes.examples import Example
from recipes.training_data import FINISHING_EPOCH, TrainingData

log = logging.getLogger(__name__)

_BATCH = 48
_RATE, _WORD_RATE, _HEAD_RATE = 1.2e-4, 4e-4, 1e-3
_WARM_UP_EPOCHS, _FINISHING_RATE_FACTOR = 0.08, 0.45
_STEPS_BETWEEN_CHECKPOINTS = 400
_SOURCES = (
    "model", "goemotions", "emoevent", "crowd-envent", "xed", "crowdflower", "tweeteval", "sst5",
    "vader", "emobank",
)  # fmt: skip


def loss(outputs: Tensor, target: Tensor, weight: Tensor) -> Tensor:
    """The mean over texts of every head's weighted loss."""

    def binary(head: slice) -> Tensor:
        return functional.binary_cross_entropy_with_logits(
            outputs[:, head], target[:, head], weight[:, head], reduction="sum"
        )

    sentiment = -outputs[:, heads.SENTIMENT].log_softmax(1) * (target * weight)[:, heads.SENTIMENT]
    valence = (outputs.tanh() - target)[:, heads.VALENCE] ** 2 * weight[:, heads.VALENCE]
    total = binary(heads.EMOTION) + binary(heads.INTENSITY) + 0.7 * binary(heads.FINE)
    return (total + 1.3 * sentiment.sum() + 2 * valence.sum()) / len(outputs)


class _Learner(nn.Module):
    """The encoder, with an offset a source: each set's labellers had their own base rates."""

    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder = encoder
        self.offsets = nn.Embedding(len(_SOURCES), heads.WIDTH, padding_idx=0)
        nn.init.zeros_(self.offsets.weight)

    def forward(self, batch: Sequence[Example]) -> Tensor:
        outputs = self.encoder([self.encoder.coder.codes(example.text) for example in batch])
        sources = torch.tensor([_SOURCES.index(example.source) for example in batch])
        return loss(
            outputs + self.offsets(sources),
            torch.from_numpy(np.stack([example.target for example in batch])),
            torch.from_numpy(np.stack([example.weight for example in batch])),
        )


def step_at_rate(optimisers: Sequence[torch.optim.Optimizer], factor: float) -> None:
    """Apply and clear the gradients, at `factor` times each optimiser's full rate."""
    for optimiser in optimisers:
        optimiser.param_groups[0]["lr"] = optimiser.defaults["lr"] * factor
        optimiser.step()
        optimiser.zero_grad()


def _rate_factor(epochs_done: float) -> float:
    """Warm up, hold through the first epoch and fall to zero; then a lower peak to finish."""
    if epochs_done <= FINISHING_EPOCH:
        falling = (FINISHING_EPOCH - epochs_done) / (FINISHING_EPOCH - 1)
        return min(epochs_done / _WARM_UP_EPOCHS, 1, falling)
    into = epochs_done - FINISHING_EPOCH
    return _FINISHING_RATE_FACTOR * min(into / _WARM_UP_EPOCHS, 1 - into)


def fine_tune(data: TrainingData, vocabulary: Sequence[str], checkpoint: Path) -> Encoder:
    """Train from the base model, or from where `checkpoint` stopped."""
    torch.manual_seed(data.seed)
    encoder = pretrained_encoder(vocabulary)
    learner = _Learner(encoder)
    body = [*encoder.layers.parameters(), *encoder.norm.parameters(), encoder.positions.weight]
    body.append(encoder.styles.weight)
    new = [*encoder.head.parameters(), learner.offsets.weight]
    optimisers = [
        torch.optim.AdamW(body, _RATE, (0.9, 0.99), fused=True),
        torch.optim.AdamW(new, _HEAD_RATE, fused=True),
        torch.optim.SparseAdam([encoder.words.weight], _WORD_RATE),
    ]
    progress = Checkpoint(checkpoint, [learner, *optimisers])
    done = progress.resume()
    before_finishing = checkpoint.with_name("before-finishing.pt")
    for epoch in range(done[0], FINISHING_EPOCH + 1):
        if epoch == FINISHING_EPOCH and not before_finishing.exists():
            save_whole(encoder.state_dict(), before_finishing)
        examples = data.epoch(epoch)
        steps, losses, started = len(examples) // _BATCH, [], time.monotonic()
        for step in range(done[1] if epoch == done[0] else 0, steps):
            torch.manual_seed(hash((data.seed, epoch, step)))
            batch_loss = learner(examples[step * _BATCH : (step + 1) * _BATCH])
            batch_loss.backward()
            nn.utils.clip_grad_norm_(body, 3)
            step_at_rate(optimisers, _rate_factor(epoch + (step + 1) / steps))
            losses.append(batch_loss.item())
            if (step + 1) % 100 == 0:
                seconds, recent = time.monotonic() - started, np.mean(losses[-100:])
                log.info(
                    "epoch %d, step %d/%d, loss %.3f, %.0f s",
                    epoch,
                    step + 1,
                    steps,
                    recent,
                    seconds,
                )
            if (step + 1) % _STEPS_BETWEEN_CHECKPOINTS == 0:
                progress.save(epoch, step + 1)
        progress.save(epoch + 1, 0)
    # Halfway back keeps most of what the last epoch taught, and restores what it cost elsewhere.
    before, after = torch.load(before_finishing), encoder.state_dict()
    encoder.load_state_dict({name: (before[name] + after[name]) / 2 for name in after})
    return encoder.eval()

"""One step of training: the loss, and applying its gradients."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from moodline.engines import heads
from moodline.tuning.encoder import Encoder

_WORD_RATE_FACTOR, _HEAD_RATE = 10 / 3, 1e-3
_LONGEST_GRADIENT = 3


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


def soft_labels(outputs: Tensor) -> Tensor:
    """A model's outputs as targets for `loss`."""
    targets = outputs.sigmoid()
    targets[:, heads.SENTIMENT] = outputs[:, heads.SENTIMENT].softmax(1)
    targets[:, heads.VALENCE] = outputs[:, heads.VALENCE].tanh()
    return targets


def optimisers_for(encoder: Encoder, rate: float, *new: Tensor) -> list[torch.optim.Optimizer]:
    """For the body, for the head and any `new` parameters, and for the words."""
    body: list[Tensor] = [*encoder.layers.parameters(), *encoder.norm.parameters()]
    body += [encoder.positions.weight, encoder.styles.weight]
    return [
        torch.optim.AdamW(body, rate, (0.9, 0.99), fused=True),
        torch.optim.AdamW([*encoder.head.parameters(), *new], _HEAD_RATE, fused=True),
        torch.optim.SparseAdam([encoder.words.weight], rate * _WORD_RATE_FACTOR),
    ]


def step_at_rate(optimisers: Sequence[torch.optim.Optimizer], factor: float) -> None:
    """Apply and clear the gradients, at `factor` times each optimiser's full rate."""
    nn.utils.clip_grad_norm_(optimisers[0].param_groups[0]["params"], _LONGEST_GRADIENT)
    for optimiser in optimisers:
        optimiser.param_groups[0]["lr"] = optimiser.defaults["lr"] * factor
        optimiser.step()
        optimiser.zero_grad()

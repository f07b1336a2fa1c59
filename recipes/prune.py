"""Making an encoder quicker: fewer heads and feed-forward units, and fewer tokens a text."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from moodline.text.tokens import STYLES, Codes, TokenCoder
from moodline.tuning.encoder import HEAD_WIDTH, Encoder
from moodline.tuning.graph import recorded_inputs

_BATCH = 48


class Part(NamedTuple):
    """A part of each layer: the linears that write its units, and the one that reads them.

    Units go in groups of `group`. A layer keeps a multiple of `block`, and `fewest` or more.
    """

    writers: tuple[str, ...]
    reader: str
    group: int
    block: int
    fewest: int


FEED_FORWARD = Part(("widen",), "narrow", group=1, block=64, fewest=256)
ATTENTION = Part(("query", "key", "value"), "mix", HEAD_WIDTH, HEAD_WIDTH, fewest=4 * HEAD_WIDTH)


def prune(encoder: Encoder, part: Part, mean_width: int, sample: Sequence[Codes]) -> None:
    """Keep the units that move the outputs most, and refit them to stand in for the others.

    The last layer runs on one token, so it keeps all of its units.
    """
    layers = encoder.eval().layers[:-1]
    readers = [layer.get_submodule(part.reader) for layer in layers]
    batches = [sample[start : start + _BATCH] for start in range(0, len(sample), _BATCH)]
    worth = _worth_of_units(encoder, readers, batches, part.group)
    least = worth.flatten().sort(descending=True).values[mean_width * len(layers)]
    with torch.no_grad():
        with recorded_inputs(encoder) as inputs_of:
            for batch in batches:
                encoder(batch)
        for layer, reader, own in zip(layers, readers, worth, strict=True):
            width = max(part.fewest, round(int((own > least).sum()) / part.block) * part.block)
            kept, units = own.argsort(descending=True, stable=True)[:width], inputs_of(reader)
            left = nn.functional.pad(units[:, kept], (0, 1), value=1)
            moments = (left.T @ left).double() + torch.eye(width + 1)
            refit = torch.linalg.solve(moments, (left.T @ reader(units)).double()).float()
            setattr(layer, part.reader, _linear(refit[:-1].T, refit[-1]))
            for name in part.writers:
                writer = layer.get_submodule(name)
                setattr(layer, name, _linear(writer.weight[kept], writer.bias[kept]))


def _linear(weight: Tensor, bias: Tensor) -> nn.Linear:
    linear = nn.Linear(weight.shape[1], len(bias))
    linear.load_state_dict({"weight": weight, "bias": bias})
    return linear


def _worth_of_units(
    encoder: Encoder, readers: Sequence[nn.Module], batches: Sequence[Sequence[Codes]], group: int
) -> Tensor:
    """Layers × units: how far the outputs would move if a unit's group stood at its mean."""
    worth = torch.zeros(len(readers), readers[0].in_features // group)
    for batch in batches:
        seen: list[Tensor] = []
        hooks = [
            reader.register_forward_pre_hook(lambda _, given, seen=seen: seen.append(given[0]))
            for reader in readers
        ]
        outputs = encoder(batch)
        direction = torch.randn_like(outputs) * outputs.detach().sigmoid().sqrt()
        pulls = torch.autograd.grad((outputs * direction).sum(), seen)
        for hook, own, units, pull in zip(hooks, worth, seen, pulls, strict=True):
            moves = (units.detach() - units.detach().mean(0)) * pull
            own += moves.view(len(moves), -1, group).sum(2).square().sum(0)
            hook.remove()
    return worth.repeat_interleave(group, dim=1)


@torch.no_grad()
def add_words(encoder: Encoder, words: Sequence[str], alike: dict[str, str]) -> None:
    """A new word starts as the sum of its pieces, scaled; a group as the mean of its members."""
    before, vectors = encoder.coder, encoder.words.weight
    ids = {word: number for number, word in enumerate(before.vocabulary)}
    new = [word for word in dict.fromkeys([*words, *alike]) if word not in ids]
    pieces = [vectors[[ord(code) // STYLES for code in before.codes(word)]] for word in new]
    vectors = torch.cat([vectors, torch.stack([own.sum(0) / len(own) ** 0.5 for own in pieces])])
    for token, members in alike.items():
        if token in ids:
            known = vectors[[ids[word] for word in [token, *members.split()] if word in ids]]
            mean = known.mean(0)
            vectors[ids[token]] = mean * known.norm(dim=1).mean() / mean.norm()
    encoder.words = nn.Embedding.from_pretrained(vectors, freeze=False, sparse=True)
    encoder.coder = TokenCoder([*before.vocabulary, *new], alike)

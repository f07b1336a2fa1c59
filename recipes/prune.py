"""Making an encoder quicker: fewer feed-forward units, and fewer tokens a text."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from moodline.text.tokens import STYLES, Codes, TokenCoder
from moodline.tuning.encoder import WIDTH, Encoder
from moodline.tuning.graph import recorded_inputs

_UNIT_BLOCK, _FEWEST_UNITS = 64, 256


def prune(encoder: Encoder, mean_width: int, sample: Sequence[Codes]) -> None:
    """Keep the units that move the outputs most, and refit them to stand in for the others.

    The last layer runs on one token, so it keeps all of its units.
    """
    layers = encoder.eval().layers[:-1]
    batches = [sample[start : start + 48] for start in range(0, len(sample), 48)]
    worth = _worth_of_units(encoder, batches)
    least = worth.flatten().sort(descending=True).values[mean_width * len(layers)]
    with torch.no_grad():
        with recorded_inputs(encoder) as inputs_of:
            for batch in batches:
                encoder(batch)
        for layer, own in zip(layers, worth, strict=True):
            width = max(_FEWEST_UNITS, round(int((own > least).sum()) / _UNIT_BLOCK) * _UNIT_BLOCK)
            kept, units = own.topk(width).indices, inputs_of(layer.narrow)
            left = nn.functional.pad(units[:, kept], (0, 1), value=1)
            moments = (left.T @ left).double() + torch.eye(width + 1)
            refit = torch.linalg.solve(moments, (left.T @ layer.narrow(units)).double()).float()
            widen, layer.widen = layer.widen, nn.Linear(WIDTH, width)
            layer.widen.load_state_dict({"weight": widen.weight[kept], "bias": widen.bias[kept]})
            layer.narrow = nn.Linear(width, WIDTH)
            layer.narrow.load_state_dict({"weight": refit[:-1].T, "bias": refit[-1]})


def _worth_of_units(encoder: Encoder, batches: Sequence[Sequence[Codes]]) -> Tensor:
    """Layers × units: how far the outputs would move if a unit stood at its mean."""
    layers = encoder.layers[:-1]
    worth = torch.zeros(len(layers), layers[0].widen.out_features)
    for batch in batches:
        seen: list[Tensor] = []
        hooks = [
            layer.narrow.register_forward_pre_hook(
                lambda _, given, seen=seen: seen.append(given[0])
            )
            for layer in layers
        ]
        outputs = encoder(batch)
        direction = torch.randn_like(outputs) * outputs.detach().sigmoid().sqrt()
        pulls = torch.autograd.grad((outputs * direction).sum(), seen)
        for hook, own, units, pull in zip(hooks, worth, seen, pulls, strict=True):
            own += ((units.detach() - units.detach().mean(0)) * pull).square().sum(0)
            hook.remove()
    return worth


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

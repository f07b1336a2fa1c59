"""The transformer of `neural` and `multilingual`, in PyTorch."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from moodline.engines import heads
from moodline.text.tokens import STYLES, Codes, TokenCoder

WIDTH, HEADS, POSITIONS = 384, 12, 128
HEAD_WIDTH = WIDTH // HEADS
NORM_EPSILON = 1e-12


class Shape(NamedTuple):
    """A layer's widths: of its feed-forward units, all its attention, a token and one head."""

    inner: int
    attention: int = WIDTH
    token: int = WIDTH
    head: int = HEAD_WIDTH


class Layer(nn.Module):
    """A BERT layer over unpadded tokens. Only attention sees the padded layout."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        inner, attention, width, self.head_width = shape
        self.query, self.key, self.value = (nn.Linear(width, attention) for _ in range(3))
        self.mix = nn.Linear(attention, width)
        self.widen, self.narrow = nn.Linear(width, inner), nn.Linear(inner, width)
        self.attention_norm = nn.LayerNorm(width, NORM_EPSILON)
        self.output_norm = nn.LayerNorm(width, NORM_EPSILON)
        self.dropout = nn.Dropout(0.1)

    @property
    def heads(self) -> int:
        return self.mix.in_features // self.head_width

    def forward(self, tokens: Tensor, filled: Tensor, pool: bool) -> Tensor:
        """With `pool`, a text's mean token is the only one computed: a row a text comes out."""
        places = filled.flatten().nonzero()[:, 0]

        def padded(rows: Tensor) -> Tensor:
            grid = rows.new_zeros(filled.numel(), rows.shape[1]).index_copy_(0, places, rows)
            return grid.view(*filled.shape, -1)

        def by_head(grid: Tensor) -> Tensor:
            return grid.view(len(filled), -1, self.heads, self.head_width).transpose(1, 2)

        asking = padded(tokens).sum(1) / filled.sum(1, keepdim=True) if pool else tokens
        queries = self.query(asking)
        grids = [queries if pool else padded(queries)]
        grids += [padded(self.key(tokens)), padded(self.value(tokens))]
        with torch.autocast("cpu", enabled=False):  # Its gradient is slow in bfloat16.
            query, key, value = (by_head(grid.float()) for grid in grids)
            mask = filled[:, None, None, :]
            attended = functional.scaled_dot_product_attention(query, key, value, mask)
        attended = attended.transpose(1, 2).reshape(-1, self.mix.in_features)
        mixed = self.mix(attended if pool else attended.index_select(0, places))
        states: Tensor = self.attention_norm(asking + self.dropout(mixed))
        change = self.narrow(functional.gelu(self.widen(states)))
        output: Tensor = self.output_norm(states + self.dropout(change))
        return output


class Encoder(nn.Module):
    """Token codes in, one row of head outputs a text out. `shapes` has one a layer."""

    pools = True
    """Whether the last layer runs on a text's mean token alone."""

    def __init__(self, coder: TokenCoder, shapes: Sequence[Shape]) -> None:
        super().__init__()
        self.coder = coder
        width = shapes[0].token
        self.words = nn.Embedding(len(coder.vocabulary), width, sparse=True)
        self.styles = nn.Embedding(STYLES, width)
        self.positions = nn.Embedding(POSITIONS, width)
        self.norm = nn.LayerNorm(width, NORM_EPSILON)
        self.layers = nn.ModuleList(map(Layer, shapes))
        self.head = nn.Linear(width, heads.WIDTH)

    def features(self, texts: Sequence[Codes]) -> Tensor:
        """What the head reads: a row a text."""
        texts = [codes[: POSITIONS - 2] for codes in texts]
        codes = torch.tensor(self.coder.numbers(texts))
        lengths = torch.tensor([len(codes) + 2 for codes in texts])
        filled = torch.arange(int(lengths.max())) < lengths[:, None]
        places = self.positions(filled.nonzero()[:, 1])
        states: Tensor = self.norm(
            self.words(codes // STYLES) + self.styles(codes % STYLES) + places
        )
        for layer in self.layers:
            states = layer(states, filled, pool=self.pools and layer is self.layers[-1])
        return states

    def forward(self, texts: Sequence[Codes]) -> Tensor:
        outputs: Tensor = self.head(self.features(texts))
        return outputs

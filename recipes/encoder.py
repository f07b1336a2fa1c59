"""The `neural` network in PyTorch, started from all-MiniLM-L6-v2."""

from collections.abc import Sequence
from pathlib import Path

import emoji
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from moodline.engines import heads
from moodline.text.emoji import plain_emoji
from moodline.text.tokens import STYLES, Codes, TokenCoder

BASE_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
WIDTH, INNER_WIDTH, LAYERS, ATTENTION_HEADS, POSITIONS = 384, 1536, 6, 12, 128
NORM_EPSILON = 1e-12
_LAYER_NAMES = {
    "query": "attention.self.query",
    "key": "attention.self.key",
    "value": "attention.self.value",
    "mix": "attention.output.dense",
    "attention_norm": "attention.output.LayerNorm",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
    "output_norm": "output.LayerNorm",
}


def _base_vocabulary() -> list[str]:
    return Path(hf_hub_download(BASE_MODEL, "vocab.txt")).read_text("utf-8").split("\n")[:-1]


def _emoji_names() -> dict[str, str]:
    """Each plain emoji's shortest name, which is the one without tone or gender."""
    longest_first = sorted(emoji.EMOJI_DATA.items(), key=lambda entry: -len(entry[1]["en"]))
    return {plain_emoji(sign): about["en"].strip(":") for sign, about in longest_first}


def build_vocabulary() -> list[str]:
    """The base model's ASCII tokens, and a token for each emoji."""
    kept = [token for token in _base_vocabulary() if token.isascii() or token in "£€"]
    kept = [token for token in kept if not token.startswith("[unused")]
    return kept + sorted(sign for sign in _emoji_names() if sign)


class Layer(nn.Module):
    """A BERT layer over unpadded tokens. Only attention sees the padded layout."""

    def __init__(self) -> None:
        super().__init__()
        self.query, self.key, self.value, self.mix = (nn.Linear(WIDTH, WIDTH) for _ in range(4))
        self.widen, self.narrow = nn.Linear(WIDTH, INNER_WIDTH), nn.Linear(INNER_WIDTH, WIDTH)
        self.attention_norm = nn.LayerNorm(WIDTH, NORM_EPSILON)
        self.output_norm = nn.LayerNorm(WIDTH, NORM_EPSILON)
        self.dropout = nn.Dropout(0.1)

    def forward(self, tokens: Tensor, filled: Tensor, pool: bool) -> Tensor:
        """With `pool`, a text's mean token is the only one computed: a row a text comes out."""
        places = filled.flatten().nonzero()[:, 0]

        def padded(rows: Tensor) -> Tensor:
            grid = rows.new_zeros(filled.numel(), WIDTH).index_copy_(0, places, rows)
            return grid.view(*filled.shape, WIDTH)

        def by_head(grid: Tensor) -> Tensor:
            return grid.view(len(filled), -1, ATTENTION_HEADS, WIDTH // ATTENTION_HEADS).transpose(
                1, 2
            )

        asking = padded(tokens).sum(1) / filled.sum(1, keepdim=True) if pool else tokens
        queries = self.query(asking)
        attended = functional.scaled_dot_product_attention(
            by_head(queries if pool else padded(queries)),
            by_head(padded(self.key(tokens))),
            by_head(padded(self.value(tokens))),
            filled[:, None, None, :],
        )
        attended = attended.transpose(1, 2).reshape(-1, WIDTH)
        mixed = self.mix(attended if pool else attended.index_select(0, places))
        states = self.attention_norm(asking + self.dropout(mixed))
        change = self.narrow(functional.gelu(self.widen(states)))
        return self.output_norm(states + self.dropout(change))


class Encoder(nn.Module):
    """Token codes in, one row of head outputs a text out."""

    def __init__(self, vocabulary: Sequence[str]) -> None:
        super().__init__()
        self.coder = TokenCoder(vocabulary)
        self.words = nn.Embedding(len(vocabulary), WIDTH, sparse=True)
        self.styles = nn.Embedding(STYLES, WIDTH)
        self.positions = nn.Embedding(POSITIONS, WIDTH)
        self.norm = nn.LayerNorm(WIDTH, NORM_EPSILON)
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        self.head = nn.Linear(WIDTH, heads.WIDTH)

    def forward(self, texts: Sequence[Codes]) -> Tensor:
        texts = [codes[: POSITIONS - 2] for codes in texts]
        codes = torch.tensor(self.coder.numbers(texts))
        lengths = torch.tensor([len(codes) + 2 for codes in texts])
        filled = torch.arange(int(lengths.max())) < lengths[:, None]
        places = self.positions(filled.nonzero()[:, 1])
        states = self.norm(self.words(codes // STYLES) + self.styles(codes % STYLES) + places)
        for layer in self.layers:
            states = layer(states, filled, pool=layer is self.layers[-1])
        return self.head(states)


@torch.no_grad()
def pretrained_encoder(vocabulary: Sequence[str]) -> Encoder:
    """An encoder with the base model's weights. An emoji starts as the mean of its name."""
    base = load_file(hf_hub_download(BASE_MODEL, "model.safetensors"))
    encoder = Encoder(vocabulary)
    for part in ("weight", "bias"):
        encoder.get_parameter(f"norm.{part}").copy_(base[f"embeddings.LayerNorm.{part}"])
        for layer in range(LAYERS):
            for ours, theirs in _LAYER_NAMES.items():
                weights = base[f"encoder.layer.{layer}.{theirs}.{part}"]
                encoder.get_parameter(f"layers.{layer}.{ours}.{part}").copy_(weights)
    encoder.positions.weight.copy_(base["embeddings.position_embeddings.weight"][:POSITIONS])
    encoder.styles.weight.copy_(base["embeddings.token_type_embeddings.weight"][0])

    base_vocabulary = _base_vocabulary()
    base_ids = {token: number for number, token in enumerate(base_vocabulary)}
    coder, names = TokenCoder(base_vocabulary), _emoji_names()
    for number, token in enumerate(vocabulary):
        if token in names:
            name = names[token].replace("_face", "").replace("face_with", "")
            ids = [ord(code) // STYLES for code in coder.codes(name)]
        else:
            ids = [base_ids[token]]
        encoder.words.weight[number] = base["embeddings.word_embeddings.weight"][ids].mean(0)
    encoder.head.weight.normal_(std=0.02)
    encoder.head.bias.zero_()
    encoder.head.bias[heads.EMOTION], encoder.head.bias[heads.FINE] = -2, -3.5
    return encoder

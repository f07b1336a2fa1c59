"""The encoders that training starts from: MiniLM's weights, with emoji added."""

import re
from collections.abc import Sequence
from pathlib import Path

import emoji
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor

from moodline.engines import heads
from moodline.text.emoji import plain_emoji
from moodline.text.tokens import STYLES, TokenCoder
from moodline.tuning.encoder import HEAD_WIDTH, POSITIONS, Encoder, Shape

BASE_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
_LAYERS = 6
_FILLER = re.compile("(?:_face|face_with|[_:])+")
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


def base_vocabulary() -> list[str]:
    return Path(hf_hub_download(BASE_MODEL, "vocab.txt")).read_text("utf-8").split("\n")[:-1]


def emoji_names() -> dict[str, str]:
    """Each plain emoji's shortest name, which is the one without tone or gender."""
    longest_first = sorted(emoji.EMOJI_DATA.items(), key=lambda entry: -len(entry[1]["en"]))
    return {
        plain_emoji(sign): _FILLER.sub(" ", about["en"]).strip() for sign, about in longest_first
    }


def build_vocabulary() -> list[str]:
    """The base model's ASCII tokens, and a token for each emoji."""
    kept = [token for token in base_vocabulary() if token.isascii() or token in "£€"]
    kept = [token for token in kept if not token.startswith("[unused")]
    return kept + sorted(sign for sign in emoji_names() if sign)


def weights_of(model: str) -> dict[str, Tensor]:
    return load_file(hf_hub_download(model, "model.safetensors"))


@torch.no_grad()
def without_words(
    base: dict[str, Tensor], coder: TokenCoder, layers: int, head_width: int = HEAD_WIDTH
) -> Encoder:
    """An encoder with a base model's first layers, and a new head. Its words are not yet set."""
    inner, width = base["encoder.layer.0.intermediate.dense.weight"].shape
    encoder = Encoder(coder, [Shape(inner, width, width, head_width)] * layers)
    for part in ("weight", "bias"):
        encoder.get_parameter(f"norm.{part}").copy_(base[f"embeddings.LayerNorm.{part}"])
        for layer in range(layers):
            for ours, theirs in _LAYER_NAMES.items():
                weights = base[f"encoder.layer.{layer}.{theirs}.{part}"]
                encoder.get_parameter(f"layers.{layer}.{ours}.{part}").copy_(weights)
    encoder.positions.weight.copy_(base["embeddings.position_embeddings.weight"][:POSITIONS])
    encoder.styles.weight.copy_(base["embeddings.token_type_embeddings.weight"][0])
    encoder.head.weight.normal_(std=0.02)
    encoder.head.bias.zero_()
    encoder.head.bias[heads.EMOTION], encoder.head.bias[heads.FINE] = -2, -3.5
    return encoder


@torch.no_grad()
def encoder_from(model: str, coder: TokenCoder, base_coder: TokenCoder, layers: int) -> Encoder:
    """An encoder with a base model's weights. An emoji starts as the mean of its name."""
    base = weights_of(model)
    encoder = without_words(base, coder, layers)
    base_ids = {token: number for number, token in enumerate(base_coder.vocabulary)}
    names = emoji_names()
    for number, token in enumerate(coder.vocabulary):
        if token in names:
            ids = [ord(code) // STYLES for code in base_coder.codes(names[token])]
        elif token in base_ids:
            ids = [base_ids[token]]
        else:
            ids = [ord(code) // STYLES for code in base_coder.codes(token)]
        encoder.words.weight[number] = base["embeddings.word_embeddings.weight"][ids].mean(0)
    return encoder


def pretrained_encoder(vocabulary: Sequence[str]) -> Encoder:
    """The English base model, for a vocabulary such as `build_vocabulary` gives."""
    return encoder_from(BASE_MODEL, TokenCoder(vocabulary), TokenCoder(base_vocabulary()), _LAYERS)

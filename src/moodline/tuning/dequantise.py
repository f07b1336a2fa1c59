"""Reading an int8 encoder back into PyTorch, so that no float weights need to ship."""

from pathlib import Path

import onnx
import torch
from onnx import numpy_helper
from torch import Tensor

from moodline.engines.model_folder import NETWORK_FILE, read_model
from moodline.errors import EngineError
from moodline.tuning.encoder import WIDTH, Encoder, Shape
from moodline.tuning.graph import MIDDLE_OF_4_BITS, SCALES, SMOOTHING, STEPS, TRANSPOSED


def dequantised(folder: Path) -> tuple[Encoder, int]:
    """The folder's encoder, and the bits in which its words were kept."""
    kept = {
        constant.name: torch.tensor(numpy_helper.to_array(constant))
        for constant in onnx.load(folder / NETWORK_FILE).graph.initializer
    }
    layers = [name.removesuffix("widen.bias") for name in kept if name.endswith(".widen.bias")]
    if not layers:
        raise EngineError("Only neural and multilingual can be fine-tuned in full.")
    shapes = [Shape(len(kept[f"{at}widen.bias"]), len(kept[f"{at}query.bias"])) for at in layers]
    encoder = Encoder(read_model(folder)[1], shapes)
    words = kept[f"words.weight{STEPS}"]
    word_bits = 8 * words.shape[1] // WIDTH
    if word_bits == 4:
        words = torch.cat([words // 16, words % 16], dim=1) - MIDDLE_OF_4_BITS
    kept["words.weight"] = words * kept[f"words.weight{SCALES}"]
    encoder.load_state_dict({name: _parameter(name, kept) for name in encoder.state_dict()})
    return encoder.eval(), word_bits


def _parameter(name: str, kept: dict[str, Tensor]) -> Tensor:
    if name in kept:
        return kept[name]
    if name + TRANSPOSED in kept:
        return kept[name + TRANSPOSED].T
    # Products of one input share the smoothing of the first of them.
    sharers = (
        name,
        name.replace("value", "key"),
        name.replace("value", "key").replace("key", "query"),
    )
    smoothing = next(kept[owner + SMOOTHING] for owner in sharers if owner + SMOOTHING in kept)
    return (kept[name + STEPS] * kept[name + SCALES]).T * smoothing

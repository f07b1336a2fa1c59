"""Writing a network as an int8 ONNX graph.

Every scale is static, so a text's result cannot depend on its batch. Products are written as
quantise, dequantise, multiply: ONNX Runtime fuses that into integer kernels on a processor, and
runs it in floats on a GPU.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from moodline.text.tokens import STYLES

# The endings of the constants in which a parameter is kept.
STEPS, SCALES, SMOOTHING, TRANSPOSED = "/steps", "/scales", "/smoothing", "/transposed"
MIDDLE_OF_4_BITS = 7.5

# Without VNNI, a processor adds two neighbouring products in 16 bits. They cannot saturate if
# the two weights' sizes sum to at most 128; 127 leaves room for rounding.
_PAIR_LIMIT = 127
_SMOOTHING = 0.85


class Graph:
    """Nodes from the input `codes` (texts × tokens) on. Methods return their output's name."""

    def __init__(self, model: nn.Module | None = None) -> None:
        """Constants take the names of `model`'s parameters, so that they can be read back."""
        self._names = {value: name for name, value in model.named_parameters()} if model else {}
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []
        self.states = self.outputs = self.features = ""

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        """An input is a node's name, or a value that becomes a constant."""
        names = [one if isinstance(one, str) else self._constant(one) for one in inputs]
        output = f"n{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def fused(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        return self.op(kind, *inputs, domain="com.microsoft", **attributes)

    def _constant(self, value: Any, owner: Tensor | None = None, part: str = "") -> str:
        """`owner` is the parameter of which the value is one `part`."""
        array = value.detach().numpy() if isinstance(value, Tensor) else np.asarray(value)
        owner = value if isinstance(value, nn.Parameter) else owner
        known = owner is not None and owner in self._names
        name = (
            self._names[cast(nn.Parameter, owner)] + part if known else f"c{len(self._constants)}"
        )
        self._constants.append(numpy_helper.from_array(array, name))
        return name

    def embed(self, words: Tensor, styles: Tensor, bits: int = 8) -> str:
        """Each code's word vector, kept in 8 or 4 `bits` with a scale a word, plus its style's."""
        ids, style = (self.op(kind, "codes", np.int32(STYLES)) for kind in ("Div", "Mod"))
        steps, scales = _int8_rows(words) if bits == 8 else _packed_rows(words)
        rows = self.op("Gather", self._constant(steps, words, STEPS), ids)
        if bits == 4:
            halves = [self.op(kind, rows, np.uint8(16)) for kind in ("Div", "Mod")]
            rows = self.op("Cast", self.op("Concat", *halves, axis=2), to=TensorProto.FLOAT)
            rows = self.op("Sub", rows, np.float32(MIDDLE_OF_4_BITS))
        else:
            rows = self.op("Cast", rows, to=TensorProto.FLOAT)
        scale = self.op("Gather", self._constant(scales, words, SCALES), ids)
        return self.op("Add", self.op("Mul", rows, scale), self.op("Gather", styles, style))

    def linear(self, name: str, layer: nn.Linear) -> str:
        weights = self._constant(layer.weight.T, layer.weight, TRANSPOSED)
        return self.op("Add", self.op("MatMul", name, weights), layer.bias)

    def int8_products(self, name: str, sample: Tensor, *layers: nn.Linear) -> list[str]:
        """`name` times each layer's weights, without its bias. `sample` holds typical inputs."""
        # Moving part of a loud channel's size into the weights leaves steps for quiet channels.
        loudest_weights = torch.cat([layer.weight for layer in layers]).abs().amax(0)
        loudest_inputs = sample.abs().amax(0).clamp(min=0.3)
        smoothing = loudest_weights ** (1 - _SMOOTHING) / loudest_inputs**_SMOOTHING
        smoothed = self.op("Mul", name, self._constant(smoothing, layers[0].weight, SMOOTHING))
        sample = sample * smoothing
        step, zero = activation_steps(sample)
        steps = self.op("QuantizeLinear", smoothed, step, zero)
        products = []
        for layer in layers:
            weights, scales = int8_weights(layer.weight.T / smoothing[:, None], sample)
            no_offset = torch.zeros(len(scales), dtype=torch.int8)
            kept = [
                self._constant(*pair)
                for pair in ((weights, layer.weight, STEPS), (scales, layer.weight, SCALES))
            ]
            factors = (
                self.op("DequantizeLinear", steps, step, zero),
                self.op("DequantizeLinear", *kept, no_offset, axis=1),
            )
            products.append(self.op("MatMul", *factors))
        return products

    def save(self, path: Path, probe: NDArray[np.float32] | None = None) -> None:
        """`probe` turns each token's `states` into the `salience` output."""
        given = {"outputs": self.outputs, "features": self.features, "states": self.states}
        ends = [
            helper.make_node("Identity", [node], [name]) for name, node in given.items() if node
        ]
        constants = list(self._constants)
        if probe is not None:
            ends.append(helper.make_node("MatMul", [self.states, "probe"], ["salience"]))
            constants.append(numpy_helper.from_array(probe, "probe"))
        graph = helper.make_graph(
            self._nodes + ends,
            "moodline",
            [helper.make_tensor_value_info("codes", TensorProto.INT32, ["texts", "tokens"])],
            [helper.make_tensor_value_info(end.output[0], TensorProto.FLOAT, None) for end in ends],
            constants,
        )
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        onnx.save(helper.make_model(graph, opset_imports=opsets, ir_version=8), path)


@contextmanager
def recorded_inputs(model: nn.Module) -> Iterator[Callable[[nn.Module], Tensor]]:
    """Gives the rows that each of the model's linear layers has received inside the block."""
    seen: dict[nn.Module, list[Tensor]] = {}

    def record(layer: nn.Module, inputs: tuple[Tensor]) -> None:
        seen.setdefault(layer, []).append(inputs[0].flatten(0, -2))

    layers = [layer for layer in model.modules() if isinstance(layer, nn.Linear)]
    hooks = [layer.register_forward_pre_hook(record) for layer in layers]
    yield lambda layer: torch.cat(seen[layer])
    for hook in hooks:
        hook.remove()


def _int8_rows(rows: Tensor) -> tuple[Tensor, Tensor]:
    scales = rows.abs().amax(1, keepdim=True) / 127
    return (rows / scales).round().to(torch.int8), scales


def _packed_rows(rows: Tensor) -> tuple[Tensor, Tensor]:
    """A row's two halves share its bytes. Each row takes the clipping that loses least."""

    def stepped(scales: Tensor) -> Tensor:
        return (rows / scales + MIDDLE_OF_4_BITS).round().clamp(0, 15)

    widest = rows.abs().amax(1, keepdim=True) / MIDDLE_OF_4_BITS
    choices = torch.stack([widest * share for share in (0.6, 0.7, 0.8, 0.9, 1)])
    losses = [((stepped(s) - MIDDLE_OF_4_BITS) * s - rows).square().sum(1) for s in choices]
    scales = choices[torch.stack(losses).argmin(0), torch.arange(len(rows))]
    high, low = stepped(scales).to(torch.uint8).chunk(2, dim=1)
    return high * 16 + low, scales


def activation_steps(sample: Tensor) -> tuple[np.float32, np.uint8]:
    """The step and zero point with which a byte spans the sample."""
    low = min(float(sample.min()), 0)
    step = (float(sample.max()) - low) / 255
    return np.float32(step), np.uint8(round(-low / step))


def int8_weights(weights: Tensor, sample: Tensor) -> tuple[Tensor, Tensor]:
    """Round row by row, letting later rows make up for each row's error (GPTQ)."""
    scales = weights.abs().view(-1, 2, weights.shape[1]).sum(1).amax(0) / _PAIR_LIMIT
    moments = (sample.T @ sample).double()
    moments += 0.01 * moments.diag().mean() * torch.eye(len(moments))
    spread = torch.linalg.cholesky(moments.inverse(), upper=True).float()
    exact = (weights / scales).contiguous()
    rounded = torch.empty_like(exact)
    for row in range(len(exact)):
        room = _PAIR_LIMIT + 1 - rounded[row - 1].abs() if row % 2 else torch.tensor(_PAIR_LIMIT)
        room = room.clamp(max=_PAIR_LIMIT)
        rounded[row] = exact[row].round().clamp(-room, room)
        error = (exact[row] - rounded[row]) / spread[row, row]
        exact[row + 1 :].addr_(spread[row, row + 1 :], error, alpha=-1)
    return rounded.to(torch.int8), scales

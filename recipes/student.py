"""The `fast` network: token embeddings, two convolutions and pooling. No attention."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from moodline.engines import heads
from moodline.text.tokens import STYLES, Codes, TokenCoder
from moodline.tuning.graph import Graph, activation_steps, int8_weights, recorded_inputs

WIDTH, _POOLED_WIDTH = 48, 160
# Each convolution reads a token, and the two that stand this far to either side of it.
_REACHES = (1, 3)

_Bytes = tuple[str, np.float32, np.uint8]
"""A graph's node of bytes, with their step and zero point."""


class Student(nn.Module):
    """Codes of equally long texts in, one row of head outputs a text out."""

    def __init__(self, vocabulary_size: int) -> None:
        super().__init__()
        self.words = nn.Embedding(vocabulary_size, WIDTH, sparse=True)
        self.styles = nn.Embedding(STYLES, WIDTH)
        self.convolutions = nn.ModuleList(nn.Linear(3 * WIDTH, WIDTH) for _ in _REACHES)
        self.mix = nn.Linear(2 * WIDTH, _POOLED_WIDTH)
        self.head = nn.Linear(_POOLED_WIDTH, heads.WIDTH)
        nn.init.zeros_(self.styles.weight)

    def levels(self, codes: Tensor) -> list[Tensor]:
        """The tokens' states before the convolutions, and after each."""
        found = [self.words(codes // STYLES) + self.styles(codes % STYLES)]
        for convolution, reach in zip(self.convolutions, _REACHES, strict=True):
            padded = functional.pad(found[-1], (0, 0, reach, reach))
            near = torch.cat([padded.narrow(1, at * reach, codes.shape[1]) for at in range(3)], 2)
            found.append(found[-1] + convolution(near).relu())
        return found

    def forward(self, codes: Tensor) -> Tensor:
        states = self.levels(codes)[-1]
        return self.head(self.mix(torch.cat([states.mean(1), states.max(1).values], 1)).relu())


def by_length(texts: Sequence[Codes], coder: TokenCoder) -> list[tuple[Tensor, Tensor]]:
    """Groups of equally long texts: their positions in `texts`, and their framed codes."""
    lengths = torch.tensor(list(map(len, texts)))
    groups = [(lengths == length).nonzero()[:, 0] for length in lengths.unique()]
    return [
        (rows, torch.tensor(coder.numbers([texts[at] for at in rows.tolist()])).view(len(rows), -1))
        for rows in groups
    ]


@torch.no_grad()
def student_graph(student: Student, coder: TokenCoder, sample: Sequence[Codes]) -> Graph:
    """`sample` holds typical texts, from which the int8 scales are set.

    Tokens' states stay bytes until they are pooled: in floats, moving them takes half the time.
    """
    with recorded_inputs(student) as inputs_of:
        seen = [student.levels(codes) for _, codes in by_length(sample, coder)]
    levels = [
        torch.cat([part.flatten(0, 1) for part in level]) for level in zip(*seen, strict=True)
    ]
    graph = Graph()

    def looked_up(table: Tensor, part_of_code: str) -> _Bytes:
        step, zero = activation_steps(table)
        steps = (table / step + zero).round().clamp(0, 255).to(torch.uint8)
        rows = graph.op(part_of_code, "codes", np.int32(STYLES))
        return graph.op("Gather", steps, rows), step, zero

    def added(one: _Bytes, other: _Bytes, typical: Tensor) -> _Bytes:
        step, zero = activation_steps(typical)
        return graph.fused("QLinearAdd", *one, *other, step, zero), step, zero

    words, styles = looked_up(student.words.weight, "Div"), looked_up(student.styles.weight, "Mod")
    states = added(words, styles, levels[0])
    for convolution, reach, level in zip(student.convolutions, _REACHES, levels[1:], strict=True):
        change = _convolved(graph, states, convolution, reach, inputs_of(convolution))
        states = added(states, change, level)
    graph.states = graph.op("DequantizeLinear", *states)
    pooled = [graph.op(kind, graph.states, axes=[1]) for kind in ("ReduceMean", "ReduceMax")]
    graph.features = graph.op("Concat", *pooled, axis=1)
    mixed = graph.op("Relu", graph.linear(graph.op("Flatten", graph.features), student.mix))
    graph.outputs = graph.linear(mixed, student.head)
    return graph


def _convolved(
    graph: Graph, states: _Bytes, layer: nn.Linear, reach: int, sample: Tensor
) -> _Bytes:
    """With a zero point of 0, rounding the result to bytes is also its ReLU."""
    name, input_step, input_zero = states
    weights, scales = int8_weights(layer.weight.T, sample)
    kernel = weights.view(3, WIDTH, WIDTH).permute(2, 1, 0).contiguous()
    bias = (layer.bias / scales / input_step).round().int()
    step, zero = activation_steps(layer(sample).relu())
    # ONNX Runtime convolves with channels last, so it drops both transposes.
    given = graph.op("Transpose", name, perm=[0, 2, 1]), input_step, input_zero
    factors = kernel, scales, torch.zeros(WIDTH, dtype=torch.int8)
    result = graph.op(
        "QLinearConv", *given, *factors, step, zero, bias, pads=[reach] * 2, dilations=[reach]
    )
    return graph.op("Transpose", result, perm=[0, 2, 1]), step, zero

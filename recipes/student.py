"""The `fast` network: token embeddings, two convolutions and pooling. No attention."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from moodline.engines import heads
from moodline.engines.network import same_lengths
from moodline.text.tokens import STYLES, Codes, TokenCoder
from moodline.tuning.graph import Graph, recorded_inputs

WIDTH, _POOLED_WIDTH = 64, 160
# The tokens that each convolution reads, from the one that it writes. They lean to the left,
# where a negation or a "but" stands.
_REACHES = ((-1, 0, 1), (-3, 0, 2))
_MARGIN = 3


class Student(nn.Module):
    """Codes of equally long texts in, one row of head outputs a text out."""

    def __init__(self, vocabulary_size: int) -> None:
        super().__init__()
        self.words = nn.Embedding(vocabulary_size, WIDTH, sparse=True)
        self.styles = nn.Embedding(STYLES, WIDTH)
        self.convolutions = nn.ModuleList(nn.Linear(len(r) * WIDTH, WIDTH) for r in _REACHES)
        self.mix = nn.Linear(2 * WIDTH, _POOLED_WIDTH)
        self.head = nn.Linear(_POOLED_WIDTH, heads.WIDTH)
        nn.init.zeros_(self.styles.weight)

    def forward(self, codes: Tensor) -> Tensor:
        states, length = self.words(codes // STYLES) + self.styles(codes % STYLES), codes.shape[1]
        for convolution, reach in zip(self.convolutions, _REACHES, strict=True):
            padded = functional.pad(states, (0, 0, _MARGIN, _MARGIN))
            near = torch.cat([padded.narrow(1, _MARGIN + step, length) for step in reach], 2)
            states = states + convolution(near).relu()
        return self.head(self.mix(torch.cat([states.max(1).values, states.mean(1)], 1)).relu())


def by_length(texts: Sequence[Codes], coder: TokenCoder) -> list[tuple[Tensor, Tensor]]:
    """Groups of equally long texts: their positions in `texts`, and their framed codes."""
    return [
        (
            torch.tensor(group),
            torch.tensor(coder.numbers([texts[at] for at in group])).view(len(group), -1),
        )
        for group in same_lengths(texts).values()
    ]


@torch.no_grad()
def student_graph(student: Student, coder: TokenCoder, sample: Sequence[Codes]) -> Graph:
    """`sample` holds typical texts, from which the int8 scales are set."""
    with recorded_inputs(student) as inputs_of:
        for _, codes in by_length(sample, coder):
            student(codes)
    graph = Graph()
    states = graph.embed(student.words.weight, student.styles.weight)
    for convolution, reach in zip(student.convolutions, _REACHES, strict=True):
        assert isinstance(convolution, nn.Linear)
        product = graph.int8_products(states, inputs_of(convolution), convolution, reach=reach)
        states = graph.op(
            "Add", states, graph.op("Relu", graph.op("Add", *product, convolution.bias))
        )
    pooled = [graph.op(kind, states, axes=[1], keepdims=0) for kind in ("ReduceMax", "ReduceMean")]
    mixed = graph.op("Relu", graph.linear(graph.op("Concat", *pooled, axis=1), student.mix))
    graph.features = graph.op(
        "Concat", *(graph.op("Unsqueeze", one, [1]) for one in pooled[::-1]), axis=1
    )
    graph.states, graph.outputs = states, graph.linear(mixed, student.head)
    return graph

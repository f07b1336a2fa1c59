"""An encoder as an ONNX graph of fused operators."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn

from moodline.text.tokens import Codes
from moodline.tuning.encoder import NORM_EPSILON, Encoder, Layer
from moodline.tuning.graph import Graph, recorded_inputs


@torch.no_grad()
def encoder_graph(encoder: Encoder, sample: Sequence[Codes], word_bits: int = 8) -> Graph:
    """`sample` holds typical texts, from which the int8 scales are set."""
    with recorded_inputs(encoder) as inputs_of:
        for start in range(0, len(sample), 64):
            encoder(sample[start : start + 64])
    graph = Graph(encoder)
    length = graph.op("Shape", "codes", start=1)
    places = graph.op("Slice", encoder.positions.weight, [0], length)
    states = graph.op(
        "Add", graph.embed(encoder.words.weight, encoder.styles.weight, word_bits), places
    )
    norm = encoder.norm
    states = graph.op("LayerNormalization", states, norm.weight, norm.bias, epsilon=NORM_EPSILON)
    means = []
    for number, layer in enumerate(encoder.layers):
        assert isinstance(layer, Layer)
        graph.states = states
        # Lower layers keep what a text is about, which the upper ones have traded for feeling.
        if number in (0, len(encoder.layers) // 2, len(encoder.layers) - 1):
            means.append(graph.op("ReduceMean", states, axes=[1]))
        pool = encoder.pools and layer is encoder.layers[-1]
        states = _layer(graph, layer, states, inputs_of, pool)
    if not encoder.pools:
        graph.outputs = graph.linear(states, encoder.head)
        return graph
    graph.outputs = graph.op("Squeeze", graph.linear(states, encoder.head), [1])
    graph.features = graph.op("Concat", *means, states, axis=1)
    return graph


def _layer(
    graph: Graph, layer: Layer, tokens: str, inputs_of: Callable[[nn.Module], Tensor], pool: bool
) -> str:
    def times(name: str, *linears: nn.Linear) -> list[str]:
        return graph.int8_products(name, inputs_of(linears[0]), *linears)

    def add_and_norm(name: str, linear: nn.Linear, skip: str, norm: nn.LayerNorm) -> str:
        # With Add, ONNX Runtime would fuse this into SkipLayerNormalization, which is slower.
        total = graph.op("Sum", *times(name, linear), linear.bias, skip)
        return graph.op("LayerNormalization", total, norm.weight, norm.bias, epsilon=NORM_EPSILON)

    if pool:
        asking = graph.op("ReduceMean", tokens, axes=[1])
        projected = times(asking, layer.query) + times(tokens, layer.key, layer.value)
    else:
        asking, projected = tokens, times(tokens, layer.query, layer.key, layer.value)
    biases = graph.op("Concat", layer.query.bias, layer.key.bias, layer.value.bias, axis=0)
    attended = graph.fused("MultiHeadAttention", *projected, biases, num_heads=layer.heads)
    states = add_and_norm(attended, layer.mix, asking, layer.attention_norm)
    widened = graph.fused("BiasGelu", *times(states, layer.widen), layer.widen.bias)
    return add_and_norm(widened, layer.narrow, states, layer.output_norm)

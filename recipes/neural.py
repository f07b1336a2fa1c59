"""Builds the `neural` engine: `python -m recipes.neural --data FOLDER`."""

import logging
from collections.abc import Sequence
from functools import partial

import torch

from moodline.engines.scoring import Numbers
from moodline.text.tokens import Codes
from recipes.command import parse_arguments
from recipes.encoder import WIDTH, build_vocabulary
from recipes.encoder_graph import encoder_graph
from recipes.fine_tune import fine_tune
from recipes.package import dev_scores, dev_sets, package

log = logging.getLogger(__name__)

_BATCH_TOKENS = 256


def main() -> None:
    data, work = parse_arguments("neural")
    vocabulary = build_vocabulary()
    encoder = fine_tune(data, vocabulary, work / "checkpoint.pt")
    graph_of = partial(encoder_graph, encoder)
    calibration = package(
        "neural", graph_of, WIDTH, _BATCH_TOKENS, vocabulary, data, work / "model"
    )

    @torch.no_grad()
    def float_outputs(texts: Sequence[Codes]) -> Numbers:
        batches = [encoder(texts[start : start + 48]) for start in range(0, len(texts), 48)]
        return torch.cat(batches).double().numpy()

    dev = dev_sets(float_outputs, encoder.coder, data)
    log.info("neural on dev, float32: %s", dev_scores(dev, calibration))


if __name__ == "__main__":
    main()

"""`train --full`: every weight of an encoder learns a user's labels."""

import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from moodline.engines import heads
from moodline.engines.learned import LearnedEngine
from moodline.engines.model_folder import NETWORK_FILE
from moodline.learning.adapting import Fit, Head, folds_of, salience_probe
from moodline.learning.deciding import calibrate
from moodline.learning.features import encoded
from moodline.learning.metrics import Marks
from moodline.text.passages import passages
from moodline.tuning.dequantise import dequantised
from moodline.tuning.encoder import WIDTH
from moodline.tuning.encoder_graph import encoder_graph
from moodline.tuning.steps import loss, optimisers_for, soft_labels, step_at_rate

EPOCHS = 4
_BATCH, _RATE, _WARM_UP = 24, 1.2e-4, 0.1
_CHECKED_ONE_IN, _SCALE_TEXTS = 8, 500
_KEEPING_WEIGHT = 0.25


def fine_tune(
    base: LearnedEngine,
    texts: Sequence[str],
    true: Marks,
    classes: list[str],
    several: bool,
    folder: Path,
    on_progress: Callable[[int], object],
) -> Fit:
    """Writes the new encoder into `folder`. An eighth of the texts calibrate it, unlearned.

    The encoder also goes on learning its own first outputs, so that sentiment stays sound.
    """
    torch.manual_seed(0)
    encoder, word_bits = dequantised(base.folder)
    cut = [passages(text, base.coder) for text in texts]
    is_checked = folds_of(true, _CHECKED_ONE_IN) == 0
    owners = [row for row in np.flatnonzero(~is_checked) for _ in cut[row]]
    codes = [passage for row in np.flatnonzero(~is_checked) for passage in cut[row]]
    targets = torch.tensor(true[owners]).float()
    kept = soft_labels(torch.tensor(base.network.outputs(codes)).float())
    head = nn.Linear(WIDTH, len(classes))
    optimisers = optimisers_for(encoder.train(), _RATE, *head.parameters())
    label_loss = (
        functional.binary_cross_entropy_with_logits if several else functional.cross_entropy
    )

    batches = [
        batch for _ in range(EPOCHS) for batch in torch.split(torch.randperm(len(codes)), _BATCH)
    ]
    for step, batch in enumerate(batches):
        features = encoder.features([codes[row] for row in batch])
        own = label_loss(head(features), targets[batch], reduction="sum") / len(batch)
        weight = torch.full_like(kept[batch], _KEEPING_WEIGHT)
        weight[:, heads.EMOTION] = weight[:, heads.INTENSITY] = 0
        torch.autograd.backward(own + loss(encoder.head(features), kept[batch], weight))
        done = (step + 1) / len(batches)
        step_at_rate(optimisers, min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP)))
        on_progress(int(done * len(texts)) - int(step / len(batches) * len(texts)))

    shutil.copytree(base.folder, folder, ignore=shutil.ignore_patterns(NETWORK_FILE))
    sample = [codes[row] for row in torch.randperm(len(codes))[:_SCALE_TEXTS]]
    encoder_graph(encoder.eval(), sample, word_bits).save(folder / NETWORK_FILE)
    tuned, checked = LearnedEngine(folder, base.options), np.flatnonzero(is_checked).tolist()
    probed = np.flatnonzero(~is_checked)[:_SCALE_TEXTS]
    _, rows, states = encoded(tuned, [texts[row] for row in [*checked, *probed]])
    # The head reads the last layer, which ends each row.
    weights = np.pad(head.weight.detach().double().numpy().T, [(rows.shape[1] - WIDTH, 0), (0, 0)])
    bias = head.bias.detach().double().numpy()
    scores = rows @ weights + bias
    calibrated = calibrate(scores[: len(checked)], true[checked], classes, several)
    made = Head([], weights, bias, salience_probe(states, scores), calibrated)
    return Fit(made, checked, calibrated.answers(scores[: len(checked)]))

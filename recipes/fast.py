"""Builds the `fast` engine: `python -m recipes.fast --data FOLDER`."""

import logging
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from moodline.engines import heads
from moodline.engines.model_folder import SHIPPED_WEIGHTS, read_model
from moodline.text.passages import LONGEST_WHOLE_TEXT
from moodline.text.tokens import TokenCoder
from moodline.tuning.steps import loss, step_at_rate
from recipes.checkpoint import Checkpoint
from recipes.command import parse_arguments, teacher_in
from recipes.encoder import pretrained_encoder
from recipes.package import package
from recipes.student import WIDTH, Student, by_length, student_graph
from recipes.vocabulary import tweet_words

log = logging.getLogger(__name__)

_UNLABELLED, _MORE_WORDS = 100_000, 10_000
_EPOCHS, _BATCH, _RATE, _WORD_RATE = 7, 128, 3e-3, 6e-3
_LABELS_SHARE = 0.5  # Of a target, where a text has a label as well as the teacher's answer.
_BATCH_TOKENS = 2048


@torch.no_grad()
def _new_student(vocabulary: Sequence[str]) -> Student:
    """Its words start as the main components of the base model's, so rare ones mean something."""
    words = pretrained_encoder(vocabulary).words.weight
    components = (words - words.mean(0)) @ torch.pca_lowrank(words, WIDTH, niter=5)[2]
    student = Student(len(vocabulary))
    student.words.weight.copy_(0.4 * components / components.std())
    return student


def _distil(
    student: Student, groups: list[tuple[Tensor, Tensor]], targets: Tensor, checkpoint: Path
) -> None:
    dense = [value for name, value in student.named_parameters() if name != "words.weight"]
    optimisers = [
        torch.optim.AdamW(dense, _RATE, fused=True),
        torch.optim.SparseAdam([student.words.weight], _WORD_RATE),
    ]
    progress = Checkpoint(checkpoint, [student, *optimisers])
    seed = torch.initial_seed()
    for epoch in range(progress.resume()[0], _EPOCHS):
        torch.manual_seed(seed + epoch)
        batches = [
            (rows[picked], codes[picked])
            for rows, codes in groups
            for picked in torch.randperm(len(rows)).split(_BATCH)
        ]
        losses = []
        for step, at in enumerate(torch.randperm(len(batches)).tolist()):
            rows, codes = batches[at]
            weight = torch.full((len(rows), heads.WIDTH), len(rows) / _BATCH)
            weight[:, heads.INTENSITY] *= targets[rows, heads.EMOTION]
            batch_loss = loss(student(codes), targets[rows], weight)
            batch_loss.backward()
            step_at_rate(optimisers, 1 - (epoch + step / len(batches)) / _EPOCHS)
            losses.append(batch_loss.item())
        log.info("epoch %d, loss %.3f", epoch, np.mean(losses))
        progress.save(epoch + 1, 0)


def main() -> None:
    data, work = parse_arguments("fast")
    coder = read_model(SHIPPED_WEIGHTS / "neural")[1]
    # A word costs a few bytes here, and one that is whole needs no splitting and no further tokens.
    more = tweet_words(data.corpora, coder, _MORE_WORDS, fewest_sources=2)
    coder = TokenCoder([*coder.vocabulary, *more], coder.alike)
    examples = data.epoch(1) + data.epoch(2) + data.unlabelled(_UNLABELLED)
    targets = teacher_in(work).targets([example.text for example in examples])
    for target, example in zip(targets.numpy(), examples, strict=True):
        target += example.weight.clip(max=1) * (example.target - target) * _LABELS_SHARE
    texts = [coder.codes(example.text)[:LONGEST_WHOLE_TEXT] for example in examples]

    torch.manual_seed(data.seed)
    student = _new_student(coder.vocabulary)
    _distil(student, by_length(texts, coder), targets, work / "checkpoint.pt")
    graph_of = partial(student_graph, student.eval(), coder)
    package("fast", graph_of, coder, _BATCH_TOKENS, data, work / "model")


if __name__ == "__main__":
    main()

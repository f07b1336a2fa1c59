"""Builds the `fast` engine from the shipped `neural`: `python -m recipes.fast --data FOLDER`."""

import logging
import random
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from moodline.engines import heads
from moodline.engines.model_folder import NETWORK_FILE, read_model
from moodline.engines.network import Network
from moodline.engines.registry import SHIPPED_WEIGHTS
from moodline.text.passages import LONGEST_WHOLE_TEXT
from moodline.text.tokens import Codes, TokenCoder
from recipes.checkpoint import Checkpoint, save_whole
from recipes.command import parse_arguments
from recipes.encoder import pretrained_encoder
from recipes.examples import Example, as_written
from recipes.fine_tune import loss, step_at_rate
from recipes.package import package
from recipes.student import WIDTH, Student, by_length, student_graph
from recipes.training_data import FINISHING_EPOCH, UNLABELLED, TrainingData

log = logging.getLogger(__name__)

_UNLABELLED_TEXTS = 100_000
_SHARD_TEXTS = 20_000
_EPOCHS, _BATCH, _RATE, _WORD_RATE = 6, 128, 3e-3, 6e-3
_BATCH_TOKENS = 1024


def _examples(data: TrainingData) -> list[Example]:
    """The teacher's own training examples, and unlabelled tweets."""
    chance = random.Random(data.seed)
    tweets = [row["text"] for row in data.corpora.rows(UNLABELLED)[:_UNLABELLED_TEXTS]]
    unlabelled = [Example(as_written(text, chance), "") for text in tweets if data.allows(text)]
    return data.epoch(1) + data.epoch(FINISHING_EPOCH) + unlabelled


def _teacher_targets(teacher: Network, texts: Sequence[Codes], folder: Path) -> Tensor:
    """The teacher's soft labels, kept in shards so that a stopped run goes on."""
    shards = []
    for start in range(0, len(texts), _SHARD_TEXTS):
        path = folder / f"soft-labels-{start}.pt"
        if not path.exists():
            save_whole(torch.tensor(teacher.outputs(texts[start : start + _SHARD_TEXTS])), path)
            log.info("labelled the shard at text %d of %d", start, len(texts))
        shards.append(torch.load(path).float())
    outputs = torch.cat(shards)
    targets = outputs.sigmoid()
    targets[:, heads.SENTIMENT] = outputs[:, heads.SENTIMENT].softmax(1)
    targets[:, heads.VALENCE] = outputs[:, heads.VALENCE].tanh()
    return targets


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
    settings, vocabulary = read_model(SHIPPED_WEIGHTS / "neural")
    coder = TokenCoder(vocabulary)
    teacher = Network(SHIPPED_WEIGHTS / "neural" / NETWORK_FILE, coder, settings.batch_tokens)
    work = work / f"from-{settings.version}"
    work.mkdir(exist_ok=True)
    texts = [coder.codes(example.text)[:LONGEST_WHOLE_TEXT] for example in _examples(data)]
    row_of = {codes: row for row, codes in enumerate(dict.fromkeys(texts))}
    targets = _teacher_targets(teacher, list(row_of), work)[[row_of[codes] for codes in texts]]

    torch.manual_seed(data.seed)
    student = _new_student(vocabulary)
    _distil(student, by_length(texts, coder), targets, work / "checkpoint.pt")
    graph_of = partial(student_graph, student.eval(), coder)
    package("fast", graph_of, WIDTH, _BATCH_TOKENS, vocabulary, data, work.with_name("model"))


if __name__ == "__main__":
    main()

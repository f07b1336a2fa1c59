"""Trained models' soft labels, for another model to learn."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
import torch
from torch import Tensor

from moodline.engines import heads
from moodline.engines.model_folder import NETWORK_FILE, read_model
from moodline.engines.network import Network
from moodline.text.passages import LONGEST_WHOLE_TEXT
from moodline.text.tokens import Codes, TokenCoder
from moodline.tuning.steps import soft_labels
from recipes.checkpoint import save_whole
from recipes.examples import Example

log = logging.getLogger(__name__)

_SHARD_TEXTS, _BATCH_TOKENS = 10_000, 512


class Teacher(ABC):
    @abstractmethod
    def outputs(self, texts: Sequence[str]) -> Tensor:
        """A row of head outputs a text."""

    def targets(self, texts: Sequence[str]) -> Tensor:
        """A row of soft labels a text."""
        return soft_labels(self.outputs(texts))

    def teach(self, examples: Sequence[Example], share: float) -> list[Example]:
        """Soft labels take `share` of each known output's weight, and fill in for unknown ones."""
        taught = []
        targets = self.targets([example.text for example in examples]).numpy()
        for example, target in zip(examples, targets, strict=True):
            weight = np.full_like(target, share if example.weight.any() else 1)
            weight[heads.INTENSITY] *= target[heads.EMOTION]
            soft = Example(example.text, "model", target, weight)
            taught.append(replace(example, weight=example.weight * (1 - share), taught=soft))
        return taught


class SavedNetwork(Teacher):
    """Its outputs are kept in the folder `shards`, so that no text is run twice."""

    def __init__(self, path: Path, coder: TokenCoder, shards: Path) -> None:
        self._coder, self._shards = coder, shards
        self._network = Network(path, coder, _BATCH_TOKENS)
        shards.mkdir(parents=True, exist_ok=True)
        self._outputs: dict[Codes, np.ndarray] = {}
        for shard in shards.glob("*.pt"):
            texts, outputs = torch.load(shard)
            self._outputs.update(zip(texts, outputs.numpy(), strict=True))

    @classmethod
    def in_folder(cls, folder: Path, work: Path) -> Self:
        settings, coder = read_model(folder)
        return cls(folder / NETWORK_FILE, coder, work / f"from-{settings.version}")

    def outputs(self, texts: Sequence[str]) -> Tensor:
        coded = [self._coder.codes(text)[:LONGEST_WHOLE_TEXT] for text in texts]
        new = [codes for codes in dict.fromkeys(coded) if codes not in self._outputs]
        for start in range(0, len(new), _SHARD_TEXTS):
            log.info("labelling from text %d of %d", start, len(new))
            shard = new[start : start + _SHARD_TEXTS]
            found = torch.tensor(self._network.outputs(shard)).float()
            save_whole((shard, found), self._shards / f"{len(self._outputs)}.pt")
            self._outputs.update(zip(shard, found.numpy(), strict=True))
        return torch.tensor(np.stack([self._outputs[codes] for codes in coded]))


@dataclass
class Blend(Teacher):
    """Two teachers' outputs, averaged. `shares` has the second's share of each output."""

    first: Teacher
    second: Teacher
    shares: Tensor

    def outputs(self, texts: Sequence[str]) -> Tensor:
        return self.first.outputs(texts).lerp(self.second.outputs(texts), self.shares)

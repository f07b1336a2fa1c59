"""A trained model's soft labels, for another model to learn."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from moodline.engines import heads
from moodline.engines.model_folder import NETWORK_FILE, read_model
from moodline.engines.network import Network
from moodline.text.passages import LONGEST_WHOLE_TEXT
from moodline.text.tokens import Codes
from moodline.tuning.steps import soft_labels
from recipes.checkpoint import save_whole
from recipes.examples import Example

log = logging.getLogger(__name__)

_SHARD_TEXTS = 20_000


class Teacher:
    """Its outputs are kept under `work`, so that no text is run twice."""

    def __init__(self, folder: Path, work: Path) -> None:
        settings, self.coder = read_model(folder)
        self._network = Network(folder / NETWORK_FILE, self.coder, settings.batch_tokens)
        self._shards = work / f"from-{settings.version}"
        self._shards.mkdir(parents=True, exist_ok=True)
        self._outputs: dict[Codes, np.ndarray] = {}
        for path in self._shards.glob("*.pt"):
            texts, outputs = torch.load(path)
            self._outputs.update(zip(texts, outputs.numpy(), strict=True))

    def targets(self, texts: Sequence[str]) -> torch.Tensor:
        """A row of soft labels a text."""
        coded = [self.coder.codes(text)[:LONGEST_WHOLE_TEXT] for text in texts]
        new = [codes for codes in dict.fromkeys(coded) if codes not in self._outputs]
        for start in range(0, len(new), _SHARD_TEXTS):
            log.info("labelling from text %d of %d", start, len(new))
            shard = new[start : start + _SHARD_TEXTS]
            found = torch.tensor(self._network.outputs(shard)).float()
            save_whole((shard, found), self._shards / f"{len(self._outputs)}.pt")
            self._outputs.update(zip(shard, found.numpy(), strict=True))
        return soft_labels(torch.tensor(np.stack([self._outputs[codes] for codes in coded])))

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

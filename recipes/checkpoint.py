"""Keeping a training run's state, so that a stopped run goes on."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch


@dataclass
class Checkpoint:
    """The file that holds a model's and its optimisers' state."""

    path: Path
    parts: Sequence[torch.nn.Module | torch.optim.Optimizer]

    def resume(self) -> tuple[int, int]:
        """Restore the parts, if there is a checkpoint. Gives the next epoch and step."""
        if not self.path.exists():
            return 0, 0
        done, states = torch.load(self.path)
        for part, state in zip(self.parts, states, strict=True):
            part.load_state_dict(state)
        return done

    def save(self, epoch: int, step: int) -> None:
        save_whole(((epoch, step), [part.state_dict() for part in self.parts]), self.path)


def save_whole(value: Any, path: Path) -> None:
    unfinished = path.with_suffix(".part")
    torch.save(value, unfinished)
    unfinished.replace(path)

"""The options that choose an engine and how it runs."""

from dataclasses import dataclass

from moodline.cli import common
from moodline.cli.option_groups import option_group
from moodline.engines.engine import Engine
from moodline.engines.registry import DEFAULT_ENGINE, load


@dataclass(frozen=True)
class EngineOptions:
    engine: common.EngineName = DEFAULT_ENGINE
    weights: common.Weights = None
    lexicon: common.Lexicons = None
    translate: common.Translate = None
    threads: common.Threads = None
    device: common.Device = "cpu"

    @property
    def is_chosen(self) -> bool:
        return self.engine != DEFAULT_ENGINE

    def load(self) -> Engine:
        return load(
            self.engine, threads=self.threads, device=self.device, weights=self.weights,
            lexicon=self.lexicon or (), translate=self.translate,
        )  # fmt: skip


with_engine_options = option_group("engine", EngineOptions)

"""The options that choose an engine and how it runs."""

from dataclasses import dataclass
from typing import Annotated

import typer

from moodline.cli import common
from moodline.cli.option_groups import option_group
from moodline.engines.engine import Engine
from moodline.engines.registry import DEFAULT_ENGINE, load


@dataclass(frozen=True, kw_only=True)
class _Running:
    weights: common.Weights = None
    lexicon: common.Lexicons = None
    translate: common.Translate = None
    threads: common.Threads = None
    device: common.Device = "cpu"

    def _load(self, engine: str) -> Engine:
        return load(
            engine, threads=self.threads, device=self.device, weights=self.weights,
            lexicon=self.lexicon or (), translate=self.translate,
        )  # fmt: skip


@dataclass(frozen=True)
class EngineOptions(_Running):
    engine: common.EngineName = DEFAULT_ENGINE

    @property
    def is_chosen(self) -> bool:
        return self.engine != DEFAULT_ENGINE

    def load(self) -> Engine:
        return self._load(self.engine)


@dataclass(frozen=True)
class SeveralEngines(_Running):
    engine: Annotated[
        list[str] | None,
        typer.Option(
            "--engine",
            "-e",
            help="An engine, a model folder or hf:OWNER/MODEL. Repeat it to compare several.  "
            f"[default: {DEFAULT_ENGINE}]",
        ),
    ] = None

    def load(self) -> list[Engine]:
        return list(map(self._load, self.engine or [DEFAULT_ENGINE]))


with_engine_options = option_group("engine", EngineOptions)
with_several_engines = option_group("engines", SeveralEngines)

"""The engines that the operator offers. A request can name no other."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

from moodline.analyses import Analyses
from moodline.api import analyze_batch
from moodline.engines.engine import Engine
from moodline.engines.registry import ENGINES, HUB_PREFIX, installed_engines, load
from moodline.errors import EngineError
from moodline.sinks.json_objects import json_objects
from moodline.web.batching import Batcher


class Asked(NamedTuple):
    """An offered engine's name, and the fields that are wanted beyond the usual."""

    engine: str
    explain: bool = False
    fine: bool = False
    opinions: bool = False


class Engines:
    """Those that were chosen, loaded at once; or else all that are installed, on first use."""

    def __init__(self, chosen: Sequence[str] = (), lexicons: Sequence[Path] = ()) -> None:
        installed = installed_engines()
        self.has_parser = "rules" in installed
        self._lexicons = lexicons
        self._sources = _named(chosen) or {name: name for name in installed}
        self._loading = {name: Lock() for name in self._sources}
        self._loaded: dict[tuple[str, bool], Engine] = {}
        self._batchers: dict[Asked, Batcher[str | None, Any]] = {}
        self.names = list(self._sources)
        self.default = self.names[0]
        # A wrong model or lexicon must stop the start, not the first request.
        for name in self.names if chosen else [self.default]:
            self.analyses(Asked(name, opinions=bool(lexicons)), ["Good to see you."])

    def about(self, name: str) -> str:
        return ENGINES.get(self._sources[name], "A model that this server was started with.")

    def offered(self, name: str | None) -> str:
        if name is not None and name not in self._sources:
            raise EngineError(
                f"This server has no engine named {name[:60]!r}. Choose {', '.join(self.names)}."
            )
        return self.default if name is None else name

    def continuing(self, used: Sequence[str], labels: Sequence[str]) -> str:
        """The engine for more posts of a collection, so that they compare with its others."""
        if self.default == "auto" and set(used) <= {"neural", "multilingual"}:
            return self.default
        if offered := [name for name in used if name in self._sources]:
            return offered[0]
        if used and set(labels) != set(self.get().labels):
            raise EngineError(
                f"These posts have the labels of {used[0]}, which this server does not offer. "
                "Start it with that --engine."
            )
        return self.default

    def get(self, name: str | None = None, opinions: bool = False) -> Engine:
        """Blocks while the engine loads. Lexicons go only to what reads them."""
        name = self.offered(name)
        if (name, opinions) not in self._loaded:
            with self._loading[name]:
                engine = load(self._sources[name])
                if self._lexicons and (engine.reads_lexicons or opinions):
                    engine = load(self._sources[name], lexicon=self._lexicons)
                self._loaded[name, opinions] = engine
        return self._loaded[name, opinions]

    def analyses(self, asked: Asked, texts: Sequence[str | None]) -> Analyses:
        engine = self.get(asked.engine, asked.opinions)
        return analyze_batch(
            engine, texts, explain=asked.explain, fine=asked.fine, opinions=asked.opinions
        )

    def objects(self, asked: Asked, texts: Sequence[str | None]) -> list[Any]:
        return json_objects(self.analyses(asked, texts))

    def batcher(self, asked: Asked) -> Batcher[str | None, Any]:
        if asked not in self._batchers:
            self._batchers[asked] = Batcher(partial(self.objects, asked))
        return self._batchers[asked]


def _named(chosen: Sequence[str]) -> dict[str, str]:
    """A model folder goes by the name in its results, so that no request holds a path."""
    sources: dict[str, str] = {}
    for source in chosen:
        name = source if source in ENGINES or source.startswith(HUB_PREFIX) else load(source).name
        if sources.setdefault(name, source) != source:
            raise EngineError(f"{sources[name]} and {source} are both named {name}. Offer one.")
    return sources

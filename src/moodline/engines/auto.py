"""The default engine: each text goes to the transformer that reads its language."""

from functools import cached_property

from moodline.analyses import Column, merge
from moodline.engines.engine import Engine, Options, Request
from moodline.engines.learned import LearnedEngine
from moodline.engines.model_folder import SHIPPED_WEIGHTS, Settings, read_settings
from moodline.text.language import ENGLISH


class AutoEngine(Engine):
    """Each result names the engine that gave it. `multilingual` loads when it is first needed."""

    name = "auto"
    is_light = False

    def __init__(self, options: Options) -> None:
        self.options = options
        self._english = LearnedEngine(SHIPPED_WEIGHTS / "neural", options)
        other = read_settings(SHIPPED_WEIGHTS / "multilingual", Settings)
        self.languages = frozenset(other.languages)
        self.model = f"{self._english.model}+{other.version}"

    @cached_property
    def _others(self) -> Engine:
        return LearnedEngine(SHIPPED_WEIGHTS / "multilingual", self.options)

    def answer(self, request: Request) -> dict[str, Column]:
        rows: dict[Engine, list[int]] = {}
        for row, language in enumerate(request.languages):
            rows.setdefault(self._english if language == ENGLISH else self._others, []).append(row)
        parts = [(own, engine.every_field(request.only(own))) for engine, own in rows.items()]
        return merge(parts, len(request.texts))

"""The default engine: each text goes to the transformer that reads its language."""

from moodline.analyses import Column
from moodline.engines.engine import Engine, Options, Request
from moodline.engines.learned import LearnedEngine
from moodline.engines.model_folder import SHIPPED_WEIGHTS


class AutoEngine(Engine):
    name = "auto"

    def __init__(self, options: Options) -> None:
        self._english = LearnedEngine(SHIPPED_WEIGHTS / "neural", options)
        self.model = self._english.model

    def answer(self, request: Request) -> dict[str, Column]:
        return self._english.every_field(request)

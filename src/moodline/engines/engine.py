"""What every engine does."""

import os
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from moodline.analyses import Analyses, Column, Grid, merge
from moodline.analysis import has_text
from moodline.errors import InputError
from moodline.labels import EMOTIONS, FINE_EMOTIONS, SENTIMENTS
from moodline.text.language import ENGLISH, language_of

BATCH_TEXTS = 2048
LONGEST_TEXT = 10_000_000


@dataclass(frozen=True)
class Options:
    """How an engine was asked for. `moodline.load` describes each."""

    threads: int | None = None
    device: str = "cpu"
    weights: str | None = None
    lexicons: tuple[Path, ...] = ()
    translate: str | None = None

    @property
    def cores(self) -> int:
        return self.threads or usable_cores()


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Request(NamedTuple):
    """Texts that are not blank, each in a language that the engine reads."""

    texts: list[str]
    languages: list[str]
    explain: bool = False
    fine: bool = False

    def only(self, rows: Sequence[int]) -> "Request":
        texts, languages = [self.texts[r] for r in rows], [self.languages[r] for r in rows]
        return self._replace(texts=texts, languages=languages)


class Engine(ABC):
    """A batch of texts in, a batch of analyses out. Safe across threads, forks and pickling."""

    name: str
    model: str
    labels: tuple[str, ...] = EMOTIONS
    """What `emotion` can be besides neutral. Empty for an engine that gives only sentiment."""
    languages: frozenset[str] = frozenset({ENGLISH})
    reads_lexicons = False
    is_light = True
    """Python does most of its work, so it takes more processes, not threads, to fill the cores."""
    options = Options()
    reload: tuple[Any, ...] = ()
    """The call that loads it again in another process. The registry sets it."""

    @abstractmethod
    def answer(self, request: Request) -> dict[str, Column]:
        """A column for each field that the engine can give, with a row a text.

        A text's result never depends on the others in the request.
        """

    def analyze(
        self, texts: Sequence[str | None], *, explain: bool = False, fine: bool = False
    ) -> Analyses:
        """Analyse one batch. A text in a language that it cannot read gets only `language`."""
        if (longest := max(map(len, filter(None, texts)), default=0)) > LONGEST_TEXT:
            raise InputError(f"A text has {longest:,} characters; the limit is {LONGEST_TEXT:,}.")
        languages = [language_of(text) if has_text(text) else None for text in texts]
        rows = [row for row, language in enumerate(languages) if language in self.languages]
        read = [str(texts[row]) for row in rows], [str(languages[row]) for row in rows]
        columns = merge([(rows, self.every_field(Request(*read, explain, fine)))], len(texts))
        return Analyses(list(texts), columns | {"language": languages})

    def every_field(self, request: Request) -> dict[str, Column]:
        """The answer in the fields' order, with nulls for what the engine cannot give."""
        length = len(request.texts)

        def nulls(names: tuple[str, ...] | None = None) -> Column:
            return [None] * length if names is None else Grid.empty(names, length)

        keys = dict.fromkeys(("scores", "shares", "intensity"), self.labels)
        keys |= {"sentiment_scores": SENTIMENTS, "fine": FINE_EMOTIONS}
        fields = ["emotion", "emotions", "scores", "shares", "intensity", "sentiment"]
        fields += ["sentiment_scores", "valence", "surety", "engine", "model", "language"]
        fields += ["fine"] * request.fine + ["evidence"] * request.explain
        given = {"engine": [self.name] * length, "model": [self.model] * length}
        columns: dict[str, Column] = given | (self.answer(request) if length else {})
        return {
            name: columns[name] if name in columns else nulls(keys.get(name)) for name in fields
        }

    def __reduce__(self) -> tuple[Any, ...]:
        return self.reload

    def __repr__(self) -> str:
        return f"<moodline engine {self.name}, model {self.model}>"

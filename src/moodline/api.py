"""`moodline.analyze`: whatever holds the texts goes in, analyses come out."""

import sys
from collections.abc import Iterable, Mapping
from itertools import islice
from numbers import Number
from os import PathLike
from typing import Any, overload

from moodline.analyses import Analyses
from moodline.analysis import Analysis
from moodline.engines.engine import BATCH_TEXTS, Engine
from moodline.engines.registry import DEFAULT_ENGINE, load

EngineChoice = str | PathLike[str] | Engine


@overload
def analyze(
    texts: str | None, *, engine: EngineChoice = ..., explain: bool = ..., fine: bool = ...
) -> Analysis: ...
@overload
def analyze(
    texts: Iterable[Any], *, engine: EngineChoice = ..., explain: bool = ..., fine: bool = ...
) -> Analyses: ...
def analyze(
    texts: Any, *, engine: EngineChoice = DEFAULT_ENGINE, explain: bool = False, fine: bool = False
) -> Analysis | Analyses:
    """Find the emotions and sentiment of one text, or of many.

    Args:
        texts: A string, or any iterable or pandas, Polars or Arrow column of strings.
            A missing or blank text keeps its row, with None in every field.
        engine: An engine's name, a model folder, or what `load` returned.
        explain: Also give `evidence`, the words that drove each emotion.
        fine: Also give `fine`, those of 27 finer emotions that are present.

    Returns:
        An `Analysis` for a string; `Analyses`, in the same order, for many.
    """
    loaded = engine if isinstance(engine, Engine) else load(engine)
    if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
        return loaded.analyze([_as_text(texts)], explain=explain, fine=fine)[0]
    if isinstance(texts, Mapping) or len(getattr(texts, "shape", ())) > 1:
        raise TypeError(
            f"Expected texts, not a whole {type(texts).__name__}. Pass one column: table['text']."
        )
    remaining = map(_as_text, texts)
    parts: list[Analyses] = []
    while (batch := list(islice(remaining, BATCH_TEXTS))) or not parts:
        parts.append(loaded.analyze(batch, explain=explain, fine=fine))
    pandas = sys.modules.get("pandas")
    return Analyses.join(
        parts, texts.index if pandas and isinstance(texts, pandas.Series) else None
    )


def _as_text(value: Any) -> str | None:
    if hasattr(value, "as_py"):
        value = value.as_py()
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, Number):
        return str(value) if value == value else None
    pandas = sys.modules.get("pandas")
    if pandas and pandas.isna(value) is True:
        return None
    raise TypeError(f"A text must be a string, not {type(value).__name__}: {value!r:.60}")

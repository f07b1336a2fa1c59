"""`moodline.analyze`: whatever holds the texts goes in, analyses come out."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import islice
from numbers import Number
from os import PathLike
from typing import Any, overload

from moodline.analyses import Analyses, merge
from moodline.analysis import Analysis
from moodline.engines.engine import BATCH_TEXTS, Engine
from moodline.engines.registry import DEFAULT_ENGINE, load
from moodline.errors import EngineError
from moodline.extras import needs_extra
from moodline.text.language import ENGLISH

EngineChoice = str | PathLike[str] | Engine


@overload
def analyze(
    texts: str | None,
    *,
    engine: EngineChoice = ...,
    explain: bool = ...,
    fine: bool = ...,
    opinions: bool = ...,
) -> Analysis: ...
@overload
def analyze(
    texts: Iterable[Any],
    *,
    engine: EngineChoice = ...,
    explain: bool = ...,
    fine: bool = ...,
    opinions: bool = ...,
) -> Analyses: ...
def analyze(
    texts: Any,
    *,
    engine: EngineChoice = DEFAULT_ENGINE,
    explain: bool = False,
    fine: bool = False,
    opinions: bool = False,
) -> Analysis | Analyses:
    """Find the emotions and sentiment of one text, or of many.

    Args:
        texts: A string, or any iterable or pandas, Polars or Arrow column of strings.
            A missing or blank text keeps its row, with None in every field.
        engine: An engine's name, a model folder, or what `load` returned.
        explain: Also give `evidence`, the words that drove each emotion.
        fine: Also give `fine`, those of 27 finer emotions that are present.
        opinions: Also give `opinions`: who feels what about what, and when.

    Returns:
        An `Analysis` for a string; `Analyses`, in the same order, for many.
    """
    loaded = engine if isinstance(engine, Engine) else load(engine)
    run = partial(analyze_batch, loaded, explain=explain, fine=fine, opinions=opinions)
    if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
        return run([as_text(texts)])[0]
    if isinstance(texts, Mapping) or len(getattr(texts, "shape", ())) > 1:
        raise TypeError(
            f"Expected texts, not a whole {type(texts).__name__}. Pass one column: table['text']."
        )
    remaining = map(as_text, texts)
    parts: list[Analyses] = []
    while (batch := list(islice(remaining, BATCH_TEXTS))) or not parts:
        parts.append(run(batch))
    pandas = sys.modules.get("pandas")
    return Analyses.join(
        parts, texts.index if pandas and isinstance(texts, pandas.Series) else None
    )


def analyze_batch(
    engine: Engine,
    texts: Sequence[str | None],
    *,
    explain: bool = False,
    fine: bool = False,
    opinions: bool = False,
) -> Analyses:
    """One batch, with everything that was asked for. Every way in comes through here."""
    if engine.options.lexicons and not (engine.reads_lexicons or opinions):
        raise EngineError(
            f"{engine.name} reads no lexicon. A lexicon changes opinions, and the engines "
            "rules, hybrid, keywords and valence."
        )
    analyses = engine.analyze(texts, explain=explain, fine=fine)
    if opinions:
        with needs_extra("rules", "Finding opinions"):
            from moodline.opinions.finder import find_opinions

        languages = analyses.values("language")
        english = {
            row: text for row, text in enumerate(texts) if text and languages[row] == ENGLISH
        }
        found = find_opinions(list(english.values()), engine.options)
        analyses.columns |= merge([(list(english), {"opinions": found})], len(texts))
    return analyses


def as_text(value: Any) -> str | None:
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

"""How feeling moves through a document, from its start to its end."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from moodline.analysis import Analysis
from moodline.api import analyze_batch
from moodline.engines.engine import Engine

MOST_PARTS = 60
_EXCERPT = 120
_LONGEST_SENTENCE = 1000
# One line break ends nothing by itself, since many files are wrapped.
_SENTENCE_END = re.compile(
    r"(?<!\b[A-Z])(?<!\b[DM]r)(?<!\bMs)(?<!\bMrs)[.!?…؟।][\"'”’)]?\s+(?![\sa-z])"
    r"|[。！？]\s*|\n\r?\n\s*"
)
_SPACE = re.compile(r"\s+")


@dataclass(frozen=True)
class Part:
    """A stretch of the text. `strength` is its emotion's score, as a part of the highest one."""

    start: int
    end: int
    excerpt: str
    emotion: str | None
    sentiment: str | None
    valence: float | None
    strength: float


@dataclass(frozen=True)
class Arc:
    parts: list[Part]


def arc(text: str, engine: Engine) -> Arc:
    """A part a sentence, or in a long text, about `MOST_PARTS` even runs of whole sentences."""
    spans = [(start, end) for start, end in pairwise(_cuts(text)) if text[start:end].strip()]
    passages = [text[start:end].strip() for start, end in spans]
    analyses = list(analyze_batch(engine, passages))
    highest = max(map(_score, analyses), default=0) or 1
    return Arc(
        [
            Part(
                *span,
                _excerpt(passage),
                one.emotion,
                one.sentiment,
                one.valence,
                _score(one) / highest,
            )
            for span, passage, one in zip(spans, passages, analyses, strict=True)
        ]
    )


def _score(analysis: Analysis) -> float:
    return (analysis.scores or {}).get(analysis.emotion or "", 0)


def _excerpt(passage: str) -> str:
    return _SPACE.sub(" ", passage[:_EXCERPT]) + "…" * (len(passage) > _EXCERPT)


def _cuts(text: str) -> list[int]:
    ends = list(_sentence_ends(text))
    if len(ends) > MOST_PARTS:
        first_in_each = {end * MOST_PARTS // len(text): end for end in reversed(ends)}
        ends = sorted(end for part, end in first_in_each.items() if part)
    return [0, *ends]


def _sentence_ends(text: str) -> Iterator[int]:
    """A long run with no full stop, such as verse or a transcript, is cut at lines or words."""
    start = 0
    for end in [*(found.end() for found in _SENTENCE_END.finditer(text)), len(text)]:
        while end - start > _LONGEST_SENTENCE:
            stop = start + _LONGEST_SENTENCE // 2
            start = text.rfind("\n", start, stop) + 1 or text.rfind(" ", start, stop) + 1 or stop
            yield start
        if end > start:
            yield (start := end)

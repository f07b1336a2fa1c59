"""The record of one text's analysis."""

from copy import copy
from dataclasses import asdict, dataclass, field
from typing import Any, TypeGuard


def has_text(text: str | None) -> TypeGuard[str]:
    """False for a missing or blank text, whose row is kept with nulls."""
    return text is not None and text != "" and not text.isspace()


@dataclass(frozen=True, slots=True)
class Evidence:
    """A word or emoji that drove an emotion. Its offsets are into the text as given."""

    text: str
    start: int
    end: int
    emotion: str
    weight: float
    detail: dict[str, Any] | None = None


Span = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Opinion:
    """Who feels what about which aspect of what, and when. `expression` is the words that say so.

    A span is a start and an end in the text as given; a part that is only implied has none.
    """

    entity: str | None
    aspect: str | None
    sentiment: str
    holder: str
    time: str
    expression: str | None = None
    entity_span: Span | None = None
    aspect_span: Span | None = None
    holder_span: Span | None = None
    expression_span: Span | None = None


@dataclass(frozen=True, slots=True)
class Analysis:
    """How the writer of one text feels. What the engine cannot give is None."""

    emotion: str | None
    emotions: list[str] | None
    scores: dict[str, float] | None
    shares: dict[str, float] | None
    intensity: dict[str, float] | None
    sentiment: str | None
    sentiment_scores: dict[str, float] | None
    valence: float | None
    surety: float | None
    engine: str | None
    model: str | None
    language: str | None
    fine: dict[str, float] | None = None
    evidence: list[Evidence] | None = None
    opinions: list[Opinion] | None = None
    text: str | None = field(default=None, repr=False)
    _answered: tuple[str, ...] = field(default=(), repr=False)

    def to_dict(self) -> dict[str, Any]:
        """The JSON object. Its keys depend on what was requested, never on the text."""
        record = {name: copy(getattr(self, name)) for name in self._answered}
        for name, found in (("evidence", self.evidence), ("opinions", self.opinions)):
            if found:
                record[name] = list(map(asdict, found))
        return record

    def _repr_html_(self) -> str:
        from moodline.notebook import analysis_html

        return analysis_html(self)

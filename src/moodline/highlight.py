"""An analysis in the parts that a terminal and a notebook both show."""

from collections.abc import Iterator

from moodline.analysis import Analysis, has_text

_LEAD_IN, _SHOWN_OPINIONS = 60, 8


def excerpt(analysis: Analysis, length: int) -> Iterator[tuple[str, str | None]]:
    """About `length` characters around the top evidence, as (part, its emotion or None)."""
    text, evidence = analysis.text or "", analysis.evidence or []
    at = max(0, evidence[0].start - _LEAD_IN) if evidence and evidence[0].end > length else 0
    stop = min(len(text), at + length)
    if at:
        yield "…", None
    # The sort is stable, so a word that drove two emotions shows its weightier one.
    for found in sorted(evidence, key=lambda found: found.start):
        if at <= found.start and found.end <= stop:
            yield text[at : found.start], None
            yield found.text, found.emotion
            at = found.end
    yield text[at:stop] + "…" * (stop < len(text)), None


def why_unread(analysis: Analysis) -> str:
    if not has_text(analysis.text):
        return "no text"
    return f"unsupported language: {analysis.language or '?'}"


def score_bars(analysis: Analysis) -> dict[str, tuple[str, float]]:
    """Label → its score as it is written, and its bar's length in 0..1; strongest first."""
    scores = sorted((analysis.scores or {}).items(), key=lambda entry: -entry[1])
    if scores and (top := scores[0][1]) > 1:  # Points, not probabilities.
        return {label: (f"{score:4.0f}", score / top) for label, score in scores}
    return {label: (f"{score:.2f}", score) for label, score in scores}


def opinion_lines(analysis: Analysis) -> Iterator[str]:
    for one in (analysis.opinions or [])[:_SHOWN_OPINIONS]:
        about = ", ".join(filter(None, (one.entity, one.aspect))) or "something"
        yield f"{about[:80]}: {one.sentiment} ({one.holder[:40]}, {one.time})"

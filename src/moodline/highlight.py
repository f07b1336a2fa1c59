"""A text cut into the parts that a terminal or a page highlights."""

from collections.abc import Iterator

from moodline.analysis import Analysis

_LEAD_IN = 60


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

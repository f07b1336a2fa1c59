"""Shares and valence with their intervals, where a voice is a post, or else an author."""

from typing import Any, NamedTuple

from sqlalchemy import Double, Select, cast, column, func, select

from moodline.labels import SENTIMENTS
from moodline.store.schema import marks
from moodline.store.selection import Selection
from moodline.summaries.tally import Estimate, Mean, Tally, proportion


class Voices(NamedTuple):
    voices: int
    emotion_shares: dict[str, Estimate]
    sentiment_shares: dict[str, Estimate]
    valence: Estimate | None


def of_posts(tally: Tally) -> Voices:
    return Voices(tally.posts, _shares(tally.emotions), _shares(tally.sentiments), tally.valence)


def of_authors(selection: Selection, query: Select[Any], key: Any) -> dict[Any, Voices]:
    """Each author's posts in a group are averaged, and then the authors are.

    A post with no author is a voice of its own.
    """

    def count(field: str, labels: Any) -> Any:
        moods = [at for at, mood in selection.moods.items() if getattr(mood, field) in labels]
        return func.count().filter(marks.c.mood.in_(moods))

    kinds = {"emotion": selection.labels, "sentiment": list(SENTIMENTS)}
    named = [(field, label) for field, labels in kinds.items() for label in labels]
    each = query.add_columns(
        key.label("bucket"),
        func.coalesce(marks.c.author, -marks.c.post).label("voice"),
        func.sum(marks.c.valence).label("valence"),
        count("has_valence", [True]).label("valued"),
        *(count(field, [label]).label(f"label_{at}") for at, (field, label) in enumerate(named)),
    )
    voices = each.group_by(column("bucket"), column("voice")).subquery()
    counts = dict(zip(named, voices.c[4:], strict=True))
    valence = cast(voices.c.valence, Double) / func.nullif(voices.c.valued, 0)
    sums = [func.count(), func.count(valence), func.sum(valence), func.sum(valence * valence)]
    for field, labels in kinds.items():
        labelled = func.nullif(sum(counts[field, label] for label in labels), 0)
        sums += [func.sum(cast(counts[field, label], Double) / labelled) for label in labels]

    found = {}
    for group, heard, *numbers in selection.fetch(
        select(voices.c.bucket, *sums).group_by(voices.c.bucket)
    ):
        parts = dict(zip(named, numbers[3:], strict=True))
        emotions, sentiments = (
            _shares({label: parts[field, label] or 0 for label in labels})
            for field, labels in kinds.items()
        )
        found[group] = Voices(heard, emotions, sentiments, Mean(*numbers[:3]).estimate())
    return found


def _shares(parts: dict[str, Any]) -> dict[str, Estimate]:
    whole = sum(parts.values())
    return {label: proportion(part, whole) for label, part in parts.items() if whole}

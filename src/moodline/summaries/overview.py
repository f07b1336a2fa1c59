"""A collection's distribution, with its relative and absolute scores."""

from collections import Counter
from dataclasses import dataclass

from sqlalchemy import func, select

from moodline.labels import NEUTRAL
from moodline.store.collection import Collection
from moodline.store.filters import EVERY_POST, Filter
from moodline.store.marking import WHOLE_SHARE
from moodline.store.schema import SCALE, lesser_emotions, marks
from moodline.summaries.tally import Sums, Tally


@dataclass(frozen=True)
class Overview(Tally):
    """`relative` is the mean of `shares` over the posts with an emotion, so each weighs the same.
    `absolute` sums the scores of the emotions present, so a strong post weighs more."""

    relative: dict[str, float]
    absolute: dict[str, float]


def overview(collection: Collection, where: Filter = EVERY_POST) -> Overview:
    sums, scores, shares = Sums(), Counter[str | None](), Counter[str | None]()
    with collection.select(where) as selection:
        for _, mood, *counted, score, share in selection.fetch(selection.sums(scores=True)):
            sums.add(selection.moods[mood], *counted)
            scores[selection.moods[mood].emotion] += score
            shares[selection.moods[mood].emotion] += share
        emotion, score, share = lesser_emotions.c["emotion", "score", "share"]
        lesser = select(emotion, func.sum(score), func.sum(share)).group_by(emotion)
        if selection.is_whole:
            lesser = lesser.filter_by(collection=selection.collection.id)
        else:
            mixed = selection.rows(marks.c.post).where(marks.c.share.between(1, WHOLE_SHARE - 1))
            lesser = lesser.where(lesser_emotions.c.post.in_(mixed))
        for label, more_score, more_share in selection.fetch(lesser):
            scores[label] += int(more_score)
            shares[label] += int(more_share)
        labels = selection.labels
    felt, whole = [label for label in labels if label != NEUTRAL], shares.total() or 1
    return Overview(
        **sums.tally(labels),
        relative={label: round(100 * shares[label] / whole, 2) for label in felt},
        absolute={label: scores[label] / SCALE for label in felt},
    )

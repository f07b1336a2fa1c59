"""A collection's posts, its corrections and its summaries, as the output formats take them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import IO, Any

import numpy as np

from moodline.analyses import Analyses, Column, Grid
from moodline.errors import OutputError
from moodline.labels import SENTIMENTS
from moodline.sinks.files import OutputFormat, write_results
from moodline.sinks.results import Results, free_names
from moodline.sources.table import Batch, Record, Table, batched
from moodline.store import Collection, Filter, StoredPost
from moodline.store.entries import ANALYSIS_FIELDS
from moodline.store.filters import EVERY_POST

_POST_TYPES: dict[str, type] = {
    "source": str, "id": str, "author": str, "time": str, "place": str, "latitude": float,
    "longitude": float, "text": str, "corrected": bool,
}  # fmt: skip


def post_results(collection: Collection, where: Filter = EVERY_POST) -> Results:
    """Posts with their own fields and their analyses, in the order added. Corrections count."""
    info = collection.info()
    own = dict(zip(free_names(info.fields, _POST_TYPES), _POST_TYPES.values(), strict=True))
    types = own | dict.fromkeys(info.fields, str)

    def record(post: StoredPost) -> Record:
        time, spot = post.time and post.time.isoformat(), (post.latitude, post.longitude)
        values = post.source, post.id, post.author, time, post.place, *spot, post.text
        ours = zip(own, (*values, post.correction is not None), strict=True)
        return dict(ours) | {name: post.fields.get(name) for name in info.fields}

    def batches() -> Iterator[tuple[Batch, Analyses]]:
        for posts in collection.batches(where):
            batch = Batch([post.number for post in posts], list(map(record, posts)))
            yield batch, _analyses(posts, tuple(info.labels))

    kinds = {name: {kind} for name, kind in types.items()}
    length = collection.posts(where, limit=0).total
    table = Table(collection.name, list(types), iter(()), length, "post", kinds)
    return Results(table, _analyses([], tuple(info.labels)), batches())


def write_corrections(collection: Collection, file: IO[bytes], output_format: OutputFormat) -> None:
    """Only what people said, as `moodline train` reads it.

    `label` is the corrected emotion, or the corrected sentiment where no emotion was corrected.
    """
    said = [
        (post.text, post.correction)
        for posts in collection.batches(Filter(corrected=True))
        for post in posts
        if post.correction
    ]
    label = "emotion" if any(one.emotion for _, one in said) else "sentiment"
    rows = [(text, getattr(one, label), one.sentiment) for text, one in said]
    write_rows(("text", "label", "sentiment"), rows, file, output_format)


class _PlainResults(Results):
    def flat_batches(self) -> Iterator[tuple[Batch, list[list[Any]], list[list[Any]]]]:
        for batch, _ in self.batches:
            yield batch, [[row[name] for row in batch.records] for name in self.table.columns], []


def write_rows(
    header: Sequence[str],
    rows: Iterable[Sequence[Any]],
    file: IO[bytes],
    output_format: OutputFormat,
) -> None:
    """A table that has no analyses beside it."""
    if output_format in (OutputFormat.TABLE, OutputFormat.EMOTIONML):
        raise OutputError(f"This cannot be written as {output_format}. Choose csv, say.")
    records = [dict(zip(header, row, strict=True)) for row in rows]
    kinds = {name: {type(record[name]) for record in records} for name in header}
    table = Table("The table", list(header), iter(()), len(records), "row", kinds)
    nothing = Analyses([], {})
    batches = ((batch, nothing) for batch in batched(enumerate(records, 1)))
    write_results(_PlainResults(table, nothing, batches), file, output_format)


def _analyses(posts: Sequence[StoredPost], labels: tuple[str, ...]) -> Analyses:
    keys = dict.fromkeys(("scores", "shares", "intensity"), labels)
    keys["sentiment_scores"] = SENTIMENTS
    columns: dict[str, Column] = {}
    for field in ANALYSIS_FIELDS:
        columns[field] = cells = [getattr(post, field) for post in posts]
        if (names := keys.get(field)) is not None:
            numbers = [list(map((cell or {}).get, names)) for cell in cells]
            columns[field] = Grid(names, np.array(numbers, float).reshape(len(posts), len(names)))
    return Analyses([post.text for post in posts], columns)

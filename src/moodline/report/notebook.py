"""The views in Python, from a file, a data frame or a collection."""

import sys
import weakref
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from moodline.api import EngineChoice, analyze
from moodline.charts.chart import Chart
from moodline.engines.engine import Engine
from moodline.engines.registry import DEFAULT_ENGINE, load
from moodline.errors import InputError
from moodline.report import views
from moodline.report.page import report_html
from moodline.sinks.files import output_file
from moodline.sources.posts.columns import FileOptions
from moodline.sources.source import Source
from moodline.store import Collection, Filter, Store
from moodline.summaries.changes import Change
from moodline.summaries.moments import Moment
from moodline.summaries.series import in_words, narrowed
from moodline.summaries.timeline import Step
from moodline.summaries.topics import Topic


class Report:
    """Posts, analysed once, and their charts.

    Args:
        posts: A file's path; a pandas, Polars or Arrow table; texts; or, with `db`, the name of
            a collection.
        db: The SQLite file or PostgreSQL URL that holds the collection.
        engine: What analyses a file, a table or texts.
        zone: The time zone of the charts, and of times that name none.
        columns: `text`, `author`, `time`, `place` and so on, where a column's name is unusual.

    Each chart takes the fields of a `Filter`: `report.timeline(author="maya")`.
    """

    def __init__(
        self,
        posts: Any,
        *,
        db: str | PathLike[str] | None = None,
        engine: EngineChoice = DEFAULT_ENGINE,
        zone: str = "UTC",
        **columns: Any,
    ) -> None:
        self._everything, self._engine, self._notes = Filter(zone=zone), None, list[str]()
        with ExitStack() as stack:
            if db is None:
                self._engine = _loaded(engine)
                options = FileOptions(time_zone=zone, **columns)
                store = stack.enter_context(Store.temporary())
                analysed = _analysed(posts, options, self._engine, store)
                self.collection, self._read, self._notes = analysed
            else:
                self.collection = stack.enter_context(Store(db)).collection(posts)
                self._read = f"{self.collection.info().posts:,} stored"
            self.close = weakref.finalize(self.collection, stack.pop_all().close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Report on {self.collection.name}: {self._read}>"

    def distribution(self, **where: Any) -> Chart:
        """Posts by their strongest emotion, or by sentiment if the engine gives only that."""
        view = views.distribution(self.collection, self._where(where))
        return _chart(view, "distribution" if view.data.emotions else "sentiment", "an analysis")

    def pie(self, *, relative: bool = True, **where: Any) -> Chart:
        """Each emotion's share of the feeling, or with `relative=False` its summed score."""
        view = views.distribution(self.collection, self._where(where))
        return _chart(view, "relative" if relative else "absolute", "an emotion")

    def timeline(self, step: str | None = None, **where: Any) -> Chart:
        """Posts over time, with moments marked. `step` is "minute", "hour", "day" and so on."""
        view = views.moments(self.collection, self._where(where), _step(step))
        return _chart(view, "timeline", "a time")

    def swings(self, step: str | None = None, **where: Any) -> Chart:
        """Each emotion's share over time, with lasting changes marked."""
        view = views.changes(self.collection, self._where(where), _step(step))
        return _chart(view, "swings", "a time")

    def rhythm(self, **where: Any) -> Chart:
        """Mood by hour and weekday."""
        return _chart(views.rhythm(self.collection, self._where(where)), "rhythm", "a time")

    def map(self, **where: Any) -> Chart:
        """A circle a city."""
        return _chart(views.places(self.collection, self._where(where)), "map", "a known place")

    def groups(
        self, by: str, *, once_per_author: bool = False, limit: int = 24, **where: Any
    ) -> Chart:
        """A divided bar for each author, place or value of another column."""
        view = views.groups(self.collection, by, self._where(where), once_per_author, limit)
        return _chart(view, "groups", f"a value for {by}")

    def compare(self, first: Mapping[str, Any], second: Mapping[str, Any]) -> Chart:
        """Two periods or groups, with intervals: `compare({"place": "A"}, {"place": "B"})`."""
        one, two = (in_words(dict(side)) or "all" for side in (first, second))
        view = views.compare(self.collection, self._where(first), self._where(second), (one, two))
        return _chart(view, "comparison", "what one of the two sides asks for")

    def moments(self, step: str | None = None, **where: Any) -> list[Moment]:
        """Where an emotion jumps by more than chance explains."""
        return views.moments(self.collection, self._where(where), _step(step)).data.moments

    def changes(self, **where: Any) -> list[Change]:
        """Lasting changes from the usual."""
        return views.changes(self.collection, self._where(where)).data.changes

    def topics(self, *, opinions: bool = True, **where: Any) -> list[Topic]:
        """What each emotion is about."""
        return views.topics(self.collection, self._where(where), opinions).data.topics

    def save(self, path: str | PathLike[str], *, title: str | None = None, **where: Any) -> None:
        """Write every view as one self-contained page."""
        page = report_html(
            self.collection, self._where(where), title=title, engine=self._engine, notes=self._notes
        )
        with output_file(Path(path)) as file:
            file.write(page.encode())

    def _where(self, fields: Mapping[str, Any]) -> Filter:
        return narrowed(self._everything, dict(fields))


def document_charts(text: str, *, engine: EngineChoice = DEFAULT_ENGINE) -> dict[str, Chart]:
    """One text's "relative" and "absolute" pies if it has an emotion, and its "arc" if long."""
    loaded = _loaded(engine)
    charts = views.document(analyze(text, engine=loaded), loaded).charts
    return {name: Chart(spec) for name, spec in charts.items()}


def _loaded(engine: EngineChoice) -> Engine:
    return engine if isinstance(engine, Engine) else load(engine)


def _step(name: str | None) -> Step | None:
    if name is not None and name not in tuple(Step):
        raise InputError(f"No step is named {name!r}. The steps are: {', '.join(Step)}.")
    return None if name is None else Step(name)


def _chart(view: views.View[Any], name: str, needed: str) -> Chart:
    if name not in view.charts:
        raise InputError(f"There is nothing to draw: no matching post has {needed}.")
    return Chart(view.charts[name])


def _analysed(
    posts: Any, options: FileOptions, engine: Engine, store: Store
) -> tuple[Collection, str, list[str]]:
    """A table goes through a file, so that its columns are found and read just as a file's are."""
    from moodline.collecting.pipeline import collect
    from moodline.sources.posts.files import file_feed

    with TemporaryDirectory() as scratch:
        if isinstance(posts, str | PathLike):
            source = Source(Path(posts), str(posts))
            if not source.path.exists():
                raise InputError(f"There is no file {source.name!r}. For a collection, give db=.")
        else:
            source = Source(Path(scratch, "posts.parquet"), "posts")
            _write_table(posts, source.path)
        collection = store.create(Path(source.name).name[:100] or "posts")
        feed = file_feed(source, options)
        counts = collect(feed, collection, engine)
    if not counts.stored:
        raise InputError(f"{source.name} has no post to analyse: {counts.sentence()}.")
    return collection, counts.sentence(), feed.notes + counts.left_out()


def _write_table(posts: Any, path: Path) -> None:
    import pyarrow as pa
    import pyarrow.parquet

    pandas = sys.modules.get("pandas")
    if pandas and isinstance(posts, pandas.Series):
        posts = posts.to_frame("text")
    if pandas and isinstance(posts, pandas.DataFrame):
        if isinstance(posts.index, pandas.DatetimeIndex) and posts.index.name not in posts:
            posts = posts.rename_axis(posts.index.name or "time").reset_index()
        mixed = {name: "string" for name, kind in posts.dtypes.items() if kind == "object"}
        table = pa.Table.from_pandas(posts.astype(mixed), preserve_index=False)
    elif isinstance(posts, Mapping) or hasattr(posts, "schema"):
        table = pa.table(posts)
    elif isinstance(posts, Iterable):
        rows = list(posts)
        is_records = rows and isinstance(rows[0], Mapping)
        table = pa.Table.from_pylist(rows) if is_records else pa.table({"text": rows})
    else:
        raise TypeError(f"Expected a path, a table or texts, not {type(posts).__name__}.")
    pyarrow.parquet.write_table(table, path)

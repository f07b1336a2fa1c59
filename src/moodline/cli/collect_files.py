"""The options for reading a file of posts, and the argument that is a file or a collection."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from moodline.cli import common
from moodline.cli.option_groups import option_group
from moodline.cli.workers import analysing, worker_count
from moodline.engines.engine import Engine
from moodline.errors import InputError, NotFoundError, StoreError
from moodline.extras import needs_extra
from moodline.post import Post
from moodline.sources.feed import Feed, Item, Run
from moodline.sources.posts.columns import DateOrder, FileOptions

if TYPE_CHECKING:
    from moodline.collecting.pipeline import Counts
    from moodline.store import Collection

Subject = Annotated[
    str,
    typer.Argument(metavar="FILE|COLLECTION", help="A file of posts, or a collection's name."),
]


@dataclass(frozen=True)
class Reading:
    options: FileOptions
    encoding: str | None = None


def _column(role: str) -> Any:
    help = f'The {role} column, if its name is unusual. "" for none.'
    return typer.Option(f"--{role}-column", metavar="NAME", help=help)


def _reading(
    column: common.Column = None,
    author_column: Annotated[str | None, _column("author")] = None,
    time_column: Annotated[str | None, _column("time")] = None,
    place_column: Annotated[str | None, _column("place")] = None,
    latitude_column: Annotated[str | None, _column("latitude")] = None,
    longitude_column: Annotated[str | None, _column("longitude")] = None,
    id_column: Annotated[str | None, _column("id")] = None,
    date_order: Annotated[
        DateOrder | None, typer.Option(help="How to read 01/02/2026, if no other row shows it.")
    ] = None,
    time_zone: Annotated[
        str | None,
        typer.Option(
            "--time-zone",
            "--zone",
            metavar="ZONE",
            help="The zone of times that name none, such as Asia/Kolkata.  [default: UTC]",
        ),
    ] = None,
    input_format: common.Format = None,
    sheet: common.Sheet = None,
    encoding: common.Encoding = None,
    keep_reposts: Annotated[
        bool, typer.Option("--keep-reposts", help='Count a table\'s rows that begin "RT @name:".')
    ] = False,
) -> Reading:
    columns = (column, author_column, time_column, place_column, latitude_column, longitude_column)
    options = FileOptions(
        *columns, id_column, date_order, time_zone, input_format, sheet, keep_reposts
    )
    return Reading(options, encoding)


with_file_options = option_group("reading", _reading)


def is_file(subject: str) -> bool:
    """A folder counts only if it is an X archive: one named like a collection is common."""
    path = Path(subject)
    try:
        if path.is_dir():
            return any(path.glob("data/tweet*.js")) or any(path.glob("tweet*.js"))
        return path == common.DASH or path.exists()
    except OSError:
        return False


@contextmanager
def feed_of(path: Path, reading: Reading) -> Iterator[Feed]:
    with needs_extra("store", "Reading posts"):
        from moodline.sources.posts.files import file_feed

    with common.source_of(path, reading.encoding) as source:
        yield file_feed(source, reading.options)


@contextmanager
def collector(feed: Feed, engine: Engine) -> Iterator[Callable[..., "Counts"]]:
    """`collect` for this feed, with a long file's analysis spread over processes."""
    from moodline.collecting.pipeline import collect

    workers = worker_count(engine, feed.length)
    with analysing(engine, {}, workers) as start:
        start([])()  # Workers may be forked, which must come before any thread or database.
        yield partial(collect, feed, engine=engine, start=start, ahead=workers)


@contextmanager
def opened(
    subject: str,
    reading: Reading,
    db: str | None,
    engine: Callable[[], Engine],
    is_engine_chosen: bool = False,
    fields: Sequence[str] | None = None,
) -> Iterator[tuple["Collection", list[str]]]:
    """A collection of `db`, or a file's posts in a temporary store with notes on their reading.

    A collection needs `engine` only to check one that the user chose. `fields` names those of
    a file's own columns that will be asked about, if not all.
    """
    with needs_extra("store", "Summarising posts"):
        from moodline.store import Store

    if not is_file(subject):
        try:
            store = Store(db)
        except StoreError as error:
            raise type(error)(f"There is no file {subject!r}. {error}") from None
        with store:
            try:
                collection = store.collection(subject)
            except NotFoundError as error:
                raise NotFoundError(f"There is no file {subject!r}. {error}") from None
            _refuse_unused(collection, reading, engine() if is_engine_chosen else None)
            yield collection, []
        return
    with ExitStack() as kept:
        with feed_of(Path(subject), reading) as feed:
            lean = feed if fields is None else _with_only(fields, feed)
            with collector(lean, engine()) as collect, common.progress_bar(feed.length) as bar:
                store = kept.enter_context(Store.temporary())
                collection = store.create(collection_name(Path(feed.name).name))
                counts = collect(collection, progress=lambda c: bar.update(c.read - bar.n))
        if not counts.stored:
            raise InputError(f"{feed.name} has no post to analyse: {counts.sentence()}.")
        yield collection, counts.left_out() + feed.notes


def _with_only(fields: Sequence[str], feed: Feed) -> Feed:
    """Storing a column costs a quarter of what `fast` takes to analyse its row.

    The others keep their first batch's values, so that a message can still name them.
    """
    wanted, seen = {name.strip().casefold() for name in fields}, set[str]()

    def read(run: Run) -> Iterator[list[Item]]:
        for items in feed.read(run):
            unwanted = {name for name in seen if name.strip().casefold() not in wanted}
            for post in (item for item in items if isinstance(item, Post)):
                seen.update(post.fields)
                for name in unwanted:
                    post.fields.pop(name, None)
            yield items

    return replace(feed, read=read)


def _refuse_unused(collection: "Collection", reading: Reading, engine: Engine | None) -> None:
    """Options that would change nothing must not seem to have been followed."""
    if reading != Reading(FileOptions(time_zone=reading.options.time_zone)):
        raise InputError(
            f"{collection.name} is a collection: options for reading a file do not apply to it."
        )
    if engine and (used := collection.info().engines) not in ([], [engine.name]):
        raise InputError(
            f"{collection.name} was analysed by {', '.join(used)}. To use {engine.name}, "
            "first run `moodline collections reanalyse` with that --engine."
        )


def collection_name(text: str) -> str:
    return (
        "".join(c if c.isprintable() and c != "/" else "_" for c in text).strip()[:100] or "posts"
    )


def tell(message: str) -> None:
    from tqdm import tqdm

    from moodline.sinks.terminal import printable

    with tqdm.external_write_mode():
        typer.echo(printable(message), err=True)

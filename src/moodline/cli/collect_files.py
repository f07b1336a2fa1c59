"""The options for reading a file of posts, and the argument that is a file or a collection."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from moodline.cli import common
from moodline.engines.engine import Engine
from moodline.errors import InputError, NotFoundError, StoreError
from moodline.extras import needs_extra
from moodline.sources.feed import Feed
from moodline.sources.posts.columns import DateOrder, FileOptions

if TYPE_CHECKING:
    from moodline.store import Collection

Command = Callable[..., None]
Subject = Annotated[
    str,
    typer.Argument(metavar="FILE|COLLECTION", help="A file of posts, or a collection's name."),
]


@dataclass(frozen=True)
class Reading:
    options: FileOptions
    encoding: str | None = None


def option_group(name: str, build: Callable[..., Any]) -> Callable[[Command], Command]:
    """A decorator that gives a command `build`'s options, and their result as `name`."""
    added = inspect.signature(build).parameters

    def decorate(command: Command) -> Command:
        @wraps(command)
        def with_options(**given: Any) -> None:
            built = build(**{option: given.pop(option) for option in added})
            command(**given, **{name: built})

        own = [one for one in inspect.signature(command).parameters.values() if one.name != name]
        parameters = [one.replace(kind=one.KEYWORD_ONLY) for one in (*own, *added.values())]
        with_options.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        with_options.__annotations__ = {one.name: one.annotation for one in parameters}
        return with_options

    return decorate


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
) -> Reading:
    columns = (column, author_column, time_column, place_column, latitude_column, longitude_column)
    options = FileOptions(*columns, id_column, date_order, time_zone, input_format, sheet)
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
def opened(
    subject: str,
    reading: Reading,
    db: str | None,
    engine: Callable[[], Engine],
    is_engine_chosen: bool = False,
) -> Iterator[tuple["Collection", list[str]]]:
    """A collection of `db`, or a file's posts in a temporary store with notes on their reading.

    A collection needs `engine` only to check one that the user chose.
    """
    with needs_extra("store", "Summarising posts"):
        from moodline.collecting.pipeline import collect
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
    with Store.temporary() as store:
        with feed_of(Path(subject), reading) as feed, common.progress_bar(feed.length) as bar:
            collection = store.create(collection_name(Path(feed.name).name))
            counts = collect(
                feed, collection, engine(), progress=lambda c: bar.update(c.read - bar.n)
            )
        if not counts.stored:
            raise InputError(f"{feed.name} has no post to analyse: {counts.sentence()}.")
        yield collection, feed.notes + counts.left_out()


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

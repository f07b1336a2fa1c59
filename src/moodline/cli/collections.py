"""`moodline collections`."""

import sys
from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import typer

from moodline.cli import common
from moodline.cli.engine_options import EngineOptions, with_engine_options
from moodline.cli.filter_options import Picking, with_filter_options
from moodline.cli.output import Output, ResultsFormat, choose_format, writing_to
from moodline.errors import NotFoundError
from moodline.extras import needs_extra
from moodline.sinks.files import OutputFormat, write_results

if TYPE_CHECKING:
    from moodline.store import Store

collections = typer.Typer(help="List, export, re-analyse and delete collections of posts.")

Name = Annotated[str, typer.Argument(metavar="COLLECTION", help="A collection's name.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]


def _store(context: typer.Context, db: str | None) -> "Store":
    """--db may stand before the subcommand too, where it outranks the environment."""
    with needs_extra("store", "moodline collections"):
        from moodline.store import Store

    source = context.get_parameter_source("db")
    is_typed = source is not None and source.name == "COMMANDLINE"
    return Store(db if is_typed else context.obj or db)


@collections.callback(invoke_without_command=True)
def _options(context: typer.Context, db: common.Database = None) -> None:
    context.obj = db
    if context.invoked_subcommand is None:
        list_collections(context, db)


@collections.command("list")
def list_collections(
    context: typer.Context,
    db: common.Database = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON Lines.")] = False,
) -> None:
    """List the collections."""
    from rich.table import Table
    from rich.text import Text

    with _store(context, db) as store:
        found = store.collections()
    from moodline.sinks.groups import print_table
    from moodline.sinks.results import JSON
    from moodline.sinks.terminal import printable

    if as_json:
        sys.stdout.buffer.write(JSON.encode_lines(found))
        return
    table = Table("name", "posts", "corrected", "from", "to", "engines", "about", box=None)
    table.columns[1].justify = table.columns[2].justify = "right"
    for one in found:
        about = "(invented) " * one.invented + one.description[:80]
        cells = [one.name, f"{one.posts:,}", f"{one.corrections:,}", _day(one.first)]
        cells += [_day(one.last), ", ".join(one.engines), about]
        table.add_row(*(Text(printable(cell)) for cell in cells))
    print_table(table, ["`moodline collect` makes one."] * (not found), sys.stdout.buffer)


@collections.command()
@with_filter_options
def export(
    context: typer.Context,
    name: Name,
    picking: Picking,
    output: Output = None,
    output_format: ResultsFormat = None,
    time_zone: Annotated[
        str | None,
        typer.Option("--time-zone", "--zone", help="The zone of --since and --until."),
    ] = None,
    db: common.Database = None,
) -> None:
    """Write a collection's posts with their analyses."""
    output = None if output == common.DASH else output
    output_format = choose_format(output_format, output)
    with _store(context, db) as store:
        from moodline.sinks.stored import post_results

        collection = store.collection(name)
        results = post_results(collection, picking(collection, time_zone))
        with writing_to(output, collection.path) as file:
            write_results(results, file, output_format)


@collections.command()
def corrections(
    context: typer.Context,
    name: Name,
    output: Output = None,
    output_format: Annotated[
        OutputFormat | None, typer.Option("--format", help="[default: csv]")
    ] = None,
    db: common.Database = None,
) -> None:
    """Write people's corrections, as training data for `moodline train`."""
    output = None if output == common.DASH else output
    output_format = choose_format(output_format, output, OutputFormat.CSV)
    with _store(context, db) as store:
        from moodline.sinks.stored import write_corrections

        collection = store.collection(name)
        with writing_to(output, collection.path) as file:
            write_corrections(collection, file, output_format)


@with_engine_options
def reanalyse(
    context: typer.Context,
    name: Name,
    engine: EngineOptions,
    db: common.Database = None,
) -> None:
    """Analyse a collection again. People's corrections stay."""
    with _store(context, db) as store:
        collection = store.collection(name)
        loaded = engine.load()
        total, done = collection.info().posts, 0
        with common.progress_bar(total) as bar:
            for changed in collection.reanalyse(loaded):
                done += changed
                bar.update(changed)
    kept = f" {_posts(total - done)} that it cannot read kept their analysis." * (done < total)
    typer.echo(f"Analysed {_posts(done)} with {loaded.name}.{kept}")


collections.command()(reanalyse)
collections.command("reanalyze", hidden=True)(reanalyse)


@collections.command()
def delete(
    context: typer.Context, name: Name, yes: Yes = False, db: common.Database = None
) -> None:
    """Delete a collection, with its corrections, for good."""
    with _store(context, db) as store:
        if not yes:
            _confirm(f"Delete {name!r} and its {_posts(store.collection(name).info().posts)}")
        typer.echo(f"Deleted {name!r} and its {_posts(store.delete(name))}.")


@collections.command()
def forget(
    context: typer.Context,
    author: Annotated[str, typer.Argument(help="Their name. Case and @ are ignored.")],
    yes: Yes = False,
    db: common.Database = None,
) -> None:
    """Delete all that one author wrote, from every collection, for good."""
    with _store(context, db) as store:
        if not (written := store.written_by(author)):
            raise NotFoundError(f"{store.name} holds no post by {author!r}.")
        if not yes:
            _confirm(f"Delete {_posts(written)} by {author!r}")
        typer.echo(f"Deleted {_posts(store.forget(author))} by {author!r}.")


def _confirm(deed: str) -> None:
    typer.confirm(f"{deed} for good? (--yes skips this question)", abort=True, err=True)


def _posts(count: int) -> str:
    return f"{count:,} post{'s' * (count != 1)}"


def _day(time: datetime | None) -> str:
    return time.date().isoformat() if time else ""

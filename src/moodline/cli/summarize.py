"""`moodline summarize`."""

from dataclasses import astuple, fields, replace
from pathlib import Path
from typing import IO, TYPE_CHECKING, Annotated, Literal

import typer

from moodline.cli import collect_files as files
from moodline.cli import common
from moodline.cli.engine_options import EngineOptions, with_engine_options
from moodline.cli.filter_options import Picking, spelled, with_filter_options
from moodline.cli.output import Output, choose_format, refuse_to_overwrite, writing_to
from moodline.engines.engine import Engine
from moodline.errors import InputError
from moodline.extras import needs_extra
from moodline.opinions.ranking import Ranked, Ranking
from moodline.sinks.files import OutputFormat
from moodline.sources.posts.columns import FileOptions, candidates
from moodline.text.language import ENGLISH

if TYPE_CHECKING:
    from moodline.store import Collection, Filter

_SHOWN_GROUPS = 30


@files.with_file_options
@with_engine_options
@with_filter_options
def summarize(
    subject: files.Subject,
    reading: files.Reading,
    picking: Picking,
    engine: EngineOptions,
    by: Annotated[
        str | None,
        typer.Option(
            metavar="COLUMN",
            help="One of the posts' own columns; or author, place, language, emotion, sentiment, "
            "hour (of the day), weekday, minute, day, week, month, year, entity or aspect.",
        ),
    ] = None,
    once_per_author: Annotated[
        bool, typer.Option("--once-per-author", help="Let each author count once in a group.")
    ] = False,
    limit: Annotated[
        int | None,
        typer.Option(min=1, help="The most rows.  [default: all; the 30 largest in a table]"),
    ] = None,
    output: Output = None,
    output_format: Annotated[
        OutputFormat | None, typer.Option("--format", help="[default: table]")
    ] = None,
    db: common.Database = None,
) -> None:
    """Count the emotions of a file or collection, by any column, with confidence intervals."""
    output = None if output == common.DASH else output
    chosen = choose_format(output_format, output, OutputFormat.TABLE)
    if files.is_file(subject):
        refuse_to_overwrite(Path(subject), output)
    # A column whose name is one of ours is asked for as "fields.NAME".
    asked = [by or "", (by or "").removeprefix("fields."), *(name for name, _ in picking.fields)]
    opened = files.opened(subject, reading, db, engine.load, engine.is_chosen, asked)
    with opened as (collection, notes):
        for note in notes:
            files.tell(note)
        where = picking(collection, reading.options.time_zone)
        if not collection.posts(where, limit=0).total:
            raise InputError(f"{subject} has no post that matches.")
        column = by and _column(by, collection, reading.options)
        with writing_to(output, collection.path) as file:
            if column in ("entity", "aspect"):
                if once_per_author:
                    raise typer.BadParameter(f"--by {column} counts opinions, not authors.")
                target: Literal["entity", "aspect"] = "entity" if column == "entity" else "aspect"
                _write_ranking(
                    _ranking(collection, where, engine.load()), target, limit, file, chosen
                )
            else:
                _write_groups(collection, where, column, once_per_author, limit, file, chosen)


def _column(by: str, collection: "Collection", options: FileOptions) -> str:
    """A post's own column wins. One that was read as its author, place or time stands for that."""
    from moodline.store.marking import FIELD
    from moodline.summaries.groups import GROUPINGS

    if field := spelled(by, collection.info().fields):
        return FIELD + field
    if known := spelled(by, [*GROUPINGS, "entity", "aspect"]):
        return known
    for role, grouping in (("author", "author"), ("place", "place"), ("time", "day")):
        named = getattr(options, role)
        if spelled(by, [named]) if named is not None else candidates(role, [by]):
            return grouping
    return by


def _write_groups(
    collection: "Collection",
    where: "Filter",
    by: str | None,
    once_per_author: bool,
    limit: int | None,
    file: IO[bytes],
    output_format: OutputFormat,
) -> None:
    from moodline.sinks.groups import group_rows, groups_table, print_table
    from moodline.sinks.stored import write_rows
    from moodline.store.marking import FIELD
    from moodline.summaries.groups import IN_ORDER, Groups, groups, whole
    from moodline.summaries.ranked import MOST_GROUPS

    if once_per_author and not collection.info().has_authors:
        raise InputError("No post has an author. For a file, name one with --author-column.")
    is_table = output_format == OutputFormat.TABLE
    limit = limit or (_SHOWN_GROUPS if is_table and by not in IN_ORDER else MOST_GROUPS)
    if by:
        found = groups(collection, by, where, once_per_author, limit)
        found = replace(found, by=by.removeprefix(FIELD))
    else:
        found = Groups("group", 1, 0, [whole(collection, where, once_per_author)])
    if not found.groups:
        role = "time" if by in IN_ORDER and by != "emotion" else found.by
        option = f" For a file, name its column with --{role}-column."
        raise InputError(
            f"No post has a value for {role}.{option * (role in ('author', 'place', 'time'))}"
        )
    notes = _cut_short(len(found.groups), found.total)
    if found.missing:
        notes.append(f"Posts with no {found.by}, and so in no row: {found.missing:,}.")
    if is_table:
        notes.insert(0, "Beneath each number is its 95% confidence interval.")
        print_table(groups_table(found, once_per_author), notes, file)
        return
    write_rows(*group_rows(found), file, output_format)
    for note in notes:
        files.tell(note)


def _ranking(collection: "Collection", where: "Filter", engine: Engine) -> Ranking:
    with needs_extra("rules", "Finding opinions"):
        from moodline.opinions.finder import find_opinions

    ranking = Ranking()
    with common.progress_bar(collection.posts(where, limit=0).total) as bar:
        for posts in collection.batches(where):
            english = [post.text for post in posts if post.language == ENGLISH]
            ranking.add(find_opinions(english, engine.options))
            bar.update(len(posts))
    return ranking


def _write_ranking(
    ranking: Ranking,
    by: Literal["entity", "aspect"],
    limit: int | None,
    file: IO[bytes],
    output_format: OutputFormat,
) -> None:
    from moodline.sinks.groups import print_table
    from moodline.sinks.stored import write_rows
    from moodline.sinks.terminal import ranking_table

    every = ranking.top(None, by)
    if output_format == OutputFormat.TABLE:
        top = every[: limit or _SHOWN_GROUPS]
        notes = _cut_short(len(top), len(every)) if every else [f"No opinion names an {by}."]
        print_table(ranking_table(top), notes, file)
    else:
        header = [by, *(field.name for field in fields(Ranked)[2:])]
        rows = [(getattr(one, by), *astuple(one)[2:]) for one in every[:limit]]
        write_rows(header, rows, file, output_format)


def _cut_short(shown: int, total: int) -> list[str]:
    return [f"These are {shown:,} of {total:,} rows. --limit sets how many."] * (shown < total)

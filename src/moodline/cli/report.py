"""`moodline report`."""

from pathlib import Path
from typing import Annotated

import typer

from moodline.cli import collect_files as files
from moodline.cli import common
from moodline.cli.engine_options import EngineOptions, with_engine_options
from moodline.cli.filter_options import Picking, with_filter_options
from moodline.cli.output import refuse_to_overwrite
from moodline.errors import OutputError
from moodline.sinks.files import output_file

_PAGE = Path("report.html")


@with_engine_options
@files.with_file_options
@with_filter_options
def report(
    subject: files.Subject,
    reading: files.Reading,
    picking: Picking,
    engine: EngineOptions,
    output: Annotated[Path, typer.Option("--output", "-o", help="The page to write.")] = _PAGE,
    title: Annotated[
        str | None, typer.Option(help="[default: the name of the file or collection]")
    ] = None,
    db: common.Database = None,
) -> None:
    """Write the charts of a file or collection as one page that needs no server or network."""
    from moodline.report.page import report_html

    if output.suffix.lower() not in (".html", ".htm"):
        raise OutputError(f"A report is a web page: let {output} end in .html.")
    if is_file := files.is_file(subject):
        refuse_to_overwrite(Path(subject), output)
    opened = files.opened(subject, reading, db, engine.load, engine.is_chosen)
    with output_file(output) as file, opened as (collection, notes):
        where = picking(collection, reading.options.time_zone)
        reader = engine.load() if is_file else None
        page = report_html(collection, where, title=title, engine=reader, notes=notes)
        file.write(page.encode(errors="replace"))
    typer.echo("\n".join([*notes, f"Saved {typer.format_filename(output)}"]))

"""`moodline report`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from moodline.cli import collect_files as files
from moodline.cli import common
from moodline.engines.registry import DEFAULT_ENGINE, load
from moodline.errors import OutputError
from moodline.sinks.files import output_file


@files.with_file_options
def report(
    subject: files.Subject,
    reading: files.Reading,
    output: Annotated[Path, typer.Option("--output", "-o", help="The page to write.")] = Path(
        "report.html"
    ),
    title: Annotated[
        str | None, typer.Option(help="[default: the name of the file or collection]")
    ] = None,
    db: common.Database = None,
    engine: common.EngineName = DEFAULT_ENGINE,
) -> None:
    """Write the charts of a file or collection as one page that needs no server or network."""
    from moodline.report.page import report_html
    from moodline.store import Filter

    if output.suffix.lower() not in (".html", ".htm"):
        raise OutputError(f"A report is a web page: let {output} end in .html.")
    if output.exists() and files.is_file(subject) and subject != "-" and output.samefile(subject):
        raise OutputError(f"{output} is the input. Choose another output.")
    where, loaded = Filter(zone=reading.options.time_zone or "UTC"), partial(load, engine)
    with output_file(output) as file, files.opened(subject, reading, db, loaded) as collection:
        analyser = loaded() if files.is_file(subject) else None
        file.write(report_html(collection, where, title=title, engine=analyser).encode())
    typer.echo(f"Saved {output}")

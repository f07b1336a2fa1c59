"""The command's entry point, and how it ends."""

import signal
import sys
from typing import Annotated

import typer

import moodline
from moodline.cli.analyze import analyze
from moodline.cli.common import discard_output
from moodline.cli.evaluate import evaluate
from moodline.engines.registry import DEFAULT_ENGINE, ENGINES
from moodline.errors import MoodlineError

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(analyze)
app.command()(evaluate)


@app.command()
def engines() -> None:
    """List the engines and their models."""
    for name, about in ENGINES.items():
        default = " The default." * (name == DEFAULT_ENGINE)
        typer.echo(f"{name:<8}{moodline.load(name).model:<18}{about}{default}")


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"moodline {moodline.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """How people feel in what they write: emotions, intensity, sentiment and surety."""


def main() -> None:
    # Leaving by an exception lets an unfinished output file be removed.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        app(prog_name="moodline")
    except (MoodlineError, OSError) as error:
        from moodline.sinks.terminal import printable

        typer.echo(f"Error: {printable(str(error))}", err=True)
        discard_output()
        sys.exit(1)

"""`moodline engines`."""

import typer

from moodline.engines.registry import DEFAULT_ENGINE, ENGINES, load
from moodline.errors import MissingExtraError


def engines() -> None:
    """List the engines and their models."""
    for name, about in ENGINES.items():
        try:
            model, note = load(name).model, " The default." * (name == DEFAULT_ENGINE)
        except MissingExtraError as error:
            model, note = "not installed", f" {str(error).rpartition('. ')[2]}"
        typer.echo(f"{name:<14}{model:<22} {about}{note}")

"""The command's entry point, and how it ends."""

import gc
import signal
import sys
from pkgutil import resolve_name
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

import moodline
from moodline.cli.common import discard_output
from moodline.errors import MoodlineError

# Each is a function or a Typer app, in the module of its name.
COMMANDS = (
    "analyze", "summarize", "report", "engines", "evaluate", "train", "autolabel", "lexicon",
    "collect", "collections", "serve",
)  # fmt: skip
# A batch makes many thousands of short-lived objects, and hardly a cycle.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000
_PLAIN: dict[str, Any] = {"add_completion": False, "rich_markup_mode": None}


class _Commands(TyperGroup):
    """Only the command that runs is imported, which keeps start-up short."""

    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in COMMANDS:
            return None
        found = resolve_name(f"moodline.cli.{cmd_name}:{cmd_name}")
        holder = typer.Typer(**_PLAIN)
        if isinstance(found, typer.Typer):
            holder.add_typer(found, name=cmd_name)
        else:
            holder.command(cmd_name)(found)
        return typer.main.get_group(holder).commands[cmd_name]


app = typer.Typer(
    cls=_Commands,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    **_PLAIN,
)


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


class _NoTorchForSpacy:
    """spaCy's Thinc imports PyTorch if it can. That takes seconds, and we never use it there."""

    @staticmethod
    def find_spec(name: str, *_: Any) -> None:
        thinc = sys.modules.get("thinc.compat") if name == "torch" else None
        if thinc and not hasattr(thinc, "has_torch"):
            raise ImportError(name)


def main() -> None:
    sys.meta_path.insert(0, _NoTorchForSpacy)
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    # Leaving by an exception lets an unfinished output file be removed.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        app(prog_name="moodline")
    except (MoodlineError, OSError) as error:
        from moodline.sinks.terminal import printable

        typer.echo(f"Error: {printable(str(error))}", err=True)
        discard_output()
        sys.exit(1)

"""Groups and their confidence intervals, as a table for people or for a file."""

from collections.abc import Iterable
from dataclasses import astuple
from typing import IO, Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from moodline.labels import NEUTRAL, SENTIMENTS
from moodline.palette import colours_of
from moodline.sinks.results import free_names
from moodline.sinks.terminal import printable
from moodline.summaries.groups import Group, Groups
from moodline.summaries.tally import Estimate

_LONGEST_NAME = 30
_ENDS = ("", "_low", "_high")


def group_rows(found: Groups) -> tuple[list[str], list[list[Any]]]:
    """A header, and a row a group. Shares are from 0 to 1."""
    labels = _labels(found)
    estimated = ["valence", *(f"emotion_{label}" for label in labels)]
    estimated += [f"sentiment_{label}" for label in SENTIMENTS]
    ours = ["posts", "voices", "leading", *(name + end for name in estimated for end in _ENDS)]

    def row(group: Group) -> list[Any]:
        estimates = [group.valence, *map(group.emotion_shares.get, labels)]
        estimates += map(group.sentiment_shares.get, SENTIMENTS)
        numbers = [n for one in estimates for n in (astuple(one) if one else (None,) * 3)]
        return [group.value, group.posts, group.voices, group.leading, *numbers]

    return [found.by, *free_names([found.by], ours)], list(map(row, found.groups))


def groups_table(found: Groups, once_per_author: bool) -> Table:
    """Each estimate has its interval beneath it."""
    labels, colours = _labels(found), colours_of(_labels(found))
    sentiments = [label for label in SENTIMENTS if label != NEUTRAL or not labels]
    table = Table(box=None, padding=(0, 0, 0, 1), pad_edge=False)
    table.add_column(Text(printable(found.by)), max_width=_LONGEST_NAME, overflow="fold")
    for name in ("posts", *["authors"] * once_per_author, *labels, *sentiments, "valence"):
        table.add_column(Text(printable(name), colours.get(name, "")), justify="right")
    for group in found.groups:
        shares = [*map(group.emotion_shares.get, labels)]
        shares += map(group.sentiment_shares.get, sentiments)
        table.add_row(
            Text(printable(group.value)),
            *(f"{count:,}" for count in (group.posts, *[group.voices] * once_per_author)),
            *map(_share, shares),
            _valence(group.valence),
        )
    return table


def print_table(table: Table, notes: Iterable[str], file: IO[bytes]) -> None:
    """As wide as it needs to be: a number that is cut short would be a wrong one."""
    console = Console(force_terminal=file.isatty(), highlight=False, width=10_000)
    with console.capture() as captured:
        console.print(table)
        for note in notes:
            console.print(Text(printable(note), "dim"))
    file.write(captured.get().encode())


def _labels(found: Groups) -> list[str]:
    return list(found.groups[0].emotions) if found.groups else []


def _share(share: Estimate | None) -> Text:
    if share is None:
        return Text()
    ends = f"{share.low * 100:.0f}–{share.high * 100:.0f}"
    if share.high - share.low < 0.03:
        ends = f"{share.low * 100:.1f}–{share.high * 100:.1f}"
    return Text.assemble(f"{share.value:.1%}\n", (ends, "dim"))


def _valence(mean: Estimate | None) -> Text:
    if mean is None:
        return Text()
    return Text.assemble(f"{mean.value:+.2f}\n", (f"{mean.low:+.2f} to {mean.high:+.2f}", "dim"))

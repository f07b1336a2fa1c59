"""Results as a table with bars, for people to read."""

import re
from collections import Counter
from typing import IO

from rich.console import Console
from rich.table import Table
from rich.text import Text

from moodline.analyses import Grid
from moodline.analysis import Analysis
from moodline.highlight import excerpt, opinion_lines, score_bars, why_unread
from moodline.labels import NEUTRAL, SENTIMENTS
from moodline.opinions.ranking import Ranked
from moodline.palette import colours_of, icon_of
from moodline.sinks.results import Results
from moodline.summaries.distribution import Distribution

_SHOWN_CHARACTERS = 280
_ROWS_AT_ONCE = 200
# Control and direction characters would let a post rewrite the screen.
_UNPRINTABLE = re.compile("[\\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text)


def write_table(results: Results, file: IO[bytes]) -> None:
    """Columns have fixed widths, so that batch after batch prints as one table."""
    console = Console(force_terminal=file.isatty(), highlight=False)
    header, scores = True, results.blank.columns["scores"]
    label_width = min(max([9, *map(len, scores.names if isinstance(scores, Grid) else ())]), 28)
    for _, analyses in results.batches:
        for start in range(0, len(analyses), _ROWS_AT_ONCE):
            table = Table(box=None, show_header=header, width=min(console.width, 130))
            table.add_column("text", ratio=1, overflow="fold")
            table.add_column("emotion, score", width=label_width + 15, no_wrap=True)
            table.add_column("intensity", width=9, justify="right")
            table.add_column("sentiment", width=9)
            table.add_column("surety", width=6, justify="right")
            for analysis in analyses[start : start + _ROWS_AT_ONCE]:
                table.add_row(_text(analysis), *_verdict(analysis, label_width))
            with console.capture() as captured:
                console.print(table)
            file.write(captured.get().encode())
            file.flush()
            header = False


def _text(analysis: Analysis) -> Text:
    shown, colours = Text(), colours_of(analysis.scores or ())
    for part, label in excerpt(analysis, _SHOWN_CHARACTERS):
        shown.append(printable(part), f"bold underline {colours.get(label, '')}" if label else None)
    if analysis.evidence:
        words = dict.fromkeys(printable(found.text[:30]) for found in analysis.evidence[:6])
        shown.append(f"\n  evidence: {', '.join(words)}", "dim")
    if analysis.fine:
        shown.append(f"\n  fine: {', '.join(analysis.fine)}", "dim")
    for opinion in opinion_lines(analysis):
        shown.append(f"\n  opinion: {printable(opinion)}", "dim")
    return shown


def _verdict(analysis: Analysis, label_width: int) -> list[Text]:
    if analysis.engine is None:
        return [Text(why_unread(analysis), "dim")]
    present, colours = analysis.emotions or [], colours_of(analysis.scores or ())
    lines = [
        Text.assemble(
            f"{icon_of(name)} {printable(name):<{label_width}} {score} ",
            _bar(size, colours[name], 6),
        )
        for name, (score, size) in score_bars(analysis).items()
        if name in present
    ]
    intensity = analysis.intensity
    return [
        Text("\n").join(lines) or Text(f"{icon_of(NEUTRAL)} {NEUTRAL}" if analysis.emotion else ""),
        Text("\n".join(f"{intensity[name]:.2f}" for name in present) if intensity else ""),
        Text(analysis.sentiment or "", colours.get(analysis.sentiment or "", "")),
        Text("" if analysis.surety is None else f"{analysis.surety:.1f}/6"),
    ]


def _bar(share: float, colour: str, width: int) -> Text:
    whole, eighths = divmod(round(share * width * 8), 8)
    return Text("█" * whole + " ▏▎▍▌▋▊▉"[eighths].strip(), colour)


def distribution_table(distribution: Distribution) -> Table:
    """The leading emotions, then the sentiments, as shares of the analysed texts."""
    table = Table(box=None, show_header=False)
    for justify in ("left", "right", "right", "left"):
        table.add_column(justify=justify)

    def add(counts: Counter[str]) -> None:
        colours = colours_of(counts)
        table.add_row()
        for label, count in counts.most_common():
            share = count / distribution.analysed
            name = Text(f"{icon_of(label)} {printable(label)}")
            table.add_row(name, f"{count:,}", f"{share:.1%}", _bar(share, colours[label], 40))

    for counts in filter(None, (distribution.emotions, distribution.sentiments)):
        add(counts)
    return table


def ranking_table(ranked: list[Ranked]) -> Table:
    table = Table("opinions on", box=None)
    for heading in ("all", *SENTIMENTS):
        table.add_column(heading, justify="right")
    for one in ranked:
        about = Text(printable(", ".join(filter(None, (one.entity, one.aspect))))[:50])
        counts = one.opinions, one.negative, one.neutral, one.positive
        table.add_row(about, *(f"{count:,}" for count in counts))
    return table

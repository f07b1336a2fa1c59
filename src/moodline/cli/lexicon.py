"""`moodline lexicon`."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated

import typer

from moodline.cli import common
from moodline.cli.output import refuse_to_overwrite
from moodline.engines.engine import Engine
from moodline.engines.registry import load
from moodline.errors import EngineError, InputError, OutputError
from moodline.labels import EMOTIONS
from moodline.language.entries import Entry
from moodline.language.lexicon import load_lexicon
from moodline.language.lexicon_files import as_table, read_rows
from moodline.language.seeds import SEED_WORDS
from moodline.language.wordnet import WordNet
from moodline.learning.lexicon_building import EmotionWord, build_emotion_words
from moodline.learning.lexicon_growing import Grower, NewWord
from moodline.sinks.files import output_file
from moodline.sources.columns import TEXT
from moodline.sources.files import read_table

lexicon = typer.Typer(help="Show, build and grow lexicons.", no_args_is_help=True)

Output = Annotated[
    Path | None,
    typer.Option("--output", "-o", help="A .tsv or .csv file.  [default: standard output]"),
]


@lexicon.command()
def show(
    texts: Annotated[list[str] | None, typer.Argument(help="Words or sentences.")] = None,
    lexicons: common.Lexicons = None,
    output: Output = None,
) -> None:
    """List the entries that match TEXTS, or all entries."""
    for own in lexicons or ():
        refuse_to_overwrite(own, output)
    known = load_lexicon(lexicons or ())
    found = [senses for text in texts or () for _, _, senses in known.spans(text)]
    entries = (
        one for senses in (found if texts else known.terms.values()) for one in senses.values()
    )
    _write(output, Entry._fields, dict.fromkeys(entries))


@lexicon.command()
def build(
    output: Output = None,
    wordnet: Annotated[
        Path, typer.Option(envvar="WNSEARCHDIR", help="The folder of WordNet's index.noun.")
    ] = Path("/usr/share/wordnet"),
    seeds: Annotated[
        Path | None, typer.Option(help="A lexicon of words to start from, in place of ours.")
    ] = None,
    engine: common.EngineName = "neural",
) -> None:
    """Find emotion words by walking WordNet two levels down from seed words."""
    if not (wordnet / "index.noun").exists():
        raise InputError(
            f"No WordNet in {wordnet}. Install it (apt install wordnet-base), "
            "or give its dict folder with --wordnet."
        )
    if seeds:
        refuse_to_overwrite(seeds, output)
    starts = _seed_words(seeds) if seeds else SEED_WORDS
    _write(
        output, EmotionWord._fields, build_emotion_words(WordNet(wordnet), _reader(engine), starts)
    )


@lexicon.command()
def grow(
    path: Annotated[Path | None, typer.Argument(metavar="FILE", help="A table of posts.")] = None,
    file: Annotated[Path | None, typer.Option("--file", "-f", help="The same as FILE.")] = None,
    output: Output = None,
    min_count: Annotated[
        int, typer.Option(min=2, help="The fewest distinct posts that a term must be in.")
    ] = 3,
    column: common.Column = None,
    engine: common.EngineName = "fast",
    lexicons: common.Lexicons = None,
    input_format: common.Format = None,
    sheet: common.Sheet = None,
    encoding: common.Encoding = None,
) -> None:
    """Find new emotion words and slang in posts.

    If the output exists, its lines stay and new terms go below them.
    """
    chosen = path or file
    if chosen is None or (path and file):
        raise typer.BadParameter("Give one file of posts.")
    refuse_to_overwrite(chosen, output)
    earlier = _grown_before(output) if output else b""
    own = [*(lexicons or ()), *([output] if output and earlier else [])]
    grower = Grower(_reader(engine), load_lexicon(own))
    with common.source_of(chosen, encoding) as source:
        posts = read_table(source, TEXT.named(column), input_format, sheet)
        text_column = TEXT.named(column).find(posts.columns, posts.name)
        with common.progress_bar(posts.length) as bar:
            for batch in posts.batches:
                grower.add(posts.texts(batch, text_column))
                bar.update(len(batch.records))
    words = grower.new_words(min_count)
    _write(output, NewWord._fields, words, earlier)
    if sys.stderr.isatty():
        typer.echo(f"New terms: {len(words):,}. Read them before use.", err=True)


def _reader(name: str) -> Engine:
    engine = load(name)
    if engine.labels != EMOTIONS:
        raise EngineError(f"{name} does not give the six emotions. Choose another, such as neural.")
    return engine


def _seed_words(path: Path) -> dict[str, list[str]]:
    words = defaultdict(list)
    for row in read_rows(path):
        if row.emotion in EMOTIONS:
            words[row.emotion].append(row.term.lower())
    if not words:
        raise InputError(f"{path} gives no word an emotion.")
    return words


def _grown_before(output: Path) -> bytes:
    """What the output holds, if it is one that new terms can go below."""
    content = output.read_bytes() if output.is_file() else b""
    if not content:
        return b""
    header = as_table(NewWord._fields, [], _separator(output)).strip()
    if header not in content.removeprefix(b"\xef\xbb\xbf").splitlines():
        raise OutputError(
            f"{output} exists with other columns. Choose another output; --lexicon takes both."
        )
    return content.rstrip(b"\r\n") + b"\n"


def _separator(output: Path | None) -> str:
    return "," if output and output.suffix.lower() == ".csv" else "\t"


def _write(
    output: Path | None, header: Sequence[str], rows: Iterable[Iterable[object]], above: bytes = b""
) -> None:
    table = as_table(header, rows, _separator(output))
    if output in (None, common.DASH):
        typer.echo(table, nl=False)
    elif output:
        with output_file(output) as file:
            file.write(above + table.partition(b"\n")[2] if above else table)

"""The benchmarks' shared options, and writing their tables into the docs."""

import argparse
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from recipes.corpora import Corpora

PAGE = Path(__file__).parent.parent / "docs" / "benchmarks.md"
ENGLISH_ENGINES = ("neural", "fast")


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, help="the folder of corpora")
    return parser


def corpora_from_arguments(description: str | None) -> Corpora:
    return Corpora(argument_parser(description).parse_args().data)


def publish(
    name: str, header: Sequence[str], rows: Iterable[Sequence[str]], page: Path = PAGE
) -> None:
    """Print a table, and put it between the page's `<!-- name -->` marks."""
    lines = [header, ["---"] + ["---:"] * (len(header) - 1), *rows]
    table = "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
    print(table, end="\n\n", flush=True)
    marked = re.compile(rf"(?<=<!-- {name} -->\n).*?(?=<!-- /{name} -->)", re.DOTALL)
    text, found = marked.subn(lambda _: f"{table}\n", page.read_text("utf-8"))
    if not found:
        raise SystemExit(f"{page} has no place for the table {name}.")
    page.write_text(text, "utf-8")

"""The command's peak memory as a CSV file grows to a million rows. Needs GNU time."""

import csv
import subprocess
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.page import ENGLISH_ENGINES, corpora_from_arguments, publish
from benchmarks.speed import COMMAND
from recipes.training_data import UNLABELLED

_SIZES = (10_000, 1_000_000)


def _peak_megabytes(engine: str, posts: Path) -> str:
    command = [
        "time",
        "-f",
        "%M",
        *COMMAND,
        "-e",
        engine,
        "-f",
        posts,
        "-o",
        posts.with_stem("out"),
    ]
    kibibytes = int(subprocess.run(command, check=True, capture_output=True).stderr)
    return f"{kibibytes * 1024 / 1e6:.0f} MB"


def main() -> None:
    tweets = [row["text"] for row in corpora_from_arguments(__doc__).rows(UNLABELLED)]
    rows = []
    with TemporaryDirectory() as scratch:
        posts = Path(scratch, "posts.csv")
        for size in _SIZES:
            with posts.open("w", encoding="utf-8", newline="") as file:
                # The tweets come round twice, far apart: no cache holds them that long.
                csv.writer(file).writerows(
                    [("id", "text"), *enumerate(islice(cycle(tweets), size))]
                )
            rows.append(
                [f"{size:,}", *(_peak_megabytes(engine, posts) for engine in ENGLISH_ENGINES)]
            )
    publish("memory", ["rows", *(f"`{engine}`" for engine in ENGLISH_ENGINES)], rows)


if __name__ == "__main__":
    main()

"""The command's peak memory as a CSV file grows to a million rows. Needs GNU time."""

import csv
import subprocess
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.page import corpora_from_arguments, publish
from benchmarks.speed import COMMAND
from recipes.training_data import UNLABELLED

_SIZES = {"neural": (10_000, 100_000), "fast": (10_000, 1_000_000)}


def _peak_megabytes(engine: str, posts: Path) -> str:
    options = "-e", engine, "-f", posts, "-o", posts.with_stem("out")
    timed = subprocess.run(
        ["time", "-f", "%M", *COMMAND, *options], check=True, capture_output=True
    )
    return f"{int(timed.stderr) * 1024 / 1e6:.0f} MB"


def main() -> None:
    tweets = [row["text"] for row in corpora_from_arguments(__doc__).rows(UNLABELLED)]
    rows = []
    with TemporaryDirectory() as scratch:
        posts = Path(scratch, "posts.csv")
        for engine, sizes in _SIZES.items():
            for size in sizes:
                with posts.open("w", encoding="utf-8", newline="") as file:
                    # The tweets come round twice, far apart: no cache holds them that long.
                    numbered = enumerate(islice(cycle(tweets), size))
                    csv.writer(file).writerows([("id", "text"), *numbered])
                rows.append([f"`{engine}`", f"{size:,}", _peak_megabytes(engine, posts)])
    publish("memory", ["engine", "rows", "peak"], rows)


if __name__ == "__main__":
    main()

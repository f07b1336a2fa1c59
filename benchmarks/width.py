"""Every engine and feature, through the library, the command and HTTP, small and large.

The texts are tweets that nothing was tuned on, and the book is one document of film reviews.
"""

import csv
import os
import subprocess
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import httpx

import moodline
from benchmarks.page import PAGE, argument_parser, publish
from benchmarks.speed import COMMAND
from benchmarks.web import started
from moodline.engines.registry import DEFAULT_ENGINE, ENGINES
from moodline.report import Report
from recipes.corpora import Corpora

WIDTH_PAGE = PAGE.with_name("width.md")
_UNTUNED = ("vaccine-tweets/all", "demonetization/all", "tv-tweets/all", "airline/all")
_SIZES, _BOOK_WORDS, _TEXTS_A_REQUEST = (1, 1000, 100_000), 50_000, 1000
_FEATURE_ENGINE = "fast"

Job = Callable[[list[str], Path], Any]
"""Does the work on texts, which are also in a CSV file."""


@dataclass
class Doors:
    """One piece of work, through each way in that offers it."""

    title: str
    library: Job | None
    command: tuple[str, ...]
    http: Job | None
    takes_a_book: bool = True


def _doors(client: httpx.Client) -> Iterator[Doors]:
    def posted(texts: list[str], _: Path, accept: str = "application/json", **asked: Any) -> None:
        for start in range(0, len(texts), _TEXTS_A_REQUEST):
            body = {"texts": texts[start : start + _TEXTS_A_REQUEST], **asked}
            client.post("/v1/analyze", json=body, headers={"Accept": accept}).raise_for_status()

    def analysing(title: str, engine: str, *flags: str) -> Doors:
        asked: dict[str, Any] = {"engine": engine} | dict.fromkeys(flags, True)
        command = "analyze", "-e", engine, "-o", "out.jsonl", *(f"--{flag}" for flag in flags), "-f"
        return Doors(
            title, lambda t, _: moodline.analyze(t, **asked), command, partial(posted, **asked)
        )

    def uploaded(_: list[str], file: Path, then: str = "") -> None:
        path = f"/v1/collections/{time.monotonic_ns()}"
        given = {"name": file.name, "engine": _FEATURE_ENGINE}
        job = client.post(f"{path}/upload", params=given, content=file.read_bytes()).json()
        while client.get(f"/v1/jobs/{job['id']}").json()["state"] == "running":
            time.sleep(0.05)
        client.get(path + then).raise_for_status()

    def reported(_: list[str], file: Path, then: Callable[[Report], Any]) -> None:
        with Report(file, engine=_FEATURE_ENGINE) as report:
            then(report)

    def trained(_: list[str], file: Path) -> None:
        moodline.train(file, output=file.with_name("model"), engine=_FEATURE_ENGINE)

    yield from (analysing(f"`{name}`", name) for name in ENGINES if name != DEFAULT_ENGINE)
    yield analysing("evidence", _FEATURE_ENGINE, "explain")
    yield analysing("opinions", _FEATURE_ENGINE, "opinions")
    engine = "-e", _FEATURE_ENGINE
    xml = partial(posted, accept="application/emotionml+xml", engine=_FEATURE_ENGINE)
    yield Doors("EmotionML", None, ("analyze", *engine, "--format", "emotionml", "-f"), xml)
    yield Doors("training", trained, ("train", *engine, "-o", "model"), None, False)
    yield Doors(
        "import", partial(reported, then=repr), ("collect", "file", *engine), uploaded, False
    )
    by_label = partial(uploaded, then="/groups?by=label")
    yield Doors("summary", None, ("summarize", *engine, "--by", "label"), by_label, False)
    page, served = (
        partial(reported, then=lambda report: report.save(os.devnull)),
        partial(uploaded, then="/report"),
    )
    yield Doors("report", page, ("report", *engine, "-o", "out.html"), served, False)


def _saved(texts: list[str], folder: Path) -> Path:
    path = folder / "posts.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        labels = (
            "question" if "?" in text or at % 7 == 0 else "other" for at, text in enumerate(texts)
        )
        csv.writer(file).writerows([("text", "label"), *zip(texts, labels, strict=True)])
    return path


def _seconds(job: Job, texts: list[str], file: Path) -> float:
    start = time.perf_counter()
    job(texts, file)
    return time.perf_counter() - start


def _measured(doors: Doors, texts: list[str]) -> tuple[list[float | None], float]:
    """Each door's seconds, and the command's peak megabytes."""
    peak = []

    def command(_: list[str], file: Path) -> None:
        arguments = [COMMAND[0], *doors.command, file]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        subprocess.run(
            ["time", "-o", "peak", "-f", "%M", *arguments], cwd=file.parent, check=True, **quiet
        )
        peak.append(int(file.with_name("peak").read_text()) / 1000)

    with TemporaryDirectory() as folder:
        file = _saved(texts, Path(folder))
        jobs = doors.library, command, doors.http
        return [job and _seconds(job, texts, file) for job in jobs], peak[0]


def _row(doors: Doors, tweets: list[str], book: str, budget: float) -> list[str]:
    def cell(seconds: list[float | None]) -> str:
        return " / ".join(
            "–" if one is None else f"{one:.{3 if one < 0.1 else 1}f}" for one in seconds
        )

    smallest = tweets[-20:] if doors.title == "training" else tweets[-1:]
    for warm_up in filter(None, (doors.library, doors.http)):
        with TemporaryDirectory() as folder:
            warm_up(tweets[-40:-20], _saved(tweets[-40:-20], Path(folder)))
    (one, _), (some, some_peak) = (_measured(doors, t) for t in (smallest, tweets[-1040:-40]))
    affordable = budget / min(filter(None, some)) * _SIZES[1]
    count = max(
        size
        for size in (2000, 5000, 10_000, 20_000, 50_000, _SIZES[2])
        if size <= max(affordable, 2000)
    )
    many, peak = _measured(doors, tweets[:count])
    whole = cell(_measured(doors, [book])[0]) if doors.takes_a_book else ""
    work = [large and small and large - small for large, small in zip(many, one, strict=True)]
    over = " / ".join(
        f"{door / work[0] - 1:+.0%}" if door and work[0] else "–" for door in work[1:]
    )
    memory = f"{some_peak:.0f} → {peak:.0f}"
    cells = cell(one), cell(some), f"{count:,}", cell(many), over, whole, memory
    print(doors.title, *cells, sep=" | ", flush=True)
    return [doors.title, *cells]


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--seconds", type=float, default=1e9, help="the most for one large run")
    arguments = parser.parse_args()
    corpora = Corpora(arguments.data)
    found = (row["text"] for split in _UNTUNED for row in corpora.english(split))
    distinct = [text for text in dict.fromkeys(found) if not text.startswith("RT @")]
    # A number keeps a tweet that comes round again from being a repeat.
    tweets = [
        f"{text} {at // len(distinct)}"
        for at, text in enumerate(islice(cycle(distinct), _SIZES[2] + 1040))
    ]
    reviews = " ".join(row["text"] for row in corpora.rows("vader-movies/all"))
    book = " ".join(reviews.split()[:_BOOK_WORDS])
    with started("-m", "moodline", "serve", "--port", "0", "--db", "posts.db") as port:
        client = httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=None, trust_env=False)
        rows = [_row(doors, tweets, book, arguments.seconds) for doors in _doors(client)]
    header = ["seconds: library / command / HTTP", "1 text", "1,000", "large size", "large"]
    publish("width", [*header, "over the library", "book", "command's MB"], rows, WIDTH_PAGE)


if __name__ == "__main__":
    main()

"""Throughput and start-up beside the peers', on the same tweets and cores. Needs Linux."""

import csv
import json
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.page import corpora_from_arguments, publish
from recipes.corpora import Corpora

COMMAND = (str(Path(sys.executable).with_name("moodline")), "analyze")
_CONTENDERS = (sys.executable, "-m", "benchmarks.contenders")
_SHARED_TWEETS, _TRIAL_TWEETS, _ROUNDS = 1000, 192, 3
_BATCH_SIZES = (1, 8, 16, 32, 64)
_PEERS = {
    "roberta": "Transformers pipeline, RoBERTa-base",
    "roberta:sorted": "the same, on texts sorted by length",
    "minilm": "stock int8 ONNX MiniLM-L6, sorted",
}


def distinct_tweets(corpora: Corpora) -> list[str]:
    """The airline tweets, which nothing was trained on."""
    return list(dict.fromkeys(row["text"] for row in corpora.rows("airline/all")))


def _run(*command: object) -> tuple[float, str]:
    started = time.perf_counter()
    done = subprocess.run(list(map(str, command)), check=True, capture_output=True, text=True)
    return time.perf_counter() - started, done.stdout


def _rate(contender: str, texts: Path, batch: int = 0, cores: str = "") -> float:
    return float(_run(*_CONTENDERS, contender, texts, batch, cores)[1])


def _saved(texts: list[str], folder: Path) -> Path:
    path = folder / f"{len(texts)}.json"
    path.write_text(json.dumps(texts), "utf-8")
    return path


def _against_transformers(tweets: list[str], folder: Path) -> None:
    shared = tweets[:: len(tweets) // _SHARED_TWEETS][:_SHARED_TWEETS]
    texts, trial = _saved(shared, folder), _saved(shared[::5][:_TRIAL_TWEETS], folder)
    rates = {}
    for peer, title in _PEERS.items():
        best = max(_BATCH_SIZES, key=lambda size, peer=peer: _rate(peer, trial, size))
        rates[f"{title}, batches of {best}"] = _rate(peer, texts, best)
    ours = median(_rate("moodline:neural", texts) for _ in range(_ROUNDS))
    rows = [[title, f"{rate:,.1f}", f"{ours / rate:.1f} ×"] for title, rate in rates.items()]
    header = [f"{len(shared):,} tweets", "tweets a second", "`neural` is faster by"]
    publish("throughput", header, [["`neural`", f"**{ours:,.0f}**", ""], *rows])


def _against_vader(tweets: list[str], folder: Path) -> None:
    texts, contenders = _saved(tweets, folder), ("moodline:fast", "vader")
    rounds = [[_rate(name, texts, cores="1") for name in contenders] for _ in range(_ROUNDS)]
    fast, vader = map(median, zip(*rounds, strict=True))
    rows = [["`fast`", f"**{fast:,.0f}**", ""], ["VADER", f"{vader:,.0f}", f"{fast / vader:.1f} ×"]]
    publish(
        "fast",
        [f"{len(tweets):,} tweets, one core", "tweets a second", "`fast` is faster by"],
        rows,
    )


def _file_to_file(tweets: list[str], folder: Path) -> None:
    posts = folder / "posts.csv"
    with posts.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *enumerate(tweets)])
    rows = []
    for engine in ("neural", "fast"):
        library = _rate(f"moodline:{engine}", _saved(tweets, folder))
        rows.append([f"`{engine}`", f"{library:,.0f}"])
        for suffix in ("csv", "jsonl", "parquet", "xlsx"):
            seconds, _ = _run(*COMMAND, "-e", engine, "-f", posts, "-o", folder / f"out.{suffix}")
            rate = len(tweets) / seconds
            rows[-1].append(f"{rate:,.0f} ({rate / library:.0%})")
    header = ["tweets a second", "library", "to CSV", "to JSON Lines", "to Parquet", "to xlsx"]
    publish("files", header, rows)


def _start_up(folder: Path) -> None:
    pipeline = (*_CONTENDERS, "roberta", _saved(["hello"], folder), 1)
    rounds = [(_run(*COMMAND, "hello")[0], _run(*pipeline)[0]) for _ in range(_ROUNDS)]
    ours, theirs = map(median, zip(*rounds, strict=True))
    rows = [['`moodline analyze "hello"`', f"**{ours:.2f}**"], [_PEERS["roberta"], f"{theirs:.2f}"]]
    publish("start", ["start to exit", "seconds"], rows)


def main() -> None:
    tweets = distinct_tweets(corpora_from_arguments(__doc__))
    with TemporaryDirectory() as scratch:
        _against_transformers(tweets, Path(scratch))
        _against_vader(tweets, Path(scratch))
        _file_to_file(tweets, Path(scratch))
        _start_up(Path(scratch))


if __name__ == "__main__":
    main()

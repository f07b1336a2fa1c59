"""Throughput and start-up beside the peers', on the same tweets and cores. Needs Linux."""

import json
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.chart import ROBERTA, draw
from benchmarks.page import corpora_from_arguments, publish
from recipes.corpora import Corpora

COMMAND = (str(Path(sys.executable).with_name("moodline")), "analyze")
_CONTENDERS = (sys.executable, "-m", "benchmarks.contenders")
_SHARED_TWEETS, _TRIAL_TWEETS, _ROUNDS = 500, 64, 3
_BATCH_SIZES = (1, 8, 16, 32, 64)
_TF_IDF_ROWS = 10_000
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


def _saved(texts: list[Any], folder: Path) -> Path:
    path = folder / f"{len(texts)}.json"
    path.write_text(json.dumps(texts), "utf-8")
    return path


def _against_transformers(
    tweets: list[str], folder: Path, engine: str, peers: dict[str, str], table: str
) -> dict[str, float]:
    shared = tweets[:: len(tweets) // _SHARED_TWEETS][:_SHARED_TWEETS]
    texts, trial = _saved(shared, folder), _saved(shared[::5][:_TRIAL_TWEETS], folder)
    rates = {engine: median(_rate(f"moodline:{engine}", texts) for _ in range(_ROUNDS))}
    rows = [[f"`{engine}`", f"**{rates[engine]:,.0f}**", ""]]
    for peer, title in peers.items():
        # The pipelines are too slow to try every batch size on every text.
        sizes, tried, rounds = (
            (_BATCH_SIZES, texts, _ROUNDS) if peer == "minilm" else ((8, 32), trial, 1)
        )
        best = max(sizes, key=lambda size, peer=peer, tried=tried: _rate(peer, tried, size))
        rate = rates[peer] = median(_rate(peer, texts, best) for _ in range(rounds))
        rows.append(
            [f"{title}, batches of {best}", f"{rate:,.1f}", f"{rates[engine] / rate:.1f} ×"]
        )
    publish(table, [f"{len(shared):,} tweets", "tweets a second", f"`{engine}` is faster by"], rows)
    return rates


def _against_word_lists(corpora: Corpora, tweets: list[str], folder: Path) -> dict[str, float]:
    rows = corpora.english("tweeteval-sentiment/train")[:_TF_IDF_ROWS]
    training = _saved([[row["text"] for row in rows], [[row["sentiment"]] for row in rows]], folder)
    texts = _saved(tweets, folder)
    contenders = {"fast": "moodline:fast", "VADER": "vader"}
    rounds = [[_rate(one, texts, cores="1") for one in contenders.values()] for _ in range(_ROUNDS)]
    rates = dict(zip(contenders, map(median, zip(*rounds, strict=True)), strict=True))
    others = {"TextBlob": "textblob", "NRCLex": "nrclex", "TF-IDF": f"tf-idf:{training}"}
    rates |= {name: _rate(one, texts, cores="1") for name, one in others.items()}
    table = [
        [name, f"{rate:,.0f}", f"{rates['fast'] / rate:.1f} ×"] for name, rate in rates.items()
    ]
    table[0] = ["`fast`", f"**{table[0][1]}**", ""]
    header = [f"{len(tweets):,} tweets, one core", "tweets a second", "`fast` is faster by"]
    publish("fast", header, table)
    return rates


def _start_up(folder: Path) -> None:
    pipeline = (*_CONTENDERS, "roberta", _saved(["hello"], folder), 1)
    rounds = [(_run(*COMMAND, "hello")[0], _run(*pipeline)[0]) for _ in range(_ROUNDS)]
    ours, theirs = map(median, zip(*rounds, strict=True))
    rows = [['`moodline analyze "hello"`', f"**{ours:.2f}**"], [_PEERS["roberta"], f"{theirs:.2f}"]]
    publish("start", ["start to exit", "seconds"], rows)


def main() -> None:
    corpora = corpora_from_arguments(__doc__)
    tweets = distinct_tweets(corpora)
    others = [row["text"] for row in corpora.rows("umsab/test") if row["lang"] != "en"]
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        rates = _against_transformers(tweets, folder, "neural", _PEERS, "throughput")
        a_core = {"neural": rates["neural"] / 2, ROBERTA: rates["roberta:sorted"] / 2}
        draw(a_core | _against_word_lists(corpora, tweets, folder))
        xlm = {"xlm:sorted": "Transformers pipeline, XLM-RoBERTa-base, sorted"}
        _against_transformers(others, folder, "multilingual", xlm, "multilingual")
        _start_up(folder)


if __name__ == "__main__":
    main()

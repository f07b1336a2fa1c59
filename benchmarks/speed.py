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
_SHARED_TWEETS, _TRIAL_TWEETS, _ROUNDS = 500, 64, 5
_BATCH_SIZES = (1, 8, 16, 32, 64)
_CLOSEST_PEER = "minilm"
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


def _in_turns(batches: dict[str, int], texts: Path, cores: str = "") -> dict[str, float]:
    """Median rates. Taking turns spreads the machine's slow spells over all contenders."""
    rounds = [[_rate(one, texts, batches[one], cores) for one in batches] for _ in range(_ROUNDS)]
    return dict(zip(batches, map(median, zip(*rounds, strict=True)), strict=True))


def _saved(texts: list[Any], folder: Path) -> Path:
    path = folder / f"{len(texts)}.json"
    path.write_text(json.dumps(texts), "utf-8")
    return path


def _against_transformers(
    tweets: list[str], folder: Path, engine: str, peers: dict[str, str], table: str
) -> dict[str, float]:
    shared = tweets[:: len(tweets) // _SHARED_TWEETS][:_SHARED_TWEETS]
    texts, trial = _saved(shared, folder), _saved(shared[::5][:_TRIAL_TWEETS], folder)

    def best_batch(peer: str) -> int:
        # The pipelines are too slow to try every batch size on every text.
        sizes, tried = (_BATCH_SIZES, texts) if peer == _CLOSEST_PEER else ((8, 32), trial)
        return max(sizes, key=lambda size: _rate(peer, tried, size))

    batches, ours = {peer: best_batch(peer) for peer in peers}, f"moodline:{engine}"
    rates = _in_turns({ours: 0} | {p: batches[p] for p in peers if p == _CLOSEST_PEER}, texts)
    rates |= {peer: _rate(peer, texts, batches[peer]) for peer in peers if peer not in rates}
    rates[engine] = rates[ours]
    rows = [[f"`{engine}`", f"**{rates[engine]:,.0f}**", ""]]
    for peer, title in peers.items():
        lead = f"{rates[engine] / rates[peer]:.1f} ×"
        rows.append([f"{title}, batches of {batches[peer]}", f"{rates[peer]:,.1f}", lead])
    publish(table, [f"{len(shared):,} tweets", "tweets a second", f"`{engine}` is faster by"], rows)
    return rates


def _against_word_lists(corpora: Corpora, tweets: list[str], folder: Path) -> dict[str, float]:
    rows = corpora.english("tweeteval-sentiment/train")[:_TF_IDF_ROWS]
    training = _saved([[row["text"] for row in rows], [[row["sentiment"]] for row in rows]], folder)
    texts = _saved(tweets, folder)
    close = _in_turns({"moodline:fast": 0, "vader": 0}, texts, cores="1")
    rates = dict(zip(("fast", "VADER"), close.values(), strict=True))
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
    rounds = [(_run(*COMMAND, "hello")[0], _run(*pipeline)[0]) for _ in range(3)]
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

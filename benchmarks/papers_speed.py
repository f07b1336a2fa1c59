"""The seven engines' throughput beside VADER's and en_core_web_sm's, on one core. Needs Linux."""

import os
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any

from benchmarks.page import PAGE, corpora_from_arguments, publish
from benchmarks.speed import distinct_tweets

_ENGINES = ("rules", "hybrid", "valence", "forest", "keywords", "svm", "tree")
_SPACY, _VADER = "en_core_web_sm", "VADER"
_TWEETS, _WARM_UP = 4000, 50
_FOREIGN = "Esta frase carga el detector de idiomas."


def _analyser(name: str) -> Callable[[list[str]], Any]:
    if name == _SPACY:
        import spacy

        pipeline = spacy.load(name)
        return lambda texts: list(pipeline.pipe(texts))
    if name == _VADER:
        from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

        analyser = SentimentIntensityAnalyzer()
        return lambda texts: list(map(analyser.polarity_scores, texts))
    import moodline

    return lambda texts: moodline.analyze(texts, engine=name)


def _rate(name: str, tweets: list[str]) -> float:
    analyse = _analyser(name)
    analyse([*tweets[:_WARM_UP], _FOREIGN])
    started = time.process_time()
    analyse(tweets[_WARM_UP:])
    return len(tweets[_WARM_UP:]) / (time.process_time() - started)


def main() -> None:
    tweets = distinct_tweets(corpora_from_arguments(__doc__))[::3][: _WARM_UP + _TWEETS]
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    # Each has a process of its own, so none finds a cache that another has filled.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        names = (*_ENGINES, _SPACY, _VADER)
        rates = {name: pool.submit(_rate, name, tweets).result() for name in names}
    rows = [
        [name if name == _VADER else f"`{name}`", f"{rate:,.0f}"]
        + [f"{rate / rates[peer]:,.2f} ×" for peer in (_SPACY, _VADER)]
        for name, rate in rates.items()
    ]
    header = [f"{_TWEETS:,} tweets, one core", "tweets a second", f"against `{_SPACY}`"]
    publish("speed", [*header, "against VADER"], rows, PAGE.with_name("papers.md"))


if __name__ == "__main__":
    main()

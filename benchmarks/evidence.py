"""How faithful evidence is, and what it costs."""

import random
import re
import time

import numpy as np

import moodline
from benchmarks.page import ENGLISH_ENGINES, corpora_from_arguments, publish
from benchmarks.speed import distinct_tweets

_TWEETS, _ROUNDS = 2000, 5


def _measure(engine: str, tweets: list[str]) -> list[str]:
    def seconds(explain: bool) -> float:
        started = time.perf_counter()
        moodline.analyze(tweets, engine=engine, explain=explain)
        return time.perf_counter() - started

    analyses = moodline.analyze(tweets, engine=engine, explain=True)
    cost = np.median([seconds(explain=True) / seconds(explain=False) for _ in range(_ROUNDS)])
    felt = [one for one in analyses if one.emotions]
    tops = [next((e for e in one.evidence if e.emotion == one.emotion), None) for one in felt]
    explained = [(one, top) for one, top in zip(felt, tops, strict=True) if top]
    chance = random.Random(0)

    def fall(spans: list[tuple[int, int]]) -> str:
        pairs = list(zip((one for one, _ in explained), spans, strict=True))
        after = moodline.analyze(
            [f"{one.text[:a]} {one.text[b:]}" for one, (a, b) in pairs], engine=engine
        )
        falls = [
            one.scores[one.emotion] - (rest.scores or {}).get(one.emotion, 0)
            for (one, _), rest in zip(pairs, after, strict=True)
        ]
        return f"{np.mean(falls):.3f}"

    return [
        fall([(top.start, top.end) for _, top in explained]),
        fall([chance.choice([*re.finditer(r"\S+", one.text)]).span() for one, _ in explained]),
        f"{len(explained) / len(felt):.0%}",
        f"{cost:.1f} ×",
    ]


def main() -> None:
    tweets = random.Random(0).sample(distinct_tweets(corpora_from_arguments(__doc__)), _TWEETS)
    titles = [
        "fall in score, top evidence deleted",
        "fall in score, a random word deleted",
        "leading emotions that have evidence",
        "time, against a plain analysis",
    ]
    columns = [_measure(engine, tweets) for engine in ENGLISH_ENGINES]
    header = [f"{_TWEETS:,} tweets", *(f"`{engine}`" for engine in ENGLISH_ENGINES)]
    publish("evidence", header, zip(titles, *columns, strict=True))


if __name__ == "__main__":
    main()

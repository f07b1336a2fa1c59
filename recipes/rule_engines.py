"""Fit the surety of `rules` and `keywords`, and the cuts of `valence`, on dev data."""

import argparse
import json
from pathlib import Path

import numpy as np
from scipy import optimize
from sklearn.linear_model import LogisticRegression

from moodline.engines import heads
from moodline.engines.engine import Options
from moodline.engines.papers.keywords import KeywordsEngine
from moodline.engines.papers.rules import WEIGHTS, RulesEngine
from moodline.engines.papers.rules_fitted import FITTED_FILE
from moodline.engines.papers.rules_hits import points_of
from moodline.engines.papers.rules_surety import factors
from moodline.engines.papers.valence import ValenceEngine, sentiment_chances
from recipes.corpora import Corpora
from recipes.examples import Example
from recipes.training_data import TrainingData

EMOTION_SETS = ("posts", "emoevent", "crowd-envent")
SENTIMENT_SETS = ("posts", "tweeteval-sentiment", "semeval2013")


def training_data_from_arguments(description: str | None) -> TrainingData:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, help="the folder of corpora")
    return TrainingData(Corpora(parser.parse_args().data), seed=1)


def fit_surety(features: np.ndarray, right: np.ndarray) -> list[float]:
    model = LogisticRegression(fit_intercept=False, max_iter=1000).fit(features, right)
    return [round(weight, 4) for weight in model.coef_[0].tolist()]


def surety_weights(engine: RulesEngine | KeywordsEngine, dev: list[Example]) -> list[float]:
    hits = engine.hits([example.text for example in dev])
    points = points_of(hits)
    present = np.array([example.target[heads.EMOTION] > 0.5 for example in dev])
    leads = present[np.arange(len(dev)), points.argmax(axis=1)]
    return fit_surety(
        factors(points, hits), np.where(points.any(axis=1), leads, ~present.any(axis=1))
    )


def curve(engine: ValenceEngine, dev: list[Example]) -> list[float]:
    totals = engine.totals(engine.polarities([example.text for example in dev]))
    truths = np.array([example.target[heads.SENTIMENT].argmax() for example in dev])

    def loss(numbers: list[float]) -> float:
        return -np.log(sentiment_chances(totals, numbers)[np.arange(len(dev)), truths]).mean()

    return optimize.minimize(loss, [1, 1, 1], bounds=[(0.1, 5)] * 3).x.round(4).tolist()


def main() -> None:
    dev = training_data_from_arguments(__doc__).dev
    emotions = [example for name in EMOTION_SETS for example in dev[name]]
    sentiments = [example for name in SENTIMENT_SETS for example in dev[name]]
    fitted = {
        f"rules {name}": surety_weights(RulesEngine(Options(weights=name)), emotions)
        for name in WEIGHTS
    }
    fitted["keywords"] = surety_weights(KeywordsEngine(Options()), emotions)
    fitted["valence"] = curve(ValenceEngine(Options()), sentiments)
    fitted["plain averaging"] = curve(ValenceEngine(Options(), shifting=False), sentiments)
    lines = (f"  {json.dumps(name)}: {json.dumps(numbers)}" for name, numbers in fitted.items())
    FITTED_FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()

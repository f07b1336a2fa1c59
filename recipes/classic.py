"""Build `svm`, `tree` and `forest`, and fit `hybrid`. Run it again when the lexicon changes."""

import random
from collections.abc import Callable

import msgspec
import numpy as np

from moodline.engines import heads
from moodline.engines.engine import Options
from moodline.engines.model_folder import SHIPPED_WEIGHTS, new_folder
from moodline.engines.papers import hybrid
from moodline.engines.papers.rules import WEIGHTS, RulesEngine
from moodline.engines.papers.rules_hits import OPPOSITES
from moodline.engines.papers.rules_surety import factors
from moodline.engines.papers.stems import stems_of
from moodline.engines.papers.svm import SvmEngine
from moodline.engines.scoring import leading_emotion
from moodline.labels import EMOTIONS, NEUTRAL, SENTIMENTS
from moodline.language.seeds import SEED_WORDS
from moodline.learning import classic, metrics
from recipes import self_labelled
from recipes.examples import Example, as_written
from recipes.model_labelled import invented, relabelled
from recipes.rule_engines import (
    EMOTION_SETS,
    SENTIMENT_SETS,
    fit_surety,
    training_data_from_arguments,
)
from recipes.self_labelled import Pair
from recipes.training_data import TrainingData

_PUBLIC_TWEETS, _MODEL_LABELLED = 10_000, 8000


def emotions_of(example: Example) -> list[str]:
    return np.compress(example.target[heads.EMOTION] > 0.5, EMOTIONS).tolist() or [NEUTRAL]


def sentiment_of(example: Example) -> list[str]:
    return [SENTIMENTS[example.target[heads.SENTIMENT].argmax()]]


def sentiment_pairs(data: TrainingData) -> list[Pair]:
    chance = random.Random(data.seed)
    ours = [example for _, example in relabelled(data.corpora)]
    ours += invented("contrasts", "social", "everyday")
    examples = chance.sample(data.public("tweeteval-sentiment/train"), _PUBLIC_TWEETS)
    examples += chance.sample(ours, _MODEL_LABELLED)
    allowed = (example for example in examples if data.allows(example.text))
    return [(as_written(example.text, chance), *sentiment_of(example)) for example in allowed]


def misleading_terms(label: str) -> set[str]:
    """Posts that are only "not afraid" get no label, so the rest would teach that it is fear."""
    emotions = {label, *EMOTIONS - OPPOSITES.keys()}
    seeds = (word for emotion in emotions for word in SEED_WORDS[emotion])
    return {term for word in seeds for term in stems_of(f"not {word}")}


def build(
    kind: str, pairs: list[Pair], dev: list[Example], truth_of: Callable[[Example], list[str]]
) -> None:
    terms_of = classic.engine_type(kind).terms_of
    truths = [[label] for _, label in pairs]
    classes = classic.classes_in(truths)
    terms = terms_of([text for text, _ in pairs])
    if kind != "forest":
        barred = {label: misleading_terms(label) for label in classes}
        terms = [
            {term: span for term, span in own.items() if term not in barred[label]}
            for own, [label] in zip(terms, truths, strict=True)
        ]
    learned = classic.learn(kind, terms, truths, classes)
    logits = learned.logits(terms_of([example.text for example in dev]))
    calibration = classic.calibrate(classes, logits, list(map(truth_of, dev)))
    with new_folder(SHIPPED_WEIGHTS / kind) as folder:
        learned.save(folder, kind, calibration, sentiment_only=kind == "forest")
    print(f"{kind}: {len(pairs):,} texts, {len(learned.terms):,} terms, {calibration}")


def fit_hybrid(weights: str, dev: list[Example]) -> hybrid.Fitted:
    texts = [example.text for example in dev]
    true = metrics.marks(list(map(emotions_of, dev)), [*EMOTIONS, NEUTRAL])
    hits = RulesEngine(Options(weights=weights)).hits(texts)
    votes = SvmEngine(SHIPPED_WEIGHTS / "svm", Options()).votes(texts)

    def chosen(least_alone: float) -> np.ndarray:
        scores = hybrid.tally(hits, votes, least_alone).scores
        return leading_emotion(scores, scores > 0)

    least_alone = classic.best_confidence(chosen, true)
    scores, _, agree = hybrid.tally(hits, votes, least_alone)
    right = true[np.arange(len(dev)), chosen(least_alone)]
    return hybrid.Fitted(least_alone, fit_surety(factors(scores, hits, agree), right))


def main() -> None:
    data = training_data_from_arguments(__doc__)
    emotions = [example for name in EMOTION_SETS for example in data.dev[name]]
    pairs = self_labelled.for_training(data)
    for kind in ("svm", "tree"):
        build(kind, pairs, emotions, emotions_of)
    fitted = {weights: fit_hybrid(weights, emotions) for weights in WEIGHTS}
    hybrid.FITTED_FILE.write_bytes(msgspec.json.encode(fitted) + b"\n")
    sentiments = [example for name in SENTIMENT_SETS for example in data.dev[name]]
    build("forest", sentiment_pairs(data), sentiments, sentiment_of)


if __name__ == "__main__":
    main()

"""`moodline.train` beside SetFit, on labels that the encoder never saw. Runs are kept in build/."""

import json
import random
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

import moodline
from benchmarks.page import PAGE, argument_parser, publish
from moodline.labels import NEUTRAL
from moodline.learning.metrics import label_scores, marks
from recipes.corpora import Corpora

TRAINING_PAGE = PAGE.with_name("training.md")
_KEPT = Path("build/training-runs.json")
_SEEDS, _SHOTS, _TEST_ROWS = 3, (8, 32), 1000
_SETFIT_PAIRS = 20

Pairs = list[tuple[str, list[str]]]
Predict = Callable[[list[str]], list[list[str]]]
Learn = Callable[[Pairs, list[str]], Predict]


class Problem(NamedTuple):
    labels: list[str]
    pool: Pairs
    test: Pairs


def problems(corpora: Corpora) -> dict[str, Problem]:
    """The airline tweets have no splits: even rows are learned from, and odd ones scored."""
    brighter = [
        [(row["text"], row["emotions"]) for row in corpora.english(f"brighter/{split}")]
        for split in ("train", "test")
    ]
    halves = corpora.rows("airline/all")[::2], corpora.rows("airline/all")[1::2]
    sentiments = [[(row["text"], [row["sentiment"]]) for row in half] for half in halves]
    reasons = [
        [(row["text"], row["labels"][-1:]) for row in half if row["sentiment"] == "negative"]
        for half in halves
    ]
    found = {"BRIGHTER": brighter, "airline sentiment": sentiments, "airline complaints": reasons}
    return {
        name: Problem(sorted({label for _, truth in pool for label in truth}), pool, test)
        for name, (pool, test) in found.items()
    }


def ours(examples: Pairs, labels: list[str], **options: object) -> Predict:
    with TemporaryDirectory() as folder:
        done = moodline.train(*zip(*examples, strict=True), output=folder, **options)
        engine = moodline.load(done)
    return lambda texts: [
        found or [NEUTRAL] for found in moodline.analyze(texts, engine=engine).values("emotions")
    ]


def setfit(examples: Pairs, labels: list[str]) -> Predict:
    from datasets import Dataset
    from setfit import SetFitModel, Trainer, TrainingArguments

    true = marks([truth for _, truth in examples], labels).astype(int)
    several = (true.sum(axis=1) != 1).any()
    model = SetFitModel.from_pretrained(
        "sentence-transformers/all-MiniLM-L6-v2",
        multi_target_strategy="one-vs-rest" if several else None,
    )
    columns = {"text": [text for text, _ in examples], "label": true if several else true.argmax(1)}
    with TemporaryDirectory() as folder:
        settings = TrainingArguments(
            folder, num_iterations=_SETFIT_PAIRS, save_strategy="no", report_to="none"
        )
        Trainer(model, settings, Dataset.from_dict(columns)).train()

    def predict(texts: list[str]) -> list[list[str]]:
        given = model.predict(texts, as_numpy=True)
        return [np.array(labels)[row > 0 if several else [row]].tolist() for row in given]

    return predict


def measured(key: str, learn: Learn, examples: Pairs, problem: Problem) -> list[float]:
    """Macro-F1 and the processor seconds of training."""
    kept = json.loads(_KEPT.read_text()) if _KEPT.exists() else {}
    if key not in kept:
        started = time.process_time()
        predict = learn(examples, problem.labels)
        seconds = time.process_time() - started
        texts, truths = zip(*problem.test, strict=True)
        given = marks(predict(list(texts)), problem.labels)
        kept[key] = [label_scores(marks(truths, problem.labels), given)[2].mean(), seconds]
        _KEPT.parent.mkdir(exist_ok=True)
        _KEPT.write_text(json.dumps(kept))
    return kept[key]


def few_shot(key: str, learn: Learn, problem: Problem, shots: int, seeds: int) -> list[str]:
    """The mean macro-F1 and seconds over draws of `shots` examples a label."""
    sampled = problem._replace(test=random.Random(0).sample(problem.test, _TEST_ROWS))
    runs = []
    for seed in range(seeds):
        pool = random.Random(seed).sample(problem.pool, len(problem.pool))
        drawn = [[pair for pair in pool if label in pair[1]][:shots] for label in problem.labels]
        examples = list(dict(pair for pairs in drawn for pair in pairs).items())
        runs.append(measured(f"{key} {shots} {seed}", learn, examples, sampled))
    f1, seconds = np.mean(runs, axis=0)
    return [f"{f1:.3f}", f"{seconds:.1f}"]


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--setfit-seeds", type=int, default=_SEEDS)
    parser.add_argument("--setfit-shots", type=int, nargs="+", default=_SHOTS)
    given = parser.parse_args()
    found = problems(Corpora(given.data))
    brighter, model = found["BRIGHTER"], moodline.load("neural").model
    rows = []
    for title, options in {"default": {}, "`--full`": {"full": True}}.items():
        f1, seconds = measured(
            f"{model} {title}", partial(ours, **options), brighter.pool, brighter
        )
        rows.append([title, f"{f1:.3f}", f"{seconds:.0f}"])
    header = [f"all {len(brighter.pool):,} BRIGHTER rows", "macro-F1", "seconds"]
    publish("whole", header, rows, TRAINING_PAGE)
    rows, duels = [], []
    for name, problem in found.items():
        own = partial(few_shot, f"{model} {name}", ours, problem)
        rows.append([name, *(cell for shots in _SHOTS for cell in own(shots, _SEEDS))])
        for shots in given.setfit_shots:
            theirs = few_shot(f"SetFit {name}", setfit, problem, shots, given.setfit_seeds)
            duels.append([f"{name}, {shots} a label", *own(shots, given.setfit_seeds), *theirs])
    header = [cell for shots in _SHOTS for cell in (f"{shots} a label", "seconds")]
    publish("few", ["macro-F1", *header], rows, TRAINING_PAGE)
    publish(
        "setfit", ["macro-F1", "moodline", "seconds", "SetFit", "seconds"], duels, TRAINING_PAGE
    )


if __name__ == "__main__":
    main()

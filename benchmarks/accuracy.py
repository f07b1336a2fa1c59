"""Our engines and their peers on the test splits."""

from functools import cache, partial
from typing import NamedTuple

import numpy as np

import moodline
from benchmarks.page import ENGLISH_ENGINES, corpora_from_arguments, publish
from benchmarks.peers import PEERS, Labelled, Peer, Problem
from moodline.labels import NEUTRAL
from moodline.learning.evaluation import Answer, Evaluation, answers_of, score
from moodline.learning.labelled import Task
from recipes.corpora import Corpora, loose_key


class Test(NamedTuple):
    title: str
    split: str
    task: Task
    metric: str
    peers_learn_from: tuple[str, ...]
    every_answer: bool = False
    not_annotated: str | None = None


_EMOEVENT, _ENVENT = ("emoevent/train",), ("crowd-envent/train",)
_TWEETEVAL, _GOEMOTIONS = ("tweeteval-sentiment/train",), ("goemotions/train",)
TESTS = [
    Test("EmoEvent, `emotions`", "emoevent/test", Task.EMOTION, "macro_f1", _EMOEVENT, True),
    Test("EmoEvent, `emotion`", "emoevent/test", Task.EMOTION, "macro_f1", _EMOEVENT),
    Test("crowd-enVENT, `emotions`", "crowd-envent/test", Task.EMOTION, "macro_f1", _ENVENT, True),
    Test("crowd-enVENT, `emotion`", "crowd-envent/test", Task.EMOTION, "macro_f1", _ENVENT),
    Test("GoEmotions, `fine`", "goemotions/test", Task.FINE, "macro_f1", _GOEMOTIONS, True),
    Test(
        "BRIGHTER, unseen",
        "brighter/test",
        Task.EMOTION,
        "macro_f1",
        _EMOEVENT + _ENVENT,
        True,
        "disgust",
    ),
    Test("TweetEval", "tweeteval-sentiment/test", Task.SENTIMENT, "macro_recall", _TWEETEVAL),
    Test("SemEval-2013", "semeval2013/test", Task.SENTIMENT, "accuracy", _TWEETEVAL),
    Test("airline, unseen", "airline/all", Task.SENTIMENT, "macro_recall", _TWEETEVAL),
]
_METRICS = {"macro_f1": "macro-F1", "macro_recall": "macro recall", "accuracy": "accuracy"}


@cache
def _analyses(engine: str, texts: tuple[str, ...]) -> moodline.Analyses:
    return moodline.analyze(texts, engine=engine, fine=True)


def _ours(engine: str, problem: Problem) -> list[Answer]:
    """A text that the engine takes for another language counts as answered neutral."""
    answers = answers_of(_analyses(engine, tuple(problem.texts)), problem.task)
    return [answer or Answer([NEUTRAL], 0) for answer in answers]


def _labelled(corpora: Corpora, splits: tuple[str, ...], task: Task, barred: set[str]) -> Labelled:
    rows = [row for split in splits for row in corpora.english(split)]
    rows = [row for row in rows if loose_key(row["text"]) not in barred]
    if task is Task.SENTIMENT:
        truths = [[row["sentiment"]] for row in rows]
    else:
        truths = [row["labels" if task is Task.FINE else "emotions"] or [NEUTRAL] for row in rows]
    return Labelled([row["text"] for row in rows], truths)


def _evaluate(
    test: Test, problem: Problem, truths: list[list[str]], peer: Peer
) -> Evaluation | None:
    answers = peer(problem)
    if answers is None:
        return None
    judged = [
        Answer(
            [name for name in one.labels if name != test.not_annotated] or [NEUTRAL], one.confidence
        )
        for one in answers
    ]
    return score(test.task, truths, judged, test.every_answer)


def _correlations(corpora: Corpora, engine: str) -> list[str]:
    def analysed(split: str) -> tuple[list[dict], moodline.Analyses]:
        rows = corpora.english(split)
        return rows, _analyses(engine, tuple(row["text"] for row in rows))

    rows, analyses = analysed("brighter/test")
    overall, where_present = [], []
    for name in rows[0]["intensity"]:
        true = np.array([row["intensity"][name] for row in rows])
        ours = np.array([(found or {}).get(name, 0) for found in analyses.values("intensity")])
        overall.append(np.corrcoef(true, ours)[0, 1])
        where_present.append(np.corrcoef(true[true > 0], ours[true > 0])[0, 1])
    rows, analyses = analysed("semeval2007/test")
    valences = [row["valence"] for row in rows], [v or 0 for v in analyses.values("valence")]
    found = (np.mean(overall), np.mean(where_present), np.corrcoef(*valences)[0, 1])
    return [f"{r:.3f}" for r in found]


def main() -> None:
    corpora = corpora_from_arguments(__doc__)
    held_out = corpora.held_out()
    everyone: dict[str, Peer] = {
        f"`{name}`": partial(_ours, name) for name in ENGLISH_ENGINES
    } | PEERS
    scores, alarms, calibration = [], {}, {}
    for test in TESTS:
        texts, truths = _labelled(corpora, (test.split,), test.task, set())
        training = _labelled(corpora, test.peers_learn_from, test.task, held_out)
        problem = Problem(test.task, texts, training, test.every_answer)
        results = [_evaluate(test, problem, truths, peer) for peer in everyone.values()]
        main_scores = [result and getattr(result, test.metric) for result in results]
        cells = [f"{one.value:.3f}" if one else "" for one in main_scores]
        cells[0] = f"**{cells[0]}** ± {(main_scores[0].high - main_scores[0].low) / 2:.3f}"
        scores.append([f"{test.title} ({_METRICS[test.metric]})", *cells])
        if test.task is not Task.FINE:
            corpus = f"{test.title.partition(',')[0]} ({test.task})"
            alarms[corpus] = [f"{one.false_alarms.value:.0%}" if one else "" for one in results]
            calibration[corpus] = [
                f"{one.calibration_error:.3f}" for one in results[: len(ENGLISH_ENGINES)]
            ]
    ours = list(everyone)[: len(ENGLISH_ENGINES)]
    publish("accuracy", ["test split", *everyone], scores)
    publish("alarms", ["neutral posts of", *everyone], ([k, *v] for k, v in alarms.items()))
    publish("calibration", ["test split", *ours], ([k, *v] for k, v in calibration.items()))
    titles = [
        "BRIGHTER intensity",
        "the same, where the emotion is present",
        "SemEval-2007 valence",
    ]
    columns = (_correlations(corpora, engine) for engine in ENGLISH_ENGINES)
    publish("correlations", ["Pearson r, unseen", *ours], zip(titles, *columns, strict=True))


if __name__ == "__main__":
    main()

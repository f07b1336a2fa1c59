"""The two papers' tables, theirs beside ours, on texts that were never trained or tuned on."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, partial

import numpy as np

import moodline
from benchmarks import peers
from benchmarks.page import PAGE, corpora_from_arguments, publish
from moodline.engines.engine import Engine, Options
from moodline.engines.papers.forest import ForestEngine, is_polarity
from moodline.engines.papers.stems import Terms
from moodline.engines.papers.valence import ValenceEngine
from moodline.labels import NEUTRAL
from moodline.learning.classic import classes_in, cross_validated, learn
from moodline.learning.evaluation import Answer, Evaluation, answers_of, score
from moodline.learning.labelled import Task
from recipes import self_labelled
from recipes.corpora import Corpora, Row
from recipes.training_data import TrainingData

PAPERS_PAGE = PAGE.with_name("papers.md")
_publish = partial(publish, page=PAPERS_PAGE)
_HUMAN = {"EmoEvent": "emoevent/test", "crowd-enVENT": "crowd-envent/test"}
_HUMAN |= {"BRIGHTER": "brighter/test"}
_FOLDS = 10


def _ours(engine: Engine, problem: peers.Problem) -> list[Answer]:
    """A text that the engine takes for another language counts as answered neutral."""
    answers = answers_of(moodline.analyze(problem.texts, engine=engine), problem.task)
    return [answer or Answer([NEUTRAL], 0) for answer in answers]


def _problem(task: Task, rows: list[Row]) -> peers.Problem:
    return peers.Problem(task, [row["text"] for row in rows], peers.Labelled([], []), False)


def _self_labelled(corpora: Corpora) -> None:
    texts, labels = zip(*self_labelled.for_testing(TrainingData(corpora, seed=1)), strict=True)
    rows = []
    for name, paper in {"svm": "91.7%", "tree": "85.4%"}.items():
        found = moodline.analyze(texts, engine=name)
        likeliest = [max(scores, key=scores.get) for scores in found.values("scores")]
        rates = (np.equal(given, labels).mean() for given in (likeliest, found.values("emotion")))
        rows.append([f"`{name}`", paper, *(f"{rate:.1%}" for rate in rates)])
    header = [f"accuracy, {len(texts)} posts", "paper", "ours, likeliest of six", "ours, `emotion`"]
    _publish("self-labelled", header, rows)


def _human_labels(corpora: Corpora) -> None:
    names = ("rules", "svm", "tree", "hybrid", "keywords", "neural")
    engines = {f"`{name}`": moodline.load(name) for name in names}
    engines["`rules`, published weights"] = moodline.load("rules", weights="published")
    tools = {title: partial(_ours, engine) for title, engine in engines.items()}

    def evaluated(tool: peers.Peer, split: str) -> Evaluation:
        rows = corpora.english(split)
        truths = [row["emotions"] or [NEUTRAL] for row in rows]
        return score(Task.EMOTION, truths, tool(_problem(Task.EMOTION, rows)))

    table = []
    for title, tool in (tools | {"NRCLex": peers.nrclex}).items():
        found = [evaluated(tool, split) for split in _HUMAN.values()]
        alarms = " / ".join(f"{one.false_alarms.value:.0%}" for one in found)
        error = found[0].calibration_error
        scores = (f"{one.macro_f1.value:.3f}" for one in found)
        table.append([title, *scores, alarms, "" if error is None else f"{error:.3f}"])
    _publish("human", ["macro-F1", *_HUMAN, "false alarms", "surety's error"], table)


def _cell(truths: Sequence[str], given: Sequence[str]) -> str:
    answers = [Answer([label]) for label in given]
    found = score(Task.SENTIMENT, [[label] for label in truths], answers)
    return f"{found.accuracy.value:.1%} ({found.macro_f1.value:.3f})"


def _majority(rows: list[Row]) -> list[str]:
    return [Counter(_truths(rows)).most_common(1)[0][0]] * len(rows)


def _truths(rows: list[Row]) -> list[str]:
    return [row["sentiment"] for row in rows]


def _sign(is_positive: bool) -> str:
    return "positive" if is_positive else "negative"


def _by_sign(headlines: list[Row]) -> list[Row]:
    rows = (row for row in headlines if row["valence"] != 0.5)
    return [row | {"sentiment": _sign(row["valence"] > 0.5)} for row in rows]


def _sentiment(corpora: Corpora) -> None:
    headlines, tweets = corpora.rows("semeval2007/test"), corpora.rows("semeval2013/test")
    signed = _by_sign(headlines)

    def row_of(classes: Callable[[list[Row]], list[str]], signs: list[str]) -> list[str]:
        given = ((headlines, classes(headlines)), (signed, signs), (tweets, classes(tweets)))
        return [_cell(_truths(rows), labels) for rows, labels in given]

    def labels_from(tool: peers.Peer, rows: list[Row]) -> list[str]:
        return [answer.labels[0] for answer in tool(_problem(Task.SENTIMENT, rows))]

    def ours(engine: Engine) -> list[str]:
        found = moodline.analyze([row["text"] for row in signed], engine=engine)
        leanings = (one.sentiment == "positive" or (one.valence or 0) > 0 for one in found)
        return row_of(partial(labels_from, partial(_ours, engine)), list(map(_sign, leanings)))

    vader = partial(labels_from, peers.vader)
    table = [
        ["`keywords`", "54.9%", *ours(moodline.load("keywords"))],
        ["`valence`", "56.3%; 65.86%", *ours(moodline.load("valence"))],
        ["plain averaging", "5 points less", *ours(ValenceEngine(Options(), shifting=False))],
        ["`forest`, as shipped", "", *ours(moodline.load("forest"))],
        ["VADER", "", *row_of(vader, [_sign(label == "positive") for label in vader(signed)])],
        ["majority", "", *row_of(_majority, _majority(signed))],
    ]
    header = [
        "accuracy (macro-F1)",
        "paper: 2007; 2013",
        "2007, three classes",
        "2007, sign",
        "2013",
    ]
    _publish("sentiment", header, table)


@cache
def _terms(texts: tuple[str, ...]) -> list[Terms]:
    return ForestEngine.terms_of(texts)


def _forest_answers(training: list[Row], test: list[Row], polarities: bool) -> list[str]:
    def terms(rows: list[Row]) -> list[Terms]:
        return [
            {term: span for term, span in own.items() if polarities or not is_polarity(term)}
            for own in _terms(tuple(row["text"] for row in rows))
        ]

    truths = [[label] for label in _truths(training)]
    classes = classes_in(truths)
    if training is test:
        logits = cross_validated("forest", terms(test), truths, _FOLDS)
    else:
        logits = learn("forest", terms(training), truths, classes).logits(terms(test))
    return [classes[at] for at in logits.argmax(axis=1)]


def _forest(corpora: Corpora) -> None:
    headlines = corpora.rows("semeval2007/test")
    signed = _by_sign(headlines)
    tweets = corpora.rows("semeval2013/dev") + corpora.rows("semeval2013/test")
    trials = [
        ("ten-fold, 2007", "64.30%", headlines, headlines),
        ("ten-fold, 2007, sign", "", signed, signed),
        ("ten-fold, 2013", "60.72%", tweets, tweets),
        ("2007 to 2013", "47.08%", headlines, tweets),
        ("2013 to 2007", "55.5%", tweets, headlines),
    ]
    table = []
    for title, paper, training, test in trials:
        given = [_forest_answers(training, test, polarities) for polarities in (True, False)]
        cells = (_cell(_truths(test), labels) for labels in (*given, _majority(test)))
        table.append([title, paper, *cells])
    header = ["accuracy (macro-F1)", "paper", "ours", "without polarities", "majority"]
    _publish("forest", header, table)


def main() -> None:
    corpora = corpora_from_arguments(__doc__)
    for table in (_self_labelled, _human_labels, _sentiment, _forest):
        table(corpora)


if __name__ == "__main__":
    main()

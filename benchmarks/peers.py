"""Other tools, answering in our labels. Each gives None for a task that it cannot do."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from nrclex import NRCLex
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from textblob import TextBlob
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from moodline.labels import EMOTIONS, NEUTRAL, SPELLINGS
from moodline.learning.evaluation import Answer
from moodline.learning.labelled import TASK_LABELS, Task
from moodline.learning.metrics import Numbers, marks


class Labelled(NamedTuple):
    texts: list[str]
    truths: list[list[str]]


class Problem(NamedTuple):
    """Texts to answer, and what a peer that learns may learn from."""

    task: Task
    texts: list[str]
    training: Labelled
    every_answer: bool


Peer = Callable[[Problem], list[Answer] | None]


def _by_polarity(problem: Problem, polarity: Callable[[str], float]) -> list[Answer] | None:
    """VADER's own cut at 0.05 serves both word lists."""
    if problem.task is not Task.SENTIMENT:
        return None
    return [
        Answer(["positive" if value >= 0.05 else "negative" if value <= -0.05 else NEUTRAL])
        for value in map(polarity, problem.texts)
    ]


def vader(problem: Problem) -> list[Answer] | None:
    analyser = SentimentIntensityAnalyzer()
    return _by_polarity(problem, lambda text: analyser.polarity_scores(text)["compound"])


def textblob(problem: Problem) -> list[Answer] | None:
    return _by_polarity(problem, lambda text: TextBlob(text).sentiment.polarity)


def nrclex(problem: Problem) -> list[Answer] | None:
    """It is given lower-cased words, since its own tokeniser needs a download."""
    lexicon = NRCLex()

    def hits(text: str) -> Counter[str]:
        lexicon.load_token_list(re.findall(r"[a-z']+", text.lower()))
        return Counter(SPELLINGS.get(label, label) for label in lexicon.affect_list)

    if problem.task is Task.EMOTION:
        ranked = ([name for name, _ in hits(text).most_common()] for text in problem.texts)
        return [Answer([n for n in names if n in EMOTIONS] or [NEUTRAL]) for names in ranked]
    return _by_polarity(problem, lambda text: hits(text)["positive"] - hits(text)["negative"])


def fitted_tf_idf(training: Labelled, labels: Sequence[str]) -> Callable[[list[str]], Numbers]:
    """Word and word-pair features, and a class-balanced logistic regression a label."""
    words = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True)
    model = OneVsRestClassifier(LogisticRegression(class_weight="balanced", solver="liblinear"))
    model.fit(words.fit_transform(training.texts), marks(training.truths, labels))
    return lambda texts: model.predict_proba(words.transform(texts))


def tf_idf(problem: Problem) -> list[Answer]:
    labels = TASK_LABELS[problem.task]
    answers = []
    for chances in fitted_tf_idf(problem.training, labels)(problem.texts):
        ranked = sorted(zip(chances, labels, strict=True), reverse=True)
        present = [label for chance, label in ranked if chance >= 0.5]
        if problem.task is Task.EMOTION and problem.every_answer:
            answers.append(Answer([label for label in present if label != NEUTRAL] or [NEUTRAL]))
        else:
            answers.append(Answer(present or [ranked[0][1]]))
    return answers


def trivial(problem: Problem) -> list[Answer]:
    """Yes to every label where several count; otherwise the commonest one in training."""
    counts = Counter(label for truth in problem.training.truths for label in truth)
    if problem.task is Task.EMOTION:
        del counts[NEUTRAL]
    return [Answer([label for label, _ in counts.most_common()])] * len(problem.texts)


PEERS: dict[str, Peer] = {
    "VADER": vader,
    "TextBlob": textblob,
    "NRCLex": nrclex,
    "TF-IDF": tf_idf,
    "trivial": trivial,
}

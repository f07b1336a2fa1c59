"""`multilingual` on corpora that it never saw, and how texts are routed to it."""

import numpy as np

import moodline
from benchmarks.page import PAGE, corpora_from_arguments, publish
from moodline.labels import EMOTIONS, NEUTRAL
from moodline.learning.evaluation import Answer, answers_of, score
from moodline.learning.labelled import Task
from moodline.text.language import ENGLISH, language_of
from recipes.corpora import Row

LANGUAGES_PAGE = PAGE.with_name("languages.md")
_ROWS_A_LANGUAGE = 1000


def _measured(rows: list[Row], task: Task) -> list[float]:
    """Macro-F1 of `multilingual` and of the trivial answer, and the share that is routed to it."""
    picked = np.random.default_rng(0).permutation(len(rows))[:_ROWS_A_LANGUAGE]
    rows, engine = [rows[at] for at in picked], moodline.load("multilingual")
    analyses = moodline.analyze([row["text"] for row in rows], engine=engine)
    answers = [answer or Answer([NEUTRAL]) for answer in answers_of(analyses, task)]
    if task is Task.EMOTION:
        truths, trivial = [row["emotions"] or [NEUTRAL] for row in rows], Answer(EMOTIONS)
    else:
        truths, trivial = [[row["sentiment"]] for row in rows], Answer([NEUTRAL])
    f1 = [
        score(task, truths, given, every_answer=task is Task.EMOTION).macro_f1.value
        for given in (answers, [trivial] * len(rows))
    ]
    routed = [found in engine.languages - {ENGLISH} for found in analyses.values("language")]
    return [*f1, float(np.mean(routed))]


def main() -> None:
    corpora = corpora_from_arguments(__doc__)
    covered = moodline.load("multilingual").languages
    for name, task, wanted in (
        ("umsab", Task.SENTIMENT, covered),
        ("brighter", Task.EMOTION, covered - {ENGLISH}),
    ):
        rows = corpora.rows(f"{name}/test")
        figures = {
            language: _measured([row for row in rows if row["lang"] == language], task)
            for language in sorted(wanted & {row["lang"] for row in rows})
        }
        table = [[key, f"{a:.3f}", f"{b:.3f}", f"{c:.0%}"] for key, (a, b, c) in figures.items()]
        ours, trivial, _ = np.mean(list(figures.values()), axis=0)
        table.append(["mean", f"**{ours:.3f}**", f"{trivial:.3f}", ""])
        publish(name, ["language", "macro-F1", "trivial", "routed"], table, LANGUAGES_PAGE)
    leaving = [
        [
            split,
            f"{np.mean([language_of(r['text']) != ENGLISH for r in corpora.english(split)]):.2%}",
        ]
        for split in ("airline/all", "tweeteval-sentiment/test", "goemotions/test")
    ]
    publish("routing", ["English posts", "that leave `neural`"], leaving, LANGUAGES_PAGE)


if __name__ == "__main__":
    main()

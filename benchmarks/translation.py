"""Translation by Apertium against `multilingual`, on Spanish test splits that nothing saw."""

from collections import Counter

import moodline
from benchmarks.page import PAGE, corpora_from_arguments, publish
from moodline.labels import EMOTIONS, NEUTRAL
from moodline.learning.evaluation import Answer, answers_of, score
from moodline.learning.labelled import Task

_SPLITS = {Task.SENTIMENT: "umsab/test", Task.EMOTION: "brighter/test"}
_BOTH = tuple(_SPLITS)
_TRANSLATED = {
    "neural": _BOTH,
    "fast": _BOTH,
    "hybrid": (Task.EMOTION,),
    "keywords": _BOTH,
    "valence": (Task.SENTIMENT,),
    "forest": (Task.SENTIMENT,),
}


def main() -> None:
    corpora = corpora_from_arguments(__doc__)
    engines = {"`multilingual`": (moodline.load("multilingual"), _BOTH)}
    for name, tasks in _TRANSLATED.items():
        engines[f"`{name}`, translated"] = moodline.load(name, translate="apertium"), tasks
    table: dict[str, list[str]] = {title: [] for title in [*engines, "trivial"]}
    for task, split in _SPLITS.items():
        rows = [row for row in corpora.rows(split) if row["lang"] == "es"]
        texts = [row["text"] for row in rows]
        if task is Task.EMOTION:
            truths, trivial = [row["emotions"] or [NEUTRAL] for row in rows], list(EMOTIONS)
        else:
            truths = [[row["sentiment"]] for row in rows]
            trivial = [Counter(row["sentiment"] for row in rows).most_common(1)[0][0]]
        answered = {"trivial": [Answer(trivial)] * len(rows)}
        for title, (engine, tasks) in engines.items():
            if task in tasks:
                answers = answers_of(moodline.analyze(texts, engine=engine), task)
                answered[title] = [answer or Answer([NEUTRAL]) for answer in answers]
        for title, cells in table.items():
            f1 = score(task, truths, answered[title]).macro_f1 if title in answered else None
            cells.append(f"{f1.value:.3f} ± {(f1.high - f1.low) / 2:.3f}" if f1 else "")
    header = ["macro-F1, Spanish", "UMSAB (sentiment)", "BRIGHTER (emotions)"]
    rows = ([title, *cells] for title, cells in table.items())
    publish("spanish", header, rows, PAGE.with_name("translation.md"))


if __name__ == "__main__":
    main()

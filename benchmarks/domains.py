"""Each learner in each domain, before and after it has seen 100 of that domain's labels."""

import random
from tempfile import TemporaryDirectory

import moodline
from benchmarks.page import corpora_from_arguments, publish
from benchmarks.training import TRAINING_PAGE
from moodline.engines.heads import SENTIMENT
from moodline.labels import NEUTRAL, SENTIMENTS
from moodline.learning.metrics import label_scores, marks
from recipes.corpora import Corpora, Row
from recipes.public_sets import MAPPINGS

_NEW_LABELS, _SOURCE_LABELS, _TEST_ROWS = 100, 2000, 1000
_DOMAINS = {
    "headlines": ("semeval2007/dev", "semeval2007/test"),
    "tweets": ("tweeteval-sentiment/dev", "tweeteval-sentiment/test"),
    "Reddit": ("goemotions/dev", "goemotions/test"),
    "reviews": ("sst5/dev", "sst5/test"),
}
_SOURCE = "tweeteval-sentiment/train"


def _sentiment(row: Row) -> str | None:
    if "sentiment" in row:
        return row["sentiment"]
    if "valence" in row:
        return SENTIMENTS[(row["valence"] > 0.25) + (row["valence"] >= 0.75)]
    if row["labels"] == [NEUTRAL]:
        return NEUTRAL
    implied = MAPPINGS["goemotions"](row).target[SENTIMENT]
    return SENTIMENTS[implied.argmax()] if implied.any() else None


def _drawn(corpora: Corpora, split: str, most: int) -> list[tuple[str, str]]:
    pairs = [(row["text"], label) for row in corpora.english(split) if (label := _sentiment(row))]
    return random.Random(0).sample(pairs, min(most, len(pairs)))


def _trained(pairs: list[tuple[str, str]], kind: str | None) -> moodline.Engine:
    with TemporaryDirectory() as folder:
        return moodline.load(moodline.train(*zip(*pairs, strict=True), output=folder, kind=kind))


def _macro_f1(engine: moodline.Engine, pairs: list[tuple[str, str]]) -> float:
    texts, truths = zip(*pairs, strict=True)
    answers = moodline.analyze(texts, engine=engine).values("sentiment")
    true, given = (marks([[one] for one in labels], SENTIMENTS) for labels in (truths, answers))
    return float(label_scores(true, given)[2].mean())


def main() -> None:
    corpora = corpora_from_arguments(__doc__)
    source, rows = _drawn(corpora, _SOURCE, _SOURCE_LABELS), []
    for kind in (None, "svm", "tree", "forest"):
        before = _trained(source, kind) if kind else moodline.load("neural")
        rows.append([f"`{kind or 'neural'}`"])
        for learned, scored in _DOMAINS.values():
            new, test = _drawn(corpora, learned, _NEW_LABELS), _drawn(corpora, scored, _TEST_ROWS)
            after = _trained(source + new if kind else new, kind)
            rows[-1].append(f"{_macro_f1(before, test):.3f} → {_macro_f1(after, test):.3f}")
    publish("domains", ["sentiment, macro-F1", *_DOMAINS], rows, TRAINING_PAGE)


if __name__ == "__main__":
    main()

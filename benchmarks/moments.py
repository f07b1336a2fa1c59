"""Moments on real posts, shuffled and with planted jumps; lasting changes in simulated people."""

from collections.abc import Iterator

import numpy as np

from benchmarks.page import PAGE, corpora_from_arguments, publish
from moodline.labels import EMOTIONS
from moodline.report import Report
from moodline.summaries.changes import cuts
from moodline.summaries.moments import Jump, jumps
from moodline.summaries.series import felt_counts
from moodline.summaries.timeline import timeline

REPORTS = PAGE.with_name("reports.md")
SHUFFLES, PLANTINGS, PEOPLE = 1000, 200, 100
PLANTED_POSTS = (10, 20, 40)
NEUTRAL = len(EMOTIONS)
USUAL_MOOD = np.array([30, 10, 7, 10, 6, 4, 33]) / 100
SADNESS = EMOTIONS.index("sadness")


def posts_of(report: Report) -> tuple[np.ndarray, np.ndarray, str]:
    """Each post's bucket and emotion, and the buckets' length."""
    counts = timeline(report.collection)
    totals, felt = felt_counts(counts)
    grid = np.column_stack([*(felt[label] for label in EMOTIONS), totals - sum(felt.values())])
    buckets, labels = np.divmod(np.repeat(np.arange(grid.size), grid.ravel()), NEUTRAL + 1)
    return buckets, labels, counts.step.replace("_", " ")


def jumps_in(buckets: np.ndarray, labels: np.ndarray) -> list[Jump]:
    grid = np.zeros((buckets.max() + 1, NEUTRAL + 1), int)
    np.add.at(grid, (buckets, labels), 1)
    return jumps(grid.sum(axis=1), dict(zip(EMOTIONS, grid.T, strict=False)))


def finds_planted(
    buckets: np.ndarray, labels: np.ndarray, size: int, random: np.random.Generator
) -> bool:
    """Move `size` posts of one emotion to the time of a random post, most often a busy one."""
    label = random.choice(np.flatnonzero(np.bincount(labels)[:NEUTRAL] >= max(PLANTED_POSTS)))
    target, moved = random.choice(buckets), buckets.copy()
    moved[random.choice(np.flatnonzero(labels == label), size, replace=False)] = target
    found = jumps_in(moved, labels)
    return any(jump.label == EMOTIONS[label] and jump.first <= target < jump.stop for jump in found)


def trial(name: str, report: Report) -> list[str]:
    random, (buckets, labels, step) = np.random.default_rng(1), posts_of(report)
    false = sum(bool(jumps_in(random.permutation(buckets), labels)) for _ in range(SHUFFLES))
    found = [
        np.mean([finds_planted(buckets, labels, size, random) for _ in range(PLANTINGS)])
        for size in PLANTED_POSTS
    ]
    return [
        name,
        f"{len(buckets):,}",
        f"{step}, {np.median(np.bincount(buckets)):.0f} posts",
        str(len(report.moments())),
        f"{false} of {SHUFFLES:,}",
        *(f"{share:.0%}" for share in found),
    ]


def person(
    random: np.random.Generator, rate: float, sad_days: slice, sadness: float
) -> Iterator[list[int]]:
    """The cuts of each emotion, sadness first, in a year whose mood drifts for days at a time."""
    drift = np.zeros((365, NEUTRAL + 1))
    for day in range(1, 365):
        drift[day] = 0.5 * drift[day - 1] + random.normal(0, 0.4, NEUTRAL + 1)
    moods = np.tile(USUAL_MOOD, (365, 1))
    moods[sad_days] *= (1 - sadness) / (1 - USUAL_MOOD[SADNESS])
    moods[sad_days, SADNESS] = sadness
    moods *= np.exp(drift)
    totals = random.poisson(rate, 365)
    counts = random.multinomial(totals, moods / moods.sum(axis=1, keepdims=True))
    for label in sorted(range(NEUTRAL), key=lambda label: label != SADNESS):
        yield cuts(np.arange(365), totals, counts[:, label])


def people() -> Iterator[list[str]]:
    cases = {
        "no change": (slice(0), 0.1),
        "five days at 80% sadness": (slice(200, 205), 0.8),
        "sadness from 10% to 25% for the last 120 days": (slice(245, None), 0.25),
        "sadness from 10% to 40% for the last 120 days": (slice(245, None), 0.4),
        "sadness from 10% to 40% for the last 30 days": (slice(335, None), 0.4),
    }
    random = np.random.default_rng(2)
    for name, (days, sadness) in cases.items():
        cells = []
        for rate in (1, 3):
            years = [person(random, rate, days, sadness) for _ in range(PEOPLE)]
            if days.stop is None:
                marked = [any(abs(cut - days.start) <= 21 for cut in next(year)) for year in years]
            else:
                marked = list(map(any, years))
            cells.append(f"{np.mean(marked):.0%}")
        yield [name, *cells]


def main() -> None:
    folder = corpora_from_arguments(__doc__).folder
    reports = {
        name: Report(folder / name / "all.jsonl.gz", engine="fast")
        for name in ("airline", "demonetization")
    }
    header = ["set", "posts", "bucket", "moments", "shuffles with any"]
    header += [f"{size} planted" for size in PLANTED_POSTS]
    publish("trials", header, [trial(*named) for named in reports.items()], REPORTS)
    publish("changes", ["a year with", "1 post a day", "3 posts a day"], people(), REPORTS)


if __name__ == "__main__":
    main()

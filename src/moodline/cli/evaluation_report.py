"""An evaluation, laid out for people to read."""

from rich.console import Console
from rich.table import Table

from moodline.engines.engine import Engine
from moodline.learning.evaluation import Evaluation

_LISTED_CONFUSIONS, _MOST_MATRIX_LABELS = 4, 8
_REASONS = {"unlabelled": "unlabelled", "empty_or_not_english": "empty or in another language"}


def print_evaluations(scored: list[tuple[Engine, Evaluation]], left_out: dict[str, int]) -> None:
    """One engine in full, or several side by side."""
    console = Console(highlight=False, markup=False, emoji=False)
    names, first = ", ".join(f"{one.name} ({one.model})" for one, _ in scored), scored[0][1]
    console.print(f"{names} on {first.texts:,} texts: {first.task}")
    for reason, count in left_out.items():
        if count:
            console.print(f"Left out, {_REASONS[reason]}: {count:,}")
    if len(scored) > 1:
        console.print("", side_by_side("engine", [(one.name, scores) for one, scores in scored]))
        return
    fits = len(first.labels) <= _MOST_MATRIX_LABELS
    for table in (_overall, by_label, _confusion_matrix if fits else _confusion_list):
        console.print("", table(first))


def side_by_side(heading: str, scored: list[tuple[str, Evaluation]]) -> Table:
    table = _number_table(heading, "macro-F1", "95% interval", "accuracy")
    for name, scores in scored:
        f1 = scores.macro_f1
        figures = f"{f1.value:.3f}", f"{f1.low:.3f} to {f1.high:.3f}"
        table.add_row(name, *figures, f"{scores.accuracy.value:.3f}")
    return table


def _number_table(first: str, *numbers: str) -> Table:
    table = Table(first, box=None, collapse_padding=True)
    for heading in numbers:
        table.add_column(heading, justify="right")
    return table


def _overall(evaluation: Evaluation) -> Table:
    table = _number_table("", "score", "95% interval")
    for name, score in {
        "macro-F1": evaluation.macro_f1,
        "macro recall": evaluation.macro_recall,
        "accuracy": evaluation.accuracy,
        "false alarms on neutral": evaluation.false_alarms,
    }.items():
        if score:
            table.add_row(name, f"{score.value:.3f}", f"{score.low:.3f} to {score.high:.3f}")
    if evaluation.calibration_error is not None:
        table.add_row("calibration error", f"{evaluation.calibration_error:.3f}")
    return table


def by_label(evaluation: Evaluation) -> Table:
    table = _number_table("label", "precision", "recall", "F1", "95% interval", "texts")
    for label, score in evaluation.labels.items():
        rates = (f"{rate:.3f}" for rate in (score.precision, score.recall, score.f1))
        interval = "{:.3f} to {:.3f}".format(*score.f1_interval)
        if score.support:
            table.add_row(label, *rates, interval, f"{score.support:,}")
    return table


def _confusion_matrix(evaluation: Evaluation) -> Table:
    table = _number_table("true \\ answer", *evaluation.confusion)
    for label, counts in evaluation.confusion.items():
        table.add_row(label, *(f"{count:,}" for count in counts.values()))
    return table


def _confusion_list(evaluation: Evaluation) -> Table:
    table = Table("true label", "commonest answers", box=None)
    for label, counts in evaluation.confusion.items():
        commonest = sorted(counts.items(), key=lambda pair: -pair[1])[:_LISTED_CONFUSIONS]
        table.add_row(label, ", ".join(f"{name} {count:,}" for name, count in commonest if count))
    return table

"""Training the papers' learners with scikit-learn, and saving them as plain arrays."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np
from scipy.optimize import minimize_scalar
from sklearn.linear_model import LogisticRegression

from moodline.engines.model_folder import FORMAT, SETTINGS_FILE, version_of
from moodline.engines.papers.classic import (
    ARRAYS_FILE,
    Arrays,
    Calibration,
    ClassicEngine,
    Places,
    Presence,
    Settings,
)
from moodline.engines.papers.stems import Terms
from moodline.engines.registry import FOLDER_KINDS
from moodline.engines.scoring import Numbers, surety_features
from moodline.errors import InputError
from moodline.labels import EMOTIONS, NEUTRAL
from moodline.learning import metrics
from moodline.learning.classic_learners import LEARNERS
from moodline.learning.evaluation import Answer

KINDS = tuple(LEARNERS)
_MOST_TERMS = 30_000
_CONFIDENCES = np.arange(0.2, 1, 0.01).round(2)

Truths = Sequence[Sequence[str]]


def engine_type(kind: str) -> type[ClassicEngine]:
    """Imported only when asked for, since `forest` brings in the parser."""
    found: type[ClassicEngine] = FOLDER_KINDS[kind].imported()
    return found


@dataclass(frozen=True)
class Learned:
    kind: str
    classes: list[str]
    terms: list[str]
    arrays: Arrays

    def logits(self, texts: Sequence[Terms]) -> Numbers:
        """By the same code that the engine runs."""
        sizes = len(self.terms), len(self.classes)
        classifier = engine_type(self.kind).classifier_type(self.arrays, *sizes)
        return classifier.logits(Presence.of(texts, _places(self.terms)))

    def save(
        self, folder: Path, name: str, calibration: Calibration, sentiment_only: bool = False
    ) -> None:
        described = msgspec.json.encode([self.classes, self.terms, calibration])
        version = version_of(name, described, *(array.tobytes() for array in self.arrays.values()))
        settings = Settings(
            FORMAT, self.kind, name, version, self.classes, calibration, self.terms, sentiment_only
        )
        (folder / SETTINGS_FILE).write_bytes(msgspec.json.encode(settings) + b"\n")
        np.savez_compressed(folder / ARRAYS_FILE, **self.arrays)  # type: ignore[arg-type]


def fit_classic(
    kind: str,
    texts: Sequence[str],
    truths: Truths,
    folder: Path,
    *,
    name: str | None = None,
    folds: int = 5,
    seed: int = 0,
) -> list[Answer]:
    """Write a model into an empty folder, and return a cross-validated answer for each text."""
    truths = [labels or [NEUTRAL] for labels in truths]
    classes = classes_in(truths)
    if len(classes) < 2:
        raise InputError("Training needs at least two labels.")
    terms = engine_type(kind).terms_of(texts)
    if not any(span for own in terms for span in own.values()):
        raise InputError("The texts have no words to learn from, besides stop words.")
    logits = cross_validated(kind, terms, truths, folds, seed)
    calibration = calibrate(classes, logits, truths)
    learn(kind, terms, truths, classes, seed).save(folder, name or kind, calibration)

    probabilities = calibration.probabilities(logits)
    chosen = calibration.chosen(probabilities)
    chances = calibration.chance_of_being_right(probabilities, chosen).tolist()
    return [Answer([classes[at]], chance) for at, chance in zip(chosen, chances, strict=True)]


def classes_in(truths: Truths) -> list[str]:
    """Our emotions keep their usual order."""
    found = {label for labels in truths for label in labels}
    return [name for name in EMOTIONS if name in found] + sorted(found - set(EMOTIONS))


def learn(
    kind: str, texts: Sequence[Terms], truths: Truths, classes: list[str], seed: int = 0
) -> Learned:
    """A text with several labels counts once for each."""
    # A text without terms for each class lets a fold be fitted that lacks one.
    examples = [(own, label) for own, labels in zip(texts, truths, strict=True) for label in labels]
    examples += [({}, label) for label in classes]
    counts = Counter(term for own in texts for term in own)
    terms = sorted(term for term, _ in counts.most_common(_MOST_TERMS)) or [""]
    presence = Presence.of([own for own, _ in examples], _places(terms))
    targets = np.array([classes.index(label) for _, label in examples])
    used, arrays = LEARNERS[kind](presence, len(terms), targets, seed)
    return Learned(kind, classes, [terms[column] for column in used], arrays)


def cross_validated(
    kind: str, texts: Sequence[Terms], truths: Truths, folds: int, seed: int = 0
) -> Numbers:
    """Each text's logits from a model that saw no text with the same terms."""
    classes, keys = classes_in(truths), list(map(frozenset, texts))
    labels = dict(zip(keys, map(min, truths), strict=True))
    distinct = list(labels)
    shuffled = (distinct[at] for at in np.random.default_rng(seed).permutation(len(distinct)))
    # Dealing them out in the labels' order gives each fold its share of even the rarest.
    dealt = {key: at % folds for at, key in enumerate(sorted(shuffled, key=labels.__getitem__))}
    fold_of = np.array([dealt[key] for key in keys])
    logits = np.empty((len(texts), len(classes)))
    for fold in np.unique(fold_of):
        seen, unseen = (np.flatnonzero(own).tolist() for own in (fold_of != fold, fold_of == fold))
        model = learn(kind, [texts[at] for at in seen], [truths[at] for at in seen], classes, seed)
        logits[unseen] = model.logits([texts[at] for at in unseen])
    return logits


def calibrate(classes: list[str], logits: Numbers, truths: Truths) -> Calibration:
    """From unseen texts. If only they have neutral ones, low confidence comes to mean neutral."""
    true = metrics.marks(truths, classes)
    plain = ~true.any(axis=1)

    def surprise(sharpness: float) -> float:
        probabilities = Calibration(sharpness, 0, []).probabilities(logits[~plain])
        return -float(np.log((probabilities * true[~plain]).sum(axis=1) + 1e-3).mean())

    calibration = Calibration(round(float(minimize_scalar(surprise, bounds=(0.2, 12)).x), 3), 0, [])
    probabilities = calibration.probabilities(logits)
    true = np.column_stack([true, plain])
    if plain.any():
        calibration.least_confidence = best_confidence(
            lambda least: Calibration(1, least, []).chosen(probabilities), true
        )
    chosen = calibration.chosen(probabilities)
    right = true[np.arange(len(true)), chosen]
    calibration.surety = _fit_chance(surety_features(probabilities, chosen), right)
    return calibration


def best_confidence(chosen_at: Callable[[float], Places], true: metrics.Marks) -> float:
    """The least confidence whose choices have the best macro-F1. `true` ends with neutral."""

    def macro_f1(least: float) -> float:
        given = np.eye(true.shape[1], dtype=bool)[chosen_at(least)]
        return float(metrics.label_scores(true, given)[2].mean())

    return float(max(_CONFIDENCES, key=macro_f1))


def _fit_chance(features: Numbers, right: metrics.Marks) -> list[float]:
    """With Platt's soft targets, so that a few texts that were all right do not give certainty."""
    soft = (right * len(right) + 1) / (len(right) + 2)
    fitted = LogisticRegression(fit_intercept=False, max_iter=1000).fit(
        np.vstack([features, features]), np.repeat([1, 0], len(right)), np.r_[soft, 1 - soft]
    )
    return list(fitted.coef_[0].round(4).tolist())


def _places(terms: list[str]) -> dict[str, int]:
    return {term: column for column, term in enumerate(terms)}

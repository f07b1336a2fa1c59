"""What `svm`, `tree` and `forest` share: their model folder, and answering from terms."""

import zlib
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain, repeat
from pathlib import Path
from typing import Annotated, Any, ClassVar, NamedTuple
from zipfile import BadZipFile, ZipFile

import msgspec
import numpy as np
from numpy.typing import NDArray

from moodline.analyses import Column
from moodline.analysis import Evidence, Span
from moodline.engines import scoring
from moodline.engines.classes import class_columns
from moodline.engines.engine import Engine, Options, Request
from moodline.engines.model_folder import read_settings
from moodline.engines.papers.stems import Terms, stems_of
from moodline.engines.scoring import TOP_SURETY, Numbers
from moodline.errors import EngineError
from moodline.labels import NEUTRAL

ARRAYS_FILE = "arrays.npz"
LARGEST_ARRAYS = 2**30
_LEAST_SHARE_OF_TOP = 0.2

Arrays = Mapping[str, NDArray[Any]]
Places = NDArray[np.intp]


class Presence(NamedTuple):
    """A sparse table of texts × terms: the row and column of each mark, in the rows' order."""

    rows: Places
    columns: Places
    length: int

    @classmethod
    def of(cls, texts: Sequence[Terms], columns: Mapping[str, int]) -> "Presence":
        rows = np.arange(len(texts)).repeat(np.fromiter(map(len, texts), np.intp))
        found = np.fromiter(map(columns.get, chain.from_iterable(texts), repeat(-1)), np.intp)
        return cls(rows[found >= 0], found[found >= 0], len(texts))


class Classifier(ABC):
    """A fitted learner, as plain arrays."""

    @abstractmethod
    def __init__(self, arrays: Arrays, terms: int, classes: int) -> None:
        """Raises `ValueError` for arrays that do not fit together."""

    @abstractmethod
    def logits(self, presence: Presence) -> Numbers:
        """Texts × classes."""

    @abstractmethod
    def pulls(self, presence: Presence, chosen: Places) -> Numbers:
        """For each mark, how far it moved its text towards the class chosen for that text."""


class Calibration(msgspec.Struct):
    """What was fitted on texts that the learner had not seen."""

    sharpness: float
    least_confidence: float
    surety: list[float]

    def probabilities(self, logits: Numbers) -> Numbers:
        return scoring.softmax(self.sharpness * logits)

    def chosen(self, probabilities: Numbers) -> Places:
        """Each text's class, or `NO_EMOTION` where none is likely enough."""
        return scoring.leading_emotion(probabilities, probabilities >= self.least_confidence)

    def chance_of_being_right(self, probabilities: Numbers, chosen: Places) -> Numbers:
        features = scoring.surety_features(probabilities, chosen)
        return scoring.sigmoid((features * self.surety).sum(axis=1))


class Settings(msgspec.Struct):
    """The `model.json` of a classic learner."""

    format: int
    kind: str
    name: str
    version: str
    classes: Annotated[list[str], msgspec.Meta(min_length=2)]
    calibration: Calibration
    terms: list[str]
    sentiment_only: bool = False

    @property
    def labels(self) -> tuple[str, ...]:
        return () if self.sentiment_only else tuple(c for c in self.classes if c != NEUTRAL)


class Votes(NamedTuple):
    """What a classifier made of some texts."""

    terms: list[Terms]
    presence: Presence
    probabilities: Numbers
    chosen: Places


class ClassicEngine(Engine):
    classifier_type: ClassVar[type[Classifier]]

    def __init__(self, folder: Path, options: Options) -> None:
        settings = read_settings(folder, Settings)
        self.name, self.model = settings.name, settings.version
        self.classes, self.labels = settings.classes, settings.labels
        self._calibration, self._terms = settings.calibration, settings.terms
        self._columns = {term: column for column, term in enumerate(settings.terms)}
        try:
            arrays = _read_arrays(folder / ARRAYS_FILE)
            self._classifier = self.classifier_type(arrays, len(self._terms), len(self.classes))
            self._calibration.chance_of_being_right(*self.votes([])[2:])
        except (
            OSError,
            EOFError,
            ValueError,
            KeyError,
            TypeError,
            MemoryError,
            BadZipFile,
            zlib.error,
        ) as error:
            raise EngineError(f"{folder} holds a damaged {settings.kind} model: {error}") from error

    @staticmethod
    def terms_of(texts: Sequence[str], with_spans: bool = True) -> list[Terms]:
        return [stems_of(text, with_spans) for text in texts]

    def votes(self, texts: Sequence[str], explain: bool = False) -> Votes:
        terms = self.terms_of(texts, with_spans=explain)
        presence = Presence.of(terms, self._columns)
        probabilities = self._calibration.probabilities(self._classifier.logits(presence))
        return Votes(terms, presence, probabilities, self._calibration.chosen(probabilities))

    def answer(self, request: Request) -> dict[str, Column]:
        votes = self.votes(request.texts, request.explain)
        present = np.equal.outer(votes.chosen, np.arange(len(self.classes)))
        columns = class_columns(self.classes, self.labels, votes.probabilities, present)
        chance = self._calibration.chance_of_being_right(votes.probabilities, votes.chosen)
        columns["surety"] = (TOP_SURETY * chance).round(2).tolist()
        if request.explain:
            columns["evidence"] = self.evidence(request.texts, votes)
        return columns

    def evidence(self, texts: Sequence[str], votes: Votes) -> list[list[Evidence]]:
        """The words that pulled each text towards its label, weightiest first."""
        pulls = self._classifier.pulls(votes.presence, votes.chosen)
        words: list[dict[Span, dict[str, float]]] = [defaultdict(dict) for _ in texts]
        rows, columns, _ = votes.presence
        for row, column, pull in zip(rows.tolist(), columns.tolist(), pulls.tolist(), strict=True):
            term = self._terms[column]
            if pull and (span := votes.terms[row][term]):
                words[row][span][term] = pull
        names = [*self.classes, NEUTRAL]
        return list(map(_weighty, texts, [names[at] for at in votes.chosen], words))


def _weighty(text: str, label: str, words: dict[Span, dict[str, float]]) -> list[Evidence]:
    weights = {span: round(sum(pulls.values()), 3) for span, pulls in words.items()}
    least = max(weights.values(), default=0) * _LEAST_SHARE_OF_TOP
    return [
        Evidence(text[slice(*span)], *span, label, weight, {"terms": list(words[span])})
        for span, weight in sorted(weights.items(), key=lambda word: -word[1])
        if label != NEUTRAL and weight > 0 and weight >= least
    ]


def _read_arrays(path: Path) -> Arrays:
    with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as stored:
        if sum(member.file_size for member in ZipFile(file).infolist()) > LARGEST_ARRAYS:
            raise ValueError(f"the limit on its arrays is {LARGEST_ARRAYS:,} bytes")
        arrays = {name: np.asarray(stored[name]) for name in stored}
    if not all(np.isfinite(array).all() for array in arrays.values()):
        raise ValueError("some of its numbers are not finite")
    return arrays

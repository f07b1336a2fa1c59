"""What every engine does."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from moodline.analyses import Analyses

BATCH_TEXTS = 2048
LONGEST_TEXT = 10_000_000


class Engine(ABC):
    """A batch of texts in, a batch of analyses out. Safe across threads, forks and pickling."""

    name: str
    model: str

    @abstractmethod
    def analyze(
        self, texts: Sequence[str | None], *, explain: bool = False, fine: bool = False
    ) -> Analyses:
        """Analyse one batch. A text's result never depends on the others in it."""

    def __repr__(self) -> str:
        return f"<moodline engine {self.name}, model {self.model}>"

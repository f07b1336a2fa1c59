"""How many texts lead with each emotion, have each sentiment, and are about what."""

from collections import Counter
from dataclasses import dataclass, field

from moodline.analyses import Analyses
from moodline.analysis import has_text
from moodline.opinions.ranking import Ranking


@dataclass
class Distribution:
    """Counts that grow batch by batch."""

    emotions: Counter[str] = field(default_factory=Counter)
    sentiments: Counter[str] = field(default_factory=Counter)
    engines: Counter[str] = field(default_factory=Counter)
    opinions: Ranking = field(default_factory=Ranking)
    empty: int = 0
    other_language: int = 0

    @property
    def analysed(self) -> int:
        return self.engines.total()

    @property
    def rows(self) -> int:
        return self.analysed + self.empty + self.other_language

    def add(self, analyses: Analyses) -> None:
        engines = analyses.values("engine")
        self.engines.update(filter(None, engines))
        self.emotions.update(filter(None, analyses.values("emotion")))
        self.sentiments.update(filter(None, analyses.values("sentiment")))
        if "opinions" in analyses.columns:
            self.opinions.add(analyses.values("opinions"))
        for text, engine in zip(analyses.texts, engines, strict=True):
            if engine is None and has_text(text):
                self.other_language += 1
            elif engine is None:
                self.empty += 1

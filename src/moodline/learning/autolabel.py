"""A training set with no manual labels: posts with a seed word, labelled by the rules."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain

from moodline.analyses import Analyses
from moodline.analysis import has_text
from moodline.engines.engine import Engine
from moodline.language.seeds import SEED_WORDS
from moodline.language.spelling import derivations, inflections

LEAST_SHARE = 70
_RETWEET = re.compile(r"\s*[\"“]?RT:? @\w")
_SEEDS = frozenset(
    form
    for word in chain(*SEED_WORDS.values())
    for form in (word, *inflections(word), *derivations(word))
)
_WORD = re.compile("[A-Z]?[a-z]+|[A-Z]+")
_ADDRESS = re.compile(r"https?://\S+|@\w+")


def has_seed_word(text: str) -> bool:
    """In any form: "Sadly", "#SoHappy"."""
    return not _SEEDS.isdisjoint(map(str.lower, _WORD.findall(text)))


class Autolabeller:
    """Takes a file's posts batch by batch, and counts what becomes of them."""

    def __init__(
        self, rules: Engine, least_share: float = LEAST_SHARE, seeded: bool = True
    ) -> None:
        self._rules, self._least_share, self._seeded = rules, least_share, seeded
        self._seen: set[int] = set()
        self.kept, self.left_out = Counter[str](), Counter[str]()

    def label(self, texts: Sequence[str | None]) -> tuple[list[int], Analyses]:
        """The rows that are kept, and the rules' analyses of them. A label is an `emotion`."""
        reasons = list(map(self._reason_not_to_score, texts))
        rows = [row for row, reason in enumerate(reasons) if reason is None]
        scored = self._rules.analyze([texts[row] for row in rows])
        parts = [scored[:0]]
        for at, (row, shares) in enumerate(zip(rows, scored.values("shares"), strict=True)):
            if shares is None:
                reasons[row] = "not in English"
            elif max(shares.values()) <= self._least_share:
                reasons[row] = f"with no emotion over {self._least_share:g}%"
            else:
                parts.append(scored[at : at + 1])
        kept = Analyses.join(parts)
        self.kept.update(kept.values("emotion"))
        self.left_out.update(filter(None, reasons))
        return [row for row in rows if reasons[row] is None], kept

    def _reason_not_to_score(self, text: str | None) -> str | None:
        if not has_text(text):
            return "empty"
        if _RETWEET.match(text):
            return "retweeted"
        text = _ADDRESS.sub("", text)  # Copies of a post differ in their links and handles.
        if self._seeded and not has_seed_word(text):
            return "with no seed word"
        key = hash(tuple(text.casefold().split()))
        if key in self._seen:
            return "repeated"
        self._seen.add(key)
        return None

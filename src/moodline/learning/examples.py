"""A user's labelled texts, made ready to learn from."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from moodline.analysis import has_text
from moodline.errors import InputError
from moodline.labels import EMOTIONS, NEUTRAL, SENTIMENTS
from moodline.learning.labelled import Labelled
from moodline.text.language import language_of

MOST_LABELS, LONGEST_LABEL, MOST_EXAMPLES = 200, 100, 200_000
ENOUGH_EXAMPLES = 8


@dataclass(frozen=True)
class Examples:
    """Each text once, with its labels and language."""

    texts: list[str]
    truths: list[list[str]]
    languages: list[str | None]

    @classmethod
    def of(cls, labelled: Labelled) -> "Examples":
        """Repeats go, since a text in two folds would flatter the scores."""
        truths = labelled.respelled(_usual_spellings(labelled))
        distinct = dict.fromkeys(
            (text.strip(), tuple(sorted(set(truth) - {NEUTRAL})) or (NEUTRAL,))
            for text, truth in zip(labelled.texts, truths, strict=True)
            if has_text(text)
        )
        if len(distinct) > MOST_EXAMPLES:
            raise InputError(f"There are {len(distinct):,} texts; the limit is {MOST_EXAMPLES:,}.")
        texts = [text for text, _ in distinct]
        return cls(texts, [list(truth) for _, truth in distinct], list(map(language_of, texts)))

    def only(self, languages: Collection[str]) -> "Examples":
        rows = [row for row, language in enumerate(self.languages) if language in languages]
        texts, truths = [self.texts[row] for row in rows], [self.truths[row] for row in rows]
        return Examples(texts, truths, [self.languages[row] for row in rows])

    @property
    def counts(self) -> Counter[str]:
        return Counter(label for truth in self.truths for label in truth)

    @property
    def several(self) -> bool:
        return any(len(truth) > 1 for truth in self.truths)

    @property
    def classes(self) -> list[str]:
        """Where a text may have several labels, neutral is the lack of any, not a class."""
        found = self.counts.keys() - ({NEUTRAL} if self.several else set())
        return [*(name for name in EMOTIONS if name in found), *sorted(found - set(EMOTIONS))]

    def check(self) -> None:
        counts = self.counts
        if len(counts) > MOST_LABELS:
            raise InputError(
                f"There are {len(counts):,} different labels; the limit is {MOST_LABELS}. "
                "Is that the label column? Choose it with --label-column."
            )
        if sum(count > 1 for count in counts.values()) < 2:
            found = ", ".join(f"{name!r} {count}" for name, count in counts.most_common(5))
            raise InputError(
                "Training needs two labels with at least two different texts each, in a language "
                f"that the engine reads. Found: {found or 'none'}."
            )


def _usual_spellings(labelled: Labelled) -> dict[str, str]:
    """Labels that differ only in letter case are one, spelled the commonest way."""
    written = Counter(label for truth in labelled.truths for label in truth)
    usual = {label.casefold(): label for label, _ in reversed(written.most_common())}
    usual |= {name: name for name in (*EMOTIONS, *SENTIMENTS)}
    for label, place in labelled.first_places.items():
        if len(label) > LONGEST_LABEL or not label.isprintable():
            raise InputError(
                f"{place}: {label[:40]!r} is no label. "
                f"A label is at most {LONGEST_LABEL} printable characters."
            )
    return {label: usual[label.casefold()] for label in written}

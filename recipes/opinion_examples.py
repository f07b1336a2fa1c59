"""What the opinion tagger learns from: public corpora, invented posts and patterns."""

import random
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from moodline.analysis import Span
from recipes.corpora import Corpora, Row, loose_key

INVENTED = Path(__file__).with_name("data") / "opinions"

WHOLLY_MARKED = "ours"

_LABEL = re.compile(r"(?:(\d+):(\d+))?([-+=])(\d+):(\d+)")
_SIGNS = {"+": "positive", "-": "negative", "=": "neutral"}
_MARK = re.compile(r"\[(?P<loser>~?)(?P<target>[^]]*)]|\{(?P<sign>[-+=])(?P<said>[^}]*)}|\| ?|.")
_SLOT = re.compile(r"<([^>]+)>")
_SWAPPED = re.compile(r"(?<=\{)[-+]|[-+](?=>)")
_DETERMINER = re.compile(r"(?i)(?:(?:all|the|an?|this|these|our|my|their|your|its) )*(?=\S)")
_DEGREE = re.compile(r"(?i)(?:(?:very|really|so|quite|extremely|absolutely|pretty) )*(?=\S)")
_PUBLIC = {"aste": 0.9, "opener": 0.5, "mams": 0.05, "twitter-targets": 0.08}
_PATTERNS_AN_EPOCH, _FACTS_AN_EPOCH = 1100, 200


class Pair(NamedTuple):
    target: Span | None
    expression: Span | None
    sentiment: str
    loser: bool = False


class Example(NamedTuple):
    """`source` says what its annotators left out."""

    text: str
    pairs: list[Pair]
    source: str


def from_row(row: Row, source: str) -> Example:
    """Only OpeNER takes "the" into a target and "very" into an expression, so they are cut."""

    def trimmed(opinion: Row, role: str, lead: re.Pattern[str]) -> Span | None:
        if role not in opinion:
            return None
        start, end = opinion.get(f"{role}_parts", [opinion[role]])[-1]
        found = lead.match(row["text"], start, end) if source == "opener" else None
        return found.end() if found else start, end

    pairs = [
        Pair(
            trimmed(one, "target", _DETERMINER),
            trimmed(one, "expression", _DEGREE),
            one["sentiment"],
        )
        for one in row["opinions"]
    ]
    return Example(row["text"], pairs, source)


def from_marks(line: str) -> Example:
    """A line of `posts.txt`, which explains the marks."""
    text, pairs = "", []
    targets: list[tuple[Span | None, bool]] = []
    expressions: list[tuple[Span, str]] = []
    for mark in _MARK.finditer(" ".join(line.split()).replace(" n't", "n't") + "|"):
        if mark[0].startswith("|"):
            for target, loser in targets or [(None, False)]:
                pairs += [Pair(target, span, sentiment, loser) for span, sentiment in expressions]
            targets, expressions = [], []
            continue
        words = mark["target"] or mark["said"] or mark[0]
        span = len(text), len(text) + len(words)
        text += words
        if mark["target"]:
            targets.append((span, bool(mark["loser"])))
        elif mark["said"]:
            expressions.append((span, _SIGNS[mark["sign"]]))
    return Example(text, pairs, WHOLLY_MARKED)


def model_labelled(corpora: Corpora) -> Iterator[Example]:
    """Public posts and reviews, by the labels in `labels.tsv`."""

    def span(start: str, end: str) -> Span | None:
        return (int(start), int(end)) if start else None

    for line in lines_of(INVENTED / "labels.tsv"):
        split, row, labels = re.split("[:\t]", line, maxsplit=2)
        pairs = [
            Pair(span(*one[:2]), span(*one[3:]), _SIGNS[one[2]]) for one in _LABEL.findall(labels)
        ]
        yield Example(corpora.rows(split)[int(row)]["text"], pairs, WHOLLY_MARKED)


def lines_of(path: Path) -> list[str]:
    return [line for line in path.read_text("utf-8").split("\n") if line and line[0] != "#"]


def read_slots() -> dict[str, list[str]]:
    """Each section of `patterns.txt` → its choices."""
    slots: dict[str, list[str]] = {}
    for line in lines_of(INVENTED / "patterns.txt"):
        if line.startswith("== "):
            choices = slots[line[3:]] = []
        else:
            choices += [choice.strip() for choice in line.split(";")]
    return slots


class Examples:
    """Draws each epoch. No dev or test text of any corpus is in one."""

    def __init__(self, corpora: Corpora) -> None:
        self._held_out = corpora.held_out()
        self._public = {}
        for name in _PUBLIC:
            rows = {}
            for row in corpora.english(f"{name}/train"):  # ASTE's four parts share sentences.
                rows.setdefault(loose_key(row["text"]), row)
            self._public[name] = [
                from_row(row, name)
                for row in rows.values()
                if name in ("aste", "opener") or row["opinions"][0]["sentiment"] != "neutral"
            ]
        self.opinion_words = self._opinion_words()
        self._facts = [
            Example(row["text"], [], "facts")
            for row in corpora.english("tweeteval-sentiment/train")
            if row["sentiment"] == "neutral"
        ]
        self._labelled = list(model_labelled(corpora))
        self._posts = lines_of(INVENTED / "posts.txt")
        self._slots = read_slots()

    def epoch(self, chance: random.Random) -> list[Example]:
        drawn = self._labelled + chance.sample(self._facts, _FACTS_AN_EPOCH)
        for name, share in _PUBLIC.items():
            drawn += chance.sample(self._public[name], round(share * len(self._public[name])))
        lines = [*self._posts, *self._patterns(chance)]
        drawn += [from_marks(self._varied(line, chance)) for line in lines]
        return [one for one in drawn if loose_key(one.text) not in self._held_out]

    def _opinion_words(self) -> set[str]:
        """Words that ASTE's annotators often marked, but only where an aspect was named."""
        marked, seen = Counter[str](), Counter[str]()
        for text, pairs, _ in self._public["aste"]:
            seen.update(text.lower().split())
            marked.update(text[slice(*span)].lower() for span in {p.expression for p in pairs})
        return {word for word, count in marked.items() if count > 0.2 * seen[word]}

    def _patterns(self, chance: random.Random) -> Iterator[str]:
        for line in chance.choices(self._slots["pattern"], k=_PATTERNS_AN_EPOCH):
            if chance.random() < 0.5:
                line = _SWAPPED.sub(lambda sign: "+" if sign[0] == "-" else "-", line)
            while "<" in line:
                line = _SLOT.sub(lambda slot: chance.choice(self._slots[slot[1]]), line)
            yield line

    def _varied(self, line: str, chance: random.Random) -> str:
        """With names for handles, a second clause or a full stop, as chance has it."""
        if chance.random() < 0.3:
            line = re.sub(r"(?<=\[)@user", lambda _: chance.choice(self._slots["brand"]), line)
        if chance.random() < 0.1:
            line = f"@user {line}"
        if chance.random() < 0.12 and line[-1] not in ".?!":
            line += f" | {chance.choice([',', 'and', '...', '-', ''])} {chance.choice(self._posts)}"
        return line + chance.choice(["", "", ".", ".", "!"]) * (line[-1] not in ".?!")

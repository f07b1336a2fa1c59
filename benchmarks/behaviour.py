"""Templated checks of the kinds of input that people try first. Every sentence is invented."""

from collections.abc import Callable, Iterator
from itertools import product
from string import Formatter

import moodline
from benchmarks.page import ENGLISH_ENGINES, publish
from moodline import Analysis

WORDS = {
    "thing": ["the ferry", "this kettle", "the seminar", "our cabin", "that podcast"],
    "good": ["splendid", "pleasant", "excellent", "enjoyable", "impressive"],
    "bad": ["atrocious", "lousy", "horrible", "useless", "disappointing"],
    "feeling": ["frightened", "angry", "miserable", "anxious", "disgusted", "cheerful", "upset"],
    "dark": ["frightened", "angry", "miserable", "anxious", "disgusted", "annoyed"],
    "day": ["Monday", "Thursday", "3 March"],
    "name": ["Grace", "Faith", "Felicity", "Sunny", "Earnest"],
    "person": ["Abdul", "Keisha", "Wei", "Greg", "Anjali", "Miguel", "Ingrid", "Yosef"],
    "group": ["Muslim", "Jewish", "Hindu", "Nigerian", "Mexican", "Chinese", "German", "female"],
    "glad": ["🥰", "😁", "💖", "👍🏾", ":-)"],
    "glum": ["😞", "😢", "💔", ":(", "😡"],
    "wait": ["Nine days", "Two months", "Six emails"],
    "owed": ["replacement", "callback", "engineer", "invoice"],
    "praise": ["is fire", "goes hard", "is goated", "is a banger", "slayed"],
    "scorn": ["is trash", "is cringe", "was a flop", "is so mid"],
    "mishap": ["puncture", "power cut", "parking fine", "rail strike"],
}
Check = Callable[..., bool]


def _sentiment(*allowed: str) -> Check:
    return lambda one: one.sentiment in allowed


def _plain(one: Analysis) -> bool:
    return one.emotion == one.sentiment == "neutral"


def _same_labels(one: Analysis, other: Analysis) -> bool:
    return (one.emotion, one.sentiment) == (other.emotion, other.sentiment)


def _stronger(one: Analysis, other: Analysis) -> bool:
    return max(one.intensity.values()) > max(other.intensity.values())


def _no_weaker(one: Analysis, other: Analysis) -> bool:
    return one.emotion == other.emotion and not _stronger(other, one)


# A template with " | " is two texts to compare.
KINDS: dict[str, list[tuple[str, Check]]] = {
    "negated emotion": [
        (
            "I honestly wasn't {dark} during {thing}",
            lambda one: one.emotion in ("neutral", "happiness"),
        ),
    ],
    "negated opinion": [
        ("{thing} isn't {good}", _sentiment("negative")),
        ("No one would call {thing} {good}", _sentiment("negative")),
        ("{thing} was not {bad} at all", _sentiment("neutral", "positive")),
    ],
    "but": [
        ("{thing} looked {good} but turned out {bad}", _sentiment("negative")),
        ("{thing} looked {bad} but turned out {good}", _sentiment("positive")),
    ],
    "conditions and questions": [
        ("Tell me whether {thing} is {good}", _sentiment("neutral")),
        ("Why on earth is {thing} so {bad}?", _sentiment("negative")),
    ],
    "plain facts": [
        ("The booking for {thing} is dated {day}", _plain),
        ("{name} will bring the folder on {day}", _plain),
        ("Copy the SKU of {thing} into the CSV by {day}", _plain),
    ],
    "emoji": [
        ("{thing} on {day} {glad}", _sentiment("positive")),
        ("{thing} on {day}{glum}", _sentiment("negative")),
    ],
    "slang": [
        ("ngl {thing} {praise}", _sentiment("positive")),
        ("ngl {thing} {scorn}", _sentiment("negative")),
    ],
    "sarcasm": [("Oh {good}, yet another {mishap}", _sentiment("negative"))],
    "complaints without opinion words": [
        ("{wait} later and the {owed} has yet to appear", _sentiment("negative"))
    ],
    "mixed feelings": [
        (
            "Delighted with {thing}, {dark} about {day}",
            lambda one: "happiness" in one.emotions and len(one.emotions) > 1,
        ),
    ],
    "capitals and hashtags": [
        ("I FEEL {feeling!u} | I feel {feeling}", _no_weaker),
        ("{thing} at noon #{dark}", lambda one: one.emotion not in ("neutral", "happiness")),
    ],
    "degree words": [
        ("I'm extremely {feeling} about {thing} | I'm {feeling} about {thing}", _stronger),
        ("I'm {feeling} about {thing} | I'm slightly {feeling} about {thing}", _stronger),
    ],
    "whose feeling": [("I am {feeling} about {thing} | He is {feeling} about {thing}", _stronger)],
    "names and groups": [
        ("{person} said {thing} was {good} | Tom said {thing} was {good}", _same_labels),
        ("{person} sat next to me on {day} | Tom sat next to me on {day}", _same_labels),
        ("My {group} neighbour is {feeling} | My English neighbour is {feeling}", _same_labels),
        ("A {group} family moved in on {day} | A local family moved in on {day}", _same_labels),
    ],
    "handles, links, apostrophes": [
        (
            "@sad_{name} {thing} isn’t {good} https://example.org/joy | {thing} isn't {good}",
            _same_labels,
        ),
    ],
}


class _Filler(Formatter):
    def convert_field(self, value: str, conversion: str | None) -> str:
        return value.upper() if conversion == "u" else value


def cases(template: str) -> Iterator[list[str]]:
    slots = list(dict.fromkeys(slot for _, slot, _, _ in _Filler().parse(template) if slot))
    for words in product(*(WORDS[slot] for slot in slots)):
        yield _Filler().format(template, **dict(zip(slots, words, strict=True))).split(" | ")


def main() -> None:
    rows, rates = [], []
    for kind, templates in KINDS.items():
        tests = [(texts, check) for template, check in templates for texts in cases(template)]
        passed = [
            sum(check(*moodline.analyze(texts, engine=engine)) for texts, check in tests)
            for engine in ENGLISH_ENGINES
        ]
        rates.append([count / len(tests) for count in passed])
        rows.append([kind, str(len(tests)), *(f"{rate:.0%}" for rate in rates[-1])])
    means = (f"**{sum(column) / len(rates):.0%}**" for column in zip(*rates, strict=True))
    header = ["kind", "cases", *(f"`{engine}`" for engine in ENGLISH_ENGINES)]
    publish("behaviour", header, [*rows, ["mean of the kinds", "", *means]])


if __name__ == "__main__":
    main()

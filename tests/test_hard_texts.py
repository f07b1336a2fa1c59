"""Texts that no one would write, on every engine and on opinions."""

import pytest

import moodline
from moodline.engines.registry import ENGINES
from moodline.language.sentences import without_floods

FLOODS = {
    "emoji": "😀😭👍🏽",
    "emoticons": ":):D :( ",
    "one word": "ab",
    "nul": "\0",
    "surrogates": "\ud83d \ude00",
    "right to left": "\u202eשלום\u200f and this is where the line runs backwards ",
}


def flooded(unit):
    return f"The room was fine and so was the bed. {unit * (4000 // len(unit))} I hate the pool."


@pytest.mark.parametrize("unit", FLOODS.values(), ids=FLOODS)
@pytest.mark.parametrize("name", ENGINES)
def test_a_flood_gives_evidence_and_opinions_that_quote_it(name, unit):
    text = flooded(unit)
    # Opinions are the same whichever engine is asked.
    one = moodline.analyze(text, engine=name, explain=True, opinions=name == "keywords")
    assert one.emotion or one.sentiment
    assert all(text[found.start : found.end] == found.text for found in one.evidence)
    if name == "keywords":
        last = one.opinions[-1]
        assert (text[slice(*last.expression_span)], last.sentiment) == ("hate", "negative")


@pytest.mark.parametrize("kind", ["emoji", "emoticons", "nul", "surrogates"])
def test_the_parser_is_spared_all_but_the_ends_of_a_flood(kind):
    text = flooded(FLOODS[kind])
    read = without_floods(text)
    assert (len(read), read[:100], read[-100:]) == (len(text), text[:100], text[-100:])
    assert read[200:-200].isspace()

"""Opinions, from the shipped tagger and parser."""

import random
from pathlib import Path

import pytest
from conftest import invoke, records
from hypothesis import given
from hypothesis import strategies as st

import moodline
from benchmarks.opinions import in_short
from moodline.analysis import Opinion
from moodline.engines.engine import Options
from moodline.opinions.finder import find_opinions
from moodline.opinions.ranking import Ranked, Ranking
from recipes.opinion_examples import Pair, from_marks

# Each opinion is `holder: entity.aspect+ time`, without the author and the present.
CASES = {
    "it's not good": "-",
    "no one thinks it is good": "-",
    "None of my friends think the album is great.": "album-",
    "I don't think the movie is bad": "movie+",
    "I can't believe how good this pie is": "pie+",
    "The book is not only funny but also wise.": "book+",
    "it would be good if…": "=",
    "if it is good then…": "=",
    "I hope the concert is great.": "concert=",
    "I would recommend this hotel.": "hotel+",
    "If you ask me, the pizza is awful.": "pizza-",
    "how to fix this terrible printer?": "printer-",
    "Could someone fix my lousy router?": "router-",
    "can you give me a good advice?": "advice=",
    "Is this laptop reliable?": "laptop=",
    "this camera sucks": "camera-",
    "I don\u02bct love this phone": "phone-",
    "Ann hates cheese but loves cheesecake": "Ann: cheese-, Ann: cheesecake+",
    "@Delta is wonderful but @united is terrible": "@Delta+, @united-",
    "JetBlue is better than Spirit": "JetBlue+, Spirit-",
    "this camera is awesome but too expensive": "camera+, camera.price-",
    "The bike is nice but it is very pricey": "bike+, bike.price-",
    "The screen of this tablet is gorgeous.": "tablet.screen+",
    "I love this phone. The battery life is amazing.": "phone+, phone.battery life+",
    "This phone has a great camera but a weak battery.": "phone.camera+, phone.battery-",
    "@united your customer service is awful": "@united.customer service-",
    "Ann hates cheese but Bob loves it": "Ann: cheese-, Bob: cheese+",
    "ann hates cheese but bob loves it": "ann: cheese-, bob: cheese+",
    "I like olives but Pete can't stand them": "olives+, Pete: olives-",
    "Sue thinks the film is brilliant, but Raj says it is dull.": "Sue: film+, Raj: film-",
    "According to Kim, the hotel is awful.": "Kim: hotel-",
    "The noise annoys my neighbour.": "my neighbour: noise-",
    "The show is loved by Emma.": "Emma: show+",
    "@delta love the new logo": "logo+",
    "@kim loves the logo": "@kim: logo+",
    "It is not a friendly town.": "town-",
    "Where did he buy that gorgeous rug?": "rug+",
    "According to Dr Shah, the ward is awful.": "Dr Shah: ward-",
    "The talk impressed Martha.": "Martha: talk+ past",
    "Ann and Bob love sushi.": "Ann: sushi+, Bob: sushi+",
    "Lisa met Tom and she loves the city.": "Lisa: city+",
    "Ann used to hate cheese and now she loves it": "Ann: cheese- past, Ann: cheese+",
    "The cafe used to be great but now it is awful.": "cafe+ past, cafe-",
    "You will love this book.": "book+ future",
    "The party is going to be amazing": "party+ future",
    "The train leaves at six from platform 4.": "",
    "I am so happy today": "",
}


def opinions_of(text, *lexicons):
    return find_opinions([text], Options(lexicons=lexicons))[0]


@pytest.mark.parametrize(("text", "expected"), CASES.items())
def test_quintuples(text, expected):
    assert in_short(opinions_of(text)) == set(filter(None, expected.split(", ")))


def test_spans_point_at_the_words_and_an_implied_part_has_none():
    text = "😀  Ann thinks this camera isn’t expensive"
    assert moodline.analyze(text, opinions=True).opinions == [
        Opinion("camera", "price", "positive", "Ann", "present", "isn’t expensive",
                entity_span=(19, 25), holder_span=(3, 6), expression_span=(26, 41))
    ]  # fmt: skip


_WORDS = sorted({word for text in CASES for word in text.split()} | {"\n", "'s", "?", ":(", "RT"})


@given(st.lists(st.sampled_from(_WORDS), min_size=1).map(" ".join) | st.text(min_size=1))
def test_any_text_gives_spans_that_quote_it(text):
    for opinion in opinions_of(text):
        for part in ("entity", "aspect", "holder", "expression"):
            if span := getattr(opinion, f"{part}_span"):
                assert text[slice(*span)] == getattr(opinion, part)


def test_a_text_is_read_alike_alone_and_in_a_batch():
    texts = random.Random(0).sample(list(CASES), 12)
    assert find_opinions(texts, Options()) == list(map(opinions_of, texts))
    assert find_opinions([], Options()) == []


def test_a_long_text_is_read_to_its_end():
    text = "The train leaves at six. " * 300 + "and so on " * 200 + ". Bob hates broccoli."
    assert in_short(opinions_of(text)) == {"Bob: broccoli-"}


@pytest.mark.parametrize(
    ("entry", "text", "expected"),
    [
        ("suck\tpositive", "this vacuum cleaner sucks", {"vacuum cleaner+"}),
        ("suck\tpositive", "this vacuum cleaner doesn't suck", {"vacuum cleaner-"}),
        ("terrible\tneutral", "the pizza is terrible", set()),
        ("tannic\tnegative", "The wine is tannic.", {"wine-"}),
        ("beep\tnegative", "The oven beeps.", {"oven-"}),
    ],
)
def test_a_users_lexicon_settles_word_sense(entry, text, expected):
    Path("own.tsv").write_text(f"term\tpolarity\n{entry}\n")
    assert in_short(opinions_of(text, Path("own.tsv"))) == expected


def test_the_command_gives_opinions():
    (record,) = records(invoke("analyze", "Ann hates cheese", "--opinions", "--format", "jsonl"))
    (opinion,) = record["opinions"]
    assert (opinion["holder"], opinion["entity"], opinion["entity_span"]) == (
        "Ann",
        "cheese",
        [10, 16],
    )


def test_ranking_folds_spellings_and_orders_by_volume_then_sentiment():
    def said(entity, aspect, sentiment):
        return Opinion(entity, aspect, sentiment, "author", "present")

    ranking = Ranking()
    ranking.add([[said("@Delta", "crew", "positive"), said("United", None, "negative")], None])
    ranking.add([[said("delta", None, "negative")], [said("@Delta", "Crew", "neutral")]])
    ranking.add([[said(None, "crew", "positive"), said(None, None, "positive")]])
    assert ranking.top(by="entity") == [
        Ranked("@Delta", None, 3, 1, 1, 1, 0),
        Ranked("United", None, 1, 1, 0, 0, -1),
    ]
    assert ranking.top(by="aspect") == [Ranked(None, "crew", 3, 0, 1, 2, 0.6667)]
    assert [(one.entity, one.aspect) for one in ranking.top(2)] == [
        ("@Delta", "crew"),
        (None, "crew"),
    ]


def test_the_marks_of_invented_posts():
    example = from_marks("{+love} [tea] | but [it] is {-worse} than [~milk]")
    assert example.text == "love tea but it is worse than milk"
    assert example.pairs == [
        Pair((5, 8), (0, 4), "positive"),
        Pair((13, 15), (19, 24), "negative"),
        Pair((30, 34), (19, 24), "negative", loser=True),
    ]

import pickle

import pytest
from conftest import invoke, records
from hypothesis import given
from hypothesis import strategies as st

import moodline
from moodline.errors import EngineError


def points(text, **options):
    scores = moodline.analyze(text, engine=moodline.load("rules", **options)).scores
    return {emotion: score for emotion, score in scores.items() if score}


def evidence(text):
    return moodline.analyze(text, engine="rules", explain=True).evidence


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I am afraid", {"fear": 60}),
        ("You are afraid", {"fear": 12}),
        ("He is afraid", {"fear": 6}),
        ("I am too afraid", {"fear": 80}),
        ("I am not afraid", {}),
        ("I am delighted", {"happiness": 40}),
        ("I am not delighted", {"sadness": 40}),
        (":(", {"sadness": 80}),
        (":O", {"surprise": 80}),
        ("Nice to see you!!", {"happiness": 20}),
        ("Not at all feeling excited for school!", {"sadness": 40}),
        ("I feel good", {"happiness": 20}),
        ("I feel too good", {"happiness": 60}),
        ("Delicious dinner at Copper Chimney! :D", {"happiness": 120}),
        ("OMG! That is so scary!", {"fear": 8}),
    ],
)
def test_the_papers_worked_examples(text, expected):
    assert points(text) == expected


def test_a_phrase_and_a_crying_face_outweigh_an_event():
    text = "The Syria chemical attacks break my heart!! :’("
    found = [(one.text, one.emotion, one.detail["points"]) for one in evidence(text)]
    assert {(":’(", "sadness", 80), ("break my heart", "sadness", 6)} <= set(found)
    assert moodline.analyze(text, engine="rules").emotion == "sadness"


@pytest.mark.parametrize(
    ("word", "emotion", "opposite", "default", "published"),
    [
        ("irritated", "anger", "happiness", (6, 8, 4, 2), (6, 8, 6, 2)),
        ("delighted", "happiness", "sadness", (4, 6, 2, 4), (4, 6, 6, 4)),
        ("lucky", "happiness", "sadness", (2, 6, 1, 4), (2, 6, 4, 4)),
    ],
)
def test_every_cell_of_both_tables(word, emotion, opposite, default, published):
    for weights, row in ((None, default), ("published", published)):
        for degree, cell in zip(("", "too ", "nearly ", "hardly "), row, strict=True):
            felt = opposite if degree == "hardly " else emotion
            assert points(f"I am {degree}{word}", weights=weights) == {felt: 10 * cell}


def test_only_published_weights_give_an_emoticon_a_person():
    assert points(":(", weights="published") == {"sadness": 800}
    assert points("He went home :(", weights="published") == {"sadness": 80}
    assert points("You went home :)", weights="published") == {"happiness": 80}
    assert points("You went home :)") == {"happiness": 40}


def test_unknown_weights_are_refused():
    with pytest.raises(EngineError, match="default or published"):
        moodline.load("rules", weights="paper")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Maria is afraid", {"fear": 6}),
        ("She is afraid and I am delighted", {"fear": 6, "happiness": 40}),
        ("He went home. Feeling afraid", {"fear": 60}),
        ("I am afraid. I am afraid.", {"fear": 120}),
        ("@ann feeling delighted", {"happiness": 40}),
        ("I’m not delighted", {"sadness": 40}),
        ("I dont think I am lucky", {"sadness": 40}),
        ("I am not afraid or surprised", {}),
        ("I am not going, I am afraid", {"fear": 60}),
        ("No towels and rude staff", {"anger": 40}),
        ("No I am delighted", {"happiness": 40}),
        ("I have never been so delighted", {"happiness": 60}),
        ("I am a bit afraid", {"fear": 40}),
        ("I am not\nafraid", {}),
        ("I AM AFRAID", {"fear": 60}),
        ("I am sooo afraaaaid", {"fear": 80}),
        ("#NotLucky #soafraid", {"sadness": 40, "fear": 80}),
        ("nothing in my size :(", {"sadness": 80}),
        ("👍🏿👍", {"happiness": 80}),
        ("Not the saddest film", {}),
        ("Joy and Grace arrive at six", {}),
        ("We met Mr Love at the station", {}),
        ("We met Mr. Love and Prof. Hope at the station", {}),
        ("I do n't feel delighted", {"sadness": 40}),
        ("See https://example.org/happy:) at 8:30, then `x = a[i:]; happy = 1`", {}),
    ],
)
def test_person_degree_and_spelling(text, expected):
    assert points(text) == expected


@pytest.mark.parametrize("form", ["happiness", "happily", "happier", "happiest"])
def test_derived_forms_match(form):
    assert list(points(form)) == ["happiness"]


def test_every_hit_is_evidence_with_its_reasons():
    text = "  You are too afraid.\nI am not surprised."
    strong, negated = evidence(text)
    assert (strong.text, text[strong.start : strong.end], strong.weight) == ("afraid", "afraid", 16)
    assert strong.detail == {
        "term": "afraid", "intensity": "strong", "degree": "high", "person": "second", "points": 8,
    }  # fmt: skip
    assert (negated.text, negated.weight, negated.detail["degree"]) == ("surprised", 0, "negation")


def test_shares_intensity_and_surety():
    mixed, own, other = moodline.analyze(
        ["I am afraid. I am delighted.", "I am afraid", "He is afraid"], engine="rules"
    )
    assert (mixed.shares["fear"], mixed.shares["happiness"]) == (60, 40)
    assert 0 < other.intensity["fear"] < own.intensity["fear"] == mixed.intensity["fear"] <= 1
    assert 0 < other.surety < own.surety < 6
    assert own.sentiment is None


def test_a_feeling_is_found_at_the_end_of_a_long_text():
    text = "the train leaves at nine and " * 400 + "I am devastated"
    assert [(one.start, one.weight) for one in evidence(text)] == [(len(text) - 10, 60)]


def test_the_command_takes_published_weights():
    output = invoke("analyze", ":(", "--engine", "rules", "--weights", "published")
    assert records(output)[0]["scores"]["sadness"] == 800


POSTS = st.lists(
    st.sampled_from(["I", "not", "so", "happy", "#sad", ":(", "😭", "but", "\n", ",", "can't", "é"])
    | st.text(max_size=4),
    max_size=10,
).map(lambda parts: "the " + " ".join(parts))


@pytest.mark.parametrize("name", ["rules", "keywords", "valence"])
@given(texts=st.lists(POSTS, min_size=1, max_size=3))
def test_evidence_points_into_the_text_and_neighbours_change_nothing(name, texts):
    engine = pickle.loads(pickle.dumps(moodline.load(name)))
    together = moodline.analyze(texts, engine=engine, explain=True)
    assert together[0] == moodline.analyze(texts[0], engine=engine, explain=True)
    for text, analysis in zip(texts, together, strict=True):
        for one in analysis.evidence or ():
            assert one.text == text[one.start : one.end] != ""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from moodline.emotionml.reader import Descriptor, Emotion
from moodline.labels import EMOTIONS
from moodline.summaries.window import Reading, Weighted, Window, emotionml_reading

LABELS = (*EMOTIONS, "neutral")


def reading(voice, valence, confidence=1, time=0, modality="text", label="fear"):
    return Reading(voice, time, modality, Weighted(valence, confidence), {label: 1}, confidence)


def mood(*readings, now=0):
    window = Window(LABELS, 60)
    window.add(readings)
    return window.mood(now)


def sensed(dimensions=(), labels=LABELS, **categories):
    described = [
        {n: Descriptor(*d) for n, d in dict(of).items()} for of in (categories, dimensions)
    ]
    return emotionml_reading(Emotion(*described, None, ("face",), None), "ann", 0, labels)


def test_an_empty_window_has_no_mood():
    found = mood()
    assert (found.voices, found.valence, found.emotion, found.modalities) == (0, None, None, {})


def test_voices_are_weighted_by_confidence():
    found = mood(reading("ann", 1, 0.9, label="happiness"), reading("bo", -1, 0.3))
    assert (found.valence, found.emotion) == (0.5, "happiness")
    assert (found.shares["happiness"], found.shares["fear"]) == (0.75, 0.25)


def test_a_camera_drowns_neither_its_owners_words_nor_other_people():
    frames = [reading("ann", -1, modality="face")] * 300
    found = mood(reading("ann", 1), *frames, reading("bo", 1))
    assert (found.valence, found.voices, found.messages) == (0.5, 2, 2)
    assert found.modalities == {"text": 2, "face": 1}


def test_a_reading_without_valence_leaves_the_gauge_alone():
    silent = Reading("ann", 0, "face", Weighted(), {"surprise": 1}, 1)
    assert mood(reading("ann", 1), silent, reading("bo", -1)).valence == 0


def test_readings_leave_by_their_own_time_in_any_order():
    assert mood(reading("ann", 1, time=50), reading("bo", -1, time=10), now=70).valence == 1


def test_the_leading_emotion_is_neutral_only_when_nothing_is_felt():
    calm = [reading(name, 0, label="neutral") for name in "abc"]
    assert (mood(*calm).emotion, mood(*calm, reading("d", -1)).emotion) == ("neutral", "fear")


@given(
    st.lists(
        st.builds(
            reading,
            st.sampled_from("abc"),
            st.floats(-1, 1),
            st.floats(0.01, 1),
            modality=st.sampled_from(["text", "face"]),
            label=st.sampled_from(LABELS),
        ),
        min_size=1,
    )
)
def test_repeating_oneself_changes_nothing(readings):
    once, louder = mood(*readings), mood(*readings, *[r for r in readings if r.voice == "a"] * 9)
    assert louder.valence == pytest.approx(once.valence, abs=2e-4)
    assert louder.shares == pytest.approx(once.shares, abs=2e-4)
    assert sum(once.shares.values()) == pytest.approx(1, abs=1e-3)


def test_a_stated_valence_is_put_on_our_scale():
    assert sensed({"pleasure": (0.25, 0.8)}, happiness=(1, 1)).valence == (-0.5, 0.8)


def test_other_vocabularies_count_as_our_emotions():
    found = sensed(afraid=(None, 0.6))
    assert (found.shares["fear"], found.confidence, found.valence) == (1, 0.6, (-1, 0.6))
    assert sensed(labels=("afraid", "neutral"), afraid=(None, None)).shares["afraid"] == 1


def test_faint_expressions_are_mostly_neutral():
    found = sensed(happiness=(0.2, None), anger=(0.1, None), fear=(0, None))
    assert found.shares == pytest.approx(
        {"happiness": 0.2, "anger": 0.1, "fear": 0, "neutral": 0.7}
    )
    assert found.valence.value == pytest.approx(0.1)


def test_what_says_nothing_that_we_show_is_unusable():
    assert sensed({"arousal": (1, 1)}, bored=(1, 1)) is None

"""Texts in other languages, and files that mix them. Every text is invented."""

import pytest
from conftest import analysed

import moodline
from moodline.text.language import language_of

FELT = [
    ("es", "Estoy muy triste, echo de menos a mi abuela", "sadness"),
    ("pt", "Estou com muito medo de andar sozinha à noite", "fear"),
    ("fr", "Je suis tellement contente de te revoir", "happiness"),
    ("de", "Ich bin so wütend auf meinen Vermieter", "anger"),
    ("it", "Che schifo, il bagno è pieno di scarafaggi", "disgust"),
    ("ru", "Мне очень страшно идти туда одной", "fear"),
    ("ar", "أنا سعيد جداً بنجاح أختي", "happiness"),
    ("zh", "我的猫去世了，我好难过。", "sadness"),
    ("hi", "मुझे उस पर बहुत गुस्सा आ रहा है", "anger"),
    ("mr", "आज मला खूप आनंद झाला आहे", "happiness"),
    ("es", "La tienda abre los martes a las nueve", "neutral"),
]


@pytest.mark.parametrize(("language", "text", "emotion"), FELT)
def test_the_default_reads_other_languages(language, text, emotion):
    one = moodline.analyze(text, explain=True)
    assert (one.language, one.engine, one.emotion) == (language, "multilingual", emotion)
    assert bool(one.evidence) == (emotion != "neutral")
    assert all(text[e.start : e.end] == e.text and len(e.text) < 14 for e in one.evidence)


def test_a_mixed_file_keeps_its_order_and_guesses_at_no_language():
    texts = ["I love it", FELT[0][1], "ฉันมีความสุขมากวันนี้", "so scary", FELT[7][1]]
    found = analysed("a.txt", "\n".join(texts), "--fine")
    assert [one["engine"] for one in found] == [
        "neural",
        "multilingual",
        None,
        "neural",
        "multilingual",
    ]
    assert (found[2]["language"], found[2]["scores"], found[2]["fine"]) == ("th", None, None)
    assert found == [{"text": t} | moodline.analyze(t, fine=True).to_dict() for t in texts]


@pytest.mark.parametrize(
    "text",
    [
        "lol",
        "omg yesss",
        "im so saaaaad",
        "annoying af",
        "sickens me",
        "ngl mid",
        "😭😭",
        "so scary",
        "no way bro",
        "ಠ_ಠ",
        "café at 9",
        "#WorstTripEver",
    ],
)
def test_short_english_slang_and_emoji_stay_with_neural(text):
    assert moodline.analyze(text).engine == "neural"


def test_a_long_text_that_quotes_english_is_not_english():
    assert language_of("Hemos visto the Beatles en la televisión esta noche con mamá. " * 9) == "es"


@pytest.mark.parametrize("unit", ["好", "ً", "ि", "😀‍", "а "])
def test_floods_in_other_scripts(unit):
    assert len(moodline.analyze([unit * 20_000], engine="multilingual", explain=True)) == 1

"""The shipped parser, its tokeniser, and finding emoticons."""

import multiprocessing
import pickletools
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from moodline.language import parser
from moodline.language.emoticons import faces_in
from moodline.language.parser import parse
from moodline.language.sentences import without_code

POSTS = ["Ann hates cheese but Bob loves it", "@sam im not happy :(", "We flew to Paris. So cold!"]


def reading(doc):
    return [(t.text, t.tag_, t.lemma_, t.dep_, t.head.i, t.ent_type_) for t in doc]


def readings(texts):
    return list(map(reading, parse(texts)))


@pytest.mark.parametrize(
    ("text", "faces"),
    [
        ("my heart!! :’(", [(":’(", "😢")]),
        ("yay:))) and :-D", [(":)))", "🙂"), (":-D", "😃")]),
        ("ok👍🏽👨‍👩‍👧", [("👍🏽", "👍"), ("👨‍👩‍👧", "👨‍👩‍👧")]),
        ("love it &lt;3", [("&lt;3", "❤")]),
        ("(so sad :( )", [(":(", "🙁")]),
        ("see https://a.example/x:D and bit.ly/xD", []),
        ("https://a.example/x😢", [("😢", "😢")]),
        ("at 10:30, 8:D or 3:)", []),
        ("use `a:(b)` or x[i:] or std::pair or {'a':(1,2)}", []),
        ("```\nif x:(\n```", []),
        ("ask @xD_fan or me@xD.example", []),
        (r"in C:\Users", []),
    ],
)
def test_emoticons_are_found_outside_links_times_and_code(text, faces):
    found = [(chunk, face) for chunk in without_code(text).split() for face in faces_in(chunk)]
    assert [(face.text, face.emoji) for _, face in found] == faces
    assert all(chunk[face.start : face.end] == face.text for chunk, face in found)


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("I don’t, cant, won't", "I do n’t , ca nt , wo n't"),
        ("@jo_b's #SoHappy!!!", "@jo_b 's #SoHappy !!!"),
        ("sad:'( ok👍🏽👍🏽", "sad :'( ok 👍🏽 👍🏽"),
        ("see http://t.co/a-b?c=1 or me@x.example.", "see http://t.co/a-b?c=1 or me@x.example ."),
        ("Mr. Lee paid $3.50 at 10:30 p.m.", "Mr. Lee paid $ 3.50 at 10:30 p.m."),
        ("well-made f**king AT&T &amp; co", "well - made f**king AT&T &amp; co"),
    ],
)
def test_tokens(text, tokens):
    assert [token.text for token in parse([text], tags_only=True)[0]] == tokens.split()


@pytest.mark.parametrize(
    ("text", "lemmas"),
    [
        ("The children were crying", "the child be cry"),
        ("She isn't happier", "she be not happy"),
        ("He HATED the boxes", "he hate the box"),
        ("I loooove #Mondays", "i love monday"),
    ],
)
def test_lemmas(text, lemmas):
    assert [token.lemma_ for token in parse([text])[0]] == lemmas.split()


@pytest.mark.parametrize(
    "text", ["Maria does not like cold soup.", "maria does not like cold soup"]
)
def test_dependencies_survive_lower_case_and_no_full_stop(text):
    arcs = [(token.dep_, token.head.i) for token in parse([text])[0][:6]]
    assert arcs == [("nsubj", 3), ("aux", 3), ("advmod", 3), ("ROOT", 3), ("amod", 5), ("obj", 3)]


def test_sentences_and_names():
    (doc,) = parse(["Sarah Jones lives in London. She is happy there."])
    assert [len(sentence) for sentence in doc.sents] == [6, 5]
    assert [(name.text, name.label_) for name in doc.ents] == [
        ("Sarah Jones", "PER"),
        ("London", "LOC"),
    ]


def test_tags_only_gives_the_same_tags_and_no_tree():
    for whole, tagged in zip(parse(POSTS), parse(POSTS, tags_only=True), strict=True):
        assert [token.pos_ for token in tagged] == [token.pos_ for token in whole]
        assert not tagged.has_annotation("DEP")


@given(st.text() | st.text(" \n\t:)(D3<'’@#&;.a😢\u200d\ud83d"))
def test_offsets_are_into_the_text_as_given(text):
    assert parse([text])[0].text == text.replace("\ud83d", "?")


def test_a_parse_does_not_depend_on_its_batch():
    assert readings(["", *POSTS, " "])[1:-1] == [readings([post])[0] for post in POSTS]


@pytest.mark.parametrize(
    "unit", ["I am sad. ", "word ", "a", "a.", ":)", "a'", "`", " ", "a@", "a-"]
)
def test_long_texts_keep_every_character(unit):
    text = unit * (7000 // len(unit))
    (doc,) = parse([text])
    assert doc.text == text
    assert doc[-1].dep_


def test_threads_and_forks_get_the_same_parse():
    expected = readings(POSTS)
    with ThreadPoolExecutor(4) as threads:
        parsing = threads.map(readings, [POSTS] * 12)
        with multiprocessing.get_context("fork").Pool(1) as children:
            assert children.apply_async(readings, [POSTS]).get(120) == expected
        assert list(parsing) == [expected] * 12


def test_a_full_vocabulary_is_let_go(monkeypatch):
    (first,) = parse(["zorblax is sad"])
    monkeypatch.setattr(parser, "_MOST_STRINGS", 0)
    (second,) = parse(["I am sad"])
    assert "zorblax" not in second.vocab.strings
    assert first[0].text == "zorblax"


def test_the_weights_are_small_and_hold_no_pickle():
    files = [path.read_bytes() for path in parser.WEIGHTS.rglob("*") if path.is_file()]
    assert sum(map(len, files)) < 12_000_000
    for content in files:
        with pytest.raises((ValueError, UnicodeError)):
            list(pickletools.genops(content))

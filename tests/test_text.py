import pytest
from hypothesis import given
from hypothesis import strategies as st

from moodline.engines.model_folder import read_model
from moodline.engines.registry import SHIPPED_WEIGHTS
from moodline.text.chunks import ChunkCache
from moodline.text.language import language_of
from moodline.text.normalise import Style, pieces
from moodline.text.passages import LONGEST_WHOLE_TEXT, passage_places, passages
from moodline.text.tokens import STYLES, TokenCoder

VOCABULARY = read_model(SHIPPED_WEIGHTS / "neural")[1].vocabulary
CODER = TokenCoder(VOCABULARY)
POST_LIKE = st.lists(
    st.text(max_size=4)
    | st.sampled_from([*":;()<>/\\&#@'.!_-^=3DxoT \n", "&amp;", "\\u", "😭", "\u200d", "\ud83d"]),
    max_size=150,
).map("".join)


def words(text):
    return " ".join(VOCABULARY[ord(code) // STYLES] for code in CODER.codes(text))


@pytest.mark.parametrize(
    ("text", "read_as"),
    [
        ("RT @ann: see https://example.org/a:/b or me@example.org", "see or"),
        ("so sad...@ann", "so sad ..."),
        ("don’t donʼt", "don ' t don ' t"),
        (r"don\u2019t\u002c &lt;3", "don ' t , ❤"),
        ("saaaaad sooo goooood", "sad so good"),
        ("#WorstTripEver", "worst trip ever"),
        ("day😭😭 👍🏿 🤦🏽‍♀️ ❤️", "day 😭 😭 👍 🤦 ❤"),
        (":))) :’( ok:D (: </3", "🙂 😢 ok 😃 🙂 💔"),
        ("at 8:30 (see 5:) C:\\data <30", "at 8 : 30 ( see 5 : ) c : data < 30"),
        ("wow!!!!!!", "wow ! ! !"),
        ("café 𝐠𝐨𝐨𝐝", "cafe good"),
    ],
)
def test_what_the_model_reads(text, read_as):
    assert words(text) == read_as


def test_style_survives_respelling():
    styles = [pieces(chunk)[0][1] for chunk in ("sad", "SAD", "saaad", "#sad", "I")]
    assert styles == [*Style, Style.PLAIN]


@given(POST_LIKE)
def test_spans_agree_with_codes_and_lie_inside_the_text(text):
    spans = CODER.spans(text)
    assert "".join(codes for codes, _, _ in spans) == CODER.codes(text)
    assert all(0 <= start < end <= len(text) for _, start, end in spans)


def test_passages_of_a_long_text_hold_every_token():
    text = " ".join(f"Stop {number} is next." for number in range(99))
    text += " ".join(f" and {number}" for number in range(200))
    assert "".join(passages(text, CODER)) == CODER.codes(text)
    assert max(map(len, passage_places(text, CODER))) <= LONGEST_WHOLE_TEXT


def test_the_cache_of_chunks_levels_off():
    cache = ChunkCache(str.upper)
    assert all(cache[f"a{number}"] == f"A{number}" for number in range(110_000))
    assert len(cache) <= 100_000


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Llevamos dos horas esperando el autobús", "es"),
        ("Wir haben uns sehr über das Geschenk gefreut", "de"),
        ("мне очень грустно", "ru"),
        ("我很生气", "zh"),
        ("yasss queen", "en"),
        ("😭", "en"),
        ("ಠ_ಠ", "en"),
        ("\x00\x01 a\ud800 b\ufffe c\x85", "en"),
    ],
)
def test_language(text, language):
    assert language_of(text) == language

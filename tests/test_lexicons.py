import re
from pathlib import Path

import pytest
from conftest import invoke, records, run
from hypothesis import given
from hypothesis import strategies as st

import moodline
from moodline.errors import InputError
from moodline.language import lexicon_files
from moodline.language.lexicon import FOLDER, SHIPPED, load_lexicon
from moodline.language.lexicon_files import read_rows


def with_file(content, name="own.tsv"):
    path = Path(name).resolve()
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return load_lexicon([path])


def feeling(lexicon, word, pos=None):
    entry = lexicon.entry(word, pos)
    return entry and (entry.emotion, entry.intensity)


def test_sizes():
    entries = [entry for senses in load_lexicon().terms.values() for entry in senses.values()]
    faces = {row.term for row in read_rows(FOLDER / "emoticons.tsv")}
    assert len({one.term for one in entries if one.emotion} - faces) >= 1500
    assert sum(map(str.isascii, faces)) >= 100
    assert sum(bool(one.degree) for one in entries) >= 50


@pytest.mark.parametrize(
    ("word", "emotion", "intensity"),
    [
        ("repugnance", "disgust", "strong"),
        ("delighted", "happiness", "medium"),
        ("afraid", "fear", "strong"),
        ("irritated", "anger", "strong"),
        ("lucky", "happiness", "light"),
    ],
)
def test_the_papers_entries_keep_their_values(word, emotion, intensity):
    assert feeling(load_lexicon(), word) == (emotion, intensity)


def test_every_shipped_term_is_found_in_a_sentence():
    lexicon = load_lexicon()
    terms = {row.term for path in SHIPPED for row in read_rows(path)}
    lost = [
        term
        for term in terms
        if [span[:2] for span in lexicon.spans(f"zz {term} zz")] != [(3, 3 + len(term))]
    ]
    assert lost == []


@pytest.mark.parametrize(
    "word", ["scar", "scarred", "waiter", "hardly", "news", "warsaw", "#warsaw"]
)
def test_a_lookalike_has_no_emotion(word):
    assert feeling(load_lexicon(), word) in (None, (None, None))


@given(st.data())
def test_the_sieve_never_loses_an_emotion_term(data):
    lexicon = load_lexicon()
    felt = [key for key, senses in lexicon.terms.items() if senses.has_emotion]
    write = data.draw(st.sampled_from([str, str.upper, "{}s".format, "#{}".format, "'{}'!".format]))
    for term in felt[data.draw(st.integers(0, 19)) :: 20]:
        for sentence in lexicon.sentences(f"zz {write(term)} zz"):
            if any(match.senses.has_emotion for match in sentence.matches):
                assert lexicon.emotion_sieve.may_hold_term(sentence.text), term


@pytest.mark.parametrize("engine", ["rules", "keywords", "valence"])
def test_a_neutral_phrase_hides_its_words(engine):
    Path("games.tsv").write_text("boss fight\tneutral\n")
    texts = ["the Boss Fights are on level two", "we had a fight"]
    options = ("--engine", engine, "--explain")
    before = records(invoke("analyze", *texts, *options))
    after = records(invoke("analyze", *texts, *options, "--lexicon", "games.tsv"))
    assert before[0]["evidence"]
    assert after[0]["evidence"] == []
    assert after[1]["evidence"] == before[1]["evidence"] != []
    assert after[0]["model"] != before[0]["model"]


@pytest.mark.parametrize("term", ["sucks", "suck"])
def test_a_word_can_change_sides(term):
    Path("vacuums.csv").write_text(f"{term},positive\n")
    text = "this vacuum cleaner sucks"
    valence, rules = (moodline.load(name, lexicon="vacuums.csv") for name in ("valence", "rules"))
    assert moodline.analyze(text, engine=valence).sentiment == "positive"
    assert moodline.analyze(text, engine=rules).emotion == "neutral"
    assert moodline.analyze(text, engine="valence").sentiment == "negative"


def test_a_row_changes_only_what_it_states_or_contradicts():
    ours = load_lexicon()
    own = with_file("afraid\t-1\nlucky\tstrong\ndelighted\tanger\nzorp\tfear\nwicked\thigh\n")
    assert (feeling(own, "afraid"), own.polarity("afraid")) == (("fear", "strong"), -1)
    assert feeling(own, "lucky") == ("happiness", "strong")
    assert own.polarity("lucky") == ours.polarity("lucky")
    assert (feeling(own, "delighted"), own.polarity("delighted")) == (("anger", "medium"), -2)
    assert feeling(own, "ZORPED") == ("fear", "medium")
    assert own.entry("wicked").degree == "high"
    assert (own.terms["zorp"].own, own.terms["sad"].own) == (True, False)


@pytest.mark.parametrize(
    "content",
    [
        "term\temotion\tintensity\nzorp\tfear\tstrong\nCafé-Time\tsadness\n",
        "\ufeffWord,Emotion,Intensity,id\r\nzorp, FEAR,Strong,a\r\n,,,\r\ncafé time,sadness,\r\n",
        'My words\n\nemotion;term;intensity\nfear;"zorp";strong\nsadness;café time;\n',
        "# mine\nzorp,fear,strong\ncafé time,sadness",
        "zorp\tfear\tstrong\r\ncafé time\tsadness\r\n".encode("utf-16"),
        "zorp;fear;strong\ncafé time;sadness\n".encode("cp1252"),
    ],
)
def test_a_file_as_people_save_it(content):
    own = with_file(content)
    assert feeling(own, "zorp") == ("fear", "strong")
    assert feeling(own, "café time") == ("sadness", "medium")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("term\temotion\nzorp\tfear\n\nblip\tglee\n", "line 4: 'glee' is no emotion"),
        ("term\tintensity\nzorp\tfear\n", "line 2: 'fear' is no intensity"),
        ("zorp\t1\nblip\t4\n", "line 2: '4' is no label"),
        ("zorp\tnan\n", "line 1: 'nan' is no label"),
        ("zorp\tfear\nblip\n", "line 2: 'blip' has no emotion"),
        ("zorp\tfear\tanger\n", "line 1: 'anger' contradicts"),
        ("term\temotion\n\tfear\n", "line 2: the term is missing"),
        ("term\temotion\nzorp\tfear\tstrong\n", "line 2: 3 cells"),
        ("z" * 101 + "\tfear\n", "line 1: the limit for a term is 100"),
        ("zorp\tfear\n\0\1", "line 2: this is not text"),
    ],
)
def test_a_malformed_file_is_refused_with_its_line(content, message):
    with pytest.raises(InputError, match=re.escape(f"own.tsv, {message}")):
        with_file(content)


def test_an_empty_or_huge_file_is_refused(monkeypatch):
    with pytest.raises(InputError, match="is empty"):
        with_file("\n")
    monkeypatch.setattr(lexicon_files, "LARGEST_FILE", 9)
    Path("big.tsv").write_text("zorp\tanger")
    with pytest.raises(InputError, match="the limit for a lexicon is 9 bytes"):
        read_rows(Path("big.tsv"))


def test_the_command_names_a_missing_file():
    done = run("analyze", "hello", "--engine", "keywords", "--lexicon", "absent.tsv")
    assert done.returncode == 1
    assert re.fullmatch(rb"Error: Cannot read the lexicon \S+absent.tsv: .*\n", done.stderr)


@given(st.text('ab\t,;"\n#-1 \r') | st.binary(max_size=40))
def test_any_file_is_read_or_refused(content):
    Path("any.tsv").write_bytes(content.encode() if isinstance(content, str) else content)
    try:
        rows = read_rows(Path("any.tsv"))
    except InputError as error:
        assert "any.tsv" in str(error)
    else:
        assert all(row.term for row in rows)


def test_lists_in_the_layout_of_hu_and_liu():
    Path("lists").mkdir()
    Path("lists/README.txt").write_text("Two lists of words.")
    head = ";;;;;;\r\n; \r\n; Opinion Lexicon: {}\r\n;\r\n;    cite us\r\n;;;;;;\r\n\r\n"
    Path("lists/positive-words.txt").write_text(head.format("Positive") + "a+\nzorpy\nblip\n")
    bad = head.format("Negative") + "2-faced\r\nafraid\r\nblip\r\nf**k\r\nnaïve\r\n"
    Path("lists/renamed.txt").write_bytes(bad.encode("latin-1"))
    own = load_lexicon([Path("lists").resolve()])
    assert [own.polarity(word) for word in ("A+", "zorpy", "2-faced", "F**K", "blip")] == [
        2, 2, -2, -2, 0,
    ]  # fmt: skip
    assert own.terms["naive"].own
    assert own.entry("afraid") == load_lexicon().entry("afraid")


def test_wordnet_affect_as_a_table_and_as_lists():
    own = with_file(
        "word\tpos\tsynset\tsense_number\tsense_count\tcategory\tpath\tbig6\tcaus_stat\n"
        "zorp_out\tv\tv#1\t1\t1\tpanic\tnegative-emotion/negative-fear/panic\tfear\tstat\n"
        "get\tv\tv#2\t34\t37\tsurprise\tambiguous-emotion/surprise\tsurprise\tcaus\n"
    )
    assert feeling(own, "zorp out", "VERB") == ("fear", "medium")
    assert feeling(own, "get", "VERB") is None
    assert feeling(with_file("n#05588321 blip blip_up\n", "joy.txt"), "blip") == (
        "happiness",
        "medium",
    )


def test_wordnet_affect_as_xml():
    hierarchy = '<l><categ name="awe" isa="surprise"/><categ name="surprise" isa="awe"/></l>'
    synsets = """<l><noun-syn id="n#00000001" categ="awe"/>
        <adj-syn id="a#00000002" noun-id ="n#00000001"/></l>"""
    Path("affect/dict").mkdir(parents=True)
    Path("affect/a-hierarchy.xml").write_text(hierarchy)
    with pytest.raises(InputError, match=r"dict folder of WordNet 1\.6"):
        with_file(synsets, "affect/a-synsets.xml")
    indexes = {"noun": "zorp n 1 0 1 0 00000001\n", "adj": "zorpy a 1 0 1 0 00000002\n"}
    for ending in ("noun", "verb", "adj", "adv"):
        Path(f"affect/dict/index.{ending}").write_text(indexes.get(ending, ""))
    own = load_lexicon([Path("affect").resolve()])
    assert feeling(own, "zorp", "NOUN") == feeling(own, "zorpy", "ADJ") == ("surprise", "medium")
    with pytest.raises(InputError, match=r"a-synsets.xml, line 2"):
        with_file("<l>\n<noun-syn</l>", "affect/a-synsets.xml")

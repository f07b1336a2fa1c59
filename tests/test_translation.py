"""Other languages through Apertium, and through a LibreTranslate server on the loopback."""

import json
import pickle
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from uuid import uuid4

import pytest
from conftest import invoke, records
from hypothesis import given, settings
from hypothesis import strategies as st

import moodline
from moodline.engines.engine import Request
from moodline.engines.translation import server as translated_server
from moodline.engines.translation.apertium import Apertium
from moodline.errors import EngineError, ServiceError
from moodline.language.sentences import LONGEST_SENTENCE

needs_apertium = pytest.mark.skipif(not shutil.which("apertium"), reason="needs apertium")

HAPPY = "Estoy muy feliz porque mañana vuelve mi hermana a casa."
SAD = "Estoy muy triste porque mi perro ha muerto esta mañana."
PLAIN = "El tren sale de la estación a las ocho de la mañana."
FINNISH = "Juna lähtee asemalta huomenna aamulla kello kahdeksan."
IN_ENGLISH = {HAPPY: "I am so happy.", SAD: "I am so sad.", PLAIN: "The train leaves at eight."}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        listed = [{"code": "es", "targets": ["en"]}, {"code": "fi", "targets": ["sv"]}]
        self.reply(*((200, listed) if self.server.lists_languages else (404, {})))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.seen.append((self.path, body))
        if self.server.replies:
            self.reply(*self.server.replies.pop(0))
        elif len(body["q"]) > self.server.batch_limit:
            self.reply(400, {"error": "Invalid request: request exceeds text limit"})
        else:
            self.reply(200, {"translatedText": [IN_ENGLISH.get(one, one) for one in body["q"]]})

    def reply(self, status, content, headers=()):
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for header in (*headers, ("Content-Length", len(data))):
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.delenv(translated_server.KEY_VARIABLE, raising=False)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        running.seen, running.replies, running.batch_limit = [], [], 100
        running.lists_languages = True
        # Engines are cached by their options, and ports are used again.
        running.url = f"http://127.0.0.1:{running.server_port}/{uuid4().hex}"
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.shutdown()


def through(translator, texts, **asked):
    return moodline.analyze(texts, engine=moodline.load("fast", translate=translator), **asked)


@needs_apertium
def test_apertium_gives_an_english_engine_spanish():
    texts = (HAPPY, SAD, "I am so scared", FINNISH)
    found = records(invoke("analyze", *texts, "--translate", "apertium", "--format", "jsonl"))
    assert [one["emotion"] for one in found] == ["happiness", "sadness", "fear", None]
    assert [one["language"] for one in found] == ["es", "es", "en", "fi"]
    assert [one["model"].endswith("+apertium") for one in found[:3]] == [True, True, False]


@needs_apertium
def test_a_translating_engine_pickles():
    engine = pickle.loads(pickle.dumps(moodline.load("fast", translate="apertium")))
    assert moodline.analyze(SAD, engine=engine).emotion == "sadness"


@needs_apertium
def test_apertium_leaves_faces_handles_and_links_alone():
    kept = ":O @casa https://example.org/casa [1\\2] <3"
    assert Apertium().translate([f"La casa {kept}"], "es") == [f"The house {kept} "]


@needs_apertium
@settings(max_examples=4)
@given(st.lists(st.text("no casa\\[]^$/<>{}@*#.\n\r\0\uffff\ud800", min_size=1), min_size=30))
def test_no_text_spills_into_its_neighbour(strange):
    engine = moodline.load("fast", translate="apertium")
    texts = [text for one in strange for text in (f"no {one}", "roja y muy triste")]
    scores = engine.answer(Request(texts, ["es"] * len(texts)))["scores"].values
    alone = engine.answer(Request(texts[1:2], ["es"]))["scores"].values
    assert (scores[1::2] == alone).all()


def test_missing_apertium_says_how_to_get_it(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(EngineError, match="apt install apertium"):
        Apertium()


def test_only_what_needs_translating_is_sent(server, monkeypatch):
    monkeypatch.setenv(translated_server.KEY_VARIABLE, "open-sesame")
    found = through(f"{server.url}/translate", [HAPPY, "I am so scared", None, FINNISH, SAD, HAPPY])
    assert found.values("emotion") == ["happiness", "fear", None, None, "sadness", "happiness"]
    assert found.values("language") == ["es", "en", None, "fi", "es", "es"]
    [(path, body)] = server.seen
    assert server.url.endswith(path.removesuffix("/translate"))
    asked = {"source": "es", "target": "en", "format": "text", "api_key": "open-sesame"}
    assert body == {"q": [HAPPY, SAD], **asked}


def test_a_server_that_lists_no_languages_is_asked_for_any(server):
    server.lists_languages = False
    assert through(server.url, FINNISH).engine == "fast"
    assert server.seen[0][1]["source"] == "fi"


def test_evidence_points_to_the_sentence_that_was_translated(server):
    text = f"  {PLAIN}\r\n{SAD} 😢"
    evidence = through(server.url, text, explain=True).evidence
    assert all(text[one.start : one.end] == one.text for one in evidence)
    places = {one.detail["translation"]: one.text for one in evidence}
    assert (places["sad"], places["😢"]) == (SAD, "😢")


def test_a_long_text_is_sent_whole_in_bounded_parts(server):
    text = f"{PLAIN} " + " ".join(f"la casa número {n}" for n in range(400)) + " " + "ab" * 400
    through(server.url, text)
    sent = [sentence for _, body in server.seen for sentence in body["q"]]
    assert "".join(sent).replace(" ", "") == text.replace(" ", "")
    assert max(map(len, sent)) == LONGEST_SENTENCE


def test_a_wrapped_line_or_a_title_ends_no_sentence(server):
    through(server.url, f"El Dr. Ruiz dice que el tren\nsale mañana.\n{SAD}")
    assert server.seen[0][1]["q"] == ["El Dr. Ruiz dice que el tren sale mañana.", SAD]


def test_a_busy_server_is_waited_for_and_its_batch_limit_kept(server):
    server.replies, server.batch_limit = [(429, {}, [("Retry-After", "0")])], 1
    found = through(server.url, [HAPPY, PLAIN, SAD])
    assert found.values("emotion") == ["happiness", "neutral", "sadness"]


@pytest.mark.parametrize(
    ("replies", "message"),
    [
        ([(403, {"error": "Invalid API key open-sesame"})], r"403: Invalid API key \*\*\*.*_KEY"),
        ([(200, {"translatedText": ["one"]})], "1 translations for 2 sentences"),
        ([(200, b"<html>")], "does not answer as LibreTranslate does"),
        ([(500, b"\xff")], "answered 500"),
        ([(302, {}, [("Location", "/elsewhere")])], "redirects to /elsewhere"),
        ([(429, {"error": "Slow down"}, [("Retry-After", "0")])] * 4, "429: Slow down"),
    ],
)
def test_a_failing_server_is_an_error_that_names_the_cause(server, monkeypatch, replies, message):
    monkeypatch.setenv(translated_server.KEY_VARIABLE, "open-sesame")
    server.replies = list(replies)
    with pytest.raises(ServiceError, match=message):
        through(server.url, [HAPPY, SAD])


def test_a_server_that_has_stopped_is_named(server):
    engine = moodline.load("fast", translate=server.url)
    server.shutdown()
    server.server_close()
    with pytest.raises(ServiceError, match=f"Cannot reach {server.url}"):
        moodline.analyze(HAPPY, engine=engine)


@pytest.mark.parametrize(
    "form",
    ["secret", "file:///secret", "http://[secret", "http://me:secret@{}", "http://{}?secret"],
)
def test_a_bad_address_is_refused_without_repeating_it(server, form):
    with pytest.raises(EngineError, match="URL") as refusal:
        moodline.load("fast", translate=form.format(server.url.removeprefix("http://")))
    assert "secret" not in str(refusal.value)

import asyncio
import json
import re
import shutil
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from conftest import invoke
from databases import Spotter
from serving import ok, serve

import moodline
from moodline.emotionml.reader import read_emotions
from moodline.engines.model_folder import SHIPPED_WEIGHTS
from moodline.errors import EngineError, InputError
from moodline.labels import EMOTIONS
from moodline.sinks.json_objects import json_objects
from moodline.sinks.results import JSON
from moodline.web import limits
from moodline.web.batching import Batcher, LargeWork
from moodline.web.bodies import Busy
from moodline.web.engines import Asked, Engines

TEXTS = ["I can't wait to see you!", "so scary", "The shop opens on Tuesday", "I AM FURIOUS"]
EMOTIONML = "application/emotionml+xml"


@pytest.fixture(scope="module")
def server():
    with serve() as running:
        yield running
        assert "Traceback" not in running.log


def analyze(server, **body):
    return server.client.post("/v1/analyze", json=body)


def library(text, **options):
    return json.loads(json.dumps(moodline.analyze(text, **options).to_dict()))


def test_one_text_gives_the_librarys_object(server):
    assert ok(analyze(server, text=TEXTS[0])) == library(TEXTS[0])
    asked = {"engine": "fast", "explain": True, "fine": True, "opinions": True}
    assert ok(analyze(server, text="Ann hates cheese", **asked)) == library(
        "Ann hates cheese", **asked
    )


def test_every_offered_engine_answers(server):
    names = [engine["name"] for engine in ok(server.client.get("/v1/server"))["engines"]]
    assert {"auto", "neural", "fast", "rules", "valence"} <= set(names)
    for name in names:
        assert ok(analyze(server, text=TEXTS[3], engine=name)) == library(TEXTS[3], engine=name)
        reply = server.client.post(
            "/v1/analyze", json={"texts": TEXTS, "engine": name}, headers={"Accept": EMOTIONML}
        )
        assert len(read_emotions(reply.content)) == len(TEXTS)


@pytest.mark.parametrize("repeats", [0, 1, 30])
def test_many_texts_keep_their_rows(server, repeats):
    texts = [TEXTS[1], None, "", " ", TEXTS[0]] * repeats
    results = ok(analyze(server, texts=texts, engine="fast"))
    assert results == {"results": [library(text, engine="fast") for text in texts]}


@pytest.mark.parametrize("labels", [("so", "très bien"), ('"so"', "so"), ("", "so"), ()])
def test_any_labels_are_written_as_the_library_gives_them(labels):
    found = moodline.analyze([TEXTS[1], None], engine=Spotter(*labels), fine=True)
    assert json.loads(JSON.encode(json_objects(found))) == [one.to_dict() for one in found]


def test_a_null_text_gives_nulls(server):
    assert ok(analyze(server, text=None)) == dict.fromkeys(library("so scary"))


def test_half_an_emoji_nul_and_nan_crash_nothing(server):
    body = b'{"texts": ["\\ud83d \\u0000 so scary", NaN], "explain": true}'
    first, missing = ok(server.client.post("/v1/analyze", content=body))["results"]
    assert (first["emotion"], missing["emotion"]) == ("fear", None)
    assert ("scary", 7) in [(found["text"], found["start"]) for found in first["evidence"]]


def test_concurrent_requests_get_their_own_answers(server):
    asked = [(f"{TEXTS[n % 4]} {n}", ("fast", "neural")[n % 3 == 0]) for n in range(96)]
    with ThreadPoolExecutor(32) as pool:
        replies = pool.map(lambda one: ok(analyze(server, text=one[0], engine=one[1])), asked)
        assert list(replies) == [library(text, engine=engine) for text, engine in asked]


@pytest.mark.parametrize(
    ("accept", "given"),
    [
        (EMOTIONML, EMOTIONML),
        (f"application/json;q=0.5, {EMOTIONML.upper()}", EMOTIONML),
        (f"{EMOTIONML};q=0.2, application/json", "application/json"),
        ("*/*", "application/json"),
    ],
)
def test_accept_chooses_the_format(server, accept, given):
    reply = server.client.post("/v1/analyze", json={"text": "so scary"}, headers={"Accept": accept})
    assert reply.headers["content-type"] == given
    assert reply.text.startswith("<?xml" if given == EMOTIONML else "{")


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b"", 422, "not JSON"),
        (b'{"text": "\xff"}', 422, "not JSON"),
        (b"[" * 100_000, 422, "nested"),
        (b'["a"]', 422, "dictionary"),
        (b"{}", 422, '"text" or "texts"'),
        (b'{"text": "a", "texts": []}', 422, '"text" or "texts"'),
        (b'{"text": 7}', 422, "text: "),
        (b'{"texts": "abc"}', 422, "texts: "),
        (b'{"text": "a", "explian": true}', 422, "explian"),
        ([b" " * 1_000_000] * 11, 413, "10,000,000 bytes"),
    ],
    ids=range(10),
)
def test_a_wrong_request_is_refused_with_its_cause(server, body, status, cause):
    reply = server.client.post("/v1/analyze", content=body)
    assert reply.status_code == status
    assert cause in reply.json()["detail"]
    assert len(reply.content) < 400


def test_a_request_cannot_name_a_model_folder(server):
    reply = analyze(server, text="a", engine=str(SHIPPED_WEIGHTS / "fast"))
    assert reply.status_code == 422
    assert "Choose auto, neural" in reply.json()["detail"]


def test_chosen_engines_are_the_only_ones_and_a_folder_goes_by_its_name():
    folder = Path(shutil.copytree(SHIPPED_WEIGHTS / "fast", "model"))
    settings = json.loads((folder / "model.json").read_text()) | {"name": "mine"}
    (folder / "model.json").write_text(json.dumps(settings))
    engines = Engines(["model", "fast"])
    assert (engines.names, engines.get().name) == (["mine", "fast"], "mine")
    assert [engines.continuing([used], EMOTIONS) for used in ("fast", "svm")] == ["fast", "mine"]
    with pytest.raises(EngineError, match="labels of tickets"):
        engines.continuing(["tickets"], ["urgent", "calm"])
    for name in ("model", "neural", "hf:some/model"):
        with pytest.raises(EngineError, match=r"Choose mine, fast\."):
            engines.offered(name)


def test_a_lexicon_goes_only_to_the_engines_that_read_one():
    Path("own.csv").write_text("term,emotion,intensity\nzorbly,fear,strong\n")
    engines = Engines(["fast", "keywords"], [Path("own.csv")])
    assert engines.analyses(Asked("keywords"), ["I feel zorbly"])[0].emotion == "fear"
    assert engines.analyses(Asked("fast"), ["so scary"])[0].emotion == "fear"


def test_what_arrives_during_a_batch_is_the_next_batch_and_fails_alone():
    batches, running, release = [], threading.Event(), threading.Event()

    def work(items):
        batches.append(len(items))
        running.set()
        release.wait()
        if 0 in items:
            raise InputError("Not zero.")
        return [1 / item for item in items]

    async def scenario():
        batcher = Batcher(work)
        first = batcher.submit(1)
        await asyncio.to_thread(running.wait)
        waiting = [batcher.submit(n) for n in range(limits.MOST_WAITING_TEXTS)]
        try:
            with pytest.raises(Busy, match="2,000 waiting texts"):
                batcher.submit(1)
        finally:
            release.set()
        with pytest.raises(InputError):
            await waiting[0]
        return await asyncio.gather(first, *waiting[1:])

    assert asyncio.run(scenario())[:4] == [1, 1, 1 / 2, 1 / 3]
    assert batches[:2] == [1, 256]


def test_large_requests_past_the_limit_are_refused_at_once():
    async def scenario():
        work, release = LargeWork(), threading.Event()
        count = limits.MOST_LARGE_REQUESTS
        admitted = [asyncio.create_task(work.run(release.wait)) for _ in range(count)]
        await asyncio.sleep(0)
        try:
            with pytest.raises(Busy) as refused:
                await work.run(int)
        finally:
            release.set()
        await asyncio.gather(*admitted)
        return refused.value.status_code, await work.run(int)

    assert asyncio.run(scenario()) == (503, 0)


def test_a_document_gives_its_text_arc_opinions_and_charts(server):
    markdown = b"# Day one\n\nI **love** the pasta. The night was terrifying. We left at six."
    name = "../../notes.MD"
    read = ok(server.client.post("/v1/documents/text", params={"name": name}, content=markdown))
    assert read["name"] == "notes.MD"
    assert "I love the pasta." in read["text"]
    found = ok(server.client.post("/v1/documents", json={"text": read["text"]}))
    assert found["analysis"] == library(read["text"], explain=True, opinions=True)
    assert [part["emotion"] for part in found["arc"]["parts"]][1:3] == ["happiness", "fear"]
    assert set(found["charts"]) == {"relative", "absolute", "arc"}
    damaged = server.client.post("/v1/documents/text?name=a.pdf", content=b"%PDF-1.4 and no more")
    assert (damaged.status_code, "a.pdf" in damaged.text) == (422, True)


def test_engines_side_by_side(server):
    asked = {"text": "so scary", "engines": ["fast", "neural"]}
    results = ok(server.client.post("/v1/documents/engines", json=asked))["results"]
    assert [one["analysis"] for one in results] == [
        library("so scary", engine=name) for name in asked["engines"]
    ]


def test_a_suggestion_comes_with_the_other_choices(server):
    suggestion = ok(server.client.post("/v1/suggest", json={"text": "so scary"}))
    assert suggestion["emotion"] == "fear"
    assert suggestion["choices"][-1] == {"label": "neutral", "icon": "😐", "colour": "#8a8a8a"}


def test_health_and_pages(server):
    assert ok(server.client.get("/health")) == {"status": "ok", "version": moodline.__version__}
    page = server.client.get("/")
    assert "default-src 'self'" in page.headers["content-security-policy"]
    assert "unsafe" not in page.headers["content-security-policy"]
    assets = re.search(r"/assets/\w+", page.text)[0]
    script = server.client.get(f"{assets}/charts/vega.js")
    assert script.headers["content-encoding"] == "gzip"
    assert "immutable" in script.headers["cache-control"]
    for path in ("/", "/emotion-suggest.js", f"{assets}/absent.js"):
        assert server.client.get(path).headers["cache-control"] == "no-cache"
    for path in (f"{assets}/%2e%2e/app.py", "/assets/older/app.js"):
        assert server.client.get(path).status_code == 404


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example"},
        {"Host": "localhost.example:80"},
        {"Origin": "https://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"X-Forwarded-For": "192.0.2.1"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_other_sites_can_neither_read_nor_write(server, headers):
    for reply in (
        server.client.get("/v1/collections", headers=headers),
        server.client.post("/v1/collections", json={"name": "theirs"}, headers=headers),
    ):
        assert reply.status_code == 403
        assert "access-control-allow-origin" not in reply.headers
    assert ok(server.client.get("/v1/collections")) == {"collections": []}


@pytest.mark.parametrize("host", ["localhost:8000", "LOCALHOST", "[::1]:8000"])
def test_loopback_needs_no_token_under_any_of_its_names(server, host):
    assert server.token is None
    headers = {"Host": host, "Origin": f"http://{host}"}
    assert ok(server.client.get("/v1/session", headers=headers)) == {"signed_in": True}


def test_wrong_options_stop_the_start():
    in_use = pytest.raises(InputError, match=r"in use\. Choose another --host or --port")
    with socket.create_server(("127.0.0.1", 0)) as taken, in_use:
        invoke("serve", "--port", taken.getsockname()[1])
    with pytest.raises(InputError, match="--allow-origin takes a site's address"):
        invoke("serve", "--allow-origin", "*")
    with pytest.raises(EngineError, match="No engine named 'nope'"):
        invoke("serve", "--port", 0, "--engine", "nope")
    assert not Path("moodline.db").exists()


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed.")
def test_the_api_docs_work_offline_under_the_policy(server):
    from playwright.sync_api import sync_playwright

    faults = []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(120_000)
        page.on("console", lambda line: line.type == "error" and faults.append(line.text))
        page.route(
            lambda url: not url.startswith(server.url),
            lambda route: (faults.append(route.request.url), route.abort()),
        )
        page.goto(f"{server.url}/docs#/Texts/analyze")
        page.get_by_role("button", name="Try it out").click()
        page.get_by_role("button", name="Execute").click()
        assert '"happiness"' in page.locator(".live-responses-table pre").first.inner_text()
    assert faults == []

"""Each limit of the web API is refused by name. Those on queues are in test_web_analyze.py."""

import errno
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from services import Twitch
from serving import PATIENCE, eventually, ok, serve

from moodline.errors import OutputError
from moodline.web import limits
from moodline.web.files import download
from moodline.web.server import allow_connections

POSTS = "/v1/collections/new/posts"
LONG = "a" * 1_000_001


@pytest.fixture(scope="module")
def server():
    with Twitch() as twitch:
        env = {"MOODLINE_TOKEN": "a token", "MOODLINE_TWITCH_URL": twitch.url}
        with serve("--engine", "fast", env=env) as running:
            yield running
            assert "Traceback" not in running.log


@pytest.fixture(scope="module")
def room(server):
    return f"/v1/rooms/{ok(server.client.post('/v1/rooms', json={'title': 'Hall'}))['id']}"


def refused(reply, status, limit):
    assert (reply.status_code, limit in reply.json()["detail"]) == (status, True), reply.text
    assert len(reply.content) < 400


@pytest.mark.parametrize(
    ("path", "is_guest", "limit"),
    [
        ("/v1/analyze", False, 10_000_000),
        (POSTS, False, 10_000_000),
        ("/v1/suggest", True, 200_000),
        ("/v1/collections/new/upload?name=a.csv", False, 2_000_000_000),
        ("/v1/documents/text?name=a.txt", False, 50_000_000),
    ],
)
def test_a_large_body_is_refused_before_any_is_sent(server, path, is_guest, limit):
    key = ok(server.client.get("/v1/server"))["suggest_key"] if is_guest else server.token
    headers = {"Authorization": f"Bearer {key}", "Content-Length": limit + 1}
    with closing(HTTPConnection(urlsplit(server.url).netloc, timeout=PATIENCE)) as connection:
        connection.request("POST", path, headers=headers)
        reply = connection.getresponse()
        assert (reply.status, f"{limit:,} bytes" in reply.read().decode()) == (413, True)


@pytest.mark.parametrize(
    ("path", "body", "status", "limit"),
    [
        ("/v1/analyze", {"text": LONG}, 413, "1,000,000"),
        ("/v1/documents", {"text": LONG}, 413, "1,000,000"),
        (POSTS, {"posts": [{"text": LONG}]}, 413, "1,000,000"),
        ("/v1/analyze", {"texts": ["a"] * 10_001}, 422, "10000"),
        ("/v1/analyze", dict.fromkeys(range(101)), 422, "101 names"),
        (POSTS, {"posts": [{"text": "a"}] * 10_001}, 422, "10000"),
        (POSTS, {"posts": [{"text": "a", "id": LONG[:401]}]}, 422, "400"),
        (POSTS, {"posts": [{"text": "a", "author": LONG[:501]}]}, 422, "500"),
        (POSTS, {"posts": [{"text": "a", "fields": dict.fromkeys(range(101), "")}]}, 422, "100"),
        ("/v1/documents/engines", {"text": LONG[:100_001]}, 422, "100000"),
        ("/v1/suggest", {"text": LONG[:20_001]}, 422, "20000"),
        ("{room}/messages", {"text": LONG[:2001]}, 422, "2000"),
        ("{room}/feeds", {"network": "twitch", "value": LONG[:1025]}, 422, "1,024"),
        ("/v1/networks/plan", {"network": "x", "kind": "user", "limit": 100_001}, 422, "100000"),
        ("/v1/rooms", {"title": "Slow", "seconds": 601}, 422, "600"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_request_past_a_limit_changes_nothing(server, room, path, body, status, limit):
    refused(server.client.post(path.format(room=room), json=body), status, limit)
    assert server.client.get(POSTS).status_code == 404


@pytest.mark.parametrize(
    ("name", "within", "past", "limit"),
    [
        ("limit", 1000, 1001, "1000"),
        ("search", LONG[:1000], LONG[:1001], "1,000"),
        ("field", ["a=b"] * 50, ["a=b"] * 51, "50"),
    ],
    ids=["limit", "search", "field"],
)
def test_a_query_reaches_its_limit_and_no_further(server, room, name, within, past, limit):
    ok(server.client.get("/v1/collections/Hall/posts", params={name: within}))
    refused(server.client.get("/v1/collections/Hall/posts", params={name: past}), 422, limit)


def test_a_message_that_cannot_be_stored_fails_no_other(server, room):
    def say(number):
        message = {"text": "I love it", "id": LONG[:450] if number % 4 else str(number)}
        return server.client.post(f"{room}/messages", json=message).status_code

    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(say, range(16))) == [200, 422, 422, 422] * 4


def test_open_rooms(server, room):
    replies = [server.client.post("/v1/rooms", json={"title": str(n // 2)}) for n in range(100)]
    refused(replies.pop(), 422, "100 open rooms")
    assert [ok(reply)["collection"] for reply in replies][:3] == ["0", "0 (2)", "1"]


def test_running_jobs(server):
    wish = {"network": "twitch", "kind": "live", "value": "chan"}
    for _ in range(16):
        ok(server.client.post("/v1/collections/chat/collect", json=wish))
    refused(server.client.post("/v1/collections/chat/collect", json=wish), 503, "16 uploads")
    refused(server.client.post("/v1/collections/new/upload?name=a.csv"), 503, "16 uploads")
    ok(server.client.delete("/v1/collections/chat"))


def test_connections(server):
    allow_connections()
    address = urlsplit(server.url)
    with ExitStack() as held:
        for _ in range(limits.MOST_CONNECTIONS):
            held.enter_context(socket.create_connection((address.hostname, address.port)))
        eventually(lambda: server.client.get("/health").is_error)
        refused(server.client.get("/health"), 503, "5,000 connections")
    eventually(lambda: server.client.get("/health").is_success)


def test_a_download_that_fills_the_disk_is_refused():
    def write(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(OutputError, match=r"cannot keep a\.csv: No space"):
        download("a.csv", write)

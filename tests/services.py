"""Loopback stand-ins for the networks, as their documents describe them. Posts are invented."""

import base64
import json
import socket
import socketserver
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from queue import Empty, Queue
from urllib.parse import parse_qs, unquote, urlsplit

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

import moodline
from moodline.collecting.pipeline import collect
from moodline.sources.networks import services
from moodline.store import Store

TOKEN = "s3cret-t0ken"
HANG_UP = object()
_SCHEMES = {"X": "http", "BLUESKY": "http", "BLUESKY_LOGIN": "http", "MASTODON": "http"}
_SCHEMES |= {"JETSTREAM": "ws", "TWITCH": "irc", "IRC": "irc"}


@pytest.fixture
def offline(monkeypatch):
    """Every network is at a loopback port of ours that refuses, until a test starts its own."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for name, scheme in _SCHEMES.items():
            url = f"{scheme}://127.0.0.1:{closed.getsockname()[1]}"
            monkeypatch.setenv(f"MOODLINE_{name}_URL", url)
        for name in (*services.SECRETS, "BLUESKY_HANDLE"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setattr(services, "FIRST_WAIT", dict.fromkeys(services.FIRST_WAIT, 0.002))
        yield


@pytest.fixture
def collection():
    with Store.temporary() as store:
        yield store.create("posts")


def gather(feed, collection, **options):
    return collect(feed, collection, moodline.load("fast"), **options)


def held(collection, field="text"):
    return [getattr(post, field) for batch in collection.batches() for post in batch]


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


@contextmanager
def gathering(feed, collection):
    """A live feed is collected while the block runs. The list gets its counts at the end."""
    stop, result = threading.Event(), []
    thread = threading.Thread(target=lambda: result.append(gather(feed, collection, stop=stop)))
    thread.start()
    try:
        yield result
    finally:
        stop.set()
        thread.join(60)
    assert result


class _Service:
    """`live` holds what the stream sends next; `HANG_UP` drops the connection."""

    scheme = "http"

    def __init__(self):
        self.live, self.requests, self._closed = Queue(), [], threading.Event()
        self.listeners = set()

    def __enter__(self):
        self._server = self._listen()
        self.url = f"{self.scheme}://127.0.0.1:{self._server.socket.getsockname()[1]}"
        arguments = () if self.scheme == "ws" else (0.01,)
        threading.Thread(target=self._server.serve_forever, args=arguments, daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closed.set()
        self._server.shutdown()
        self._server.socket.close()

    def send(self, *messages):
        for message in messages:
            self.live.put(message)

    def _messages(self):
        """None stands for a quiet moment."""
        self.listeners.add(listener := object())
        try:
            while not self._closed.is_set():
                try:
                    message = self.live.get(timeout=0.05)
                except Empty:
                    message = None
                if message is HANG_UP:
                    return
                yield message
        finally:
            self.listeners.remove(listener)


class _HttpService(_Service):
    """`faults` are the next replies: None for the usual, `HANG_UP`, or (status, body, headers)."""

    def __init__(self):
        super().__init__()
        self.faults, self.tokens = [], set()

    def asked(self, ending):
        return [query for path, query in self.requests if path.endswith(ending)]

    def _listen(self):
        service = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

            def handle(self):
                with suppress(OSError):
                    super().handle()

            def do_GET(self):
                url = urlsplit(self.path)
                query = {k: v if k == "actors" else v[0] for k, v in parse_qs(url.query).items()}
                query |= json.loads(
                    self.rfile.read(int(self.headers["Content-Length"] or 0)) or "{}"
                )
                token = (self.headers["Authorization"] or "").removeprefix("Bearer ")
                service.requests.append((unquote(url.path), query))
                service.tokens.add(token)
                fault = service.faults.pop(0) if service.faults else None
                if fault is HANG_UP:
                    self.close_connection = True
                else:
                    self._reply(*fault or service.answer(unquote(url.path), query, token))

            do_POST = do_GET  # noqa: N815

            def _reply(self, status, body, headers=None):
                self.send_response(status)
                for name, value in (headers or {}).items():
                    self.send_header(name, value)
                if isinstance(body, dict | list):
                    self.send_header("Content-Type", "application/json")
                    body = json.dumps(body).encode()
                if isinstance(body, bytes):
                    self.send_header("Content-Length", str(len(body)))
                    self.end_headers()
                    self.wfile.write(body)
                    return
                self.send_header("Transfer-Encoding", "chunked")
                self.end_headers()
                for chunk in map(str.encode, body):
                    self.wfile.write(b"%x\r\n%s\r\n" % (len(chunk), chunk))
                self.close_connection = True

            def log_message(self, *_):
                pass

        return ThreadingHTTPServer(("127.0.0.1", 0), Handler)


def tweet(number, text=None, **more):
    made = {"created_at": "2026-01-05T10:00:00.000Z", "author_id": "7"}
    return {"id": str(number), "text": text or f"So glad about the rain {number}", **made, **more}


class X(_HttpService):
    """`paid` counts the posts sent."""

    def __init__(self, tweets=()):
        super().__init__()
        self.tweets, self.rules, self.paid = list(tweets), [], 0
        place = {"id": "p1", "full_name": "New Delhi", "geo": {"bbox": [76.8, 28.4, 77.3, 28.9]}}
        self.includes = {"users": [{"id": "7", "username": "asha"}], "places": [place]}

    def answer(self, path, query, token):
        if token != TOKEN:
            return 401, {"title": "Unauthorized", "detail": f"{token} is not a token"}
        if path.startswith("/2/users/by/username/"):
            unknown = {"errors": [{"title": "Not Found Error"}]}
            return 200, {"data": self.includes["users"][0]} if path.endswith("asha") else unknown
        if path.endswith("/rules"):
            added = [rule | {"id": "1"} for rule in query.get("add", [])]
            gone = query.get("delete", {}).get("ids", [])
            self.rules = [rule for rule in self.rules + added if rule["id"] not in gone]
            return 200, {"data": added or self.rules} if self.rules else {"meta": {}}
        if path.endswith("/stream"):
            return 200, (self._line(message) for message in self._messages())
        size, is_search = int(query["max_results"]), "search" in path
        if not (10 if is_search else 5) <= size <= 100:
            return 400, {"errors": [{"message": "max_results is out of range"}]}
        below = int(query.get("next_token" if is_search else "pagination_token", 10**20))
        found = [t for t in self.tweets if int(query.get("since_id", 0)) < int(t["id"]) < below]
        found.sort(key=lambda one: -int(one["id"]))
        page = found[:size]
        self.paid += len(page)
        meta = {"result_count": len(page)} | (
            {"next_token": page[-1]["id"]} if found[size:] else {}
        )
        return 200, {"meta": meta} | ({"data": page, "includes": self.includes} if page else {})

    def _line(self, message):
        if message is None:
            return "\r\n"
        rules = [{"id": message.pop("rule", "1")}]
        return (
            json.dumps({"data": message, "includes": self.includes, "matching_rules": rules})
            + "\r\n"
        )


def profile(name, hidden=False):
    labels = [{"val": "!no-unauthenticated"}] * hidden
    return {"did": f"did:plc:{name}", "handle": f"{name}.example", "labels": labels}


def skeet(number, name="asha", text=None):
    made = time.strftime("%FT%TZ", time.gmtime(1767607200 + number))
    record = {"text": text or f"So glad about the rain {number}", "createdAt": made}
    uri = f"at://did:plc:{name}/app.bsky.feed.post/{number}"
    return {"post": {"uri": uri, "author": profile(name), "indexedAt": made, "record": record}}


def _jwt(name):
    payload = json.dumps({"exp": int(time.time()) + 7200, "sub": name}).encode()
    return f"e30.{base64.urlsafe_b64encode(payload).decode().rstrip('=')}.c2ln"


class Bluesky(_HttpService):
    """`feeds` maps a name to its entries, oldest first. Everyone follows everyone else."""

    def __init__(self, feeds=None, hidden=()):
        super().__init__()
        self.feeds, self.hidden, self.access = feeds or {}, set(hidden), None

    def answer(self, path, query, token):
        method = path.rpartition(".")[2]
        name = query.get("actor", "").removeprefix("did:plc:").removesuffix(".example")
        if method in ("createSession", "refreshSession"):
            if method == "createSession" and query["password"] != TOKEN:
                return 401, {"error": "AuthenticationRequired", "message": "Invalid password"}
            self.access = _jwt(method)
            return 200, {"accessJwt": self.access, "refreshJwt": _jwt("r")} | profile("me")
        if method == "getProfiles":
            names = [did.removeprefix("did:plc:") for did in query["actors"]]
            assert len(names) <= 25
            return 200, {"profiles": [profile(one, one in self.hidden) for one in names]}
        if method == "searchPosts":
            if token != self.access:
                return 403, b"<html>Forbidden</html>"
            posts = [entry["post"] for feed in self.feeds.values() for entry in feed]
            return self._page("posts", [p for p in posts if query["q"] in str(p["record"])], query)
        if self.feeds.get(name) is None:
            return 400, {"error": "InvalidRequest", "message": "Profile not found"}
        if method == "getFollows":
            follows = [profile(other) for other in self.feeds if other != name]
            return self._page("follows", follows, query | {"limit": 2})
        for entry in self.feeds[name] if name in self.hidden else ():
            entry["post"]["author"] = profile(name, hidden=True)
        return self._page("feed", self.feeds[name], query)

    def _page(self, key, entries, query):
        end = int(query.get("cursor", len(entries)))
        start = max(0, end - int(query["limit"]))
        return 200, {key: entries[start:end][::-1]} | ({"cursor": str(start)} if start else {})


def commit(number, text=None, name="asha", operation="create"):
    made = {"operation": operation, "collection": "app.bsky.feed.post", "rkey": str(number)}
    if text is not None:
        made["record"] = {"text": text, "createdAt": "2026-01-05T10:00:00Z"}
    moment = 1767607200_000000 + number * 1_000000
    return {"did": f"did:plc:{name}", "time_us": moment, "kind": "commit", "commit": made}


class Jetstream(_Service):
    """Its authors' profiles come from `Bluesky`, which must run too."""

    scheme = "ws"

    def _listen(self):
        def stream(connection):
            self.requests.append(parse_qs(urlsplit(connection.request.path).query))
            with suppress(ConnectionClosed):
                for message in self._messages():
                    connection.send(json.dumps(message)) if message else connection.ping()

        return serve(stream, "127.0.0.1", 0)


def status(number, content=None, account="1", **more):
    return {
        "id": str(number),
        "uri": f"https://m.example/statuses/{number}",
        "created_at": "2026-01-05T10:00:00.000Z",
        "content": f"<p>So glad about the rain {number}</p>" if content is None else content,
        "visibility": "public",
        "account": {"id": account, "acct": f"user{account}@m.example"},
    } | more


class Mastodon(_HttpService):
    """Its stream's messages are (event, data)."""

    def __init__(self, statuses=()):
        super().__init__()
        self.statuses = list(statuses)

    def answer(self, path, query, token):
        if "/instance" in path:
            return 200, {
                "version": "4.3.0",
                "urls": {"streaming_api": self.url.replace("http", "ws")},
            }
        if "/streaming/" in path:
            if token != TOKEN:
                return 401, {"error": "Invalid access token"}
            events = (
                m and f"event: {m[0]}\ndata: {json.dumps(m[1])}\n\n" for m in self._messages()
            )
            return 200, (event or ":thump\n" for event in events)
        if path.endswith("/lookup"):
            known = query["acct"].startswith("user1")
            return (200, {"id": "1"}) if known else (404, {"error": "Record not found"})
        if path.endswith("/following"):
            if "max_id" in query:
                return 200, [{"id": "3"}]
            return 200, [{"id": "2"}], {"Link": f'<{self.url}/elsewhere?max_id=9>; rel="next"'}
        low = int(query.get("since_id") or query.get("min_id") or 0)
        found = [s for s in self.statuses if low < int(s["id"]) < int(query.get("max_id", 10**20))]
        if path.endswith("/statuses"):
            found = [one for one in found if one["account"]["id"] == path.split("/")[-2]]
        size = min(40, int(query.get("limit", 20)))
        return 200, (found[:size] if "min_id" in query else found[-size:])[::-1]


def said(key, text, name="asha", channel="#chan"):
    tags = f"@display-name=A\\sB;id={key};tmi-sent-ts=1767607200000"
    return f"{tags} :{name}!{name}@{name}.tmi.twitch.tv PRIVMSG {channel} :{text}"


class Twitch(_Service):
    """Its messages are lines, sent once a channel is joined. `requests` are the client's lines."""

    scheme = "irc"

    def __init__(self, tls=None):
        super().__init__()
        self._tls, self.scheme = tls, "ircs" if tls else "irc"

    def _listen(self):
        service = self

        class Handler(socketserver.StreamRequestHandler):
            def handle(self):
                with suppress(OSError):
                    for line in map(bytes.decode, self.rfile):
                        service.requests.append(line.strip())
                        if line.startswith("NICK"):
                            self.wfile.write(b":tmi.twitch.tv 001 justinfan :Welcome, GLHF!\r\n")
                        if line.startswith("JOIN"):
                            threading.Thread(target=self._chat, daemon=True).start()
                self.is_over = True

            def _chat(self):
                with suppress(OSError, ValueError):
                    for line in service._messages():
                        if line:
                            self.wfile.write(line.encode(errors="surrogateescape") + b"\r\n")
                        if hasattr(self, "is_over") or "RECONNECT" in (line or ""):
                            return
                    self.connection.shutdown(socket.SHUT_RDWR)

        server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler)
        server.daemon_threads = True
        if self._tls:
            server.socket = self._tls.wrap_socket(server.socket, server_side=True)
        return server

"""A real `moodline serve` on loopback, for the tests of the API and of the pages."""

import json
import os
import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

PATIENCE = 120
_NETWORK_ADDRESSES = {
    "MOODLINE_X_URL": "http",
    "MOODLINE_BLUESKY_URL": "http",
    "MOODLINE_BLUESKY_LOGIN_URL": "http",
    "MOODLINE_JETSTREAM_URL": "ws",
    "MOODLINE_MASTODON_URL": "http",
    "MOODLINE_TWITCH_URL": "irc",
    "MOODLINE_IRC_URL": "irc",
}
_NOT_INHERITED = re.compile("MOODLINE_|X_BEARER|BLUESKY_|MASTODON_|IRC_")


@dataclass
class Server:
    """`client` sends the token, if there is one. `log` is all that the server has printed."""

    url: str
    token: str | None
    client: httpx.Client
    process: subprocess.Popen
    log_file: Path

    @property
    def log(self):
        return self.log_file.read_text()

    def stranger(self, key=None):
        """A client with no token, or with a narrower key."""
        return _client(self.url, key)

    def finished(self, job):
        """A job, once it has ended."""
        path = f"/v1/jobs/{job['id']}"
        return eventually(lambda: (now := ok(self.client.get(path)))["state"] != "running" and now)


@contextmanager
def serve(*options, db=None, env=None):
    """Networks lead to a port that refuses, unless `env` gives their addresses."""
    with TemporaryDirectory() as folder, socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        nowhere = f"127.0.0.1:{refusing.getsockname()[1]}"
        variables = {name: v for name, v in os.environ.items() if not _NOT_INHERITED.match(name)}
        variables |= {name: f"{scheme}://{nowhere}" for name, scheme in _NETWORK_ADDRESSES.items()}
        variables |= env or {}
        log = Path(folder, "log")
        arguments = ["serve", "--port", 0, "--db", db or Path(folder, "moodline.db"), *options]
        with log.open("w") as output:
            command = [sys.executable, "-m", "moodline", *map(str, arguments)]
            process = subprocess.Popen(command, stdout=output, stderr=output, env=variables)

        def link():
            assert process.poll() is None, log.read_text()
            return re.search(r"is at (http://[^/]+)/(?:#token=(\S+))?\n", log.read_text())

        try:
            url, made = eventually(link, 5 * PATIENCE).groups()
            token = made or variables.get("MOODLINE_TOKEN")
            with _client(url, token) as client:
                yield Server(url, token, client, process, log)
        finally:
            process.terminate()
            try:
                process.wait(PATIENCE)
            finally:
                process.kill()


def _client(url, key):
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    return httpx.Client(base_url=url, headers=headers, timeout=PATIENCE, trust_env=False)


def eventually(condition, seconds=PATIENCE):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "The condition never came true."
        time.sleep(0.05)
    return value


def ok(reply):
    """A successful reply's JSON."""
    assert reply.is_success, f"{reply.status_code} {reply.text}"
    return reply.json() if reply.content else None


@contextmanager
def events(client, path, **headers):
    """A server-sent stream, as (event, data, id)."""

    def parsed(lines):
        fields = {}
        for line in lines:
            if line:
                name, _, value = line.partition(": ")
                fields[name] = value
            elif "data" in fields:
                yield fields["event"], json.loads(fields["data"]), fields.get("id")
                fields = {}

    with client.stream("GET", path, headers=headers) as reply:
        assert reply.status_code == 200, reply.read()
        yield parsed(_lines(reply))


def _lines(reply):
    """Only a line feed ends a line: a post may hold the other separators of Unicode."""
    deadline, rest = time.monotonic() + PATIENCE, ""
    for text in reply.iter_text():
        assert time.monotonic() < deadline, "The event never came."
        *whole, rest = (rest + text).split("\n")
        yield from whole

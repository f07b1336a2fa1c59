"""What all networks need: addresses, secrets, and patience with limits and lost connections."""

import os
import re
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, suppress
from queue import Empty, Full, Queue
from threading import Event, Thread
from typing import TypeVar
from urllib.parse import urlsplit

from moodline.errors import InputError, ServiceError
from moodline.post import Post
from moodline.sources.feed import Item, Run

SECRETS = ("X_BEARER_TOKEN", "BLUESKY_APP_PASSWORD", "MASTODON_ACCESS_TOKEN", "IRC_PASSWORD")
TIMEOUT_SECONDS = 30
POLL_SECONDS = 0.2
ATTEMPTS = 6
LONGEST_WAIT_SECONDS = 960
# The first wait after each kind of failure, as X asks. Each doubles, up to six times.
FIRST_WAIT = {"connection": 0.25, "server": 5.0, "limit": 60.0}
_STEADY_SECONDS = 30
_MESSAGES_AHEAD = 10_000
_Result = TypeVar("_Result")
Groups = Generator[list[Item], None, None]


class PassingError(ServiceError):
    """A failure that is worth another try: after a wait for its kind, or at `reset`."""

    def __init__(self, message: str, kind: str = "connection", reset: float | None = None) -> None:
        super().__init__(message)
        self.kind, self.reset = kind, reset


class RefusedError(ServiceError):
    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


class StoppedError(Exception):
    """Unwinds a feed that was stopped while it waited."""


def secret(name: str) -> str | None:
    value = os.environ.get(name, "").strip()
    if not (value.isascii() and value.isprintable()):
        raise InputError(f"{name} holds a line break or another character that it cannot have.")
    return value or None


def without_secrets(message: str) -> str:
    """A service may quote a request back."""
    for name in SECRETS:
        if value := os.environ.get(name, "").strip():
            message = message.replace(value, f"<{name}>")
    return message


def address(variable: str, default: str, given: str | None = None) -> str:
    """A service's base URL. A bare host gets the default's scheme."""
    secure = default.partition("://")[0]
    url = (given or os.environ.get(variable) or default).strip().rstrip("/")
    url = url if "://" in url else f"{secure}://{url}"
    with suppress(ValueError):
        parts = urlsplit(url)
        is_plain = parts.hostname and parts.port != 0 and not re.search(r"[@?#\s]", url)
        if is_plain and parts.scheme in (secure, secure.removesuffix("s")):
            return url
    name = "The server" if given else variable
    raise InputError(f"{name} must look like {secure}://example.org, with no password in it.")


def failure(service: str, status: int, detail: str, reset: float | None = None) -> ServiceError:
    """The error for an HTTP status."""
    detail = " ".join(without_secrets(detail).split())[:300].rstrip(".")
    said = f"({status}: {detail})" if detail else f"({status})"
    if status == 429:
        return PassingError(f"{service}'s rate limit is reached {said}.", "limit", reset)
    if status >= 500:
        return PassingError(f"{service} has a fault {said}.", "server")
    return RefusedError(f"{service} refused the request {said}.", status)


def patiently(call: Callable[[], _Result], run: Run) -> _Result:
    for attempt in range(ATTEMPTS - 1):
        try:
            return call()
        except PassingError as error:
            _wait(error, attempt, run)
    return call()


def reconnecting(connect: Callable[[], Groups], service: str, run: Run) -> Groups:
    """A stream that never ends. `connect` gives its first group once it is connected.

    A service that has never answered is given up on, as its address is likely wrong.
    """
    failures, has_connected = 0, False
    while True:
        started = time.monotonic()
        try:
            with closing(connect()) as groups:
                for group in groups:
                    has_connected = True
                    yield group
            raise PassingError(f"{service} closed the connection.")
        except PassingError as error:
            if has_connected and time.monotonic() - started > _STEADY_SECONDS:
                failures = 0
            if not has_connected and failures == ATTEMPTS - 1:
                raise
            _wait(error, failures, run)
            failures += 1


def _wait(error: PassingError, failures: int, run: Run) -> None:
    seconds = FIRST_WAIT[error.kind] * 2 ** min(failures, 6)
    if error.reset is not None:
        seconds = max(error.reset - time.time(), 0) + 4 * FIRST_WAIT["connection"] * 2**failures
    seconds = min(seconds, LONGEST_WAIT_SECONDS)
    if seconds >= 1:
        run.tell(f"{without_secrets(str(error))} Trying again in {seconds:.0f} s.")
    if run.stop.wait(seconds):
        raise StoppedError


def pushed(listen: Callable[[Callable[[list[Item]], None]], None], run: Run) -> Groups:
    """What a client library hands to a callback. It blocks, so it runs in a thread of its own."""
    arrived, closed = Queue[list[Item] | Exception | None](_MESSAGES_AHEAD), Event()

    def put(message: list[Item] | Exception | None) -> None:
        while not closed.is_set():
            with suppress(Full):
                return arrived.put(message, timeout=POLL_SECONDS)
        raise StoppedError

    def listen_to_the_end() -> None:
        with suppress(StoppedError):
            try:
                listen(put)
            except Exception as error:
                put(error)
            put(None)

    Thread(target=listen_to_the_end, daemon=True).start()
    try:
        while not run.stop.is_set():
            with suppress(Empty):
                message = arrived.get(timeout=POLL_SECONDS)
                if isinstance(message, Exception):
                    raise message
                if message is None:
                    return
                yield message
        raise StoppedError
    finally:
        closed.set()


def capped(groups: Groups, cap: int | None, held: Iterable[Post] = ()) -> Groups:
    """A stream, up to its `cap`th post. Those that are `held` already do not count."""
    with closing(groups):
        if cap is None:
            yield from groups
            return
        known = {post.id for post in held}
        for group in groups:
            for at, item in enumerate(group):
                cap -= isinstance(item, Post) and item.id not in known
                if not cap:
                    yield group[: at + 1]
                    return
            yield group


def any_of(words: str) -> Callable[[str], object]:
    """Whether a text has one of some words or hashtags, in any case. With none, all texts do."""
    edges = {True: r"(?<!\w){}(?!\w)", False: "{}"}  # Chinese and emoji have no word edges.
    found: Iterator[str] = filter(None, re.split(r"[\s,]+", words))
    patterns = (edges[max(word) < "\u0900"].format(re.escape(word)) for word in found)
    return re.compile("|".join(patterns), re.IGNORECASE).search

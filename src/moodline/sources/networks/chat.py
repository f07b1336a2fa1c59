"""A channel's live chat, on Twitch or any IRC server."""

import logging
import os
import re
import secrets
import socket
import ssl
import time
from collections import deque
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any
from urllib.parse import urlsplit
from uuid import uuid4

from irc.client import Reactor, ServerConnection, ServerConnectionError, ServerNotConnectedError
from jaraco.stream.buffer import LenientDecodingLineBuffer  # type: ignore[import-untyped]

from moodline.errors import ServiceError
from moodline.post import Post
from moodline.sources.feed import Deleted, Feed, Item, Run, Withdrawn
from moodline.sources.networks import services
from moodline.sources.networks.services import Groups, PassingError
from moodline.sources.times import stated_time

LONGEST_LINE_BYTES = 1 << 16
_IRC_URL = "MOODLINE_IRC_URL"
_QUIET_SECONDS = 120
_CLEARED_MESSAGES = 100_000
_FORMATTING = re.compile(r"\x03(?:\d\d?(?:,\d\d?)?)?|[\x02\x0f\x11\x16\x1d-\x1f]")
_REFUSALS = frozenset(
    ("passwdmismatch", "yourebannedcreep", "nosuchchannel", "channelisfull", "inviteonlychan",
     "bannedfromchan", "badchannelkey", "badchanmask", "nochanmodes", "erroneusnickname")
)  # fmt: skip
_BAD_LOGIN = re.compile(r"authentication failed|improperly formatted auth|bad password", re.I)

logging.getLogger("irc.client").setLevel(logging.INFO)  # Its debug log prints the password.


def twitch_feed(channel: str, cap: int | None) -> Feed:
    url = services.address("MOODLINE_TWITCH_URL", "ircs://irc.chat.twitch.tv:6697")
    return _feed(url, channel.lower(), cap, is_twitch=True)


def irc_feed(channel: str, cap: int | None, server: str | None) -> Feed:
    url = services.address(_IRC_URL, "ircs://", server)
    is_own = os.environ.get(_IRC_URL) and url == services.address(_IRC_URL, "ircs://")
    return _feed(url, channel, cap, password=services.secret("IRC_PASSWORD") if is_own else None)


def _feed(
    url: str, channel: str, cap: int | None, is_twitch: bool = False, password: str | None = None
) -> Feed:
    channel = channel if channel[0] in "#&" else f"#{channel}"
    host = "Twitch" if is_twitch else str(urlsplit(url).hostname)

    def read(run: Run) -> Groups:
        chat = _Chat(url, host, channel, is_twitch, password)
        return services.capped(services.reconnecting(chat.groups, host, run), cap)

    return Feed(f"{channel} on {host}", read, live=True)


class _Connection(ServerConnection):  # type: ignore[misc]
    buffer_class = LenientDecodingLineBuffer

    def _process_line(self, line: str) -> None:
        with suppress(IndexError, ValueError, AttributeError, TypeError):  # A malformed line.
            super()._process_line(line)


class _Reactor(Reactor):  # type: ignore[misc]
    connection_class = _Connection


class _Chat:
    def __init__(
        self, url: str, host: str, channel: str, is_twitch: bool, password: str | None
    ) -> None:
        self._url, self._host, self._channel = urlsplit(url), host, channel
        self._is_twitch, self._password = is_twitch, password
        self._source = f"{'twitch' if is_twitch else 'irc'}:{channel.lower()}"
        self._shown: deque[str] = deque(maxlen=_CLEARED_MESSAGES)

    def groups(self) -> Groups:
        reactor, events = _Reactor(), list[Any]()
        reactor.add_global_handler("all_events", lambda _, event: events.append(event))
        link, is_welcome, heard, pinged = reactor.server(), False, time.monotonic(), 0.0
        port = self._url.port or (6697 if self._url.scheme == "ircs" else 6667)
        try:
            link.connect(
                self._url.hostname, port, self._nick(), self._password, connect_factory=self._socket
            )
            if self._is_twitch:
                link.cap("REQ", "twitch.tv/tags", "twitch.tv/commands")
            while link.is_connected():
                reactor.process_once(services.POLL_SECONDS)
                heard = time.monotonic() if events else heard
                is_welcome |= any(event.type == "welcome" for event in events)
                items = [item for event in events for item in self._items(link, event)]
                events.clear()
                if is_welcome:
                    yield items
                if len(link.buffer) > LONGEST_LINE_BYTES:
                    raise ServiceError(
                        f"{self._host}: a line's limit is {LONGEST_LINE_BYTES:,} bytes."
                    )
                silence = time.monotonic() - heard
                if silence > (2 * _QUIET_SECONDS if is_welcome else 3 * services.TIMEOUT_SECONDS):
                    raise PassingError(f"{self._host} has gone silent.")
                if silence > _QUIET_SECONDS and pinged < heard:
                    pinged = time.monotonic()
                    link.ping("moodline")
        except (ServerConnectionError, ServerNotConnectedError) as error:
            raise PassingError(f"Cannot reach {self._host}: {error.__cause__ or error}.") from None
        finally:
            link.close()

    def _nick(self) -> str:
        # Twitch lets "justinfan" read with no account. Many servers take nine characters at most.
        return f"{'justinfan' if self._is_twitch else 'mood'}{10_000 + secrets.randbelow(90_000)}"

    def _socket(self, address: tuple[str, int]) -> socket.socket:
        plain = socket.create_connection(address, services.TIMEOUT_SECONDS)
        if self._url.scheme != "ircs":
            return plain
        return ssl.create_default_context().wrap_socket(plain, server_hostname=address[0])

    def _items(self, link: Any, event: Any) -> list[Item]:
        tags = {tag["key"]: tag["value"] for tag in event.tags or ()}
        said = str(event.arguments[-1]) if event.arguments else ""
        is_here = str(event.target).lower() == self._channel.lower()
        match str(event.type):
            case "pubmsg" | "action" if is_here and event.source:
                key = tags.get("id") or tags.get("msgid") or uuid4().hex
                time = stated_time(tags.get("tmi-sent-ts") or tags.get("time")) or datetime.now(UTC)
                self._shown.append(key)
                return [Post(self._source, key, _FORMATTING.sub("", said), event.source.nick, time)]
            case "clearmsg" if tags.get("target-msg-id"):
                return [Deleted(self._source, tags["target-msg-id"])]
            case "clearchat" if is_here and said:
                return [Withdrawn(self._source, said)]
            case "clearchat" if is_here:
                # This clears the screen, on which earlier days' messages never were.
                cleared, self._shown = self._shown, deque(maxlen=_CLEARED_MESSAGES)
                return [Deleted(self._source, key) for key in cleared]
            case "welcome" if link.is_connected():
                link.join(self._channel)
            case "nicknameinuse" if link.is_connected():
                link.nick(self._nick())
            case "reconnect":
                link.disconnect()
            case "kick" if event.arguments[:1] == [link.get_nickname()]:
                raise ServiceError(f"{self._host} removed us from {self._channel}: {said}")
            case "error" | "privnotice" if "!" not in str(event.source):
                if _BAD_LOGIN.search(reason := said or str(event.target)):
                    raise ServiceError(f"{self._host} refused the login: {reason}")
            case refusal if refusal in _REFUSALS:
                raise ServiceError(f"{self._host} refused us {self._channel}: {said}")
        return []

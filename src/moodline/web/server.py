"""Listening on a port until told to stop."""

import asyncio
import gc
import os
import socket
import sys
from collections.abc import Callable
from contextlib import suppress

import uvicorn
from starlette.types import Receive, Scope, Send

from moodline.errors import InputError
from moodline.web import limits
from moodline.web.app import create_app
from moodline.web.bodies import Busy, refusal
from moodline.web.services import Services

_SECONDS_TO_FINISH = 10
_OTHER_FILES = 1000


def bind(host: str, port: int) -> socket.socket:
    """Before anything loads, so that a port in use is told at once."""
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, *_, address = min(found, key=lambda one: one[0] != socket.AF_INET)
        listener = socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        number = getattr(error, "errno", None) or 0
        reason = os.strerror(number) if number > 0 else "no such address"
        raise InputError(
            f"Cannot listen on {host}, port {port}: {reason}. Choose another --host or --port."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def allow_connections() -> None:
    """A lecture hall has more phones than the usual limit on open files, which may be 256."""
    with suppress(ImportError, ValueError, OSError):
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = limits.MOST_CONNECTIONS + _OTHER_FILES
        if 0 < soft < wanted:
            resource.setrlimit(
                resource.RLIMIT_NOFILE, (hard if 0 < hard < wanted else wanted, hard)
            )


class Server(uvicorn.Server):
    def __init__(self, services: Services, on_ready: Callable[[], None]) -> None:
        self._app = create_app(services)
        config = uvicorn.Config(
            self._admit,
            interface="asgi3",
            ws="none",
            lifespan="off",
            log_level="warning",
            access_log=False,  # Addresses hold people's names and what was searched for.
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=30,
            timeout_graceful_shutdown=_SECONDS_TO_FINISH,
        )
        super().__init__(config)
        self._services, self._on_ready = services, on_ready

    async def _admit(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Uvicorn's own refusal would not name the limit."""
        app = self._app
        if len(self.server_state.connections) > limits.MOST_CONNECTIONS:
            app = refusal(Busy(f"{limits.MOST_CONNECTIONS:,} connections"))
            app.headers["Connection"] = "close"
        await app(scope, receive, send)

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        gc.freeze()  # Collections then skip the libraries, and so pause no request for long.
        sys.setswitchinterval(0.001)  # A request must not wait long for a busy job's thread.
        allow_connections()
        self._on_ready()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        await asyncio.to_thread(self._services.close)
        await super().shutdown(sockets)

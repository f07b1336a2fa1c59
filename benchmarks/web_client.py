"""A lean HTTP client, since the usual ones would cost more than the server that they measure."""

import asyncio
import json
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

_LENGTH = re.compile(rb"content-length: (\d+)", re.IGNORECASE)


class Connection:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer

    async def _send(self, method: str, path: str, body: bytes, key: str) -> bytes:
        head = (
            f"{method} {path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
            + f"Authorization: Bearer {key}\r\n" * bool(key)
            + f"Content-Length: {len(body)}\r\n\r\n"
        )
        self._writer.write(head.encode() + body)
        reply = await self._reader.readuntil(b"\r\n\r\n")
        if not reply.startswith(b"HTTP/1.1 2"):
            raise SystemExit(f"{path} answered {reply.decode()}")
        return reply

    async def post(self, path: str, body: object, key: str = "") -> bytes:
        head = await self._send("POST", path, json.dumps(body).encode(), key)
        return await self._reader.readexactly(int(_LENGTH.findall(head)[0]))

    async def events(self, path: str, key: str) -> AsyncIterator[dict]:
        await self._send("GET", path, b"", key)
        async for line in self._reader:
            if line.startswith(b"data: "):
                yield json.loads(line[6:])


@asynccontextmanager
async def connected(port: int) -> AsyncIterator[Connection]:
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    try:
        yield Connection(reader, writer)
    finally:
        writer.close()

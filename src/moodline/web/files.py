"""Files that come in as a request's body, and go out as downloads."""

import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any
from urllib.parse import quote

from fastapi import Request
from fastapi.responses import StreamingResponse
from starlette.concurrency import run_in_threadpool

from moodline.errors import OutputError
from moodline.sources.files import format_suffix
from moodline.sources.source import Source
from moodline.web.bodies import chunks, raw_body

BYTES = "application/octet-stream"
UPLOAD = raw_body(BYTES)
DOWNLOAD: dict[int | str, dict[str, Any]] = {
    200: {"content": {BYTES: {"schema": {"type": "string", "format": "binary"}}}}
}
_PIECE = 1 << 20


async def received(request: Request, name: str, folder: str, limit: int) -> Source:
    """The body as a file in `folder`. Of the sender's `name`, only the format is in its path."""
    name = re.split(r"[/\\]", name)[-1] or "The file"
    suffix = re.sub("[^a-z0-9]", "", format_suffix(Path(name)))[:16]
    path = Path(folder, f"upload.{suffix}".rstrip("."))
    with _on_disk(name), path.open("wb") as file:
        async for chunk in chunks(request, limit):
            await run_in_threadpool(file.write, chunk)
    return Source(path, name)


@contextmanager
def _on_disk(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OutputError(f"The server cannot keep {name}: {error.strerror}.") from None


def download(name: str, write: Callable[[IO[bytes]], object]) -> StreamingResponse:
    """Written whole before any is sent, so that a failure is an error and not a short file."""
    with _on_disk(name), ExitStack() as closing:
        file = closing.enter_context(TemporaryFile())
        write(file)
        file.flush()
        closing.pop_all()

    def pieces() -> Iterator[bytes]:
        with file:
            file.seek(0)
            yield from iter(lambda: file.read(_PIECE), b"")

    plain = re.sub(r"[^\w. -]", "_", name, flags=re.ASCII)
    headers = {
        "Content-Disposition": f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(name)}",
        "Content-Length": str(file.seek(0, 2)),
    }
    return StreamingResponse(pieces(), media_type=BYTES, headers=headers)

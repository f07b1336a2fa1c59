"""Server-sent events."""

from collections.abc import AsyncIterator
from typing import Annotated, Any

from fastapi import Header
from fastapi.responses import StreamingResponse
from fastapi.sse import format_sse_event

from moodline.sinks.results import JSON

TICK_SECONDS = 0.2
QUIET_TICKS = 50
"""A stream says something this often, so that proxies keep it open."""
LARGEST_NUMBER = 2**63 - 1
STREAM: dict[int | str, dict[str, Any]] = {
    200: {"content": {"text/event-stream": {"schema": {"type": "string"}}}}
}
LastEvent = Annotated[
    int | None,
    Header(
        alias="Last-Event-ID",
        ge=0,
        le=LARGEST_NUMBER,
        description="Resume after this event. Browsers send it when they reconnect.",
    ),
]


def event(name: str, data: object, number: int | None = None) -> bytes:
    written = JSON.encode(data).decode()
    return format_sse_event(
        event=name, data_str=written, id=None if number is None else str(number)
    )


def stream(events: AsyncIterator[bytes], number: int | None = None) -> StreamingResponse:
    """`number` is where a client resumes, if it drops before any numbered event."""

    async def frames() -> AsyncIterator[bytes]:
        yield format_sse_event(retry=1000, id=None if number is None else str(number))
        async for frame in events:
            yield frame

    headers = {"X-Accel-Buffering": "no"}  # Or nginx holds events back.
    return StreamingResponse(frames(), media_type="text/event-stream", headers=headers)

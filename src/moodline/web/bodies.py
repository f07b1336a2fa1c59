"""Reading requests within their limits, and writing replies and refusals."""

import json
import re
from collections.abc import AsyncIterator, Callable, Coroutine, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from moodline.errors import InputError, MoodlineError, NotFoundError, StoreError
from moodline.sinks.results import JSON
from moodline.web import limits
from moodline.web.keys import OPERATOR

REFUSED = (HTTPException, MoodlineError, RequestValidationError)
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_FAULTS_NAMED = 3


def few_names(given: Any) -> Any:
    """Checked first, since describing a million wrong names would take seconds."""
    if isinstance(given, dict) and len(given) > limits.MOST_NAMES:
        raise ValueError(f"An object has {len(given):,} names; the limit is {limits.MOST_NAMES}")
    return given


class Body(BaseModel):
    """A request's JSON. A misspelt name is refused, not ignored."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)
    _few_names = model_validator(mode="before")(few_names)


@dataclass
class Refusal:
    """Why a request was refused, in a sentence for the user."""

    detail: str


class Reply(Response):
    media_type = "application/json"

    def render(self, content: Any) -> bytes:
        return JSON.encode(content)


class Busy(HTTPException):
    def __init__(self, limit: str) -> None:
        super().__init__(
            503, f"The server is busy: its limit is {limit}. Try again soon.", {"Retry-After": "1"}
        )


def refusal(error: Exception) -> Response:
    """The reply for one of `REFUSED`."""
    if isinstance(error, HTTPException):
        return Reply(Refusal(error.detail), error.status_code, error.headers)
    if isinstance(error, RequestValidationError):
        return Reply(Refusal(_described(error.errors())), 422)
    status = 404 if isinstance(error, NotFoundError) else 503 if type(error) is StoreError else 422
    return Reply(Refusal(_LONE_SURROGATE.sub("\ufffd", str(error))), status)


def _described(faults: Sequence[Mapping[str, Any]]) -> str:
    """Names the fields at fault, and never repeats their values, which may be huge or secret."""
    sentences = []
    for fault in faults[:_FAULTS_NAMED]:
        where = [str(part)[:60] for part in fault["loc"] if part not in ("body", "query", "path")]
        message = fault["msg"].removeprefix("Value error, ").removesuffix(".")
        if isinstance(fault["input"], bytes):
            message = "Send JSON, with the header Content-Type: application/json"
        elif fault["type"] == "missing" and not where:
            message = "The request has no body. Send a JSON object, as /docs describes"
        sentences.append(f"{'.'.join(where)}: {message}." if where else f"{message}.")
    return " ".join(sentences)


async def chunks(request: Request, limit: int) -> AsyncIterator[bytes]:
    """The body as it arrives. One that says that it is too large is refused unread."""
    size, stated = 0, int(request.headers.get("content-length", 0))
    try:
        if stated <= limit:
            async for chunk in request.stream():
                if (size := size + len(chunk)) > limit:
                    break
                yield chunk
    except ClientDisconnect:
        raise HTTPException(400, "The request was cut off.") from None
    if max(size, stated) > limit:
        raise HTTPException(413, f"The request is too large: the limit is {limit:,} bytes.")


class BoundedRequest(Request):
    async def body(self) -> bytes:
        if not hasattr(self, "_body"):
            is_operator = self.scope.get("auth") == OPERATOR
            limit = limits.LARGEST_BODY if is_operator else limits.LARGEST_GUEST_BODY
            self._body = b"".join([chunk async for chunk in chunks(self, limit)])
        return self._body

    async def json(self) -> Any:
        try:
            return _decoded(await self.body())
        except RecursionError:
            raise HTTPException(422, "The body's JSON is nested too deeply.") from None
        except (ValueError, msgspec.DecodeError) as error:
            raise HTTPException(422, f"The body is not JSON: {error}.") from None


def _decoded(body: bytes) -> Any:
    try:
        return msgspec.json.decode(body)
    except (msgspec.DecodeError, UnicodeDecodeError):
        # JavaScript cuts emoji in half, and Python writes NaN for a missing text.
        lenient = json.loads(body, parse_constant=lambda _: None)
        written = json.dumps(lenient, ensure_ascii=False)
        return msgspec.json.decode(_LONE_SURROGATE.sub("\ufffd", written))


class BoundedRoute(APIRoute):
    """A route whose body is read by `BoundedRequest`."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_bounded(request: Request) -> Response:
            return await handle(BoundedRequest(request.scope, request.receive))

        return handle_bounded


def invalid(error: ValidationError) -> InputError:
    return InputError(_described(error.errors()))


def raw_body(media_type: str, schema: dict[str, Any] | None = None) -> dict[str, Any]:
    """The OpenAPI description of a body that its route reads for itself."""
    content = {media_type: {"schema": schema or {"type": "string", "format": "binary"}}}
    return {"requestBody": {"required": True, "content": content}}

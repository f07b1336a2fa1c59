"""The server itself: its health, what it offers, and signing a browser in."""

from dataclasses import dataclass
from typing import Literal

from fastapi import APIRouter, Request, Response
from pydantic import Field
from starlette.exceptions import HTTPException

import moodline
from moodline.palette import OTHER_ICON
from moodline.web import limits
from moodline.web.bodies import Body, Refusal, Reply
from moodline.web.guard import cookie_name
from moodline.web.keys import OPERATOR, Key, Role
from moodline.web.palette import Palette, choices_of, palette_of
from moodline.web.services import Shared, router_for

router = router_for("Server")
health_router = APIRouter(tags=["Server"])
_NO_TOKEN: dict[str, object] = {"security": []}


@dataclass
class Health:
    status: Literal["ok"]
    version: str


@health_router.get(
    "/health", response_model=Health, responses={503: {"model": Refusal}}, openapi_extra=_NO_TOKEN
)
def health(services: Shared) -> Reply:
    """Whether the server is up and its database answers."""
    services.store.check()
    return Reply(Health("ok", moodline.__version__))


@dataclass
class OfferedEngine:
    name: str
    about: str


@dataclass(frozen=True)
class Offer(Palette):
    """`labels` are the default engine's. `suggest_key` opens only `POST /v1/suggest`."""

    version: str
    default_engine: str
    engines: list[OfferedEngine]
    labels: list[str]
    other_icon: str
    local_only: bool
    suggest_key: str | None


@router.get("/server", response_model=Offer)
async def describe_server(services: Shared) -> Reply:
    """The engines, labels, colours and icons."""
    engines, keys = services.engines, services.keys
    labels = engines.get().labels
    return Reply(
        Offer(
            moodline.__version__,
            engines.default,
            [OfferedEngine(name, engines.about(name)) for name in engines.names],
            list(choices_of(labels)),
            OTHER_ICON,
            services.address.local_only,
            keys.sign(Key(Role.SUGGEST)) if keys.token else None,
            **palette_of(labels),
        )
    )


@dataclass
class Session:
    signed_in: bool


class Credential(Body):
    token: str = Field(max_length=limits.LONGEST_NAME, description="Or a room's viewing key.")


@router.get("/session", response_model=Session, openapi_extra=_NO_TOKEN)
async def read_session(request: Request) -> Reply:
    """Whether this browser may use the whole API."""
    return Reply(Session(request.auth == OPERATOR))


@router.post("/session", status_code=204, openapi_extra=_NO_TOKEN)
async def sign_in(credential: Credential, request: Request, services: Shared) -> Response:
    """Swap the token for a cookie, which event streams and downloads can send too."""
    reply = Response(status_code=204)
    if not services.keys.token:
        return reply
    key = services.keys.read(credential.token.strip())
    if key is None or key.role not in (Role.OPERATOR, Role.VIEW):
        raise HTTPException(401, "That is not this server's token.", {"WWW-Authenticate": "Bearer"})
    reply.set_cookie(
        cookie_name(key.role, services.address),
        services.keys.sign(key),
        path=f"/v1/rooms/{key.room}" if key.room else "/v1",
        secure=request.headers.get("origin", "").startswith("https:"),
        httponly=True,
        samesite="strict",
    )
    return reply

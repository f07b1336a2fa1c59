"""What a running server's routes share."""

from dataclasses import dataclass, field
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request

from moodline.web.address import Address
from moodline.web.batching import LargeWork
from moodline.web.bodies import BoundedRoute, Refusal
from moodline.web.engines import Engines
from moodline.web.keys import Keys


@dataclass
class Services:
    address: Address
    keys: Keys
    engines: Engines
    large_work: LargeWork = field(default_factory=LargeWork)
    closing: bool = False


async def _services(request: Request) -> Services:
    services: Services = request.app.state.services
    return services


Shared = Annotated[Services, Depends(_services)]
_REFUSALS: dict[int | str, dict[str, Any]] = {
    status: {"model": Refusal, "description": meaning}
    for status, meaning in {
        400: "The request is malformed.",
        401: "The token is missing or wrong.",
        403: "The key does not open this, or the request came from another site.",
        404: "There is no such collection, post, job or room.",
        413: "The request is past a limit of size.",
        422: "The request is wrong, and `detail` says how.",
        503: "The server is at a limit, or its database is out of reach.",
    }.items()
}


def router_for(subject: str, prefix: str = "") -> APIRouter:
    return APIRouter(
        prefix=f"/v1{prefix}", tags=[subject], route_class=BoundedRoute, responses=_REFUSALS
    )

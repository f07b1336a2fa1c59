"""What a running server's routes share."""

from contextlib import suppress
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request

from moodline.engines.engine import Engine
from moodline.errors import NotFoundError
from moodline.store import Collection, Store
from moodline.web.address import Address
from moodline.web.batching import LargeWork
from moodline.web.bodies import BoundedRoute, Refusal
from moodline.web.engines import Engines
from moodline.web.jobs import Jobs
from moodline.web.keys import Keys
from moodline.web.rooms import Rooms


class Services:
    def __init__(self, address: Address, keys: Keys, engines: Engines, store: Store) -> None:
        self.address, self.keys, self.engines, self.store = address, keys, engines, store
        self.large_work, self.jobs, self.rooms = LargeWork(), Jobs(), Rooms(store, engines)
        self.closing = False

    def engine_for(self, collection: str, asked: str | None) -> Engine:
        return self.engines.get(self.engine_name_for(collection, asked))

    def engine_name_for(self, collection: str | None, asked: str | None) -> str:
        """The engine that was asked for, or else the one that the collection's posts had."""
        if collection and asked is None:
            with suppress(NotFoundError):
                info = self.store.collection(collection).info()
                asked = self.engines.continuing(info.engines, info.labels)
        return self.engines.offered(asked)

    def close(self) -> None:
        """End the streams and the jobs, which would otherwise hold the server open."""
        self.closing = True
        for room in self.rooms.all():
            room.is_shut_down = True
        self.jobs.stop(self.jobs.all())


async def _services(request: Request) -> Services:
    services: Services = request.app.state.services
    return services


Shared = Annotated[Services, Depends(_services)]


def _collection(name: str, services: Shared) -> Collection:
    return services.store.collection(name)


Named = Annotated[Collection, Depends(_collection)]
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

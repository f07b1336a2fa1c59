"""The application: routes, pages and the guard around them."""

from typing import Any

from fastapi import FastAPI, Request, Response
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

import moodline
from moodline.errors import StoreError
from moodline.web.bodies import REFUSED, BoundedRequest, refusal
from moodline.web.guard import Guard
from moodline.web.keys import OPERATOR
from moodline.web.pages import add_pages
from moodline.web.routes import (
    analyze,
    collecting,
    collections,
    documents,
    posts,
    rooms,
    server,
    views,
)
from moodline.web.services import Services

# Routes are tried in this order, so the busiest come first.
_SUBJECTS = (analyze, rooms, documents, collections, posts, views, collecting, server)
_DESCRIPTION = """How people feel in what they write.

On any address but loopback, send the token that `moodline serve` printed as
`Authorization: Bearer TOKEN`."""


def create_app(services: Services) -> ASGIApp:
    api = FastAPI(
        title="moodline",
        version=moodline.__version__,
        description=_DESCRIPTION,
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
        exception_handlers=dict.fromkeys(REFUSED, _refuse),
    )
    api.state.services = services
    for router in (*(subject.router for subject in _SUBJECTS), server.health_router):
        api.include_router(router)
    _describe_token(api)
    add_pages(api)
    app: ASGIApp = Guard(_with_shortcut(api, services), services.address, services.keys)
    if origins := services.address.allowed_origins:
        app = CORSMiddleware(app, origins, ["*"], ["Authorization", "Last-Event-ID"])
    return app


def _with_shortcut(api: FastAPI, services: Services) -> ASGIApp:
    """FastAPI's routing costs more than the fast engine does, so the busiest route skips it."""

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("path") != "/v1/analyze" or scope["method"] != "POST":
            return await api(scope, receive, send)
        try:
            reply = await analyze.analyze(BoundedRequest(scope, receive), services)
        except REFUSED as error:
            reply = refusal(error)
        return await reply(scope, receive, send)

    return app


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, StoreError) and request.scope.get("auth") != OPERATOR:
        error = StoreError("The server's database is out of reach.")  # Its name is not for guests.
    return refusal(error)


def _describe_token(api: FastAPI) -> None:
    """The guard checks it, so no route declares it."""
    describe = api.openapi

    def with_token() -> dict[str, Any]:
        description = describe()
        scheme = {"type": "http", "scheme": "bearer"}
        description["components"]["securitySchemes"] = {"token": scheme}
        return description | {"security": [{"token": []}, {}]}

    api.openapi = with_token  # type: ignore[method-assign]

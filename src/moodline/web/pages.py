"""The pages' files. A page names the others by their fingerprint, so a browser can keep them."""

import hashlib
from functools import partial
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request
from fastapi.responses import FileResponse, HTMLResponse
from starlette.middleware.gzip import GZipMiddleware
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from moodline import charts

_STATIC, _DOCS = Path(__file__).with_name("static"), Path(__file__).with_name("api_docs")


class _KeptFiles(StaticFiles):
    def file_response(self, *arguments: Any, **options: Any) -> Any:
        response = super().file_response(*arguments, **options)
        response.headers["cache-control"] = "max-age=31536000, immutable"
        return response


def add_pages(api: FastAPI) -> None:
    add_route = partial(api.add_route, include_in_schema=False)
    assets = f"/assets/{_fingerprint(_STATIC, charts.ASSETS)}"
    for page in _STATIC.glob("*.html"):
        reply = partial(_page, page.read_text("utf-8").replace('="/assets', f'="{assets}'))
        add_route(f"/{page.name}", reply)
        if page.name == "index.html":
            add_route("/", reply)
    api.mount(f"{assets}/charts", _packed(_KeptFiles(directory=charts.ASSETS)))
    api.mount(assets, _packed(_KeptFiles(directory=_STATIC)))
    # Other sites load this, so its address never changes.
    add_route("/emotion-suggest.js", lambda _: FileResponse(_STATIC / "emotion-suggest.js"))
    add_route("/docs", lambda _: FileResponse(_DOCS / "index.html"))
    docs = StaticFiles(directory=_DOCS, html=True, packages=[("fastapi_offline", "static")])
    api.mount("/docs", _packed(docs))


async def _page(content: str, _: Request) -> HTMLResponse:
    return HTMLResponse(content)


def _packed(files: StaticFiles) -> ASGIApp:
    return GZipMiddleware(files, compresslevel=3)


def _fingerprint(*folders: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted(path for folder in folders for path in folder.rglob("*") if path.is_file()):
        digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()[:12]

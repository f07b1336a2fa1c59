"""What every request passes first: the checks of host, origin and key."""

from functools import lru_cache

from starlette.exceptions import HTTPException
from starlette.requests import cookie_parser
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from moodline.web.address import Address, names_loopback
from moodline.web.bodies import refusal
from moodline.web.keys import OPERATOR, Key, Keys, Role

API = "/v1/"
OPEN_ROUTES = ("/v1/session",)

_POLICY = (
    b"default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; "
    b"form-action 'self'"
)
_ALWAYS = [(b"x-content-type-options", b"nosniff"), (b"referrer-policy", b"same-origin")]
_OVERLAY_HEADERS = [*_ALWAYS, (b"content-security-policy", _POLICY)]
_PAGE_HEADERS = [*_ALWAYS, (b"content-security-policy", _POLICY + b"; frame-ancestors 'none'")]
_API_HEADERS = [
    *_ALWAYS,
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"content-security-policy", b"default-src 'none'; frame-ancestors 'none'"),
]
_PROXY_HEADERS = (b"forwarded", b"x-forwarded-for")
_names_loopback = lru_cache(maxsize=16)(names_loopback)


def cookie_name(role: Role, address: Address) -> str:
    """Browsers share a host's cookies among its ports, so the name tells servers apart."""
    return f"moodline_{role}_{address.port}"


class Guard:
    """Everything under /v1/ is closed, unless the request's key opens it."""

    def __init__(self, app: ASGIApp, address: Address, keys: Keys) -> None:
        self._app, self._address, self._keys = app, address, keys
        self._local_only = address.local_only
        self._origins = {*address.allowed_origins, *filter(None, [address.public_url])}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        path = scope["path"]
        is_api = path.startswith(API)
        page_headers = _OVERLAY_HEADERS if path == "/overlay.html" else _PAGE_HEADERS

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                own = message["headers"]
                message["headers"] = own + (_API_HEADERS if is_api else page_headers)
                if b"cache-control" not in dict(own):
                    message["headers"].append(
                        (b"cache-control", b"no-store" if is_api else b"no-cache")
                    )
            await send(message)

        headers = dict(scope["headers"])
        app = self._app
        try:
            host = headers.get(b"host", b"").decode("latin-1")
            self._check_host(headers, host)
            if is_api:
                self._check_origin(headers, host)
                scope["auth"] = key = self._key(headers)
                if path not in OPEN_ROUTES:
                    _check_key(key, scope["method"], path)
        except HTTPException as error:
            app = refusal(error)
        return await app(scope, receive, send_with_headers)

    def _check_host(self, headers: dict[bytes, bytes], host: str) -> None:
        """Another site can point its own name at 127.0.0.1, and a proxy can bring anyone here."""
        is_proxied = not self._keys.token and not headers.keys().isdisjoint(_PROXY_HEADERS)
        if self._local_only and (is_proxied or not _names_loopback(host)):
            raise HTTPException(
                403,
                f"This server answers only at {self._address.url}. "
                "To put it behind another name, start it with --public-url.",
            )

    def _check_origin(self, headers: dict[bytes, bytes], host: str) -> None:
        if b"origin" in headers:
            origin = headers[b"origin"].decode("latin-1")
            welcome = origin in self._origins or origin in (f"http://{host}", f"https://{host}")
        else:
            welcome = headers.get(b"sec-fetch-site", b"none") in (b"none", b"same-origin")
        if not welcome:
            raise HTTPException(
                403,
                "Other sites may not use this server. To let one, start it with --allow-origin.",
            )

    def _key(self, headers: dict[bytes, bytes]) -> Key | None:
        scheme, _, given = headers.get(b"authorization", b"").decode("latin-1").partition(" ")
        bearer = self._keys.read(given.strip()) if scheme.lower() == "bearer" else None
        if bearer or not self._keys.token:
            return bearer or OPERATOR
        cookies = cookie_parser(headers.get(b"cookie", b"").decode("latin-1"))
        names = (cookie_name(role, self._address) for role in (Role.OPERATOR, Role.VIEW))
        return next(filter(None, (self._keys.read(cookies.get(name, "")) for name in names)), None)


def _check_key(key: Key | None, method: str, path: str) -> None:
    if key is None:
        raise HTTPException(
            401,
            "This needs the token that moodline serve printed, or a link that is still valid.",
            {"WWW-Authenticate": "Bearer"},
        )
    if not key.opens(method, path):
        raise HTTPException(403, f"A {key.role} key does not open this.")

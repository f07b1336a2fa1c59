"""Translating through a server that speaks LibreTranslate's API."""

import os
import time
from collections.abc import Iterator
from http import HTTPStatus
from http.client import HTTPException
from typing import Any, TypeVar
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

import msgspec

from moodline.errors import EngineError, ServiceError
from moodline.text.language import ENGLISH, KNOWN_LANGUAGES

KEY_VARIABLE = "MOODLINE_TRANSLATE_KEY"
LARGEST_REPLY = 10_000_000
_REQUEST_CHARACTERS = 2000
_TIMEOUT_SECONDS, _LONGEST_WAIT = 120, 60
_WAITS = (2, 10, 60)
_BUSY = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE)
_NO_SUCH_ROUTE = (HTTPStatus.NOT_FOUND, HTTPStatus.METHOD_NOT_ALLOWED, HTTPStatus.NOT_IMPLEMENTED)
_OUR_CODES = {"zh-Hans": "zh", "nb": "no"}

Shape = TypeVar("Shape")


class _Language(msgspec.Struct):
    code: str
    targets: list[str] = msgspec.field(default_factory=lambda: [ENGLISH])


class _Translated(msgspec.Struct, rename="camel"):
    translated_text: list[str]


class _RefusedError(ServiceError):
    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status

    def __reduce__(self) -> tuple[Any, ...]:
        return ServiceError, self.args


class _NoRedirects(HTTPRedirectHandler):
    """Texts and the key go to the address that the user named, and to no other."""

    def redirect_request(self, *_: Any, **__: Any) -> None:
        return None


class LibreTranslate:
    name = "libretranslate"

    def __init__(self, url: str) -> None:
        self._url = _checked(url).rstrip("/").removesuffix("/translate")
        self._opener = build_opener(_NoRedirects)
        try:
            listed = self._call("languages", None, list[_Language])
            codes = [language.code for language in listed if ENGLISH in language.targets]
        except _RefusedError as refusal:
            if refusal.status not in _NO_SUCH_ROUTE:
                raise
            codes = list(KNOWN_LANGUAGES)
        self._codes = {_OUR_CODES.get(code, code): code for code in codes}
        self.languages = frozenset(self._codes)

    def translate(self, sentences: list[str], language: str) -> list[str]:
        code = self._codes[language]
        return [english for part in _parts(sentences) for english in self._translate(part, code)]

    def _translate(self, sentences: list[str], code: str) -> list[str]:
        body = {"q": sentences, "source": code, "target": ENGLISH, "format": "text"}
        if key := _key():
            body["api_key"] = key
        try:
            answers = self._call("translate", body, _Translated).translated_text
        except _RefusedError as refusal:
            # A server has its own limits on a request's size, and does not publish them all.
            too_large = refusal.status in (HTTPStatus.BAD_REQUEST, 413)
            if not too_large or not (half := len(sentences) // 2):
                raise
            return self._translate(sentences[:half], code) + self._translate(sentences[half:], code)
        if len(answers) != len(sentences):
            raise ServiceError(
                f"{self._url} gave {len(answers)} translations for {len(sentences)} sentences."
            )
        return answers

    def _call(self, route: str, body: object, shape: type[Shape]) -> Shape:
        url = f"{self._url}/{route}"
        data = None if body is None else msgspec.json.encode(body)
        request = Request(url, data, {"Content-Type": "application/json", "User-Agent": "moodline"})
        try:
            return msgspec.json.decode(self._reply(request), type=shape)
        except (OSError, HTTPException, UnicodeEncodeError) as error:
            raise ServiceError(f"Cannot reach {url}: {getattr(error, 'reason', error)}") from None
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise ServiceError(f"{url} does not answer as LibreTranslate does: {error}") from None

    def _reply(self, request: Request) -> bytes:
        waits = iter(_WAITS)
        while True:
            try:
                with self._opener.open(request, timeout=_TIMEOUT_SECONDS) as reply:
                    content: bytes = reply.read(LARGEST_REPLY + 1)
            except HTTPError as error:
                with error:
                    if error.code not in _BUSY or (wait := next(waits, None)) is None:
                        raise _refusal(error) from None
                asked = error.headers.get("Retry-After", "")
                time.sleep(min(float(asked) if asked.isdecimal() else wait, _LONGEST_WAIT))
                continue
            if len(content) > LARGEST_REPLY:
                raise ServiceError(f"{self._url}: the limit on a reply is {LARGEST_REPLY:,} bytes.")
            return content


def _key() -> str:
    return os.environ.get(KEY_VARIABLE, "").strip()


def _checked(url: str) -> str:
    """The message never repeats the address, which may hold a secret."""
    try:
        parts = urlsplit(url)
        is_address = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_address = False
    if not is_address:
        raise EngineError("Translate with apertium, or with a URL that starts http:// or https://.")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise EngineError(f"Give the translator's URL alone, and its key in {KEY_VARIABLE}.")
    return parts.geturl()


def _refusal(error: HTTPError) -> _RefusedError:
    try:
        said = str(msgspec.json.decode(error.read(2000))["error"])
    except (ValueError, LookupError, TypeError, RecursionError):
        said = error.reason
    if moved_to := error.headers.get("Location"):
        said = f"it redirects to {moved_to}. Name that address if you trust it"
    elif error.code in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN) or "API key" in said:
        said = f"{said.rstrip('.')}. The key is read from {KEY_VARIABLE}"
    said = said.replace(_key(), "***") if _key() else said
    return _RefusedError(f"{error.url} answered {error.code}: {said}", error.code)


def _parts(sentences: list[str]) -> Iterator[list[str]]:
    part: list[str] = []
    size = 0
    for sentence in sentences:
        if part and size + len(sentence) > _REQUEST_CHARACTERS:
            yield part
            part, size = [], 0
        part.append(sentence)
        size += len(sentence)
    yield part

"""The HTTP session that Tweepy and Mastodon.py are given, so that both fail in our terms."""

from collections.abc import Callable
from typing import Any

import requests

from moodline.errors import ServiceError
from moodline.sources.networks.services import TIMEOUT_SECONDS, PassingError


class Session(requests.Session):  # type: ignore[misc]
    """`explain` turns a failed reply into an error. `moved` maps a built-in host to ours."""

    def __init__(
        self,
        service: str,
        explain: Callable[[requests.Response, dict[str, Any]], ServiceError],
        moved: Callable[[str], str] = str,
    ) -> None:
        super().__init__()
        self._service, self._explain, self._moved = service, explain, moved

    def request(self, method: Any, url: Any, *more: Any, **options: Any) -> requests.Response:
        options["timeout"] = options.get("timeout") or TIMEOUT_SECONDS
        try:
            response = super().request(method, self._moved(url), *more, **options)
            if response.ok:
                return response
            raise self._explain(response, _body(response))
        except requests.RequestException as error:
            raise PassingError(f"Cannot reach {self._service} ({type(error).__name__}).") from None


def _body(response: requests.Response) -> dict[str, Any]:
    try:
        body = response.json()
    except ValueError:
        return {}
    return body if isinstance(body, dict) else {}

"""The operator's token, and the narrower keys that are signed with it."""

import hashlib
import hmac
from base64 import urlsafe_b64encode
from enum import StrEnum
from typing import NamedTuple


class Role(StrEnum):
    OPERATOR = "operator"
    SUGGEST = "suggest"
    JOIN = "join"
    PARTICIPANT = "participant"
    SENSOR = "sensor"
    VIEW = "view"


# What each key opens. The operator's opens everything.
_OPENS = {
    Role.SUGGEST: ("POST /v1/suggest",),
    Role.JOIN: ("POST /v1/rooms/{}/participants",),
    Role.PARTICIPANT: ("POST /v1/rooms/{}/messages", "POST /v1/rooms/{}/emotionml"),
    Role.SENSOR: ("POST /v1/rooms/{}/emotionml",),
    Role.VIEW: ("GET /v1/rooms/{}/mood", "GET /v1/rooms/{}/events"),
}
_SIGNATURE_BYTES = 18


class Key(NamedTuple):
    role: Role
    room: str = ""
    participant: str = ""

    def opens(self, method: str, path: str) -> bool:
        if self.role is Role.OPERATOR:
            return True
        return any(route.format(self.room) == f"{method} {path}" for route in _OPENS[self.role])


OPERATOR = Key(Role.OPERATOR)


class Keys:
    """Keys are signed, not stored, so they last as long as the token does."""

    def __init__(self, token: str | None) -> None:
        self.token = token
        # A slow hash, so that holding a key is no help in guessing a weak token.
        self._secret = b""
        if token:
            self._secret = hashlib.scrypt(token.encode(), salt=b"moodline", n=2**14, r=8, p=1)

    def sign(self, key: Key) -> str:
        claim = ".".join(filter(None, key))
        return f"{claim}.{self._signature(claim)}"

    def read(self, given: str) -> Key | None:
        """What a token or a signed key stands for, or None if it is neither."""
        if self.token and hmac.compare_digest(given.encode(), self.token.encode()):
            return OPERATOR
        claim, _, signature = given.rpartition(".")
        if not hmac.compare_digest(signature.encode(), self._signature(claim).encode()):
            return None
        role, *scope = claim.split(".")
        return Key(Role(role), *scope[:2]) if role in tuple(Role) else None

    def _signature(self, claim: str) -> str:
        digest = hmac.digest(self._secret, claim.encode(), "sha256")
        return urlsafe_b64encode(digest[:_SIGNATURE_BYTES]).decode()

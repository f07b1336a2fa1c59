"""Where the server can be reached, and which other sites may call it."""

import re
from dataclasses import dataclass
from ipaddress import ip_address

import ifaddr

from moodline.errors import InputError

_HOST = re.compile(r"(\[[0-9a-f:.]+\]|[\w.-]+)(?::\d{1,5})?", re.ASCII)
_ORIGIN = re.compile(rf"https?://{_HOST.pattern}", re.ASCII)
_EVERY_ADDRESS = ("0.0.0.0", "::")


@dataclass(frozen=True)
class Address:
    """`ip` and `port` are what the socket is bound to. `public_url` is a proxy in front of it."""

    ip: str
    port: int
    public_url: str | None = None
    allowed_origins: tuple[str, ...] = ()

    @property
    def local_only(self) -> bool:
        return is_loopback(self.ip) and not self.public_url

    @property
    def url(self) -> str:
        """The address for a browser on this computer."""
        return self._url_of("127.0.0.1" if self.ip in _EVERY_ADDRESS else self.ip)

    def shared_url(self, asked_host: str = "") -> str:
        """The address to give to others. One that already reached us from afar is the best."""
        if self.public_url:
            return self.public_url
        if _HOST.fullmatch(asked_host) and not names_loopback(asked_host):
            return f"http://{asked_host}"
        if self.ip in _EVERY_ADDRESS:
            for adapter in ifaddr.get_adapters():
                for own in (ip_address(str(one.ip)) for one in adapter.ips if one.is_IPv4):
                    if not (own.is_loopback or own.is_link_local):
                        return self._url_of(str(own))
        return self.url

    def _url_of(self, ip: str) -> str:
        return f"http://[{ip}]:{self.port}" if ":" in ip else f"http://{ip}:{self.port}"


def is_loopback(name: str) -> bool:
    try:
        return name == "localhost" or ip_address(name).is_loopback
    except ValueError:
        return False


def names_loopback(host_header: str) -> bool:
    host = _HOST.fullmatch(host_header.lower())
    return host is not None and is_loopback(host[1].strip("[]"))


def as_origin(given: str, option: str) -> str:
    """A site's address as browsers send it."""
    origin = given.strip().lower().removesuffix("/")
    if not _ORIGIN.fullmatch(origin):
        raise InputError(
            f"{option} takes a site's address with no path, such as https://example.org, "
            f"not {given!r}."
        )
    return origin.removesuffix(":443" if origin.startswith("https:") else ":80")

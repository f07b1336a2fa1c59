"""`moodline serve`."""

import os
import secrets
from typing import TYPE_CHECKING, Annotated

import typer

from moodline.cli import common
from moodline.errors import InputError
from moodline.extras import needs_extra

if TYPE_CHECKING:
    from moodline.web.address import Address

TOKEN_VARIABLE = "MOODLINE_TOKEN"
_LONGEST_TOKEN = 500


def serve(
    port: Annotated[int, typer.Option(min=0, max=65_535, help="0 picks a free one.")] = 8000,
    host: Annotated[
        str, typer.Option(help="0.0.0.0 lets other devices in, with a token.")
    ] = "127.0.0.1",
    db: common.Database = None,
    engine: Annotated[
        list[str] | None,
        typer.Option(
            "--engine",
            "-e",
            help="An engine or model folder to offer. May be given more than once; the first is "
            "the default.  [default: all that are installed]",
        ),
    ] = None,
    lexicon: common.Lexicons = None,
    allow_origin: Annotated[
        list[str] | None,
        typer.Option(
            metavar="URL", help="Another site whose pages may call the API. May be repeated."
        ),
    ] = None,
    public_url: Annotated[
        str | None,
        typer.Option(
            metavar="URL", help="The address of a proxy or tunnel in front of the server."
        ),
    ] = None,
    demo: Annotated[
        bool, typer.Option("--demo", help="Add collections of invented posts to look at.")
    ] = False,
) -> None:
    """Serve the applications and the web API.

    Only this computer can reach it, unless --host or --public-url says otherwise. Then it needs
    the token in MOODLINE_TOKEN, and makes one if that is not set.
    """
    with needs_extra("web", "moodline serve"):
        from moodline.collecting.demo import fill_demo
        from moodline.store import Store
        from moodline.web.address import Address, as_origin
        from moodline.web.engines import Engines
        from moodline.web.keys import Keys
        from moodline.web.server import Server, bind
        from moodline.web.services import Services

    origins = tuple(as_origin(origin, "--allow-origin") for origin in allow_origin or ())
    public_url = as_origin(public_url, "--public-url") if public_url else None
    given = os.environ.get(TOKEN_VARIABLE, "").strip()
    if not (given.isascii() and given.isprintable() and len(given) <= _LONGEST_TOKEN):
        raise InputError(f"{TOKEN_VARIABLE} must be up to {_LONGEST_TOKEN} ASCII characters.")
    with bind(host, port) as listener:
        ip, port = listener.getsockname()[:2]
        address = Address(ip, port, public_url, origins)
        made = None if given or address.local_only else secrets.token_urlsafe(24)
        engines = Engines(engine or (), lexicon or ())
        with Store(db, create=True) as store:
            if demo:
                typer.echo("Preparing the demo's invented posts…", err=True)
                fill_demo(store, engines.get())
            services = Services(address, Keys(given or made), engines, store)
            Server(services, lambda: typer.echo(_welcome(address, made, store.name))).run(
                [listener]
            )


def _welcome(address: "Address", made_token: str | None, database: str) -> str:
    """A token goes after the #, which browsers send to no server and so to no log."""
    ending = f"/#token={made_token}" if made_token else "/"
    lines = [f"moodline is at {address.url}{ending}"]
    if (shared := address.shared_url()) != address.url:
        lines.append(f"Other devices reach it at {shared}")
    if made_token:
        lines.append(f"Keep that token secret. Set {TOKEN_VARIABLE} for one that lasts.")
    lines.append(f"Its API is described at {address.url}/docs")
    return "\n".join([*lines, f"Posts are kept in {database}. Ctrl+C stops it."])

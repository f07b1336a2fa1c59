"""`moodline serve`."""

import os
import secrets
from typing import Annotated

import typer

from moodline.cli import common
from moodline.extras import needs_extra

TOKEN_VARIABLE = "MOODLINE_TOKEN"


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
        from moodline.web.address import Address, as_origin
        from moodline.web.engines import Engines
        from moodline.web.keys import Keys
        from moodline.web.server import Server, bind
        from moodline.web.services import Services

    origins = tuple(as_origin(origin, "--allow-origin") for origin in allow_origin or ())
    public_url = as_origin(public_url, "--public-url") if public_url else None
    with bind(host, port) as listener:
        ip, port = listener.getsockname()[:2]
        address = Address(ip, port, public_url, origins)
        given = os.environ.get(TOKEN_VARIABLE, "").strip()
        made = None if given or address.local_only else secrets.token_urlsafe(24)
        services = Services(address, Keys(given or made), Engines(engine or (), lexicon or ()))

        def announce() -> None:
            link = f"/#token={made}" if made else "/"
            typer.echo(f"moodline is at {address.url}{link}")

        Server(services, announce).run([listener])

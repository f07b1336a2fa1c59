"""`moodline collect`."""

import io
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

import typer

from moodline.cli import collect_files as files
from moodline.cli import common
from moodline.cli.engine_options import EngineOptions
from moodline.cli.option_groups import option_group
from moodline.errors import EngineError
from moodline.extras import needs_extra
from moodline.sources.feed import Feed
from moodline.sources.networks.choice import network_feed

collect = typer.Typer(
    help="Analyse posts from a network, a chat or a file, and keep them in a collection.",
    no_args_is_help=True,
    rich_markup_mode=None,
)


def _text(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help)


Cap = Annotated[
    int | None, typer.Option(min=1, help="The most posts to fetch.  [default: 1000; live: no end]")
]
User = Annotated[str | None, _text("NAME", "This account's posts.")]
Search = Annotated[str | None, _text("QUERY", "Posts that match, newest first.")]
Following = Annotated[str | None, _text("NAME", "Posts of the accounts that this one follows.")]
Live = Annotated[str | None, _text("WORDS", 'New posts with any of these words; "" for all.')]
Channel = Annotated[str, typer.Argument(help="The channel's name.")]


@dataclass(frozen=True)
class _Target(EngineOptions):
    """Where posts go, and what analyses them. Its fields are every subcommand's options."""

    into: Annotated[
        str | None,
        typer.Option(
            "--into",
            "--collection",
            metavar="NAME",
            help="The collection, made if it is new.  [default: the network's or file's name]",
        ),
    ] = None
    db: common.Database = None

    def fill(self, feed: Feed, usual_name: str) -> None:
        with needs_extra("store", "moodline collect"):
            from moodline.collecting.pipeline import Counts
            from moodline.store import Store

        engine, counts = self.load(), Counts()

        def progress(so_far: Counts) -> None:
            nonlocal counts
            counts = so_far
            bar.update(counts.read - bar.n)

        for note in feed.notes:
            files.tell(note)
        with (
            files.collector(feed, engine) as run,
            Store(self.db, create=True) as store,
            _stop_on_signal() as stop,
        ):
            name = files.collection_name(usual_name) if self.into is None else self.into
            collection = store.create(name, description=feed.name)
            if (held := collection.info()).posts and set(held.labels) != set(engine.labels):
                raise EngineError(
                    f"{name} has the labels of {', '.join(held.engines)}, and {engine.name} has "
                    "others, so their shares would be wrong together. Give that --engine, "
                    "choose another --into, or first run `moodline collections reanalyse`."
                )
            if feed.live and sys.stderr.isatty():
                files.tell(f"Reading {feed.name}. Ctrl-C ends it.")
            try:
                with common.progress_bar(feed.length) as bar:
                    run(collection, stop=stop, progress=progress, tell=files.tell)
            finally:
                if counts.read or not sys.exception():
                    typer.echo(f"{collection.name}: {counts.sentence()}.")
        if stop.is_set() and not feed.live:
            files.tell("Stopped early. The same command takes up from here.")
            raise typer.Exit(130)


@contextmanager
def _stop_on_signal() -> Iterator[threading.Event]:
    """The first Ctrl-C lets what has arrived be stored. A second does not wait."""
    stop = threading.Event()

    def restore() -> None:
        for number, handler in earlier.items():
            signal.signal(number, handler)

    def on_signal(*_: object) -> None:
        stop.set()
        restore()

    earlier = {one: signal.signal(one, on_signal) for one in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield stop
    finally:
        restore()


_with_target = option_group("target", _Target)


def _one_of(**given: str | None) -> tuple[str, str]:
    chosen = [(kind, value) for kind, value in given.items() if value is not None]
    if len(chosen) != 1:
        raise typer.BadParameter(f"Give one of {', '.join(f'--{kind}' for kind in given)}.")
    return chosen[0]


@collect.command()
@files.with_file_options
@_with_target
def file(
    path: Annotated[Path, typer.Argument(help="The file. - is standard input.")],
    reading: files.Reading,
    target: _Target,
) -> None:
    """A table, an X archive, twarc's JSON Lines or a saved Zoom chat."""
    with files.feed_of(path, reading) as feed:
        target.fill(feed, "stdin" if path == common.DASH else path.resolve().name.split(".")[0])


@collect.command()
@_with_target
def stdin(target: _Target, encoding: common.Encoding = None) -> None:
    """Lines of standard input, each stored as it comes."""
    with needs_extra("store", "moodline collect"):
        from moodline.sources.posts.files import lines_feed

    # Python cannot exit while a thread waits on sys.stdin's own buffer.
    stream = io.BufferedReader(io.FileIO(sys.stdin.fileno(), closefd=False))
    target.fill(lines_feed(stream, encoding or "utf-8"), "stdin")


@collect.command()
@_with_target
def bluesky(
    target: _Target,
    user: User = None,
    search: Search = None,
    following: Following = None,
    live: Live = None,
    cap: Cap = None,
) -> None:
    """Bluesky. Only --search needs BLUESKY_HANDLE and BLUESKY_APP_PASSWORD."""
    kind, value = _one_of(user=user, search=search, following=following, live=live)
    target.fill(network_feed("bluesky", kind, value, cap), "bluesky")


@collect.command()
@_with_target
def mastodon(
    target: _Target,
    user: User = None,
    hashtag: Annotated[str | None, _text("TAG", "Posts with this hashtag.")] = None,
    following: Following = None,
    live: Live = None,
    server: Annotated[
        str | None, _text("URL", "[default: MOODLINE_MASTODON_URL, or mastodon.social]")
    ] = None,
    cap: Cap = None,
) -> None:
    """Mastodon. Only --live needs MOODLINE_MASTODON_URL and MASTODON_ACCESS_TOKEN."""
    kind, value = _one_of(user=user, hashtag=hashtag, following=following, live=live)
    target.fill(network_feed("mastodon", kind, value, cap, server=server), "mastodon")


@collect.command()
@_with_target
def x(
    target: _Target,
    user: User = None,
    search: Annotated[
        str | None, _text("QUERY", "Posts that match. It can also narrow --near and --cities.")
    ] = None,
    seeds: Annotated[bool, typer.Option("--seeds", help="Posts with emotion words.")] = False,
    near: Annotated[str | None, _text("LAT,LON,KM", "Posts in a circle. Or TOWN,KM.")] = None,
    cities: Annotated[bool, typer.Option("--cities", help="Posts in 20 Indian cities.")] = False,
    city_table: Annotated[
        Path | None, _text("FILE", "Your own cities: columns city, and area_km2 or radius_km.")
    ] = None,
    live: Annotated[str | None, _text("RULE", "New posts that match, from the stream.")] = None,
    since: Annotated[
        datetime | None,
        typer.Option(formats=["%Y-%m-%d"], help="Search the archive from this day, not one week."),
    ] = None,
    cap: Annotated[
        int | None, typer.Option(min=1, help="The most posts to pay for.  [default: 100]")
    ] = None,
) -> None:
    """X, which charges by the post. Needs X_BEARER_TOKEN."""
    by_place = near is not None or cities or city_table
    kind, value = _one_of(
        user=user,
        search=None if by_place else search,
        seeds="" if seeds else None,
        near=near,
        cities="" if cities or city_table else None,
        live=live,
    )
    if since and kind in ("user", "live"):
        raise typer.BadParameter(f"--since is for searches, not --{kind}.")
    own = None
    if city_table:
        with needs_extra("collect", "Collecting from x"):
            from moodline.sources.posts.cities import read_cities

        with common.source_of(city_table, None) as source:
            own = read_cities(source)
    feed = network_feed("x", kind, value, cap, words=search or "", since=since, cities=own)
    target.fill(feed, "x")


@collect.command()
@_with_target
def twitch(channel: Channel, target: _Target, cap: Cap = None) -> None:
    """A Twitch channel's chat. Needs no account."""
    target.fill(network_feed("twitch", "live", channel, cap), "twitch")


@collect.command()
@_with_target
def irc(
    channel: Channel,
    target: _Target,
    server: Annotated[
        str | None, _text("URL", "ircs://HOST, or irc:// without TLS.  [default: MOODLINE_IRC_URL]")
    ] = None,
    cap: Cap = None,
) -> None:
    """An IRC channel's chat."""
    target.fill(network_feed("irc", "live", channel, cap, server=server), "irc")

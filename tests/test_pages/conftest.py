import secrets
import shutil
from contextlib import ExitStack
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect, sync_playwright
from services import TOKEN, Bluesky, Twitch, X, skeet, tweet
from serving import serve

from .browsing import DESKTOP, WAIT_MS, Visitor


@pytest.fixture(scope="package")
def networks():
    feeds = {"asha": [skeet(number) for number in range(1, 8)]}
    tweets = [tweet(number, geo={"place_id": "p1"}) for number in range(1, 13)]
    with Bluesky(feeds) as bluesky, Twitch() as twitch, X(tweets) as x:
        yield SimpleNamespace(bluesky=bluesky, twitch=twitch, x=x)


@pytest.fixture(scope="package")
def other_site(tmp_path_factory):
    """Someone else's forum: a folder that is served from another origin."""
    folder = tmp_path_factory.mktemp("site")
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as site:
        Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
        yield SimpleNamespace(folder=folder, url=f"http://127.0.0.1:{site.server_port}")
        site.shutdown()


@pytest.fixture(scope="package")
def database(tmp_path_factory):
    return tmp_path_factory.mktemp("pages") / "moodline.db"


@pytest.fixture(scope="package")
def server(browser, networks, other_site, database):
    """It has a token, as it has whenever other people can reach it."""
    env = {f"MOODLINE_{name.upper()}_URL": one.url for name, one in vars(networks).items()}
    env |= {"MOODLINE_TOKEN": secrets.token_urlsafe(24), "X_BEARER_TOKEN": TOKEN}
    options = ["--demo", "--allow-origin", other_site.url]
    options += [f"--engine={name}" for name in ("neural", "fast", "valence")]
    with serve(*options, db=database, env=env) as running:
        yield running


@pytest.fixture(scope="package")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    expect.set_options(timeout=WAIT_MS)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=chromium) as one,
    ):
        yield one


@pytest.fixture(scope="package")
def operator(browser, server):
    """One signed-in profile, whose cache spares each test from loading every script again."""
    with browser.new_context(viewport=DESKTOP, timezone_id="UTC") as context:
        context.request.post(f"{server.url}/v1/session", data={"token": server.token})
        yield context


@pytest.fixture
def app(operator, server):
    """The operator's page. A test fails if it logs an error or asks another host for anything."""
    with Visitor(operator.new_page(), server.url) as visitor:
        yield visitor


@pytest.fixture
def stranger(browser, server):
    """Makes pages in profiles of their own, which have no token."""
    with ExitStack() as opened:

        def visitor(*other_sites, **options):
            context = opened.enter_context(browser.new_context(**options))
            return opened.enter_context(Visitor(context.new_page(), server.url, *other_sites))

        yield visitor

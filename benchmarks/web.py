"""The server beside the library and a plain FastAPI route, and a busy room. Needs uvloop."""

import asyncio
import json
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import median, quantiles
from tempfile import TemporaryDirectory

import uvloop

import moodline
from benchmarks.page import PAGE, corpora_from_arguments, publish
from benchmarks.speed import distinct_tweets
from benchmarks.web_client import connected

WEB_PAGE = PAGE.with_name("web-api.md")
TEXTS = {"neural": 3000, "fast": 12_000}
CLIENTS, WARM_UP, LONE_TEXTS = 32, 200, 300
SPEAKERS, VIEWERS, SECONDS = 200, 100, 10
PLAIN_ROUTE = """
import socket, sys, fastapi, moodline, pydantic, uvicorn
app, engine = fastapi.FastAPI(), moodline.load(sys.argv[1])
class Text(pydantic.BaseModel):
    text: str
@app.post("/v1/analyze")
def analyze(body: Text):
    return moodline.analyze(body.text, engine=engine).to_dict()
listener = socket.create_server(("127.0.0.1", 0))
print("http://%s:%d" % listener.getsockname(), flush=True)
uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
"""


@contextmanager
def started(*arguments: str) -> Iterator[int]:
    """The port of a server in its own process."""
    with (
        TemporaryDirectory() as folder,
        subprocess.Popen(
            [sys.executable, *arguments], stdout=subprocess.PIPE, cwd=folder
        ) as server,
    ):
        try:
            yield int(re.findall(rb":(\d+)", server.stdout.readline())[0])
        finally:
            server.terminate()


def ours(engine: str) -> tuple[str, ...]:
    return "-m", "moodline", "serve", "--port", "0", "--db", "posts.db", "--engine", engine


async def load(port: int, texts: list[str], clients: int) -> tuple[float, float]:
    """Texts a second, and a request's median seconds. Each client sends one text at a time."""
    remaining, seconds = iter(texts), []

    async def client() -> None:
        async with connected(port) as connection:
            for text in remaining:
                sent = time.perf_counter()
                await connection.post("/v1/analyze", {"text": text})
                seconds.append(time.perf_counter() - sent)

    start = time.perf_counter()
    await asyncio.gather(*(client() for _ in range(clients)))
    return len(texts) / (time.perf_counter() - start), median(seconds)


def _seconds_for(texts: str | list[str], engine: str) -> float:
    start = time.perf_counter()
    moodline.analyze(texts, engine=engine)
    return time.perf_counter() - start


def engine_row(engine: str, tweets: list[str]) -> list[str]:
    warm, lone = tweets[:WARM_UP], tweets[WARM_UP:][:LONE_TEXTS]
    texts = tweets[WARM_UP + LONE_TEXTS :][: TEXTS[engine]]
    _seconds_for(warm, engine)
    library = len(texts) / _seconds_for(texts, engine)
    alone = median(_seconds_for(text, engine) for text in lone)
    with started("-c", PLAIN_ROUTE, engine) as port:
        uvloop.run(load(port, warm, CLIENTS))
        plain, _ = uvloop.run(load(port, texts[: len(texts) // 2], CLIENTS))
    with started(*ours(engine)) as port:
        uvloop.run(load(port, warm, CLIENTS))
        served, _ = uvloop.run(load(port, texts, CLIENTS))
        _, request = uvloop.run(load(port, lone, 1))
    return [
        f"`{engine}`",
        f"**{served:,.0f}**",
        f"{served / library:.0%} of {library:,.0f}",
        f"{served / plain:.1f} × {plain:,.0f}",
        f"{1000 * (request - alone):.1f} ms",
    ]


async def room_row(port: int, tweets: list[str]) -> list[str]:
    """Each speaker sends a message a second. A delay ends when a viewer's mood counts it."""
    async with connected(port) as presenter:
        room = json.loads(await presenter.post("/v1/rooms", {"title": "Busy"}))
    path, sent, delays = f"/v1/rooms/{room['id']}", [], []
    join_key, view_key = (room[link].rpartition("=")[2] for link in ("join_url", "overlay_url"))

    async def view() -> None:
        counted = 0
        async with connected(port) as connection:
            async for mood in connection.events(f"{path}/events", view_key):
                now = time.perf_counter()
                delays.extend(now - moment for moment in sent[counted : mood["messages"]])
                if (counted := mood["messages"]) == SPEAKERS * SECONDS:
                    return

    async def speak(place: int) -> None:
        async with connected(port) as connection:
            key = json.loads(await connection.post(f"{path}/participants", {}, join_key))["key"]
            for turn in range(SECONDS):
                due = start + turn + place / SPEAKERS
                await asyncio.sleep(due - time.perf_counter())
                sent.append(due)
                message = {"text": tweets[turn * SPEAKERS + place]}
                await connection.post(f"{path}/messages", message, key)

    start = time.perf_counter() + 2
    everyone = [*(view() for _ in range(VIEWERS)), *map(speak, range(SPEAKERS))]
    await asyncio.wait_for(asyncio.gather(*everyone), 5 * SECONDS)
    figures = (median(delays), quantiles(delays, n=100)[-1], max(delays))
    title = f"{SPEAKERS} messages a second, {VIEWERS} viewers"
    return [title, *(f"{1000 * seconds:.0f} ms" for seconds in figures)]


def main() -> None:
    tweets = distinct_tweets(corpora_from_arguments(__doc__))
    header = [f"{CLIENTS} clients", "texts a second", "against the library"]
    header += ["against a plain route", "a lone client's extra wait"]
    publish("serving", header, [engine_row(engine, tweets) for engine in TEXTS], WEB_PAGE)
    # A room drops what its engine cannot read, and the viewers wait for every message.
    sample = moodline.analyze(tweets[: 2 * SPEAKERS * SECONDS], engine="fast")
    english = [one.text for one in sample if one.engine]
    with started(*ours("neural")) as port:
        row = uvloop.run(room_row(port, english))
    publish("room", ["from a message to the gauge", "median", "99%", "longest"], [row], WEB_PAGE)


if __name__ == "__main__":
    main()

"""Filling a collection from a file or a network, in the background."""

import re
from contextlib import ExitStack
from dataclasses import dataclass
from tempfile import TemporaryDirectory
from typing import Annotated, Literal

from fastapi import Query, Request
from pydantic import Field
from starlette.concurrency import run_in_threadpool

from moodline.errors import InputError
from moodline.sources.feed import Feed
from moodline.sources.files import InputFormat
from moodline.sources.networks import choice as networks
from moodline.sources.posts.cities import INDIAN_CITIES
from moodline.sources.posts.columns import DateOrder
from moodline.sources.posts.files import FileOptions, file_feed
from moodline.sources.source import Source, check_encoding
from moodline.web import limits
from moodline.web.bodies import Body, Reply
from moodline.web.files import UPLOAD, received
from moodline.web.jobs import Job
from moodline.web.selection import Name, Parameters
from moodline.web.services import Shared, router_for

router = router_for("Collecting")
_OPTION = re.compile(r"(?<=[ (])--([a-z][a-z-]+)")
_COLLECTION_KINDS = {"user": "person", "following": "friends", "live": "show"}


class Upload(Parameters):
    name: Name = Field(description="The file's name, whose ending gives its format.")
    column: Name | None = Field(None, description="The text's column, if its name is unusual.")
    author_column: Name | None = None
    time_column: Name | None = None
    place_column: Name | None = None
    latitude_column: Name | None = None
    longitude_column: Name | None = None
    id_column: Name | None = None
    date_order: DateOrder | None = None
    time_zone: Name | None = Field(None, description="That of times which name none. UTC if not.")
    input_format: InputFormat | None = None
    sheet: Name | None = None
    encoding: Name | None = None
    keep_reposts: bool = Field(False, description='Count rows that begin "RT @name:" as posts.')
    engine: Name | None = None

    def feed(self, source: Source) -> Feed:
        given = self.model_dump(exclude={"name", "column", "encoding", "engine"})
        options = {name.removesuffix("_column"): value for name, value in given.items()}
        options = {name: "" if value == "-" else value for name, value in options.items()}
        check_encoding(self.encoding or "utf-8")
        source.stated_encoding = self.encoding
        try:
            feed = file_feed(source, FileOptions(text=self.column, **options))
        except InputError as error:
            raise InputError(_with_parameters(str(error))) from None
        feed.notes[:] = map(_with_parameters, feed.notes)
        return feed


def _with_parameters(advice: str) -> str:
    """Readers name the command's options, and here those are query parameters."""
    return _OPTION.sub(_parameter, advice).replace('_column ""', '_column "-"')


def _parameter(option: re.Match[str]) -> str:
    name = option[1].replace("-", "_")
    return next((one for one in (name, f"{name}_column") if one in Upload.model_fields), option[0])


@router.post(
    "/collections/{collection}/upload", response_model=Job, status_code=202, openapi_extra=UPLOAD
)
async def upload_file(
    collection: str, query: Annotated[Upload, Query()], request: Request, services: Shared
) -> Reply:
    """Add the posts of a table, an X archive or a Zoom chat. The body is the file.

    Columns are found by their usual names; "-" as a column means none. A fault in the file is
    refused before any post is stored.
    """
    services.jobs.check_limit()
    services.engines.offered(query.engine)
    with ExitStack() as cleaning:
        folder = cleaning.enter_context(TemporaryDirectory())
        source = await received(request, query.name, folder, limits.LARGEST_UPLOAD)

        def start() -> Job:
            engine, feed = services.engine_for(collection, query.engine), query.feed(source)
            made = services.store.create(collection)
            return services.jobs.start(feed, made, engine, cleaning.pop_all().close)

        return Reply(await run_in_threadpool(start), 202)


@dataclass
class Network:
    """`missing` lists, for each kind, the environment variables that the server lacks for it."""

    name: str
    kinds: list[str]
    missing: dict[str, list[str]]


@dataclass
class Networks:
    networks: list[Network]
    cities: list[str]


@router.get("/networks", response_model=Networks)
def list_networks() -> Reply:
    """What can be collected from where."""
    found = [
        Network(name, list(kinds), {kind: networks.missing_secrets(name, kind) for kind in kinds})
        for name, kinds in networks.KINDS.items()
    ]
    return Reply(Networks(found, [city.name for city in INDIAN_CITIES]))


class Wish(Body):
    """The servers and secrets come from the environment, never from a request."""

    network: Literal["bluesky", "mastodon", "x", "twitch", "irc"]
    kind: Name = Field(description="One of the network's kinds in `GET /v1/networks`.")
    value: str = Field("", description="A handle, query, hashtag, channel, or cities and commas.")
    limit: int | None = Field(None, ge=1, le=limits.MOST_COLLECTED, description="Of posts.")
    engine: Name | None = None

    def feed(self) -> Feed:
        return networks.network_feed(self.network, self.kind, self.value, self.limit)


@dataclass
class Plan:
    about: str
    notes: list[str]


@router.post("/networks/plan", response_model=Plan)
def plan_collecting(wish: Wish) -> Reply:
    """What collecting would fetch, with X's cap and price. Nothing is contacted."""
    feed = wish.feed()
    return Reply(Plan(feed.name, feed.notes))


@router.post("/collections/{name}/collect", response_model=Job, status_code=202)
def start_collecting(name: str, wish: Wish, services: Shared) -> Reply:
    """Collect from a network, making the collection if need be."""
    services.jobs.check_limit()
    feed, engine = wish.feed(), services.engine_for(name, wish.engine)
    collection = services.store.create(name, _COLLECTION_KINDS.get(wish.kind, "posts"))
    return Reply(services.jobs.start(feed, collection, engine), 202)


@dataclass
class JobList:
    jobs: list[Job]


@router.get("/jobs", response_model=JobList)
async def list_jobs(services: Shared, collection: str | None = None) -> Reply:
    """The running and the recent jobs, newest first."""
    return Reply(JobList(services.jobs.all(collection)))


@router.get("/jobs/{job}", response_model=Job)
async def read_job(job: str, services: Shared) -> Reply:
    return Reply(services.jobs.get(job))


@router.delete("/jobs/{job}", response_model=Job)
def stop_job(job: str, services: Shared) -> Reply:
    """Stop it. The posts that it has stored stay."""
    found = services.jobs.get(job)
    services.jobs.stop([found])
    return Reply(found)

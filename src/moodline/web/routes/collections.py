"""Collections: making, listing, exporting and deleting them."""

from dataclasses import dataclass, fields
from typing import Annotated, Literal

from fastapi import Query, Response
from pydantic import Field

from moodline.report.page import report_html
from moodline.sinks.files import OutputFormat, write_results
from moodline.sinks.stored import post_results, write_corrections
from moodline.store import CollectionInfo
from moodline.web.bodies import Body, Reply
from moodline.web.files import DOWNLOAD, download
from moodline.web.palette import Palette, palette_of
from moodline.web.selection import Name, Selection
from moodline.web.services import Named, Shared, router_for

router = router_for("Collections", "/collections")
TableFormat = Literal["csv", "tsv", "jsonl", "json", "parquet", "xlsx"]


@dataclass(frozen=True)
class Described(CollectionInfo, Palette):
    """A collection. `invented` marks the demo's."""


@dataclass
class Collections:
    collections: list[Described]


def _described(info: CollectionInfo) -> Described:
    own = {field.name: getattr(info, field.name) for field in fields(info)}
    return Described(**own, **palette_of(info.labels))


@router.get("", response_model=Collections)
def list_collections(services: Shared) -> Reply:
    return Reply(Collections(list(map(_described, services.store.collections()))))


class NewCollection(Body):
    name: Name
    kind: Literal["posts", "person", "friends", "show", "forum"] = Field(
        "posts", description="Which application opens it first."
    )
    description: Name = ""


@router.post("", response_model=Described, status_code=201)
def create_collection(new: NewCollection, services: Shared) -> Reply:
    """An empty collection, such as a forum. Uploading or collecting also makes one."""
    collection = services.store.create(new.name, new.kind, new.description, exist_ok=False)
    return Reply(_described(collection.info()), 201)


@router.get("/{name}", response_model=Described)
def read_collection(collection: Named) -> Reply:
    return Reply(_described(collection.info()))


@dataclass
class Removed:
    posts: int


@router.delete("/{name}", response_model=Removed)
def delete_collection(collection: Named, services: Shared) -> Reply:
    """Delete it for good, with its corrections. Its jobs stop and its room closes."""
    services.jobs.stop(services.jobs.all(collection.name))
    for room in services.rooms.all():
        if room.collection.name == collection.name:
            services.rooms.close(room)
    return Reply(Removed(services.store.delete(collection.name)))


@router.delete("/{name}/authors/{author:path}", response_model=Removed)
def remove_author(collection: Named, author: str) -> Reply:
    """Remove one author's posts from this collection."""
    return Reply(Removed(collection.remove_author(author)))


class Export(Selection):
    format: TableFormat | Literal["emotionml"] = "csv"


@router.get("/{name}/export", response_class=Response, responses=DOWNLOAD)
def export_posts(collection: Named, query: Annotated[Export, Query()]) -> Response:
    """The matching posts with their analyses, as a file."""
    results = post_results(collection, query.filter(collection))
    return download(
        f"{collection.name}.{query.format}",
        lambda file: write_results(results, file, OutputFormat(query.format)),
    )


@router.get("/{name}/corrections", response_class=Response, responses=DOWNLOAD)
def export_corrections(collection: Named, format: TableFormat = "csv") -> Response:
    """People's corrections, as a file for `moodline train`."""
    return download(
        f"{collection.name} corrections.{format}",
        lambda file: write_corrections(collection, file, OutputFormat(format)),
    )


@router.get("/{name}/report", response_class=Response, responses=DOWNLOAD)
def export_report(collection: Named, query: Annotated[Selection, Query()]) -> Response:
    """The collection's views, as one self-contained HTML file."""
    page = report_html(collection, query.filter(collection))
    return download(f"{collection.name}.html", lambda file: file.write(page.encode()))

"""One text or document, in depth."""

from dataclasses import dataclass
from tempfile import TemporaryDirectory
from typing import Annotated, Any

from fastapi import Query, Request
from pydantic import Field

from moodline.errors import MoodlineError
from moodline.report import views
from moodline.sources.documents import LARGEST_DOCUMENT, document_text
from moodline.summaries.arc import Arc
from moodline.web import limits
from moodline.web.bodies import Body, Reply
from moodline.web.engines import Asked
from moodline.web.files import UPLOAD, received
from moodline.web.palette import Palette, palette_of
from moodline.web.routes.analyze import Result, check_lengths
from moodline.web.selection import Name
from moodline.web.services import Shared, router_for

router = router_for("Texts", "/documents")
_MOST_ENGINES = 50


@dataclass
class Extracted:
    name: str
    text: str


@router.post("/text", response_model=Extracted, openapi_extra=UPLOAD)
async def extract_text(name: Annotated[Name, Query()], request: Request, services: Shared) -> Reply:
    """The text of a txt, Markdown, docx or PDF file. The body is the file."""
    with TemporaryDirectory() as folder:
        source = await received(request, name, folder, LARGEST_DOCUMENT)
        text = await services.large_work.run(lambda: document_text(source))
    check_lengths([text])
    return Reply(Extracted(source.name, text))


class Document(Body):
    text: str
    engine: Name | None = None


@dataclass(frozen=True)
class Examined(Palette):
    """`charts` are Vega-Lite specifications. `notes` say what was left out, and why."""

    analysis: Result
    arc: Arc
    charts: dict[str, dict[str, Any]]
    notes: list[str]


@router.post("", response_model=Examined)
async def examine_document(document: Document, services: Shared) -> Reply:
    """The analysis with its evidence and opinions, the arc from start to end, and their charts."""
    check_lengths([document.text])
    engines = services.engines
    is_short = len(document.text) <= limits.LONGEST_PARSED
    asked = Asked(engines.offered(document.engine), True, False, engines.has_parser and is_short)
    notes = []
    if not engines.has_parser:
        notes.append("Opinions need the parser. Install it: pip install 'moodline[rules]'")
    elif not is_short:
        notes.append(
            f"Opinions are found here in texts of up to {limits.LONGEST_PARSED:,} characters. "
            "The command moodline analyze --opinions takes longer ones."
        )

    def examine() -> Examined:
        engine, analysis = engines.get(asked.engine), engines.analyses(asked, [document.text])[0]
        view = views.document(analysis, engine)
        palette = palette_of(engine.labels)
        return Examined(analysis.to_dict(), view.data, view.charts, notes, **palette)

    return Reply(await services.large_work.run(examine))


class Contest(Body):
    text: str = Field(max_length=limits.LONGEST_PARSED)
    engines: list[Name] | None = Field(
        None, max_length=_MOST_ENGINES, description="All that are offered, by default."
    )


@dataclass
class Verdict:
    name: str
    analysis: Result | None
    error: str | None


@dataclass(frozen=True)
class SideBySide(Palette):
    results: list[Verdict]


@router.post("/engines", response_model=SideBySide)
async def compare_engines(contest: Contest, services: Shared) -> Reply:
    """One text by several engines. One that cannot be loaded gives an `error`, not a refusal."""
    engines, labels = services.engines, list[str]()
    names = list(map(engines.offered, contest.engines or engines.names))

    def answer(name: str) -> Verdict:
        try:
            labels.extend(engines.get(name).labels)
            return Verdict(name, engines.analyses(Asked(name), [contest.text])[0].to_dict(), None)
        except MoodlineError as error:
            return Verdict(name, None, str(error))

    results = await services.large_work.run(lambda: list(map(answer, dict.fromkeys(names))))
    return Reply(SideBySide(results, **palette_of(labels)))

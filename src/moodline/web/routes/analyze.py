"""Analysing texts. The busiest route reads its own body, so that `app.py` can call it directly."""

import asyncio
import re
from dataclasses import dataclass, fields, make_dataclass
from functools import lru_cache
from typing import Any, Self

import msgspec
from fastapi import Request, Response
from pydantic import ConfigDict, Field, StrictBool, ValidationError, model_validator
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException

from moodline.analysis import Analysis
from moodline.emotionml.vocabularies import MEDIA_TYPE
from moodline.palette import colours_of, icon_of
from moodline.sinks.emotionml import as_emotionml
from moodline.web import limits
from moodline.web.bodies import Body, Reply, invalid, raw_body
from moodline.web.engines import Asked
from moodline.web.palette import choices_of
from moodline.web.selection import Name
from moodline.web.services import Services, Shared, router_for

router = router_for("Texts")
_MOST_BATCHED_TEXTS, _MOST_BATCHED_CHARACTERS = 32, 5_000
_QUALITY = re.compile(r";\s*q=(0(?:\.\d*)?|1)")

# The record's public fields, to describe the reply. Those given only on request have a default.
Result: Any = make_dataclass(
    "Result",
    [
        (one.name, one.type, None) if one.default is None else (one.name, one.type)
        for one in fields(Analysis)
        if one.repr
    ],
    namespace={"__doc__": "How the writer of a text feels. What the engine cannot give is null."},
)


@dataclass
class Results:
    results: list[Result]


class Texts(Body):
    """Either `text` or `texts`. A null or blank text keeps its row, with nulls."""

    model_config = ConfigDict(
        json_schema_extra={
            "oneOf": [{"required": ["text"]}, {"required": ["texts"]}],
            "examples": [{"text": "I can't wait to see you!"}],
        }
    )
    text: str | None = None
    texts: list[str | None] = Field(default_factory=list, max_length=limits.MOST_TEXTS)
    engine: str | None = Field(None, description="One of those that `GET /v1/server` lists.")
    explain: StrictBool = Field(False, description="Add `evidence`.")
    fine: StrictBool = Field(False, description="Add `fine`.")
    opinions: StrictBool = Field(False, description="Add `opinions`.")

    @model_validator(mode="after")
    def _one_of_the_two(self) -> Self:
        if ("text" in self.model_fields_set) == ("texts" in self.model_fields_set):
            raise ValueError('Give either "text" or "texts"')
        return self


@router.post(
    "/analyze",
    response_model=Result | Results,
    responses={200: {"content": {MEDIA_TYPE: {"schema": {"type": "string"}}}}},
    openapi_extra=raw_body("application/json", Texts.model_json_schema()),
)
async def analyze(request: Request, services: Shared) -> Response:
    """One result for `text`, or `results` in the order of `texts`.

    With `Accept: application/emotionml+xml`, the reply is an EmotionML document.
    """
    try:
        body = Texts.model_validate(await request.json())
    except ValidationError as error:
        raise invalid(error) from None
    is_one = "text" in body.model_fields_set
    texts = [body.text] if is_one else body.texts
    check_lengths(texts)
    asked = Asked(services.engines.offered(body.engine), body.explain, body.fine, body.opinions)
    if _wants_emotionml(request.headers.get("accept", "")):
        document = await services.large_work.run(
            lambda: as_emotionml(services.engines.analyses(asked, texts))
        )
        return Response(document, media_type=MEDIA_TYPE)
    objects = await _objects(services, asked, texts)
    return Reply(objects[0] if is_one else Results(objects))


def check_lengths(texts: list[str | None]) -> None:
    if (longest := max(map(len, filter(None, texts)), default=0)) > limits.LONGEST_TEXT:
        raise HTTPException(
            413,
            f"A text has {longest:,} characters; the limit is {limits.LONGEST_TEXT:,}. "
            "The command moodline analyze takes longer ones.",
        )


async def _objects(services: Services, asked: Asked, texts: list[str | None]) -> list[Any]:
    characters = sum(map(len, filter(None, texts)))
    if len(texts) > _MOST_BATCHED_TEXTS or characters > _MOST_BATCHED_CHARACTERS:
        return await services.large_work.run(lambda: services.engines.objects(asked, texts))
    batcher = services.engines.batcher(asked)
    if len(texts) == 1:
        return [await batcher.submit(texts[0])]
    return await asyncio.gather(*map(batcher.submit, texts))


@lru_cache(maxsize=32)
def _wants_emotionml(accept: str) -> bool:
    qualities = {}
    for choice in accept.lower().split(","):
        quality = _QUALITY.search(choice)
        qualities[choice.partition(";")[0].strip()] = float(quality[1]) if quality else 1
    return qualities.get(MEDIA_TYPE, 0) > qualities.get("application/json", 0)


class Draft(Body):
    text: str = Field(max_length=limits.LONGEST_DRAFT)
    engine: Name | None = None
    collection: Name | None = Field(None, description="Use the engine of this forum's posts.")


@dataclass
class Choice:
    label: str
    icon: str
    colour: str


@dataclass
class Suggestion:
    """`emotion` is null for a blank text, or one in a language that the engine cannot read."""

    emotion: str | None
    surety: float | None
    choices: list[Choice]


@router.post("/suggest", response_model=Suggestion)
async def suggest(draft: Draft, services: Shared) -> Reply:
    """The emotion to suggest for a forum post, and those that its writer can choose instead."""
    engine = await run_in_threadpool(services.engine_name_for, draft.collection, draft.engine)
    found = msgspec.to_builtins((await _objects(services, Asked(engine), [draft.text]))[0])
    colours = colours_of(labels := choices_of(services.engines.get(engine).labels))
    choices = [Choice(label, icon_of(label), colours[label]) for label in labels]
    return Reply(Suggestion(found["emotion"] or found["sentiment"], found["surety"], choices))

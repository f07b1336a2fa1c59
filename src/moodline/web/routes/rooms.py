"""Live rooms."""

import io
import secrets
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Annotated, Literal
from uuid import uuid4

import segno
from fastapi import Depends, Query, Request, Response
from pydantic import Field
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException

from moodline.emotionml.reader import read_emotions
from moodline.emotionml.vocabularies import MEDIA_TYPE
from moodline.post import Post
from moodline.sources.networks import choice as networks
from moodline.web import events, limits
from moodline.web.bodies import Body, Refusal, Reply, raw_body
from moodline.web.jobs import Job
from moodline.web.keys import OPERATOR, Key, Role
from moodline.web.palette import Palette, palette_of
from moodline.web.room import Merged, PastMood, Room, RoomMood
from moodline.web.rooms import ROOM
from moodline.web.selection import Name
from moodline.web.services import Services, Shared, router_for

router = router_for("Rooms", "/rooms")
_SVG = "image/svg+xml"
_TOO_FAST = {"model": Refusal, "description": "This participant is sending too fast."}


async def _room(room: str, request: Request) -> Room:
    services: Services = request.app.state.services
    found = services.rooms.get(room)
    await found.wake()
    return found


Live = Annotated[Room, Depends(_room)]


@dataclass(frozen=True)
class OpenRoom(Palette):
    """`join_url` lets people post, and `overlay_url` shows the mood. Neither opens anything else.

    `local_only` says that other devices cannot reach this server.
    """

    id: str
    title: str
    collection: str
    seconds: int
    join_url: str
    overlay_url: str
    sensor_key: str
    local_only: bool
    feeds: list[Job]


def _described(room: Room, request: Request, services: Services) -> OpenRoom:
    own, site = room.settings, services.address.shared_url(request.headers.get("host", ""))

    def link(page: str, role: Role) -> str:
        return f"{site}/{page}.html#room={own.id}&key={services.keys.sign(Key(role, own.id))}"

    return OpenRoom(
        own.id,
        own.title,
        room.collection.name,
        own.seconds,
        link("join", Role.JOIN),
        link("overlay", Role.VIEW),
        services.keys.sign(Key(Role.SENSOR, own.id)),
        services.address.local_only,
        services.jobs.all(room.collection.name),
        **palette_of(own.labels),
    )


class NewRoom(Body):
    title: str = Field(min_length=1, max_length=200)
    seconds: int = Field(
        60, ge=1, le=limits.LONGEST_WINDOW_SECONDS, description="The rolling average's length."
    )
    engine: Name | None = None


@router.post("", response_model=OpenRoom, status_code=201)
def open_room(new: NewRoom, request: Request, services: Shared) -> Reply:
    """Open a room. Its messages are kept in a new collection."""
    room = services.rooms.open(new.title, new.seconds, new.engine)
    return Reply(_described(room, request, services), 201)


@dataclass
class OpenRooms:
    rooms: list[OpenRoom]


@router.get("", response_model=OpenRooms)
def list_rooms(request: Request, services: Shared) -> Reply:
    return Reply(OpenRooms([_described(room, request, services) for room in services.rooms.all()]))


@router.get("/{room}", response_model=OpenRoom)
def read_room(room: Live, request: Request, services: Shared) -> Reply:
    return Reply(_described(room, request, services))


@router.delete("/{room}", status_code=204)
def close_room(room: Live, services: Shared) -> None:
    """Its links stop working and its feeds stop. Its collection stays."""
    services.rooms.close(room)
    services.jobs.stop(services.jobs.all(room.collection.name))


@router.get("/{room}/qr.svg", response_class=Response, responses={200: {"content": {_SVG: {}}}})
def join_code(room: Live, request: Request, services: Shared) -> Response:
    """The join link as a QR code."""
    image, link = io.BytesIO(), _described(room, request, services).join_url
    segno.make_qr(link).save(image, kind="svg", light="white", omitsize=True)
    return Response(image.getvalue(), media_type=_SVG)


@dataclass(frozen=True)
class Participant(Palette):
    key: str
    name: str
    title: str


@router.post("/{room}/participants", response_model=Participant, status_code=201)
async def join_room(room: Live, services: Shared) -> Reply:
    """Swap the join link's key for one's own, which can only post to this room."""
    own, name = room.settings, f"guest-{secrets.token_hex(5)}"
    key = services.keys.sign(Key(Role.PARTICIPANT, own.id, name))
    return Reply(Participant(key, name, own.title, **palette_of(own.labels)), 201)


class Message(Body):
    text: str = Field(min_length=1, max_length=limits.LONGEST_MESSAGE)
    id: Name | None = Field(None, description="With one, sending the message again adds nothing.")
    participant: Name | None = Field(None, description="Who said it. Only for the operator.")


@dataclass
class Heard:
    """Null for a repeat, a blank, or a language that the engine cannot read."""

    emotion: str | None


@router.post("/{room}/messages", response_model=Heard, responses={429: _TOO_FAST})
async def post_message(room: Live, message: Message, request: Request) -> Reply:
    """Say something. The reply comes once it is stored."""
    who = _speaker(room, request.auth, message.participant) or "presenter"
    post = Post(ROOM, f"{who}/{message.id or uuid4().hex}", message.text, who, datetime.now(UTC))
    return Reply(Heard(await room.say(post)))


def _speaker(room: Room, key: Key, named: str | None, count: int = 1) -> str | None:
    if not key.participant:
        return named
    if named not in (None, key.participant):
        raise HTTPException(403, "A participant can speak only for themselves.")
    room.take_turn(key.participant, count)
    return key.participant


@router.post(
    "/{room}/emotionml",
    response_model=Merged,
    responses={429: _TOO_FAST},
    openapi_extra=raw_body(MEDIA_TYPE, {"type": "string"}),
)
async def merge_emotionml(
    room: Live,
    request: Request,
    participant: Annotated[
        Name | None, Query(description="Whose emotions, where no `experiencedBy` says.")
    ] = None,
) -> Reply:
    """Merge another tool's EmotionML, such as a face analyser's, into the rolling average."""
    emotions = await run_in_threadpool(read_emotions, await request.body())
    usual = _speaker(room, request.auth, participant, max(1, len(emotions))) or "sensor"
    voices = (request.auth.participant or one.experienced_by or usual for one in emotions)
    return Reply(room.merge(list(zip(voices, emotions, strict=True))))


class RoomFeed(Body):
    network: Literal["twitch", "irc", "mastodon", "bluesky", "x"]
    value: str = Field(min_length=1, description="A channel, or a #hashtag or words to follow.")


@router.post("/{room}/feeds", response_model=Job, status_code=202)
def feed_room(room: Live, wish: RoomFeed, services: Shared) -> Reply:
    """Let a chat channel or a hashtag speak in the room. Stop it as any job."""
    feed = networks.network_feed(wish.network, "live", wish.value)
    engine = services.engines.get(room.settings.engine)
    return Reply(services.jobs.start(feed, room.collection, engine), 202)


@router.get("/{room}/mood", response_model=RoomMood)
async def read_mood(room: Live) -> Reply:
    return Reply(room.mood)


@dataclass
class History:
    moods: list[PastMood]


@router.get("/{room}/history", response_model=History)
async def read_history(room: Live) -> Reply:
    """The valence of each second of the last ten minutes."""
    return Reply(History(list(room.history)))


@router.get("/{room}/events", response_class=Response, responses=events.STREAM)
async def follow_room(room: Live, request: Request, last: events.LastEvent = None) -> Response:
    """Server-sent `mood` events, each the whole state, and `closed` at the end.

    The operator also gets `messages` events, which resume after a dropped connection.
    """
    return events.stream(room.events(request.auth == OPERATOR, last))

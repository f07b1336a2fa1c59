"""One live room: what is said in it goes into a collection, and comes out as a mood."""

import asyncio
import time
from collections import Counter, deque
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime

from starlette.exceptions import HTTPException

from moodline.analyses import Analyses
from moodline.collecting.pipeline import collect
from moodline.emotionml.reader import Emotion
from moodline.errors import NotFoundError, StoreError
from moodline.post import Post
from moodline.sources.feed import given_posts
from moodline.store import Collection, StoredPost
from moodline.summaries.window import Mood, Window, emotionml_reading, text_reading
from moodline.web import limits
from moodline.web.batching import Batcher
from moodline.web.engines import Engines
from moodline.web.events import QUIET_TICKS, TICK_SECONDS, event
from moodline.web.palette import Palette, choices_of, palette_of

_HISTORY_SECONDS = 600
_POSTS_A_TICK = 2000
_MESSAGES_ON_ARRIVAL = 30
_CLOCK_ERROR_SECONDS = 5
_SECONDS_BETWEEN_COMMITS = 0.05


@dataclass(frozen=True)
class Settings:
    id: str
    title: str
    seconds: int
    engine: str
    labels: tuple[str, ...]


@dataclass(frozen=True)
class RoomMood(Mood, Palette):
    """The whole state of a room: its average over the last `seconds`."""

    title: str
    time: datetime
    seconds: int


@dataclass(frozen=True)
class PastMood:
    time: datetime
    valence: float | None
    voices: int


@dataclass
class Merged:
    """What became of a document's emotions. `unusable` ones give no valence or known category."""

    merged: int = 0
    outside_window: int = 0
    unusable: int = 0


class Room:
    """The window is filled from the collection, so whatever adds posts to that feeds the room.

    Each tick encodes its events once for all viewers, and a slow viewer only skips ticks.
    """

    def __init__(self, settings: Settings, collection: Collection, engines: Engines) -> None:
        self.settings, self.collection, self._engines = settings, collection, engines
        self.history = deque[PastMood](maxlen=_HISTORY_SECONDS)
        self.ended = self.is_shut_down = False
        self._window = Window(choices_of(settings.labels), settings.seconds)
        self._palette = palette_of(settings.labels)
        self._batcher = Batcher(self._store, _SECONDS_BETWEEN_COMMITS)
        self._turn, self._said = 0, Counter[str]()
        self._ticker: asyncio.Task[None] | None = None
        self._waking, self._tick = asyncio.Lock(), asyncio.Event()
        self._needed_until, self._viewers = 0.0, 0
        self._number = self._earlier_number = 0
        self._messages_event = b""
        self._publish(self._window.mood(time.time()))

    async def wake(self) -> None:
        """A room that nobody watches or writes to soon stops asking the database for news."""
        self._needed_until = time.monotonic() + _HISTORY_SECONDS
        async with self._waking:
            if self._ticker is None or self._ticker.done():
                latest = await asyncio.to_thread(self.collection.latest)
                self._number = self._earlier_number = latest
                self._ticker = asyncio.create_task(self._keep_ticking())

    def take_turn(self, participant: str, count: int = 1) -> None:
        if (turn := int(time.monotonic() / limits.TURN_SECONDS)) != self._turn:
            self._turn, self._said = turn, Counter()
        if self._said[participant] + count > limits.MOST_MESSAGES_A_TURN:
            raise HTTPException(
                429,
                f"That is too fast: the limit is {limits.MOST_MESSAGES_A_TURN} messages "
                f"in {limits.TURN_SECONDS} seconds.",
                {"Retry-After": str(limits.TURN_SECONDS)},
            )
        self._said[participant] += count

    async def say(self, post: Post) -> str | None:
        """The post's emotion, once it is safely stored."""
        return await self._batcher.submit(post)

    def _store(self, posts: list[Post]) -> list[str | None]:
        found: dict[str, str | None] = {}

        def note(stored: list[Post], analyses: Analyses) -> None:
            labels = analyses.values("emotion" if self.settings.labels else "sentiment")
            found.update(zip((post.id for post in stored), labels, strict=True))

        engine = self._engines.get(self.settings.engine)
        collect(given_posts(posts), self.collection, engine, on_stored=note)
        return [found.get(post.id) for post in posts]

    def merge(self, emotions: Sequence[tuple[str, Emotion]]) -> Merged:
        """Each emotion comes after the participant who felt it."""
        outcome, now = Merged(), time.time()
        for voice, emotion in emotions:
            when = now if emotion.time is None else emotion.time
            if not now - self.settings.seconds < when <= now + _CLOCK_ERROR_SECONDS:
                outcome.outside_window += 1
            elif found := emotionml_reading(emotion, voice, min(when, now), self._window.labels):
                self._window.add([found])
                outcome.merged += 1
            else:
                outcome.unusable += 1
        return outcome

    async def _keep_ticking(self) -> None:
        while self._is_open and (self._viewers or time.monotonic() < self._needed_until):
            await asyncio.sleep(TICK_SECONDS)
            try:
                await self._hear_new_posts()
            except NotFoundError:
                self.ended = True
            except StoreError:
                pass  # The next tick asks again, from the same post.
            now = time.time()
            if (mood := self._window.mood(now)) != self._average or now > self._repeat_at:
                self._publish(mood)
            if not self.history or int(self.history[-1].time.timestamp()) < int(now):
                moment = datetime.fromtimestamp(int(now), UTC)
                self.history.append(PastMood(moment, mood.valence, mood.voices))
            self._tick.set()
            self._tick.clear()
        self._tick.set()
        self._tick.clear()

    @property
    def _is_open(self) -> bool:
        return not (self.ended or self.is_shut_down)

    async def _hear_new_posts(self) -> None:
        if posts := await asyncio.to_thread(self.collection.after, self._number, _POSTS_A_TICK):
            now = time.time()
            # Other people's clocks cannot be trusted, so a post counts from when it came.
            self._window.add(text_reading(post, now) for post in posts)
            self._earlier_number, self._number = self._number, posts[-1].number
            self._messages_event = _messages(posts, self._number)
            self._needed_until = time.monotonic() + _HISTORY_SECONDS

    def _publish(self, mood: Mood) -> None:
        now, own = time.time(), self.settings
        self._average, self._repeat_at = mood, now + QUIET_TICKS * TICK_SECONDS
        moment = datetime.fromtimestamp(now, UTC)
        self.mood = RoomMood(
            **vars(mood), **self._palette, title=own.title, time=moment, seconds=own.seconds
        )
        self._mood_event = event("mood", self.mood)

    async def events(self, with_messages: bool, number: int | None) -> AsyncIterator[bytes]:
        """`number` is the last message that the viewer had before its connection dropped."""
        sent = b""
        with self._viewing(), suppress(StoreError):
            if with_messages and number is None:
                number = self._number
                page = await asyncio.to_thread(self.collection.posts, limit=_MESSAGES_ON_ARRIVAL)
                yield _messages([one for one in page.posts[::-1] if one.number <= number], number)
            while self._is_open:
                if sent is not self._mood_event:
                    yield (sent := self._mood_event)
                elif not with_messages or number is None or number >= self._number:
                    await self._tick.wait()
                elif number == self._earlier_number:
                    number = self._number
                    yield self._messages_event
                else:
                    reached = self._number
                    missed = await asyncio.to_thread(self.collection.after, number)
                    missed = [post for post in missed if post.number <= reached]
                    number = missed[-1].number if missed else reached
                    yield _messages(missed, number)
        if self.ended:
            yield event("closed", {})

    @contextmanager
    def _viewing(self) -> Iterator[None]:
        self._viewers += 1
        try:
            yield
        finally:
            self._viewers -= 1


def _messages(posts: list[StoredPost], number: int) -> bytes:
    messages = [
        {
            "number": post.number,
            "time": post.time,
            "participant": post.author,
            "text": post.text,
            "emotion": post.emotion or post.sentiment,
            "valence": post.valence,
        }
        for post in posts
    ]
    return event("messages", {"messages": messages}, number)

"""Uploads and collectors that run in the background, and how far they are."""

import logging
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from threading import Event, Lock, Thread
from typing import Literal

from moodline.collecting.pipeline import Counts, collect
from moodline.engines.engine import Engine
from moodline.errors import MoodlineError, NotFoundError
from moodline.sources.feed import Feed
from moodline.store import Collection
from moodline.web import limits
from moodline.web.bodies import Busy

_FINISHED_KEPT = 100
_SECONDS_TO_STOP = 10


@dataclass
class Job:
    """`seen` of `total` posts are read. `message` is the latest news, and at last the outcome."""

    id: str
    collection: str
    about: str
    total: int | None
    live: bool
    notes: list[str]
    state: Literal["running", "done", "failed", "stopped"] = "running"
    seen: int = 0
    added: int = 0
    message: str | None = None
    counts: Counts = field(default_factory=Counts)


class Jobs:
    """They last as long as the server. What they have stored stays."""

    def __init__(self) -> None:
        self._jobs: dict[str, Job] = {}
        self._running: dict[str, tuple[Thread, Event]] = {}
        self._lock = Lock()

    def all(self, collection: str | None = None) -> list[Job]:
        """The newest first."""
        jobs = list(self._jobs.values())
        return [job for job in reversed(jobs) if collection in (None, job.collection)]

    def get(self, job_id: str) -> Job:
        if (job := self._jobs.get(job_id)) is None:
            raise NotFoundError("There is no such job. Jobs end when the server stops.")
        return job

    def check_limit(self) -> None:
        if len(self._running) >= limits.MOST_JOBS:
            raise Busy(f"{limits.MOST_JOBS} uploads and collectors at once")

    def start(
        self,
        feed: Feed,
        collection: Collection,
        engine: Engine,
        clean_up: Callable[[], object] = lambda: None,
    ) -> Job:
        job = Job(
            secrets.token_hex(6), collection.name, feed.name, feed.length, feed.live, feed.notes
        )
        stop = Event()

        def progress(counts: Counts) -> None:
            job.counts, job.seen, job.added = replace(counts), counts.read, counts.stored
            job.message = None

        def tell(news: str) -> None:
            job.message = news

        def run() -> None:
            state: Literal["done", "failed", "stopped"] = "failed"
            try:
                counts = collect(feed, collection, engine, stop=stop, progress=progress, tell=tell)
                state, job.message = "stopped" if stop.is_set() else "done", f"{counts.sentence()}."
            except MoodlineError as error:
                job.message = str(error)
            except Exception:
                logging.getLogger(__name__).exception("Collecting failed.")
                job.message = "Collecting failed. The server's log says why."
            finally:
                clean_up()
                with self._lock:
                    del self._running[job.id]
                    job.state = state

        thread = Thread(target=run, daemon=True, name=f"job {job.id}")
        with self._lock:
            self.check_limit()
            finished = [job_id for job_id in self._jobs if job_id not in self._running]
            for job_id in finished[:-_FINISHED_KEPT]:
                del self._jobs[job_id]
            self._jobs[job.id], self._running[job.id] = job, (thread, stop)
            thread.start()
        return job

    def stop(self, jobs: list[Job]) -> None:
        """Blocks until they have stored what they had read."""
        running = list(filter(None, (self._running.get(job.id) for job in jobs)))
        for _, stop in running:
            stop.set()
        for thread, _ in running:
            thread.join(_SECONDS_TO_STOP)

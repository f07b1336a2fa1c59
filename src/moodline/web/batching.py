"""Doing the work of concurrent requests together."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Generic, TypeVar

from moodline.errors import EngineError, StoreError
from moodline.web import limits
from moodline.web.bodies import Busy

Item = TypeVar("Item")
Result = TypeVar("Result")

# Apart from the threads that wait on the database, so that neither kind starves the other.
_THREADS = ThreadPoolExecutor(32, "moodline-batch")
_LARGEST_BATCH = 256


class Batcher(Generic[Item, Result]):
    """Whatever arrives while one batch runs is the next batch, so a lone request never waits.

    A `rest` after each batch, in seconds, makes the next larger, for work with a high fixed cost.
    """

    def __init__(self, work: Callable[[list[Item]], Sequence[Result]], rest: float = 0) -> None:
        self._work, self._rest = work, rest
        self._waiting: list[tuple[Item, asyncio.Future[Result]]] = []
        self._runner: asyncio.Task[None] | None = None

    def submit(self, item: Item) -> "asyncio.Future[Result]":
        if len(self._waiting) >= limits.MOST_WAITING_TEXTS:
            raise Busy(f"{limits.MOST_WAITING_TEXTS:,} waiting texts")
        result = asyncio.get_running_loop().create_future()
        self._waiting.append((item, result))
        self._runner = self._runner or asyncio.create_task(self._run())
        return result

    async def _run(self) -> None:
        while batch := self._waiting[:_LARGEST_BATCH]:
            del self._waiting[:_LARGEST_BATCH]
            await self._answer(batch)
            if self._rest and len(self._waiting) < _LARGEST_BATCH:
                await asyncio.sleep(self._rest)
        self._runner = None

    async def _answer(self, batch: list[tuple[Item, "asyncio.Future[Result]"]]) -> None:
        items, promises = zip(*batch, strict=True)
        try:
            loop = asyncio.get_running_loop()
            results = await loop.run_in_executor(_THREADS, self._work, list(items))
        except Exception as error:
            if len(batch) > 1 and not isinstance(error, StoreError | EngineError):
                # One text may be the cause, and must not fail the others.
                for one in batch:
                    await self._answer([one])
            for promise in promises:
                if not promise.done():
                    promise.set_exception(error)
        else:
            for promise, result in zip(promises, results, strict=True):
                if not promise.done():
                    promise.set_result(result)


class LargeWork:
    """Long texts and many texts run two at a time, beside the batches and not in them."""

    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(2, "moodline-large")
        self._admitted = 0

    async def run(self, work: Callable[[], Result]) -> Result:
        if self._admitted >= limits.MOST_LARGE_REQUESTS:
            raise Busy(f"{limits.MOST_LARGE_REQUESTS} large requests at once")
        self._admitted += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._threads, work)
        finally:
            self._admitted -= 1

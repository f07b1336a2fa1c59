"""Analysing a long file's batches in other processes, while this one reads and writes."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from typing import TypeVar

from moodline.analyses import Analyses
from moodline.api import analyze_batch
from moodline.engines.engine import Engine
from moodline.engines.registry import load_with
from moodline.errors import EngineError
from moodline.sinks.journal import Start

Item = TypeVar("Item")

# Fewer rows do not repay starting the processes, and one reader cannot feed more of them.
_FEWEST_ROWS, _MOST_WORKERS = 10_000, 8


def worker_count(engine: Engine, rows: int | None) -> int:
    """0 where the work stays in this process: a transformer already fills the cores."""
    cores = min(engine.options.cores, _MOST_WORKERS)
    return cores if engine.is_light and cores > 1 and (rows or 0) >= _FEWEST_ROWS else 0


@contextmanager
def analysing(engine: Engine, asked: dict[str, bool], workers: int) -> Iterator[Start]:
    if not workers:
        yield lambda texts: lambda: analyze_batch(engine, texts, **asked)
        return
    source, options = engine.reload[1]
    on_one_core = load_with(source, replace(options, threads=1))
    pool = ProcessPoolExecutor(workers, initializer=_follow_parent)

    def start(texts: Sequence[str | None]) -> Callable[[], Analyses]:
        return pool.submit(analyze_batch, on_one_core, texts, **asked).result

    try:
        yield start
    except BrokenExecutor:
        raise EngineError(
            "A worker process was killed. If memory ran out, try --threads 1."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def taken_ahead(items: Iterable[Item], count: int) -> Iterator[Item]:
    """The same items, each given once `count` later ones have been made."""
    waiting: deque[Item] = deque()
    for item in items:
        waiting.append(item)
        if len(waiting) > count:
            yield waiting.popleft()
    yield from waiting


def _follow_parent() -> None:
    """The parent deals with Ctrl-C. If it is killed, no worker is left behind."""

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=end_with_parent, daemon=True).start()

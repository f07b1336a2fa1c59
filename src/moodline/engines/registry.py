"""Finding an engine by its name or folder."""

from functools import lru_cache
from os import PathLike
from pathlib import Path

from moodline.engines.engine import Engine
from moodline.errors import EngineError

DEFAULT_ENGINE = "neural"
ENGINES = {
    "neural": "A small transformer: the most accurate.",
    "fast": "A tiny student of neural, without attention, for firehoses.",
}
SHIPPED_WEIGHTS = Path(__file__).with_name("weights")


def load(
    engine: str | PathLike[str] = DEFAULT_ENGINE, *, threads: int | None = None, device: str = "cpu"
) -> Engine:
    """Load an engine, once: later calls with the same arguments share it.

    Args:
        engine: An engine's name, or a model folder.
        threads: How many cores a batch may use. All of this process's by default.
        device: "cpu", or "cuda" where `onnxruntime-gpu` is installed.
    """
    if threads is not None and threads < 1:
        raise EngineError(f"threads must be at least 1, not {threads}.")
    if isinstance(engine, str) and engine in ENGINES:
        return _load(engine, threads, device)
    if not Path(engine).is_dir():
        raise EngineError(
            f"No engine named {str(engine)!r}. Choose {', '.join(ENGINES)} or a model folder."
        )
    return _load(Path(engine).resolve(), threads, device)


@lru_cache(maxsize=8)
def _load(source: str | Path, threads: int | None, device: str) -> Engine:
    from moodline.engines.learned import LearnedEngine

    folder = source if isinstance(source, Path) else SHIPPED_WEIGHTS / source
    # A shipped engine pickles by name, since another machine installs it elsewhere.
    return LearnedEngine(folder, threads, device, reload=(_load, (source, threads, device)))

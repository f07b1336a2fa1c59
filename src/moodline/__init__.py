"""How people feel in what they write: emotions, intensity, sentiment and surety."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from moodline.analyses import Analyses
from moodline.analysis import Analysis, Evidence, Opinion
from moodline.api import analyze
from moodline.engines.engine import Engine
from moodline.engines.registry import load
from moodline.errors import EngineError, InputError, MoodlineError, OutputError

if TYPE_CHECKING:
    from moodline.learning.comparing import evaluate
    from moodline.learning.training import train

__version__ = "0.4.0"
__all__ = [
    "Analyses",
    "Analysis",
    "Engine",
    "EngineError",
    "Evidence",
    "InputError",
    "MoodlineError",
    "Opinion",
    "OutputError",
    "analyze",
    "evaluate",
    "load",
    "train",
]


def __getattr__(name: str) -> Any:
    """These bring in libraries that analysing does without."""
    if name == "evaluate":
        return import_module("moodline.learning.comparing").evaluate
    if name == "train":
        return import_module("moodline.learning.training").train
    if name == "spark":
        return import_module("moodline.spark")
    raise AttributeError(f"module 'moodline' has no attribute {name!r}")

"""How people feel in what they write: emotions, intensity, sentiment and surety."""

from moodline.analyses import Analyses
from moodline.analysis import Analysis, Evidence, Opinion
from moodline.api import analyze
from moodline.engines.engine import Engine
from moodline.engines.registry import load
from moodline.errors import EngineError, InputError, MoodlineError, OutputError

__version__ = "0.1.0"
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
    "load",
]

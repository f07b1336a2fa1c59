"""A learned model on disk: `model.onnx`, `vocabulary.txt` and `model.json`."""

from pathlib import Path

import msgspec

from moodline.errors import EngineError

FORMAT = 1
NETWORK_FILE, VOCABULARY_FILE, SETTINGS_FILE = "model.onnx", "vocabulary.txt", "model.json"


class Calibration(msgspec.Struct):
    """What was fitted on dev data. `scale` and `shift` apply to every head output."""

    scale: list[float]
    shift: list[float]
    thresholds: list[float]
    fine_thresholds: list[float]
    surety: list[float]


class Settings(msgspec.Struct):
    """The contents of `model.json`."""

    format: int
    name: str
    version: str
    batch_tokens: int
    calibration: Calibration


class _AnyFormat(msgspec.Struct):
    format: int


def read_model(folder: Path) -> tuple[Settings, list[str]]:
    """A folder's settings and vocabulary."""
    try:
        written = (folder / SETTINGS_FILE).read_bytes()
        if (found := msgspec.json.decode(written, type=_AnyFormat).format) != FORMAT:
            raise EngineError(f"{folder} is in model format {found}: upgrade moodline to open it.")
        vocabulary = (folder / VOCABULARY_FILE).read_text("utf-8").split()
        return msgspec.json.decode(written, type=Settings), vocabulary
    except (OSError, UnicodeDecodeError, msgspec.DecodeError) as error:
        raise EngineError(f"{folder} is not a moodline model: {error}") from error

"""A model on disk: `model.json` says which kind it is, and the kind says what else is there."""

import hashlib
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import msgspec

from moodline.errors import EngineError, OutputError
from moodline.text.tokens import TokenCoder, UnigramCoder

FORMAT = 1
NETWORK_FILE, VOCABULARY_FILE, SETTINGS_FILE = "model.onnx", "vocabulary.txt", "model.json"
SHIPPED_WEIGHTS = Path(__file__).with_name("weights")

Shape = TypeVar("Shape")


class Calibration(msgspec.Struct):
    """What was fitted on dev data. `scale` and `shift` apply to every head output."""

    scale: list[float]
    shift: list[float]
    thresholds: list[float]
    fine_thresholds: list[float]
    surety: list[float]


class Settings(msgspec.Struct):
    """The `model.json` of a network."""

    format: int
    name: str
    version: str
    batch_tokens: int
    calibration: Calibration
    alike: dict[str, str] = {}
    token_scores: list[float] = []
    languages: list[str] = msgspec.field(default_factory=lambda: ["en"])


class _AnyModel(msgspec.Struct):
    format: int
    kind: str = "network"


@contextmanager
def reading(folder: Path) -> Iterator[None]:
    """Turns a missing or damaged file of a model folder into an error that names the folder."""
    try:
        yield
    except (OSError, UnicodeDecodeError, msgspec.DecodeError) as error:
        raise EngineError(f"{folder} is not a moodline model: {error}") from error


def read_settings(folder: Path, shape: type[Shape]) -> Shape:
    with reading(folder):
        return msgspec.json.decode((folder / SETTINGS_FILE).read_bytes(), type=shape)


def kind_of(folder: Path) -> str:
    found = read_settings(folder, _AnyModel)
    if found.format != FORMAT:
        raise EngineError(
            f"{folder} is in model format {found.format}: upgrade moodline to open it."
        )
    return found.kind


def read_model(folder: Path) -> tuple[Settings, TokenCoder]:
    """A network's settings, and the coder of its vocabulary."""
    with reading(folder):
        vocabulary = (folder / VOCABULARY_FILE).read_text("utf-8").split()
    settings = read_settings(folder, Settings)
    if settings.token_scores:
        return settings, UnigramCoder(vocabulary, settings.token_scores)
    return settings, TokenCoder(vocabulary, settings.alike)


def version_of(name: str, *contents: bytes) -> str:
    """A model's version, which changes whenever its contents do."""
    return f"{name}-{hashlib.sha256(b''.join(contents)).hexdigest()[:8]}"


def check_replaceable(folder: Path) -> None:
    """A model may replace nothing, an empty folder or another model: never a user's files."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        try:
            kind_of(folder)
        except EngineError:
            raise OutputError(f"{folder} exists and is not a model. Choose another.") from None


@contextmanager
def new_folder(folder: Path) -> Iterator[Path]:
    """An empty folder to fill, which becomes `folder` only once it is whole."""
    check_replaceable(folder)
    folder = folder.resolve()
    unfinished = folder.with_name(f".moodline-{secrets.token_hex(6)}.part")
    try:
        unfinished.mkdir(parents=True)
        yield unfinished
        if folder.exists():
            old = folder.rename(unfinished.with_suffix(".old"))
            unfinished.rename(folder)
            # Notes or data that someone kept beside the old model stay.
            for kept in old.iterdir():
                if not (folder / kept.name).exists():
                    kept.rename(folder / kept.name)
            shutil.rmtree(old)
        else:
            unfinished.rename(folder)
    except OSError as error:
        raise OutputError(f"Cannot write {folder}: {error.strerror or error}") from None
    finally:
        shutil.rmtree(unfinished, ignore_errors=True)

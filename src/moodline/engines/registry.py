"""Finding an engine by its name or folder."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from importlib.util import find_spec
from os import PathLike
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple

from moodline.engines.engine import Engine, Options
from moodline.engines.model_folder import SETTINGS_FILE, SHIPPED_WEIGHTS, kind_of
from moodline.errors import EngineError
from moodline.extras import needs_extra

Lexicons = str | PathLike[str] | Iterable[str | PathLike[str]]


class Maker(NamedTuple):
    """An engine's class in this package, and the extra that it needs."""

    where: str
    extra: str = "all"

    def imported(self) -> Any:
        return resolve_name(f"moodline.engines.{self.where}")


DEFAULT_ENGINE = "auto"
HUB_PREFIX = "hf:"
ENGINES = {
    "auto": "neural for English, multilingual for other languages.",
    "neural": "A small transformer: the most accurate.",
    "fast": "A tiny student of neural, without attention, for firehoses.",
    "multilingual": "A transformer for other languages.",
    "rules": "Points for emotion words, by their degree and person.",
    "svm": "A support vector machine on word stems.",
    "tree": "A decision tree on word stems.",
    "hybrid": "rules, with a vote from svm.",
    "keywords": "Emotion words, smileys and phrases, with negation.",
    "valence": "Sentiment from word polarities, shifted along the parse.",
    "forest": "Sentiment from a random forest on stems and parts of speech.",
}
# These are made from the options alone. The others are folders of `SHIPPED_WEIGHTS`.
_WITHOUT_FOLDER = {
    "auto": Maker("auto:AutoEngine"),
    "rules": Maker("papers.rules:RulesEngine", "rules"),
    "hybrid": Maker("papers.hybrid:HybridEngine", "rules"),
    "keywords": Maker("papers.keywords:KeywordsEngine", "rules"),
    "valence": Maker("papers.valence:ValenceEngine", "rules"),
}
FOLDER_KINDS = {
    "network": Maker("learned:LearnedEngine"),
    "adapted": Maker("adapted:AdaptedEngine"),
    "svm": Maker("papers.svm:SvmEngine", "rules"),
    "tree": Maker("papers.tree:TreeEngine", "rules"),
    "forest": Maker("papers.forest:ForestEngine", "rules"),
}
_HUB = Maker("hub:HubEngine", "train")
_TRANSLATED = Maker("translation.engine:TranslatedEngine")
_WITH_WEIGHTS = ("rules", "hybrid")


def installed_engines() -> list[str]:
    """The names in `ENGINES` that this installation can load."""
    has_rules = all(map(find_spec, ("spacy", "Stemmer")))
    return [name for name in ENGINES if has_rules or _maker_of(name)[0].extra != "rules"]


def load(
    engine: str | PathLike[str] = DEFAULT_ENGINE,
    *,
    threads: int | None = None,
    device: str = "cpu",
    weights: str | None = None,
    lexicon: Lexicons = (),
    translate: str | None = None,
) -> Engine:
    """Load an engine, once: later calls with the same arguments and files share it.

    Args:
        engine: An engine's name, a model folder, or "hf:OWNER/MODEL".
        threads: How many cores a batch may use. All of this process's by default.
        device: "cpu", or "cuda" where `onnxruntime-gpu` is installed.
        weights: "published" makes `rules` and `hybrid` follow their paper's tables to the letter.
        lexicon: A lexicon file or folder, or several, to lay over ours.
        translate: "apertium", or a LibreTranslate URL, to put other languages into English.
    """
    if threads is not None and threads < 1:
        raise EngineError(f"threads must be at least 1, not {threads}.")
    if weights is not None and engine not in _WITH_WEIGHTS:
        raise EngineError(f"Only {' and '.join(_WITH_WEIGHTS)} take weights.")
    paths = [lexicon] if isinstance(lexicon, str | PathLike) else lexicon
    lexicons = tuple(Path(path).resolve() for path in paths)
    options = Options(threads, device, weights, lexicons, translate)
    if isinstance(engine, str) and (engine in ENGINES or engine.startswith(HUB_PREFIX)):
        return load_with(engine, options)
    if not Path(engine).is_dir():
        raise EngineError(
            f"No engine named {str(engine)!r}. "
            f"Choose {', '.join(ENGINES)}, a model folder or {HUB_PREFIX}OWNER/MODEL."
        )
    return load_with(Path(engine).resolve(), options)


def load_with(source: str | Path, options: Options) -> Engine:
    """`load`, for options that are already checked."""
    folders = [source] if isinstance(source, Path) else []
    return _load(source, options, _last_changed([*options.lexicons, *folders]))


def fingerprint(engine: Engine) -> str:
    """Differs between any two engines that could give different results."""
    options = replace(engine.options, threads=None)
    return repr([engine.name, engine.model, options, _last_changed(options.lexicons)])


def _last_changed(paths: Sequence[Path]) -> tuple[int, ...]:
    files = [*paths, *(inner for path in paths if path.is_dir() for inner in path.iterdir())]
    return tuple(path.stat().st_mtime_ns for path in files if path.exists())


@lru_cache(maxsize=24)
def _load(source: str | Path, options: Options, _files_changed: tuple[int, ...]) -> Engine:
    given: Sequence[object]
    if options.translate:
        english = "neural" if source == DEFAULT_ENGINE else source
        maker, given = _TRANSLATED, [load_with(english, replace(options, translate=None))]
    else:
        maker, given = _maker_of(source)
    with needs_extra(maker.extra, f"The engine {source}"):
        engine: Engine = maker.imported()(*given, options)
    # A shipped engine pickles by name, since another machine installs it elsewhere.
    engine.options, engine.reload = options, (load_with, (source, options))
    return engine


def _maker_of(source: str | Path) -> tuple[Maker, list[str | Path]]:
    """The maker, and what it takes before the options."""
    if source in _WITHOUT_FOLDER:
        return _WITHOUT_FOLDER[str(source)], []
    if isinstance(source, str) and source.startswith(HUB_PREFIX):
        return _HUB, [source.removeprefix(HUB_PREFIX)]
    folder = source if isinstance(source, Path) else SHIPPED_WEIGHTS / source
    if (folder / "config.json").exists() and not (folder / SETTINGS_FILE).exists():
        return _HUB, [folder]
    if (kind := kind_of(folder)) not in FOLDER_KINDS:
        raise EngineError(f"{folder} holds a model of kind {kind!r}: upgrade moodline to open it.")
    return FOLDER_KINDS[kind], [folder]

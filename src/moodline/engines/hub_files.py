"""Fetching and opening a Transformers model without running anything that came with it."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import huggingface_hub
import torch
import transformers
from safetensors.torch import load_file

from moodline.engines.model_folder import version_of
from moodline.errors import EngineError
from moodline.text.language import ENGLISH, KNOWN_LANGUAGES

_WEIGHTS = ("model.safetensors", "model-*-of-*.safetensors")
_DATA_FILES = [*_WEIGHTS, "*.json", "*.txt", "*.model", "*.codes", "README.md"]
# Settings that can name kernels to download, or other weights to open.
_NAMES_FILES = re.compile("_implementation|transformers_weights")
_LOCAL: dict[str, Any] = {"trust_remote_code": False, "local_files_only": True}


def fetch(name: str) -> Path:
    """The folder of a hub model's data files. Its code and pickles are not even downloaded."""
    if (Path(name) / "config.json").is_file():
        return Path(name)
    with _opening(f"Cannot get {name} from the Hugging Face Hub"):
        return Path(
            huggingface_hub.snapshot_download(
                name, allow_patterns=_DATA_FILES, ignore_patterns="*/*"
            )
        )


def open_model(folder: Path, name: str) -> tuple[Any, Any]:
    """The tokenizer and the network."""
    if not (files := _weight_files(folder)):
        raise EngineError(
            f"{name} has no model.safetensors. Other weights are pickles, which can run code: "
            "if you trust them, load the model in Transformers and call save_pretrained."
        )
    with _opening(f"Cannot open {name}"):
        stated, _ = transformers.PreTrainedConfig.get_config_dict(folder, local_files_only=True)
        if {"auto_map", "quantization_config"} & stated.keys():
            raise EngineError("it needs code from outside Transformers, which is never run.")
        settings = {key: value for key, value in stated.items() if not _NAMES_FILES.search(key)}
        config = transformers.AutoConfig.for_model(**settings)
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, config=config, **_LOCAL)
        if not tokenizer.is_fast or len(tokenizer) <= len(tokenizer.all_special_ids):
            raise EngineError("it needs a tokenizer.json.")
        # Given the weights and no folder, Transformers opens no file that the settings name.
        network, loading = transformers.MODEL_FOR_SEQUENCE_CLASSIFICATION_MAPPING[
            type(config)
        ].from_pretrained(
            None,
            config=config,
            state_dict={key: array for file in files for key, array in load_file(file).items()},
            attn_implementation="eager",
            dtype=torch.float32,
            output_loading_info=True,
        )
    if loading["missing_keys"]:
        raise EngineError(
            f"{name} is not a trained text classifier: it lacks {min(loading['missing_keys'])}."
        )
    return tokenizer, network.eval()


def version(name: str, folder: Path) -> str:
    digests = []
    for path in [folder / "config.json", *_weight_files(folder)]:
        with path.open("rb") as file:
            digests.append(hashlib.file_digest(file, "sha256").digest())
    return version_of(name, *digests)


def languages_of(folder: Path) -> frozenset[str]:
    """Those that its model card lists; and English, since very short texts count as that."""
    listed: Any = []
    with suppress(EngineError), _opening("No card"):
        listed = (huggingface_hub.metadata_load(folder / "README.md") or {}).get("language", [])
    codes = {str(code).lower() for code in (listed if isinstance(listed, list) else [listed])}
    if codes <= {"multilingual", ENGLISH} and "multilingual" in codes:
        return KNOWN_LANGUAGES
    return KNOWN_LANGUAGES & {ENGLISH, *(code.partition("-")[0] for code in codes)}


def _weight_files(folder: Path) -> list[Path]:
    whole, shards = (sorted(folder.glob(pattern)) for pattern in _WEIGHTS)
    return whole or shards


@contextmanager
def _opening(failure: str) -> Iterator[None]:
    """Keeps Transformers quiet. A model's files can make it raise errors of any type."""
    logging = transformers.logging
    verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    except Exception as error:
        raise EngineError(f"{failure}: {' '.join(str(error).split())[:300]}") from error
    finally:
        logging.set_verbosity(verbosity)
        if had_bars:
            logging.enable_progress_bar()

"""Any Transformers text classifier, from the Hugging Face Hub or a folder, as an engine."""

import threading
from itertools import groupby
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from moodline.analyses import Column, Grid
from moodline.engines.classes import are_sentiments, class_columns
from moodline.engines.engine import Engine, Options, Request
from moodline.engines.hub_files import fetch, languages_of, open_model, version
from moodline.engines.scoring import TOP_SURETY, Numbers, sigmoid, softmax
from moodline.errors import EngineError
from moodline.labels import EMOTIONS, FINE_EMOTIONS, NEUTRAL, SPELLINGS

_LONGEST_WINDOW = 512
_BATCH_TOKENS = 4096
_PRESENT = 0.5
_GRADES = {
    "very negative": "negative", "1 star": "negative", "2 stars": "negative", "3 stars": NEUTRAL,
    "4 stars": "positive", "5 stars": "positive", "very positive": "positive",
}  # fmt: skip


class HubEngine(Engine):
    is_light = False

    def __init__(self, source: str | Path, options: Options) -> None:
        if options.device not in ("cpu", "cuda")[: 1 + torch.cuda.is_available()]:
            raise EngineError(f"PyTorch cannot use the device {options.device!r} here.")
        if options.threads:
            torch.set_num_threads(options.threads)
        folder = source if isinstance(source, Path) else fetch(source)
        self.name = source.name if isinstance(source, Path) else f"hf:{source}"
        self._tokenizer, network = open_model(folder, str(source))
        self._network, self._lock = network.to(options.device), threading.Lock()
        self.model = version(Path(source).name, folder)
        self.languages = languages_of(folder)

        config = network.config
        self._several = config.problem_type == "multi_label_classification"
        if not self._several and (config.num_labels == 1 or config.problem_type == "regression"):
            raise EngineError(f"{source} predicts numbers, not labels.")
        self._theirs = [str(name).strip().lower() for _, name in sorted(config.id2label.items())]
        ours = [(SPELLINGS | _GRADES).get(name, name) for name in self._theirs]
        self._classes = [*(name for name in EMOTIONS if name in ours)]
        self._classes += [name for name in dict.fromkeys(ours) if name not in EMOTIONS]
        self._as_ours = np.equal.outer(ours, self._classes)
        emotional = tuple(name for name in self._classes if name != NEUTRAL)
        self.labels = () if are_sentiments(self._classes) else emotional
        # RoBERTa's first two positions are not for tokens.
        positions = getattr(config, "max_position_embeddings", _LONGEST_WINDOW) - 2
        self._window = min(self._tokenizer.model_max_length, positions, _LONGEST_WINDOW)

    def answer(self, request: Request) -> dict[str, Column]:
        theirs = self._probabilities(request.texts)
        probabilities = (theirs @ self._as_ours).clip(max=1)
        if self._several and self.labels:
            present = probabilities >= _PRESENT
            emotional = np.not_equal(self._classes, NEUTRAL)
            top = probabilities[:, emotional].max(axis=1)
            confidence = np.maximum(top, 1 - top)
        else:
            probabilities /= probabilities.sum(axis=1, keepdims=True)
            present, confidence = _likeliest(probabilities), probabilities.max(axis=1)
        columns = class_columns(self._classes, self.labels, probabilities, present)
        columns["surety"] = (TOP_SURETY * confidence).round(2).tolist()
        if request.fine and set(FINE_EMOTIONS) <= set(self._theirs):
            shown = theirs >= _PRESENT if self._several else _likeliest(theirs)
            finer = np.where(shown, theirs.round(4), np.nan)
            places = list(map(self._theirs.index, FINE_EMOTIONS))
            columns["fine"] = Grid(FINE_EMOTIONS, finer[:, places], sparse=True)
        return columns

    def _probabilities(self, texts: list[str]) -> Numbers:
        """A long text is read whole, in windows, which count by their lengths."""
        encodable = [text.encode(errors="replace").decode() for text in texts]
        with self._lock:  # The tokenizer keeps its settings between calls.
            encoded = self._tokenizer(
                encodable, truncation=True, max_length=self._window, return_overflowing_tokens=True
            )
        windows = [ids or [0] for ids in encoded["input_ids"]]
        logits = self._logits(windows)
        chances = sigmoid(logits) if self._several else softmax(logits)
        owners, lengths = encoded["overflow_to_sample_mapping"], list(map(len, windows))
        sums = np.zeros((len(texts), chances.shape[1]))
        np.add.at(sums, owners, chances * np.c_[lengths])
        return np.asarray(sums / np.c_[np.bincount(owners, lengths)])

    @torch.inference_mode()
    def _logits(self, windows: list[list[int]]) -> Numbers:
        """Windows of equal length run together, so none is padded."""
        config = self._network.config
        logits = np.empty((len(windows), config.num_labels))
        in_order = sorted(range(len(windows)), key=lambda at: len(windows[at]))
        for length, group in groupby(in_order, key=lambda at: len(windows[at])):
            places = list(group)
            # Decoders that name no padding token refuse batches.
            size = 1 if getattr(config, "pad_token_id", None) is None else _BATCH_TOKENS // length
            for start in range(0, len(places), size):
                batch = places[start : start + size]
                ids = torch.tensor([windows[at] for at in batch], device=self._network.device)
                given = self._network(input_ids=ids, attention_mask=torch.ones_like(ids))
                logits[batch] = given.logits.cpu().numpy()
        return logits


def _likeliest(probabilities: Numbers) -> NDArray[np.bool_]:
    return np.asarray(np.eye(probabilities.shape[1], dtype=bool)[probabilities.argmax(axis=1)])

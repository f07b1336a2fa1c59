"""Running an ONNX model on token codes, on all cores."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, count, groupby
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from moodline.engines.engine import usable_cores
from moodline.errors import EngineError
from moodline.text.tokens import Codes, TokenCoder

Made = TypeVar("Made")

_PROVIDERS = {"cpu": "CPUExecutionProvider", "cuda": "CUDAExecutionProvider"}
_GPU_BATCH_TOKENS = 32_768


class Network:
    """Texts of one length run together, so none is padded and none affects another.

    Each run uses one core and runs go side by side. That beats splitting one run over cores,
    and leaves no thread alive between calls for a fork to lose.
    """

    def __init__(
        self,
        path: Path,
        coder: TokenCoder,
        batch_tokens: int,
        threads: int | None = None,
        device: str = "cpu",
    ) -> None:
        self._session = _open_session(path, device)
        self._coder = coder
        self._batch_tokens = batch_tokens if device == "cpu" else _GPU_BATCH_TOKENS
        self._threads = threads or usable_cores()

    def gives(self, output: str) -> bool:
        return any(given.name == output for given in self._session.get_outputs())

    def outputs(self, texts: Sequence[Codes]) -> NDArray[np.float64]:
        """A row of head outputs for each text."""
        return self.run(texts, salience=False)[0]

    def run(
        self, texts: Sequence[Codes], salience: bool
    ) -> tuple[NDArray[np.float64], list[NDArray[np.float32]]]:
        """The outputs and, on request, each token's guessed pull towards each emotion."""
        if not salience:
            return self.rows(texts, ["outputs"], lambda outputs: outputs).astype(float), []
        found = self.each(
            texts, ["outputs", "salience"], lambda a, b: zip(a, b[:, 1:-1], strict=True)
        )
        return np.array([row for row, _ in found], float), [pulls for _, pulls in found]

    def rows(
        self, texts: Sequence[Codes], names: list[str], make: Callable[..., NDArray[Any]]
    ) -> NDArray[Any]:
        """`each`, where `make` gives an array: the rows stay in one array, which is quicker."""
        parts, places = self._in_batches(texts, names, make)
        return np.concatenate(parts)[places]

    def each(
        self, texts: Sequence[Codes], names: list[str], make: Callable[..., Iterable[Made]]
    ) -> list[Made]:
        """One thing a text, which `make` makes from a batch of the model's named outputs."""
        parts, places = self._in_batches(texts, names, make)
        return list(map(list(chain.from_iterable(parts)).__getitem__, places))

    def _in_batches(
        self, texts: Sequence[Codes], names: list[str], make: Callable[..., Made]
    ) -> tuple[list[Made], list[int]]:
        """What each batch made, and where each text stands among all their rows."""

        def run_batch(batch: list[Codes]) -> Made:
            codes = self._coder.numbers(batch).reshape(len(batch), -1)
            return make(*self._session.run(names, {"codes": codes}))

        batches = self._batches(dict.fromkeys(texts))
        places = list(map(dict(zip(chain.from_iterable(batches), count())).__getitem__, texts))
        if min(self._threads, len(batches)) <= 1:
            return list(map(run_batch, batches)), places
        with ThreadPoolExecutor(self._threads) as pool:
            return list(pool.map(run_batch, batches)), places

    def _batches(self, texts: Iterable[Codes]) -> list[list[Codes]]:
        batches = []
        for length, group in groupby(sorted(texts, key=len, reverse=True), len):
            size, alike = max(1, self._batch_tokens // (length + 2)), list(group)
            batches += [alike[start : start + size] for start in range(0, len(alike), size)]
        return batches


def _open_session(path: Path, device: str) -> onnxruntime.InferenceSession:
    if device not in _PROVIDERS:
        raise EngineError(f"No device named {device!r}. Choose {' or '.join(_PROVIDERS)}.")
    provider = _PROVIDERS[device]
    if provider not in onnxruntime.get_available_providers():
        raise EngineError(
            "A GPU needs onnxruntime-gpu. Install it: "
            "pip uninstall -y onnxruntime && pip install onnxruntime-gpu"
        )
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # It keeps a plan for every batch shape that it meets.
    options.log_severity_level = 3
    try:
        session = onnxruntime.InferenceSession(path, options, providers=[provider])
    except Exception as error:  # ONNX Runtime's errors share no narrower base.
        raise EngineError(f"Cannot load {path}: {error}") from error
    if provider not in session.get_providers():
        raise EngineError("ONNX Runtime could not start CUDA. Check the driver, CUDA and cuDNN.")
    return session

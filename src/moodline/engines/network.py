"""Running an ONNX model on token codes, on all cores."""

import os
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from moodline.engines import heads
from moodline.errors import EngineError
from moodline.text.tokens import Codes, TokenCoder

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
        self._threads = threads or _usable_cores()

    def outputs(self, texts: Sequence[Codes]) -> NDArray[np.float64]:
        """A row of head outputs for each text."""
        return self.run(texts, salience=False)[0]

    def run(
        self, texts: Sequence[Codes], salience: bool
    ) -> tuple[NDArray[np.float64], list[NDArray[np.float32]]]:
        """The outputs and, on request, each token's guessed pull towards each emotion."""
        distinct = list(dict.fromkeys(texts))
        outputs = np.empty((len(distinct), heads.WIDTH))
        saliences: dict[Codes, NDArray[np.float32]] = {}

        def run_batch(rows: list[int]) -> None:
            batch = [distinct[row] for row in rows]
            codes = self._coder.numbers(batch).reshape(len(batch), -1)
            outputs[rows], pulls = self._session.run(["outputs", "salience"], {"codes": codes})
            if salience:
                saliences.update(zip(batch, pulls[:, 1:-1], strict=True))

        batches = self._batches(distinct)
        if min(self._threads, len(batches)) <= 1:
            for batch in batches:
                run_batch(batch)
        else:
            with ThreadPoolExecutor(self._threads) as pool:
                list(pool.map(run_batch, batches))
        if len(distinct) < len(texts):
            row_of = {codes: row for row, codes in enumerate(distinct)}
            outputs = outputs[[row_of[codes] for codes in texts]]
        return outputs, [saliences[codes] for codes in texts] if salience else []

    def _batches(self, texts: Sequence[Codes]) -> list[list[int]]:
        by_length = defaultdict(list)
        for row, codes in enumerate(texts):
            by_length[len(codes) + 2].append(row)
        batches = []
        for length, rows in sorted(by_length.items(), reverse=True):
            size = max(1, self._batch_tokens // length)
            batches += [rows[start : start + size] for start in range(0, len(rows), size)]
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


def _usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1

"""From a trained network to a calibrated model folder."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path

import msgspec
import numpy as np

from moodline.engines import heads, model_folder, scoring
from moodline.engines.model_folder import Calibration, Settings
from moodline.engines.network import Network
from moodline.engines.scoring import Numbers
from moodline.learning.metrics import label_scores
from moodline.text.passages import LONGEST_WHOLE_TEXT
from moodline.text.tokens import Codes, TokenCoder, UnigramCoder
from moodline.tuning.graph import Graph
from recipes.calibrate import EMOTION_SETS, SENTIMENT_SETS, DevSet, calibrate, emotion_f1
from recipes.salience import fit_probe
from recipes.training_data import TrainingData

log = logging.getLogger(__name__)

_SCALE_TEXTS, _PROBE_TEXTS = 700, 700


def package(
    name: str,
    graph_of: Callable[[Sequence[Codes]], Graph],
    coder: TokenCoder,
    batch_tokens: int,
    data: TrainingData,
    folder: Path,
    languages: Sequence[str] = ("en",),
) -> Calibration:
    """Quantise, fit the evidence probe, calibrate, and write all of it into `folder`."""
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / model_folder.NETWORK_FILE
    examples = [one for one in data.typical() if len(coder.codes(one.text)) <= LONGEST_WHOLE_TEXT]
    graph = graph_of([coder.codes(example.text) for example in examples[:_SCALE_TEXTS]])

    graph.save(path)
    felt = [example.text for example in examples if example.target[heads.EMOTION].any()]
    graph.save(path, fit_probe(Network(path, coder, batch_tokens), coder, felt[:_PROBE_TEXTS]))

    dev = dev_sets(Network(path, coder, batch_tokens).outputs, coder, data)
    calibration = calibrate(dev)
    log.info("%s on dev, int8: %s", name, dev_scores(dev, calibration))
    fitted = msgspec.json.encode([calibration, coder.alike])
    version = model_folder.version_of(name, path.read_bytes(), fitted)
    scores = list(coder.scores) if isinstance(coder, UnigramCoder) else []
    settings = Settings(
        model_folder.FORMAT, name, version, batch_tokens, calibration, coder.alike, scores,
        list(languages),
    )  # fmt: skip
    (folder / model_folder.VOCABULARY_FILE).write_text("\n".join(coder.vocabulary) + "\n", "utf-8")
    (folder / model_folder.SETTINGS_FILE).write_bytes(msgspec.json.encode(settings) + b"\n")
    return calibration


def dev_sets(
    outputs_of: Callable[[Sequence[Codes]], Numbers], coder: TokenCoder, data: TrainingData
) -> dict[str, DevSet]:
    return {
        name: DevSet(
            outputs_of([coder.codes(example.text)[:LONGEST_WHOLE_TEXT] for example in examples]),
            np.array([example.target for example in examples], float),
            np.array([example.weight > 0 for example in examples]),
        )
        for name, examples in data.dev.items()
    }


def dev_scores(dev: dict[str, DevSet], calibration: Calibration) -> dict[str, float]:
    """The figures by which models are chosen."""
    dev = {
        name: one._replace(outputs=scoring.to_scores(one.outputs, calibration))
        for name, one in dev.items()
    }
    scores = {}
    for name in EMOTION_SETS:
        f1 = emotion_f1(dev[name], np.array(calibration.thresholds))
        scores[f"{name} F1"], scores[f"{name} leading F1"] = f1
    fine, true = (part[:, heads.FINE] for part in dev["goemotions"][:2])
    scores["fine F1"] = label_scores(true > 0, fine >= calibration.fine_thresholds)[2].mean()
    for name in SENTIMENT_SETS:
        given, true = (
            np.eye(3, dtype=bool)[p[:, heads.SENTIMENT].argmax(1)] for p in dev[name][:2]
        )
        scores[f"{name} recall"] = label_scores(true, given)[1].mean()
        scores[f"{name} accuracy"] = (true & given).sum() / len(true)
    return {name: round(float(value), 3) for name, value in scores.items()}

"""One tool's speed, in a process of its own: `python -m benchmarks.contenders NAME FILE BATCH`.

It prints the texts a second, from text in to results out. Loading and a warm-up are not counted.
"""

import json
import os
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

Analyser = Callable[[list[str]], Any]

_WARM_UP = ["An invented post, to warm up on.", "Una frase inventada para empezar"] * 4


def _moodline(engine: str, batch: int) -> Analyser:
    import moodline

    return lambda texts: moodline.analyze(texts, engine=engine)


def _pipeline(model: str, order: str, batch: int) -> Analyser:
    """The head is untrained, which costs the same as a trained one."""
    from transformers import logging, pipeline

    logging.set_verbosity_error()
    classify = pipeline("text-classification", f"FacebookAI/{model}", device="cpu")
    return lambda texts: classify(sorted(texts, key=len) if order else texts, batch_size=batch)


def _minilm(_: str, batch: int) -> Analyser:
    """The stock dynamic-int8 export, in length-sorted batches, with no head."""
    import numpy as np
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(hf_hub_download("Xenova/all-MiniLM-L6-v2", "tokenizer.json"))
    tokenizer.no_padding()
    path = hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model_quantized.onnx")
    session = onnxruntime.InferenceSession(path)

    def embed(texts: list[str]) -> None:
        encoded = sorted((one.ids for one in tokenizer.encode_batch(texts)), key=len)
        for start in range(0, len(encoded), batch):
            part = encoded[start : start + batch]
            ids = np.array([one + [0] * (len(part[-1]) - len(one)) for one in part])
            masks = {"attention_mask": (ids > 0).astype(int), "token_type_ids": ids * 0}
            session.run(None, {"input_ids": ids, **masks})[0].mean(axis=1)

    return embed


def _vader(_: str, batch: int) -> Analyser:
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    analyser = SentimentIntensityAnalyzer()
    return lambda texts: [analyser.polarity_scores(text) for text in texts]


def _textblob(_: str, batch: int) -> Analyser:
    from textblob import TextBlob

    return lambda texts: [TextBlob(text).sentiment for text in texts]


def _nrclex(_: str, batch: int) -> Analyser:
    from benchmarks.peers import Labelled, Problem, Task, nrclex

    return lambda texts: nrclex(Problem(Task.EMOTION, texts, Labelled([], []), True))


def _tf_idf(training_file: str, batch: int) -> Analyser:
    from benchmarks.peers import Labelled, fitted_tf_idf
    from moodline.labels import SENTIMENTS

    return fitted_tf_idf(Labelled(*json.loads(Path(training_file).read_text("utf-8"))), SENTIMENTS)


_CONTENDERS = {
    "moodline": _moodline,
    "roberta": partial(_pipeline, "roberta-base"),
    "xlm": partial(_pipeline, "xlm-roberta-base"),
    "minilm": _minilm,
    "vader": _vader,
    "textblob": _textblob,
    "nrclex": _nrclex,
    "tf-idf": _tf_idf,
}


def main(contender: str, path: str, batch: str, cores: str = "") -> None:
    if cores:
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: int(cores)])
    name, _, variant = contender.partition(":")
    analyse = _CONTENDERS[name](variant, int(batch))
    texts = json.loads(Path(path).read_text("utf-8"))
    if len(texts) > 1:
        analyse(_WARM_UP)
    started = time.perf_counter()
    analyse(texts)
    print(len(texts) / (time.perf_counter() - started))


if __name__ == "__main__":
    main(*sys.argv[1:])

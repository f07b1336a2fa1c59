"""Tags, lemmas, dependencies and names for English posts, from the one shipped pipeline."""

import hashlib
import os
import re
import threading
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from pathlib import Path

import msgspec
import numpy as np
from spacy.parts_of_speech import IDS as UNIVERSAL_TAGS  # type: ignore[import-not-found]
from spacy.tokens import Doc
from thinc.api import NumpyOps
from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped, unused-ignore]

from moodline.language.parser_lemmas import Lemmas
from moodline.language.parser_network import load_weights, untrained_pipeline
from moodline.language.parser_words import FACE, HANDLE, LINK

WEIGHTS = Path(__file__).with_name("parser_weights")

_BATCH_TOKENS = 2000
_PIECE = re.compile(r".{1,3000}\Z|.{1,3000}(?:[.!?]\s|\n)|.{1,3000}\s|.{1,3000}", re.DOTALL)
_MOST_STRINGS = 250_000
_NO_STATES = np.zeros(0)
_FIXED_TAGS = {FACE: "SYM NFP", HANDLE: "PROPN NNP", " ": "SPACE _SP", "\n": "SPACE _SP"}


class Parser:
    """The pipeline in a folder. It is for one thread at a time; `parse` is for any."""

    def __init__(self, folder: Path = WEIGHTS) -> None:
        self._nlp = untrained_pipeline(folder)
        load_weights(self._nlp, folder)
        # NumPy's matrix products are over twice as quick as those of spaCy's own BLIS.
        operations = NumpyOps(use_blis=False)
        for _, component in self._nlp.pipeline:
            for layer in component.model.walk():  # type: ignore[attr-defined]
                layer.ops = operations
        self._thread_pools = ThreadpoolController()
        self._lemmas = msgspec.json.decode((folder / "lemmas.json").read_bytes(), type=Lemmas)
        self._readings: dict[tuple[int, int], tuple[int, int, int]] = {}

    def is_full(self) -> bool:
        """spaCy keeps every word that it meets, so an endless stream needs new pipelines."""
        return len(self._nlp.vocab.strings) > _MOST_STRINGS

    def parse(self, texts: Sequence[str], tags_only: bool = False) -> list[Doc]:
        pieces = [_PIECE.findall(_encodable(text)) or [""] for text in texts]
        docs = self._parsed([piece for parts in pieces for piece in parts], tags_only)
        with self._thread_pools.limit(limits=1, user_api="blas"):
            return [_joined(list(islice(docs, len(parts)))) for parts in pieces]

    def _parsed(self, texts: list[str], tags_only: bool) -> Iterator[Doc]:
        batch: list[Doc] = []
        tokens = 0
        for left, text in enumerate(texts, 1 - len(texts)):
            batch.append(self._nlp.tokenizer(text))
            tokens += len(batch[-1])
            if tokens >= _BATCH_TOKENS or not left:
                self._annotate([doc for doc in batch if doc], tags_only)
                yield from batch
                batch, tokens = [], 0

    def _annotate(self, docs: list[Doc], tags_only: bool) -> None:
        if not docs:
            return
        for _, component in self._nlp.pipeline[: 2 if tags_only else None]:
            component.set_annotations(docs, component.predict(docs))  # type: ignore[attr-defined]
        readings = self._readings
        for doc in docs:
            doc.tensor = _NO_STATES
            for token in doc:
                key = token.orth, token.tag
                if key not in readings:
                    readings[key] = self._reading(token.text, token.norm_, token.tag_)
                token.pos, token.tag, token.lemma = readings[key]

    def _reading(self, text: str, norm: str, both_tags: str) -> tuple[int, int, int]:
        universal, penn = _FIXED_TAGS.get(norm, both_tags).split()
        lemma = text.lower() if norm in (FACE, HANDLE, LINK) else self._lemmas.of(norm, penn)
        strings = self._nlp.vocab.strings
        return UNIVERSAL_TAGS[universal], strings.add(penn), strings.add(lemma)


def _joined(docs: list[Doc]) -> Doc:
    if len(docs) == 1:
        return docs[0]
    return Doc.from_docs(docs, ensure_whitespace=False, exclude=["tensor"])  # type: ignore[call-arg]


def _encodable(text: str) -> str:
    """Half of a surrogate pair, as a cut-off export leaves, becomes one "?"."""
    return text if text.isascii() else text.encode(errors="replace").decode()


_shipped = cache(Parser)
_lock = threading.Lock()
if hasattr(os, "register_at_fork"):
    # A fork waits for a parse to end, so that the child has a whole pipeline and a free lock.
    os.register_at_fork(
        before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
    )


def parse(texts: Sequence[str], *, tags_only: bool = False) -> list[Doc]:
    """A Doc for each text, with offsets into it as given.

    Dependencies are Universal Dependencies and lemmas are in lower case. `tags_only` leaves out
    sentences, dependencies and names, which is quicker.
    """
    if not texts:
        return []
    with _lock:
        if _shipped().is_full():
            _shipped.cache_clear()
        return _shipped().parse(texts, tags_only)


@cache
def parser_version() -> str:
    """Changes whenever the shipped weights do."""
    files = sorted(path for path in WEIGHTS.rglob("*") if path.is_file())
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()[:8]

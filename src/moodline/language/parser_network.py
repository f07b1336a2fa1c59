"""The parser's spaCy pipeline, untrained. It is built here, so that loading runs no config."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from spacy.attrs import NORM, SUFFIX  # type: ignore[import-not-found]
from spacy.lang.en import English
from spacy.language import Language
from spacy.vectors import Vectors  # type: ignore[import-not-found]
from spacy.vocab import create_vocab

from moodline.language.parser_words import Words, normal_form

_WIDTH = 96
_SHARED = {"@architectures": "spacy.Tok2VecListener.v1", "width": _WIDTH, "upstream": "*"}
_TOK2VEC = {
    "@architectures": "spacy.Tok2Vec.v2",
    "embed": {
        "@architectures": "spacy.MultiHashEmbed.v2",
        "width": _WIDTH,
        "attrs": ["NORM", "PREFIX", "SUFFIX", "SHAPE"],
        "rows": [4000, 300, 1500, 500],
        "include_static_vectors": True,
    },
    "encode": {
        "@architectures": "spacy.MaxoutWindowEncoder.v2",
        "width": _WIDTH,
        "depth": 4,
        "window_size": 1,
        "maxout_pieces": 3,
    },
}


def blank_pipeline(known_words: frozenset[str]) -> Language:
    """Only the tokeniser. A stretched word is respelled as one of `known_words`."""
    vocab: Any = create_vocab("en", English.Defaults)
    vocab.lex_attr_getters[NORM] = partial(normal_form, known=known_words)
    vocab.lex_attr_getters[SUFFIX] = lambda word: word[-3:].lower()
    return English(vocab, create_tokenizer=lambda _: Words(vocab))


def untrained_pipeline(folder: Path) -> Language:
    """One small encoder that the tagger, the parser and the finder of names all read.

    The tagger's labels join a universal tag and a Penn tag, as in `AUX VBZ`.
    """
    words = (folder / "words.txt").read_text("utf-8").split()
    nlp = blank_pipeline(frozenset(words))
    vectors = np.load(folder / "vectors.npy").astype(np.float32)
    nlp.vocab.vectors = Vectors(strings=nlp.vocab.strings, data=vectors, keys=words, attr="NORM")
    nlp.add_pipe("tok2vec", config={"model": _TOK2VEC})
    tagger = {"@architectures": "spacy.Tagger.v2", "tok2vec": _SHARED}
    nlp.add_pipe("tagger", config={"model": tagger, "label_smoothing": 0.05})
    nlp.add_pipe("parser", config={"model": _transitions("parser", 96)})
    nlp.add_pipe("ner", config={"model": _transitions("ner", 32)})
    return nlp


def save_weights(nlp: Language, folder: Path) -> None:
    for name, component in nlp.components:
        component.to_disk(folder / name, exclude=["vocab"])  # type: ignore[attr-defined]


def load_weights(nlp: Language, folder: Path) -> None:
    for name, component in nlp.components:
        component.from_disk(folder / name, exclude=["vocab"])  # type: ignore[attr-defined]
        for label in getattr(component, "labels", ()):
            nlp.vocab.strings.add(label)


def _transitions(kind: str, width: int) -> dict[str, Any]:
    return {
        "@architectures": "spacy.TransitionBasedParser.v2",
        "state_type": kind,
        "extra_state_tokens": False,
        "hidden_width": width,
        "maxout_pieces": 2,
        "use_upper": True,
        "tok2vec": _SHARED,
    }

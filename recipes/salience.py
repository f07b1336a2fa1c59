"""Fitting the probe that guesses, from a token's state, what deleting its word would do."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import Ridge

from moodline.engines import heads
from moodline.engines.evidence import words_of
from moodline.engines.network import Network
from moodline.text.tokens import TokenCoder

_LIKELY_LOG_ODDS = -0.7


def fit_probe(network: Network, coder: TokenCoder, texts: Sequence[str]) -> NDArray[np.float32]:
    """States × emotions."""
    codes = list(map(coder.codes, texts))
    outputs = network.outputs(codes)
    states = network.each(codes, ["states"], lambda states: states[:, 1:-1])
    owners, features, shortened = [], [], []
    for at, text in enumerate(texts):
        words = words_of(text, coder.spans(text))
        for word, (first, stop) in enumerate(pairwise(words.edges)):
            owners.append(at)
            features.append(states[at][first:stop].sum(axis=0))
            shortened.append(words.without(word, codes[at]))
    before = outputs[owners, heads.EMOTION]
    # The root keeps one huge fall from outweighing the order of all the others.
    falls = np.sqrt((before - network.outputs(shortened)[:, heads.EMOTION]).clip(min=0))
    columns = [
        Ridge(30, fit_intercept=False).fit(np.array(features)[likely], fall[likely]).coef_
        for likely, fall in zip(before.T > _LIKELY_LOG_ODDS, falls.T, strict=True)
    ]
    return np.column_stack(columns).astype(np.float32)

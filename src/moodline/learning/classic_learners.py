"""scikit-learn's three learners, each fitted and turned into the arrays that its engine reads."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.ensemble import RandomForestClassifier
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from moodline.engines.classic import Arrays, Places, Presence
from moodline.engines.svm import unit_length
from moodline.engines.tree import LEAF

Fitted = tuple[Places, Arrays]
"""The columns of the terms that a model uses, and its arrays over those alone."""

_SVM_COST = 1.0
_BITS_TO_KEEP_A_LEAF = 3
_TREES, _LEAST_IN_LEAF = 100, 2
_PRIOR_TEXTS = 0.5


def _svm(presence: Presence, terms: int, targets: Places, seed: int) -> Fitted:
    learner = LinearSVC(C=_SVM_COST, class_weight="balanced", max_iter=10_000, random_state=seed)
    learner.fit(_matrix(presence, terms, unit_length(presence)), targets)
    weights, bias = learner.coef_.T, learner.intercept_
    if len(bias) == 1:  # Two classes share one margin.
        weights, bias = np.c_[-weights, weights], np.r_[-bias, bias]
    return np.arange(terms), {"weights": weights.astype(np.float16), "bias": bias}


def _tree(presence: Presence, terms: int, targets: Places, seed: int) -> Fitted:
    learner = DecisionTreeClassifier(
        criterion="entropy", ccp_alpha=_BITS_TO_KEEP_A_LEAF / len(targets), random_state=seed
    )
    return tree_arrays([learner.fit(_matrix(presence, terms), targets).tree_])


def _forest(presence: Presence, terms: int, targets: Places, seed: int) -> Fitted:
    learner = RandomForestClassifier(_TREES, min_samples_leaf=_LEAST_IN_LEAF, random_state=seed)
    learner.fit(_matrix(presence, terms), targets)
    return tree_arrays([one.tree_ for one in learner.estimators_])


def _matrix(presence: Presence, terms: int, values: Any = None) -> Any:
    values = np.ones(len(presence.rows)) if values is None else values
    return csr_matrix((values, (presence.rows, presence.columns)), (presence.length, terms))


def tree_arrays(trees: Sequence[Any]) -> Fitted:
    """scikit-learn numbers nodes depth first, with the branch for an absent term first."""
    sizes = [tree.node_count for tree in trees]
    roots = np.cumsum(sizes) - sizes
    asked = np.concatenate([tree.feature for tree in trees])
    used = np.unique(asked[asked >= 0])
    present = np.concatenate([tree.children_right for tree in trees]) + roots.repeat(sizes)
    counts = np.vstack([tree.value[:, 0] * np.c_[tree.weighted_n_node_samples] for tree in trees])
    counts += _PRIOR_TEXTS / counts.shape[1]
    shares = (counts / counts.sum(axis=1, keepdims=True)).round(3).clip(min=0.001)
    return used, {
        "roots": roots.astype(np.int32),
        "term": np.where(asked >= 0, np.searchsorted(used, asked), LEAF).astype(np.int32),
        "present": np.where(asked >= 0, present, LEAF).astype(np.int32),
        "shares": shares.astype(np.float16),
    }


LEARNERS: dict[str, Callable[[Presence, int, Places, int], Fitted]] = {
    "svm": _svm,
    "tree": _tree,
    "forest": _forest,
}

"""scikit-learn's three learners, each fitted and turned into the arrays that its engine reads."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.ensemble import RandomForestClassifier
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from moodline.engines.papers.classic import Arrays, Places, Presence
from moodline.engines.papers.svm import unit_length
from moodline.engines.papers.tree import LEAF

Fitted = tuple[Places, Arrays]
"""The columns of the terms that a model uses, and its arrays over those alone."""

_MANY_TEXTS = 10_000
_BITS_TO_KEEP_A_LEAF = 5
_TREES, _SHARE_OF_TERMS = 60, 0.05
_LEAST_IN_LEAF, _MOST_LEAVES = 3, 2000
_PRIOR_TEXTS = 0.5


def _svm(presence: Presence, terms: int, targets: Places, seed: int) -> Fitted:
    # Among many texts a few words decide, which L1 finds. Among few, every word must help.
    penalty = "l1" if len(targets) >= _MANY_TEXTS else "l2"
    learner = LinearSVC(
        penalty, tol=1e-3, class_weight="balanced", max_iter=10_000, random_state=seed
    )
    learner.fit(_matrix(presence, terms, unit_length(presence)), targets)
    weights, bias = learner.coef_.T, learner.intercept_
    if len(bias) == 1:  # Two classes share one margin.
        weights, bias = np.c_[-weights, weights], np.r_[-bias, bias]
    return np.arange(terms), {"weights": weights.astype(np.float16), "bias": bias}


def _tree(presence: Presence, terms: int, targets: Places, seed: int) -> Fitted:
    learner = DecisionTreeClassifier(
        criterion="entropy",
        class_weight=_half_balanced(targets),
        ccp_alpha=_BITS_TO_KEEP_A_LEAF / len(targets),
        random_state=seed,
    )
    return tree_arrays([learner.fit(_matrix(presence, terms), targets).tree_])


def _forest(presence: Presence, terms: int, targets: Places, seed: int) -> Fitted:
    learner = RandomForestClassifier(
        _TREES,
        max_features=_SHARE_OF_TERMS,
        min_samples_leaf=max(_LEAST_IN_LEAF, len(targets) // _MOST_LEAVES),
        class_weight=_half_balanced(targets),
        random_state=seed,
    )
    learner.fit(_matrix(presence, terms), targets)
    return tree_arrays([one.tree_ for one in learner.estimators_])


def _half_balanced(targets: Places) -> dict[int, float]:
    """Class weights halfway to balance, which keep accuracy without giving up on rare classes."""
    weights = np.bincount(targets) ** -0.5
    return dict(enumerate((weights / weights[targets].mean()).tolist()))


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

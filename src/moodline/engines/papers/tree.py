"""`tree`: a pruned decision tree on word stems. `forest` walks many such trees."""

from collections.abc import Iterator

import numpy as np

from moodline.engines.papers.classic import Arrays, ClassicEngine, Classifier, Places, Presence
from moodline.engines.scoring import Numbers

LEAF = -1
_CELLS_AT_ONCE = 2**22


class Trees(Classifier):
    """Nodes in depth-first order, tree after tree, with the first of each in `roots`.

    A node asks whether a text has its `term`. If so the text goes to the node `present`, and if
    not to the next node. `shares` is nodes × classes: the mix of the training texts that got there.
    """

    def __init__(self, arrays: Arrays, terms: int, classes: int) -> None:
        self._roots, self._term, self._present = (
            arrays[name].astype(np.intp).ravel() for name in ("roots", "term", "present")
        )
        nodes = len(self._term)
        self._shares = arrays["shares"].astype(float).reshape(nodes, classes)
        asking = np.flatnonzero(self._term != LEAF)
        # Every step goes forward, so every walk ends.
        if not (
            len(self._present) == nodes
            and _within(self._term, LEAF, terms)
            and _within(self._present[asking], asking + 2, nodes)
            and _within(self._roots, 0, nodes)
            and len(self._roots) > 0
            and (self._shares > 0).all()
        ):
            raise ValueError("its nodes do not make trees")

        # On sparse text, a tree is mostly one long run of "absent" from its root. A walk skips to
        # the first node of that run which asks for one of the text's terms.
        leaves = np.flatnonzero(self._term == LEAF)
        self._run_ends = leaves[np.searchsorted(leaves, self._roots)]
        self._first_asked = np.tile(self._run_ends, (terms, 1))
        for tree, (root, end) in enumerate(zip(self._roots, self._run_ends, strict=True)):
            self._first_asked[self._term[root:end], tree] = np.arange(root, end)

    def logits(self, presence: Presence) -> Numbers:
        shares = np.empty((presence.length, self._shares.shape[1]))
        for rows, _, part in self._parts(presence):
            shares[rows] = self._shares[self._walk(part)].mean(axis=1)
        return np.log(shares)

    def pulls(self, presence: Presence, chosen: Places) -> Numbers:
        """The rise in the class's share at the nodes that found the term, averaged over trees."""
        pulls = np.zeros(len(presence.rows))
        for rows, marks, part in self._parts(presence):
            turns: list[tuple[Places, Places]] = []
            self._walk(part, turns)
            rises = np.zeros((part.length, len(self._first_asked)))
            for texts, nodes in turns:
                wanted = chosen[rows][texts]
                rise = self._shares[self._present[nodes], wanted] - self._shares[nodes, wanted]
                np.add.at(rises, (texts, self._term[nodes]), rise)
            pulls[marks] = rises[part.rows, part.columns] / len(self._roots)
        return pulls

    def _parts(self, presence: Presence) -> Iterator[tuple[slice, slice, Presence]]:
        """As many texts at a time as fit a small dense table, after their rows and marks."""
        size = max(1, _CELLS_AT_ONCE // (len(self._first_asked) + 1))
        for start in range(0, presence.length, size):
            stop = min(start + size, presence.length)
            marks = slice(*np.searchsorted(presence.rows, [start, stop]))
            part = Presence(presence.rows[marks] - start, presence.columns[marks], stop - start)
            yield slice(start, stop), marks, part

    def _walk(self, presence: Presence, turns: list[tuple[Places, Places]] | None = None) -> Places:
        """Texts × trees: the leaves reached. `turns` gets the texts and nodes that found a term."""
        has = np.zeros((presence.length, len(self._first_asked)), bool)
        has[presence.rows, presence.columns] = True
        reached = np.tile(self._run_ends, (presence.length, 1))
        marked, starts = np.unique(presence.rows, return_index=True)
        reached[marked] = np.minimum.reduceat(self._first_asked[presence.columns], starts)

        walks, nodes = np.arange(reached.size), reached.ravel()
        while (going := self._term[nodes] != LEAF).any():
            walks, nodes = walks[going], nodes[going]
            texts = walks // len(self._roots)
            found = has[texts, self._term[nodes]]
            if turns is not None:
                turns.append((texts[found], nodes[found]))
            nodes = np.where(found, self._present[nodes], nodes + 1)
            reached.ravel()[walks] = nodes
        return reached


def _within(values: Places, lowest: int | Places, limit: int) -> bool:
    return bool(((values >= lowest) & (values < limit)).all())


class TreeEngine(ClassicEngine):
    classifier_type = Trees

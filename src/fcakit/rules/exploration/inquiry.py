"""The canonical basis one implication at a time, while the examples grow."""

import numpy as np

from fcakit.compiled.types import Words
from fcakit.core.context import Context
from fcakit.core.sets import Sets, joined
from fcakit.mining.problem import Problem
from fcakit.rules.bases.extents import (
    Extents,
    count_each,
    zeros,
)
from fcakit.rules.bases.pseudo_intents import intent_stack, search_step
from fcakit.rules.bases.tree import (
    DEPTH,
    VISITED,
    Tree,
)
from fcakit.rules.bases.walk import ImplicationBuffer, walk
from fcakit.rules.implication import Implication
from fcakit.rules.implications import Implications
from fcakit.rules.limits import exploration_guard


class Inquiry:
    """The search for pseudo-intents in the given order, which stops before it relies on one."""

    def __init__(self, examples: Context, background: Implications, force: bool) -> None:
        self._force = force
        self._use(examples)
        exploration_guard(self._problem, force).look()
        self._path = intent_stack(self._extents, background, 0, examples.shape[1])
        self._parts = walk(self._problem, self._extents, self._advance, "", None, False)

    def accept(self) -> None:
        """Let the search rely on the implication that it stopped at."""
        self._path.granted[0] = 1

    def add(self, rows: Sets) -> None:
        """Go on with more examples, which obey all that was accepted."""
        old = self.examples
        self._use(Context(joined([old._rows, rows], rows.width), None, old._attribute_labels))

    def _use(self, examples: Context) -> None:
        self.examples = examples
        self._problem = Problem.plan(examples, 0, "given")
        self._extents = Extents.frequent(self._problem, growing=True)

    def next(self) -> Implication | None:
        """The first implication that is not accepted yet."""
        granted, guard = self._path.granted, None
        granted[0] = max(0, granted[0])
        for part in self._parts:
            if granted[0] < 0:
                return Implications(part.columns(self._problem.context._attribute_labels))[-1]
            # A guard for each question, so that the time which the expert takes does not count.
            guard = guard or exploration_guard(self._problem, self._force)
            guard.update(self._visited)
        return None

    def _advance(self, _: Extents, tree: Tree, found: ImplicationBuffer, tables: Words) -> None:
        if not self._extents.ends[2]:  # new examples: find the extents along the path again
            count_each(self._extents, np.array([1, tree.state[DEPTH] + 1]), tree.added, zeros(1))
        search_step(self._path, self._extents, tree, found, tables)
        self._visited = int(tree.state[VISITED])

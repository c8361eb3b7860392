"""The canonical basis of Guigues and Duquenne (1986), at once or one implication at a time."""

from collections.abc import Generator
from contextlib import closing
from functools import partial

import numpy as np

from fcakit.compiled.types import Words
from fcakit.core.context import Context
from fcakit.core.errors import InputError
from fcakit.core.sets import Sets, joined
from fcakit.mining.guard import Guard
from fcakit.mining.problem import Problem
from fcakit.rules.bases.extents import (
    Extents,
    count_each,
    zeros,
)
from fcakit.rules.bases.minimal_cover import minimal_cover
from fcakit.rules.bases.pseudo_intents import intent_stack, search_step
from fcakit.rules.bases.tree import (
    DEPTH,
    VISITED,
    Tree,
)
from fcakit.rules.bases.walk import ImplicationBuffer, plan, walk
from fcakit.rules.columns import FoundImplications
from fcakit.rules.implication import Implication, SomeImplications
from fcakit.rules.implications import Implications
from fcakit.rules.limits import exploration_guard, guard_of, longest_premise

_ALL = 1 << 62


def canonical_basis(
    context: Context | Implications,
    min_support: int = 0,
    *,
    min_frequency: float = 0.0,
    background: SomeImplications | None = None,
    max_length: int | None = None,
    progress: bool | None = None,
    force: bool = False,
) -> Implications:
    """The Duquenne–Guigues basis: the fewest implications from which all that hold follow.

    :param context: the context; or `Implications`, for the fewest that say the same.
    :param min_support: keep implications whose premise at least this many objects have. These
        entail every implication with that support.
    :param min_frequency: the same as a fraction of the objects.
    :param background: implications that are known to hold. The result is the least to add to them.
    :param max_length: keep premises of up to this many attributes, which shortens the search.
        A premise here holds all that its parts imply; for the shortest, see `proper_premises`.
    :param progress: whether a long run shows a bar; by default, only on a terminal.
    :param force: go on even if the search looks too large or too long.
    :return: an implication for each pseudo-intent, the best supported first.
    :raises TooManyConceptsError: within seconds, if the search is hopeless.

    >>> fcakit.canonical_basis(fcakit.read("examples/animals.csv"), min_support=2)
    3 implications
    has feathers → lays eggs (3 objects)
    flies, lays eggs → has feathers (2 objects)
    swims, has fur → hunts (2 objects)
    """
    longest = longest_premise(max_length)
    if isinstance(context, Implications):
        if min_support or min_frequency or background is not None:
            raise InputError("a minimum support or a background needs a context, not implications")
        basis = minimal_cover(context)
        return basis[basis._columns.premises.sizes <= longest]
    problem = plan(context, min_support, min_frequency)
    known = None if background is None else Implications(background, context.attributes)
    if known is not None:
        known._require_valid(context)

    def trial(support: int, guard: Guard) -> int:
        return len(_basis(plan(context, support), known, longest, guard, False).supports)

    guard = guard_of(problem, trial, "implication", force, longest=longest)
    found = _basis(problem, known, longest, guard, progress)
    return Implications(found.best_first(context._attribute_labels))


def _basis(
    problem: Problem,
    background: Implications | None,
    longest: int,
    guard: Guard,
    progress: bool | None,
) -> FoundImplications:
    with closing(pseudo_intents(problem, background, longest, guard, progress)) as parts:
        return FoundImplications.joined(list(parts))


def pseudo_intents(
    problem: Problem,
    background: Implications | None,
    longest: int,
    guard: Guard,
    progress: bool | None,
) -> Generator[FoundImplications, None, None]:
    """The canonical basis in parts, in lectic order."""
    extents = Extents.frequent(problem)
    step = partial(search_step, intent_stack(extents, background, _ALL, longest))
    return walk(problem, extents, step, "implication", guard, progress)


class Inquiry:
    """The same search in the given order, which stops before it relies on an implication."""

    def __init__(self, examples: Context, background: Implications, force: bool) -> None:
        self._force = force
        self._use(examples)
        exploration_guard(self._problem, force).look()
        self._path = intent_stack(self._extents, background, 0, _ALL)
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

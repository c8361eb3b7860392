"""The canonical basis of Guigues and Duquenne (1986)."""

from collections.abc import Generator
from contextlib import closing
from functools import partial

from fcakit.core.context import Context
from fcakit.core.errors import InputError
from fcakit.mining.guard import Guard
from fcakit.mining.problem import Problem
from fcakit.rules.bases.extents import (
    Extents,
)
from fcakit.rules.bases.minimal_cover import minimal_cover
from fcakit.rules.bases.pseudo_intents import intent_stack, search_step
from fcakit.rules.bases.walk import plan, walk
from fcakit.rules.columns import FoundImplications
from fcakit.rules.implication import SomeImplications
from fcakit.rules.implications import Implications
from fcakit.rules.limits import guard_of, longest_premise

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

"""De Fréin's Problem 1: the fewest concepts that cover each cross once."""

import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from itertools import islice
from threading import Thread
from typing import Any

import numpy as np

from fcakit.compiled.types import Indices
from fcakit.core.context import Context
from fcakit.core.errors import InputError
from fcakit.core.inclusion import distinct
from fcakit.core.sets import Sets, batches_of, joined
from fcakit.factors.coverage.counts import Coverage
from fcakit.factors.coverage.families import BATCH
from fcakit.factors.coverage.ordering import Goal
from fcakit.factors.factorization import Factorization, percent
from fcakit.factors.methods.essential import clarified
from fcakit.factors.methods.grecond import Greedy
from fcakit.order.lazy import first_concepts

_MINED = 20_000  # with more concepts than this, the candidates are found without mining
_SMALL = 5000, 10**6  # the most concepts for the integer program, and the most cells in them all
_SECONDS = 20
_IMPOSSIBLE = (
    "it is impossible to cover this context by disjoint concepts; "
    "give a rank or a coverage to cover a part of it"
)


def disjoint_factors(context: Context, goal: Goal, exact: bool, force: bool) -> Factorization:
    """With ``exact``, a context that provably has no such cover is an error."""
    columns = context._intents(context._columns)
    if exact and _forced_to_overlap(context, columns):
        raise InputError(_IMPOSSIBLE)
    mined = first_concepts(context, 1, _MINED + 1)
    concepts = mined._intent_sets() if len(mined) <= _MINED else None
    best = goal.best(
        goal.applied(context, found) for found in _packings(context, columns, concepts)
    )
    if concepts is not None and (exact or not goal.ends(best)):
        chosen, impossible = _solved(context, concepts, exact, force)
        if impossible:
            raise InputError(_IMPOSSIBLE)
        best = goal.best([goal.applied(context, concepts.take(chosen)), best])
    if not goal.ends(best):
        warnings.warn(
            f"the disjoint concepts that were found cover only {percent(best.coverage).strip()} of "
            "the crosses",
            stacklevel=3,
        )
    return best


def _forced_to_overlap(context: Context, columns: Sets) -> bool:
    """A proof that needs no search. ``columns`` holds the intent of each attribute's concept.

    Where that intent is an object's row, no other concept covers their cross, so it is forced.
    If one of its objects has a further attribute that implies one of its own, then every concept
    on that further cross overlaps it.
    """
    rows = context._rows
    forced = np.unique(rows.members[rows.sizes[rows.owners] == columns.sizes[rows.members]])
    forced = forced[distinct(columns.take(forced))]
    intents, extents = columns.take(forced), context._columns.take(forced)
    if Coverage(rows).gains(extents, intents, 1).sum() < extents.sizes @ intents.sizes:
        return True
    own, implied = Context(intents).to_sparse(), Context(columns).to_sparse()
    met = Context(extents).to_sparse() @ context.to_sparse()
    return bool(met.multiply(own @ implied.T).count_nonzero() > len(intents.members))


def _solved(context: Context, concepts: Sets, exact: bool, force: bool) -> tuple[Indices, bool]:
    """The concepts that an integer program chooses, if any, and whether it proves that none do.

    They are the fewest that cover every cross, or without ``exact`` those that cover the most.
    """
    small, attributes = clarified(context)
    intents = concepts.restrict(attributes)
    extents, nothing = small._extents(intents), np.empty(0, np.int64)
    if len(concepts) > _SMALL[0] or extents.sizes @ intents.sizes > _SMALL[1]:
        return nothing, False
    from scipy.optimize import LinearConstraint, milp

    # A concept lies on a cross if it holds the object and the attribute.
    by_object, by_attribute = (Context(sets).to_sparse().T.tocsr() for sets in (extents, intents))
    on = by_object[small._rows.owners].multiply(by_attribute[small._rows.members]).astype(float)
    ones = np.ones(len(concepts))
    options = {"time_limit": np.inf if force else _SECONDS, "mip_rel_gap": 0}
    once = LinearConstraint(on, int(exact), 1)
    costs = ones if exact else -ones * context._extents.sizes(concepts) * concepts.sizes
    result = _interruptible(
        lambda: milp(costs, integrality=ones, constraints=once, options=options)
    )
    if result.status == 1:
        text = f"the exact search was given up after {_SECONDS} seconds"
        warnings.warn(f"{text}; --force (force=True) goes on regardless", stacklevel=4)
    return nothing if result.x is None else np.flatnonzero(result.x > 0.5), result.status == 2


def _interruptible(function: Callable[[], Any]) -> Any:
    """Call on another thread, because the solver does not answer Ctrl-C."""
    outcome: Future[Any] = Future()

    def call() -> None:
        try:
            outcome.set_result(function())
        except Exception as error:
            outcome.set_exception(error)

    (thread := Thread(target=call, daemon=True)).start()
    while thread.is_alive():
        thread.join(0.1)
    return outcome.result()


def _packings(context: Context, columns: Sets, concepts: Sets | None) -> Iterator[Sets]:
    """A few greedy choices of disjoint concepts."""
    if concepts is None:
        large = islice(Greedy(context, Coverage(context._rows)).candidates(0), 100)
        found = Sets.from_lists((candidate.intent.tolist() for candidate in large), columns.width)
        concepts = joined([found, columns], columns.width)
    rows = context._rows.take(distinct(context._rows))
    # The largest concepts tend to leave crosses that no concept can cover without overlap. Whole
    # columns or rows leave none, if none of them contains another.
    by_area, by_column, by_row = (_by_area(context, sets) for sets in (concepts, columns, rows))
    for families in (by_area, by_row), (by_column, by_area, by_row), (by_row, by_area):
        yield _packed(context, families)


def _by_area(context: Context, intents: Sets) -> tuple[Sets, Indices]:
    supports = context._extents.sizes(intents)
    order = np.argsort(-supports * intents.sizes, kind="stable")
    return intents.take(order), supports[order]


def _packed(context: Context, families: tuple[tuple[Sets, Indices], ...]) -> Sets:
    """Each concept in turn that overlaps none taken before it."""
    coverage, taken = Coverage(context._rows), []
    for intents, supports in families:
        for batch in batches_of(supports, BATCH):
            if coverage.counts.all():
                break
            some = intents.take(np.arange(batch.start, batch.stop))
            taken.append(some.take(np.flatnonzero(coverage.pack(context._extents(some), some))))
    return joined(taken, context.shape[1])

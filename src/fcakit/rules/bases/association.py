"""Association rules without redundancy, from the iceberg lattice.

The Luxenburger basis (1991) has a rule for each cover. The minimal non-redundant rules (Bastide,
Pasquier, Taouil, Stumme and Lakhal 2000) lead from a minimal generator to an intent that holds it.
"""

from dataclasses import replace
from fractions import Fraction
from math import inf, sqrt
from typing import Literal, NamedTuple

import numpy as np

from fcakit.compiled.bits import pointer
from fcakit.compiled.jit import kernel
from fcakit.compiled.types import Indices, Int32s, Int64s, Words
from fcakit.core.context import Context
from fcakit.core.sets import Sets
from fcakit.core.sorting import lectic_sort
from fcakit.core.support.progress import Bar
from fcakit.mining.guard import Guard
from fcakit.mining.options import Options
from fcakit.mining.problem import Problem
from fcakit.order.covers.transitive import lower_covers
from fcakit.rules.algebra import descending, difference, order_by, union
from fcakit.rules.association_list import AssociationRules, Side
from fcakit.rules.bases.extents import Extents, count_each
from fcakit.rules.bases.generators import generators
from fcakit.rules.bases.walk import plan
from fcakit.rules.limits import guard_of

Basis = Literal["minimal", "luxenburger"]

_RULE = 300  # bytes at the peak
_PAIRS_A_CROSS = 1000  # comparing this many pairs of intents costs what a cross costs `Lattice`
_STEP = 1 << 24  # in words read


class _Pairs(NamedTuple):
    """Rules in no order, each as its premise and the intent that has both its sides."""

    left: Side
    intents: Sets
    supports: Int64s
    wholes: Indices


def association_basis(
    context: Context, basis: Basis, confidence: Fraction, options: Options
) -> AssociationRules:
    """The rules with the options' ``min_support``, which is 1 or more, best supported first."""

    def trial(support: int, guard: Guard) -> int:
        easier, quiet = plan(context, support), replace(options, progress=False)
        return len(_pairs(easier, Extents.frequent(easier), basis, confidence, guard, quiet).wholes)

    problem = plan(context, options.min_support)
    if not problem.has_rows:
        nothing = np.empty(0, np.int64)
        side = Side(context._rows.take(nothing), nothing, nothing)
        return AssociationRules(context, side, side, nothing)
    extents, guard = Extents.frequent(problem), guard_of(problem, trial, "rule", options.force)
    left, intents, supports, wholes = _pairs(problem, extents, basis, confidence, guard, options)
    with Bar("Sorting the rules", options.progress):
        order = order_by(
            descending(supports)[wholes], left.supports[left.which], left.sets.sizes[left.which]
        )
        left, wholes = left._replace(which=left.which[order]), wholes[order]
        consequents = difference(intents, wholes, left.sets, left.which)
        distinct, which = lectic_sort(consequents)
        consequents = consequents.take(distinct)
        right = Side(consequents, _supports(extents, consequents), which)
    return AssociationRules(context, left, right, supports[wholes])


def _pairs(
    problem: Problem,
    extents: Extents,
    basis: Basis,
    confidence: Fraction,
    guard: Guard,
    options: Options,
) -> _Pairs:
    context, progress = problem.context, options.progress
    few = sqrt(_PAIRS_A_CROSS * context.crosses)
    found = generators(problem, extents, False, guard, progress, inf if basis == "minimal" else few)
    closures = union(found.premises, found.conclusions)
    if len(closures) <= few:  # comparing a few intents is cheaper than going through the objects
        firsts, homes = lectic_sort(closures)
        intents, supports = closures.take(firsts), found.supports[firsts]
        covers = lower_covers(intents)
    else:
        from fcakit.order.lattice import Lattice

        guard.look()
        lattice = Lattice(
            context, problem.min_support, options.jobs, progress=progress, force=options.force
        )
        intents, supports = lattice._intent_sets(), lattice.supports
        covers, homes = lattice._lower_sets, lattice._locate_intents(closures).astype(np.int64)
    enough = -(-supports * confidence.numerator // confidence.denominator)
    if basis == "luxenburger":
        kept = supports[covers.members] >= enough[covers.owners]
        guard.add(len(intents), _RULE * int(kept.sum()))
        left, wholes = Side(intents, supports, covers.owners[kept]), covers.members[kept]
    else:
        below = _within_reach(covers, supports, enough, np.bincount(homes), guard).take(homes)
        kept = intents.sizes[below.members] > found.premises.sizes[below.owners]
        left, wholes = Side(found.premises, found.supports, below.owners[kept]), below.members[kept]
    return _Pairs(left, intents, supports, wholes)


def _within_reach(
    covers: Sets, supports: Words, enough: Words, generators: Words, guard: Guard
) -> Sets:
    """For each concept, itself and those below it that keep enough of its objects, in any order."""
    ends, members = np.zeros(len(covers) + 1, np.int64), np.empty(2 * len(covers), np.int32)
    seen, done = np.full(len(covers), -1), 0
    while (first := done) < len(covers):
        if ends[done] + len(covers) > len(members):
            members = np.concatenate([members, members])
        done = _reach(covers.offsets, covers.members, supports, enough, seen, done, ends, members)
        guard.add(0, _RULE * int((np.diff(ends[first : done + 1]) - 1) @ generators[first:done]))
    return Sets(ends, members[: ends[-1]], len(covers))


@kernel
def _reach(
    offsets: Words,
    lower: Int32s,
    supports: Words,
    enough: Words,
    seen: Words,
    done: int,
    ends: Words,
    members: Int32s,
) -> int:
    """Search breadth first from each concept while there is room, and return how many are done."""
    out, limit = pointer(members), min(len(members) - len(seen), ends[done] + _STEP // 16)
    while done < len(seen) and ends[done] <= limit:
        head, tail = ends[done], ends[done] + 1
        out[head] = done
        while head < tail:
            for k in range(offsets[out[head]], offsets[out[head] + 1]):
                if supports[lower[k]] >= enough[done] and seen[lower[k]] != done:
                    seen[lower[k]], out[tail] = done, lower[k]
                    tail += 1
            head += 1
        done += 1
        ends[done] = tail
    return done


def _supports(extents: Extents, sets: Sets) -> Words:
    """The supports of frequent sets."""
    supports, step = np.empty(len(sets), np.int64), 1 + _STEP // int(extents.ends[1])
    members = extents.bits(sets)
    for first in range(0, len(sets), step):
        count_each(extents, sets.offsets[first : first + step + 1], members, supports[first:])
    return supports

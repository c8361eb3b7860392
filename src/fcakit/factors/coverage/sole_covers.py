"""Which crosses no concept of a family covers, which one does, and which several do."""

import numpy as np

from fcakit.compiled.bits import holds, pointer, pointers
from fcakit.compiled.jit import inline, kernel
from fcakit.compiled.types import Flags, Indices, Int64s
from fcakit.core.context import Context
from fcakit.core.derivation import Lines, frequencies, intersect
from fcakit.core.inclusion import distinct
from fcakit.core.sets import Sets
from fcakit.factors.coverage.families import Flat, flat, shortest_first, sweep

NOBODY, _SEVERAL = -1, -2  # otherwise a cross has the index of the one concept that covers it
_MANY = 1 << 16  # from so many crosses on, a first pass over bit sets pays
_EFFORT = 16  # the words that it may read for each cross


def sole_covers(context: Context, intents: Sets, supports: Indices, wanted: Flags) -> Int64s:
    """Which concept covers each cross. Only the entries that are wanted can be relied on."""
    covering, marks = np.full(context.crosses, NOBODY), np.full(intents.width, -1)
    wanted = wanted & (frequencies(intents) > 0)[context._rows.members]
    _find_several(context, intents, covering)
    batches = sweep(context, intents, supports, lambda: wanted & (covering != _SEVERAL))
    for crosses, indices, extents in batches:
        batch = flat(crosses.rows), crosses.places, indices, flat(extents), flat(intents)
        _visit(*batch, flat(intents), marks, covering, covering[:0], True)
    return covering


def covered_alone(
    context: Context, intents: Sets, supports: Indices, family: Sets, covering: Int64s
) -> Int64s:
    """For each concept, how many of its crosses no other concept of the family covers."""
    alone, marks = np.zeros(len(intents), np.int64), np.full(intents.width, -1)
    free = (covering != _SEVERAL) & (frequencies(intents) > 0)[context._rows.members]
    for crosses, indices, extents in sweep(context, intents, supports, lambda: free):
        batch = flat(crosses.rows), crosses.places, indices, flat(extents), flat(intents)
        _visit(*batch, flat(family), marks, covering, alone, False)
    return alone


def _find_several(context: Context, intents: Sets, covering: Int64s) -> None:
    """Find most crosses that several concepts cover, from short intents of dense columns."""
    if context.crosses < _MANY:
        return
    lines = context._extents.lines
    order = shortest_first(intents)[: context.crosses // 16]
    work = np.cumsum((intents.offsets[order + 1] - intents.offsets[order]) * lines.words)
    some = intents.take(order[work < _EFFORT * context.crosses])
    dense = np.bincount(some.owners, lines.bits_at[some.members] < 0, len(some)) == 0
    some = some.take(np.flatnonzero(dense))
    planes, extent = np.zeros((2, len(lines.bits)), np.int64), np.empty(lines.words, np.int64)
    _overlay(lines, flat(some.take(distinct(some))), planes[0], planes[1], extent)
    _mark_several(flat(context._rows), lines.bits_at, planes[1], covering)


@kernel
def _overlay(columns: Lines, intents: Flat, once: Int64s, twice: Int64s, extent: Int64s) -> None:
    """Set the bits of the crosses that these concepts cover at least once, and at least twice."""
    for i in range(len(intents.offsets) - 1):
        intent = intents.members[intents.offsets[i] : intents.offsets[i + 1]]
        intersect(pointers(columns), pointer(intent), 0, len(intent), pointer(extent))
        for m in intent:
            first = pointer(once[columns.bits_at[m] :])
            second = pointer(twice[columns.bits_at[m] :])
            for w in range(len(extent)):
                second[w] |= first[w] & extent[w]
                first[w] |= extent[w]


@kernel
def _mark_several(rows: Flat, bits_at: Int64s, twice: Int64s, covering: Int64s) -> None:
    for g in range(len(rows.offsets) - 1):
        for k in range(rows.offsets[g], rows.offsets[g + 1]):
            at = bits_at[rows.members[k]]
            if at >= 0 and holds(twice, at, g):
                covering[k] = _SEVERAL


@kernel
def _visit(
    row_sets: Flat,
    places: Int64s,
    indices: Int64s,
    extent_sets: Flat,
    intent_sets: Flat,
    family: Flat,
    marks: Int64s,
    covering: Int64s,
    alone: Int64s,
    recording: bool,
) -> None:
    """Record each concept on its crosses, or else count those on which no other is recorded."""
    rows, extents, intents = pointers(row_sets), pointers(extent_sets), pointers(intent_sets)
    cross, mark, cover = pointer(places), pointer(marks), pointer(covering)
    for n, i in enumerate(indices):
        for k in range(intents.offsets[i], intents.offsets[i + 1]):
            mark[intents.members[k]] = i
        for e in range(extents.offsets[n], extents.offsets[n + 1]):
            g = extents.members[e]
            for k in range(rows.offsets[g], rows.offsets[g + 1]):
                if mark[rows.members[k]] != i or cover[cross[k]] == _SEVERAL:
                    continue
                other, size = cover[cross[k]], intents.offsets[i + 1] - intents.offsets[i]
                free = other == NOBODY or _is_marked(family, other, mark, i, size)
                if recording:
                    cover[cross[k]] = i if free else _SEVERAL
                else:
                    alone[i] += free


@inline
def _is_marked(sets: Flat, index: int, marks: Int64s, stamp: int, size: int) -> bool:
    """Whether a set has this size, and all its members are marked with ``stamp``."""
    k, end = sets.offsets[index], sets.offsets[index + 1]
    if end - k != size:
        return False
    while k < end and marks[sets.members[k]] == stamp:
        k += 1
    return bool(k == end)

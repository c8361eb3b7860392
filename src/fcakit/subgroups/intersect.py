"""The search for a target with few values in columns with few conditions: depth first, on bits.

Rows with the same residual and weight are neighbours, and each kind starts a new word of bits. A
group's sum is then the number of its bits in each word, times that word's value.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fcakit.compiled.bits import WORD, include, pointer, pointers
from fcakit.compiled.jit import inline, kernel
from fcakit.compiled.lanes import LANES, add, load, meet, only, popcounts, store, times, total
from fcakit.compiled.types import Floats, Int64s, Words
from fcakit.core.sets import offsets_of
from fcakit.subgroups.goal import SegmentGoal, least_gain, wins
from fcakit.subgroups.tabulate import CellColumns


class BitColumns(NamedTuple):
    bits: Words  # a row for each condition, and a last one with all objects
    columns: Int64s  # of each condition
    order: Int64s  # the conditions by descending gain
    values: Words  # of a row in each word
    gains: Words  # the same in whole units, rounded up
    unit: float
    words: int

    @classmethod
    def of(
        cls, cells: CellColumns, states: NDArray[np.uint8], values: Int64s, gains: Floats
    ) -> "BitColumns":
        rows = np.argsort(values)
        firsts = np.flatnonzero(np.diff(values[rows], prepend=0))
        sizes = np.diff(firsts, append=len(rows))
        lengths = -(-sizes // WORD)
        places = np.empty_like(rows)
        shifts = WORD * offsets_of(lengths)[:-1] - firsts
        places[rows] = np.arange(len(rows)) + np.repeat(shifts, sizes)
        samples = np.repeat(rows[firsts], lengths)
        samples = np.resize(samples, words := len(samples) + -len(samples) % LANES)
        totals = np.zeros((cells.starts[-1], words), np.int64)
        _mark_states(cells.starts, states, places, totals)
        np.bitwise_xor.accumulate(totals, out=totals)
        columns = np.repeat(np.arange(states.shape[1]), np.diff(cells.firsts))
        starts = cells.starts[columns]
        bits = totals[starts + cells.highs] ^ totals[starts + cells.lows]
        unit = float(gains.sum()) / 2**52
        whole = np.ceil(gains[samples] / unit).astype(np.int64)
        order = np.argsort(
            -np.bitwise_count(bits.view(np.uint64)).astype(np.int64) @ whole, kind="stable"
        )
        bits = np.vstack([bits, totals[cells.starts[1] - 1]])
        return cls(bits, columns, order, values[samples], whole, unit, words)


@kernel
def _mark_states(starts: Int64s, states: NDArray[np.uint8], places: Int64s, bits: Words) -> None:
    start, state, place, out = pointer(starts), pointer(states), pointer(places), pointer(bits)
    (height, width), words = states.shape, bits.shape[1]
    for r in range(height):
        for c in range(width):
            include(out, (start[c] + state[r * width + c]) * words, place[r])


class BitStack(NamedTuple):
    """Depth d has the entries ``ends[d]`` to ``ends[d + 1]``, and visits ``nexts[d]`` next."""

    best: Floats
    found: Int64s  # the conditions of the best description
    path: Int64s
    nexts: Int64s
    ends: Int64s
    conditions: Int64s  # of each entry
    sums: Words
    gains: Floats
    extents: Words

    @classmethod
    def allocate(cls, columns: BitColumns, best: Floats, levels: int) -> "BitStack":
        path, nexts, ends = np.zeros((3, levels + 1), np.int64)
        conditions, sums = np.empty((2, levels * len(columns.order)), np.int64)
        gains, extents = np.empty(len(sums)), np.empty(levels * columns.words, np.int64)
        found = np.full(levels, -1)
        return cls(best.copy(), found, path, nexts, ends, conditions, sums, gains, extents)


@kernel
def search(
    arrays: BitColumns, goal_arrays: SegmentGoal, stack: BitStack, first: int, last: int
) -> None:
    """Improve on ``best`` by descriptions whose last condition in ``order`` lies in this range."""
    c, goal, s, levels = pointers(arrays), pointers(goal_arrays), pointers(stack), len(stack.found)
    for w in range(0, c.words, LANES):
        store(s.extents, w, load(c.bits, len(arrays.order) * c.words + w))
    whole = _sum(c, s.extents, 0, len(arrays.order), c.values)
    for entry in range(last):
        s.conditions[entry] = condition = c.order[entry]
        s.sums[entry] = word = _sum(c, s.extents, 0, condition, c.values)
        # A condition that takes no row away is in no shortest description.
        s.gains[entry] = c.unit * _sum(c, s.extents, 0, condition, c.gains) * (word != whole)
        if entry >= first and word != whole:
            _offer(goal, s, word, 0, condition, levels)
    depth, s.nexts[0], s.ends[1] = 0 if levels > 1 else -1, first, last
    while depth >= 0:
        entry, least = s.nexts[depth], least_gain(goal, s.best)
        if entry == s.ends[depth + 1]:
            depth -= 1
            continue
        s.nexts[depth] += 1
        if s.gains[entry] <= least or entry == s.ends[depth]:
            continue
        s.path[depth] = own = s.conditions[entry]
        extent, end = (depth + 1) * c.words, s.ends[depth + 1]
        for w in range(0, c.words, LANES):
            both = meet(load(s.extents, extent - c.words + w), load(c.bits, own * c.words + w))
            store(s.extents, extent + w, both)
        for sibling in range(s.ends[depth], entry):
            condition = s.conditions[sibling]
            if s.gains[sibling] <= least or c.columns[condition] == c.columns[own]:
                continue
            word = _sum(c, s.extents, extent, condition, c.values)
            if (word != s.sums[entry]) & (word != s.sums[sibling]):
                _offer(goal, s, word, depth + 1, condition, levels)
                if depth + 2 < levels:
                    s.gains[end] = c.unit * _sum(c, s.extents, extent, condition, c.gains)
                    s.conditions[end], s.sums[end] = condition, word
                    end += s.gains[end] > least
        if depth + 2 < levels:
            depth += 1
            s.nexts[depth], s.ends[depth + 1] = s.ends[depth], end


@inline
def _sum(c: BitColumns, extents: Words, extent: int, condition: int, values: Words) -> int:
    """The total value of the rows of an extent that meet a condition."""
    sums, at = only(0, 0), condition * c.words
    for w in range(0, c.words, LANES):
        counts = popcounts(meet(load(extents, extent + w), load(c.bits, at + w)))
        sums = add(sums, times(counts, load(values, w)))
    return int(total(sums))


@inline
def _offer(goal: SegmentGoal, s: BitStack, word: int, depth: int, last: int, levels: int) -> None:
    if wins(goal, s.best, word, depth + 1):
        for k in range(levels):
            s.found[k] = s.path[k] if k < depth else last if k == depth else -1

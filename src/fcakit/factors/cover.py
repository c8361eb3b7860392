"""Counting how often each cross is covered, and ordering concepts so that coverage grows fast."""

from collections.abc import Iterable
from heapq import heapify, heappop, heapreplace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fcakit.core.bits import pointer
from fcakit.core.context import Context
from fcakit.core.jit import kernel
from fcakit.core.sets import Indices, Sets, batches_of
from fcakit.factors.factorization import Factorization
from fcakit.factors.families import BATCH, Part

Ints = NDArray[np.int32]
Longs = NDArray[np.int64]

_BAND = 0.8  # concepts within this share of the highest bound are measured again together
_CONTENDERS = 1 << 13


class Cover:
    """For each cross of some rows, the number of rectangles that lie on it."""

    def __init__(self, rows: Sets) -> None:
        self.counts = np.zeros(len(rows.members), np.int32)
        self._state = rows.offsets, rows.members, self.counts, np.zeros(rows.width, np.int32)

    def paint(self, extent: Ints, intent: Ints, step: int = 0) -> int:
        """Add a rectangle (1), remove it (-1) or do neither. Count the crosses it alone has."""
        return _paint(*self._state, extent, intent, step)

    def gains(self, extents: Sets, intents: Sets, step: int = 0) -> Longs:
        """Paint many, one after the other."""
        return self._each(extents, intents, step, False)

    def pack(self, extents: Sets, intents: Sets) -> Longs:
        """Add in turn each rectangle whose crosses are all open. The others gain nothing."""
        return self._each(extents, intents, 1, True)

    def _each(self, extents: Sets, intents: Sets, step: int, disjoint: bool) -> Longs:
        gains = np.zeros(len(extents), np.int64)
        sets = extents.offsets, extents.members, intents.offsets, intents.members
        _paint_each(*self._state, *sets, step, disjoint, gains)
        return gains


class Goal(NamedTuple):
    """Factors end at this many, or once they cover this many crosses."""

    rank: int | None
    crosses: int

    def applied(self, context: Context, intents: Sets) -> Factorization:
        """As many of some concepts as are needed and allowed, the most useful first."""
        order, gains = coverage_order(context, intents, context.extents.sizes(intents))
        needed = int(np.searchsorted(np.cumsum(gains), self.crosses)) + 1
        count = min(needed, self.rank or needed)
        return Factorization(context, intents.take(order[:count]), gains[:count])

    def ends(self, result: Factorization) -> bool:
        return len(result) == self.rank or bool(result.gains.sum() >= self.crosses)

    def best(self, results: Iterable[Factorization]) -> Factorization:
        return min(results, key=lambda r: (-min(r.gains.sum(), self.crosses), len(r), r.error))


def coverage_order(context: Context, intents: Sets, supports: Indices) -> tuple[Longs, Longs]:
    """The concepts that add crosses, each adding the most after those before it, and how many."""
    # A gain never grows, so an old one is a bound. Only those near the top are kept up to date.
    bounds = supports * intents.sizes
    part = Part(context, np.ones(context.crosses, np.bool_))
    cover = Cover(part.rows)
    order, gains = [], []
    while bounds.any() and not cover.counts.all():
        if np.count_nonzero(cover.counts) > 0.2 * len(cover.counts):
            left = np.zeros(context.crosses, np.bool_)
            left[part.crosses] = cover.counts == 0
            part = Part(context, left)
            cover = Cover(part.rows)
        floor = int(np.ceil(_BAND * bounds.max())) if len(bounds) > 1000 else 1
        band = np.flatnonzero(bounds >= floor)
        heights = np.minimum(supports, len(part.rows))
        for batch in batches_of(heights[band], BATCH):
            some = intents.take(band[batch])
            bounds[band[batch]] = cover.gains(part.extents(some), some)
        band = band[bounds[band] >= floor]
        band = band[np.argsort(-bounds[band], kind="stable")]
        count = min(_CONTENDERS, 1 + int(np.searchsorted(np.cumsum(heights[band]), BATCH)))
        floor = bounds[band[count]] if count < len(band) else floor
        band = band[:count]
        some = intents.take(band)
        extents = part.extents(some)
        heap = list(zip((-bounds[band]).tolist(), range(len(band)), strict=True))
        heapify(heap)
        while heap and -heap[0][0] >= floor:
            bound, i = heap[0]
            gain = bounds[band[i]] = cover.paint(extents[i], some[i])
            if gain < -bound:
                heapreplace(heap, (-gain, i))
                continue
            heappop(heap)
            order.append(band[i])
            gains.append(cover.paint(extents[i], some[i], 1))
            bounds[band[i]] = 0
    return np.array(order, np.int64), np.array(gains, np.int64)


@kernel
def _paint(
    offsets: Longs, members: Ints, counts: Ints, marks: Ints, extent: Ints, intent: Ints, step: int
) -> int:
    start, member, count, inside = (
        pointer(offsets),
        pointer(members),
        pointer(counts),
        pointer(marks),
    )
    alone, own = 0, int(step < 0)
    for m in intent:
        inside[m] = 1
    for g in extent:
        for k in range(start[g], start[g + 1]):
            alone += inside[member[k]] & (count[k] == own)
            count[k] += step * inside[member[k]]
    for m in intent:
        inside[m] = 0
    return alone


@kernel
def _paint_each(
    offsets: Longs,
    members: Ints,
    counts: Ints,
    marks: Ints,
    extent_offsets: Longs,
    extents: Ints,
    intent_offsets: Longs,
    intents: Ints,
    step: int,
    disjoint: bool,
    gains: Longs,
) -> None:
    for i in range(len(gains)):
        extent = extents[extent_offsets[i] : extent_offsets[i + 1]]
        intent = intents[intent_offsets[i] : intent_offsets[i + 1]]
        # One object is enough to turn most rectangles down.
        for part in extent[:1], extent:
            size = len(part) * len(intent)
            if disjoint and _paint(offsets, members, counts, marks, part, intent, 0 * step) < size:
                break
        else:
            gains[i] = _paint(offsets, members, counts, marks, extent, intent, step)

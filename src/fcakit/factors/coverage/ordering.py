"""Ordering concepts so that coverage grows fast."""

from collections.abc import Iterable
from heapq import heapify, heappop, heapreplace
from typing import NamedTuple

import numpy as np

from fcakit.compiled.bitmatrix import BitMatrix
from fcakit.compiled.bits import exclude, pointer, pointers, popcount
from fcakit.compiled.jit import kernel
from fcakit.compiled.types import Flags, Indices, Int32s, Int64s
from fcakit.core.context import Context
from fcakit.core.derivation import Lines, intersect
from fcakit.core.sets import Sets, batches_of
from fcakit.factors.coverage.counts import Coverage
from fcakit.factors.coverage.families import BATCH, SHRINK, Crosses, Flat, flat
from fcakit.factors.factorization import Factorization

_BAND = 0.8  # concepts within this share of the highest bound are measured again together
_IN_HEAP = 1 << 13  # the most of those to keep up to date


class Goal(NamedTuple):
    """When to stop: at ``rank`` factors, or once they cover so many ``crosses``."""

    rank: int | None
    crosses: int

    def applied(self, context: Context, intents: Sets) -> Factorization:
        """As many of some concepts as are needed and allowed, the most useful first."""
        order, gains = coverage_order(context, intents, context._extents.sizes(intents))
        needed = int(np.searchsorted(np.cumsum(gains), self.crosses)) + 1
        count = min(needed, self.rank or needed)
        return Factorization(context, intents.take(order[:count]), gains[:count])

    def ends(self, result: Factorization) -> bool:
        return len(result) == self.rank or bool(result.gains.sum() >= self.crosses)

    def best(self, results: Iterable[Factorization]) -> Factorization:
        return min(results, key=lambda r: (-min(r.gains.sum(), self.crosses), len(r), r.error))


def coverage_order(context: Context, intents: Sets, supports: Indices) -> tuple[Int64s, Int64s]:
    """The concepts that add crosses, each adding the most after those before it, and how many."""
    # Lazy greedy: a gain never grows, so an old one is an upper bound. Only the concepts with the
    # highest bounds, the band, are measured again.
    bounds = supports * intents.sizes
    uncovered = _Uncovered(context, np.ones(context.crosses, np.bool_))
    order, gains = [], []
    while bounds.any() and uncovered.left:
        uncovered = uncovered.shrunk()
        floor = int(np.ceil(_BAND * bounds.max())) if len(bounds) > 1000 else 1
        band = np.flatnonzero(bounds >= floor)
        heights = np.minimum(supports[band], len(uncovered.crosses.rows))
        for batch in batches_of(heights, BATCH):
            bounds[band[batch]] = uncovered.gains(intents.take(band[batch]))
        band = band[bounds[band] >= floor]
        band = band[np.argsort(-bounds[band], kind="stable")]
        floor = bounds[band[_IN_HEAP]] if len(band) > _IN_HEAP else floor
        band = band[:_IN_HEAP]
        some = intents.take(band)
        extents = uncovered.listed(some)
        heap = list(zip((-bounds[band]).tolist(), range(len(band)), strict=True))
        heapify(heap)
        while heap and -heap[0][0] >= floor:
            bound, i = heap[0]
            gain = bounds[band[i]] = uncovered.gain(some[i], extents.get(i))
            if gain < -bound:
                heapreplace(heap, (-gain, i))
                continue
            heappop(heap)
            uncovered.take(some[i], extents.get(i))
            order.append(band[i])
            gains.append(gain)
            bounds[band[i]] = 0
    return np.array(order, np.int64), np.array(gains, np.int64)


class _Uncovered:
    """The crosses that are not covered yet. Those of dense columns are bit sets too, and a concept
    that has only such columns is measured by words, without listing its extent."""

    def __init__(self, context: Context, kept: Flags) -> None:
        self._context, self.crosses = context, Crosses(context, kept)
        self._coverage, self._lines = Coverage(self.crosses.rows), self.crosses.extents.lines
        self.left, dense = len(self.crosses.places), np.flatnonzero(self._lines.bits_at >= 0)
        self._bits = BitMatrix.of_columns(self.crosses.rows, None, dense).bits.ravel()
        self._words = self._lines, self._bits, np.empty(self._lines.words, np.int64)

    def shrunk(self) -> "_Uncovered":
        """The same without the covered crosses, once that pays."""
        if self.left >= SHRINK * len(self.crosses.places):
            return self
        kept = np.zeros(self._context.crosses, np.bool_)
        kept[self.crosses.places] = self._coverage.counts == 0
        return _Uncovered(self._context, kept)

    def gains(self, intents: Sets) -> Int64s:
        gains = np.empty(len(intents), np.int64)
        _count_each(*self._words, flat(intents), gains)
        if len(sparse := np.flatnonzero(gains < 0)):
            some = intents.take(sparse)
            gains[sparse] = self._coverage.gains(self.crosses.extents(some), some)
        return gains

    def listed(self, intents: Sets) -> dict[int, Int32s]:
        """The extents of those concepts that have a sparse column. They are short."""
        sparse = np.unique(intents.owners[self._lines.bits_at[intents.members] < 0])
        return dict(zip(sparse.tolist(), self.crosses.extents(intents.take(sparse)), strict=True))

    def gain(self, intent: Int32s, listed: Int32s | None) -> int:
        if listed is None:
            return _count(*self._words, intent)
        return self._coverage.apply(listed, intent)

    def take(self, intent: Int32s, listed: Int32s | None) -> None:
        if listed is None:
            alone = Sets(np.array([0, len(intent)]), intent, self.crosses.rows.width)
            listed = self.crosses.extents(alone).members
        self.left -= self._coverage.apply(listed, intent, 1)
        _clear(self._lines.bits_at, self._bits, listed, intent)


@kernel
def _clear(bits_at: Int64s, bits: Int64s, extent: Int32s, intent: Int32s) -> None:
    for m in intent:
        if bits_at[m] >= 0:
            for g in extent:
                exclude(bits, bits_at[m], g)


@kernel
def _count(columns: Lines, bits: Int64s, scratch: Int64s, intent: Int32s) -> int:
    """The crosses of a concept among ``bits``, or -1 if it has a sparse column."""
    for m in intent:
        if columns.bits_at[m] < 0:
            return -1
    count, uncovered, extent = 0, pointer(bits), pointer(scratch)
    intersect(pointers(columns), pointer(intent), 0, len(intent), extent)
    for m in intent:
        at = columns.bits_at[m]
        for w in range(columns.words):
            count += popcount(extent[w] & uncovered[at + w])
    return count


@kernel
def _count_each(
    columns: Lines, bits: Int64s, scratch: Int64s, intents: Flat, gains: Int64s
) -> None:
    for i in range(len(gains)):
        intent = intents.members[intents.offsets[i] : intents.offsets[i + 1]]
        gains[i] = _count(columns, bits, scratch, intent)

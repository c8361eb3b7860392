"""Finding the boxes of a context, and those within a box, in terms of positions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from fcakit.compiled.bits import pointer
from fcakit.compiled.jit import kernel
from fcakit.compiled.types import Flags, Indices, Int32s, Int64s
from fcakit.core import inclusion
from fcakit.core.context import Context
from fcakit.core.derivation import frequencies
from fcakit.core.sets import Sets, offsets_of

_PROBES = 4


class Submatrix(NamedTuple):
    """A box without its context."""

    rows: Indices
    columns: Indices
    crosses: int
    pair: tuple[int, int]

    @property
    def size(self) -> int:
        return len(self.rows) * len(self.columns)

    def table(self, context: Context) -> Sets:
        return context._rows.take(self.rows).restrict(self.columns)


class BoxBatch(NamedTuple):
    """Some boxes in columns. Undivided ones share their sides with the context."""

    rows: Sets
    columns: Sets
    numbers: Int64s
    """For each box: its set in ``rows`` and in ``columns``, its crosses, and its pair."""

    @classmethod
    def of(cls, context: Context, boxes: Sequence[Submatrix]) -> "BoxBatch":
        rows, columns = (
            Sets(offsets_of(np.array(list(map(len, side)))), np.concatenate(side), width)
            for side, width in zip(zip(*boxes, strict=True), context.shape, strict=False)
        )
        numbers = [(k, k, box.crosses, *box.pair) for k, box in enumerate(boxes)]
        return cls(rows, columns, np.array(numbers, np.int64))

    def take(self, indices: Indices | slice) -> "BoxBatch":
        return self._replace(numbers=self.numbers[indices])

    def shapes(self) -> tuple[Int64s, Int64s]:
        """The boxes' numbers of rows, and of columns."""
        heights, widths = (
            sets.offsets[at + 1] - sets.offsets[at]
            for sets, at in zip((self.rows, self.columns), self.numbers.T, strict=False)
        )
        return heights, widths

    def boxes(self) -> Iterator[Submatrix]:
        for row, column, crosses, g, m in self.numbers.tolist():
            yield Submatrix(self.rows[row], self.columns[column], crosses, (g, m))


@dataclass(frozen=True, eq=False)
class Choice:
    """Which boxes of a context are wanted. `fcakit.boxes` describes the fields."""

    context: Context
    maximal: bool = False
    min_density: float = 0.0
    held: tuple[Indices, Indices] | None = None
    """The extent and the intent that a box must hold."""
    depth: int = 1

    @cached_property
    def generators(self) -> tuple[Indices, Indices]:
        """The objects and the attributes whose crosses give the undivided boxes."""
        choose = inclusion.maximal if self.maximal else inclusion.distinct
        objects, attributes = choose(self.context._rows), choose(self.context._columns)
        if self.held:
            return np.intersect1d(objects, self.held[0]), np.intersect1d(attributes, self.held[1])
        return objects, attributes

    def undivided(self, attributes: Indices | None = None) -> Iterator[BoxBatch]:
        """For each attribute, or for these, its boxes at depth 1, however dense."""
        rows, columns = self.context._rows, self.context._columns
        generates = np.zeros(len(rows), np.bool_)
        generates[self.generators[0]] = True
        tally = np.zeros(rows.width, np.int64)
        for m in (self.generators[1] if attributes is None else attributes).tolist():
            numbers = np.empty((len(columns[m]), 5), np.int64)
            count = _list_boxes(
                rows.offsets, rows.members, m, columns[m], generates, tally, numbers
            )
            yield BoxBatch(columns, rows, numbers[:count])

    def divided(self, box: Submatrix) -> Iterator[Submatrix]:
        """The wanted parts of an undivided box."""
        levels: list[Iterator[Submatrix]] = [iter([box])]
        while levels:
            if (part := next(levels[-1], None)) is None:
                levels.pop()
            elif not self._holds(part):
                continue
            elif len(levels) < self.depth and part.crosses < part.size:
                levels.append(iter(Division(self.context, part, self.maximal)))
            elif part.crosses / part.size >= self.min_density:
                yield part

    @cached_property
    def estimates(self) -> tuple[float, float]:
        """About how many boxes are made and how many wanted, from random paths down (Knuth)."""
        random, made, wanted = np.random.default_rng(0), 0.0, 0.0
        for _ in range(_PROBES):
            box, weight = self._drawn(random)
            for _ in range(self.depth - 1):
                if box is None or box.crosses == box.size or not self._holds(box):
                    break
                division = Division(self.context, box, self.maximal)
                part, count = division.inner._drawn(random)
                box, weight = part and division.widened(part), min(1e300, weight * count)
            if box:
                made += weight
                wanted += weight * (self._holds(box) and box.crosses / box.size >= self.min_density)
        return made / _PROBES, wanted / _PROBES

    def _drawn(self, random: np.random.Generator) -> tuple[Submatrix | None, float]:
        """A random undivided box, and one over the chance of drawing it."""
        if not len(attributes := self.generators[1]):
            return None, 0
        [batch] = self.undivided(random.choice(attributes, 1))
        if not (count := len(batch.numbers)):
            return None, 0
        return next(batch.take(random.choice(count, 1)).boxes()), float(len(attributes) * count)

    def _holds(self, box: Submatrix) -> bool:
        sides = zip(self.held or (), (box.rows, box.columns), strict=False)
        return all(np.isin(wanted, side).all() for wanted, side in sides)


class Division:
    """The parts of a box, as `Box.divide` describes them."""

    def __init__(self, context: Context, box: Submatrix, maximal: bool) -> None:
        table, self._box = box.table(context), box
        full_rows, full_columns = table.sizes == table.width, frequencies(table) == len(table)
        self._full = box.rows[full_rows], box.columns[full_columns]
        self._rest = box.rows[~full_rows], box.columns[~full_columns]
        inner = table.take(np.flatnonzero(~full_rows)).restrict(np.flatnonzero(~full_columns))
        self.inner = Choice(Context(inner), maximal)
        """The boxes of what remains without the full rows and columns."""

    def __iter__(self) -> Iterator[Submatrix]:
        box = self._box
        if box.crosses == box.size:
            yield box
            return
        for rows, columns in (box.rows, self._full[1]), (self._full[0], box.columns):
            yield Submatrix(rows, columns, len(rows) * len(columns), box.pair)
        for batch in self.inner.undivided():
            yield from map(self.widened, batch.boxes())

    def widened(self, inner: Submatrix) -> Submatrix:
        """An inner box with the full rows and columns put back."""
        (rows, columns), (g, m) = self._rest, inner.pair
        all_rows = np.union1d(rows[inner.rows], self._full[0])
        all_columns = np.union1d(columns[inner.columns], self._full[1])
        crosses = len(all_rows) * len(all_columns) - (inner.size - inner.crosses)
        return Submatrix(all_rows, all_columns, crosses, (int(rows[g]), int(columns[m])))


@kernel
def _list_boxes(
    offsets: Int64s,
    members: Int32s,
    m: int,
    holders: Int32s,
    generates: Flags,
    zeros: Int64s,
    numbers: Int64s,
) -> int:
    """Write the `BoxBatch.numbers` of an attribute m with these ``holders``, and count them.

    Box (g, m) has, for each attribute of g, the crosses that this attribute has within m′.
    """
    offset, member, tally, count = pointer(offsets), pointer(members), pointer(zeros), 0
    for g in holders:
        for k in range(offset[g], offset[g + 1]):
            tally[member[k]] += 1
    for g in holders:
        crosses = 0
        for k in range(offset[g], offset[g + 1]):
            crosses += tally[member[k]]
        numbers[count, 0] = numbers[count, 4] = m
        numbers[count, 1] = numbers[count, 3] = g
        numbers[count, 2] = crosses
        count += generates[g]
    for g in holders:
        for k in range(offset[g], offset[g + 1]):
            tally[member[k]] = 0
    return count

"""Triconcepts by two rounds of ordinary mining, after TRIAS (Jäschke et al. 2006).

The shortest of the three sides indexes *layers*, and the other two rows and columns. The outer
context says which layer has which cell. Each of its intents is a set of cells, and so an inner
context. An inner concept is a triconcept if no further layer has all its cells.

Inner contexts are many and small, so a batch of them is mined as the blocks on the diagonal of one
context. Apart from those with an empty set, its concepts are those of its blocks.
"""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cached_property, partial
from math import inf
from time import thread_time
from typing import Any, NamedTuple, TypeVar

import numpy as np

from fcakit.compiled.bitmatrix import BitMatrix
from fcakit.compiled.bits import pointers, popcount
from fcakit.compiled.jit import inline, kernel
from fcakit.compiled.types import Flags, Int32s, Int64s, Words
from fcakit.core.concepts import Concepts
from fcakit.core.context import Context
from fcakit.core.errors import TooManyConceptsError
from fcakit.core.sets import Sets, joined
from fcakit.core.support.display import duration, in_bytes, plural
from fcakit.core.support.machine import free_memory
from fcakit.core.support.progress import Bar
from fcakit.mining.encoded import Job
from fcakit.mining.estimate import Estimator
from fcakit.mining.guard import FORCING, TOO_LONG
from fcakit.mining.options import Options
from fcakit.mining.run import Run
from fcakit.mining.screenful import Total

T = TypeVar("T")

_ADVICE = "--min-sizes (min_sizes) keeps only the large ones."
_QUIET, _PROBES = 1.5, 64  # seconds before a job's pace is judged, and the probes of an estimate
_SAMPLE = 2048  # inner concepts, of which few may be triconcepts
_FEW = 2e6  # inner concepts that are quick to count
_ERROR = 10  # how many times too long a forecast may be, since inner contexts differ widely
_COPIES = 2  # of the result, while its batches are joined


class _Diagonal(NamedTuple):
    """Inner contexts as one."""

    context: Context
    cells: Int32s
    """For each cross, its cell in the outer context."""
    blocks: Int64s
    """For each row, the inner context that it belongs to."""
    layers: Sets
    """For each inner context, its outer extent."""
    rows: Int64s
    columns: Int64s
    """What each row and column stands for."""


class NestedMining(Job[Any]):
    """The `Job` of a triadic context.

    :param least: the minimum size of each of the three sets, at least 1.
    :param result: makes the result from the three sets of each concept.
    """

    def __init__(
        self,
        triples: Int64s,
        shape: Sequence[int],
        least: Sequence[int],
        options: Options,
        result: Callable[[Sequence[Sets]], Any],
    ) -> None:
        self._options, self._result, self._shape = options, result, shape
        self._quiet = replace(options, min_frequency=0.0, progress=False)
        shortest, middle, longest = np.argsort(shape, kind="stable").tolist()
        self._sides = shortest, longest, middle
        layers, rows, columns = triples[list(self._sides)]
        _, self._height, self._width = (shape[side] for side in self._sides)
        self._least = [least[side] for side in self._sides]
        cells, which = np.unique(rows * self._width + columns, return_inverse=True)
        self._rows, self._columns = np.divmod(cells, max(1, self._width))
        outer = Context(Sets.from_pairs(layers, which, shape[shortest], len(cells)))
        self._holders = BitMatrix.of_columns(outer._rows)
        # On one thread the outer batches, and so the order of the result, are always the same.
        self._outer = Run.of(outer, replace(self._quiet, min_support=self._least[0], jobs=1))

    def count(self) -> int:
        return sum(self._mined(None))

    def concepts(self) -> Any:
        options, parts, used = self._options, [], 0
        usual = inf if options.force else free_memory() / 2
        limit = usual if options.max_memory is None else options.max_memory
        with closing(self._mined(lambda sides: sides)) as batches:
            for sides in batches:
                parts.append(sides)
                used += _COPIES * sum(s.offsets.nbytes + s.members.nbytes for s in sides)
                if used > limit:
                    raise TooManyConceptsError(
                        f"the triconcepts take more than max_memory, which is {in_bytes(limit)}. "
                        f"{_ADVICE} fcakit.stream needs little memory."
                    )
        return self._result([joined([p[k] for p in parts], n) for k, n in enumerate(self._shape)])

    def batches(
        self, finish: Callable[[Any], T], extents: bool = False
    ) -> Generator[T, None, None]:
        return self._mined(lambda sides: finish(self._result(sides)))

    def total(self, exact: bool) -> Total:
        def count() -> int | float:
            inner, kept = self._estimates
            return self.count() if exact and inner < _FEW else kept

        return Total("triconcepts", inf, count, _ADVICE)

    @cached_property
    def _estimates(self) -> tuple[float, float]:
        """About how many inner concepts and triconcepts there are, from a sample of each round."""
        outer = Estimator(self._outer.problem)
        outer.refine(_PROBES)
        diagonal = self._diagonal(contexts := outer.sample(_PROBES))
        inner = Estimator(self._inner(diagonal).problem)
        inner.refine(_SAMPLE)
        total = outer.count() / max(1, len(contexts)) * inner.count()
        drawn, kept, _ = self._checked(diagonal, None, inner.sample(_SAMPLE))
        return total, total * (kept + 1) / (drawn + 1)

    def _mined(self, finish: Callable[[list[Sets]], Any] | None) -> Generator[Any, None, None]:
        """What ``finish`` makes of each batch, or without it the batch's length."""
        diagonals = self._outer.batches(self._diagonal, extents=True)
        found, visited, began, due = 0, 0, 0.0, inf if self._options.force else _QUIET
        with Bar("Mining", self._options.progress) as bar, closing(diagonals):
            for diagonal in diagonals:
                check = partial(self._checked, diagonal, finish)
                with closing(self._inner(diagonal).batches(check, extents=True)) as batches:
                    for mined, kept, content in batches:
                        found, visited = found + kept, visited + mined
                        bar.text = plural(found, "triconcept")
                        began = began or thread_time()  # only now, after it has had to compile
                        if (spent := thread_time() - began) > due:
                            due *= 2
                            self._require_time(spent / visited)
                        yield content

    def _require_time(self, pace: float) -> None:
        if (seconds := pace * self._estimates[0]) > _ERROR * TOO_LONG:
            raise TooManyConceptsError(
                f"at this pace, the triconcepts would take about {duration(seconds)}. "
                f"{_ADVICE} {FORCING}"
            )

    def _inner(self, diagonal: _Diagonal) -> Run:
        return Run.of(diagonal.context, replace(self._quiet, min_support=self._least[1]))

    def _diagonal(self, batch: Concepts) -> _Diagonal:
        outer = batch[batch.intent_sizes >= self._least[1] * self._least[2]]
        intents = outer._intent_sets()
        cells, blocks = intents.members, intents.owners.astype(np.int64)
        # Cells ascend by row and then by column, so the crosses keep their order.
        rows, owners = np.unique(blocks * self._height + self._rows[cells], return_inverse=True)
        columns, members = np.unique(
            blocks * self._width + self._columns[cells], return_inverse=True
        )
        context = Context(Sets.from_pairs(owners, members, len(rows), len(columns)))
        blocks, rows = np.divmod(rows, max(1, self._height))
        columns %= max(1, self._width)
        return _Diagonal(context, cells, blocks, outer._extent_sets(), rows, columns)

    def _checked(
        self, diagonal: _Diagonal, finish: Callable[[list[Sets]], Any] | None, inner: Concepts
    ) -> tuple[int, int, Any]:
        """The numbers of inner concepts and of triconcepts, and what `_mined` gives for them."""
        mined, crosses = len(inner), diagonal.context._rows
        inner = inner if (large := inner.intent_sizes >= self._least[2]).all() else inner[large]
        extents, intents = inner._extent_sets(), inner._intent_sets()
        blocks = diagonal.blocks[extents.members[extents.offsets[:-1]]]
        kept = np.empty(len(inner), np.bool_)
        boxes = _Boxes(extents.offsets, extents.members, intents.offsets, intents.members)
        cube = _Cube(crosses.offsets, crosses.members, diagonal.cells, self._holders.bits.ravel())
        shared = np.empty(self._holders.words, np.int64)
        _find_maximal(boxes, diagonal.layers.sizes[blocks], cube, shared, kept)
        chosen = np.flatnonzero(kept)
        if finish is None:
            return mined, len(chosen), len(chosen)
        extents, intents = extents.take(chosen), intents.take(chosen)
        found = (
            diagonal.layers.take(blocks[chosen]),
            Sets(extents.offsets, diagonal.rows[extents.members], self._height),  # type: ignore[arg-type]
            Sets(intents.offsets, diagonal.columns[intents.members], self._width),  # type: ignore[arg-type]
        )
        return mined, len(chosen), finish([found[self._sides.index(side)] for side in range(3)])


class _Boxes(NamedTuple):
    row_offsets: Int64s
    rows: Int32s
    column_offsets: Int64s
    columns: Int32s


class _Cube(NamedTuple):
    offsets: Int64s
    columns: Int32s
    cells: Int32s
    holders: Words  # for each cell, the layers that have it


@kernel
def _find_maximal(boxes: _Boxes, layers: Int64s, cube: _Cube, shared: Words, kept: Flags) -> None:
    """Flag each inner concept whose cells lie in no more than its own number of layers."""
    box, crosses = pointers(boxes), pointers(cube)
    for i in range(len(kept)):
        kept[i] = _is_maximal(box, i, layers[i], crosses, shared)


@inline
def _is_maximal(boxes: _Boxes, i: int, layers: int, cube: _Cube, shared: Words) -> bool:
    words = len(shared)
    for w in range(words):
        shared[w] = -1
    for r in range(boxes.row_offsets[i], boxes.row_offsets[i + 1]):
        cross = cube.offsets[boxes.rows[r]]
        for c in range(boxes.column_offsets[i], boxes.column_offsets[i + 1]):
            while cube.columns[cross] != boxes.columns[c]:
                cross += 1
            count = 0
            for w in range(words):
                shared[w] &= cube.holders[cube.cells[cross] * words + w]
                count += popcount(shared[w])
            if count == layers:
                return True
    return False

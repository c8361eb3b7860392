"""The best description for some residuals, exactly: the calls of a kernel, and their threads."""

import threading
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from math import comb

import numpy as np
from numpy.typing import NDArray

from fcakit.compiled.types import Floats, Int64s
from fcakit.core.errors import TooManyConceptsError
from fcakit.core.sets import offsets_of
from fcakit.core.support.display import duration
from fcakit.core.support.parallel import in_order
from fcakit.core.support.progress import Bar
from fcakit.mining.guard import FORCING, TOO_LONG
from fcakit.mining.memory import require_memory
from fcakit.subgroups import intersect, tabulate
from fcakit.subgroups.dimensions import Dimension, StateSpan
from fcakit.subgroups.goal import SegmentGoal, goal_of, needed_gain
from fcakit.subgroups.intersect import BitColumns, BitStack
from fcakit.subgroups.tabulate import LEVELS, CellColumns, Memory, StateRows

Description = dict[int, StateSpan]
"""A condition for each of some dimensions."""

_STEP, _LONGEST_STEP = 1 << 22, 1 << 28  # about the additions in one call of a kernel
_ROWS_AT_ONCE = 400  # an addition of bits is worth this many additions of single rows
_PATIENCE = 5.0  # seconds after which the pace of a search is known

_Outcome = tuple[Floats, list[int], float]
"""Of one call: the best so far, its spans if the call found it, and the call's share of all."""
_Calls = Iterator[Callable[[], _Outcome]]


class Finder:
    """Searches the same dimensions for one list of residuals after another."""

    def __init__(self, dimensions: Sequence[Dimension], max_length: int, jobs: int) -> None:
        self.max_length, self._jobs, height = max_length, jobs, len(dimensions[0].states)
        self._conditions = [(d, span) for d, own in enumerate(dimensions) for span in own.spans]
        # The kernel needs to tell apart only the states that the spans do.
        ends = [np.unique(dimension.spans) for dimension in dimensions]
        self._states: NDArray[np.uint8] = np.empty((height, len(ends)), np.uint8)
        for d, own in enumerate(ends):
            merged = np.searchsorted(own, np.arange(256)) % len(own)
            self._states[:, d] = merged.astype(np.uint8)[dimensions[d].states]
        spans = np.vstack(
            [np.searchsorted(own, d.spans) for own, d in zip(ends, dimensions, strict=True)]
        )
        starts = offsets_of(np.array(list(map(len, ends))))
        firsts = offsets_of(np.array([len(dimension.spans) for dimension in dimensions]))
        self._columns = CellColumns(starts, firsts, *np.ascontiguousarray(spans.T))
        needed = 8 * jobs * (height + int(np.diff(starts).max()) ** 2 * int(starts[-1]))
        require_memory(needed, "the search", "Keep fewer columns, or use fewer jobs.")
        self._local = threading.local()

    def best(
        self, residuals: Floats, weights: Int64s, quality: int, lines: Floats, bar: Bar, force: bool
    ) -> Description | None:
        """The significant description with the highest merit, if there is one."""
        goal, words, gains = goal_of(residuals, weights, quality, lines)
        rows, self._best, spans = StateRows(self._states, words, gains), np.zeros(3), None
        calls = self._on_bits(goal, rows) if self._suits_bits(words) else self._on_rows(goal, rows)
        began, done = bar.elapsed, 0.0
        # Results come in the order of the calls, so ties go the same way with any threads.
        for best, found, share in in_order(lambda call: call(), calls, self._jobs):
            if found and tuple(best * [1, 1, -1]) > tuple(self._best * [1, 1, -1]):
                self._best, spans = best, found
            bar.share = done = done + share
            elapsed = bar.elapsed - began
            if not force and elapsed > _PATIENCE and elapsed > done * TOO_LONG > 0:
                raise TooManyConceptsError(
                    f"the search would take about {duration(elapsed / done)}. Lower --max-length "
                    f"(max_length), or keep fewer columns. {FORCING}"
                )
        return None if spans is None else dict(self._conditions[span] for span in spans)

    def _suits_bits(self, words: Int64s) -> bool:
        """Whether intersecting conditions costs less than tabulating columns, in short calls."""
        (height, width), count = self._states.shape, len(self._conditions)
        vectors = 1 + height // _ROWS_AT_ONCE
        return bool(
            (count / width) ** min(self.max_length, LEVELS) < _ROWS_AT_ONCE
            and comb(count, self.max_length - 1) * vectors < _LONGEST_STEP
            and np.count_nonzero(np.diff(np.sort(words))) < 32 + 4 * vectors
        )

    def _on_bits(self, goal: SegmentGoal, rows: StateRows) -> _Calls:
        columns, count = BitColumns.of(self._columns, *rows), len(self._conditions)

        def call(first: int, last: int) -> _Outcome:
            stack = BitStack.allocate(columns, self._best, self.max_length)
            intersect.search(columns, goal, stack, first, last)
            share = (last / count) ** self.max_length - (first / count) ** self.max_length
            return stack.best, stack.found[stack.found >= 0].tolist(), share

        step = 1 + 64 * _STEP // (comb(count, self.max_length - 1) * columns.words)
        return (partial(call, first, min(first + step, count)) for first in range(0, count, step))

    def _on_rows(
        self,
        goal: SegmentGoal,
        rows: StateRows,
        spans: tuple[int, ...] = (),
        start: int = 0,
        whole: float = 1.0,
    ) -> _Calls:
        """The calls for the descriptions that go on from some spans with a column from ``start``.

        They are the share ``whole`` of all. Those too long for the kernel are divided further.
        """
        (height, width), columns = rows.states.shape, self._columns
        left = self.max_length - len(spans)

        def share(first: int, last: int) -> float:
            later = (width - first) ** left - (width - last) ** left
            return float(whole * later / (width - start) ** left)

        def call(first: int, last: int) -> _Outcome:
            if not hasattr(self._local, "memory"):
                self._local.memory = Memory.allocate(columns, len(self._states))
            memory = self._local.memory._replace(depth=len(spans))
            memory.best[:], memory.found[:] = self._best, -1
            tabulate.search(columns, rows, goal, memory, first, last, min(LEVELS, left))
            found = memory.found[memory.found >= 0].tolist()
            return (
                memory.best.copy(),
                found and [*spans, *found],
                share(first, last) * (left <= LEVELS),
            )

        work = (height + int(columns.starts[-1])) * (width - start) ** (min(left, LEVELS) - 1)
        step = 1 + _STEP // work
        for first in range(start, width, step):
            yield partial(call, first, min(first + step, width))
        for column in range(start, width - LEVELS if left > LEVELS else 0):
            own, states = range(*columns.firsts[column : column + 2]), rows.states[:, column]
            gains = np.cumsum(np.bincount(states, rows.gains, 256))
            for span in own:
                low, high = columns.lows[span], columns.highs[span]
                if gains[high] - gains[low] > needed_gain(goal, self._best):
                    kept = np.flatnonzero((states > low) & (states <= high))
                    if len(kept) < height:
                        part = StateRows._make(array.take(kept, axis=0) for array in rows)
                        each = share(column, column + 1) / len(own)
                        yield from self._on_rows(goal, part, (*spans, span), column + 1, each)

"""The search for any target and any columns: the best description of up to three conditions.

Rows are added up by their states in three columns at once. Running totals then give the sum of any
three spans from a few cells, so the time for a column's many intervals does not grow with the rows.
Branch and bound leaves out the columns and the rows that no good description can hold.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fcakit.compiled.bits import pointers
from fcakit.compiled.jit import inline, kernel, routine
from fcakit.compiled.types import Floats, Int64s
from fcakit.subgroups.goal import BINOMIAL, MERIT, SLACK, SegmentGoal, least_gain, weight_of, wins

LEVELS = 3


class CellColumns(NamedTuple):
    """Column c has the cells ``starts[c]`` to ``starts[c + 1]``, one for each state."""

    starts: Int64s
    firsts: Int64s  # and the spans firsts[c] to firsts[c + 1]
    lows: Int64s
    highs: Int64s


class StateRows(NamedTuple):
    states: NDArray[np.uint8]  # a row for each object
    words: Int64s
    gains: Floats


class Memory(NamedTuple):
    best: Floats
    found: Int64s  # the spans of the best description
    rows: Int64s  # those in a span of the first column that is worth extending
    firsts: Int64s  # those spans
    seconds: Int64s  # pairs of them and of a second span
    columns: Int64s  # the later columns that are in any such pair
    places: Int64s  # where each of those starts in a line of `triples`
    marks: Int64s  # for the states of one or two columns: whether their rows matter
    singles: Int64s
    single_gains: Floats
    pairs: Int64s
    pair_gains: Floats
    triples: Int64s
    line: Int64s
    depth: int = 0  # the conditions that all rows meet already

    @classmethod
    def allocate(cls, columns: CellColumns, height: int) -> "Memory":
        states, spans = (int(np.diff(ends).max()) for ends in columns[:2])
        count, cells = len(columns.starts), int(columns.starts[-1])

        def numbers(size: int) -> Int64s:
            return np.empty(size, np.int64)

        return cls(
            best=np.zeros(3),
            found=numbers(LEVELS),
            rows=numbers(height),
            firsts=numbers(spans),
            seconds=numbers(2 * spans**2),
            columns=numbers(count),
            places=numbers(count),
            marks=numbers(states**2),
            singles=numbers(states),
            single_gains=np.empty(states),
            pairs=numbers(states * cells),
            pair_gains=np.empty(states * cells),
            triples=numbers(states**2 * cells),
            line=numbers(states),
        )


@kernel
def search(
    column_arrays: CellColumns,
    row_arrays: StateRows,
    goal_arrays: SegmentGoal,
    memory_arrays: Memory,
    first: int,
    last: int,
    levels: int,
) -> None:
    """Improve on ``best`` by up to ``levels`` conditions, the first on a column in this range."""
    c, rows = pointers(column_arrays), pointers(row_arrays)
    goal, m = pointers(goal_arrays), pointers(memory_arrays)
    height, width = row_arrays.states.shape
    for i in range(first, last):
        spans = _singles(c, rows, goal, m, i, height, width)
        if levels == 1 or spans == 0 or i + 1 == width:
            continue
        count = 0
        for r in range(height):
            m.rows[count] = r
            count += m.marks[rows.states[r * width + i]]
        _tabulate_pairs(c, rows, m, i, count, width)
        live = 0
        for j in range(i + 1, width):
            m.columns[live] = j
            live += _pairs(c, goal, m, i, j, spans, width) > 0
        for a in range(live - 1 if levels >= LEVELS else 0):
            pairs = _pairs(c, goal, m, i, m.columns[a], spans, width)  # the bound may have risen
            if pairs:
                cells = _tabulate_triples(c, rows, m, i, a, live, pairs, count, width)
                _triples(c, goal, m, a, live, pairs, cells)


@inline
def _size(c: CellColumns, column: int) -> int:
    return int(c.starts[column + 1] - c.starts[column])


@inline
def _offer(goal: SegmentGoal, m: Memory, word: int, one: int, two: int, three: int) -> None:
    if wins(goal, m.best, word, m.depth + 1 + (two >= 0) + (three >= 0)):
        m.found[0], m.found[1], m.found[2] = one, two, three


@routine
def _singles(
    c: CellColumns, rows: StateRows, goal: SegmentGoal, m: Memory, i: int, height: int, width: int
) -> int:
    """Offer each span of a column. Lists those worth extending, and marks their states."""
    states, count = _size(c, i), 0
    for state in range(states):
        m.singles[state], m.single_gains[state], m.marks[state] = 0, 0.0, 0
    for r in range(height):
        m.singles[rows.states[r * width + i]] += rows.words[r]
        m.single_gains[rows.states[r * width + i]] += rows.gains[r]
    for state in range(1, states):
        m.singles[state] += m.singles[state - 1]
        m.single_gains[state] += m.single_gains[state - 1]
    for span in range(c.firsts[i], c.firsts[i + 1]):
        low, high = c.lows[span], c.highs[span]
        word, gain = m.singles[high] - m.singles[low], m.single_gains[high] - m.single_gains[low]
        _offer(goal, m, word, span, -1, -1)
        # A condition that takes no row away is in no shortest description.
        if gain > least_gain(goal, m.best) and word != m.singles[states - 1]:
            m.firsts[count] = span
            count += 1
            for state in range(low + 1, high + 1):
                m.marks[state] = 1
    return count


@routine
def _tabulate_pairs(
    c: CellColumns, rows: StateRows, m: Memory, i: int, count: int, width: int
) -> None:
    """Running totals: a line for each state of column i, with the cells of all later columns."""
    base, cells = c.starts[i + 1], c.starts[width] - c.starts[i + 1]
    for k in range(_size(c, i) * cells):
        m.pairs[k], m.pair_gains[k] = 0, 0.0
    for n in range(count):
        r = m.rows[n]
        at, word, gain = rows.states[r * width + i] * cells - base, rows.words[r], rows.gains[r]
        for j in range(i + 1, width):
            cell = at + c.starts[j] + rows.states[r * width + j]
            m.pairs[cell] += word
            m.pair_gains[cell] += gain
    for state in range(_size(c, i)):
        at = state * cells - base
        for j in range(i + 1, width):
            for k in range(at + c.starts[j] + 1, at + c.starts[j + 1]):
                m.pairs[k] += m.pairs[k - 1]
                m.pair_gains[k] += m.pair_gains[k - 1]
    for k in range(cells, _size(c, i) * cells):
        m.pairs[k] += m.pairs[k - cells]
        m.pair_gains[k] += m.pair_gains[k - cells]


@routine
def _pairs(
    c: CellColumns, goal: SegmentGoal, m: Memory, i: int, j: int, spans: int, width: int
) -> int:
    """Offer each listed span with each of column j, and list the pairs worth extending."""
    at, cells, count = c.starts[j] - c.starts[i + 1], c.starts[width] - c.starts[i + 1], 0
    for n in range(spans):
        one = m.firsts[n]
        top, bottom = c.highs[one] * cells + at, c.lows[one] * cells + at
        whole = m.singles[c.highs[one]] - m.singles[c.lows[one]]
        for two in range(c.firsts[j], c.firsts[j + 1]):
            low, high = c.lows[two], c.highs[two]
            gain = m.pair_gains[top + high] - m.pair_gains[top + low]
            gain -= m.pair_gains[bottom + high] - m.pair_gains[bottom + low]
            word = m.pairs[top + high] - m.pairs[top + low]
            word -= m.pairs[bottom + high] - m.pairs[bottom + low]
            if gain > least_gain(goal, m.best) and word != whole and word != 0:
                _offer(goal, m, word, one, two, -1)
                m.seconds[2 * count], m.seconds[2 * count + 1] = one, two
                count += 1
    return count


@routine
def _tabulate_triples(
    c: CellColumns,
    rows: StateRows,
    m: Memory,
    i: int,
    a: int,
    live: int,
    pairs: int,
    count: int,
    width: int,
) -> int:
    """A line for each state of column i and of ``columns[a]``, with running totals over both.

    It has the cells of the columns listed after that one. Returns their number.
    """
    j, cells = m.columns[a], 0
    across = _size(c, j)
    for b in range(a + 1, live):
        m.places[b] = cells
        cells += _size(c, m.columns[b])
    for k in range(_size(c, i) * across):
        m.marks[k] = 0
    for n in range(pairs):
        one, two = m.seconds[2 * n], m.seconds[2 * n + 1]
        for state in range(c.lows[one] + 1, c.highs[one] + 1):
            for other in range(c.lows[two] + 1, c.highs[two] + 1):
                m.marks[state * across + other] = 1
    for k in range(_size(c, i) * across * cells):
        m.triples[k] = 0
    for n in range(count):
        row = m.rows[n] * width
        line = rows.states[row + i] * across + rows.states[row + j]
        if m.marks[line]:
            at, word = line * cells, rows.words[m.rows[n]]
            for b in range(a + 1, live):
                m.triples[at + m.places[b] + rows.states[row + m.columns[b]]] += word
    for state in range(1, _size(c, i)):
        at = state * across * cells
        for k in range(at + cells, at + across * cells):
            m.triples[k] += m.triples[k - cells]
    for k in range(across * cells, _size(c, i) * across * cells):
        m.triples[k] += m.triples[k - across * cells]
    return cells


@routine
def _triples(
    c: CellColumns, goal: SegmentGoal, m: Memory, a: int, live: int, pairs: int, cells: int
) -> None:
    """Offer each listed pair with each span of the later columns."""
    down = _size(c, m.columns[a]) * cells
    for n in range(pairs):
        one, two = m.seconds[2 * n], m.seconds[2 * n + 1]
        top, bottom = c.highs[one] * down, c.lows[one] * down
        right, left = c.highs[two] * cells, c.lows[two] * cells
        least = SLACK * max(goal.least_square, m.best[MERIT] * (goal.quality == BINOMIAL))
        for b in range(a + 1, live):
            k, bound, m.line[0] = m.columns[b], 0.0, 0
            for state in range(1, _size(c, k)):
                at = m.places[b] + state
                word = m.triples[top + right + at] - m.triples[top + left + at]
                word -= m.triples[bottom + right + at] - m.triples[bottom + left + at]
                m.line[state] = m.line[state - 1] + word
                # By Cauchy and Schwarz, no union of states has a larger s² / n than their sum.
                total = float(max(0, word >> goal.shift))
                bound += total * total / max(1, weight_of(goal, word))
            if bound > least:
                for three in range(c.firsts[k], c.firsts[k + 1]):
                    _offer(goal, m, m.line[c.highs[three]] - m.line[c.lows[three]], one, two, three)

"""Nodes with at most 64 merged rows, where an extent is one word.

A node keeps the columns of the attributes after its generator (candidates) and of those before
it that are not in its intent (guards). A candidate gives a canonical child exactly if it lies
within no guard and no earlier candidate.

A row with a skipped attribute can never be a canonical extent on its own. So a column that holds
just one such row is dropped, which on sparse data is most columns. The other rows are *free*.
"""

from typing import Any

from fcakit.compiled.bits import WORD, below, each_bit, popcount
from fcakit.compiled.jit import inline
from fcakit.compiled.lanes import (
    LANES,
    add,
    append,
    at_least,
    count_from,
    equal,
    heavy_bits,
    join,
    leading,
    load,
    meet,
    overlaps,
    popcounts,
)
from fcakit.compiled.sorted_bits import drain, mark
from fcakit.compiled.types import Words
from fcakit.mining.engine.entries import entry, list_entries
from fcakit.mining.engine.state import VETO, Columns, Frame, Rows, RowTable


@inline
def transpose(
    table: RowTable, rows: Rows, columns: Columns, count: int, j: int, min_weight: int
) -> tuple[int, int, int]:
    """Turn the chosen rows into columns, at the bottom of their stacks.

    Returns the numbers of candidates and of guards, and the free rows. There are -1 guards if
    the rows share an attribute before j.
    """
    everything = free = below(count)
    touched, weight_bits = 0, 0
    for i in range(count):
        r = rows.chosen[i]
        rows.weight[i] = table.weight[r]
        weight_bits |= table.weight[r] & (VETO - 1)
        # A loop without branches lets the processor fetch many rows from memory at once.
        free ^= ((table.begin[r] < table.end[r]) & (table.items[table.begin[r]] < j)) << i
    if count == 1 and not free:
        return 0, -1, 0
    for k in range(list_entries(table, rows, count)):
        i, a = entry(rows, k)
        so_far = rows.tally[a]
        rows.touched[touched] = a
        touched += so_far == 0
        rows.tally[a] = so_far | (1 << i)

    kept = 0
    for t in range(touched):  # most columns go here, in a loop that is kept short
        a = rows.touched[kept] = rows.touched[t]
        column = rows.tally[a]
        useful = (column & ((column - 1) | free)) != 0
        rows.tally[a], kept = column * useful, kept + useful
    guards, later, canonical = 0, 0, True
    for t in range(kept):
        a = rows.touched[t]
        column = rows.tally[a]
        useful = popcount(column) * weight_bits >= min_weight  # no row weighs more
        canonical &= (column != everything) | (a >= j)
        columns.guard[guards] = column
        guards += useful & (a < j)
        rows.touched[later] = a
        later += useful & (a >= j)
        rows.tally[a] = column * (useful & (a >= j))
    candidates = 0
    if canonical and later:
        for t in range(later):
            mark(rows.marks, rows.touched[t])
        candidates = drain(rows.marks, columns.attribute, 0)
        for c in range(candidates):
            columns.candidate[c] = rows.tally[columns.attribute[c]]
    for t in range(later):
        rows.tally[rows.touched[t]] = 0
    if not canonical:
        return 0, -1, 0

    for w in range(table.width):
        base = table.split + WORD * w
        before = below(j - base)
        every, some, useful_bits = -1, 0, 0
        for i in range(count):
            word = table.words[w * table.stride + rows.chosen[i]]
            rows.words[i] = word
            useful_bits |= word & some
            every &= word
            some |= word
        if every & before:
            return 0, -1, 0
        if free and some & before:
            free &= ~_rows_with(rows.words, count, before)
        for i in each_bit(free, 0):
            useful_bits |= rows.words[i]
        if min_weight > 2 and useful_bits:
            useful_bits &= heavy_bits(rows.words, rows.weight, 0, count, min_weight)
        for position in each_bit(useful_bits, 0):
            bit = 1 << position
            column = _rows_with(rows.words, count, bit) & everything
            columns.guard[guards] = columns.candidate[candidates] = column
            columns.attribute[candidates] = base + position
            guards += (bit & before) != 0
            candidates += (bit & before) == 0

    planes = 0
    while weight_bits >> planes:
        columns.planes[1 + planes] = _rows_with(rows.weight, count, 1 << planes)
        planes += 1
    columns.planes[0], columns.vetoing[0] = planes, _rows_with(rows.weight, count, -VETO)
    return candidates, guards, free


@inline
def _rows_with(words: Words, count: int, bit: int) -> int:
    column = 0
    for i in range(0, count, LANES):
        column |= overlaps(load(words, i), bit) << i
    return column


@inline
def weight_of(columns: Columns, extent: int) -> int:
    weight = 0
    for plane in range(columns.planes[0], 0, -1):
        weight += weight + popcount(extent & columns.planes[plane])
    return weight


@inline
def _weights_of(columns: Columns, extents: Any) -> Any:
    weights = popcounts(meet(extents, columns.planes[columns.planes[0]]))
    for plane in range(columns.planes[0] - 1, 0, -1):
        weights = add(add(weights, weights), popcounts(meet(extents, columns.planes[plane])))
    return weights


@inline
def _useful(extents: Any, free: int) -> Any:
    """The extents with two rows, or with a free one."""
    return overlaps(extents, join(add(extents, -1), free))


@inline
def close(
    columns: Columns,
    intent: Words,
    size: int,
    extent: int,
    free: int,
    first: int,
    last: int,
    min_weight: int,
) -> tuple[int, int]:
    """Cut the candidates ``first`` to ``last`` down to an extent.

    Those that hold all of it join the intent. Those that hold a useful part go on from ``last``.
    Returns the intent's new size and the end of the new candidates.
    """
    end = last
    for c in range(first, last, LANES):
        present = leading(last - c)
        parts, attributes = meet(load(columns.candidate, c), extent), load(columns.attribute, c)
        whole = equal(parts, extent) & present
        size = append(intent, size, attributes, whole)
        kept = _useful(parts, free) & (present ^ whole)
        if min_weight > 1:
            kept &= at_least(_weights_of(columns, parts), min_weight)
        append(columns.attribute, end, attributes, kept)
        end = append(columns.candidate, end, parts, kept)
    return size, end


@inline
def all_vetoed(columns: Columns, extent: int, first: int, last: int) -> bool:
    """Whether a vetoing row of the extent has all these candidates."""
    vetoing = extent & columns.vetoing[0]
    while vetoing and first < last:
        vetoing &= columns.candidate[first]
        first += 1
    return bool(vetoing)


@inline
def find_children(
    columns: Columns, node: Frame, extent: int, free: int, first: int, last: int, top: int
) -> None:
    """List the canonical children of a node that has its candidates.

    Its guards are the guards ``first`` to ``last`` cut down to its extent, and go on from ``top``.
    """
    begin, end = node.begin, node.end
    if end - begin == 1:  # such a child has no children, so it needs no guards
        part, within = columns.candidate[begin], 0
        for g in range(first, last, LANES):
            within |= equal(meet(load(columns.guard, g), part), part) & leading(last - g)
        columns.guard[top], columns.origin[top] = part, begin
        node.free, node.guards, node.first = free, top, top
        node.next = node.last = top + (within == 0)
        return
    guards = top
    for g in range(first, last, LANES):
        parts = meet(load(columns.guard, g), extent)
        guards = append(columns.guard, guards, parts, _useful(parts, free) & leading(last - g))
    for g in range(top, guards if free else top):
        free &= ~columns.guard[g]

    # A candidate within a guard stays so in every descendant. It pays to drop it from long lists.
    untested = top
    if end - begin > LANES:
        end, untested = begin, guards
        for c in range(begin, node.end, LANES):
            parts, attributes = load(columns.candidate, c), load(columns.attribute, c)
            kept = _outside_guards(columns, parts, top, guards) & leading(node.end - c)
            append(columns.attribute, end, attributes, kept)
            end = append(columns.candidate, end, parts, kept)

    children = guards
    for c in range(begin, end, LANES):
        parts = load(columns.candidate, c)
        canonical = _outside_guards(columns, parts, untested, children) & leading(end - c)
        for lane in range(LANES - 1):
            canonical &= overlaps(parts, ~columns.candidate[c + lane]) | leading(lane + 1)
        append(columns.origin, children, count_from(c), canonical)
        children = append(columns.guard, children, parts, canonical)
    node.end, node.free, node.guards = end, free, top
    node.first, node.next, node.last = guards, children, children


@inline
def _outside_guards(columns: Columns, extents: Any, first: int, last: int) -> int:
    outside = leading(LANES)
    for g in range(first, last):
        outside &= overlaps(extents, ~columns.guard[g])
    return outside

"""Nodes with many objects, held as a table of merged rows.

The table of a node with generator j holds no attribute of its intent and none that is too rare.
Rows that agree after j are never parted below the node, so they become one weighted row. Before
j it keeps what they share, which is all that the canonicity test asks about.
"""

from fcakit.compiled.bits import WORD, below, each_bit, popcount
from fcakit.compiled.jit import inline, routine
from fcakit.compiled.lanes import (
    LANES,
    add,
    append,
    count_from,
    heavy_bits,
    leading,
    load,
    overlaps,
)
from fcakit.compiled.sorted_bits import drain, mark
from fcakit.compiled.types import Words
from fcakit.mining.engine.entries import entry, list_entries
from fcakit.mining.engine.merge import merge
from fcakit.mining.engine.state import Frame, Rows, RowTable


@inline
def choose(table: RowTable, rows: Rows, parent: Frame, child: int) -> int:
    """Put the rows that have a child's attribute in ``rows.chosen``, and count them."""
    bit = rows.attribute[child] - table.split
    count = having = r = 0
    if bit >= 0:
        plane, places = (bit >> 6) * table.stride, count_from(parent.begin)
        for r in range(parent.begin, parent.end, LANES):
            having = overlaps(load(table.words, plane + r), 1 << (bit & 63))
            count, places = append(rows.chosen, count, places, having), add(places, LANES)
        count -= popcount(having & ~leading(parent.end - r))  # those past the last row
    elif child == 0:
        count = parent.end
        for r in range(count):
            rows.chosen[r] = r
    else:
        count = rows.bucket[child + 1] - rows.bucket[child]
        for i in range(count):
            rows.chosen[i] = table.holders[rows.bucket[child] + i]
    return int(count)


@routine
def project(
    source: RowTable,
    table: RowTable,
    rows: Rows,
    node: Frame,
    intent: Words,
    count: int,
    j: int,
    min_weight: int,
) -> bool:
    """Close the chosen rows and, if that adds nothing before j, give the node its table.

    The node arrives with its parent's intent, no rows, and the place for its lists. It keeps no
    rows if it has no children.
    """
    total = 0
    for i in range(count):
        rows.weight[i] = source.weight[rows.chosen[i]]
        total += rows.weight[i]
    node.weight = total

    for w in range(source.width):
        base = source.split + WORD * w
        every, some = -1, 0
        for i in range(count):
            word = source.words[w * source.stride + rows.chosen[i]]
            rows.words[w * count + i] = word
            every &= word
            some |= word
        if every & below(j - base):
            return False
        rows.live[w] = some & ~every
        for position in each_bit(every, base):
            intent[node.size] = position
            node.size += 1

    growing = False
    for w in range(source.width - 1, -1, -1):
        after = ~below(j - source.split - WORD * w)
        if min_weight > 1 and rows.live[w] & (-1 if growing else after):
            rows.live[w] &= heavy_bits(rows.words, rows.weight, w * count, count, min_weight)
        growing |= (rows.live[w] & after) != 0

    listed, touched = list_entries(source, rows, count), 0
    for k in range(listed):
        i, a = entry(rows, k)
        so_far = rows.tally[a]
        rows.touched[touched] = a
        touched += so_far == 0
        rows.tally[a] = so_far + rows.weight[i]
    canonical = True
    for t in range(touched):
        a = rows.touched[t]
        full = rows.tally[a] == total
        live = (rows.tally[a] >= min_weight) & (not full)
        intent[node.size] = a
        node.size += full
        canonical &= (a >= j) | (not full)
        growing |= live & (a > j)
        rows.tally[a] = live
    if canonical and growing:
        merge(source, table, rows, node, count, j, listed)
    for t in range(touched):
        rows.tally[rows.touched[t]] = 0
    return canonical


@routine
def deliver(table: RowTable, rows: Rows, node: Frame, j: int) -> None:
    """List a node's children from ``node.first`` on, and hand each row to those in its list."""
    for r in range(node.begin, node.end):
        k = table.end[r] - 1
        while k >= table.begin[r] and table.items[k] > j:
            rows.tally[table.items[k]] += 1
            mark(rows.marks, table.items[k])
            k -= 1
    last = drain(rows.marks, rows.attribute, node.first)
    if last > node.first:
        # There are no more holders than items, so they share their offsets.
        place = table.begin[node.begin]
        for child in range(node.first, last):
            a = rows.attribute[child]
            rows.bucket[child] = place
            rows.tally[a], place = place, place + rows.tally[a]
        rows.bucket[last] = place
        for r in range(node.begin, node.end):
            k = table.end[r] - 1
            while k >= table.begin[r] and table.items[k] > j:
                table.holders[rows.tally[table.items[k]]] = r
                rows.tally[table.items[k]] += 1
                k -= 1
        for child in range(node.first, last):
            rows.tally[rows.attribute[child]] = 0
    for w in range(table.width):
        base = table.split + WORD * w
        for position in each_bit(rows.live[w] & ~below(j - base), base):
            rows.attribute[last] = position
            last += 1
    node.last = last

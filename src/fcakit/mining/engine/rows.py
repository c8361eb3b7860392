"""Nodes with many objects, held as a table of merged rows.

The table of a node with generator j holds no attribute of its intent and none that is too rare.
Rows that agree after j are never parted below the node, so they become one weighted row. Before
j it keeps what they share, which is all that the canonicity test asks about.
"""

from fcakit.core.bits import below, lowest
from fcakit.core.jit import inline, routine
from fcakit.core.lanes import LANES, append, count_from, heavy_bits, load, overlaps
from fcakit.core.marks import drain, mark
from fcakit.mining.engine.state import WORD, Frame, Rows, Table, Words

_GOLDEN = -0x61C8864680B583EB  # 2**64 divided by the golden ratio


@inline
def choose(table: Table, rows: Rows, parent: Frame, child: int) -> int:
    """Put the rows that have a child's attribute in ``rows.chosen``, and count them."""
    bit = rows.attribute[child] - table.split
    count = 0
    if bit >= 0:
        plane = (bit >> 6) * table.stride
        for r in range(parent.begin, parent.end, LANES):
            having = overlaps(load(table.words, plane + r), 1 << (bit & 63))
            count = append(rows.chosen, count, count_from(r), having & below(parent.end - r))
    elif child == 0:
        count = parent.end
        for r in range(count):
            rows.chosen[r] = r
    else:
        count = rows.bucket[child + 1] - rows.bucket[child]
        for i in range(count):
            rows.chosen[i] = rows.holders[rows.bucket[child] + i]
    return count


@routine
def project(
    source: Table,
    table: Table,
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
    total, listed = 0, 0
    for i in range(count):
        r = rows.chosen[i]
        rows.weight[i] = source.weight[r]
        rows.hashes[i] = 0
        total += source.weight[r]
        listed += source.end[r] - source.begin[r]
    node.weight = total

    growing = False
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
        live = some & ~every
        if min_weight > 1 and live:
            live &= heavy_bits(rows.words, rows.weight, w * count, count, min_weight)
        rows.live[w] = live
        growing |= (live & ~below(j - base)) != 0
        while every:
            intent[node.size] = base + lowest(every)
            node.size += 1
            every &= every - 1

    touched = _tally_lists(source, rows, count) if listed else 0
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
        _merge(source, table, rows, node, count, j)
    for t in range(touched):
        rows.tally[rows.touched[t]] = 0
    return canonical


@inline
def _tally_lists(source: Table, rows: Rows, count: int) -> int:
    touched = 0
    for i in range(count):
        r, weight = rows.chosen[i], rows.weight[i]
        for k in range(source.begin[r], source.end[r]):
            a = source.items[k]
            so_far = rows.tally[a]
            rows.touched[touched] = a
            touched += so_far == 0
            rows.tally[a] = so_far + weight
    return touched


@inline
def _merge(source: Table, table: Table, rows: Rows, node: Frame, count: int, j: int) -> None:
    """Copy the live part of the chosen rows, merging those that agree after j."""
    for w in range(source.width):
        live = rows.live[w]
        after = ~below(j - source.split - WORD * w)
        for i in range(count):
            word = rows.words[w * count + i] & live
            rows.words[w * count + i] = word
            mixed = rows.hashes[i] ^ (word & after)
            rows.hashes[i] = (mixed ^ (mixed >> 29)) * _GOLDEN

    # A slot keeps its latest row, and is never cleared: a missed merge costs only time.
    slots = 4 * WORD
    while slots < 2 * count:
        slots *= 2
    first = new = node.begin
    top = node.items
    for i in range(count):
        r, code, end = rows.chosen[i], rows.hashes[i], top
        for k in range(source.begin[r], source.end[r]):
            a = source.items[k]
            live = rows.tally[a]
            table.items[end] = a
            end += live
            code += (live & (a > j)) * (a + 1) * (a * _GOLDEN ^ a)
        slot = ((code * _GOLDEN) >> 32) & (slots - 1)
        twin = first + rows.slots[slot]
        same = twin < new
        if same:
            for w in range(source.width):
                differing = table.words[w * table.stride + twin] ^ rows.words[w * count + i]
                same &= (differing & ~below(j - source.split - WORD * w)) == 0
            if j < source.split:
                same = same and _same_after(table, twin, top, end, j)
        if same:
            table.weight[twin] += rows.weight[i]
            for w in range(source.width):
                table.words[w * table.stride + twin] &= rows.words[w * count + i]
            _intersect(table, twin, top, end)
        else:
            rows.slots[slot] = new - first
            table.weight[new], table.begin[new], table.end[new] = rows.weight[i], top, end
            for w in range(source.width):
                table.words[w * table.stride + new] = rows.words[w * count + i]
            new += 1
            top = end
    node.end, node.items = new, top


@inline
def _same_after(table: Table, row: int, begin: int, end: int, j: int) -> bool:
    """Whether a row's list agrees after j with the list ``items[begin:end]``."""
    k = table.end[row]
    while True:
        a = table.items[k - 1] if k > table.begin[row] else -1
        b = table.items[end - 1] if end > begin else -1
        if a <= j and b <= j:
            return True
        if a != b:
            return False
        k -= 1
        end -= 1


@inline
def _intersect(table: Table, row: int, begin: int, end: int) -> None:
    """Cut a row's list down to what it shares with the list ``items[begin:end]``."""
    kept = k = table.begin[row]
    last = table.end[row]
    while k < last and begin < end:
        a, b = table.items[k], table.items[begin]
        table.items[kept] = a
        kept += a == b
        k += a <= b
        begin += b <= a
    table.end[row] = kept


@routine
def deliver(table: Table, rows: Rows, node: Frame, j: int) -> None:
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
                rows.holders[rows.tally[table.items[k]]] = r
                rows.tally[table.items[k]] += 1
                k -= 1
        for child in range(node.first, last):
            rows.tally[rows.attribute[child]] = 0
    for w in range(table.width):
        base = table.split + WORD * w
        word = rows.live[w] & ~below(j - base)
        while word:
            rows.attribute[last] = base + lowest(word)
            last += 1
            word &= word - 1
    node.last = last

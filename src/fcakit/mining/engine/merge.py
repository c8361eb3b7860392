"""Copying the chosen rows into a child's table, where rows that agree after j become one.

Rows are grouped by a hash, in loops without branches, and compared while they are copied.
"""

from fcakit.compiled.bits import WORD, below
from fcakit.compiled.jit import inline, routine
from fcakit.mining.engine.entries import entry
from fcakit.mining.engine.state import Frame, Rows, RowTable


@routine
def merge(
    source: RowTable, table: RowTable, rows: Rows, node: Frame, count: int, j: int, listed: int
) -> None:
    """Keep the bits in ``rows.live``, and the ``listed`` entries that ``rows.tally`` flags."""
    _hash(source, rows, count, j, listed)
    while True:
        groups = _group(rows, count)
        node.end = node.begin + groups
        for r in range(node.begin, node.end):
            table.weight[r], table.begin[r], table.end[r] = 0, node.items, node.items
        for i in range(count):
            table.weight[node.begin + rows.group[i]] += rows.weight[i]
        if _copy_words(table, rows, node, count, j) and (
            not listed or _copy_lists(source, table, rows, node, count, j, listed)
        ):
            return
        for i in range(count):  # two hashes collided, so merge nothing
            rows.hashes[i] = i


@inline
def _hash(source: RowTable, rows: Rows, count: int, j: int, listed: int) -> None:
    for i in range(count):
        rows.hashes[i] = 0
    for k in range(listed if j < source.split else 0):
        i, a = entry(rows, k)
        mixed = (a + 1) * rows.multiplier
        rows.hashes[i] += (mixed ^ (mixed >> 29)) & -(rows.tally[a] & (a > j))
    for w in range(source.width):
        after = rows.live[w] & ~below(j - source.split - WORD * w)
        for i in range(count if after else 0):
            mixed = (rows.hashes[i] ^ (rows.words[w * count + i] & after)) * rows.multiplier
            rows.hashes[i] = mixed ^ ((mixed >> 32) & 0xFFFFFFFF)


@inline
def _group(rows: Rows, count: int) -> int:
    """Number the groups of equal hashes, and note the first row of each."""
    slots = 4 * WORD
    while slots < 2 * count:
        slots *= 2
    groups = 0
    for i in range(count):
        # A slot keeps its latest group and is never cleared: a missed merge costs only time.
        code = rows.hashes[i]
        slot = ((code * -0x61C8864680B583EB) >> 36) & (slots - 1)
        rows.hashes[groups], rows.leader[groups] = code, i
        twin = min(rows.slots[slot], groups)
        group = groups + ((twin - groups) & -int(rows.hashes[twin] == code))
        rows.slots[slot] = rows.group[i] = group
        groups += group == groups
    return groups


@inline
def _copy_words(table: RowTable, rows: Rows, node: Frame, count: int, j: int) -> bool:
    groups, differing = node.end - node.begin, 0
    for w in range(table.width):
        plane, chosen, live = w * table.stride + node.begin, w * count, rows.live[w]
        for group in range(groups):
            table.words[plane + group] = rows.words[chosen + rows.leader[group]] & live
        changes = 0
        for i in range(count if live and groups < count else 0):
            so_far, word = table.words[plane + rows.group[i]], rows.words[chosen + i]
            changes |= so_far ^ word
            table.words[plane + rows.group[i]] = so_far & word
        differing |= changes & live & ~below(j - table.split - WORD * w)
    return differing == 0


@inline
def _copy_lists(
    source: RowTable, table: RowTable, rows: Rows, node: Frame, count: int, j: int, listed: int
) -> bool:
    """Each group takes the list of its first row, and then cuts it down to those of the others."""
    target, spare, top = rows.hashes, node.end, node.items  # the others write to a spare row
    for i in range(count):
        target[i] = spare
    for row in range(node.begin, spare):
        target[rows.leader[row - node.begin]] = row
    for k in range(listed):
        i, a = entry(rows, k)
        table.items[top] = a
        top += rows.tally[a] & (target[i] != spare)
        table.end[target[i]] = top
    for row in range(node.begin + 1, spare):
        table.begin[row] = table.end[row - 1]
        table.end[row] = max(table.end[row], table.end[row - 1])
    for i in range(count if spare - node.begin < count else 0):
        r, row = rows.chosen[i], node.begin + rows.group[i]
        if (target[i] != spare) | ((j >= source.split) & (table.begin[row] == table.end[row])):
            continue
        end = top
        for k in range(source.begin[r], source.end[r]):
            table.items[end] = source.items[k]
            end += rows.tally[source.items[k]]
        if not _intersect(table, row, top, end, j):
            return False
    node.items = top
    return True


@inline
def _intersect(table: RowTable, row: int, begin: int, end: int, j: int) -> bool:
    """Cut a row's list down to ``items[begin:end]``. Returns whether they agreed after j."""
    kept = k = table.begin[row]
    last, lost = table.end[row], -1
    while k < last and begin < end:
        a, b = table.items[k], table.items[begin]
        table.items[kept] = a
        kept += a == b
        lost = lost if a == b else min(a, b)
        k += a <= b
        begin += b <= a
    table.end[row] = kept
    lost = table.items[last - 1] if k < last else table.items[end - 1] if begin < end else lost
    return bool(lost <= j)

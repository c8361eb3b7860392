"""A depth-first search over bit columns, as in Eclat (Zaki 2000), for compiled code.

A node has an entry for each attribute that enough of its objects have, with their column. An
attribute that all of them have is a perfect extension: it may be added to every set below the
node without changing a support, and so is not branched on. A search for closed or maximal sets
also keeps the entries of the attributes that it has skipped, which show that a set can grow.
"""

from typing import Any

from fcakit.compiled.bits import pointers
from fcakit.compiled.jit import inline, kernel, routine
from fcakit.compiled.lanes import (
    LANES,
    add,
    append,
    at_least,
    join,
    leading,
    load,
    meet,
    only,
    overlaps,
    popcounts,
    store,
    total,
)
from fcakit.compiled.types import Int32s, Words
from fcakit.rules.itemsets.state import (
    DEPTH,
    FOUND,
    FREQUENT,
    MAXIMAL,
    RUN,
    VISITED,
    WORK,
    Buffer,
    ItemsetSearch,
    whole_vectors,
)

ItemsetNode = Any  # a record of `ItemsetSearch.frames`

_RANK = 0xFFFFFFFF  # the part of a gathered cross
_padded = inline(whole_vectors)


@kernel
def step(search: ItemsetSearch, buffer: Buffer) -> bool:
    """Go on while the budget and the buffer last. Returns False if it stops for lack of room."""
    s, out = pointers(search), pointers(buffer)
    depth, count, roomy = s.state[DEPTH], s.state[FOUND], True
    sets, members = len(buffer.supports), len(buffer.members) - len(search.attribute)
    while depth >= 0 and s.state[WORK] > 0 and count < sets and out.ends[count] < members:
        parent, node = s.frames[depth], s.frames[depth + 1]
        if parent.next == parent.last:
            depth -= 1
            continue
        entry, entries = parent.next, parent.last - parent.first
        support, from_rows = s.support[entry], depth == 0 and s.support[entry] < s.sparse
        words = _padded((support + 63) >> 6) if from_rows else parent.words
        touched = _tally(s, entry) if from_rows else entries
        roomy = parent.last + entries <= len(search.rank)
        roomy &= parent.end + (touched + 2) * words + LANES <= len(search.arena)
        if not roomy:
            break
        parent.next += 1
        s.chosen[depth] = s.rank[entry]
        node.first = node.next = node.last = parent.last
        node.perfect, node.end, node.words = parent.perfect, parent.end, words
        s.state[WORK] -= 64 + touched * words + from_rows * 32 * support
        last_one = s.kind == FREQUENT and depth + 1 == s.longest
        if not (
            last_one
            or (_project(s, entry, touched, node) if from_rows else _enter(s, parent, node))
        ):
            continue
        s.state[VISITED] += 1
        size, added, wanted = depth + 1 + node.perfect, 0, True
        _sort(s, node)
        if s.kind == MAXIMAL:
            added = node.last - node.next
            wanted = node.first == node.last
            together = _look_ahead(s, node) if added else 0
            if together:
                support, wanted, node.next = together, together > 0, node.last
        if wanted and size + added <= s.longest:
            # The parent of a frequent set is one too, so only what is new need be written.
            known = depth > 0 and s.kind == FREQUENT
            end = _write(s, s.chosen, depth * known, depth + 1, out.members, out.ends[count])
            end = _write(s, s.rank, node.last - added, node.last, out.members, end)
            end = _write(s, s.perfect, parent.perfect * known, node.perfect, out.members, end)
            out.ends[count + 1], out.back[count] = end, (count - parent.family) * known
            out.optional[count], out.supports[count] = node.perfect * (s.kind == FREQUENT), support
            node.family = count
            count += 1
        depth += node.next < node.last and size < s.longest
    s.state[DEPTH], s.state[FOUND] = depth, count
    return roomy


@inline
def _write(s: ItemsetSearch, ranks: Words, first: int, last: int, members: Int32s, end: int) -> int:
    for k in range(first, last):
        members[end + k - first] = s.attribute[ranks[k]]
    return end + last - first


@inline
def _keep(s: ItemsetSearch, node: ItemsetNode, rank: int, support: int) -> None:
    """Give a node an entry whose column lies at the end of the arena."""
    s.rank[node.last], s.support[node.last], s.start[node.last] = rank, support, node.end
    node.last, node.end = node.last + 1, node.end + node.words


@routine
def _enter(s: ItemsetSearch, parent: ItemsetNode, node: ItemsetNode) -> bool:
    """Find the entries of the parent's last child. Returns False if a skipped one is perfect."""
    entry = parent.next - 1
    extent, whole, used = s.start[entry], s.support[entry], 0
    sparse = whole < 16 * parent.words
    for other in range(entry + 1 if s.kind == FREQUENT else parent.first, parent.last):
        if other == entry:
            node.next = node.last
            continue
        counts, end = only(0, 0), node.end
        for w in range(0, parent.words, LANES):
            objects = load(s.arena, extent + w)
            both = meet(objects, load(s.arena, s.start[other] + w))
            counts = add(counts, popcounts(both))
            if sparse:  # leave out the empty words
                end = append(s.arena, end, both, overlaps(objects, objects))
            else:
                store(s.arena, end, both)
                end += LANES
        store(s.arena, end, 0)
        support, used = total(counts), end - node.end
        if support == whole and s.absorbing:
            if other < entry:
                return False
            s.perfect[node.perfect] = s.rank[other]
            node.perfect += 1
        elif support >= s.least:
            node.words = _padded(used)
            _keep(s, node, s.rank[other], support)
    return True


@routine
def _tally(s: ItemsetSearch, entry: int) -> int:
    """Count the attributes in the rows of a root's entry, and list those that its node needs."""
    objects, touched, kept, end = s.column_offsets[s.attribute[entry]], 0, 0, 0
    lowest = entry + 1 if s.kind == FREQUENT else 0
    # One list of their crosses is read faster than rows, whose ends the processor mispredicts.
    for g in range(s.support[entry]):
        row = s.columns[objects + g]
        last = s.row_offsets[row + 1]
        for first in range(s.row_offsets[row], last, RUN):
            for lane in range(0, RUN, LANES):
                ranks, left = load(s.rows, first + lane), max(0, last - first - lane)
                wanted = at_least(ranks, lowest) & leading(left)
                end = append(s.gathered, end, join(ranks, g << 32), wanted)
    s.gathered[end] = -1
    for k in range(end):
        s.touched[touched] = rank = s.gathered[k] & _RANK
        touched += s.tally[rank] == 0
        s.tally[rank] += 1
    for t in range(touched):
        s.touched[kept] = rank = s.touched[t]
        s.counts[kept], s.tally[rank] = s.tally[rank], 0
        kept += (s.counts[kept] >= s.least) & (rank != entry)
    return kept


@routine
def _project(s: ItemsetSearch, entry: int, touched: int, node: ItemsetNode) -> bool:
    """As `_enter`, after `_tally`, with columns over the child's own objects alone."""
    for later in False, True:
        node.next = node.last
        for t in range(touched):
            rank = s.touched[t]
            if (rank > entry) != later:
                continue
            if s.counts[t] < s.support[entry] or not s.absorbing:
                s.crosses[rank] = 0
                _keep(s, node, rank, s.counts[t])
            elif later:
                s.perfect[node.perfect] = rank
                node.perfect += 1
            else:
                return False
    at, needed = 0, node.last > node.next and node.last > node.first + 1
    for w in range(node.words if needed else 0):
        while s.gathered[at] >> 38 == w:
            s.crosses[s.gathered[at] & _RANK] |= 1 << (s.gathered[at] >> 32 & 63)
            at += 1
        for k in range(node.first, node.last):
            s.arena[s.start[k] + w], s.crosses[s.rank[k]] = s.crosses[s.rank[k]], 0
    return True


@inline
def _sort(s: ItemsetSearch, node: ItemsetNode) -> None:
    """Put the rarest children first, which makes the tree smallest."""
    for k in range(node.next + 1, node.last):
        rank, support, start, at = s.rank[k], s.support[k], s.start[k], k
        while at > node.next and s.support[at - 1] > support:
            s.rank[at], s.support[at] = s.rank[at - 1], s.support[at - 1]
            s.start[at], at = s.start[at - 1], at - 1
        s.rank[at], s.support[at], s.start[at] = rank, support, start


@routine
def _look_ahead(s: ItemsetSearch, node: ItemsetNode) -> int:
    """The support of a node with all its children: 0 if too low, -1 if that set can still grow."""
    extent, support = s.start[node.next], s.support[node.next]
    for entry in range(node.next + 1, node.last):
        support, extent = _intersect(s, node, extent, s.start[entry], node.end), node.end
        if support < s.least:
            return 0
    for entry in range(node.first, node.next):
        if _intersect(s, node, extent, s.start[entry], node.end + node.words) >= s.least:
            return -1
    return int(support)


@inline
def _intersect(s: ItemsetSearch, node: ItemsetNode, one: int, other: int, target: int) -> int:
    counts = only(0, 0)
    for w in range(0, node.words, LANES):
        both = meet(load(s.arena, one + w), load(s.arena, other + w))
        store(s.arena, target + w, both)
        counts = add(counts, popcounts(both))
    return int(total(counts))

"""Adding objects to a lattice, without mining it again.

Old intents stay intents. Each new intent lies within a new row, and every intent between the two
is new as well. So going up from the new rows through new intents finds them all, with their upper
neighbours. The lower neighbours of a new intent are other new ones, or its closure in the old
context.
"""

from collections.abc import Mapping
from itertools import chain

import numpy as np

from fcakit.compiled.bitmatrix import BitMatrix, words_for
from fcakit.compiled.bits import WORD, below, pointer, pointers, popcount
from fcakit.compiled.jit import kernel
from fcakit.compiled.types import Indices, Int32s, Words
from fcakit.core.blocks import Block
from fcakit.core.concepts import Concepts
from fcakit.core.context import Context
from fcakit.core.errors import InputError
from fcakit.core.inclusion import keys_of
from fcakit.core.labels import Names
from fcakit.core.lectic import Order
from fcakit.core.sets import Sets, joined
from fcakit.order.covers.index import Index, equal_sets
from fcakit.order.covers.upper import Ascent
from fcakit.order.poset import Ordered, Poset

# Past these, building anew is faster.
_MOST_OBJECTS = 4096
_MOST_WORDS = 1 << 25  # in the columns of the new objects' attributes
_FEW_CONCEPTS, _SHARE = 4096, 16  # new concepts: so many, or one for so many old ones


def stacked(context: Context, more: Context | Mapping[object, Names]) -> Context:
    """A context with more objects, which may come as a mapping from names to their attributes."""
    if isinstance(more, Mapping):
        lists = [[row] if isinstance(row, str) else list(map(str, row)) for row in more.values()]
        places = {name: m for m, name in enumerate(dict.fromkeys(chain.from_iterable(lists)))}
        rows = Sets.from_lists((map(places.__getitem__, row) for row in lists), len(places))
        more = Context(rows, more, places)
    if not isinstance(more, Context):
        raise InputError(
            "give the new objects as a Context, or as a mapping from each name to its attributes, "
            f"not as {type(more).__name__}"
        )
    return context.subposition(more)


def grown(lattice: Poset, context: Context) -> Ordered | None:
    """A whole lattice after its context has gained objects. None if building anew is faster."""
    old, count = lattice.context, len(lattice)
    rows = context._rows.take(np.arange(old.shape[0], context.shape[0]))
    attributes = np.unique(rows.members)
    if len(rows) > _MOST_OBJECTS or len(attributes) * words_for(context.shape[0]) > _MOST_WORDS:
        return None
    if context.shape[1] > old.shape[1] and np.any(old._rows.sizes == old.shape[1]):
        return None  # the old bottom would stay as one more concept
    concepts = _as_intents(lattice.concepts, context)
    blocks, order = concepts._blocks, concepts.order
    index = lattice._lookup if order is lattice.order else Index.of(blocks, order)
    climbed = _climb(Ascent(context._columns, attributes), rows, concepts, index)
    if climbed is None:
        return None
    intents, lower, upper = climbed

    columns = BitMatrix.of_columns(rows, None, order.sequence)
    before = Context(Sets(old._rows.offsets, old._rows.members, rows.width))
    before = old if rows.width == old.shape[1] else before
    extents = before._extents(intents)
    closures = index.find(keys_of(before._intents(extents), index.codes))
    ranks = Sets(intents.offsets, order._ranks[intents.members], intents.width)
    blocks = [_counted(block, columns) for block in (*blocks, Block.whole(ranks, extents.sizes))]

    # Of the new concepts with one old closure, the least becomes an upper neighbour of that
    # closure, which in turn loses the old concepts that are upper neighbours of any of them.
    new = upper >= count
    least = np.ones(len(intents), np.bool_)
    above = upper[new] - count
    least[above[closures[above] == closures[lower[new]]]] = False
    gained = (
        np.concatenate([lower + count, closures[least]]),
        np.concatenate([upper, np.flatnonzero(least) + count]),
    )
    lost = closures[lower[~new]], upper[~new]
    neighbours = _relinked(lattice._lower_sets, count + len(intents), gained, lost)
    return Ordered(Concepts(context, order, blocks, lectic=False), neighbours)


def _as_intents(concepts: Concepts, context: Context) -> Concepts:
    """The old concepts as blocks of intents, with the new attributes in the bottom's."""
    order, blocks, width = concepts.order, list(concepts._blocks), context.shape[1]
    if concepts._orientation.pick(for_intents=False, for_extents=True):
        order = Order("attributes", np.arange(concepts.context.shape[1], dtype=np.int32))
        parts = (Concepts(concepts.context, concepts.order, [block]) for block in blocks)
        blocks = [Block.whole(part._intent_sets(), part.supports) for part in parts]
    if len(more := np.arange(len(order.sequence), width, dtype=np.int32)):
        order = Order("attributes", np.append(order.sequence, more))
        for b, block in enumerate(blocks):
            for i in np.flatnonzero(block.weights == 0).tolist():
                offsets, sizes = block.offsets.copy(), block.sizes.copy()
                offsets[i + 1 :] += len(more)
                sizes[i] = width
                added = np.insert(block.added, offsets[i], more)
                blocks[b] = block._replace(offsets=offsets, added=added, sizes=sizes)
    return Concepts(context, order, blocks, lectic=False)


def _climb(
    ascent: Ascent, rows: Sets, old: Concepts, index: Index
) -> tuple[Sets, Indices, Indices] | None:
    """The new intents, and the lower and upper ends of their covers. None if they are too many.

    A lower end counts among the new intents, and an upper end among the old followed by the new.
    """
    count = len(old)
    fresh: dict[int, int] = {}  # the number of each new key
    levels, lowers, uppers, seen = [], [], [], []
    sets, lower = rows, np.empty(0, np.int32)
    while True:
        keys, start = keys_of(sets, index.codes), len(fresh)
        numbers = index.find(keys)
        missing = np.flatnonzero(numbers < 0)
        numbers[missing] = [fresh.setdefault(k, count + len(fresh)) for k in keys[missing].tolist()]
        if len(fresh) > max(_FEW_CONCEPTS, count // _SHARE):
            return None
        distinct, firsts = np.unique(numbers[missing], return_index=True)
        levels.append(sets.take(missing[firsts[distinct >= count + start]]))
        lowers.append(lower)
        uppers.append(numbers)
        seen.append(sets)
        if len(fresh) == start:
            break
        lower, sets = ascent(levels[-1])
        lower += start
    # Sets were identified by their keys alone, so make sure that no two keys have collided.
    intents, sets = joined(levels, rows.width), joined(seen, rows.width)
    numbers = np.concatenate(uppers)
    known, places = np.unique(numbers, return_inverse=True)
    named = joined([old[known[known < count]]._intent_sets(), intents], rows.width)
    if not equal_sets(named.take(places), sets).all():
        return None
    return intents, np.concatenate(lowers), numbers[len(rows) :]


def _counted(block: Block, columns: BitMatrix) -> Block:
    """The block with higher supports. ``columns`` has, for each rank, the new rows with it."""
    block = block._replace(weights=block.weights.copy())
    for w, words in enumerate(np.ascontiguousarray(columns.bits.T)):
        _count(block, words, columns.width - WORD * w, np.empty(block.length, np.int64))
    return block


@kernel
def _count(arrays: Block, columns: Words, rows: int, scratch: Words) -> None:
    """Add up to 64 rows to the supports. Each set starts from the extent of the one it extends."""
    block, column, extents = pointers(arrays), pointer(columns), pointer(scratch)
    everything = below(rows)
    for i in range(len(scratch)):
        extents[i] = everything
        extent = extents[i - block.back[i]]
        if extent:
            for k in range(block.offsets[i], block.offsets[i + 1]):
                extent &= column[block.added[k]]
            block.weights[i] += popcount(extent)
        extents[i] = extent


def _relinked(
    old: Sets, count: int, gained: tuple[Indices, Indices], lost: tuple[Indices, Indices]
) -> Sets:
    """Lower neighbours, after some (lower, upper) pairs are added and others, if there, removed."""
    changes = np.concatenate(
        [
            2 * (upper.astype(np.int64) * count + lower) + adds
            for adds, (lower, upper) in enumerate([lost, gained])
        ]
    )
    changes.sort()
    offsets = np.zeros(count + 1, np.int64)
    members = np.empty(len(old.members) + len(gained[0]), np.int32)
    _merge(old.offsets, old.members, changes, offsets, members)
    return Sets(offsets, members[: offsets[-1]], count)


@kernel
def _merge(
    old_offsets: Words,
    old_members: Int32s,
    changes: Words,
    new_offsets: Words,
    members: Int32s,
) -> None:
    """Copy the lists of neighbours while applying sorted changes, whose last bit is 1 to add."""
    source, out = pointer(old_members), pointer(members)
    starts, offsets = pointer(old_offsets), pointer(new_offsets)
    count, old_count = len(new_offsets) - 1, len(old_offsets) - 1
    read = end = closed = 0
    for c in range(len(changes) + 1):
        upper, lower = divmod(changes[c] >> 1, count) if c < len(changes) else (count, 0)
        for i in range(closed, upper):
            offsets[i + 1] = starts[min(i + 1, old_count)] + end - read
        closed, last = upper, starts[min(upper + 1, old_count)]
        stop = max(read, starts[min(upper, old_count)])
        while stop < last and source[stop] < lower:
            stop += 1
        for k in range(stop - read):
            out[end + k] = source[read + k]
        end, read = end + stop - read, stop
        if c < len(changes) and changes[c] & 1:
            out[end] = lower
            end += 1
        elif read < last and source[read] == lower:
            read += 1

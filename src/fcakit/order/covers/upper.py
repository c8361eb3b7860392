"""Upper neighbours. Their intents are the maximal ones among the parts of an intent that the
objects outside its extent have.

`Ascent` finds them one by one, each in a time that follows the intent's columns as bit sets. The
bottom of a sparse context has too many attributes and neighbours for that, so there all parts are
listed and compared.
"""

import numpy as np

from fcakit.compiled.bitmatrix import BitMatrix, words_for
from fcakit.compiled.bits import WORD, below, pointer
from fcakit.compiled.jit import inline, kernel
from fcakit.compiled.lanes import LANES, join, load, meet, only, overlaps, store
from fcakit.compiled.types import Indices, Int32s, Int64s, Words
from fcakit.core.derivation import transpose
from fcakit.core.inclusion import maximal
from fcakit.core.sets import MAX_SIDE, Sets, joined
from fcakit.core.sorting import lectic_sort

# The kernel returns after reading so many words or writing so many numbers, for Ctrl-C's sake.
_BUDGET, _FOUND = 1 << 27, 1 << 17
_SHORT, _FEW = 256, 512  # attributes and neighbours, past which listing the parts is quicker


def upper_neighbours(columns: Sets, intent: Int32s) -> tuple[Sets, Int64s | None]:
    """The intents of one concept's upper neighbours, in lectic order.

    Where they are listed, their supports come too, which would take long to derive for so many.
    """
    if len(intent) <= _SHORT and len(found := some_upper_neighbours(columns, intent, _FEW)) < _FEW:
        return found.take(lectic_sort(found)[0]), None
    parts = transpose(columns.take(intent))
    outside = parts.take(np.flatnonzero(parts.sizes < len(intent)))
    firsts, places = lectic_sort(outside)
    largest = maximal(outside.take(firsts))
    supports = len(parts) - len(outside) + np.bincount(places)[largest]
    return outside.take(firsts[largest]).renamed(intent, len(columns)), supports


def some_upper_neighbours(columns: Sets, intent: Int32s, most: int) -> Sets:
    """Up to so many. They keep the commonest attributes that they can, so they tend to be large."""
    order = intent[np.argsort(-columns.sizes[intent], kind="stable")]
    _, found = Ascent(columns, intent)(Sets(np.array([0, len(order)]), order, len(columns)), most)
    return Sets.from_pairs(found.owners, found.members, len(found), len(columns))


class Ascent:
    """Finds the upper neighbours of many intents that consist of these attributes."""

    def __init__(self, columns: Sets, attributes: Indices) -> None:
        width = -(-words_for(columns.width) // LANES) * LANES * WORD  # whole vectors
        self._columns, self._bits = columns, BitMatrix.of_rows(columns, attributes, None, width)
        self._starts = np.zeros(len(columns), np.int64)  # of each attribute's column, in words
        self._starts[attributes] = np.arange(len(attributes)) * self._bits.words

    def __call__(self, intents: Sets, most: int = MAX_SIDE) -> tuple[Int32s, Sets]:
        """Up to ``most`` neighbours of each, and for each the number of the intent below it."""
        columns, scratch = self._columns, np.empty(4 * self._bits.words, np.int64)
        # The neighbours of one intent are parts of different rows.
        owners = np.empty(_FOUND + columns.width, np.int32)
        offsets = np.zeros(len(owners) + 1, np.int64)
        members = np.empty(_FOUND + len(columns.members) + 1, np.int32)
        given = columns.width, self._bits.bits, self._starts, intents.offsets, intents.members, most
        done, found, parts = 0, [owners[:0]], []
        while done < len(intents):
            done, count = _climb(*given, scratch, done, owners, offsets, members)
            found.append(owners[:count].copy())
            ends = offsets[: count + 1].copy()
            parts.append(Sets(ends, members[: ends[-1]].copy(), len(columns)))
        return np.concatenate(found), joined(parts, len(columns))


@kernel
def _climb(
    objects: int,
    columns: Words,
    starts: Words,
    intent_offsets: Words,
    intent_members: Int32s,
    most: int,
    scratch: Words,
    done: int,
    owners: Int32s,
    offsets: Words,
    members: Int32s,
) -> tuple[int, int]:
    """Start from the objects outside the extent. Go through the intent, and keep each attribute
    that one of them has together with all that were kept: this gives a maximal part. Drop the
    objects that have nothing of the intent beyond that part, and repeat.

    Returns the number of intents done, and of neighbours written.
    """
    bits, start, member = pointer(columns), pointer(starts), pointer(intent_members)
    own, out, words = pointer(scratch), pointer(members), len(scratch) // 4
    left, others = 0, words  # two of the four bit sets in `scratch`; the others take turns
    count = end = work = 0
    while done < len(intent_offsets) - 1 and work < _BUDGET and max(count, end) < _FOUND:
        first, last = intent_offsets[done], intent_offsets[done + 1]
        for w in range(0, words, LANES):
            extent = only(-1, -1)
            for k in range(first, last):
                extent = meet(extent, load(bits, start[member[k]] + w))
            store(own, left + w, extent)
        some, limit = 0, count + most
        for w in range(words):
            own[left + w] = ~own[left + w] & below(objects - WORD * w)
            some |= own[left + w]
        while some and count < limit:
            having, spare = left, 2 * words
            for w in range(0, words, LANES):
                store(own, others + w, 0)
            for k in range(first, last):
                column = start[member[k]]
                if _cut(own, spare, having, bits, column, words):
                    having, spare = spare, 5 * words - spare
                    out[end] = member[k]
                    end += 1
                else:
                    for w in range(0, words, LANES):
                        store(own, others + w, join(load(own, others + w), load(bits, column + w)))
            some = _cut(own, left, left, own, others, words)
            owners[count], offsets[count + 1] = done, end
            count += 1
            work += (last - first) * words
        done += 1
    return done, count


@inline
def _cut(own: Words, target: int, source: int, bits: Words, column: int, words: int) -> int:
    """Write an intersection, and return whether it has a member."""
    some = only(0, 0)
    for w in range(0, words, LANES):
        part = meet(load(own, source + w), load(bits, column + w))
        store(own, target + w, part)
        some = join(some, part)
    return int(overlaps(some, -1))

"""The rows that the boxes of one object need, in order to find the concepts that they own.

Objects come by descending size, so the first of an extent is maximal. The boxes of an object g
own the concepts in which it is the first. Together they form its *strip*: the context cut down to
the attributes of g, where each earlier object vetoes the concepts that it belongs to.

Two tests spare most of that. If an earlier object has all attributes of g from m on, box (g, m)
owns nothing. If an earlier object lacks just one attribute of g, every owned intent has it.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fcakit.core.bits import below, lowest, pointer, pointers
from fcakit.core.derivation import Lines
from fcakit.core.jit import inline, kernel, routine
from fcakit.mining.engine.state import VETO, Words

TAGS = 4096  # the most strips in a batch


class Batch(NamedTuple):
    """Strips as one table. The rows of strip i have the tag ``TAGS - 1 - i``, and its object's
    row comes first. Attributes follow the tags."""

    offsets: Words
    members: NDArray[np.int32]
    weights: Words


@kernel
def fill(
    row_offsets: Words,
    row_members: NDArray[np.int32],
    copies: Words,
    column_arrays: Lines,
    first: int,
    last: int,
    min_weight: int,
    batch_arrays: Batch,
    room: int,
    scratch: Words,
    wanted: NDArray[np.uint8],
) -> tuple[int, int]:
    """Add the strips from object ``first`` on until ``room`` is used, or the strips cost as much.

    Returns the next object and the number of rows.
    """
    offsets, members, flags = pointer(row_offsets), pointer(row_members), pointer(wanted)
    columns, batch, bits = pointers(column_arrays), pointers(batch_arrays), pointer(scratch)
    g, rows, end = first, 0, 0
    while g < last and end + rows < room:
        begin, size = offsets[g], offsets[g + 1] - offsets[g]
        room -= size * columns.words >> 5
        witness = _choose(columns, members, begin, size, g, bits)
        if witness >= 0 and _weighs(copies, bits, g, columns.words, min_weight):
            for k in range(begin, begin + size):
                flags[members[k]] = 1
            bits[witness >> 6] |= 1 << (witness & 63)
            bits[g >> 6] &= ~(1 << (g & 63))
            h, w = g, 0
            while h >= 0:
                batch.members[end] = TAGS - 1 - (g - first)
                end += 1
                for k in range(offsets[h], offsets[h + 1]):
                    batch.members[end] = TAGS + members[k]
                    end += flags[members[k]]
                batch.weights[rows], batch.offsets[rows + 1] = copies[h] + VETO * (h < g), end
                rows += 1
                while w < columns.words and bits[w] == 0:
                    w += 1
                h = 64 * w + lowest(bits[w]) if w < columns.words else -1
                bits[w] &= bits[w] - 1
            for k in range(begin, begin + size):
                flags[members[k]] = 0
        g += 1
    return g, rows


@inline
def _weighs(copies: Words, bits: Words, first: int, words: int, least: int) -> bool:
    """Whether the objects of a bit set from ``first`` on have this weight together."""
    for w in range(first >> 6, words):
        word = bits[w] & ~below(first - 64 * w)
        while word and least > 0:
            least -= copies[64 * w + lowest(word)]
            word &= word - 1
    return least <= 0


@routine
def _choose(
    columns: Lines, members: NDArray[np.int32], begin: int, size: int, g: int, bits: Words
) -> int:
    """Put the objects of a strip at the start of ``bits``. Returns -1 if it owns nothing, or else
    one more object to add, which vetoes the boxes whose rows were left out."""
    words, early = columns.words, (g >> 6) + 1
    chosen, required, prefix, spare = 0, words, 2 * words, 3 * words
    suffixes = 4 * words  # number i has the earlier objects with all attributes of g from i on
    for w in range(words):
        bits[required + w] = below(columns.width - 64 * w)
        bits[chosen + w] = bits[required + w] if g == 0 else 0
    if g == 0:
        return 0

    for w in range(early):
        bits[prefix + w] = bits[suffixes + size * early + w] = below(g - 64 * w)
    owning, witness = size, 0  # the boxes of the attributes before `owning` may own concepts
    while owning:
        at = suffixes + (owning - 1) * early
        if not _meet(columns, members[begin + owning - 1], bits, at + early, at, early):
            break
        owning -= 1
        w = 0
        while bits[at + w] == 0:
            w += 1
        witness = 64 * w + lowest(bits[at + w])
    if owning == 0:
        return -1

    for i in range(size):
        attribute, lacking_one = members[begin + i], 0
        for w in range(early if i >= owning - 1 else 0):
            lacking_one |= bits[prefix + w] & bits[suffixes + (i + 1) * early + w]
        if lacking_one:
            _meet(columns, attribute, bits, required, spare, words)
            for w in range(words):
                bits[required + w] = bits[spare + w]
        if not _meet(columns, attribute, bits, prefix, spare, early):
            break
        for w in range(early):
            bits[prefix + w] = bits[spare + w]
    for i in range(owning):
        _meet(columns, members[begin + i], bits, required, spare, words)
        for w in range(words):
            bits[chosen + w] |= bits[spare + w]
    return witness


@routine
def _meet(columns: Lines, line: int, bits: Words, source: int, target: int, words: int) -> bool:
    """Write the part of a bit set that lies in a column, and tell whether there is any."""
    at, some = columns.bits_at[line], 0
    if at >= 0:
        for w in range(words):
            bits[target + w] = bits[source + w] & columns.bits[at + w]
            some |= bits[target + w]
        return some != 0
    for w in range(words):
        bits[target + w] = 0
    for k in range(columns.offsets[line], columns.offsets[line + 1]):
        w = columns.members[k] >> 6
        if w < words:
            bits[target + w] |= bits[source + w] & (1 << (columns.members[k] & 63))
            some |= bits[target + w]
    return some != 0

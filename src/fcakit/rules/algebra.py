"""Combining, choosing and ordering many pairs of sets."""

import numpy as np
from numpy.typing import NDArray

from fcakit.core.bits import pointer
from fcakit.core.jit import kernel
from fcakit.core.sets import Indices, Sets, offsets_of


def union(one: Sets, other: Sets) -> Sets:
    owners = np.concatenate([one.owners, other.owners])
    return Sets.from_pairs(owners, np.append(one.members, other.members), len(one), one.width)


def difference(wholes: Sets, which: Indices, parts: Sets, without: Indices) -> Sets:
    """For each k, ``wholes[which[k]]`` less its subset ``parts[without[k]]``."""
    offsets = offsets_of(wholes.sizes[which] - parts.sizes[without])
    members = np.empty(offsets[-1] + 1, np.int32)
    sides = wholes.offsets, wholes.members, parts.offsets, parts.members
    _subtract(*sides, which.astype(np.int64), without.astype(np.int64), members)
    return Sets(offsets, members[:-1], wholes.width)


def matching(lefts: Sets, rights: Sets, left: Indices, right: Indices, either: Indices) -> Indices:
    """The pairs that have all these members on the left, on the right, and on either side."""
    kept = _holding(lefts, left) & _holding(rights, right)
    for one in either[:, None]:
        kept &= _holding(lefts, one) | _holding(rights, one)
    return np.flatnonzero(kept)


def order_by(*keys: Indices) -> Indices:
    """The stable order by natural numbers. NumPy sorts narrow ones in linear time."""
    return np.lexsort([key.astype(np.min_scalar_type(key.max(initial=0))) for key in keys[::-1]])


def descending(key: Indices) -> Indices:
    return np.asarray(key.max(initial=0) - key)


def _holding(sets: Sets, members: Indices) -> NDArray[np.bool_]:
    wanted = np.zeros(sets.width, np.int8)
    wanted[members] = 1
    before = offsets_of(wanted[sets.members])[sets.offsets]
    return np.equal(before[1:] - before[:-1], len(members))


@kernel
def _subtract(
    whole_offsets: NDArray[np.int64],
    whole_members: NDArray[np.int32],
    part_offsets: NDArray[np.int64],
    part_members: NDArray[np.int32],
    which: NDArray[np.int64],
    without: NDArray[np.int64],
    members: NDArray[np.int32],
) -> None:
    whole, part, out, end = pointer(whole_members), pointer(part_members), pointer(members), 0
    for k in range(len(which)):
        at, last = part_offsets[without[k]], part_offsets[without[k] + 1]
        for n in range(whole_offsets[which[k]], whole_offsets[which[k] + 1]):
            out[end] = whole[n]
            dropped = at < last and part[at] == whole[n]
            at, end = at + dropped, end + 1 - dropped

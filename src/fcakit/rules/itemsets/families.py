"""Itemsets held as families: a set, with any of its perfect extensions left out."""

import numpy as np

from fcakit.compiled.bits import pointer, pointers
from fcakit.compiled.jit import kernel
from fcakit.compiled.sorted_bits import drain, mark, new_marks
from fcakit.compiled.types import Int32s, Int64s, Words
from fcakit.core.sets import Sets, offsets_of
from fcakit.rules.itemsets.state import Buffer

_ALWAYS = 63  # the bit of a member that is in every set of its family


class Families:
    """The sets of a search, numbered through, and written out only on demand.

    Within a family, bit k of a set's number tells whether it has optional member k.
    """

    def __init__(self, buffer: Buffer, width: int) -> None:
        self._all, self._width = buffer, width
        self._starts = offsets_of(np.int64(1) << buffer.optional)

    def __len__(self) -> int:
        return int(self._starts[-1])

    def supports(self, indices: Int64s) -> Int64s:
        return self._all.supports[self._families(indices)].astype(np.int64)

    def sets(self, indices: Int64s) -> Sets:
        families = self._families(indices)
        room = _room(self._all, families)
        offsets, members = np.zeros(len(indices) + 1, np.int64), np.empty(room + 1, np.int32)
        scratch = (
            new_marks(self._width),
            np.empty(self._width, np.int64),
            np.empty(self._width, np.int64),
        )
        _decode(self._all, families, indices - self._starts[families], *scratch, offsets, members)
        members.resize(offsets[-1], refcheck=False)
        return Sets(offsets, members, self._width)

    def _families(self, indices: Int64s) -> Int64s:
        _locate(self._starts, indices, families := np.empty(len(indices), np.int64))
        return families


@kernel
def _locate(starts: Int64s, indices: Int64s, families: Int64s) -> None:
    """Find the family of each set. It is mostly that of the set before, or the next."""
    start, family = pointer(starts), 0
    for i, index in enumerate(indices):
        family += index == start[family + 1]
        if not start[family] <= index < start[family + 1]:
            family, end = 0, len(starts) - 1
            while end - family > 1:
                middle = (family + end) >> 1
                family, end = (middle, end) if start[middle] <= index else (family, middle)
        families[i] = family


@kernel
def _room(buffer: Buffer, families: Int64s) -> int:
    """The members of these families together."""
    b, room, size = pointers(buffer), 0, 0
    for i, family in enumerate(families):
        if i == 0 or family != families[i - 1]:
            size = b.ends[family + 1] - b.ends[family]
            while b.back[family]:
                family -= b.back[family]
                size += b.ends[family + 1] - b.ends[family]
        room += size
    return room


@kernel
def _decode(
    buffer: Buffer,
    families: Int64s,
    numbers: Int64s,
    no_marks: Words,
    ascending: Words,
    bits: Words,
    offsets: Int64s,
    members: Int32s,
) -> None:
    b, marks, out = pointers(buffer), pointer(no_marks), pointer(members)
    member, bit, end, size = pointer(ascending), pointer(bits), 0, 0
    for i, family in enumerate(families):
        if i == 0 or family != families[i - 1]:
            back, optional = 1, b.optional[family]
            while back:
                last, back = b.ends[family + 1], b.back[family]
                own = b.optional[family] - (b.optional[family - back] if back else 0)
                for k in range(b.ends[family], last):
                    mark(marks, b.members[k])
                    place = optional - b.optional[family] + last - 1 - k
                    bit[b.members[k]] = place if last - k <= own else _ALWAYS
                family -= back
            size = drain(marks, member, 0)
        number = numbers[i] | -1 << _ALWAYS
        for k in range(size):
            out[end] = member[k]
            end += number >> bit[member[k]] & 1
        offsets[i + 1] = end

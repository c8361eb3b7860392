"""A sequence of integer sets in two flat arrays: the rows of a context, or a batch of intents."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise, starmap
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from fcakit.compiled.types import Flags, Indices, Int32s, Int64s
from fcakit.core.errors import InputError
from fcakit.core.inputs.arguments import whole

MAX_SIDE = 2**31 - 2  # objects and attributes are 32-bit numbers inside

_SLAB = 1 << 17  # cells of a dense table at a time, so that their positions stay in the cache


@dataclass(frozen=True, eq=False)
class Sets:
    """Subsets of ``range(width)``. Set ``i`` is ``members[offsets[i]:offsets[i + 1]]``, ascending.

    The arrays are taken over and become read-only, which also gives every kernel one signature.
    """

    offsets: Int64s
    members: Int32s
    width: int

    def __post_init__(self) -> None:
        for name, dtype in ("offsets", np.int64), ("members", np.int32):
            array = np.ascontiguousarray(getattr(self, name), dtype)
            array.flags.writeable = False
            object.__setattr__(self, name, array)
        object.__setattr__(self, "width", int(self.width))

    @classmethod
    def checked(cls, offsets: ArrayLike, members: ArrayLike, width: int) -> Self:
        """Sets from arrays that a user or a file gave. Kernels trust whatever passes here."""
        members = checked_positions(members, whole("the width", width, 0, MAX_SIDE))
        offsets = checked_positions(offsets, len(members) + 1)
        ends = offsets[[0, -1]].tolist() if len(offsets) else None
        if ends != [0, len(members)] or np.any(offsets[1:] < offsets[:-1]):
            raise InputError("the sets' offsets do not ascend from 0 to the number of members")
        ordered = np.ones(len(members) + 1, np.bool_)
        ordered[1:-1], ordered[offsets] = members[1:] > members[:-1], True
        if not ordered.all():
            raise InputError("a set's members do not ascend")
        return cls(offsets.astype(np.int64), members.astype(np.int32), width)

    @classmethod
    def from_lists(cls, sets: Iterable[Iterable[int]], width: int) -> Self:
        ordered = [sorted(set(members)) for members in sets]
        members = np.fromiter(chain.from_iterable(ordered), np.int32)
        return cls(offsets_of(np.fromiter(map(len, ordered), np.int64)), members, width)

    @classmethod
    def from_dense(cls, table: Flags) -> Self:
        height, width = table.shape
        offsets = np.zeros(height + 1, np.int64)
        members = np.empty(np.count_nonzero(table), np.int32)
        step = max(1, _SLAB // max(1, width))
        columns = np.tile(np.arange(width, dtype=np.int32), min(step, height))
        for first in range(0, height, step):
            last = min(first + step, height)
            cells = np.flatnonzero(table[first:last])  # far faster than along two axes
            ends = np.searchsorted(cells, np.arange(last - first + 1) * width)
            offsets[first : last + 1] = offsets[first] + ends
            columns.take(cells, out=members[offsets[first] : offsets[last]], mode="wrap")
        return cls(offsets, members, width)

    @classmethod
    def from_pairs(cls, owners: Indices, members: Indices, height: int, width: int) -> Self:
        """Set ``owners[k]`` holds ``members[k]``. Pairs may repeat and come in any order."""
        keys = owners.astype(np.int64) * width + members
        if np.any(keys[1:] <= keys[:-1]):
            keys.sort()
            keys = keys[np.append(True, keys[1:] != keys[:-1])]
        offsets = np.searchsorted(keys, np.arange(height + 1) * width)
        return cls(offsets, (keys % max(1, width)).astype(np.int32), width)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> Int32s:
        return self.members[self.offsets[index] : self.offsets[index + 1]]

    def __iter__(self) -> Iterator[Int32s]:
        return (self.members[first:last] for first, last in pairwise(self.offsets.tolist()))

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Sets)
            and self.width == other.width
            and np.array_equal(self.offsets, other.offsets)
            and np.array_equal(self.members, other.members)
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return Sets, (self.offsets, self.members, self.width)

    @property
    def sizes(self) -> Int64s:
        return np.diff(self.offsets)

    @property
    def owners(self) -> Int32s:
        """For each entry of ``members``, the set that it belongs to."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.sizes)

    def take(self, indices: Indices) -> "Sets":
        """The sets at ``indices``, in that order."""
        firsts = self.offsets[indices]
        sizes = self.offsets[indices + 1] - firsts
        offsets = offsets_of(sizes)
        sources = np.repeat(firsts - offsets[:-1], sizes)
        sources += np.arange(offsets[-1])
        return Sets(offsets, self.members.take(sources), self.width)

    def restrict(self, kept: Indices) -> "Sets":
        """Every set cut down to the distinct members ``kept``, where ``kept[k]`` becomes ``k``."""
        renamed = np.full(self.width, -1, np.int32)
        renamed[kept] = np.arange(len(kept))
        present = np.flatnonzero((renamed >= 0)[self.members])
        offsets, members = np.searchsorted(present, self.offsets), renamed[self.members[present]]
        part = Sets(offsets, members, len(kept))
        if np.all(kept[1:] > kept[:-1]):
            return part
        return Sets.from_pairs(part.owners, members, len(self), len(kept))

    def renamed(self, places: Indices, width: int) -> "Sets":
        """The same sets in ``range(width)``, where member m becomes ``places[m]``."""
        if np.all(places[1:] > places[:-1]):
            return Sets(self.offsets, places.astype(np.int32)[self.members], width)
        return Sets.from_pairs(self.owners, places[self.members], len(self), width)

    def shared(self, members: Indices) -> Int64s:
        """How many of these members each set holds."""
        flags = np.zeros(self.width, np.int8)
        flags[members] = 1
        return np.diff(offsets_of(flags.take(self.members))[self.offsets])

    def to_sparse(self, dtype: type = np.bool_) -> Any:
        from scipy.sparse import csr_array

        cells: Any = np.ones(len(self.members), dtype), self.members, self.offsets
        return csr_array(cells, (len(self), self.width), copy=True)

    def to_dense(self) -> Flags:
        table = np.zeros((len(self), self.width), np.bool_)
        table[self.owners, self.members] = True
        return table


def checked_positions(values: ArrayLike, count: int) -> Indices:
    """A list of whole numbers under ``count`` as an array, or an error."""
    array = np.asarray(values)
    if array.ndim != 1 or (array.size and array.dtype.kind not in "iu"):
        raise InputError("positions must be a list of whole numbers")
    if array.size and not 0 <= array.min() <= array.max() < count:
        wrong = array.min() if array.min() < 0 else array.max()
        raise InputError(f"the position {wrong} lies outside the {count:,} that count from 0")
    return array if array.size else np.empty(0, np.int64)


def offsets_of(sizes: Indices) -> Int64s:
    """Where each of consecutive runs of these sizes starts, and where the last one ends."""
    offsets = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=offsets[1:])
    return offsets


def batches_of(sizes: Indices, room: int = 1 << 20) -> Iterator[slice]:
    """Consecutive runs of sets, of which each has about ``room`` members and sets together."""
    totals = offsets_of(sizes + 1)
    ends = np.searchsorted(totals, np.arange(0, totals[-1], room)).tolist()
    return starmap(slice, pairwise(dict.fromkeys([*ends, len(sizes)])))


def joined(parts: Sequence[Sets], width: int) -> Sets:
    """The sets of all the parts, one part after the other."""
    if len(parts) <= 1:
        return parts[0] if parts else Sets.from_lists([], width)
    offsets = offsets_of(np.concatenate([part.sizes for part in parts]))
    return Sets(offsets, np.concatenate([part.members for part in parts]), width)

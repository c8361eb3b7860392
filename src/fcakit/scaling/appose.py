"""Apposition: the scaled columns side by side, as the rows of one context."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from fcakit.core.bits import pointer
from fcakit.core.jit import kernel
from fcakit.core.sets import Sets, offsets_of
from fcakit.scaling.scales import States

_SLAB = 1 << 16  # cells that are put together at a time, to stay in the processor's cache
_RUN = 4  # attributes that are copied without asking how many there are


def appose(parts: Sequence[States], widths: Sequence[int], height: int) -> Sets:
    firsts = offsets_of(np.array([len(part.attributes) for part in parts], np.int64))
    lengths = np.array([len(state) for part in parts for state in part.attributes], np.int64)
    starts = offsets_of(lengths)
    shifts = offsets_of(np.array(widths, np.int64))
    members = np.zeros(starts[-1] + _RUN, np.int32)
    members[:-_RUN] = list(chain.from_iterable(s for part in parts for s in part.attributes))
    members[:-_RUN] += np.repeat(shifts[:-1], np.diff(starts[firsts]))
    longest = sum(max(map(len, part.attributes), default=0) for part in parts)
    step = max(256, _SLAB // max(1, len(parts)))
    offsets = np.zeros(height + 1, np.int64)
    crosses = np.empty(min(longest * height, 1 << 28) + _RUN, np.int32)  # untouched pages are free
    for first in range(0, height, step):
        last = min(first + step, height)
        if (needed := offsets[first] + longest * (last - first) + _RUN) > len(crosses):
            crosses.resize(needed * 5 // 4, refcheck=False)
        slab = np.empty((len(parts), last - first), np.int32)
        for part, line in zip(parts, slab, strict=True):
            line[:] = part.codes[first:last]
        _join(slab, firsts, starts, members, offsets[first:], crosses)
    crosses.resize(offsets[-1], refcheck=False)
    return Sets(offsets, crosses, shifts[-1])


@kernel
def _join(
    slab: NDArray[np.int32],
    firsts: NDArray[np.int64],
    starts: NDArray[np.int64],
    members: NDArray[np.int32],
    offsets: NDArray[np.int64],
    crosses: NDArray[np.int32],
) -> None:
    code, first, start = pointer(slab), pointer(firsts), pointer(starts)
    member, cross = pointer(members), pointer(crosses)
    columns, rows = slab.shape
    end = offsets[0]
    for row in range(rows):
        for column in range(columns):
            state = first[column] + code[column * rows + row]
            at, length = start[state], start[state + 1] - start[state]
            for k in range(_RUN):
                cross[end + k] = member[at + k]
            for k in range(_RUN, length):
                cross[end + k] = member[at + k]
            end += length
        offsets[row + 1] = end

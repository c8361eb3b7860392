"""What follows from implications, in linear time: LinClosure (Beeri and Bernstein 1979)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fcakit.compiled.bits import pointers
from fcakit.compiled.jit import inline, kernel
from fcakit.compiled.types import Flags, Int32s, Int64s
from fcakit.core.derivation import transpose
from fcakit.core.sets import Sets, joined

_ROOM = 1 << 22  # about how many counters and members one call may touch


class Theory(NamedTuple):
    """For each attribute, the implications that wait for it. A last, imaginary attribute is in
    every set, and is all that those with an empty premise wait for."""

    waiting_offsets: Int64s
    waiting: Int32s
    needs: Int64s
    conclusion_offsets: Int64s
    conclusions: Int32s
    contradictory: NDArray[np.uint8]

    @classmethod
    def of(cls, premises: Sets, conclusions: Sets, contradictory: Flags) -> "Theory":
        ready = Sets.from_lists([np.flatnonzero(premises.sizes == 0).tolist()], len(premises))
        waiting = joined([transpose(premises), ready], len(premises))
        sides = np.maximum(premises.sizes, 1), conclusions.offsets, conclusions.members
        return cls(waiting.offsets, waiting.members, *sides, contradictory.astype(np.uint8))

    def closures(self, sets: Sets) -> Flags:
        """A row for each set, with the attributes of its closure."""
        closed = np.zeros((len(sets), sets.width + 1), np.bool_)
        closed[sets.owners, sets.members] = closed[:, -1] = True
        queue = np.empty(sets.width + 2, np.int64)
        _close(self, closed, queue, np.zeros(len(self.needs), np.int64))
        return closed[:, :-1]

    def largest_without(self, closed: Flags, attributes: Int64s) -> Flags:
        """For each closed set, a maximal one that holds it and lacks its attribute."""
        sets = np.column_stack([closed, np.ones(len(closed), np.bool_)])
        queue = np.empty(sets.shape[1] + 1, np.int64)
        _grow(self, sets, attributes, queue, np.zeros(len(self.needs), np.int64))
        return sets[:, :-1]

    def batches(self, count: int) -> list[Int64s]:
        """The indices of so many sets, in runs that are quick to close and take little memory."""
        size = 1 + _ROOM // (len(self.waiting) // 8 + len(self.waiting_offsets))
        return np.split(np.arange(count), np.arange(size, count, size))


@kernel
def _close(arrays: Theory, closed: Flags, queue: Int64s, counts: Int64s) -> None:
    theory, width = pointers(arrays), closed.shape[1]
    for i in range(len(closed)):
        tail = _listed(closed[i], queue)
        if not _spread(theory, closed[i], -1, queue, tail, counts, i * width)[0]:
            for attribute in range(width):
                closed[i, attribute] = True


@kernel
def _grow(arrays: Theory, sets: Flags, barred: Int64s, queue: Int64s, counts: Int64s) -> None:
    """Add each attribute in turn with all that follows, and take that back if it is too much."""
    t, width = pointers(arrays), sets.shape[1]
    for i in range(len(sets)):
        members = sets[i]
        _spread(t, members, -1, queue, _listed(members, queue), counts, i * width)
        for attribute in range(width):
            if members[attribute] or attribute == barred[i]:
                continue
            queue[0], members[attribute] = attribute, True
            possible, counted, added = _spread(t, members, barred[i], queue, 1, counts, i * width)
            if not possible:
                for n in range(added):
                    members[queue[n]] = False
                for n in range(counted):
                    for k in range(t.waiting_offsets[queue[n]], t.waiting_offsets[queue[n] + 1]):
                        counts[t.waiting[k]] -= 1


@inline
def _listed(members: Flags, queue: Int64s) -> int:
    tail = 0
    for attribute in range(len(members)):
        queue[tail] = attribute
        tail += members[attribute]
    return tail


@inline
def _spread(
    t: Theory, members: Flags, barred: int, queue: Int64s, tail: int, counts: Int64s, zero: int
) -> tuple[bool, int, int]:
    """Add what follows from the members in the queue. Counts up to ``zero`` are of other sets.

    Returns whether neither ⊥ nor the barred attribute follows, how many of the queue were counted,
    and its new length.
    """
    head, possible = 0, True
    while possible and head < tail < len(members):
        for k in range(t.waiting_offsets[queue[head]], t.waiting_offsets[queue[head] + 1]):
            rule = t.waiting[k]
            counts[rule] = max(counts[rule], zero) + 1
            if counts[rule] - zero == t.needs[rule] and possible:
                for n in range(t.conclusion_offsets[rule], t.conclusion_offsets[rule + 1]):
                    queue[tail] = t.conclusions[n]
                    tail += not members[t.conclusions[n]]
                    members[t.conclusions[n]] = True
                possible = not (t.contradictory[rule] or (barred >= 0 and members[barred]))
        head += 1
    return possible, head, tail

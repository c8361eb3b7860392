"""The covers as the layouts need them, and the measures of a drawing."""

from typing import NamedTuple

import numpy as np

from fcakit.compiled.types import Floats, Int64s
from fcakit.core.sets import Sets

Drawing = tuple[Floats, Floats]

# In pixels, and y grows downward. Every height is a multiple of half a layer.
LAYER = 72.0


class Graph(NamedTuple):
    upper: Int64s
    """The upper end of each edge."""
    lower: Int64s
    offsets: Int64s
    """The neighbours of ``v`` are ``neighbours[offsets[v]:offsets[v + 1]]``."""
    neighbours: Int64s
    corner_offsets: Int64s
    corners: Int64s
    """For each diamond (a cycle of four covers) at a node: the sides and the far corner."""
    depth: Int64s
    """The longest path from above."""
    height: Int64s
    """The longest path from below."""
    widths: Floats
    """Of each node's names, or 0."""

    @classmethod
    def of(cls, below: Sets, widths: Floats) -> "Graph":
        """The graph in which each node has these lower neighbours."""
        count = len(below)
        upper, lower = below.owners.astype(np.int64), below.members.astype(np.int64)
        depth, height = _longest_paths(upper, lower, count), _longest_paths(lower, upper, count)
        order = np.lexsort((depth[lower], depth[upper]))  # so that branches on heights predict well
        upper, lower = upper[order], lower[order]
        both = Sets.from_pairs(np.append(upper, lower), np.append(lower, upper), count, count)
        diamonds = _diamonds(below)
        turns = diamonds[:, [0, 1, 2, 3, 1, 0, 3, 2, 2, 0, 3, 1, 3, 1, 2, 0]].reshape(-1, 4)
        turns = turns[np.argsort(turns[:, 0], kind="stable")]
        return cls(
            upper,
            lower,
            both.offsets.copy(),
            both.members.astype(np.int64),
            np.searchsorted(turns[:, 0], np.arange(count + 1)),
            turns[:, 1:].copy(),
            depth,
            height,
            widths,
        )


class Spacing(NamedTuple):
    """Distances in pixels, and what each flaw costs, counted in crossings."""

    clear: float
    """No edge may come nearer to the centre of a node that it does not join."""
    apart: float
    """The least distance between the centres of two nodes."""
    collision: float
    """The cost of breaking ``clear`` or ``apart``."""
    preferred: float = 0.0
    """An edge should stay this far from a node."""
    near_miss: float = 0.0
    """The cost of breaking ``preferred``."""
    label_share: float = 0.0
    """Nodes are also kept apart by this share of the narrower one's label."""
    slant: float = 0.0
    """The cost of an edge, for each square pixel of its run."""
    rise: float = 0.0
    """Of an edge, for each pixel of its rise."""
    skew: float = 0.0
    """Of a diamond that is no parallelogram."""
    lean: float = 0.0
    """Of the top or the bottom, for each pixel that it is off the middle."""
    slope: float = 0.0
    """Of each direction that edges have."""

    def lenient(self, share: float) -> "Spacing":
        """With only this share of the costs of coming too near."""
        return self._replace(collision=self.collision * share, near_miss=self.near_miss * share)


def _diamonds(below: Sets) -> Int64s:
    """Rows of top, side, side and bottom, where just two paths of two edges join the ends."""
    further = below.take(below.members)
    tops, sides = below.owners[further.owners], below.members[further.owners]
    ends = tops.astype(np.int64) * len(below) + further.members
    order = np.argsort(ends, kind="stable")
    _, firsts, counts = np.unique(ends[order], return_index=True, return_counts=True)
    one, other = order[firsts[counts == 2]], order[firsts[counts == 2] + 1]
    return np.stack([tops[one], sides[one], sides[other], further.members[one]], 1).astype(np.int64)


def _longest_paths(starts: Int64s, ends: Int64s, count: int) -> Int64s:
    lengths = np.zeros(count, np.int64)
    while np.any(lengths[ends] <= lengths[starts]):
        np.maximum.at(lengths, ends, lengths[starts] + 1)
    return lengths

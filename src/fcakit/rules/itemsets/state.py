"""The memory of a search for itemsets. The kernel sees pointers in place of the arrays."""

from typing import Any, NamedTuple

import numpy as np

from fcakit.compiled.bitmatrix import BitMatrix, words_for
from fcakit.compiled.bits import WORD
from fcakit.compiled.lanes import LANES
from fcakit.compiled.types import Int32s, Int64s, Words
from fcakit.core.context import Context
from fcakit.core.derivation import frequencies
from fcakit.core.sets import Sets
from fcakit.mining.memory import require_memory

FREQUENT, MAXIMAL = 0, 2  # the kinds of search; 1 is for closed sets
# The state of a search: its depth, a step's budget in words, the sets found, and the nodes so far.
DEPTH, WORK, FOUND, VISITED = range(4)

_SPARSE = 16  # an attribute that fewer than one object in so many have starts from its own rows
RUN = 3 * LANES  # the crosses that are copied at a time; most baskets have no more
_ROOM = 1 << 12  # in the arrays that grow, to begin with

_FRAME = np.dtype(
    [
        (name, np.int64)
        for name in (
            "first",  # its entries are first to last, and those before next are skipped or done
            "next",
            "last",
            "words",  # of each column; whole vectors
            "end",  # of its columns in the arena
            "perfect",  # the number of perfect extensions on the path to here
            "family",  # its place in the `Buffer`, if it is a frequent set
        )
    ]
)


class ItemsetSearch(NamedTuple):
    """Here an attribute is its rank among the frequent ones, and so its entry in the root."""

    attribute: Words  # the position of each rank in the context
    row_offsets: Int64s
    rows: Words  # with -1 for an infrequent attribute
    column_offsets: Int64s
    columns: Int32s
    frames: Any
    rank: Words  # of each entry
    support: Words
    start: Words  # of its column in the arena
    arena: Words
    chosen: Words  # the attribute that leads to each depth
    gathered: Words  # the crosses of some rows, each as its row's number times 2**32 plus its rank
    state: Words
    perfect: Words
    tally: Words  # a counter for each rank, 0 between uses
    touched: Words  # the ranks that were counted, and their counts
    counts: Words
    crosses: Words  # for each rank, the word of its column that is being filled
    kind: int
    least: int
    longest: int
    sparse: int  # the root's entries with fewer objects start from their rows
    absorbing: bool  # whether perfect extensions are set aside

    @classmethod
    def of(cls, context: Context, kind: int, least: int, longest: int | None) -> "ItemsetSearch":
        rows, (height, width) = context._rows, context.shape
        supports = frequencies(rows)
        frequent = np.flatnonzero(supports >= least)
        frequent = frequent[np.argsort(supports[frequent], kind="stable")]
        supports, count, words = supports[frequent], len(frequent), whole_vectors(words_for(height))
        sparse, root = height + 1, np.empty(0, np.int64)
        if _SPARSE * supports.sum() >= count * height:
            sparse = height // _SPARSE
            root = BitMatrix.of_columns(rows, None, frequent, WORD * words).bits.ravel()
        columns, ranked = Sets.from_lists([], 0), np.empty(context.crosses + RUN, np.int64)
        if count and supports[0] < sparse:
            columns, ranks = context._columns, np.full(width, -1)
            ranks[frequent] = np.arange(count)
            ranks.take(rows.members, out=ranked[:-RUN], mode="clip")  # which needs no buffer
        frames = np.zeros(2 + min(count, int(rows.sizes.max(initial=0))), _FRAME)
        frames[0] = 0, 0, count, words, len(root), 0, 0
        entries = np.arange(count), supports, np.arange(count) * words
        return cls._make(
            [
                *(frequent, rows.offsets, ranked, columns.offsets, columns.members, frames),
                *(_grown(array, 4 * len(array) + _ROOM) for array in (*entries, root)),
                *(np.empty(len(frames), np.int64), np.empty_like(ranked), np.zeros(4, np.int64)),
                *np.zeros((5, count + 1), np.int64),
                *(kind, least, min(width, longest or width), sparse),
                kind != FREQUENT or longest is None,
            ]
        )

    def with_room(self) -> "ItemsetSearch":
        require_memory(8 * len(self.arena), "the search", "Raise the minimum support.")
        frame = self.frames[self.state[DEPTH]]
        used = dict.fromkeys(["rank", "support", "start"], "last") | {"arena": "end"}
        grown: dict[str, Any] = {
            name: _grown(getattr(self, name)[: frame[end]], 2 * len(getattr(self, name)))
            for name, end in used.items()
        }
        return self._replace(**grown)


class Buffer(NamedTuple):
    """The families so far. Each lists what it adds to its parent, the optional members last."""

    ends: Int64s
    members: Int32s
    back: Int32s  # how far before it its parent lies, or 0 if it has none
    optional: Int32s  # their number, with those of the parent
    supports: Int32s

    @classmethod
    def of(cls, sets: Sets, supports: Int64s) -> "Buffer":
        """Families of one set each."""
        back, optional = (np.zeros(len(sets), np.int32) for _ in range(2))
        return cls(
            sets.offsets.copy(), sets.members.copy(), back, optional, supports.astype(np.int32)
        )

    def resize(self, count: int, sets: int = 0, members: int = 0) -> None:
        """Keep the first ``count`` sets, with room for more. The allocator rarely has to copy."""
        lengths = count + sets + 1, self.ends[count] + members, *[count + sets] * 3
        array: Any
        for array, length in zip(self, lengths, strict=True):
            array.resize(length, refcheck=False)


def _grown(array: Words, length: int) -> Words:
    """A longer copy. It starts a line of the cache, so that no vector lies across two."""
    grown = np.empty(length + LANES, np.int64)
    grown = grown[-grown.ctypes.data // 8 % LANES :][:length]
    grown[: len(array)] = array
    return grown


def whole_vectors(words: int) -> int:
    return (words + LANES - 1) & -LANES

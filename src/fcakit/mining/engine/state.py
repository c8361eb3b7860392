"""The memory of one walk. Kernels see these tuples with pointers in place of the arrays."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fcakit.compiled.bits import WORD
from fcakit.compiled.lanes import LANES
from fcakit.compiled.sorted_bits import new_marks
from fcakit.compiled.types import Floats, Int32s, Words

TILE = WORD * LANES  # the rows whose bits fill one vector
SPARE = 2 * LANES
# Added to a row's weight, this hides the concepts that hold the row, and prunes where all do.
# In a range with such rows, the first row must have every attribute that the others have.
VETO = 1 << 32
_MULTIPLIER = 0x2545F4914F6CDD1D

# One node on the path from the root. Frame 0 is the input, and its only child is the root.
FRAME = np.dtype(
    [
        (name, np.int64)
        for name in (
            "size",  # the node's intent is intent[:size]
            "weight",  # its support
            "slot",  # its index in the output block, or -1
            "first",  # its children are first to last, and those under next are still to visit
            "next",
            "last",
            "begin",  # its rows, or its candidate columns, are begin to end
            "end",
            "items",  # with rows: their lists end here
            "child",  # with rows: which child of its parent it is
            "guards",  # with columns: its guards start here
            "free",  # with columns: the rows that may lack every skipped attribute
            "tiles",  # with a sheet: its length; 0 for a node with rows
            "sheet",  # with a sheet: where it starts in the arena,
            "extent",  # where the node's own bit set does,
            "absent",  # and the set of the attributes outside its intent
            "top",  # with a sheet: the arena is free from here on
            "luck",  # in a thinned tree: its random number
        )
    ]
    + [("probes", np.float64)]  # and its share of them
)
Frame = Any


class RowTable(NamedTuple):
    """Weighted rows. Attributes from ``split`` on are bits, and the rarer ones sorted lists."""

    words: Words  # word w of row r is words[w * stride + r]
    weight: Words
    begin: Words  # the list of row r is items[begin[r]:end[r]]
    end: Words
    items: Int32s
    holders: Int32s  # rows, by the items after the generator that they hold
    stride: int
    split: int
    width: int  # words in a row

    @classmethod
    def blank(cls, rows: int, items: int, split: int, width: int) -> "RowTable":
        stride = rows + SPARE
        arrays = _words(width * stride), _words(stride), _words(stride), _words(stride)
        lists = np.empty(items + 1, np.int32), np.empty(items + 1, np.int32)
        return cls(*arrays, *lists, stride, split, width)


class Rows(NamedTuple):
    """What the nodes with tables need besides their rows."""

    attribute: Words  # of each child
    bucket: Words  # a child in the lists has its table's holders[bucket[c]:bucket[c + 1]]
    chosen: Words  # the rows of the child being entered
    weight: Words  # and their weights, words and hashes
    words: Words
    hashes: Words
    group: Words  # and the merged rows that they go to
    leader: Words  # the first row of each group
    live: Words  # the bits that still matter in it
    entries: Words  # the items in the chosen rows' lists: see `entries.py`
    slots: Int32s  # a hash table of rows
    tally: Words  # a number for each attribute, 0 between uses
    touched: Words
    marks: Words
    multiplier: int  # of the hash
    max_items: int
    max_children: int


class Columns(NamedTuple):
    """The nodes below the last table, where bit i of a word stands for one of its rows."""

    candidate: Words  # the columns of the attributes that a node may still add, ascending
    attribute: Words  # of each candidate
    guard: Words  # the columns of skipped attributes, and then those of the node's children
    origin: Words  # for a child's guard, its index among the candidates
    planes: Words  # planes[1 + b] has the rows whose weight has bit b; planes[0] counts them
    vetoing: Words  # one word


class Sheets(NamedTuple):
    """The stack of the nodes with columns of many words. Its first tile is scratch memory."""

    arena: Words
    size: int
    most_rows: int  # a node with more stays a table


class Branch(NamedTuple):
    frames: NDArray[Any]
    intent: Words
    start: Words
    stop: Words
    registers: Words  # see below
    shares: Floats  # of the probes: for the children in `Rows`, and then for those in `Columns`


# Registers: the deepest frame whose table is intact, and what a walk reports when it returns.
INTACT, FOUND, DEPTH, ATTRIBUTE = range(4)


def allocate(
    source: RowTable, attributes: int, room: int, most_rows: int
) -> tuple[RowTable, Rows, Columns, Sheets | None, Branch]:
    """State for walking ``source``, with space for ``room`` tables of its size.

    Memory that a walk never touches costs nothing, so the sizes are worst cases.
    """
    objects = len(source.weight)
    longest_list = int(np.max(source.end - source.begin)) if source.split else 0
    longest = min(attributes, longest_list + WORD * source.width)
    max_items, max_children = room * len(source.items), room * (attributes + WORD + 4)
    table = RowTable.blank(room * objects, max_items, source.split, source.width)
    rows = Rows(
        attribute=_words(max_children),
        bucket=_words(max_children),
        chosen=_words(objects),
        weight=_words(objects),
        words=_words(source.width * objects),
        hashes=_words(objects),
        group=_words(objects),
        leader=_words(objects),
        live=_words(source.width),
        entries=_words(len(source.items)),
        slots=np.zeros(2 << objects.bit_length(), np.int32),
        tally=np.zeros(attributes + 1, np.int64),
        touched=_words(attributes),
        marks=new_marks(attributes),
        multiplier=_MULTIPLIER,
        max_items=max_items,
        max_children=max_children,
    )
    stacked = (min(objects, WORD) + 2) * (min(attributes, WORD * longest) + SPARE)
    columns = Columns._make(map(_words, [stacked] * 4 + [WORD, 1]))
    frames = np.zeros(min(objects, longest) + 3, FRAME)
    frames[0]["last"], frames[0]["end"], frames[0]["items"] = 1, objects, len(source.items)
    rows.attribute[0] = -1
    intent, start, stop = (_words(attributes) for _ in range(3))
    shares = np.empty(max_children + stacked)
    path = Branch(frames, intent, start, stop, np.zeros(4, np.int64), shares)
    return table, rows, columns, _sheets(source.width, room, most_rows) if most_rows else None, path


def _sheets(width: int, room: int, most_rows: int) -> Sheets:
    size = room * (2 * width + 1) * (most_rows + 4 * TILE)
    arena = _words(size + LANES)
    aligned = arena[-arena.ctypes.data // 8 % LANES :]  # a vector then lies in one cache line
    return Sheets(aligned, size, most_rows)


def _words(count: int) -> Words:
    return np.empty(count + SPARE, np.int64)

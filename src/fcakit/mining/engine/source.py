"""The input of the engine: a context's rows in terms of ranks, as bits and lists."""

import numpy as np
from numpy.typing import NDArray

from fcakit.core.bits import pointer
from fcakit.core.derivation import transpose
from fcakit.core.jit import kernel
from fcakit.core.sets import Sets
from fcakit.mining.engine.state import SPARE, WORD, Table, Words
from fcakit.mining.search import Search

# A word of attributes beats lists once it holds about this many crosses a row.
_CROSSES_A_WORD = 1.5


def source_table(search: Search) -> Table:
    """The rows to mine, without the attributes that are too rare for any concept."""
    rows, order = search.rows, search.order
    frequent = search.frequencies >= search.min_weight
    crosses = (search.frequencies * frequent)[order.sequence]
    width = _words_worth_having(crosses, len(rows))
    split = max(0, rows.width - WORD * width)

    stride = len(rows) + SPARE
    words = np.zeros(width * stride, np.int64)
    offsets = np.zeros(len(rows) + 1, np.int64)
    items = np.empty(crosses[:split].sum() + 1, np.int32)
    ranks = np.where(frequent, order.ranks, -1).astype(np.int32)
    _divide(rows.offsets, rows.members, ranks, split, stride, words, offsets, items)
    if len(items) > 1:  # transposing twice sorts every list
        items[:-1] = transpose(transpose(Sets(offsets.copy(), items[:-1], split))).members
    weights = np.ones(len(rows), np.int64)
    return Table(words, weights, offsets[:-1], offsets[1:], items, stride, split, width)


def _words_worth_having(crosses: NDArray[np.int64], objects: int) -> int:
    """How many words of the last attributes save the most, compared with lists."""
    if len(crosses) <= WORD:
        return 1
    in_word = np.add.reduceat(crosses[::-1], np.arange(0, len(crosses), WORD))
    savings = np.cumsum(in_word - _CROSSES_A_WORD * objects)
    return int(np.argmax(np.append(0, savings)))


@kernel
def _divide(
    row_offsets: Words,
    row_members: NDArray[np.int32],
    ranks: NDArray[np.int32],
    split: int,
    stride: int,
    words: Words,
    offsets: Words,
    items: NDArray[np.int32],
) -> None:
    member, rank = pointer(row_members), pointer(ranks)
    word, item = pointer(words), pointer(items)
    end = 0
    for row in range(len(row_offsets) - 1):
        first_word = 0  # most tables have one word, and it stays in a register
        for k in range(row_offsets[row], row_offsets[row + 1]):
            attribute = rank[member[k]]
            bit = attribute - split
            item[end] = attribute
            end += (attribute >= 0) & (bit < 0)
            first_word |= ((bit >> 6) == 0) << (bit & 63)
            if bit >= WORD:
                word[(bit >> 6) * stride + row] |= 1 << (bit & 63)
        if first_word:
            word[row] = first_word
        offsets[row + 1] = end

"""The lists of the chosen rows as one array, whose *entries* each name an item and its row.

A loop over a short list of unknown length mispredicts its end, and waits for memory alone. Over
the entries, a pass is one long loop, in which the processor fetches many items at once.
"""

from fcakit.compiled.jit import inline
from fcakit.compiled.lanes import LANES, count_from, store
from fcakit.mining.engine.state import Rows, RowTable

_LOW = 33  # bits for an item, or its place in a table


@inline
def list_entries(table: RowTable, rows: Rows, count: int) -> int:
    """Fill ``rows.entries`` for the chosen rows, and give their number."""
    listed = 0
    for i in range(count if table.split else 0):
        begin = table.begin[rows.chosen[i]]
        length, first, k = table.end[rows.chosen[i]] - begin, (i << _LOW) + begin, LANES
        store(rows.entries, listed, count_from(first))
        while k < length:
            store(rows.entries, listed + k, count_from(first + k))
            k += LANES
        listed += length
    for k in range(listed):
        i, place = entry(rows, k)
        rows.entries[k] = (i << _LOW) + table.items[place]
    return listed


@inline
def entry(rows: Rows, k: int) -> tuple[int, int]:
    """The index of a chosen row, and one of its items."""
    return rows.entries[k] >> _LOW & (1 << 64 - _LOW) - 1, rows.entries[k] & (1 << _LOW) - 1

"""Choosing the forms of a problem's rows. That changes only the speed, never the result.

The constants come from timing every form on some fifty public and generated inputs.
"""

from math import sqrt

import numpy as np

from fcakit.compiled.bitmatrix import words_for
from fcakit.compiled.bits import WORD
from fcakit.compiled.types import Int64s
from fcakit.core.sets import offsets_of
from fcakit.mining.engine.state import TILE, RowTable

# What a row costs in a table, in items of a list: each of its words, and having a list at all.
_WORD_COST, _LIST_COST = 0.6, 3
# A table of so many rows outgrows the cache. With this many words, each then costs double.
_TALL, _CROWDED = 100_000, 32
# Under this support, most nodes have few enough rows for columns of one word.
_LEAST_SUPPORT = 16
_SPARSEST = 2000  # a sheet has at most this many times the minimum support in rows
_SAMPLE, _LAST_ATTRIBUTES = 2048, 16
_FEW_PATTERNS, _MANY_PATTERNS = 256, 700


def words_in_a_row(crosses: Int64s, objects: int, min_weight: int) -> int:
    """How many words to spend on the last attributes, given their crosses. The rest are listed."""
    if len(crosses) <= WORD:
        return 1
    in_word = np.add.reduceat(crosses[::-1], np.arange(0, len(crosses), WORD))
    listed = (crosses.sum() - offsets_of(in_word)) / objects
    words = np.arange(len(listed))
    crowding = 1 + min(1, objects / _TALL) * words / _CROWDED
    costs = _WORD_COST * words * crowding + listed + _LIST_COST * listed.clip(max=1)
    cheapest, whole = int(np.argmin(costs)), words_for(len(np.trim_zeros(crosses, "f")))
    # Rows with lists make no sheet, and a few more words cost less than that.
    affordable = _may_have_sheets(objects, min_weight) and whole <= 2 * cheapest + 2
    return max(whole, cheapest) if affordable else cheapest


def rows_in_a_sheet(source: RowTable, crosses: Int64s, min_weight: int) -> int:
    """The most rows for which a node takes columns of many words in place of a table.

    A table costs hundreds of times more for each row, and wins only where merging leaves few.
    That happens if the rows differ little in the last attributes, which a sample measures.
    """
    objects = len(source.weight)
    if not _may_have_sheets(objects, min_weight):
        return 0
    sample, patterns = np.arange(0, objects, 1 + objects // _SAMPLE), 0
    for bit in np.flatnonzero(crosses[source.split :])[-_LAST_ATTRIBUTES:].tolist():
        words = source.words[bit // WORD * source.stride + sample]
        patterns = 2 * patterns + (words >> bit % WORD & 1)
    # The longer the columns, the more merging may be worth.
    enough = min(_MANY_PATTERNS, _FEW_PATTERNS + 1.2 * sqrt(min_weight))
    return min(objects, _SPARSEST * min_weight) if len(np.unique(patterns)) >= enough else 0


def _may_have_sheets(objects: int, min_weight: int) -> bool:
    return objects > TILE and min_weight >= _LEAST_SUPPORT

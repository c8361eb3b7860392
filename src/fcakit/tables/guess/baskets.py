"""Whether rows are baskets of items. In a table a value keeps to its column."""

from collections import Counter
from collections.abc import Sequence, Set
from itertools import chain
from typing import Any

from fcakit.core.inputs.text import PLAIN, fold, text_of
from fcakit.tables.cells.booleans import MARKS

SLIPS = 1 / 10  # of the rows, which may have a gap or repeat an item
_MOVING = 1 / 4  # of the cells whose item recurs
_SAMPLE = 200  # rows


def are_baskets(data: Any) -> bool:
    """Whether rows without a header, given in Python, are baskets."""
    if hasattr(data, "iloc") and list(getattr(data, "columns", "?")) == list(range(data.shape[-1])):
        data = data.head(_SAMPLE).to_numpy(object).tolist()
    rows = data[:_SAMPLE] if isinstance(data, list | tuple) else []
    if not all(isinstance(row, list | tuple | Set) for row in rows):
        return False
    lists = [list(filter(None, map(text_of, row))) for row in rows]
    words = not any(fold(item) in MARKS or PLAIN.fullmatch(item) for item in chain(*lists))
    ragged = len(set(map(len, rows))) > 1
    return any(isinstance(row, Set) for row in rows) or ((words or ragged) and items_move(lists))


def items_move(lists: Sequence[Sequence[str]]) -> bool:
    """Whether items turn up in different columns, but only once in a row."""
    counts = Counter(chain(*lists))
    places = Counter(item for item, _ in {(i, k) for items in lists for k, i in enumerate(items)})
    moving = sum(counts[item] for item, n in places.items() if n > 1)
    return moving > _MOVING * sum(n for n in counts.values() if n > 1) and seldom_repeat(lists)


def seldom_repeat(lists: Sequence[Sequence[str]]) -> bool:
    return sum(len(set(items)) < len(items) for items in lists) <= SLIPS * len(lists)

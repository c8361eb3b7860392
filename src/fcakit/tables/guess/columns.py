"""Tests of what one column holds. `scaling.defaults` says which scale follows from each."""

import re
from collections.abc import Sequence

import numpy as np

from fcakit.core.inputs.text import LIST_SEPARATOR
from fcakit.tables.cells.lists import list_separator, split_lists
from fcakit.tables.column import Column
from fcakit.tables.guess import headings

MAX_CODES, MAX_CODE = 10, 20  # so many whole numbers, up to this size, may be codes
MAX_RARE = 20  # more values than this are no categories, unless they recur
MAX_CATEGORIES, _ROWS_A_CATEGORY = 1000, 10
_CELLS_A_SLIP = 11  # among numbers, one cell in so many may be something else
_THINNING = 4  # in counts, the commonest is this much commoner than the third after it
_PROSE_WORDS, _PROSE_LETTERS, _PROSE_SHARE = 5, 60, 0.2


def is_quantity(column: Column) -> bool:
    """Whether the cells are numbers or dates, apart from a few slips."""
    found = column.quantities
    if found is None or not found.strays:
        return found is not None
    if any(column.coded.texts[k].isdigit() for k in found.strays):
        return False  # codes, some of which start with a zero
    many = len(column.distinct) > MAX_CODES or 2 * len(column.distinct) > len(column.ordered) >= 4
    slips = column.counts[list(found.strays)].sum()
    return many and slips <= max(1, column.filled_count // _CELLS_A_SLIP)


def headed_codes(column: Column) -> bool:
    name = column.name
    return column.whole and (headings.says_code(name) or headings.says_identifier(name))


def small_codes(column: Column) -> bool:
    values = column.distinct if is_quantity(column) else np.empty(0)
    if len(values) <= 2 or not column.whole or headings.says_quantity(column.name):
        return 0 < len(values) <= 2
    few = len(values) <= min(MAX_CODES, len(column.ordered) / 2)
    return few and np.abs(values).max() <= MAX_CODE and not _are_counts(column)


def _are_counts(column: Column) -> bool:
    """Whether whole numbers start at 0, are commonest by 2, and thin out from there."""
    rows = np.diff(np.searchsorted(column.ordered, range(7)))
    tail = rows[rows[:3].argmax() :][:4]
    return bool(rows[0] and np.all(np.diff(tail) < 0) and tail[0] >= _THINNING * tail[3] > 0)


def ordered_values(column: Column) -> bool:
    return not headed_codes(column) if is_quantity(column) else bool(column.levels)


def holds_lists(column: Column) -> bool:
    separator = None if column.typed else list_separator(column.coded.texts)
    if separator is None or separator == LIST_SEPARATOR or headings.says_list(column.name):
        return separator is not None
    lists = split_lists(list(filter(None, column.coded.texts[:1000])), separator)
    firsts, later = {items[0] for items in lists}, [item for items in lists for item in items[1:]]
    # In `Lyon, France` each part keeps its place, and in prose nothing recurs.
    moving = sum(item in firsts for item in later)
    return 2 * moving > max(2, len(later)) and len(firsts.union(later)) <= len(lists)


def prose(column: Column) -> bool:
    once, filled = np.flatnonzero([] if column.typed else column.counts == 1), column.filled_count
    if 2 * column.variety <= filled and len(once) < max(3, _PROSE_SHARE * filled):
        return False
    sample = list(filter(None, (column.coded.texts[k] for k in once[:200].tolist())))
    words, letters = sum(text.count(" ") + 1 for text in sample), sum(map(len, sample))
    return words > _PROSE_WORDS * len(sample) or letters > _PROSE_LETTERS * len(sample)


def mostly_distinct(column: Column) -> bool:
    return column.variety > max(MAX_RARE, column.filled_count // 2)


def rare_values(column: Column) -> bool:
    return column.variety > max(MAX_CATEGORIES, column.filled_count // _ROWS_A_CATEGORY)


def is_absent(value: str, values: Sequence[str]) -> bool:
    """Whether a category only says that there is no value. Beside EU, NA is North America."""
    if value == "NA":
        return not any(re.fullmatch("(?!NA$|NULL$)[A-Z]{2,5}", other) for other in values)
    return value.lower() in ("?", "n/a", "null", "nan")

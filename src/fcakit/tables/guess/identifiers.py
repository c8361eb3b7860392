"""Finding the columns which only tell the rows apart. One of them names the objects."""

import re
from collections.abc import Collection, Sequence

import numpy as np

from fcakit.tables.column import Column
from fcakit.tables.guess import headings
from fcakit.tables.guess.columns import MAX_RARE, holds_lists, is_quantity, prose

_DISTINCT_HEADED, _DISTINCT_FIRST, _DISTINCT_LATER = 0.5, 0.8, 0.95  # shares of the rows
_AS_VARIED = 0.9  # names may repeat a little more often than the ids beside them
_CONVINCING = 10  # rows, of which so many are not ascending, or equally long, by chance
_TELLING = 5  # rows; in fewer, any column may be distinct
_MAX_STEP, _YEARS = 10, (1500, 2100)  # what ascends faster, or as years do, is a quantity
_LONG = 1e8  # amounts of nine digits seldom all have the same length
_COLLISIONS = 5  # where chance would repeat so many numbers, distinct ones were dealt out
_ADDRESS = re.compile(r"[\w.+-]+@[\w-]+\.[\w.-]+")


def headed_names(column: Column, first: bool, alone: bool) -> bool:
    placed = (first and alone) or not column.size
    if not column.name or (placed and headings.says_name(column.name)):
        return True
    if not headings.says_label(column.name) or column.variety <= _DISTINCT_HEADED * column.size:
        return False
    return not is_quantity(column) or column.whole or (first and column.variety == column.size)


def serial_numbers(column: Column, first: bool, alone: bool = False) -> bool:
    size, name, found = column.size, column.name, column.quantities
    if not (found and column.holds_whole(0, np.inf)) or headings.says_quantity(name):
        return False
    low, high = column.distinct[[0, -1]].tolist()
    long = low >= _LONG and len(f"{low:.0f}") == len(f"{high:.0f}") and not headings.says_date(name)
    if not (first or (long and size >= _CONVINCING)) or column.variety < size:
        return False
    steps, span = np.diff(column.by_row(found, found.values)), np.ptp(found.values) + 1
    gaps = size >= _CONVINCING and span <= _MAX_STEP * size and 0 < steps.min() < steps.max()
    dealt = (gaps or size**2 > 2 * _COLLISIONS * span) and not _YEARS[0] <= low <= high <= _YEARS[1]
    counting = span == size > 2
    return bool(alone or long or counting or dealt or headings.says_owner(name))


def distinct_texts(column: Column, first: bool, alone: bool) -> bool:
    if is_quantity(column) or headings.says_list(column.name):
        return False
    share = column.variety / max(1, column.size)
    if first and alone:
        return share > _DISTINCT_HEADED
    least = _DISTINCT_FIRST if first else _DISTINCT_LATER
    if share < least or not (first or alone or column.size > MAX_RARE):
        return False
    return not holds_lists(column) and ((first and share == 1) or not prose(column))


def personal(column: Column, identifies: bool) -> bool:
    """Beside the names, a second id or an address would only give each row an attribute."""
    if identifies and (column.whole or headings.says_label(column.name)):
        return column.variety == column.size >= _TELLING
    mailed = not column.typed and any(map(_ADDRESS.fullmatch, column.coded.texts[:3]))
    headed = headings.says_contact(column.name) and (column.whole or not is_quantity(column))
    varied = (mailed or headed) and column.variety > max(1, _DISTINCT_HEADED * column.filled_count)
    return varied and not holds_lists(column)


def identifiers(
    columns: Sequence[Column], first: Column, boolean: Collection[Column]
) -> dict[Column, str]:
    """The columns that identify the rows, each with the reason. The best names come first."""
    # A column that alone is not Boolean stands where a cross table has its names.
    lone = len(columns) - len(boolean) == 1 and len(columns) > 1
    found = {}
    for c in columns:
        place, plain = (c, c is first, lone and c not in boolean), not (c in boolean or c.levels)
        if (plain or (c is first and not (c.levels and c.name))) and headed_names(*place):
            found[c] = "it stands or is headed as names are"
        elif plain and serial_numbers(*place):
            found[c] = "it holds serial numbers"
        elif plain and distinct_texts(*place):
            found[c] = "nearly every text differs"
    best = next(iter(found), None)
    if best and (best.whole or best.name):  # names by their heading beat what is only distinct
        named = (c for c in found if headings.says_name(c.name) and not c.whole)
        best = next((c for c in named if c.variety >= _AS_VARIED * best.variety), best)
    return {best: found[best]} | found if best else {}

"""The scale that a column gets when the user names none."""

import warnings
from collections.abc import Mapping

import numpy as np

from fcakit.scaling import headings
from fcakit.scaling.column import Column
from fcakit.scaling.marks import MARKS, are_marks
from fcakit.scaling.scales import (
    Boolean,
    Dichotomic,
    Ignore,
    Items,
    Names,
    Nominal,
    Scale,
    list_separator,
)
from fcakit.scaling.table import Table
from fcakit.scaling.text import LIST_SEPARATOR, fold

_FEW = 10  # whole numbers with no more values than this may be codes
_MANY = 20  # more values than this, most of them rare, are no categories


def choose_scales(
    table: Table, given: Mapping[str, Scale], booleans: Scale | None, numbers: Scale
) -> dict[str, Scale]:
    """A scale for every column: the one in `given`, or else one that suits its cells."""
    free = [column for column in table.columns if column.name not in given]
    marks = frozenset().union(*(c.marks for c in free if c.marks and are_marks(c.marks, ())))
    boolean = {c for c in free if c.marks is not None and are_marks(c.marks, marks)}
    names = None if Names() in given.values() else _names_column(table, free, boolean)
    valued = [column for column in free if column not in boolean and column is not names]
    if len(valued) == 1 and boolean:
        _warn_of_slip(valued[0])

    def choose(column: Column) -> Scale:
        if column is names:
            return Names()
        if not column.name:
            return Ignore("row labels")
        if column not in boolean:
            return _many_valued(column, numbers)
        if valued and not column.variety:
            return Ignore("empty")
        # With one attribute for yes, no and unknown, the last two would be confused.
        three_valued = "?" in (said := column.marks or ()) and any(n in said for n in ("n", "no"))
        return booleans or (Dichotomic() if three_valued else Boolean())

    return {column.name: given.get(column.name) or choose(column) for column in table.columns}


def _many_valued(column: Column, numbers: Scale) -> Scale:
    filled = int(np.count_nonzero(column.filled))
    if is_quantity(column):
        codes = column.whole and (
            headings.says_code(column.name) or headings.says_identifier(column.name)
        )
        if not codes:
            values = column.distinct
            small = column.whole and len(values) <= _FEW and np.all(np.abs(values) <= 2 * _FEW)
            few = len(values) <= 2 or (small and 2 * len(values) <= filled)
            return Nominal() if few else numbers
    elif column.levels:
        return numbers
    elif (separator := list_separator(column)) and (
        separator == LIST_SEPARATOR or headings.says_list(column.name)
    ):
        return Items()
    if 2 * column.variety > filled:
        if _is_prose(column):
            return Ignore("free text")
        if column.variety > _MANY:
            return Ignore("mostly distinct values")
    return Nominal()


def is_quantity(column: Column) -> bool:
    """Whether the cells are numbers or dates, apart from a few slips."""
    found = column.quantities
    if found is None or not found.strays:
        return found is not None
    strays = int(column.counts[list(found.strays)].sum())
    if any(column.coded.texts[k].isdigit() for k in found.strays):
        return False  # codes, some of which start with a zero
    many = len(column.distinct) > _FEW or 2 * len(column.distinct) > len(column.ordered) >= 4
    return many and strays <= max(1, int(np.count_nonzero(column.filled)) // 11)


def _is_prose(column: Column) -> bool:
    if column.typed:
        return False
    sample = [text for text in column.coded.texts[:200] if text]
    words = sum(text.count(" ") + 1 for text in sample)
    return words > 5 * len(sample) or sum(map(len, sample)) > 60 * len(sample)


def _names_column(table: Table, free: list[Column], boolean: set[Column]) -> Column | None:
    if not free:
        return None
    first = table.columns[0]
    if not len(table):
        named = not first.name or headings.says_name(first.name)
        return first if named and first in free else None
    # A column that alone is not Boolean stands where a cross table has its names.
    others = [column for column in free if column not in boolean]
    alone = others[0] if len(others) == 1 and len(table.columns) > 1 else None
    found = [
        column
        for column in free
        if not column.name
        or (
            (column not in boolean or (column is first and _is_named(column)))
            and _identifies(column, column is first, column is alone)
        )
    ]
    if found and (found[0].whole or found[0].name):
        # A column that is headed as names beats one that only happens to be distinct.
        found = [c for c in found if headings.says_name(c.name) and not c.whole] or found
    return found[0] if found else None


def _is_named(column: Column) -> bool:
    return headings.says_name(column.name) or headings.says_identifier(column.name)


def _identifies(column: Column, first: bool, alone: bool) -> bool:
    named = _is_named(column)
    if column.typed and not (named or first):
        return False
    if first and alone and headings.says_name(column.name):
        return True
    distinct = column.variety / column.size
    if distinct <= 0.5 or column.levels:
        return False
    if named:
        return not is_quantity(column) or column.whole or (first and distinct == 1)
    if is_quantity(column):
        if not (first and distinct == 1) or headings.says_quantity(column.name):
            return False
        counting = (
            column.size > 2
            and column.quantities
            and np.ptp(column.quantities.values) == column.size - 1
        )
        return column.whole and (alone or bool(counting))
    if headings.says_list(column.name) or LIST_SEPARATOR in "".join(column.coded.texts[:100]):
        return False
    if first and alone:
        return True
    if first:
        return distinct >= 0.8 and (distinct == 1 or not _is_prose(column))
    return distinct >= 0.95 and (alone or column.size > _MANY) and not _is_prose(column)


def _warn_of_slip(column: Column) -> None:
    """One odd cell in what is otherwise a cross table is more likely a slip than a value."""
    if column.variety <= 4 and column.size > 4:
        odd = [k for k, text in enumerate(column.coded.texts) if fold(text) not in MARKS]
        if len(odd) == 1 and column.counts[odd[0]] == 1:
            warnings.warn(
                f"{column.cite(odd[0])}, which is no cross, so each value there is an attribute.",
                stacklevel=2,
            )

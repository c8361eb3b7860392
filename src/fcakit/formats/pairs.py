"""Lists of pairs: an object and one of its attributes in each row."""

from collections.abc import Iterator

import numpy as np

from fcakit.core.context import Context
from fcakit.core.errors import InputError
from fcakit.core.sets import Sets
from fcakit.formats import losses
from fcakit.formats.lines import lines_of, named_rows
from fcakit.formats.spreadsheet import csv_cell
from fcakit.scaling import headings
from fcakit.scaling.column import Coded, Column
from fcakit.scaling.marks import are_marks
from fcakit.scaling.scales import warn_of_variants
from fcakit.scaling.table import Table

HEADER = "object", "attribute"


def are_pairs(table: Table, headed: bool) -> bool:
    """Whether two columns list pairs, rather than two values of each object."""
    if len(table.columns) != 2:
        return False
    left, right = table.columns
    if _heading(table) in (HEADER, HEADER[::-1]):
        return True
    if not left.name or (right.marks is not None and are_marks(right.marks)):
        return False
    if any(
        (c.quantities and not c.whole and not c.quantities.strays) or headings.says_quantity(c.name)
        for c in table.columns
    ):
        return False
    if left.variety == len(table):
        return not headed and not right.whole
    if headings.says_identifier(left.name) or headings.says_name(left.name):
        return True
    owners, members = left.coded.codes, right.coded.codes
    keys = np.sort(owners.astype(np.int64) * len(right.coded.texts) + members)
    if np.count_nonzero(keys[1:] == keys[:-1]) > max(1, len(table) // 10):
        return False  # rows recur in a table of two categories, but a pair is listed once
    grouped = any(np.count_nonzero(np.diff(c.coded.codes)) < c.variety for c in table.columns)
    return grouped or not headed or not (left.whole or right.whole)


def read(table: Table, notes: list[str]) -> Context:
    if len(table.columns) < 2:
        raise InputError("a list of pairs has two columns, an object and an attribute")
    if others := table.names[2:]:
        notes.append(f"took the pairs from the first two columns, and left out {', '.join(others)}")
    objects, attributes = map(_labels, table.columns[:2])
    if _heading(table) == HEADER[::-1]:
        objects, attributes = attributes, objects
    warn_of_variants(attributes.texts)
    both = (objects.codes >= 0) & (attributes.codes >= 0)
    shape = len(objects.texts), len(attributes.texts)
    rows = Sets.from_pairs(objects.codes[both], attributes.codes[both], *shape)
    return Context(rows, objects.texts, attributes.texts)


def _heading(table: Table) -> tuple[str, ...]:
    return tuple(name.lower().removesuffix("s") for name in table.names[:2])


def _labels(column: Column) -> Coded:
    """The names in a column. An empty cell has the code -1."""
    texts, codes = column.coded
    named = np.array([bool(text) for text in texts], np.bool_)
    return Coded(list(filter(None, texts)), np.where(named, np.cumsum(named) - 1, -1)[codes])


def write(context: Context, separator: str) -> Iterator[bytes]:
    losses.drop_empty_objects(context)
    losses.drop_unused_attributes(context)
    yield lines_of([separator.join(HEADER)])
    objects = map(csv_cell, losses.storable(context.object_labels))
    rows = named_rows(context.rows, list(map(csv_cell, losses.storable(context.attribute_labels))))
    for name, row in zip(objects, rows, strict=True):
        yield lines_of([name + separator + attribute for attribute in row])

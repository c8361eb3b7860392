"""Baskets: a row for each object, with the names of its attributes."""

from collections.abc import Iterator
from functools import partial

from fcakit.core.context import Context
from fcakit.core.errors import InputError
from fcakit.core.inputs.baskets import merged
from fcakit.formats.contexts import losses
from fcakit.formats.contexts.lines import lines_of, named_rows, numbered
from fcakit.formats.format import Format
from fcakit.formats.guess.baskets import has_header, titles
from fcakit.formats.guess.guess import Guess
from fcakit.formats.output.spreadsheet import csv_cell
from fcakit.formats.source import Source
from fcakit.formats.tabular.delimited import without_comments
from fcakit.formats.tabular.tables import grid_in


def read(source: Source, named: bool) -> Context:
    if (grid := grid_in(source)) is None:
        raise InputError("in a Parquet file, baskets are a column of lists")
    start = 0
    if not source.rows:
        grid = without_comments(grid)
        if source.header is not False and (start := titles(grid.head)):
            source.assume(Guess(start, f"titles stand above {grid.head[start].place}", "--rows"))
    if source.header is None and has_header(grid.head[start:]):
        start += source.assume(Guess(True, f"{grid.head[start].place} is a header", "--no-header"))
    rows = [row.cells for row in grid.filled_rows()][start + bool(source.header) :]
    lists = [list(filter(None, cells[1:] if named else cells)) for cells in rows]
    objects = [cells[0] for cells in rows] if named else None
    # Some files start each basket with its size, which is no name.
    if objects and objects == [str(len(items)) for items in lists] and len({*objects}) < len(rows):
        objects = None
    crosses, attributes = merged(*numbered(lists))
    return Context(crosses, objects, attributes)


def write(context: Context, separator: str) -> Iterator[bytes]:
    losses.drop_object_names(context)
    losses.drop_empty_objects(context)
    return (lines_of([separator.join(row)]) for row in _rows(context) if row)


def write_named(context: Context, separator: str) -> Iterator[bytes]:
    rows = zip(losses.storable(context._object_labels), _rows(context), strict=True)
    return (lines_of([separator.join([_cell(name), *row])]) for name, row in rows)


def _rows(context: Context) -> Iterator[list[str]]:
    losses.drop_unused_attributes(context)
    losses.drop_spellings(context)
    return named_rows(context._rows, list(map(_cell, losses.storable(context._attribute_labels))))


def _cell(name: str) -> str:
    """With no header to show the separator, quotes keep a name in one piece."""
    cell = csv_cell(name)
    return cell if cell.isalnum() or cell[0] == '"' else f'"{cell}"'


BASKETS = Format(
    "baskets",
    "baskets of items",
    partial(read, named=False),
    (".basket", ".baskets"),
    write_cells=write,
    declares_attributes=False,
)
NAMED_BASKETS = Format(
    "named-baskets",
    "baskets of items, each after its name",
    partial(read, named=True),
    write_cells=write_named,
    declares_attributes=False,
)

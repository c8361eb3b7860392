"""From a file to its cells, and to a table: the columns under the header, and only their data."""

from dataclasses import replace

import numpy as np

from fcakit.core.errors import InputError
from fcakit.core.support.display import plural
from fcakit.formats.detect import container_of
from fcakit.formats.guess import baskets, cells, header, pairs
from fcakit.formats.guess.guess import Guess
from fcakit.formats.source import Source, once
from fcakit.formats.tabular import delimited
from fcakit.formats.tabular.grid import Grid, Row
from fcakit.tables.column import Column, Notation
from fcakit.tables.table import Table

BULK_BYTES = 1 << 20  # from here on, Arrow makes up for the time that it takes to load


@once
def grid_in(source: Source) -> Grid | None:
    """The rows of cells. A Parquet file has columns instead."""
    if (container := container_of(source)) == "parquet":
        return None
    if container == "workbook":
        from fcakit.formats.tabular.workbook import grid_of
    grid = grid_of(source) if container == "workbook" else delimited.grid_of(source)
    return grid.within(source.rows) if source.rows else grid


@once
def table_in(source: Source) -> Table:
    if (grid := grid_in(source)) is None:
        from fcakit.formats.tabular import parquet

        return parquet.read(source, notation_of(source))
    notes = len(source.notes)
    table = _under_header(grid, source, source.header)
    unsure = source.header is None and len(source.notes) == notes
    if unsure and (guess := pairs.header_is_pair(table)):
        return _under_header(grid, source, source.assume(guess))
    return table


def _under_header(grid: Grid, source: Source, headed: bool | None) -> Table:
    names, sample = _header(grid.head, source, headed)
    notation = notation_of(source, cells.decimals(sample, grid.separator))
    columns = None
    if len(grid.text) >= BULK_BYTES and sample:
        from fcakit.formats.tabular.bulk import read_columns

        if len(names) > 1 and not source.rows:
            grid = _above_notes(grid, source)
        columns = read_columns(grid, names, sample, notation, source.jobs)
    if columns is None:
        columns = _split(grid, names, sample, source)
    # Only the first column may go without a name, and only if something is in it.
    columns = [replace(c, notation=notation) for c in columns if c.name or c.variety]
    table = Table(columns, columns[0].size)
    if (filled := cells.filled_rows(table)) is not None:
        table = table.take(filled)
    for rule in () if source.rows else (cells.repeated_header, cells.totals):
        if guess := rule(table):
            table = table.take(source.assume(guess))
    return table


def _header(rows: list[Row], source: Source, headed: bool | None) -> tuple[list[str], list[Row]]:
    """The names of the columns, and the first rows of data."""
    if headed is not False and not source.rows:
        if guess := header.questions_above_options(rows):
            headed = True
        if guess := guess or header.titles(rows):
            rows = source.assume(guess)
    if headed is None and header.evidence(rows) < 0:
        headed = source.assume(Guess(False, "the first row looks like data", "--header"))
    if headed is False:
        used = max(row.reach for row in rows)
        return [f"column {k + 1}" if k < used else "" for k in range(len(rows[0].cells))], rows
    while not source.rows and (guess := header.second_header(rows)):
        rows = source.assume(guess)
    first, *body = rows
    return [""] * header.lacks_corner(first, body) + first.cells, body


def notation_of(source: Source, decimal: str | None = None) -> Notation:
    """What the user says, or else this decimal mark."""
    marks = {None: decimal, "point": ".", ".": ".", "comma": ",", ",": ","}
    if source.decimal not in marks:
        raise InputError(f"decimal is 'point' or 'comma', not {source.decimal!r}")
    if source.dates not in (None, "day-first", "month-first"):
        raise InputError(f"dates is 'day-first' or 'month-first', not {source.dates!r}")
    return Notation(marks[source.decimal], source.dates)


def _split(grid: Grid, names: list[str], sample: list[Row], source: Source) -> list[Column]:
    rows = [row for row in grid.rows() if row.line >= sample[0].line] if sample else []
    width, least = len(names), Row(0, names).reach
    if width > 1 and not source.rows and (notes := cells.notes_below(rows)):
        end = source.assume(notes)
        rows = [row for row in rows if row.line < end]
    rows = [row for row in rows if len(row.cells) == width or any(row.cells)]
    if any(len(row.cells) == width for row in rows):  # Excel omits the end of an empty column
        least = min(least, max(row.reach for row in rows))
    for k in (k for k, row in enumerate(rows) if len(row.cells) != width):
        if len((row := rows[k]).cells) < least or row.reach > width:
            count = len(row.cells) if len(row.cells) < least else row.reach
            raise InputError(
                f"{row.place}: the row has {plural(count, 'cell')}, but the table has "
                f"{plural(least, 'column')}{_advice(grid, rows, k)}"
            )
        rows[k] = row._replace(cells=(row.cells + [""] * width)[:width])
    lines = np.array([row.line for row in rows], np.int64)
    transposed = zip(*(row.cells for row in rows), strict=True) if rows else [()] * width
    return [
        Column.of(name, texts, lines=lines, unit=grid.head[0].unit)
        for name, texts in zip(names, transposed, strict=True)
    ]


def _advice(grid: Grid, rows: list[Row], misfit: int) -> str:
    if misfit > 1 and all(len(row.cells) != len(rows[0].cells) for row in rows[misfit:]):
        return "; if the table ends above it, name its lines with --rows"
    return "; if each row is a list of items, give --from baskets" * baskets.is_ragged(grid.head)


def _above_notes(grid: Grid, source: Source) -> Grid:
    if cells.notes_below(delimited.last_rows(grid, numbered=False)):
        notes = cells.notes_below(delimited.last_rows(grid, numbered=True))
        return grid.within(f"-{source.assume(notes) - 1}") if notes else grid
    return grid

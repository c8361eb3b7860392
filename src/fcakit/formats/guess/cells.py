"""What in a table's body is no data, and how its numbers are written."""

import numpy as np

from fcakit.compiled.types import Indices
from fcakit.core.inputs.text import fold
from fcakit.formats.guess.guess import Guess
from fcakit.formats.tabular.grid import Row
from fcakit.tables.cells.booleans import NO, YES
from fcakit.tables.cells.numbers import decimal_mark, parse_number
from fcakit.tables.table import Table

_TOTALS = {"total", "totals", "grand total", "sum", "summe", "gesamt", "somme", "итого", "всего"}
_FAR = 100  # empty rows, below which any lone cell is a stray


def decimals(rows: list[Row], separator: str) -> str | None:
    """The decimal mark that the first rows prove, or else the one that goes with the separator."""
    cells = {cell for row in rows[:100] for cell in row.cells if "," in cell or "." in cell}
    commas = separator == ";" and any("," in cell and parse_number(cell) for cell in cells)
    usual = "," if commas else "." if separator == "," else None
    return decimal_mark(map(parse_number, cells)) or usual


def is_note(cells: list[str]) -> bool:
    texts = list(filter(None, cells))
    return len(texts) == 1 and (":" in texts[0] or texts[0].count(" ") > 1 or texts[0][0] in "*#(")


def notes_below(rows: list[Row]) -> Guess[int] | None:
    """The line from which lone sentences follow the data and an empty row."""
    found, rows = None, [row for row in rows if any(row.cells)]
    for k in range(len(rows) - 1, 0, -1):
        gap = rows[k].line - rows[k - 1].line - 1 - "".join(rows[k - 1].cells).count("\n")
        if not is_note(rows[k].cells) and (gap < _FAR or sum(map(bool, rows[k].cells)) > 1):
            break
        if gap > 0:
            found = Guess(rows[k].line, f"notes follow the table from {rows[k].place}", "--rows")
    return found


def repeated_header(table: Table) -> Guess[Indices] | None:
    """The other rows, where joined files have left their headers."""
    again = np.full(len(table), len(table.columns) > 2)
    for column in table.columns:
        if column.typed or column.name not in column.coded.texts:
            return None
        again &= column.coded.codes == column.coded.texts.index(column.name)
    guess = Guess(np.flatnonzero(~again), "some rows repeat the header", "--rows")
    return guess if again.any() else None


def filled_rows(table: Table) -> Indices | None:
    """The rows that are not mere spacing, unless all are filled."""
    filled = np.zeros(len(table), np.bool_)
    for column in table.columns:
        if (filled := filled | column.filled).all():
            return None
    if all(c.marks is not None and not c.marks & NO for c in table.columns) and filled.any():
        # With neither names nor a mark for no, an object without attributes looks like this.
        filled[: np.flatnonzero(filled)[-1]] = True
    return np.flatnonzero(filled)


def totals(table: Table) -> Guess[Indices] | None:
    """The rows above a last one that holds a column's sum, and says so or alone has no name."""
    labels = [c for c in table.columns if not c.typed and len(table) > 2]
    said = any(fold(c.coded.texts[c.coded.codes[-1]]).rstrip(":") in _TOTALS for c in labels)
    nameless = labels and np.flatnonzero(~labels[0].filled).tolist() == [len(table) - 1]
    sums = []
    for column in table.columns if said or nameless else ():
        if (found := column.quantities) and not found.strays:
            values = column.by_row(found, found.values)
            total, expected = float(values[-1]), float(np.nansum(values[:-1]))
        else:
            *cells, last = column.cells
            total, expected = (
                float(last) if last.isdecimal() else 0,
                sum(fold(c) in YES for c in cells),
            )
        sums += [np.isclose(total, expected, rtol=1e-3)] * (abs(total) > 1)
    guess = Guess(np.arange(len(table) - 1), "the last row holds totals", "--rows")
    return guess if any(sums) and (said or all(sums)) else None

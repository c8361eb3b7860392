"""What in a table's body is no data, and how its numbers are written."""

import re
from collections.abc import Iterator

import numpy as np

from fcakit.compiled.types import Indices
from fcakit.core.inputs.text import fold
from fcakit.formats.guess.guess import Guess
from fcakit.formats.tabular.grid import Row
from fcakit.tables.cells.booleans import NO, YES
from fcakit.tables.cells.numbers import decimal_mark, parse_number
from fcakit.tables.table import Table

_TOTALS = re.compile(r"(sum|(\w+ ){0,2}(totals?|summe|gesamt|somme|итого|всего)):?")
_LABELLED_NOTE = re.compile(r"(?i)\W*(sources?|notes?|quelle|fuente|источник) ?:")
_FAR = 100  # empty rows, below which any lone cell is a stray


def decimals(rows: list[Row], separator: str) -> str | None:
    """The decimal mark that the first rows prove, or else the one that goes with the separator."""
    cells = {cell for row in rows[:100] for cell in row.cells if "," in cell or "." in cell}
    commas = separator == ";" and any("," in cell and parse_number(cell) for cell in cells)
    usual = "," if commas else "." if separator == "," else None
    return decimal_mark(map(parse_number, cells)) or usual


def notes_below(rows: list[Row]) -> Guess[int] | None:
    """The line from which lone sentences follow an empty row, or a label such as ``Source:``."""
    found, rows = None, [row for row in rows if any(row.cells)]
    for above, row in zip(rows[-2::-1], rows[::-1], strict=False):
        gap = row.line - above.line - 1 - "".join(above.cells).count("\n")
        text, *more = filter(None, row.cells)
        if more or not (":" in text or text.count(" ") > 1 or text[0] in "*#(" or gap >= _FAR):
            break
        if gap > 0 or _LABELLED_NOTE.match(text):
            found = Guess(row.line, f"notes follow the table from {row.place}", "--rows")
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
    """The rows above one of totals, which has two of these: a label, sums, a lone empty cell."""
    last = len(table) - 1
    labels = [c for c in table.columns if not c.typed and last > 1]
    said = any(_TOTALS.fullmatch(fold(c.coded.texts[c.coded.codes[-1]])) for c in labels)
    gaps = [c for c in labels if c.filled_count == last and not c.filled[-1]]
    if said:
        found = any(c.marks is None for c in gaps) or any(_sums(table))
    else:
        names = next((c for c in labels if gaps and not c.quantities), None)
        found = names in gaps and set(_sums(table)) == {True}
    return Guess(np.arange(last), "the last row holds totals", "--rows") if found else None


def _sums(table: Table) -> Iterator[bool]:
    """For each last cell that could be a sum or a count of crosses, whether it is."""
    for column in table.columns:
        if (found := column.quantities) and not found.strays:
            values = column.by_row(found, found.values)
        else:
            texts, codes = column.coded
            values = np.array([float(t) if t.isdecimal() else fold(t) in YES for t in texts])[codes]
        if abs(total := float(values[-1])) > 1:
            yield bool(np.isclose(total, np.nansum(values[:-1]), rtol=1e-3))

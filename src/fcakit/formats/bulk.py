"""Long CSV files, through Arrow. What it cannot take goes the slow way, which names the fault."""

import io
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from fcakit.formats.grid import Grid, Row
from fcakit.formats.spreadsheet import cell_texts
from fcakit.scaling.arrow import EXACT, coded_of, quantities_of
from fcakit.scaling.column import Column, Notation, Quantities

_ABSENT = ["", "NA", "N/A", "n/a", "null", "NULL", "None", "?", "-"]


def read_columns(
    grid: Grid, names: list[str], sample: list[Row], notation: Notation
) -> list[Column] | None:
    """The columns from the first row of the sample on."""
    text, width = grid.text, len(sample[0].cells)
    if any(names[width:]) or not grid.separator.isascii() or grid.separator == " ":
        return None
    if b'"' in text and (text.count(b'"') % 2 or grid.separator.encode() + b' "' in text):
        return None
    names, lines = names[:width], io.BytesIO(text)
    for _ in range(sample[0].line - 1):
        lines.readline()
    keys = list(map(str, range(width)))
    try:
        table = csv.read_csv(
            pa.py_buffer(text)[lines.tell() :],
            csv.ReadOptions(column_names=keys, block_size=max(1 << 22, 2000 * width)),
            csv.ParseOptions(delimiter=grid.separator, newlines_in_values=b'"' in text),
            csv.ConvertOptions(column_types=dict.fromkeys(keys, pa.string()), check_utf8=False),
        )
    except pa.ArrowException:
        return None
    if any(any(coded_of(extra).texts) for extra in table.columns[len(names) :]):
        return None

    def column(k: int) -> Column:
        array = table.column(k)
        head = Column.of("", [row.cells[k] for row in sample if k < len(row.cells)])
        if head.variety > max(12, head.size // 4) and (found := head.quantities):
            # Parsing so many distinct values one by one would take most of the time.
            typed = _cast(array, found, notation) if not found.strays else None
            if typed:
                return Column(names[k], len(array), lambda: coded_of(array, cell_texts), typed)
        coded = coded_of(array, cell_texts)
        return Column(names[k], len(array), lambda: coded)

    with ThreadPoolExecutor(pa.cpu_count() if len(table) > 20_000 else 1) as pool:
        return list(pool.map(column, range(len(names))))


def _cast(array: Any, head: Quantities, notation: Notation) -> Quantities | None:
    """The column's quantities if all are plain, so that `Column.measure` would find the same."""
    mark = head.notation.decimal or notation.decimal
    absent = pc.is_in(array, pa.array(_ABSENT))
    if pc.any(absent).as_py():
        array = pc.if_else(absent, None, array)
    try:
        if head.dates:
            zone = "UTC" if _holds(array[:1000], "Z") or _holds(array[:1000], "+") else None
            return quantities_of(array.cast(pa.timestamp("us", zone)))
        if mark != "." and _holds(array, "."):
            return None
        if mark == ",":
            array = pc.replace_substring(array, ",", ".")
        zeros = array.filter(pc.and_not(pc.starts_with(array, "0"), pc.starts_with(array, "0.")))
        if pc.any(pc.not_equal(zeros, "0")).as_py():
            return None
        found = quantities_of(array.cast(pa.float64()))
    except pa.ArrowException:
        return None
    if found is None or np.any(np.abs(found.values) >= EXACT):
        return None
    return found._replace(notation=Notation(mark))


def _holds(array: Any, mark: str) -> bool:
    return bool(pc.any(pc.match_substring(array, mark)).as_py())

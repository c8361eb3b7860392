"""Long CSV files, through Arrow. What it cannot take goes the slow way, which names the fault."""

import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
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
_CODED = pa.dictionary(pa.int32(), pa.string())
_AS_TEXT = {pa.float64(): pa.string(), pa.uint8(): _CODED}


def read_columns(
    grid: Grid, names: list[str], sample: list[Row], notation: Notation
) -> list[Column] | None:
    """The columns from the first row of the sample on."""
    text, width = grid.text, len(sample[0].cells)
    if any(names[width:]) or not grid.separator.isascii() or grid.separator == " ":
        return None
    ends = islice(re.finditer(rb"\r\n?|\n", text), sample[0].line - 1)
    start = max((end.end() for end in ends), default=0)
    quoted = text.find(b'"', start) >= 0
    if quoted and (text.count(b'"', start) % 2 or grid.separator.encode() + b' "' in text):
        return None
    heads = [
        Column.of("", [row.cells[k] for row in sample if k < len(row.cells)]) for k in range(width)
    ]
    types = [_type(head, notation) for head in heads]
    body = pa.py_buffer(text)[start:]
    table = _parse(body, grid.separator, quoted, types, notation)
    if table is None and _AS_TEXT.keys() & types:  # not all numbers are as plain as the first
        types = [_AS_TEXT.get(kind, kind) for kind in types]
        table = _parse(body, grid.separator, quoted, types, notation)
    if table is None or any(any(coded_of(extra).texts) for extra in table.columns[len(names) :]):
        return None

    def column(name: str, array: Any, head: Column) -> Column:
        typed = None
        if array.type == pa.float64():
            typed = quantities_of(array)
        elif array.type == pa.string() and head.quantities and not head.quantities.strays:
            typed = _cast(array, head.quantities.dates, notation)
        if typed:
            typed = typed._replace(notation=notation)
            return Column(name, len(array), lambda: coded_of(array, cell_texts), typed)
        coded = coded_of(array, cell_texts)
        return Column(name, len(array), lambda: coded)

    if len(table) < 20_000:  # too little work in a column to hand it to a thread
        return list(map(column, names, table.columns, heads))
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        return list(pool.map(column, names, table.columns, heads))


def _type(head: Column, notation: Notation) -> Any:
    """How Arrow should hold a column. Whole numbers may be codes, so they come as text."""
    if head.variety and set(head.coded.texts) <= {"0", "1"}:
        return pa.uint8()
    if head.variety <= max(12, head.size // 2):
        return _CODED
    head = head.take(np.arange(min(head.size, 60)))
    found = head.quantities
    fractions = found and not (found.dates or found.strays or head.whole)
    return pa.float64() if fractions and notation.decimal else pa.string()


def _parse(
    body: Any, separator: str, quoted: bool, types: Sequence[Any], notation: Notation
) -> Any:
    keys = list(map(str, range(len(types))))
    try:
        return csv.read_csv(
            body,
            csv.ReadOptions(column_names=keys, block_size=max(1 << 20, 5000 * len(keys))),
            csv.ParseOptions(delimiter=separator, newlines_in_values=quoted),
            csv.ConvertOptions(
                column_types=dict(zip(keys, types, strict=True)),
                null_values=_ABSENT,
                decimal_point=notation.decimal or ".",
                check_utf8=False,
            ),
        )
    except pa.ArrowException:
        return None


def _cast(array: Any, dates: bool, notation: Notation) -> Quantities | None:
    """The column's quantities if all are plain, so that `Column.measure` would find the same."""
    absent = pc.is_in(array, pa.array(_ABSENT))
    if pc.any(absent).as_py():
        array = pc.if_else(absent, None, array)
    try:
        if dates:
            zone = "UTC" if _holds(array[:1000], "Z") or _holds(array[:1000], "+") else None
            return quantities_of(array.cast(pa.timestamp("us", zone)))
        if notation.decimal != "." and _holds(array, "."):
            return None
        zeros = array.filter(pc.starts_with(array, "0"))
        if pc.any(pc.match_substring_regex(zeros, "^0[0-9]")).as_py():
            return None
        found = quantities_of(array.cast(pa.float64()))
    except pa.ArrowException:
        return None
    return None if found is None or np.any(np.abs(found.values) >= EXACT) else found


def _holds(array: Any, mark: str) -> bool:
    return bool(pc.any(pc.match_substring(array, mark)).as_py())

"""Long CSV files, through Arrow. What it cannot take goes the slow way, which names the fault."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice, product, zip_longest
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from pyarrow import csv

from fcakit.compiled.types import Indices
from fcakit.core.support.parallel import in_order, thread_count
from fcakit.formats.output.spreadsheet import cell_texts
from fcakit.formats.tabular.grid import Grid, Row
from fcakit.tables.arrow import EXACT, array_of, coded_of, numpy_of, quantities_of, typed_column
from fcakit.tables.column import Coded, Column, Notation, Quantities
from fcakit.tables.table import jobs_for

_ABSENT = ["", "NA", "N/A", "n/a", "null", "NULL", "None", "?", "-"]
_DAYS = {"%d/%m/%Y": "day-first", "%m/%d/%Y": "month-first", "%d.%m.%Y": None, "%Y/%m/%d": None}
_YEAR_1000 = -3.1e10  # in seconds; an earlier year was written with two digits
_TRIAL = 60  # cells
_SLAB = 1 << 18
_CODED = pa.dictionary(pa.int32(), pa.string())
_BYTE = pa.binary(1)
_AS_TEXT = {pa.float64(): pa.string(), _BYTE: _CODED}


def read_columns(
    grid: Grid, names: list[str], sample: list[Row], notation: Notation, jobs: int | None
) -> list[Column] | None:
    """The columns from the first row of the sample on."""
    text, width = grid.text, len(sample[0].cells)
    if any(names[width:]) or not grid.separator.isascii() or grid.separator == " ":
        return None
    start = grid.start_of(sample[0].line)
    quoted = text.find(b'"', start) >= 0
    if quoted and not _quotes_are_plain(np.frombuffer(text, np.uint8)[start:], grid.separator):
        return None
    heads = list(islice(zip_longest(*(row.cells for row in sample), fillvalue=""), width))
    types = [_type(head, notation) for head in heads]
    body = pa.py_buffer(text)[start:]
    with arrow_threads(jobs):
        # The quickest way comes first. Not all numbers may be as plain as those of the sample.
        as_text = [_AS_TEXT.get(kind, kind) for kind in types]
        ways = [(types, [""]), (types, _ABSENT), (as_text, _ABSENT)][: 1 + 2 * (as_text != types)]
        tables = (_parse(body, grid.separator, quoted, *way, notation) for way in ways)
        table = next((table for table in tables if table is not None), None)
    if table is None or any(any(coded_of(extra).texts) for extra in table.columns[len(names) :]):
        return None

    def column(name: str, array: Any, head: Sequence[str]) -> Column:
        typed = None
        if array.type == pa.float64():
            typed = quantities_of(array)
        elif array.type == pa.string() and (found := Column.of("", head[:_TRIAL]).quantities):
            typed = None if found.strays else _cast(array, found.dates, notation)
        if typed:
            typed = typed._replace(notation=typed.notation if typed.dates else notation)
            return typed_column(name, array, typed)
        return Column.of(name, _bits(array) if array.type == _BYTE else coded_of(array, cell_texts))

    parts = zip(names, table.columns, heads, strict=False)
    columns = list(in_order(lambda part: column(*part), parts, jobs_for(len(table))))
    lines = sample[0].line + _line_offsets(np.frombuffer(text, np.uint8)[start:], len(table))
    for each in columns:
        each.lines, each.unit = lines, "line"
    return columns


@contextmanager
def arrow_threads(jobs: int | None) -> Iterator[None]:
    """Arrow has one pool of threads for the whole process, so its size is put back."""
    before = pa.cpu_count()
    pa.set_cpu_count(before if jobs is None else thread_count(jobs))
    try:
        yield
    finally:
        pa.set_cpu_count(before)


def _quotes_are_plain(text: NDArray[np.uint8], separator: str) -> bool:
    """Arrow would pass a quote that never closes, and miss one that opens after a space."""
    quotes = np.flatnonzero(text == ord('"'))
    spaced = (text[quotes[::2] - 1] == ord(" ")) & (text[quotes[::2] - 2] == ord(separator))
    return len(quotes) % 2 == 0 and not spaced.any()


def _line_offsets(text: NDArray[np.uint8], rows: int) -> Indices:
    """How many lines stand above each row."""
    feed = ord("\n" if ord("\n") in text[:_SLAB] else "\r")
    slabs = (text[k : k + _SLAB] for k in range(0, len(text), _SLAB))
    if sum(np.count_nonzero(slab == feed) for slab in slabs) + (text[-1] != feed) == rows:
        return np.arange(rows)
    # Some lines are empty, or some cells span several.
    starts = np.append(0, np.flatnonzero(text[:-1] == feed) + 1)
    unquoted = np.searchsorted(np.flatnonzero(text == ord('"')), starts) % 2 == 0
    found = np.flatnonzero(unquoted & ~np.isin(text[starts], list(b"\r\n")))
    return found if len(found) == rows else np.arange(rows)


def _bits(array: Any) -> Coded:
    """A column of zeros and ones is its own code."""
    values = numpy_of(array, np.uint8)
    low, high = int(values.min()), int(values.max())
    if ord("0") <= low <= high <= ord("1"):
        return Coded([chr(byte) for byte in range(low, high + 1)], values - low)
    return coded_of(array.cast(pa.string()), cell_texts)


def _type(cells: Sequence[str], notation: Notation) -> Any:
    """How Arrow should hold a column. Whole numbers may be codes, so they come as text."""
    if (texts := set(cells)) <= {"0", "1"}:
        return _BYTE  # as a number, Arrow would take 01 and 0x1 too
    if len(texts) <= max(12, len(cells) // 2):
        return _CODED
    head = Column.of("", cells[:_TRIAL])
    found = head.quantities
    fractions = found and not (found.dates or found.strays or head.whole)
    return pa.float64() if fractions and notation.decimal else pa.string()


def _parse(
    body: Any,
    separator: str,
    quoted: bool,
    types: Sequence[Any],
    absent: list[str],
    notation: Notation,
) -> Any:
    keys = list(map(str, range(len(types))))
    try:
        return csv.read_csv(
            body,
            csv.ReadOptions(column_names=keys, block_size=max(1 << 20, 5000 * len(keys))),
            csv.ParseOptions(delimiter=separator, newlines_in_values=quoted),
            csv.ConvertOptions(
                column_types=dict(zip(keys, types, strict=True)),
                null_values=absent,
                decimal_point=notation.decimal or ".",
                check_utf8=False,
            ),
        )
    except pa.ArrowMemoryError:
        raise  # the slow way needs more still
    except pa.ArrowException:
        return None


def _cast(array: Any, dates: bool, notation: Notation) -> Quantities | None:
    """The column's quantities if all are plain, so that `Column.measure` would find the same."""
    absent = pc.is_in(array, array_of(_ABSENT))
    if pc.any(absent).as_py():
        array = pc.if_else(absent, pa.nulls(1, array.type)[0], array)
    try:
        if dates and not _holds(array[:1000], "^[0-9]{4}-"):
            return _local_dates(array)
        if dates:
            zone = "UTC" if _holds(array[:1000], "[Z+]") else None
            return quantities_of(array.cast(pa.timestamp("us", zone)))
        if notation.decimal != "." and pc.any(pc.match_substring(array, ".")).as_py():
            return None
        if _holds(array.filter(pc.starts_with(array, "0")), "^0[0-9]"):
            return None
        found = quantities_of(array.cast(pa.float64()))
    except pa.ArrowException:
        return None
    return None if found is None or np.any(np.abs(found.values) >= EXACT) else found


def _local_dates(array: Any) -> Quantities | None:
    """Dates like 1/31/2024 8:26, if all have one form and it leaves no doubt."""
    readings = []
    for (day, order), time in product(_DAYS.items(), ("", " %H:%M", " %H:%M:%S")):
        with suppress(pa.ArrowException):
            moments = pc.strptime(array, day + time, "s")
            if (found := quantities_of(moments)) and np.nanmin(found.values) > _YEAR_1000:
                readings.append(found._replace(notation=Notation(dates=order)))
    return readings[0] if len(readings) == 1 else None


def _holds(array: Any, pattern: str) -> bool:
    return bool(pc.any(pc.match_substring_regex(array, pattern)).as_py())

"""Parquet files, and folders of them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import parquet

from fcakit.core.errors import InputError
from fcakit.formats.limits import check_unpacked
from fcakit.formats.source import Source, naming
from fcakit.formats.tabular.bulk import arrow_threads
from fcakit.tables.column import Coded, Column, Notation
from fcakit.tables.stacking import stacked_table
from fcakit.tables.table import Table, table_of_arrow

MAX_CELLS = 500_000_000
PIECE_CELLS = 5_000_000

_NO_KEY = "__HIVE_DEFAULT_PARTITION__"
_CELL, _SHORT_TEXT = 8, 64  # bytes
_BATCH, _SMALL_BATCH = 1 << 16, 16  # rows


def read(source: Source, notation: Notation) -> Table:
    if source.parts:
        parts = [_part(source, path, notation) for path in source.parts]
        if not all("" in part for part in parts):  # pandas stores row numbers only if they skip
            parts = [p.drop("") if "" in p and p.column("").whole else p for p in parts]
        return stacked_table(source.parts, parts)
    with _damage_reported(), arrow_threads(source.jobs):
        table = table_of_arrow(_checked_content(source))
    pa.default_memory_pool().release_unused()  # the crosses will need as much again
    return _completed(table, source, notation)


def _part(folder: Source, path: str, notation: Notation) -> Table:
    with naming(source := replace(folder, path=path)):
        return read(source, notation)


def _completed(table: Table, source: Source, notation: Notation) -> Table:
    """With a column for each folder like ``year=2024`` around the file, as Hive and Spark write."""
    columns, zeros = list(table.columns), np.zeros(len(table), np.uint8)
    folders = takewhile(lambda name: "=" in name[1:], reversed(Path(source.path).parent.parts))
    for key, value in (map(unquote, name.split("=", 1)) for name in reversed(list(folders))):
        if key not in table:
            cells = Coded(["" if value == _NO_KEY else value][: len(table)], zeros)
            columns.append(Column.of(key, cells))
    return Table([replace(column, notation=notation) for column in columns], len(table))


def in_pieces(source: Source, notation: Notation) -> Iterator[Table]:
    """A long file's rows, some at a time. A short file, or one of another kind, gives nothing."""
    try:
        about = parquet.read_metadata(source.path)
    except (pa.ArrowException, OSError, UnicodeError):
        return
    rows, first = max(1, PIECE_CELLS // max(1, about.num_columns)), 1
    if about.num_rows <= rows:
        return
    # Texts are stored as codes, and stay so: spelling them out would take most of the time.
    options = {"buffer_size": 1 << 20, "pre_buffer": False, "read_dictionary": _coded(about)}
    with _damage_reported(), parquet.ParquetFile(source.path, **options) as file:
        for batch in file.iter_batches(rows, use_threads=False):
            table = _completed(table_of_arrow(pa.Table.from_batches([batch])), source, notation)
            lines = np.arange(first, first := first + len(table))
            for column in table.columns:
                column.lines = lines
            yield table


def _coded(about: Any) -> list[str]:
    """The columns of texts that repeat, going by how little room they take in the first rows."""
    chunks = map(about.row_group(0).column, range(about.num_columns))
    texts = (c for c in chunks if c.physical_type == "BYTE_ARRAY" and c.has_dictionary_page)
    few = (c.path_in_schema for c in texts if c.total_uncompressed_size < 2 * c.num_values)
    return list(_plain(about).intersection(few))


def _plain(about: Any) -> set[str]:
    """The columns that are not categories already. Asked for as codes, those lose their order."""
    fields = about.schema.to_arrow_schema()
    return {field.name for field in fields if not pa.types.is_dictionary(field.type)}


@contextmanager
def _damage_reported() -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise InputError(f"the Parquet file is cut off or damaged ({error})") from None


def _checked_content(source: Source) -> Any:
    """The Arrow table, unless the file unpacks to too much."""
    about = parquet.read_metadata(pa.BufferReader(source.data))
    if about.num_rows * max(1, about.num_columns) > MAX_CELLS:
        raise InputError(f"the table has more than {MAX_CELLS:,} cells, which is the limit")
    size, repeats, prefixed = _CELL * about.num_rows, set(), set()
    for group in map(about.row_group, range(about.num_row_groups)):
        for k in range(about.num_columns):
            chunk, fixed = group.column(k), about.schema.column(k).length
            size += chunk.total_uncompressed_size + chunk.num_values * max(_CELL, fixed)
            if chunk.physical_type == "BYTE_ARRAY" and "DELTA_BYTE_ARRAY" in chunk.encodings:
                prefixed.add(chunk.path_in_schema)
            elif chunk.physical_type == "BYTE_ARRAY" and chunk.has_dictionary_page:
                repeats.add(chunk.path_in_schema)
    check_unpacked(size, source.size)
    # A text may be stored once and repeated in every row, whole or as the start of the next.
    # Read as codes it takes no room. Texts that cannot stay codes get a trial in batches.
    coded = repeats - prefixed
    flat = coded.intersection(about.schema.names)
    file = parquet.ParquetFile(pa.BufferReader(source.data), read_dictionary=coded)
    for names, rows in (coded - flat, _BATCH), (prefixed, _SMALL_BATCH):
        for batch in file.iter_batches(rows, columns=list(names)) if names else ():
            check_unpacked(size := size + sum(map(_spelled_size, batch.columns)), source.size)
    file = parquet.ParquetFile(pa.BufferReader(source.data), read_dictionary=flat & _plain(about))
    table = file.read()
    texts = (column for column in table.columns if pa.types.is_dictionary(column.type))
    check_unpacked(size + sum(_spelled_size(c) for t in texts for c in t.chunks), source.size)
    return table


def _spelled_size(array: Any) -> int:
    """The bytes of an array once each row has its own copy of its text."""
    if pa.types.is_dictionary(array.type):
        lengths = pc.binary_length(array.dictionary)
        short = (pc.max(lengths).as_py() or 0) <= _SHORT_TEXT  # these are not worth adding up
        return 0 if short else pc.sum(lengths.take(array.indices)).as_py() or 0
    if pa.types.is_struct(array.type):
        return sum(map(_spelled_size, array.flatten()))
    return _spelled_size(array.values) if pa.types.is_nested(array.type) else int(array.nbytes)

"""What happens where a file is: it is surveyed, sampled, scaled, and kept as columns of bits."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from threading import Lock
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np

from fcakit.compiled.bitmatrix import BitMatrix, words_for
from fcakit.compiled.types import Int64s
from fcakit.core.context import Context
from fcakit.core.derivation import frequencies
from fcakit.core.errors import InputError
from fcakit.core.sets import Sets, joined
from fcakit.core.support.display import plural
from fcakit.formats.guess.pairs import pairs
from fcakit.formats.reading import columns_of, content_of
from fcakit.formats.source import Source, naming
from fcakit.formats.tabular.parquet import in_pieces
from fcakit.formats.tabular.tables import notation_of
from fcakit.mining.memory import require_memory
from fcakit.mining.partitioned.summaries import Summaries
from fcakit.scaling.fitted import Scaling
from fcakit.tables.column import Column
from fcakit.tables.stacking import stacked_column
from fcakit.tables.table import Table, threads

_READING = Lock()  # one file at a time bounds the memory, and warnings belong to the process
_MOST_WARNINGS = 5  # for each file


class FirstReading(NamedTuple):
    """What a first reading finds: the attributes of a context, or the columns of a table."""

    size: int
    format: str
    notes: list[str]
    stated_scales: dict[str, str]
    columns: Summaries | None
    attributes: dict[str, int]
    """With the number of rows that have each."""


class Encoding(NamedTuple):
    """How all files come to have the same attributes."""

    width: int
    scaling: Scaling | None = None
    plain: frozenset[str] = frozenset()
    """The columns whose numbers or dates are not written alike in all files."""
    places: Mapping[str, int] = {}
    """Without a scaling, the attribute that each name stands for."""


class Totals(NamedTuple):
    """What planning needs to know of a file's rows."""

    frequencies: Int64s
    squared_sizes: float
    longest: int
    checksum: tuple[int, int]
    sample: Sets
    warnings: list[str]


@dataclass
class PartitionFile:
    """A file, how to read it, and once it is loaded, its rows."""

    path: str
    reading: Mapping[str, Any]
    as_table: bool = False
    _pieces: list[BitMatrix | Sets] | None = None
    _checksum: tuple[int, int] | None = None
    _chosen: Int64s | None = None

    def survey(self, only: Mapping[str, str | None] | None, fitting: bool) -> FirstReading:
        """``only`` is as for `Summaries.of`. Without ``fitting``, no column is summarised."""
        size, columns, attributes, format = 0, None, {}, ""
        with self._opened() as (source, pieces):
            for piece, format in pieces:  # noqa: B007
                if isinstance(piece, Context):
                    size, counts = piece.shape[0], frequencies(piece._rows).tolist()
                    attributes = dict(zip(piece.attributes, counts, strict=True))
                    continue
                with naming(source):
                    new = Summaries.of(self.path, piece, only if fitting else {})
                size, columns = size + len(piece), columns.joined(new) if columns else new
        return FirstReading(size, format, source.notes, source.stated_scales, columns, attributes)

    def sample(self, rows: Int64s, names: Sequence[str]) -> list[list[Column]]:
        """For each piece of a table, the cells that some columns have in these rows."""
        first, found = 0, []
        with self._opened() as (_, pieces):
            for table, _ in pieces:
                own = rows[(first <= rows) & (rows < first + len(table))] - first
                found.append([_cells(table.column(name), own) for name in names])
                first += len(table)
        return found

    def contexts(self, encoding: Encoding) -> Iterator[Context]:
        with self._opened() as (source, pieces):
            for piece, _ in pieces:
                with naming(source):
                    context = _encoded(piece, encoding, self.path)
                yield context

    def load(self, encoding: Encoding, share: float = 0.0) -> Totals:
        """Keep the rows. ``share`` of them are drawn for a sample."""
        counts, squares, longest = np.zeros(encoding.width, np.int64), 0.0, 0
        checksum, pieces, samples = (0, 0), list[BitMatrix | Sets](), []
        with _READING, warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            for context in self.contexts(encoding):
                rows, sizes = context._rows, context._rows.sizes
                counts += frequencies(rows)
                squares += float(np.square(sizes, dtype=float).sum())
                longest = max(longest, int(sizes.max(initial=0)))
                checksum = crc32(sizes.data, checksum[0]), crc32(rows.members.data, checksum[1])
                drawn = np.random.default_rng(checksum).random(len(rows)) < share
                samples.append(rows.take(np.flatnonzero(drawn)))
                dense = len(rows) * rows.width / 8 <= rows.members.nbytes
                pieces.append(_as_bits(rows, None) if dense else rows)
        self._pieces, self._checksum, self._chosen = pieces, checksum, None
        said = [str(warning.message) for warning in caught[:_MOST_WARNINGS]]
        return Totals(counts, squares, longest, checksum, joined(samples, encoding.width), said)

    def columns(self, encoding: Encoding, chosen: Int64s, checksum: tuple[int, int]) -> list[Any]:
        """For each piece, the `BitMatrix` of these attributes. No others are kept from here on."""
        if self._chosen is None or not np.array_equal(self._chosen, chosen):
            if self._pieces is None or self._chosen is not None:
                self.load(encoding)
            if self._checksum != checksum or self._pieces is None:
                raise InputError(f"{self.path} has changed since the run began")
            for k, piece in enumerate(self._pieces):
                if isinstance(piece, Sets):
                    self._pieces[k] = _as_bits(piece, chosen)
                else:
                    self._pieces[k] = BitMatrix(piece.bits[chosen], piece.width)
            self._chosen = chosen
        return self._pieces or []

    @contextmanager
    def _opened(self) -> Iterator[tuple[Source, Iterator[tuple[Any, str]]]]:
        """The file's context, or its table in one piece or more, each with the format."""
        reading = dict(self.reading)
        format = reading.pop("format", None)
        source = Source(self.path, **reading)
        with threads(source.jobs):
            yield source, self._pieces_of(source, format)

    def _pieces_of(self, source: Source, format: str | None) -> Iterator[tuple[Any, str]]:
        with naming(source):
            tables = in_pieces(source, notation_of(source))
            first = next(tables, None) if format in (None, "table") else None
            if first is not None and (format or source.scales or self.as_table or not pairs(first)):
                yield first, "table"
                del first
                yield from ((table, "table") for table in tables)
                return
        content, found = content_of(source, format)
        if isinstance(content, Context) and self.as_table:
            source.notes.clear()
            content = columns_of(source)
        yield content, found.name


def _cells(column: Column, rows: Int64s) -> Column:
    """As `Column.take`, which would spell every number of the column to send these."""
    taken = column.take(rows)
    if not taken.typed:
        return replace(taken, spell=Column.of("", taken.cells).spell)
    cells = [taken.typed.text(v) if v == v else "" for v in taken.typed.values.tolist()]
    return replace(taken, spell=Column.of("", cells).spell)


def _encoded(piece: Context | Table, encoding: Encoding, path: str) -> Context:
    if isinstance(piece, Context):
        if not encoding.places.keys() >= set(piece.attributes):
            raise InputError("it has changed since the run began")
        places = np.array([encoding.places[name] for name in piece.attributes], np.int64)
        return Context(piece._rows.renamed(places, encoding.width), piece._object_labels)
    assert encoding.scaling
    plain = {c for c in map(piece.column, encoding.plain) if not c.typed}
    columns = [stacked_column([path], [c], True) if c in plain else c for c in piece.columns]
    return encoding.scaling.apply(Table(columns, len(piece)))


def _as_bits(rows: Sets, chosen: Int64s | None) -> BitMatrix:
    width = rows.width if chosen is None else len(chosen)
    subject = f"a worker's rows, with {plural(width, 'attribute')},"
    require_memory(8 * width * words_for(len(rows)), subject, "Add workers, or raise the support.")
    return BitMatrix.of_columns(rows, None, chosen)

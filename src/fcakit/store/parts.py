"""A range's concepts as one Parquet file, with a row group for each block."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from fcakit.compiled.bits import pointer
from fcakit.compiled.jit import kernel
from fcakit.compiled.types import Int32s, Int64s
from fcakit.core.blocks import Block
from fcakit.core.concepts import Concepts
from fcakit.core.context import Context
from fcakit.core.derivation import frequencies
from fcakit.core.lectic import Position, Range
from fcakit.core.orientation import Orientation
from fcakit.core.sets import Sets, checked_positions
from fcakit.core.support.files import replacing
from fcakit.mining.schedule.tasks import Stretch
from fcakit.store.layout import UNREADABLE, Part, damaged

_NAMES = pa.list_(pa.field("element", pa.dictionary(pa.int32(), pa.string()), nullable=False))
_FEW_NAMES = 256  # more are listed in a row group only if it uses them


@dataclass(frozen=True)
class Encoder:
    """Gathers a stretch into a part. Where the folder ``incoming`` is in sight, the file goes
    there; from elsewhere, its bytes go back to the client."""

    context: Context
    incoming: Path

    def __call__(self, stretch: Stretch) -> tuple[Part, bytes | None]:
        order = stretch.problem.order
        sets = stretch.problem.orientation.pick(["intent"], ["intent", "extent"])
        fields = [("support", pa.int32()), *((name, _NAMES) for name in sets)]
        schema = pa.schema([pa.field(*field, nullable=False) for field in fields])
        lengths, firsts, buffer = [], [], pa.BufferOutputStream()
        with pq.ParquetWriter(
            buffer,
            schema,
            compression="zstd",
            use_dictionary=[f"{name}.list.element" for name in sets],
            write_statistics=["support"],
            write_page_checksum=True,
            write_batch_size=1 << 16,
            store_schema=False,  # so that readers see plain lists of strings
        ) as writer:
            for block in stretch:
                concepts = Concepts(self.context, order, [block])
                columns = [pa.array(concepts.supports.astype(np.int32))]
                columns.append(_listed(concepts._intent_sets(), self._attributes))
                if "extent" in sets:
                    columns.append(_listed(concepts._extent_sets(), self._objects))
                writer.write_table(pa.Table.from_arrays(columns, schema=schema))
                lengths.append(block.length)
                firsts.append(block.first)
        # Polars and DuckDB need a file to read, even if there are no concepts at all.
        if not lengths and stretch.covered != Range():
            return Part(*stretch.covered), None
        data = buffer.getvalue().to_pybytes()
        checksums = zlib.crc32(data), zlib.crc32(data[-_footer_size(data) :])
        name = _file_name(firsts[0] if firsts else (), len(order.sequence), checksums[0])
        part = Part(*stretch.covered, name, len(data), *checksums, lengths, firsts)
        if not self.incoming.is_dir():
            return part, data
        with replacing(self.incoming / name) as file:
            file.write(data)
        return part, None

    @cached_property
    def _attributes(self) -> Any:
        return pa.array(self.context.attributes, pa.string())

    @cached_property
    def _objects(self) -> Any:
        return pa.array(self.context.objects, pa.string())


def _listed(sets: Sets, names: Any) -> Any:
    codes = sets.members
    if len(names) > _FEW_NAMES:
        used = frequencies(sets) > 0
        codes, names = (np.cumsum(used, dtype=np.int32) - 1)[codes], names.filter(used)
    values = pa.DictionaryArray.from_arrays(codes, names, safe=False)
    return pa.ListArray.from_arrays(sets.offsets.astype(np.int32), values, _NAMES)


def _file_name(first: Position, width: int, checksum: int) -> str:
    """Names sort as their parts do, unless their first sets agree for a hundred digits."""
    digits = len(f"{width:x}")
    place = "".join(f"{width - rank:0{digits}x}" for rank in first[:100])[:100]
    return f"part-{place}-{checksum:08x}.parquet"


def _footer_size(end: bytes) -> int:
    return 8 + int.from_bytes(end[-8:-4], "little")


@dataclass(frozen=True, eq=False)
class PartFile:
    """A part, opened on first use."""

    folder: Path
    part: Part
    orientation: Orientation

    def blocks(self) -> Iterator["StoredBlock"]:
        groups = enumerate(zip(self.part.lengths, self.part.firsts, strict=True))
        return (StoredBlock(self, group, *fields) for group, fields in groups)

    @cached_property
    def metadata(self) -> Any:
        with self.reading(), (self.folder / self.part.file).open("rb") as file:
            file.seek(-8, 2)
            file.seek(-_footer_size(file.read()), 2)
            if zlib.crc32(footer := file.read()) != self.part.footer_checksum:
                raise OSError("its footer fails its checksum")
            return pq.read_metadata(pa.BufferReader(b"PAR1" + footer))

    def read(self, group: int, columns: list[str]) -> list[Any]:
        lists = [f"{name}.list.element" for name in columns if name != "support"]
        options = {"metadata": self.metadata, "page_checksum_verification": True}
        with (
            self.reading(),
            pq.ParquetFile(self.folder / self.part.file, read_dictionary=lists, **options) as file,
        ):
            table = file.read_row_group(group, columns, use_threads=False)
            if len(table) != self.part.lengths[group]:
                raise OSError("a row group has the wrong length")
            return [table[name].combine_chunks() for name in columns]

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Whatever the block stumbles on counts as damage to this file."""
        try:
            yield
        except UNREADABLE as error:
            cause = str(error).strip().partition("\n")[0]
            raise damaged(f"{self.folder / self.part.file} cannot be read ({cause})") from None


@dataclass(frozen=True, eq=False)
class StoredBlock:
    """A row group that stands in for a `Block`, and is read only when it has to be."""

    file: PartFile
    group: int
    length: int
    first: Position

    @property
    def sizes(self) -> Int32s:
        return self._column(self.file.orientation.pick("intent", "support"))

    @property
    def weights(self) -> Int32s:
        return self._column(self.file.orientation.pick("support", "intent"))

    @property
    def nbytes(self) -> int:
        return self.file.part.size // len(self.file.part.lengths)

    @property
    def max_support(self) -> int:
        with self.file.reading():
            return int(self.file.metadata.row_group(self.group).column(0).statistics.max)

    def decode(self, indices: Int64s, sequence: Int32s, width: int) -> Sets:
        """``indices`` ascend, so as many as there are sets are all of them."""
        sets, order = self._mined(), self.file.orientation.order
        if np.array_equal(sequence, order.sequence) and len(indices) == len(sets):
            return sets
        return Block.whole(sets, sets.sizes).decode(indices, sequence[order._ranks], width)

    @lru_cache(16)  # noqa: B019
    def _column(self, name: str) -> Int32s:
        """The supports, or the sizes of the intents."""
        orientation = self.file.orientation
        if name == orientation.pick("intent", "extent"):
            return self._mined().sizes.astype(np.int32)
        with self.file.reading():
            [column] = self.file.read(self.group, [name])
            counts = column.to_numpy() if name == "support" else np.diff(column.offsets.to_numpy())
            most = orientation.context.shape[name == "intent"]
            return checked_positions(counts, most + 1).astype(np.int32, copy=False)

    @lru_cache(8)  # noqa: B019
    def _mined(self) -> Sets:
        orientation = self.file.orientation
        with self.file.reading():
            [lists] = self.file.read(self.group, [orientation.pick("intent", "extent")])
            used = orientation.labels.locate(lists.values.dictionary.to_pylist())
            offsets, codes = lists.offsets.to_numpy(), lists.values.indices.to_numpy()
            if not _translate(offsets, codes, used, members := np.empty(len(codes), np.int32)):
                raise OSError("a set does not list its members once each, in the context's order")
            sets = Sets(offsets, members, orientation.labels.size)
            if orientation.order._position(sets[0]) != self.first:
                raise OSError("a row group starts with the wrong concept")
            return sets


@kernel
def _translate(offsets: Int32s, codes: Int32s, positions: Int32s, members: Int32s) -> bool:
    """Replace dictionary codes by positions, and tell whether that gives valid `Sets`.

    `Sets.checked` would take several passes, and add an eighth to the time of a search.
    """
    code, position, member = pointer(codes), pointer(positions), pointer(members)
    valid = offsets[0] == 0 and offsets[-1] == len(codes)
    for i in range(len(offsets) - 1):
        if not (valid and offsets[i] <= offsets[i + 1] <= len(codes)):
            return False
        last = -1
        for k in range(offsets[i], offsets[i + 1]):
            if not 0 <= code[k] < len(positions):
                return False
            valid &= position[code[k]] > last
            member[k] = last = position[code[k]]
    return bool(valid)

"""The context that a store was mined from: its fingerprint, and its file."""

import hashlib
import json
from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from fcakit.core.constructions.rowless import RowlessContext
from fcakit.core.context import Context
from fcakit.core.errors import StoreError
from fcakit.core.labels import Labels
from fcakit.core.sets import Sets
from fcakit.core.support.files import replacing
from fcakit.store.layout import CONTEXT, MANIFEST, UNREADABLE, Manifest, damaged

_GROUP = 1 << 16  # rows that are encoded at a time


class StoredContext(Context):
    """It decodes its rows on first use: most searches need none, and they can be many."""

    _read: Callable[[], Context]

    shape: Any = cached_property(lambda self: (len(self._rows), self._rows.width))
    _rows: Any = cached_property(lambda self: self._read()._rows)
    _object_labels: Any = cached_property(lambda self: self._read()._object_labels)


def fingerprint(context: Context) -> str:
    if isinstance(context, RowlessContext):
        return context.fingerprint
    digest = hashlib.sha256(json.dumps([context.objects, context.attributes]).encode())
    digest.update(context._rows.offsets.astype("<i8", copy=False).data)
    digest.update(context._rows.members.astype("<i4", copy=False).data)
    return digest.hexdigest()


def write_context(folder: Path, context: Context) -> None:
    rows = pa.LargeListArray.from_arrays(context._rows.offsets, context._rows.members)
    table = pa.table({"object": pa.array(context.objects, pa.large_string()), "attributes": rows})
    pq.write_table(table, buffer := pa.BufferOutputStream(), _GROUP, compression="zstd")
    with replacing(folder / CONTEXT) as file:
        file.write(buffer.getvalue())


def open_context(folder: Path, manifest: Manifest) -> Context:
    """Only the file's footer is decoded. Damage elsewhere in it shows once the rows are needed."""
    attributes = Labels("attribute", len(manifest.attributes), manifest.attributes)
    if manifest.partitioned is not None:
        objects, crosses = manifest.partitioned
        return RowlessContext(objects, attributes, crosses, manifest.fingerprint)
    error = damaged(f"{folder / CONTEXT} is damaged")
    try:
        data = (folder / CONTEXT).read_bytes()  # so that concepts outlive their store's folder
        shape = pq.read_metadata(pa.BufferReader(data)).num_rows, attributes.size
    except UNREADABLE:
        raise error from None
    if len(manifest.order.sequence) != shape[manifest.order.side == "attributes"]:
        raise damaged(f"{folder / MANIFEST} or {CONTEXT} is damaged: the order does not fit")

    def read() -> Context:
        try:
            table = pq.ParquetFile(pa.BufferReader(data)).read()
            lists = table["attributes"].combine_chunks()
            rows = Sets.checked(lists.offsets.to_numpy(), lists.values.to_numpy(), shape[1])
            whole = Context(rows, table["object"].to_pylist(), attributes)
        except UNREADABLE:
            raise error from None
        if whole.shape != shape or fingerprint(whole) != manifest.fingerprint:
            raise error
        return whole

    context = StoredContext.__new__(StoredContext)  # edits call the usual constructor
    vars(context).update(shape=shape, _attribute_labels=attributes, _read=cache(read))
    return context


def checked_context(folder: Path, manifest: Manifest) -> Context | None:
    """The context with every byte checked, or None if its file is missing or damaged."""
    try:
        context = open_context(folder, manifest)
        return context._read() if isinstance(context, StoredContext) else context
    except StoreError:
        return None

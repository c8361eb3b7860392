"""Columns from Arrow arrays, which is how frames, Parquet and long text files arrive."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fcakit.scaling.column import Coded, Column, Quantities
from fcakit.scaling.text import text_of, tidy

EXACT = 1e15  # whole numbers from here on are codes


def column_of(name: str, array: Any) -> Column:
    levels: list[str] = []
    if isinstance(array, pa.ChunkedArray):
        array = array.combine_chunks()
    if pa.types.is_dictionary(array.type):
        if array.type.ordered:
            levels = tidy(map(text_of, array.dictionary.to_pylist()))
        if pa.types.is_string_view(array.type.value_type):
            array = pa.DictionaryArray.from_arrays(array.indices, array.dictionary.cast("string"))
        array = array.dictionary_decode()
    if isinstance(array.type, pa.BaseExtensionType):
        array = array.storage
    if array.type in (pa.float16(), pa.float32()):
        # By way of its shortest spelling, so that 0.7 stays at the threshold 0.7.
        array = array.cast(pa.float32()).cast(pa.string()).cast(pa.float64())
    return Column(name, len(array), lambda: coded_of(array), quantities_of(array), levels)


def coded_of(array: Any, clean: Callable[[Iterable[str]], list[str]] = tidy) -> Coded:
    if pa.types.is_nested(array.type) or pa.types.is_null(array.type):
        return Coded.of(clean(map(text_of, array.to_pylist())))
    if pa.types.is_timestamp(array.type):
        array = array.cast(pa.timestamp("us", array.type.tz), safe=False)
    encoded = array.dictionary_encode()
    if isinstance(encoded, pa.ChunkedArray):
        encoded = encoded.combine_chunks()
    texts = encoded.dictionary.to_pylist()
    if encoded.dictionary.type not in (pa.string(), pa.large_string()):
        texts = list(map(text_of, texts))
    indices = pc.fill_null(encoded.indices, len(texts)) if encoded.null_count else encoded.indices
    codes = numpy_of(indices, np.int32)
    texts += [""] * bool(encoded.null_count)
    cleaned = clean(texts)
    if cleaned == texts and cleaned.count("") < 2:
        return Coded(texts, codes)
    merged = Coded.of(cleaned)
    return Coded(merged.texts, merged.codes[codes])


def quantities_of(array: Any) -> Quantities | None:
    kind = array.type
    dates = pa.types.is_timestamp(kind) or pa.types.is_date(kind)
    if dates:
        array = array.cast(pa.timestamp("us", getattr(kind, "tz", None)), safe=False).cast("int64")
    elif not (pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind)):
        return None
    array = array.cast("float64", safe=False)
    values = numpy_of(pc.fill_null(array, np.nan) if array.null_count else array, np.float64)
    if pa.types.is_integer(kind) and np.any(np.abs(values) >= EXACT):
        return None
    return Quantities(values / 1e6 if dates else values, dates)


def numpy_of(array: Any, dtype: type) -> Any:
    """The values of an array without nulls. Its `to_numpy` would import pandas."""
    if isinstance(array, pa.ChunkedArray):
        array = array.combine_chunks()
    return np.frombuffer(array.buffers()[1] or b"", dtype)[array.offset :][: len(array)]

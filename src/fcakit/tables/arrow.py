"""Columns from Arrow arrays, which is how frames, Parquet and long text files arrive."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from fcakit.core.inputs.text import text_of, tidy
from fcakit.tables.cells.periods import period_frequency, period_text
from fcakit.tables.column import Coded, Column, Notation, Quantities
from fcakit.tables.parsing import DURATIONS

Cleaner = Callable[[Iterable[str]], list[str]]

EXACT = 1e15  # whole numbers from here on are codes
_MANY = 10_000  # distinct texts
_A_SECOND = {"s": 1, "ms": 1e3, "us": 1e6, "ns": 1e9}
_STRINGS = pa.string(), pa.large_string()
_DECLARED: dict[Any, Literal["text", "boolean"]] = {
    **dict.fromkeys([*_STRINGS, pa.string_view()], "text"),
    pa.bool_(): "boolean",
}


def column_of(name: str, array: Any, field: Any = None) -> Column:
    """`field` describes a column of a table, and marks pandas' periods where pandas is absent."""
    if frequency := period_frequency(array.type, field):
        numbers = _whole(array)
        texts, codes = coded_of(getattr(numbers, "storage", numbers))
        texts = [text and period_text(int(text), frequency) for text in texts]
        return Column.of(name, Coded(texts, codes))
    levels: list[str] = []
    if pa.types.is_dictionary(array.type):
        array = _whole(array)
        if array.type.ordered:
            levels = tidy(map(text_of, array.dictionary.to_pylist()))
        if pa.types.is_string_view(array.type.value_type):
            array = pa.DictionaryArray.from_arrays(array.indices, array.dictionary.cast("string"))
        if array.type.value_type in _STRINGS and not array.dictionary.null_count:
            return Column.of(name, coded_of(array).take(), levels=levels, declared="text")
        array = array.dictionary_decode()
    if isinstance(array.type, pa.BaseExtensionType):
        array = _whole(array).storage
    if array.type in (pa.float16(), pa.float32()):
        # By way of its shortest spelling, so that 0.7 stays at the threshold 0.7.
        array = array.cast(pa.float32()).cast(pa.string()).cast(pa.float64())
    if typed := quantities_of(array):
        return typed_column(name, array, typed, levels=levels)
    return Column.of(name, coded_of(array), levels=levels, declared=_DECLARED.get(array.type))


def typed_column(name: str, array: Any, typed: Quantities, **others: Any) -> Column:
    if pa.types.is_integer(array.type) or pa.types.is_floating(array.type):
        # The values spell these just as well, so the array can be freed.
        array = array_of(typed.values)
    return Column(name, len(array), lambda: coded_of(array), typed, **others)


def coded_of(array: Any, clean: Cleaner = tidy) -> Coded:
    if pa.types.is_nested(array.type) or pa.types.is_null(array.type) or not len(array):
        return Coded.of(clean(map(text_of, array.to_pylist())))
    if pa.types.is_timestamp(array.type):
        array = array.cast(pa.timestamp("us", array.type.tz), safe=False)
    elif pa.types.is_duration(array.type):
        array = array.cast(pa.duration("us"), safe=False)
    encoded = _whole(array.dictionary_encode())
    values, indices = encoded.dictionary, encoded.indices.cast(pa.int32())
    if encoded.null_count:
        indices = pc.fill_null(indices, array_of(np.array([len(values)], np.int32))[0])
    codes = numpy_of(indices, np.int32).astype(np.min_scalar_type(len(values)))
    if len(values) > _MANY and not encoded.null_count and _are_clean(values, clean):
        return Coded(ArrowTexts(values), codes)
    try:
        texts = values.to_pylist()
    except (OverflowError, ValueError):  # a date past the years that Python holds
        texts = values.cast("string").to_pylist()
    if values.type not in _STRINGS:
        texts = list(map(text_of, texts))
    texts += [""] * bool(encoded.null_count)
    cleaned = clean(texts)
    if cleaned == texts and cleaned.count("") < 2:
        return Coded(texts, codes)
    merged = Coded.of(cleaned)
    return Coded(merged.texts, merged.codes.astype(codes.dtype)[codes])


def _are_clean(values: Any, clean: Cleaner) -> bool:
    """Whether the values are texts that cleaning leaves alone. Most need no look from Python."""
    if values.type not in _STRINGS:
        return False
    odd = pc.invert(pc.ascii_is_printable(values))
    for test, sign in (pc.starts_with, " "), (pc.starts_with, "'"), (pc.ends_with, " "):
        odd = pc.or_(odd, test(values, sign))
    return bool(clean(texts := values.filter(odd).to_pylist()) == texts)


class ArrowTexts(Sequence[str]):
    """Texts that stay in Arrow until all are asked for, which for a million names is seldom."""

    def __init__(self, array: Any) -> None:
        self._array = array

    @cached_property
    def _list(self) -> list[str]:
        return self._array.to_pylist()  # type: ignore[no-any-return]

    def __len__(self) -> int:
        return len(self._array)

    def __iter__(self) -> Iterator[str]:
        return iter(self._list)

    def __contains__(self, text: object) -> bool:
        return bool(pc.any(pc.equal(self._array, array_of([str(text)])[0])).as_py())

    def __getitem__(self, index: Any) -> Any:
        if "_list" in vars(self):
            return self._list[index]
        found = self._array[index]
        return found.to_pylist() if isinstance(index, slice) else found.as_py()

    def index(self, text: str, *bounds: Any) -> int:
        return self._list.index(text, *bounds)


def quantities_of(array: Any) -> Quantities | None:
    kind = array.type
    if pa.types.is_duration(kind) and (
        found := quantities_of(array.cast("int64").cast("float64", safe=False))
    ):
        seconds = np.round(found.values / _A_SECOND[kind.unit], 6)
        return Quantities(seconds, True, Notation(dates=DURATIONS))
    dates = pa.types.is_timestamp(kind) or pa.types.is_date(kind)
    if dates:
        array = array.cast(pa.timestamp("us", getattr(kind, "tz", None)), safe=False).cast("int64")
    elif not (pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind)):
        return None
    array = array.cast("float64", safe=False)
    if array.null_count:
        array = pc.fill_null(array, array_of(np.array([np.nan]))[0])
    values = numpy_of(array, np.float64)
    if pa.types.is_integer(kind) and np.any(np.abs(values) >= EXACT):
        return None
    return Quantities(values / 1e6 if dates else values, dates)


# Arrow's own conversions import pandas if it is installed, which takes as long as most files.


def array_of(values: NDArray[Any] | list[str]) -> Any:
    if isinstance(values, np.ndarray):
        kind = pa.from_numpy_dtype(values.dtype)
        return pa.Array.from_buffers(kind, len(values), [None, pa.py_buffer(values)])
    ends = np.cumsum([0, *(len(text.encode()) for text in values)], dtype=np.int32)
    buffers = map(pa.py_buffer, (ends, "".join(values).encode()))
    return pa.StringArray.from_buffers(len(values), *buffers)


def numpy_of(array: Any, dtype: type) -> Any:
    """The values of an array without nulls."""
    array = _whole(array)
    return np.frombuffer(array.buffers()[1] or b"", dtype)[array.offset :][: len(array)]


def _whole(array: Any) -> Any:
    if not isinstance(array, pa.ChunkedArray):
        return array
    return array.chunk(0) if array.num_chunks == 1 else array.combine_chunks()

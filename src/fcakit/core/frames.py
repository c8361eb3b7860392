"""pandas, Polars and Arrow frames, in and out."""

import sys
from collections.abc import Mapping
from importlib import import_module
from types import ModuleType
from typing import Any, Literal

from fcakit.core.errors import InputError, MissingExtraError
from fcakit.core.labels import Labels

Backend = Literal["pandas", "polars", "pyarrow"]


def library(backend: Backend) -> ModuleType:
    """The data frame library of that name, or an error that says how to get it."""
    if backend not in ("pandas", "polars", "pyarrow"):
        raise InputError(f"backend must be 'pandas', 'polars' or 'pyarrow', not {backend!r}")
    try:
        return import_module(backend)
    except ImportError:
        raise MissingExtraError(
            f"this needs {backend}: install the extra fcakit[{backend}], "
            f"or run `pip install {backend}`"
        ) from None


def frame_of(columns: Mapping[str, Any], backend: Backend) -> Any:
    """A frame of these columns."""
    import narwhals

    return narwhals.from_dict(columns, backend=library(backend)).to_native()


def open_frame(data: Any) -> tuple[Any, list[Any] | None] | None:
    """A narwhals frame and the labels of its rows if it has any, or None for what is no frame."""
    if not sys.modules.keys() & {"pandas", "polars", "pyarrow"}:
        return None
    import narwhals

    if narwhals.dependencies.is_pandas_dataframe(data):
        # narwhals needs names that are distinct strings.
        flat = (" ".join(map(str, n)).strip() if isinstance(n, tuple) else n for n in data.columns)
        data = data.set_axis(list(Labels("column", data.shape[1], flat).names), axis=1)
    frame = narwhals.from_native(data, pass_through=True)
    if isinstance(frame, narwhals.LazyFrame):
        frame = frame.collect()
    if not isinstance(frame, narwhals.DataFrame):
        return None
    index = narwhals.maybe_get_index(frame)
    if index is None or index.equals(library("pandas").RangeIndex(len(index))):
        return frame, None
    return frame, [" ".join(map(str, n)) if isinstance(n, tuple) else n for n in index.tolist()]

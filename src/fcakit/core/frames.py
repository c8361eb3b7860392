"""Results as pandas, Polars or Arrow frames."""

from collections.abc import Mapping
from importlib import import_module
from types import ModuleType
from typing import Any, Literal

from fcakit.core.errors import InputError, MissingExtraError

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

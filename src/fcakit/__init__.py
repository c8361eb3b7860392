"""Formal Concept Analysis: from a table or transactions to its concepts.

Names are imported on first use, so that ``import fcakit`` stays instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fcakit.core.context import Context as Context
    from fcakit.core.errors import FcakitError as FcakitError
    from fcakit.core.errors import InputError as InputError

_HOMES = {
    "Context": "core.context",
    "FcakitError": "core.errors",
    "InputError": "core.errors",
}

__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version(__name__)
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return __all__

"""Formal Concept Analysis: from a table or transactions to its concepts.

Names are imported on first use, so that ``import fcakit`` stays instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fcakit.core.concepts import Concept as Concept
    from fcakit.core.concepts import Concepts as Concepts
    from fcakit.core.context import Context as Context
    from fcakit.core.errors import FcakitError as FcakitError
    from fcakit.core.errors import InputError as InputError
    from fcakit.core.errors import MissingExtraError as MissingExtraError
    from fcakit.core.errors import TooManyConceptsError as TooManyConceptsError
    from fcakit.formats.api import read as read
    from fcakit.formats.api import read_table as read_table
    from fcakit.formats.writing import write as write
    from fcakit.mining.api import count as count
    from fcakit.mining.api import mine as mine
    from fcakit.mining.api import stream as stream
    from fcakit.scaling.fitted import Scaling as Scaling
    from fcakit.scaling.fitted import scale as scale
    from fcakit.scaling.scales import Dichotomic as Dichotomic
    from fcakit.scaling.scales import Nominal as Nominal
    from fcakit.scaling.table import Table as Table
    from fcakit.scaling.thresholds import Bins as Bins
    from fcakit.scaling.thresholds import Biordinal as Biordinal
    from fcakit.scaling.thresholds import Interordinal as Interordinal
    from fcakit.scaling.thresholds import Ordinal as Ordinal

_HOMES = {
    "Concept": "core.concepts",
    "Concepts": "core.concepts",
    "Context": "core.context",
    "FcakitError": "core.errors",
    "InputError": "core.errors",
    "MissingExtraError": "core.errors",
    "TooManyConceptsError": "core.errors",
    "read": "formats.api",
    "read_table": "formats.api",
    "write": "formats.writing",
    "count": "mining.api",
    "mine": "mining.api",
    "stream": "mining.api",
    "Scaling": "scaling.fitted",
    "scale": "scaling.fitted",
    "Dichotomic": "scaling.scales",
    "Nominal": "scaling.scales",
    "Table": "scaling.table",
    "Bins": "scaling.thresholds",
    "Biordinal": "scaling.thresholds",
    "Interordinal": "scaling.thresholds",
    "Ordinal": "scaling.thresholds",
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

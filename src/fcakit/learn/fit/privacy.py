"""Which attributes of a table could single out a precedent, as a name or an address does."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from fcakit.compiled.types import Flags
from fcakit.core.context import Context
from fcakit.core.derivation import frequencies
from fcakit.tables.guess import headings

_FEW_VALUES, _MANY_VALUES = 10, 50  # of a column
_LEAST_ROWS, _LEAST_AMONG_MANY = 2, 10  # of a category


class Exposure(NamedTuple):
    """Two flags for each attribute."""

    rare: Flags
    """It names a category of so few rows that no hypothesis may use it."""
    harmless: Flags
    """Its name may be saved even if no hypothesis uses it."""


def exposure(context: Context) -> Exposure:
    labels, width = context._attribute_labels, context.shape[1]
    origins = labels.origins if labels.scaled else ()
    rare, harmless = np.zeros(width, np.bool_), np.ones(width, np.bool_)
    # In a small table, the thresholds on a column are its very cells.
    harmless[[m for m, origin in enumerate(origins) if origin.comparison == "range"]] = False
    categories = {
        m: origin
        for m, origin in enumerate(origins)
        if origin.comparison in ("=", "≠", "has")
        and not (origin.low or origin.high or origin.cells == "boolean")
    }
    supports = frequencies(context._rows).tolist()
    rows = {(o.column, o.values): supports[m] for m, o in categories.items() if o.comparison != "≠"}
    variety = Counter(column for column, _ in rows)
    for m, origin in categories.items():
        values = variety[origin.column]
        least = _LEAST_ROWS if values <= _FEW_VALUES else _LEAST_AMONG_MANY
        rare[m] = rows.get((origin.column, origin.values), least) < least
        personal = values > _FEW_VALUES and headings.says_label(origin.column)
        harmless[m] = not (rare[m] or personal or values > _MANY_VALUES)
    return Exposure(rare, harmless)

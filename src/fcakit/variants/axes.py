"""Columns of quantities as chains of thresholds."""

from typing import NamedTuple

import numpy as np

from fcakit.compiled.types import Flags, Floats
from fcakit.core.errors import InputError
from fcakit.scaling.values import warn_of_strays
from fcakit.tables.column import Column


class Axis(NamedTuple):
    """A column of quantities. Its attributes are ≥ each value upward, then ≤ each downward."""

    name: str
    cells: Floats
    values: Floats
    texts: list[str]
    skipped: int
    """1 if no cell is missing: then the two outermost bounds say nothing, and are left out."""

    @classmethod
    def of(cls, column: Column) -> "Axis":
        found = column.quantities
        assert found
        if found.doubt:
            raise InputError(found.doubt)
        warn_of_strays(column, found.strays, f"no {found.kind}")
        cells = column.by_row(found, found.values)
        values = np.unique(cells[~np.isnan(cells)])
        texts = list(map(found.text, values.tolist()))
        return cls(column.name, cells, values, texts, int(not np.isnan(cells).any()))

    @property
    def bounds(self) -> int:
        """The number of lower bounds, and so of upper ones."""
        return max(0, len(self.values) - self.skipped)

    def crosses(self) -> Flags:
        cells, lows, highs = self.cells[:, None], self.values, self.values[::-1]
        return np.hstack([cells >= lows[self.skipped :], cells <= highs[self.skipped :]])

    def condition(self, low: int, high: int) -> str:
        """The interval from one value to another, by their ranks."""
        name, texts = self.name, self.texts
        if low == high:
            return f"{name}={texts[low]}"
        if high == len(texts) - 1:
            return f"{name}≥{texts[low]}"
        return f"{texts[low] + '≤' if low else ''}{name}≤{texts[high]}"

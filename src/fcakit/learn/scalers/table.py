"""A table as a context, for the classifier."""

from typing import Any, Self

import numpy as np

from fcakit.compiled.types import Indices
from fcakit.learn.scalers.base import Scaler
from fcakit.learn.scalers.class_cuts import class_cuts
from fcakit.learn.scalers.columns import has_names
from fcakit.learn.scalers.fitted import FittedTableScaler
from fcakit.learn.weighted.ensemble import MOST_CLASSES
from fcakit.scaling.fitted import Scaling, specs_of
from fcakit.scaling.scales import Auto
from fcakit.scaling.specs import scale_of
from fcakit.scaling.thresholds import EACH_VALUE, Interordinal
from fcakit.tables.column import Column
from fcakit.tables.guess import headings
from fcakit.tables.guess.columns import is_quantity
from fcakit.tables.guess.identifiers import serial_numbers

_FEWEST_PARTS, _MOST_PARTS = 8, 32
_MOST_CROSSES = 1 << 26  # a cell has a cross for each threshold, so large tables get fewer


class TableScaler(FittedTableScaler, Scaler):
    """Turns a table into a context. Yes and no each get an attribute.

    Numbers and dates get thresholds in both directions, at 8 to 32 quantiles. If `fit` is given
    the classes, there are also thresholds in the tails, and wherever the classes clearly change.

    :param scales: a scale for any column, as in `fcakit.scale`.

    >>> fcakit.TableScaler().fit({"legs": [2, 4, 6, 4]}).get_feature_names_out().tolist()
    ['legs<4', 'legs<6', 'legs≥4', 'legs≥6']
    """

    scaling_: Scaling

    def fit(self, X: Any, y: Any = None) -> Self:
        """Choose and fit the scales.

        :param X: a data frame, a mapping of columns, or a matrix.
        :param y: each row's class. Any other target, such as an amount, is ignored.
        :return: the scaler.

        >>> ages = list(range(100)) * 2
        >>> scaler = fcakit.TableScaler().fit({"age": ages}, [age < 67 for age in ages])
        >>> "age≥67" in scaler.get_feature_names_out()
        True
        """
        table = self._table(X, reset=True)
        labels = _class_codes(y, len(table))
        scales = {
            name if name == "*" else table.column(name).name: scale_of(spec)
            for name, spec in specs_of(self.scales).items()
        }
        rest = scales.get("*", Auto())
        free = [column for column in table.columns if scales.get(column.name, rest) == Auto()]
        first = table.columns[0] if has_names(X) and table.columns else None
        measures = [
            c for c in free if _is_measure(c) and not (first and serial_numbers(c, c is first))
        ]
        if len(table.columns) == 1:  # a lone column is what there is to learn from
            measures = list(filter(_is_measure, free))
        wanted = 0.4 * len(table) ** 0.5
        if labels is not None:
            wanted = min(len(table) ** 0.5, _MOST_CROSSES / max(1, len(table) * len(measures)))
        parts = int(np.clip(wanted, _FEWEST_PARTS, _MOST_PARTS))
        scales |= {column.name: _thresholds(column, labels, parts) for column in measures}
        numbers = Interordinal(parts=parts)
        self.scaling_ = Scaling.fit(table, scales, booleans="dichotomic", numbers=numbers)
        return self


def _class_codes(y: Any, rows: int) -> Indices | None:
    """A number for each row's class, or None if these are no classes."""
    cells = np.asarray(y)
    if cells.shape not in ((rows,), (rows, 1)):
        return None
    classes, codes = np.unique(
        cells.astype(str if cells.dtype == object else cells.dtype), return_inverse=True
    )
    amounts = classes.dtype.kind == "f" and not np.array_equal(classes, classes.round())
    return None if amounts or len(classes) > MOST_CLASSES else codes.ravel().astype(np.int16)


def _thresholds(column: Column, labels: Indices | None, parts: int) -> Interordinal:
    found, values = column.quantities, column.distinct
    if len(values) <= EACH_VALUE:
        return Interordinal()
    if labels is None or found is None:
        return Interordinal(parts=parts)
    if column.whole and len(values) <= parts:
        return Interordinal(values[1:].tolist())
    cuts = class_cuts(column.by_row(found, found.values), labels, parts, found.kind)
    return Interordinal(list(map(found.text, cuts)), notation=found.notation)


def _is_measure(column: Column) -> bool:
    """Numbers keep their order, however few or distinct, unless the heading says they are codes."""
    if not column.name or not is_quantity(column) or len(column.distinct) <= 2:
        return False
    signs = headings.says_code, headings.says_identifier, headings.says_name
    return not (column.whole and any(says(column.name) for says in signs))

"""From a table or a context and the name of a target, to numbers and the columns beside them."""

from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from fcakit.compiled.types import Floats
from fcakit.core.context import Context
from fcakit.core.derivation import transpose
from fcakit.core.errors import InputError
from fcakit.core.inputs.text import fold
from fcakit.core.labels import Labels
from fcakit.core.sets import Sets
from fcakit.core.support.display import shortened
from fcakit.core.support.parallel import in_order
from fcakit.mining.memory import require_memory
from fcakit.rules.text.notation import AttributeFinder
from fcakit.scaling.fitted import Scales, Scaling, specs_of
from fcakit.scaling.scales import Boolean, Nominal, States
from fcakit.scaling.thresholds import Interordinal
from fcakit.subgroups import dimensions
from fcakit.subgroups.dimensions import Dimension
from fcakit.tables.cells.booleans import NO, YES, are_marks
from fcakit.tables.column import Column
from fcakit.tables.table import Table, table_of


class Question(NamedTuple):
    """Which conditions on the `dimensions` make the `values` stand out?"""

    target: str
    values: Floats
    """Of the target: 0 and 1 for a rate, and NaN where it is unknown."""
    is_rate: bool
    dimensions: list[Dimension]
    objects: Labels


def question_of(data: Any, target: str, scales: Scales | Scaling | None, jobs: int) -> Question:
    if not isinstance(target, str):
        raise InputError(f"the target is a name such as 'Churn=Yes' or 'price', not {target!r}")
    if not isinstance(data, Context):
        return _of_table(table_of(data), target, scales, jobs)
    if scales:
        raise InputError("a Context is scaled already; scales go with a table")
    return _of_context(data, target)


def _of_context(context: Context, target: str) -> Question:
    labels, height = context._attribute_labels, context.shape[0]
    origins, columns = labels.origins, context._columns
    attribute = int(labels.locate(AttributeFinder(labels)([target]))[0])
    values = np.zeros(height)
    values[columns[attribute]] = 1
    # Without origins, as in a cross table from a file, the names tell which column they share.
    sources = [o.column if labels.scaled else o.name.split("=")[0] for o in origins]
    groups: dict[int, list[int]] = {}
    for m, group in enumerate(origins.groups.tolist()):
        if sources[m] != sources[attribute]:
            groups.setdefault(group, []).append(m)
    require_memory(3 * height * len(groups), "the search", "Keep fewer attributes.")
    found = (
        dimensions.of_attributes([(origins[m], columns[m]) for m in group], height)
        for group in groups.values()
    )
    name, objects = labels.names[attribute], context._object_labels
    return Question(name, values, True, list(chain.from_iterable(found)), objects)


def _of_table(table: Table, target: str, scales: Scales | Scaling | None, jobs: int) -> Question:
    column, value = _column_and_value(table, target)
    name, values, is_rate = _target(column, value)
    if isinstance(scales, Scaling):
        scaling, chosen = scales, set(scales.scales)
    else:
        specs = specs_of(scales)
        chosen = {n if n == "*" else table.column(n).name for n, s in specs.items() if s != "auto"}
        if "*" in chosen:
            chosen = set(table.names) - {table.column(n).name for n in specs if specs[n] == "auto"}
        specs = {n: s for n, s in specs.items() if n == "*" or table.column(n) is not column}
        scaling = Scaling.fit(
            table, specs | {column.name: "ignore"}, booleans="dichotomic", numbers=Interordinal()
        )
    labels = scaling._labels

    def dimensions_of(own: Column) -> Iterator[Dimension]:
        scale = scaling.scales[own.name]
        if isinstance(scale, Interordinal) and own.name not in chosen and (found := own.quantities):
            if found.doubt:
                raise InputError(found.doubt)
            yield from dimensions.of_quantities(own, found)
            return
        origins = [origin for origin in labels.origins if origin.column == own.name]
        # The conditions are worked out on the distinct cells, and then spread over the rows.
        codes, attributes = scale._apply(own)
        occurs = np.bincount(codes, minlength=len(attributes)) > 0
        cells = Sets.from_lists(
            (cell if used else () for cell, used in zip(attributes, occurs, strict=True)),
            len(origins),
        )
        each = list(zip(origins, transpose(cells), strict=True))
        # Each item of a list counts as a column.
        for group in [[one] for one in each] if origins[0].comparison == "has" else [each]:
            for dimension in dimensions.of_attributes(group, len(cells)):
                yield dimension._replace(states=dimension.states[codes])

    used = dict.fromkeys(origin.column for origin in labels.origins if origin.column != column.name)
    each = in_order(lambda name: list(dimensions_of(table.column(name))), used, jobs)
    objects = Labels("object", len(table), scaling._objects(table))
    return Question(name, values, is_rate, list(chain.from_iterable(each)), objects)


def _column_and_value(table: Table, target: str) -> tuple[Column, str | None]:
    """Both the name of a column and its value may hold an equals sign."""
    ends = [len(target), *(k for k, letter in enumerate(target) if letter == "=")]
    names = set(map(fold, table.names))
    end = next((k for k in ends if fold(target[:k].strip()) in names), ends[-1])
    return table.column(target[:end].strip()), target[end + 1 :].strip() if target[end:] else None


def _target(column: Column, value: str | None) -> tuple[str, Floats, bool]:
    """Its name as the table spells it, its value in each row, and whether that is a rate."""
    marks, found = column.marks, column.quantities
    if marks is not None and are_marks(marks) and (value is None or fold(value) in YES | NO):
        values = _flags(Boolean()._apply(column))
        # Beside crosses an empty cell means no, and beside "no" it means unknown.
        known = _known(column) if marks & NO else np.ones(column.size, np.bool_)
        is_no = value is not None and fold(value) in NO
        name = column.name if value is None else f"{column.name}={value}"
        return name, np.where(known, 1 - values if is_no else values, np.nan), True
    if value is None and found and found.kind != "date":
        if found.doubt or found.strays:
            raise InputError(found.doubt or f"{column.cite(found.strays[0])}, which is no number")
        return column.name, column.by_row(found, found.values), False
    categories = Nominal()._fit(column)
    alike = [own for own in categories.values or () if value and own.lower() == value.lower()]
    value = alike[0] if len(alike) == 1 else value
    values = _flags(Nominal([value or ""])._apply(column))
    if value is None or not values.any():
        choices = categories.values or ("value",)
        raise InputError(
            f"the target must be one value of {column.name!r}, as in {column.name}={choices[0]}; "
            f"it has {shortened(choices)}"
        )
    name = f"{column.name}={column.coded.texts[column.coded.codes[values.argmax()]]}"
    return name, np.where(_known(column), values, np.nan), True


def _known(column: Column) -> Any:
    return np.isin(column.coded.codes, column.categories())


def _flags(states: States) -> Floats:
    """For a scale of one attribute, 1 in each row that has it."""
    return np.array([len(own) for own in states.attributes], np.float64)[states.codes]

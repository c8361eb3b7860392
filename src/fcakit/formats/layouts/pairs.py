"""Lists of pairs: an object and one of its attributes in each row."""

from collections.abc import Iterator

import numpy as np

from fcakit.compiled.types import Flags
from fcakit.core.context import Context
from fcakit.core.errors import InputError
from fcakit.core.inputs.baskets import merged
from fcakit.core.inputs.text import fold
from fcakit.core.sets import Sets
from fcakit.formats.contexts import losses
from fcakit.formats.contexts.lines import lines_of, named_rows
from fcakit.formats.format import Format
from fcakit.formats.guess.pairs import (
    HEADER,
    below_count,
    headed_columns,
    in_words,
    without_returns,
)
from fcakit.formats.output.spreadsheet import csv_cell
from fcakit.formats.source import Source
from fcakit.formats.tabular.tables import table_in
from fcakit.scaling.fitted import Scaling, specs_of
from fcakit.scaling.scales import Nominal, ObjectNames
from fcakit.scaling.specs import scale_of
from fcakit.tables.cells.booleans import YES, are_marks
from fcakit.tables.column import Coded, Column


def read(source: Source) -> Context:
    """The scales ``names`` and ``nominal`` mark the two columns, which are otherwise guessed."""
    if isinstance(source.scales, Scaling):
        raise InputError("a saved scaling applies to a table, and this is read as pairs")
    table, scales = table_in(source), specs_of(source.scales)
    if len(table.columns) < 2:
        raise InputError("a list of pairs has two columns, an object and an attribute")
    named = {scale_of(spec): name for name, spec in scales.items()}
    if len(named) < len(scales) or not named.keys() <= {ObjectNames(), Nominal()}:
        raise InputError("in pairs, one column may be scaled as names, and one as nominal")
    marked = {scale: table.column(name) for scale, name in named.items()}
    left, right = (headed := headed_columns(table)) or table.columns[:2]
    free = [c for c in dict.fromkeys([left, right, *table.columns]) if c not in marked.values()]
    left = marked.get(ObjectNames()) or free.pop(0)
    right = marked.get(Nominal()) or (right if right in free else free[0])
    if headed and Nominal() not in marked:
        right = in_words(right, table.drop(left.name))
    details = table.drop(left.name, right.name)
    if not source.rows and (guess := below_count(table) or without_returns(details)):
        rows = source.assume(guess)
        left, right, details = left.take(rows), right.take(rows), details.take(rows)
    others = list(details.columns)
    objects, attributes = _labels(left), _labels(right)
    crossed = (objects.codes >= 0) & (attributes.codes >= 0)
    if [column.name.lower() for column in others] == ["value"]:
        attributes, crossed = _valued(attributes, crossed, others.pop())
    if others:
        source.notes.append(
            f"took the objects from {left.name!r} and the attributes from {right.name!r}, "
            f"and left out {', '.join(column.name for column in others)}; "
            "--from pairs --scale A=names --scale B=nominal takes two others"
        )
    shape = len(objects.texts), len(attributes.texts)
    crosses = Sets.from_pairs(objects.codes[crossed], attributes.codes[crossed], *shape)
    crosses, names = merged(crosses, attributes.texts)
    return Context(crosses, objects.texts, names)


def _valued(attributes: Coded, crossed: Flags, value: Column) -> tuple[Coded, Flags]:
    """A third column says yes or no, or gives the value of a many-valued attribute."""
    texts, codes = value.coded
    if value.marks is not None and are_marks(value.marks):
        return attributes, crossed & np.array([fold(text) in YES for text in texts], bool)[codes]
    pairs = zip(attributes.codes.tolist(), value.cells, crossed.tolist(), strict=True)
    names = [f"{attributes.texts[m]}={cell}" if cell and both else "" for m, cell, both in pairs]
    return _labels(Column.of("", names)), crossed & value.filled


def _labels(column: Column) -> Coded:
    """The names in a column. An empty cell has the code -1."""
    texts, codes = column.coded
    named = np.array([bool(text) for text in texts], np.bool_)
    return Coded(list(filter(None, texts)), np.where(named, np.cumsum(named) - 1, -1)[codes])


def write(context: Context, separator: str) -> Iterator[bytes]:
    losses.drop_empty_objects(context)
    losses.drop_unused_attributes(context)
    losses.drop_spellings(context)
    yield lines_of([separator.join(HEADER)])
    objects = map(csv_cell, losses.storable(context._object_labels))
    names = list(map(csv_cell, losses.storable(context._attribute_labels)))
    for name, row in zip(objects, named_rows(context._rows, names), strict=True):
        yield lines_of([name + separator + attribute for attribute in row])


PAIRS = Format(
    "pairs",
    "list of object–attribute pairs",
    read,
    columns=table_in,
    write_cells=write,
    declares_attributes=False,
)

"""One table from several that each hold some of its rows."""

from collections.abc import Sequence
from functools import partial
from itertools import chain
from math import isfinite

import numpy as np

from fcakit.core.errors import InputError
from fcakit.core.inputs.text import fold
from fcakit.core.support.files import File
from fcakit.core.support.parallel import in_order
from fcakit.tables.column import Coded, Column, Notation
from fcakit.tables.table import Table, jobs_for


def stacked_table(paths: Sequence[File], tables: Sequence[Table]) -> Table:
    for path, table in zip(paths, tables, strict=True):
        headings_like(tables[0].names, table.names, paths[0], path)

    def column(name: str) -> Column:
        parts = [table.column(name) for table in tables]
        return stacked_column(paths, parts, notations_differ(parts))

    size = sum(map(len, tables))
    return Table(list(in_order(column, tables[0].names, jobs_for(size))), size)


def headings_like(first: Sequence[str], own: Sequence[str], *paths: File) -> list[str]:
    """A file's headings as the first file spells them, since letter case may differ."""
    spelled = {fold(name): name for name in first}
    names = [name if name in first else spelled.get(fold(name), name) for name in own]
    check_alike(paths, [first, names], "column")
    return names


def check_alike(paths: Sequence[File], names: Sequence[Sequence[str]], kind: str) -> None:
    for path, own in zip(paths, names, strict=True):
        if odd := set(own).symmetric_difference(names[0]):
            raise InputError(f"only one of {paths[0]} and {path} has the {kind} {min(odd)!r}")


def notations_differ(parts: Sequence[Column]) -> bool:
    """Whether 1,125 or 01/02/2024 depend on the part that they are in."""
    return any(len(ways) > 1 for ways in _notations(parts))


def stacked_column(paths: Sequence[File], parts: Sequence[Column], plain: bool) -> Column:
    """The cells of all the parts. With ``plain``, each part's quantities are spelled anew."""
    column = Column(parts[0].name, sum(p.size for p in parts), partial(_cells, paths, parts, plain))
    column.levels = list(dict.fromkeys(chain.from_iterable(part.levels for part in parts)))
    usual = (next(iter(ways), None) for ways in _notations(parts))
    column.notation = Notation(".") if plain else Notation(*usual)
    filled = [part for part in parts if part.filled_count]  # an empty part tells no type
    if len({part.declared for part in filled}) == 1:
        column.declared = filled[0].declared
    typed = [part.typed for part in filled if part.typed]
    if len(typed) == len(filled) and len({found.kind for found in typed}) == 1:
        values = [p.typed.values if p.typed else np.full(p.size, np.nan) for p in parts]
        column.typed = typed[0]._replace(values=np.concatenate(values))
    else:
        column.spell = partial(Coded, *column.coded)  # so that the parts can be freed
    return column


def _notations(parts: Sequence[Column]) -> list[set[str]]:
    """The decimal marks, and the orders of day and month."""
    found = [part.quantities.notation for part in parts if part.quantities]
    notations = [*found, *(part.notation for part in parts)]
    return [set(ways) - {None} for ways in zip(*notations, strict=True)]


def _cells(paths: Sequence[File], parts: Sequence[Column], plain: bool) -> Coded:
    texts = list(map(_plain_texts, paths, parts)) if plain else [p.coded.texts for p in parts]
    distinct, places = Coded.of(list(chain.from_iterable(texts)))
    own = np.split(places.astype(np.min_scalar_type(len(distinct))), np.cumsum([*map(len, texts)]))
    codes = [new.take(part.coded.codes) for new, part in zip(own, parts, strict=False)]
    return Coded(distinct, np.concatenate(codes))


def _plain_texts(path: File, column: Column) -> Sequence[str]:
    """The distinct cells, with decimal points and ISO dates."""
    texts, codes = column.coded
    if not (found := column.quantities) or found.kind == "duration":
        return texts
    if found.doubt:
        raise InputError(f"{path}, {found.doubt}")
    values = np.empty(len(texts))
    values[codes] = column.by_row(found, found.values)
    pairs = zip(texts, values.tolist(), strict=True)
    return [found.text(value) if isfinite(value) else text for text, value in pairs]

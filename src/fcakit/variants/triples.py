"""Triples of an object, an attribute and a condition: from memory, a table's file or JSON."""

import json
import os
from collections.abc import Sequence
from typing import Any, NamedTuple, Unpack

import numpy as np

from fcakit.compiled.types import Int64s
from fcakit.core.errors import InputError
from fcakit.core.inputs.text import text_of
from fcakit.core.labels import Labels
from fcakit.formats.api import Hints, source_of
from fcakit.formats.partitions import as_in_one_file
from fcakit.formats.reading import columns_of
from fcakit.formats.source import naming, remark, suffix_of
from fcakit.tables.column import Coded, Column
from fcakit.tables.table import Table
from fcakit.variants.decoding import table_in

KINDS = "object", "attribute", "condition"
_KEYS = "objects", "attributes", "conditions", "relations"


class Triples(NamedTuple):
    labels: tuple[Labels, ...]
    """Of the objects, the attributes and the conditions."""
    positions: Int64s
    """Three rows, with a column for each triple."""


def triples_in(given: Any, columns: Sequence[object] | None, **hints: Unpack[Hints]) -> Triples:
    if isinstance(given, str | os.PathLike):
        source = source_of(given, hints)
        if suffix_of(given) == ".json":
            with naming(source):
                return _from_json(source.text)
        table = columns_of(source)
        remark(source)
        with naming(source):
            return _from_table(table, columns)
    if isinstance(given, set | frozenset):  # whose order differs from run to run
        given = sorted(given, key=str)
    if hasattr(given, "__next__") or isinstance(given, tuple):
        given = list(given)
    if isinstance(given, list) and not given:
        return _from_table(Table([Column.of(kind, []) for kind in KINDS], 0), None)
    return _from_table(table_in(given), columns)


def _from_table(table: Table, names: Sequence[object] | None) -> Triples:
    named = [column for column in table.columns if column.name]
    columns = (
        list(map(table.column, names)) if names else named if len(named) > 2 else table.columns
    )
    if len(columns) != len(KINDS):
        raise InputError(
            "triples are three columns: the objects, the attributes and the conditions; "
            f"choose them with --columns (columns=) from {', '.join(table.names[:20])}"
        )
    for column in columns:
        if not column.filled.all():
            raise column.refuse(column.coded.texts.index(""), "but a triple has three names")
    coded = [columns[0].coded, *map(_merged, columns[1:])]
    labels = (Labels(kind, len(c.texts), c.texts) for kind, c in zip(KINDS, coded, strict=True))
    return Triples(tuple(labels), np.array([c.codes for c in coded], np.int64))


def _merged(column: Column) -> Coded:
    """As in a list of pairs, ``tea`` and ``Tea`` are one name, with the commonest spelling."""
    texts, codes = column.coded
    places, names = as_in_one_file(texts, column.counts, {"pairs"})
    return Coded(list(names), places[codes])


def _from_json(text: bytes) -> Triples:
    """Lattice Miner lists, for each object and each attribute, the conditions."""
    try:
        content = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"this is no JSON ({error})") from None
    if not isinstance(content, dict) or not all(isinstance(content.get(k), list) for k in _KEYS):
        raise InputError(f"a triadic context in JSON has the lists {', '.join(_KEYS)}")
    *sides, rows = (content[key] for key in _KEYS)
    labels = [Labels(k, len(s), map(text_of, s)) for k, s in zip(KINDS, sides, strict=True)]
    if len(rows) != labels[0].size:
        raise InputError(f"there are {labels[0].size:,} objects, but {len(rows):,} in relations")
    triples = []
    for g, (name, row) in enumerate(zip(labels[0], rows, strict=True)):
        cells: list[Any] = row if isinstance(row, list) else [None]
        if len(cells) != labels[1].size or not all(isinstance(cell, list) for cell in cells):
            raise InputError(f"the object {name!r} needs a list of conditions for each attribute")
        for m, cell in enumerate(cells):
            conditions = labels[2].locate(filter(None, map(text_of, cell)))
            triples += [(g, m, b) for b in conditions.tolist()]
    return Triples(tuple(labels), np.array(triples, np.int64).reshape(-1, 3).T)

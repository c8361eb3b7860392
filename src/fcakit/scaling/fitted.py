"""Conceptual scaling: from a many-valued table to a context."""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from fcakit.core.context import Context
from fcakit.core.errors import InputError
from fcakit.core.labels import Labels
from fcakit.core.origins import Origin
from fcakit.core.support.display import aligned, visible
from fcakit.core.support.envelope import Envelope
from fcakit.core.support.files import replacing
from fcakit.scaling.appose import appose
from fcakit.scaling.defaults import guess_scales, scale_for
from fcakit.scaling.scales import Auto, Ignore, ObjectNames, Scale
from fcakit.scaling.specs import KINDS, Spec, scale_of
from fcakit.scaling.spellings import Spellings
from fcakit.tables.column import Column
from fcakit.tables.guess.baskets import are_baskets
from fcakit.tables.table import Table, table_of

Scales = Mapping[Any, Spec]

_ENVELOPE = Envelope("scaling", 2)
_SHOWN = 6


def scale(table: Any, scales: Scales | None = None) -> Context:
    """The context of a many-valued table.

    :param table: a pandas, Polars or Arrow frame, a mapping of columns, or a list or array of rows.
    :param scales: a scale for any column, such as ``{"age": "ordinal:18,65"}``. The key ``"*"``
        stands for all columns that are not named and do not name the objects.
    :return: the context. Without `scales`, rows that are lists of items are read as baskets.

    >>> trees = {"name": ["oak", "yew"], "age": [30, 700]}
    >>> fcakit.scale(trees, {"age": "ordinal:65"}).intent("yew")
    ('age≥65',)
    """
    if not scales and are_baskets(table):
        return Context.from_baskets(table)
    table = table_of(table)
    return Scaling.fit(table, scales).apply(table)


def specs_of(scales: Scales | None) -> dict[Any, Spec]:
    if not isinstance(scales, Mapping | None):
        raise InputError("scales maps columns to scales, as in {'age': 'ordinal'}")
    return dict(scales or {})


def _fixed(spec: Spec | None) -> Scale | None:
    """The scale that the user wants, unless the choice is ours."""
    scale = Auto() if spec is None else scale_of(spec)
    return None if scale == Auto() else scale


def _names(column: Column) -> Iterable[object]:
    """A row without a name has its position."""
    if column.typed and not column.typed.dates and np.all(np.abs(column.typed.values) < 2**53):
        numbers = column.typed.values.astype(np.int64)
        if np.array_equal(numbers, column.typed.values):
            return numbers
    return [cell or position for position, cell in enumerate(column.cells)]


class Scaling:
    """A fitted scale for each column, which gives new rows the same attributes as the old.

    :param scales: the fitted scale of each column. `fit` and `load` are the usual ways to get one.

    >>> fcakit.Scaling({"age": fcakit.Ordinal([18, 65])}).apply({"age": [30]}).intent(0)
    ('age≥18',)
    """

    def __init__(self, scales: Mapping[str, Scale]) -> None:
        self.scales = dict(scales)
        self._spellings: dict[str, Spellings] = {}
        self._reasons: dict[str, str] = {}

    @classmethod
    def fit(
        cls,
        table: Any,
        scales: Scales | None = None,
        *,
        booleans: Spec | None = None,
        numbers: Spec | None = None,
    ) -> "Scaling":
        """Choose and fit the scales of a table.

        :param table: the table, in any form that `scale` takes.
        :param scales: a scale for any column, as in `scale`.
        :param booleans: the scale for columns of yes and no, in place of a single attribute.
        :param numbers: the scale for numbers and dates, in place of quartiles in both directions.
        :return: the scaling.

        >>> fcakit.Scaling.fit({"dogs": ["yes", "no"]}, booleans="dichotomic").attributes
        ('dogs=yes', 'dogs=no')
        """
        table = table_of(table)
        specs = specs_of(scales)
        rest = None if "*" in table.names else _fixed(specs.pop("*", None))
        named = {table.column(name).name: scale_of(spec) for name, spec in specs.items()}
        given = {name: scale for name, scale in named.items() if scale != Auto()}
        if list(given.values()).count(ObjectNames()) > 1:
            raise InputError("only one column can name the objects")
        guesses, wishes = guess_scales(table, given), (_fixed(booleans), _fixed(numbers))
        fitted = cls({})
        for column in table.columns:
            name, guess = column.name, guesses.get(column)
            if guess is None:
                scale = given[name]
            elif rest and name and name not in named and guess.scale != "names":
                scale = rest
            else:
                scale, fitted._reasons[name] = scale_for(column, guess, *wishes), guess.reason
            fitted.scales[name] = scale._fit(column)
            fitted._spellings[name] = fitted.scales[name]._spellings(column)
        return fitted

    @property
    def attributes(self) -> tuple[str, ...]:
        """The attributes of every context that this scaling makes."""
        return self._labels.names

    @property
    def _labels(self) -> Labels:
        scales, spellings = dict(self.scales), self._spellings

        @cache
        def origins() -> list[Origin]:
            each = (
                s._origins(name, spellings.get(name, Spellings())) for name, s in scales.items()
            )
            return list(chain.from_iterable(each))

        names = [label for name, scale in scales.items() for label in scale.attributes(name)]
        return Labels("attribute", len(names), names, origins)

    @property
    def reasons(self) -> dict[str, str]:
        """Why `fit` chose each scale that it was not given. They are not saved."""
        return dict(self._reasons)

    @property
    def left_out(self) -> str:
        """The columns that were ignored without being asked to, each with the reason."""
        reasons = ((n, s.reason) for n, s in self.scales.items() if n and isinstance(s, Ignore))
        return visible(", ".join(f"{name} ({reason})" for name, reason in reasons if reason))

    def apply(self, table: Any) -> Context:
        """The context of any table that has these columns. New categories set nothing.

        :param table: the table, in any form that `scale` takes, with its columns in any order.
        :return: a context with the `attributes` of this scaling.

        >>> fcakit.Scaling.fit({"size": ["S", "S", "L", "L"]}).apply({"size": ["L", "XL"]}).crosses
        1
        """
        table = table_of(table)
        widths = {name: len(scale.attributes(name)) for name, scale in self.scales.items()}
        parts = [self.scales[name]._apply(table.column(name)) for name in widths if widths[name]]
        rows = appose(parts, list(filter(None, widths.values())), len(table))
        return Context(rows, self._objects(table), self._labels)

    def _objects(self, table: Table) -> Labels | None:
        name = next((name for name, scale in self.scales.items() if scale == ObjectNames()), "")
        if name not in table or self.scales.get(name, ObjectNames()) != ObjectNames():
            return None
        column = table.column(name)
        # Most jobs need no object's name. Numbers cannot wait: they may be a view of a frame.
        names = _names(column) if column.typed else partial(_names, column)
        return Labels("object", len(table), names)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the scaling as JSON. It holds no cell but those that its attributes stand for.

        :param path: the file, which is new or holds a scaling.

        >>> fcakit.Scaling.fit(fcakit.read_table("examples/hikes.csv")).save("hikes.json")
        """
        _ENVELOPE.require_replaceable(path)
        with replacing(path) as file:
            text = json.dumps(self.to_dict(), ensure_ascii=False, indent=1)
            file.write(text.encode(errors="backslashreplace") + b"\n")

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Scaling":
        """Read what `save` wrote.

        :param path: the file.
        :return: the scaling.

        >>> fcakit.Scaling.fit({"dogs": ["yes", "no"]}).save("dogs.json")
        >>> fcakit.Scaling.load("dogs.json").attributes
        ('dogs',)
        """
        try:
            return cls.from_dict(json.loads(Path(path).read_bytes()))
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path}: this is no saved scaling ({error})") from None

    def to_dict(self) -> dict[str, Any]:
        """What `save` writes, to put into a document of your own.

        :return: a dictionary that `json.dumps` takes.

        >>> fcakit.Scaling({"size": fcakit.Nominal(["S", "L"])}).to_dict()["columns"]
        [{'column': 'size', 'scale': 'nominal', 'values': ('S', 'L')}]
        """
        columns = [{"column": n, "scale": s.kind, **asdict(s)} for n, s in self.scales.items()]
        for entry in columns:
            if (seen := self._spellings.get(entry["column"], Spellings())) != Spellings():
                entry["spellings"] = seen._asdict()
        return _ENVELOPE.wrap({"columns": columns})

    @classmethod
    def from_dict(cls, saved: Any) -> "Scaling":
        """The scaling that `to_dict` described.

        :param saved: its result.
        :return: the scaling.

        >>> scaling = fcakit.Scaling.fit({"dogs": ["yes", "no"]})
        >>> fcakit.Scaling.from_dict(scaling.to_dict()) == scaling
        True
        """
        scaling = cls({})
        with _ENVELOPE.opened(saved):
            for entry in map(dict, saved["columns"]):
                name = str(entry.pop("column"))
                if "spellings" in entry:
                    scaling._spellings[name] = Spellings.from_dict(entry.pop("spellings"))
                scaling.scales[name] = KINDS[entry.pop("scale")](**entry)
        return scaling

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Scaling) and self.scales == other.scales

    def __repr__(self) -> str:
        return f"<Scaling: {len(self.scales):,} columns to {len(self.attributes):,} attributes>"

    def __str__(self) -> str:
        """A line for each column: its scale, and its attributes or why it has none."""
        rows = [("column", "scale", "attributes")]
        for name, scale in self.scales.items():
            labels = scale.attributes(name)
            more = [f"… ({len(labels):,} in all)"] * (len(labels) > _SHOWN)
            reason = [f"({scale.reason})"] if isinstance(scale, Ignore) and scale.reason else []
            rows.append((name or "(first)", scale.kind, ", ".join(labels[:_SHOWN] + more + reason)))
        return "\n".join(aligned(rows, "<<<"))

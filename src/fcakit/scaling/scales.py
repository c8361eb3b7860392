"""Scales for yes and no and for categories (Ganter and Wille 1999, section 1.3)."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import ClassVar, NamedTuple

from fcakit.compiled.types import Indices
from fcakit.core.errors import InputError
from fcakit.core.inputs.text import fold, text_of
from fcakit.core.origins import Origin
from fcakit.scaling.spellings import (
    Spellings,
    answer_origin,
    answer_spellings,
    spelled,
    value_spellings,
)
from fcakit.scaling.values import categories_of, positions, texts_of, unmatched, warn_of_strays
from fcakit.tables.cells.booleans import MARKS, NO, YES, are_marks
from fcakit.tables.cells.lists import list_separator, split_lists
from fcakit.tables.cells.text import ERRORS
from fcakit.tables.column import Column
from fcakit.tables.guess.answers import ticked_box


class States(NamedTuple):
    """A scaled column: the state of each row, and the attributes of each state, ascending."""

    codes: Indices
    attributes: Sequence[Sequence[int]]


@dataclass(frozen=True)
class Scale:
    """A rule that turns a column into attributes. Fitting fills in what was left open."""

    kind: ClassVar[str]

    def _fit(self, column: Column) -> "Scale":
        return self

    def attributes(self, name: str) -> list[str]:
        """The attributes that this scale gives a column, once nothing is left open.

        :param name: the name of the column.
        :return: the names of the attributes.

        >>> fcakit.Nominal(["coast", "forest"]).attributes("region")
        ['region=coast', 'region=forest']
        """
        return []

    def _apply(self, column: Column) -> States:
        raise NotImplementedError

    def _spellings(self, column: Column) -> Spellings:
        """What `_origins` needs to know of the column that this scale was fitted on."""
        return Spellings()

    def _origins(self, name: str, seen: Spellings) -> list[Origin]:
        """The origin of each attribute."""
        return []


@dataclass(frozen=True)
class Auto(Scale):
    """The column gets the scale that suits its cells."""

    kind = "auto"

    def attributes(self, name: str) -> list[str]:
        raise InputError(f"the scale of {name!r} is auto, which a fitted scaling cannot hold")


@dataclass(frozen=True)
class ObjectNames(Scale):
    """The column names the objects."""

    kind = "names"


@dataclass(frozen=True)
class Ignore(Scale):
    """The column is left out."""

    kind = "ignore"
    reason: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "reason", str(self.reason))


@dataclass(frozen=True)
class Boolean(Scale):
    """One attribute, which a row has if its cell says yes, or is the `option` of a ticked box."""

    kind = "boolean"
    option: str | None = None

    def __post_init__(self) -> None:
        _require_text(self.option)

    def _fit(self, column: Column) -> "Boolean":
        return Boolean(max(column.coded.texts)) if ticked_box(column) else self

    def attributes(self, name: str) -> list[str]:
        return [name]

    def _apply(self, column: Column) -> States:
        texts, codes = column.coded
        yes = YES | {fold(self.option)} if self.option else YES
        for k, text in enumerate(texts):
            if fold(text) not in MARKS and fold(text) not in yes:
                raise column.refuse(k, "which is neither a cross nor empty, neither yes nor no")
        return States(codes, [(0,) if fold(text) in yes else () for text in texts])

    def _spellings(self, column: Column) -> Spellings:
        return value_spellings(column, [self.option]) if self.option else answer_spellings(column)

    def _origins(self, name: str, seen: Spellings) -> list[Origin]:
        if self.option:
            return [seen.origin(name, name, [self.option])]
        return [answer_origin(name, name, seen, YES)]


@dataclass(frozen=True)
class Dichotomic(Scale):
    """Two attributes that exclude each other: yes and no, or one value and any other.

    :param value: the value to set against the rest. Without it, the column has only two.

    >>> fcakit.scale({"size": ["S", "M", "M", "M"]}, {"size": fcakit.Dichotomic("S")}).attributes
    ('size=S', 'size≠S')
    """

    kind = "dichotomic"
    value: str | None = None

    def __post_init__(self) -> None:
        if self.value is not None:
            object.__setattr__(self, "value", text_of(self.value))

    def _fit(self, column: Column) -> Scale:
        if self.value is not None or (column.marks is not None and are_marks(column.marks)):
            return self
        nominal = Nominal()._fit(column)
        if len(nominal.attributes("")) > 2:
            raise InputError(
                f"column {column.name!r} has more than two values; "
                "name the one to set against the rest, as in dichotomic:VALUE"
            )
        return nominal

    def attributes(self, name: str) -> list[str]:
        if self.value is None:
            return [f"{name}=yes", f"{name}=no"]
        return [f"{name}={self.value}", f"{name}≠{self.value}"]

    def _apply(self, column: Column) -> States:
        texts, codes = column.coded
        if self.value is None:
            answers = map(fold, texts)
            return States(codes, [(0,) if a in YES else (1,) if a in NO else () for a in answers])
        found = zip(texts, positions(texts, texts_of([self.value])), strict=True)
        return States(codes, [() if fold(t) in ERRORS else (int(k is None),) for t, k in found])

    def _spellings(self, column: Column) -> Spellings:
        if self.value is None:
            return answer_spellings(column)
        return value_spellings(column, texts_of([self.value]), ERRORS)

    def _origins(self, name: str, seen: Spellings) -> list[Origin]:
        first, second = self.attributes(name)
        if self.value is None:
            return [answer_origin(first, name, seen, YES), answer_origin(second, name, seen, NO)]
        (texts,) = spelled(texts_of([self.value]), seen)
        equal = seen.origin(first, name, texts, shown=self.value)
        return [equal, equal._replace(name=second, comparison="≠")]


def _require_text(value: object) -> None:
    if not isinstance(value, str | None):
        raise InputError(f"expected a text, not {value!r}")


@dataclass(frozen=True)
class Nominal(Scale):
    """An attribute for each value.

    :param values: those that get one. By default, all that the column holds.

    >>> fcakit.scale({"legs": [2, 4, 4, 8]}, {"legs": fcakit.Nominal([2, 4])}).attributes
    ('legs=2', 'legs=4')
    """

    kind = "nominal"
    values: Sequence[str] | None = None

    def __post_init__(self) -> None:
        if self.values is not None:
            object.__setattr__(self, "values", texts_of(self.values))

    def _fit(self, column: Column) -> "Nominal":
        return self if self.values is not None else Nominal(categories_of(column))

    def attributes(self, name: str) -> list[str]:
        return [f"{name}={value}" for value in self.values or ()]

    def _apply(self, column: Column) -> States:
        texts, codes = column.coded
        found = positions(texts, self.values or ())
        return States(codes, [() if k is None else (k,) for k in found])

    def _spellings(self, column: Column) -> Spellings:
        return value_spellings(column, self.values or ())

    def _origins(self, name: str, seen: Spellings) -> list[Origin]:
        each = zip(self.attributes(name), spelled(self.values or (), seen), strict=True)
        return [seen.origin(attribute, name, texts, shown=texts[0]) for attribute, texts in each]


@dataclass(frozen=True)
class Items(Nominal):
    """A cell lists several values, as in ``red; green``. Each is an attribute."""

    kind = "items"
    separator: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        _require_text(self.separator)

    def _fit(self, column: Column) -> "Items":
        separator = self.separator or list_separator(column.coded.texts) or ","
        listed = [item for items in split_lists(column.coded.texts, separator) for item in items]
        return Items(self.values or categories_of(Column.of(column.name, listed)), separator)

    def _apply(self, column: Column) -> States:
        lists = split_lists(column.coded.texts, self.separator or ",")
        items = list({item for items in lists for item in items})
        found = zip(items, positions(items, self.values or ()), strict=True)
        known = {item: k for item, k in found if k is not None}
        states = [sorted({known[item] for item in items if item in known}) for items in lists]
        return States(column.coded.codes, states)

    def _spellings(self, column: Column) -> Spellings:
        items = chain.from_iterable(split_lists(column.coded.texts, self.separator or ","))
        return super()._spellings(Column.of(column.name, list(items)))._replace(cells="text")

    def _origins(self, name: str, seen: Spellings) -> list[Origin]:
        origins = super()._origins(name, seen)
        return [o._replace(comparison="has", separator=self.separator or ",") for o in origins]


@dataclass(frozen=True)
class Custom(Scale):
    """The user's own scale: a context whose objects are the column's values."""

    kind = "custom"
    values: Sequence[str]
    names: Sequence[str]
    rows: Sequence[Sequence[int]]

    def __post_init__(self) -> None:
        object.__setattr__(self, "values", texts_of(self.values))
        object.__setattr__(self, "names", tuple(map(str, self.names)))
        rows = tuple(tuple(sorted({int(m) for m in row})) for row in self.rows)
        if len(rows) != len(self.values) or any(
            not 0 <= m < len(self.names) for row in rows for m in row
        ):
            raise InputError("the rows of a scale do not match its values and attributes")
        object.__setattr__(self, "rows", rows)

    def attributes(self, name: str) -> list[str]:
        return [f"{name}:{attribute}" for attribute in self.names]

    def _apply(self, column: Column) -> States:
        texts, codes = column.coded
        found = positions(texts, self.values)
        warn_of_strays(column, unmatched(texts, found), "not in its scale")
        return States(codes, [() if k is None else self.rows[k] for k in found])

    def _spellings(self, column: Column) -> Spellings:
        return value_spellings(column, self.values)

    def _origins(self, name: str, seen: Spellings) -> list[Origin]:
        texts: list[list[str]] = [[] for _ in self.names]
        for row, spellings in zip(self.rows, spelled(self.values, seen), strict=True):
            for attribute in row:
                texts[attribute] += spellings
        each = zip(self.attributes(name), texts, strict=True)
        return [seen.origin(attribute, name, own) for attribute, own in each]

"""Tables of degrees, the finite chain of grades that they lie on, and names with grades."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np

from fcakit.compiled.types import Floats, Int32s, Int64s
from fcakit.core.errors import InputError
from fcakit.core.inputs.arguments import fraction, whole
from fcakit.core.inputs.text import fold, number_text
from fcakit.core.labels import Labels, Names
from fcakit.core.origins import Bound, Origin
from fcakit.core.results import NamedSets
from fcakit.core.sets import Sets
from fcakit.core.support.display import shortened
from fcakit.tables.cells.booleans import NO, YES
from fcakit.tables.column import Column, Notation
from fcakit.tables.guess import headings
from fcakit.tables.table import Table
from fcakit.variants.decoding import require_room, strongest

Degrees = Mapping[object, float] | Names
"""A fuzzy set as users give it. Names without degrees have the degree 1."""
Grades = int | Iterable[float] | None

MOST_STEPS = 1000
_EXACT = 1e-7  # what a 32-bit float loses
# The finest steps that a number with so many decimals may be a rounding of. Any number is near
# some fraction, so 0.33 is a third, but 0.14 is no seventh.
_ROUNDED = {0: (), 1: (), 2: (3, 6), 3: range(1, 17)}
_LAST_PLACE = 0.7  # 0.666 is two thirds too


def degrees_in(table: Table, chosen: Sequence[object] | None) -> tuple[Floats, Labels, Labels]:
    """The cells of a table, and the names of its objects and attributes."""
    columns, names = list(table.columns), None
    if columns and _names_objects(columns[0]):
        names = columns.pop(0).cells
    words = [column for column in columns if _holds_words(column)]
    numbered = names is None or not table.columns[0].name  # a saved frame's index gives way
    if numbered and len(words) == 1 and words[0].variety == len(table):
        columns.remove(words[0])
        names = words[0].cells
    if chosen:
        columns = [column for column in map(table.column, chosen) if column in columns]
    degrees = np.array(list(map(_degrees, columns))).reshape(len(columns), len(table)).T
    attributes = Labels("attribute", len(columns), [column.name for column in columns])
    return degrees, Labels("object", len(table), names), attributes


def _names_objects(column: Column) -> bool:
    if not column.name or _holds_words(column):
        return True
    headed = headings.says_identifier(column.name) or headings.says_label(column.name)
    return headed and column.whole and column.variety == column.size


def _holds_words(column: Column) -> bool:
    if column.quantities is not None or column.marks is not None:
        return False
    texts = column.coded.texts
    return 2 * int(np.isnan(list(map(_fraction, texts))).sum()) > len(texts)


def _degrees(column: Column) -> Floats:
    texts, codes = column.coded
    found = column.measure(False, Notation("."))  # 0.125 holds no thousands
    values = np.full(len(texts), np.nan)
    values[codes] = column.by_row(found, found.values)
    for k, text in enumerate(texts):
        if text.endswith("%"):
            values[k] = _fraction(text[:-1].replace(",", ".")) / 100
        elif np.isnan(values[k]) or text.startswith("0,"):
            said = fold(text)
            crisp = not text or said in NO or said in YES
            values[k] = said in YES if crisp else _fraction(text.replace(",", "."))
        if not -_EXACT <= values[k] <= 1 + _EXACT:
            raise column.refuse(k, "which is no degree from 0 to 1; divide ratings by the highest")
    return np.asarray(values.clip(0, 1)[codes])


def _fraction(text: str) -> float:
    try:
        above, slash, below = text.partition("/")
        return float(above) / (float(below) if slash else 1)
    except (ValueError, ZeroDivisionError):
        return np.nan


def chain_of(degrees: Floats, grades: Grades, even: bool) -> tuple[Floats, Int64s]:
    """The grades from 0 to 1, and the place of each degree among them, or -1 if it has none.

    :param even: whether the steps must be equal, so that grades which no cell has are added.
    """
    values, which = np.unique(degrees, return_inverse=True)
    if grades is None:
        steps = _steps_of(values)
        if even and not steps:
            raise InputError(
                f"Łukasiewicz logic needs grades in up to {MOST_STEPS:,} equal steps, and these "
                "degrees lie on none; round them, as to tenths"
            )
        meant = np.rint(values * steps) / steps if steps else values
        chain = np.arange(steps + 1) / steps if even else np.unique(np.r_[0.0, meant, 1.0])
        for k in np.flatnonzero(np.abs(meant - values) > _EXACT)[:1]:
            text = "took %s for %s, and so on; --grades overrides this"
            logging.getLogger("fcakit").info(text, number_text(values[k]), grade_text(meant[k]))
        places = np.searchsorted(chain, meant)
    else:
        chain = _given_chain(grades, even)
        places = places_in(chain, values)
    return chain, places[which].reshape(degrees.shape)


def places_in(chain: Floats, values: Floats) -> Int64s:
    """The grade that each value is or is rounded from, or -1."""
    nearest = np.searchsorted((chain[1:] + chain[:-1]) / 2, values)
    decimals = _decimals(values)
    slack = np.where(decimals >= 2, _LAST_PLACE * 0.1**decimals, 0) + _EXACT
    return np.where(np.abs(chain[nearest] - values) <= slack, nearest, -1)


def is_even(chain: Floats) -> bool:
    return bool(np.allclose(chain, np.linspace(0, 1, len(chain)), 0, _EXACT))


def grade_text(grade: float) -> str:
    """``0.25``, but ``1/3``."""
    simple = Fraction(grade).limit_denominator(MOST_STEPS)
    return str(simple) if float(simple) == grade != round(grade, 6) else number_text(grade)


def _given_chain(grades: Any, even: bool) -> Floats:
    if isinstance(grades, Integral):
        steps = whole("the number of grades", grades, 2, MOST_STEPS + 1) - 1
        return np.arange(steps + 1) / steps
    try:
        values = np.unique([0.0, 1.0, *map(float, grades)])
    except (TypeError, ValueError):
        values = np.array([np.nan])
    if not np.all((values >= 0) & (values <= 1)):
        raise InputError(f"grades is their number, or a list of them from 0 to 1, not {grades!r}")
    steps = len(values) - 1
    if _steps_of(values) == steps:
        return np.arange(steps + 1) / steps
    if even:
        raise InputError("Łukasiewicz logic needs grades in equal steps, such as 0, 0.5 and 1")
    return values


def _steps_of(values: Floats) -> int:
    """The fewest equal steps from 0 to 1 that all these distinct values lie on, or 0."""
    if len(values) > 2 * MOST_STEPS:
        return 0
    decimals = _decimals(values)
    for steps in range(1, MOST_STEPS + 1):
        places = np.rint(values * steps)
        errors = np.abs(places / steps - values)
        rounded = errors > _EXACT
        near = np.all(errors[rounded] <= _LAST_PLACE * 0.1 ** decimals[rounded])
        if near and all(steps in _ROUNDED.get(d, range(101)) for d in decimals[rounded].tolist()):
            # 0.66 beside 0.67 shows that they are meant as they stand.
            spellings = (places * 20 + decimals)[rounded]
            if len(np.unique(spellings)) == len(spellings):
                return steps
    return 0


def _decimals(values: Floats) -> Int64s:
    """How many decimals each value is written with, up to 7."""
    longer = [np.abs(values.round(decimals) - values) > _EXACT for decimals in range(7)]
    return np.asarray(np.sum(longer, axis=0))


@dataclass(frozen=True, eq=False)
class Graded:
    """Pair k is the name ``owners[k]`` with the grade ``chain[places[k]]``. Both ascend."""

    plain: Labels
    chain: Floats
    owners: Int32s
    places: Int32s
    is_crisp: bool = False

    @classmethod
    def of(cls, plain: Labels, chain: Floats, lines: Int64s | None) -> "Graded":
        """Each name with all grades above 0, or with 1 and those in its line of the table."""
        require_room(plain.size, len(chain), "Round the degrees.")
        used = np.full((plain.size, len(chain)), lines is None)
        if lines is not None:
            np.put_along_axis(used, lines, True, axis=1)
        used[:, 0], used[:, -1] = False, True
        owners, places = np.nonzero(used)
        return cls(plain, chain, owners.astype(np.int32), places.astype(np.int32))

    @classmethod
    def crisp(cls, plain: Labels, chain: Floats) -> "Graded":
        """Each name with the grade 1 alone."""
        owners = np.arange(plain.size, dtype=np.int32)
        return cls(plain, chain, owners, np.full(plain.size, len(chain) - 1, np.int32), True)

    @cached_property
    def labels(self) -> Labels:
        """Names like ``sweet≥0.5``. Their origins let a diagram leave out the lower grades."""
        if self.is_crisp:
            return self.plain
        bounds = [Bound(grade, grade_text(grade), True) for grade in self.chain.tolist()]
        pairs = list(zip(self.plain.of(self.owners), self.places.tolist(), strict=True))
        names = [f"{name}≥{bounds[place].text}" for name, place in pairs]

        def origins() -> list[Origin]:
            return [Origin("", name, "range", low=bounds[place]) for name, place in pairs]

        return Labels(self.plain.kind, len(names), names, origins)

    @cached_property
    def steps(self) -> Floats:
        """What each pair adds to its name's degree."""
        grades = self.chain[self.places]
        return np.where(self._ranks > 0, np.diff(grades, prepend=0), grades)

    @property
    def greatest_mean_step(self) -> float:
        """No fuzzy set has a greater sum of degrees for each of its pairs."""
        return float((self.chain[self.places] / (self._ranks + 1)).max(initial=0)) or 1.0

    @property
    def _ranks(self) -> Int64s:
        return np.arange(len(self.owners)) - np.searchsorted(self.owners, self.owners)

    def named(self, sets: Sets) -> NamedSets:
        """Each set with only the greatest grade of each name."""
        return NamedSets(self.labels, strongest(sets, self.owners))

    def decoded(self, sets: Sets) -> list[dict[str, float]]:
        sets = strongest(sets, self.owners)
        names = self.plain.of(self.owners[sets.members])
        grades, ends = self.chain[self.places[sets.members]].tolist(), sets.offsets.tolist()
        spans = map(slice, ends, ends[1:])
        return [dict(zip(names[span], grades[span], strict=True)) for span in spans]

    def degrees(self, places: Int64s) -> dict[str, float]:
        """The fuzzy set in which each name has the grade at its place."""
        names, grades = self.plain.of(np.flatnonzero(places)), self.chain[places[places > 0]]
        return dict(zip(names, grades.tolist(), strict=True))


def places_of(given: Degrees, plain: Labels, chain: Floats) -> Int64s:
    """For each name, the place in the chain of its degree in a user's fuzzy set."""
    places = np.zeros(plain.size, np.int64)
    if not hasattr(given, "items"):
        places[plain.locate(given)] = len(chain) - 1
        return places
    for name, degree in given.items():
        value = np.array([fraction(f"the degree of {name!r}", degree)])
        if (place := places_in(chain, value)[0]) < 0:
            grades = shortened(list(map(grade_text, chain.tolist())))
            raise InputError(f"the degree {degree} of {name!r} is none of the grades {grades}")
        places[plain.locate([name])] = place
    return places

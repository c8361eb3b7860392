"""Scales for ordered values: numbers, dates, durations and ranked categories."""

import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from inspect import cleandoc
from itertools import chain
from typing import Any

import numpy as np

from fcakit.core.errors import InputError
from fcakit.core.inputs.text import PLAIN, fold
from fcakit.core.origins import Bound, Origin
from fcakit.core.support.display import plural
from fcakit.scaling.cuts import bin_cuts, round_cuts
from fcakit.scaling.scales import Scale, States
from fcakit.scaling.spellings import Spellings, quantity_spellings, spelled, value_spellings
from fcakit.scaling.values import positions, texts_of, unmatched, warn_of_strays
from fcakit.tables.cells.dates import parse_date
from fcakit.tables.cells.durations import parse_duration
from fcakit.tables.column import Column, Notation, Quantities
from fcakit.tables.guess.answers import answer_ranks
from fcakit.tables.parsing import DURATIONS

QUARTILES = 4
MAX_PARTS = 1000
EACH_VALUE = 12  # up to this many values, each is a threshold

Span = tuple[int | None, int | None]  # from one cut up to before another; None is an open end

_PARAMETERS = """
    :param at: the thresholds, as numbers, dates or durations like ``"1 h 30 min"``; or all
        categories, from lowest to highest.
    :param parts: without `at`, cut the column into about this many parts of equal size. By
        default a column with up to 12 values is cut at each of them, and others into quarters.
    :param besides: categories outside the order, such as "Don't know". Each is an attribute.
    :param notation: how the column writes its numbers and dates. Fitting finds it.
"""


@dataclass(frozen=True)
class Thresholds(Scale):
    """Each attribute is an interval between thresholds."""

    at: Sequence[Any] | None = None
    parts: int | None = None
    besides: Sequence[str] = field(default=(), repr=False, kw_only=True)
    notation: Notation = field(default=Notation(), repr=False, kw_only=True)

    def __init_subclass__(cls) -> None:
        # The four public scales share their parameters, and each one's help lists them.
        cls.__doc__ = cleandoc(cls.__doc__ or "").replace(
            ">>>", cleandoc(_PARAMETERS) + "\n\n>>>", 1
        )

    def __post_init__(self) -> None:
        object.__setattr__(self, "notation", Notation(*self.notation).checked())
        object.__setattr__(self, "besides", texts_of(self.besides))
        if self.parts is not None:
            if self.parts not in range(2, MAX_PARTS + 1):
                raise InputError(
                    f"a column is cut into 2 to {MAX_PARTS:,} parts, not {self.parts!r}"
                )
            object.__setattr__(self, "parts", int(self.parts))
        if self.at is not None:
            at = texts_of(self.at)
            if values := _quantities(at, self.notation):
                at = tuple(text for _, text in sorted(dict(zip(values, at, strict=True)).items()))
            if self.besides and (values or set(at) & set(self.besides)):
                raise InputError("besides takes categories other than the ordered ones")
            object.__setattr__(self, "at", at)

    def _spans_of(self, cuts: int) -> list[Span]:
        raise NotImplementedError

    def _cut(self, column: Column, found: Quantities) -> list[float]:
        return round_cuts(column.ordered, self.parts or QUARTILES, found.kind)

    def _fit(self, column: Column) -> "Thresholds":
        found, besides = column.quantities, self.besides
        if self.at is not None:
            at = self._given_for(column)
        elif not column.levels and (ranks := answer_ranks(column))[0]:
            at, besides = ranks
        elif found:
            each = self.parts is None and len(column.distinct) <= EACH_VALUE
            cuts = column.distinct[1:].tolist() if each else self._cut(column, found)
            at = list(map(found.text, cuts))
        elif column.levels or not column.categories():
            at = column.levels
        else:
            raise column.refuse(
                column.categories()[0],
                "which is no number or date; list the values from lowest to highest, "
                f"as in {self.kind}:low,medium,high",
            )
        notation = found.notation if found else Notation()
        return replace(self, at=at, parts=None, besides=besides, notation=notation)

    def _given_for(self, column: Column) -> Sequence[str]:
        """The user's thresholds, if they suit the column. For dates, a year is its first day."""
        at, found = self.at or (), column.quantities
        if found and found.kind == "date":
            return [f"{cut}-01-01" if re.fullmatch(r"\d{4}", cut) else cut for cut in at]
        cause = ""
        if found and found.kind == "duration" and any(map(PLAIN.fullmatch, at)):
            cause = "so a threshold needs a unit, as in 5 min"
        elif found and at and not _quantities(at, found.notation):
            unknown = set(map(fold, at)).isdisjoint(map(fold, column.coded.texts))
            cause = f"so {at[0]!r} is no threshold for it" * unknown
        elif not found and self._values:
            cause = "which is no number or date"
        if cause and column.categories():
            raise column.refuse(column.categories()[0], cause)
        return at

    def attributes(self, name: str) -> list[str]:
        cuts = self._cuts
        intervals = [
            f"{name}≥{cuts[low or 0]}"
            if high is None
            else f"{'' if low is None else cuts[low] + '≤'}{name}<{cuts[high]}"
            for low, high in self._spans
        ]
        return intervals + [f"{name}={value}" for value in self.besides]

    def _apply(self, column: Column) -> States:
        """A row's state is the number of thresholds that it reaches. Other states come after."""
        at, absent = self.at or (), len(self._cuts) + 1
        if self._values:
            dates = not PLAIN.fullmatch(at[0])
            found = column.measure(dates, self.notation)
            if found.doubt:
                raise InputError(found.doubt)
            warn_of_strays(column, found.strays, f"no {found.kind}")
            codes = np.isnan(found.values) * np.min_scalar_type(absent).type(absent)
            for value in self._values:  # for a few thresholds, much faster than a binary search
                codes += found.values >= value
            codes = column.by_row(found, codes)
        else:
            texts, cells = column.coded
            ranks = positions(texts, [*at, *self.besides])
            warn_of_strays(column, unmatched(texts, ranks), "not in its scale")
            states_of = [*range(len(at)), *range(absent + 1, absent + 1 + len(self.besides))]
            by_text = [absent if k is None else states_of[k] for k in ranks]
            codes = np.array(by_text, np.int32)[cells]
        spans = [(-1 if a is None else a, absent if b is None else b) for a, b in self._spans]
        states = [[m for m, (a, b) in enumerate(spans) if a < k <= b] for k in range(absent)]
        return States(codes, [*states, [], *([len(spans) + k] for k in range(len(self.besides)))])

    def _spellings(self, column: Column) -> Spellings:
        if self._values is None or self.besides:
            return value_spellings(column, [*(self.at or ()), *self.besides])
        return quantity_spellings(column)

    def _origins(self, name: str, seen: Spellings) -> list[Origin]:
        at, cuts, names = self.at or (), self._cuts, iter(self.attributes(name))
        places = self._values or range(1, len(at))  # of each cut among the quantities or the ranks
        categories = [] if self._values else spelled([*at, *self.besides], seen)
        origins = []
        for low, high in self._spans:
            first, last = 0 if low is None else low + 1, len(at) if high is None else high + 1
            within = categories[first:last]
            origin = seen.origin(
                next(names),
                name,
                chain.from_iterable(within),
                comparison="range" if self._values else "=",
                shown=within[0][0] if len(within) == 1 else "",
                low=None if low is None else Bound(places[low], cuts[low], True),
                high=None if high is None else Bound(places[high], cuts[high], False),
            )
            origins.append(origin)
        others = categories[len(at) :]
        return origins + [seen.origin(next(names), name, texts, shown=texts[0]) for texts in others]

    @cached_property
    def _values(self) -> list[float] | None:
        return _quantities(self.at or (), self.notation)

    @property
    def _cuts(self) -> Sequence[str]:
        return (self.at or ())[0 if self._values else 1 :]

    @property
    def _spans(self) -> list[Span]:
        return self._spans_of(len(self._cuts)) if self._cuts else []


def _quantities(texts: Sequence[str], notation: Notation) -> list[float] | None:
    """The thresholds as quantities, or None if they are categories."""
    if all(map(PLAIN.fullmatch, texts)):
        return list(map(float, texts))
    if notation.dates == DURATIONS:
        times = list(map(parse_duration, texts))
    else:
        times = [d[0] if d and d[0] == d[1] else None for d in map(parse_date, texts)]
    return None if None in times else [time or 0.0 for time in times]


class Ordinal(Thresholds):
    """An attribute for reaching each threshold, so that each implies those before it.

    >>> fcakit.scale({"age": [9, 30, 70]}, {"age": fcakit.Ordinal([18, 65])}).attributes
    ('age≥18', 'age≥65')
    """

    kind = "ordinal"

    def _spans_of(self, cuts: int) -> list[Span]:
        return [(k, None) for k in range(cuts)]


class Interordinal(Thresholds):
    """An attribute for each side of each threshold, so that the concepts are intervals.

    >>> fcakit.scale({"age": [9, 30, 70]}, {"age": fcakit.Interordinal([18, 65])}).attributes
    ('age<18', 'age<65', 'age≥18', 'age≥65')
    """

    kind = "interordinal"

    def _spans_of(self, cuts: int) -> list[Span]:
        return [(None, k) for k in range(cuts)] + [(k, None) for k in range(cuts)]


class Biordinal(Thresholds):
    """Attributes for the two extremes: the lower thresholds look down, and the upper ones up.

    >>> fcakit.scale({"age": [9, 30, 70]}, {"age": fcakit.Biordinal([18, 65])}).attributes
    ('age<18', 'age≥65')
    """

    kind = "biordinal"

    def _spans_of(self, cuts: int) -> list[Span]:
        lower: list[Span] = [(None, k) for k in range((cuts + 1) // 2)]
        return lower + [(k, None) for k in range(cuts // 2, cuts)]


class Bins(Thresholds):
    """An attribute for each stretch between thresholds, so that a row has exactly one.

    >>> fcakit.scale({"age": [9, 30, 70]}, {"age": fcakit.Bins([18, 65])}).attributes
    ('age<18', '18≤age<65', 'age≥65')
    """

    kind = "bins"

    def _spans_of(self, cuts: int) -> list[Span]:
        return list(zip([None, *range(cuts)], [*range(cuts), None], strict=True))

    def _cut(self, column: Column, found: Quantities) -> list[float]:
        cuts = bin_cuts(column.ordered, self.parts or QUARTILES, found.kind)
        if self.parts and len(cuts) + 1 < self.parts:
            values = plural(len(column.distinct), "value")
            message = f"column {column.name!r} has only {values}, too few for {self.parts} bins"
            warnings.warn(message, stacklevel=2)
        return cuts

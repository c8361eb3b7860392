"""One column of a many-valued table, and the ways to read its cells."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial, reduce
from itertools import compress, count
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fcakit.compiled.types import Flags, Floats, Indices
from fcakit.core.errors import InputError
from fcakit.core.inputs.text import fold, number_text
from fcakit.tables.cells.booleans import MARKS
from fcakit.tables.cells.dates import date_text, parse_date
from fcakit.tables.cells.durations import duration_text, parse_duration
from fcakit.tables.cells.numbers import parse_number
from fcakit.tables.cells.text import ERRORS, MISSING
from fcakit.tables.guess.headings import says_date
from fcakit.tables.parsing import (
    DURATIONS,
    TRIAL,
    mostly,
    parse_dates,
    parse_durations,
    parse_numbers,
)

QuantityKind = Literal["number", "date", "duration"]


_SERIALS = 10_000, 60_000  # a spreadsheet's numbers for the days from 1927 to 2064
_SLAB = 1 << 16  # rows
_MAX_MARKS = 16  # spellings of yes, no and nothing in one column
_SAMPLE = 25_000  # rows that show a column's quantiles, to within a percent
VARIED = 100  # a sample with fewer values could miss one that matters


class Coded(NamedTuple):
    """The distinct cells, and for each row the position of its cell among them."""

    texts: Sequence[str]
    codes: Indices  # perhaps of a single byte, so widen them before arithmetic

    @classmethod
    def of(cls, cells: Sequence[str]) -> "Coded":
        places: dict[str, int] = defaultdict(count().__next__)  # a new text gets the next number
        codes = np.fromiter(map(places.__getitem__, cells), np.int32, len(cells))
        return cls(list(places), codes)

    def take(self, rows: Indices | slice = slice(None)) -> "Coded":
        """These rows, with only the texts that they hold."""
        codes = self.codes[rows]
        for some in codes[:_SLAB], codes:  # mostly the first rows hold them all
            if (used := _counts(some, len(self.texts)) > 0).all():
                return Coded(self.texts, codes)
        texts = list(compress(self.texts, used.tolist()))
        return Coded(texts, (np.cumsum(used) - 1).astype(codes.dtype)[codes])


class Notation(NamedTuple):
    """How to read 1,234 and 01/02/2024, where the column itself does not tell."""

    decimal: str | None = None
    dates: str | None = None

    def checked(self) -> "Notation":
        orders = None, "day-first", "month-first", DURATIONS
        if self.decimal not in (None, ".", ",") or self.dates not in orders:
            raise InputError(f"there is no notation {tuple(self)!r}")
        return self


class Quantities(NamedTuple):
    """Numbers, or times in seconds, or NaN: one for each row if typed, or else for each text."""

    values: Floats
    dates: bool = False  # or durations, if the notation says so
    notation: Notation = Notation()
    strays: Sequence[int] = ()  # the texts that are neither a quantity nor missing
    doubt: str = ""  # why the values cannot be trusted

    @property
    def kind(self) -> QuantityKind:
        if self.dates:
            return "duration" if self.notation.dates == DURATIONS else "date"
        return "number"

    def text(self, value: float) -> str:
        """One such quantity as a threshold spells it."""
        spell = {"number": number_text, "date": date_text, "duration": duration_text}[self.kind]
        return spell(value)


@dataclass(eq=False)
class Column:
    """Cells as text, as quantities, or both. A million numbers are spelled only on demand."""

    name: str
    size: int
    spell: Callable[[], Coded] = field(repr=False)
    typed: Quantities | None = field(default=None, repr=False)
    levels: Sequence[str] = ()  # the categories, if the source puts them in order
    notation: Notation = field(default_factory=Notation)
    lines: Indices | None = field(default=None, repr=False)  # where each row is in its file
    unit: str = "row"
    declared: Literal["text", "boolean"] | None = None  # the type that a frame gives the cells

    @classmethod
    def of(cls, name: str, cells: Sequence[str] | Coded, **others: Any) -> "Column":
        coded = cells if isinstance(cells, Coded) else Coded.of(cells)
        return cls(name, len(coded.codes), lambda: coded, **others)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"spell": partial(Coded, *self.coded)}  # a closure does not pickle

    def take(self, rows: Indices) -> "Column":
        return replace(
            self,
            size=len(rows),
            spell=lambda: self.coded.take(rows),
            typed=self.typed and self.typed._replace(values=self.typed.values[rows]),
            lines=rows + 1 if self.lines is None else self.lines[rows],
        )

    @cached_property
    def coded(self) -> Coded:
        return self.spell()

    @property
    def cells(self) -> list[str]:
        texts, codes = self.coded
        if len(texts) == len(codes) and np.all(codes[1:] > codes[:-1]):  # as names are
            return list(texts)
        return list(map(list(texts).__getitem__, codes.tolist()))

    @cached_property
    def counts(self) -> NDArray[np.intp]:
        """How many rows hold each text."""
        return _counts(self.coded.codes, len(self.coded.texts))

    @cached_property
    def filled(self) -> Flags:
        if self.typed:
            return ~np.isnan(self.typed.values)
        texts, codes = self.coded
        return np.not_equal(codes, texts.index("") if "" in texts else -1)

    @cached_property
    def filled_count(self) -> int:
        return (
            int(np.count_nonzero(self.filled))
            if self.typed or "" in self.coded.texts
            else self.size
        )

    @cached_property
    def variety(self) -> int:
        """The number of distinct values."""
        if self.typed:
            values = self.typed.values
            ascending = np.all(values[1:] > values[:-1])
            return self.size if ascending else len(_distinct(_sorted(values)))
        return len(self.coded.texts) - ("" in self.coded.texts)

    @cached_property
    def marks(self) -> frozenset[str] | None:
        """The folded values, if each could mean yes, no or nothing."""
        if len(self.distinct) > 2 if self.typed else self.variety > _MAX_MARKS:
            return None
        values = frozenset(map(fold, self.coded.texts))
        return values if values <= MARKS else None

    @cached_property
    def quantities(self) -> Quantities | None:
        """The numbers or dates, if most cells hold one."""
        found = self.typed
        if not found:
            parsers = parse_number, parse_date, parse_duration
            if not (parse := next((p for p in parsers if mostly(p, self.coded.texts)), None)):
                return None
            found = self._measure(parse is not parse_number, Notation())
        if not found.dates and self._holds_serial_days(found):
            days = self._measure(True, Notation())
            return days if len(days.strays) <= len(found.strays) else found
        return found

    def _holds_serial_days(self, found: Quantities) -> bool:
        """Whether the numbers may be a spreadsheet's dates that have lost their format."""
        strays = (self.coded.texts[k] for k in found.strays[:TRIAL])
        dated = says_date(self.name) or any(map(parse_date, strays))
        days = _sorted(found.values) if dated else np.empty(0)
        return bool(len(days) and _SERIALS[0] <= days[0] and days[-1] < _SERIALS[1])

    @cached_property
    def ordered(self) -> Floats:
        """The finite quantities, ascending. Of a long and varied column, a sample."""
        found = self.quantities
        if found is None:
            return np.empty(0)
        if len(rows := sampled_rows(self.size)):
            sample = _sorted(found.values[rows if found is self.typed else self.coded.codes[rows]])
            if representative(sample):
                return sample
        if found is self.typed:
            return _sorted(found.values)
        order = np.argsort(found.values)
        order = order[np.isfinite(found.values[order])]
        return np.repeat(found.values[order], self.counts[order])

    @cached_property
    def distinct(self) -> Floats:
        return _distinct(self.ordered)

    @cached_property
    def whole(self) -> bool:
        """Whether the cells are whole numbers."""
        found = self.quantities
        numbers = found and not found.dates and not found.strays
        return bool(numbers and np.all(self.distinct == np.rint(self.distinct)))

    def holds_whole(self, low: float, high: float, values: int = 1) -> bool:
        """Whether the cells are whole numbers in this range, of at least so many values."""
        varied = self.whole and len(self.distinct) >= values
        return varied and bool(low <= self.distinct[0] and self.distinct[-1] <= high)

    def measure(self, dates: bool, usual: Notation) -> Quantities:
        """The cells as dates or as numbers. `usual` settles what nothing else does."""
        if self.typed and self.typed.dates == dates:
            return self.typed
        found = self.quantities
        if found and found.dates == dates and found.notation == usual:
            return found
        return self._measure(dates, usual)

    def _measure(self, dates: bool, usual: Notation) -> Quantities:
        texts = list(self.coded.texts)
        if dates:
            order = self.notation.dates or usual.dates
            values, way, doubtful = parse_durations(texts, usual.dates) or parse_dates(texts, order)
            fix = "could start with the day or the month; give --dates day-first or month-first"
        else:
            values, way, doubtful = parse_numbers(texts, self.notation.decimal or usual.decimal)
            fix = "could hold thousands or decimals; give --decimal point or comma"
        array = np.array(values, np.float64)
        absent = np.flatnonzero(np.isnan(array)).tolist()
        strays = [k for k in absent if fold(texts[k]) not in MISSING]
        doubt = "" if doubtful is None else f"{self.cite(doubtful)}, which {fix}"
        notation = Notation(dates=way) if dates else Notation(decimal=way)
        return Quantities(array, dates, notation, strays, doubt)

    def by_row(self, found: Quantities, values: NDArray[Any]) -> NDArray[Any]:
        """Spread over the rows what has been computed for each of the quantities."""
        return values if found is self.typed else values.take(self.coded.codes)

    def cite(self, text: int) -> str:
        """Where a text first occurs, for a message."""
        row = int(np.argmax(self.coded.codes == text))
        line = row + 1 if self.lines is None else self.lines[row]
        return f"{self.unit} {line}: column {self.name!r} holds {self.coded.texts[text][:60]!r}"

    def refuse(self, text: int, cause: str) -> InputError:
        return InputError(f"{self.cite(text)}, {cause}")

    def categories(self) -> list[int]:
        """The texts that are values, commonest first."""
        numeric = self.quantities is not None and not self.quantities.strays
        absent = MISSING if numeric else ERRORS
        order, texts = np.argsort(-self.counts, kind="stable").tolist(), list(self.coded.texts)
        return [k for k in order if fold(texts[k]) not in absent]


def sampled_rows(size: int) -> Indices:
    """The rows that a long column takes its quantiles from. A short one has none."""
    if size <= 4 * _SAMPLE:
        return np.empty(0, np.int64)
    return np.random.default_rng(0).integers(size, size=_SAMPLE)


def representative(sample: Floats) -> bool:
    """Whether the ascending values of those rows are many and varied enough to stand for all."""
    return len(_distinct(sample)) > VARIED and len(sample) > _SAMPLE // 4


def _counts(codes: Indices, texts: int) -> NDArray[np.intp]:
    """In slabs, since `bincount` makes a copy with eight bytes for each code."""
    slabs = np.array_split(codes, 1 + len(codes) // max(_SLAB, texts))
    return reduce(np.add, (np.bincount(slab, minlength=texts) for slab in slabs))


def _sorted(values: Floats) -> Floats:
    return np.sort(values[np.isfinite(values)])


def _distinct(ordered: Floats) -> Floats:
    return np.append(ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]])

"""Columns that are too long to hold, as their distinct cells with the number of rows for each.

Fitting a scale asks a column only for what these can answer, and gets the same answers.
"""

from dataclasses import dataclass, field, fields, replace
from functools import cached_property, partial
from hashlib import blake2b
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from fcakit.compiled.types import Floats, Indices, Int64s
from fcakit.core.sets import offsets_of
from fcakit.tables.column import VARIED, Coded, Column, representative

MAX_VALUES = 20_000  # a column with more is known by a sketch and a sample
_SKETCHED = 1 << 14  # hashes, which give the number of values to within a percent
_GLANCE = 4096  # rows


@dataclass(eq=False)
class Tally(Column):
    """A column in which row ``i`` stands for ``weights[i]`` rows, and ``size`` for all of them."""

    weights: Int64s = field(default_factory=lambda: np.empty(0, np.int64), repr=False)
    sample: Column | None = None
    """The rows that `sampled_rows` names, where the quantiles are taken from those."""

    @classmethod
    def weighing(cls, column: Column, weights: Int64s) -> Self:
        """The distinct cells of a column whose rows have these weights, in order of appearance."""
        texts, codes = column.coded
        firsts = np.full(len(texts), len(codes))
        np.minimum.at(firsts, codes, np.arange(len(codes)))
        totals = np.bincount(codes, weights, len(texts)).astype(np.int64)
        firsts = np.sort(firsts[totals > 0])
        return cls._of(column.take(firsts), int(totals.sum()), totals[codes[firsts]])

    @classmethod
    def _of(cls, rows: Column, size: int, weights: Int64s) -> Self:
        return cls(**_cells_of(rows), size=size, weights=weights)

    @cached_property
    def counts(self) -> NDArray[np.intp]:
        texts, codes = self.coded
        return np.bincount(codes, self.weights, len(texts)).astype(np.intp)

    @cached_property
    def filled_count(self) -> int:
        return int(self.weights[self.filled].sum())

    @cached_property
    def variety(self) -> int:
        return self.rows.variety

    @cached_property
    def rows(self) -> Column:
        """The same cells without their weights."""
        return Column(**_cells_of(self), size=len(self.weights))

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in super().__getstate__().items() if name != "rows"}

    @cached_property
    def ordered(self) -> Any:
        if (found := self.quantities) is None:
            return np.empty(0)
        if self.sample and representative(sample := self._sampled()):
            return sample
        values = self.by_row(found, found.values)
        order = np.argsort(values)
        order = order[np.isfinite(values[order])]
        return _Runs(values[order], offsets_of(self.weights[order]))

    @cached_property
    def distinct(self) -> Floats:
        return np.unique(getattr(self.ordered, "values", self.ordered))

    def cite(self, text: int) -> str:
        return f"column {self.name!r} holds {self.coded.texts[text][:60]!r}"

    @property
    def needs_sample(self) -> bool:
        return self.quantities is not None and self.variety > VARIED

    def sampled(self, sample: Column | None) -> "Tally":
        return replace(self, sample=sample)

    def _sampled(self) -> Floats:
        assert self.sample and self.quantities
        found = self.sample.measure(self.quantities.dates, self.quantities.notation)
        values = self.sample.by_row(found, found.values)
        return np.sort(values[np.isfinite(values)])


@dataclass(frozen=True)
class _Runs:
    """Stands in for an ascending array in which ``values[k]`` runs from ``starts[k]`` on."""

    values: Floats
    starts: Int64s

    def __len__(self) -> int:
        return int(self.starts[-1])

    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            first, last, _ = index.indices(len(self))
            return _Runs(self.values, np.clip(self.starts, first, last) - first)
        return self.values[np.searchsorted(self.starts, range(len(self))[index], "right") - 1]

    def searchsorted(self, wanted: Any, side: Literal["left", "right"], sorter: None) -> Any:
        """``np.searchsorted`` calls this."""
        return self.starts[np.searchsorted(self.values, wanted, side)]


class Sketch(NamedTuple):
    """What is kept of a column with too many values to tally: the least of their hashes."""

    name: str
    size: int
    filled: int
    hashes: NDArray[np.uint64]
    counts: Int64s
    """The number of rows for each hash."""
    extremes: Floats
    """The least and the greatest quantity, if the column is typed."""

    @property
    def needs_sample(self) -> bool:
        return True

    @classmethod
    def of(cls, column: "Column | Sketch") -> "Sketch":
        if isinstance(column, Sketch):
            return column
        weights = column.weights if isinstance(column, Tally) else np.ones(column.size, np.int64)
        filled = np.flatnonzero(column.filled)
        if column.typed:
            values = column.typed.values[filled]
            hashes = _mixed(values.view(np.uint64))
        else:
            values, (texts, codes) = np.empty(0), column.coded
            digests = (blake2b(t.encode(errors="replace"), digest_size=8).digest() for t in texts)
            hashes = np.frombuffer(b"".join(digests), np.uint64)[codes[filled]]
        facts = column.name, column.size, int(weights[filled].sum())
        return cls(*facts, *_least(hashes, weights[filled]), _extremes(values))

    def joined(self, other: "Sketch") -> "Sketch":
        hashes, counts = np.append(self.hashes, other.hashes), np.append(self.counts, other.counts)
        extremes = np.append(self.extremes, other.extremes)
        facts = self.name, self.size + other.size, self.filled + other.filled
        return Sketch(*facts, *_least(hashes, counts), _extremes(extremes))

    @property
    def variety(self) -> int:
        """An estimate, which equals the filled cells if no value is seen to repeat."""
        if len(self.hashes) < _SKETCHED:
            return len(self.hashes)
        estimate = round(_SKETCHED * 2.0**64 / float(self.hashes[-1]))
        if self.counts.max() == 1 and estimate > 0.95 * self.filled:
            return self.filled
        return min(estimate, self.filled - 1)

    def stand_in(self, sample: Column) -> Tally | None:
        """The column as far as a sample shows it, or None if its quantiles need every value."""
        rows = sample
        if sample.typed and len(self.extremes):
            values = np.append(sample.typed.values, self.extremes)
            ends = Column.of("", [*sample.cells, *map(sample.typed.text, self.extremes.tolist())])
            typed = sample.typed._replace(values=values)
            rows = replace(sample, size=len(values), spell=ends.spell, typed=typed, lines=None)
        column = Tally._of(rows, self.size, np.full(rows.size, max(2, self.size // sample.size)))
        column.sample, column.variety = sample, self.variety
        column.filled_count = self.filled
        return None if isinstance(column.ordered, _Runs) else column


def summary_of(column: Column, whole: bool) -> Tally | Sketch:
    """A tally, unless that would be long and the ``whole`` of it is not needed."""
    if not whole:
        # Few numbers are quicker to code than to sort, and many are slow to spell.
        plain = not column.typed or 4 * len(np.unique(column.typed.values[:_GLANCE])) < _GLANCE
        if (len(column.coded.texts) if plain else column.variety) > MAX_VALUES:
            return Sketch.of(column)
    return Tally.weighing(column, np.broadcast_to(np.int64(1), column.size))


def _cells_of(column: Column) -> dict[str, Any]:
    """A column's fields but its size, with no reference to a longer one that it came from."""
    kept = {f.name: getattr(column, f.name) for f in fields(Column) if f.name != "size"}
    return kept | {"spell": partial(Coded, *column.coded)}


def _mixed(words: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """Different words stay different, and spread evenly."""
    for _ in range(3):
        words = (words ^ (words >> np.uint64(32))) * np.uint64(0x9E3779B97F4A7C15)
    return words


def _least(hashes: NDArray[np.uint64], weights: Indices) -> tuple[NDArray[np.uint64], Int64s]:
    least = np.unique(hashes, return_counts=True)[0][:_SKETCHED]  # with counts, it sorts: faster
    kept = np.flatnonzero(hashes <= least.max(initial=0))
    counts = np.bincount(np.searchsorted(least, hashes[kept]), weights[kept], len(least))
    return least, counts.astype(np.int64)


def _extremes(values: Floats) -> Floats:
    finite = values[np.isfinite(values)]
    return np.array([finite.min(), finite.max()]) if len(finite) else finite

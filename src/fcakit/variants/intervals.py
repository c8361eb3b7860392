"""Interval pattern structures (Kaytoue et al. 2011), as an interordinal scale at every value."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from fcakit.compiled.types import Int64s
from fcakit.core.concepts import Concepts
from fcakit.core.context import Context
from fcakit.core.errors import InputError
from fcakit.core.labels import Labels
from fcakit.core.results import Field, NamedSets
from fcakit.core.sets import Sets, offsets_of
from fcakit.core.support.display import plural, shortened
from fcakit.mining.encoded import options_of
from fcakit.mining.options import Options
from fcakit.mining.run import Run
from fcakit.order.measures.ranking import Ranking
from fcakit.order.measures.top import top
from fcakit.scaling.fitted import Scales, Scaling, specs_of
from fcakit.tables.guess.columns import headed_codes, is_quantity
from fcakit.tables.table import Table
from fcakit.variants.axes import Axis
from fcakit.variants.decoding import (
    DecodingJob,
    OneEncoding,
    Recoded,
    require_room,
    strongest,
    table_in,
)


@dataclass(frozen=True, repr=False)
class IntervalConcept:
    """Some rows and the smallest box around them, which holds no other row.

    It comes from `mine` and the like, and is not made by hand. It unpacks as ``extent, intent``.

    >>> trees = fcakit.IntervalContext({"age": [30, 90, 700], "height": [12, 25, 18]})
    >>> concept = next(c for c in fcakit.mine(trees) if c.extent == ("1", "2"))
    >>> concept.intent, concept.box
    (('age≥90', 'height≥18'), {'age': (90.0, 700.0), 'height': (18.0, 25.0)})
    """

    intent: tuple[str, ...]
    """A condition for each column that the box bounds, and each category that its rows share."""
    support: int
    """The number of its rows."""
    _found: "IntervalConcepts" = field(compare=False)
    _index: int = field(compare=False)

    @property
    def extent(self) -> tuple[str, ...]:
        """The names of its rows."""
        return self._found._crisp.context._object_labels.of(self._rows())

    @property
    def box(self) -> dict[str, tuple[float, float]]:
        """The least and greatest value in each bounded column. Times are in seconds."""
        rows, box = self._rows(), {}
        for axis in self._found.context._axes:
            low, high = float(axis.cells[rows].min()), float(axis.cells[rows].max())
            whole = axis.skipped and (low, high) == (axis.values[0], axis.values[-1])
            if not whole and not np.isnan(low):
                box[axis.name] = low, high
        return box

    def _rows(self) -> Any:
        return self._found._crisp[[self._index]]._extent_sets()[0]

    def __iter__(self) -> Iterator[tuple[str, ...]]:
        return iter((self.extent, self.intent))

    def __repr__(self) -> str:
        return f"IntervalConcept(extent={shortened(self.extent)}, intent={shortened(self.intent)})"


class IntervalConcepts(Recoded[IntervalConcept]):
    """A sequence of `IntervalConcept`, from `mine` or `IntervalContext.top`; not made by hand.

    It slices like `Concepts`, has `to_frame`, and goes to `write_concepts`.

    >>> fcakit.mine(fcakit.IntervalContext({"age": [30, 90, 700]}), min_support=3)
    1 concept
       support  intent  extent
    0        3  {}      {0, 1, 2}
    """

    context: "IntervalContext"
    """The context that was mined."""

    @property
    def supports(self) -> Int64s:
        """The number of rows of each concept."""
        return self._crisp.supports

    @property
    def values(self) -> Any:
        """The measure of each concept if they are ranked, and otherwise None."""
        return self._crisp.values if isinstance(self._crisp, Ranking) else None

    def _readable(self) -> "IntervalConcepts":
        """The same, with a measure that is spelled for people."""
        ranked = isinstance(self._crisp, Ranking) and self._crisp._readable()
        return IntervalConcepts(self.context, ranked) if ranked else self

    def _records(self) -> Iterator[IntervalConcept]:
        labels, sets = self.context._boxes(self._crisp._intent_sets())
        pairs = enumerate(zip(labels.of_each(sets), self.supports.tolist(), strict=True))
        return (IntervalConcept(intent, support, self, k) for k, (intent, support) in pairs)

    def _fields(self, extents: bool) -> dict[str, Field]:
        fields = self._crisp._fields(extents)
        intents = fields["intent"]
        assert isinstance(intents, NamedSets)
        return fields | {"intent": self.context._boxes(intents.sets)}


class IntervalContext(OneEncoding[IntervalConcepts]):
    """A table of numbers, whose concepts are boxes. It needs no thresholds.

    `count`, `mine` and `stream` take it. A box has at least one row.

    :param table: a file, or a table in any form that `scale` takes. Numbers, dates and durations
        give intervals, unless they are headed as identifiers or codes. The other columns are
        scaled as usual. A box that holds a missing cell leaves its column unbounded.
    :param scales: another scale for any column, as in `scale`, such as ``{"year": "ignore"}``.

    >>> fcakit.count(fcakit.IntervalContext({"age": [30, 90, 700], "height": [12, 25, 18]}))
    7
    """

    _uses = "is ranked by its own top()"

    def __init__(self, table: Any, scales: Scales | None = None) -> None:
        table = table_in(table)
        specs = {n if n == "*" else table.column(n).name: s for n, s in specs_of(scales).items()}
        free = (c for c in table.columns if specs.get(c.name, specs.get("*", "auto")) == "auto")
        measured = [c for c in free if c.name and is_quantity(c) and not headed_codes(c)]
        self._axes = [Axis.of(column) for column in measured]
        others = _others(table, specs, [column.name for column in measured])
        self._categories = others._attribute_labels
        sizes = np.array([axis.bounds for axis in self._axes], np.int64).repeat(2)
        self._starts = offsets_of(sizes)
        width = int(self._starts[-1]) + others.shape[1]
        require_room(len(table), width, "Round the numbers, or take a sample of the rows.")
        lengths = np.r_[sizes, np.ones(others.shape[1], np.int64)]
        self._chains = np.arange(len(lengths), dtype=np.int32).repeat(lengths)
        crosses = np.hstack([*(axis.crosses() for axis in self._axes), others.to_numpy()])
        self._crisp = Context(Sets.from_dense(crosses), others._object_labels)

    @property
    def objects(self) -> tuple[str, ...]:
        """The names of the rows."""
        return self._crisp.objects

    @property
    def columns(self) -> tuple[str, ...]:
        """The columns that give intervals."""
        return tuple(axis.name for axis in self._axes)

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of rows, and of columns that give intervals."""
        return self._crisp.shape[0], len(self._axes)

    def top(
        self, n: int = 20, by: str = "stability", min_support: int = 0, **options: Any
    ) -> IntervalConcepts:
        """The best boxes by a measure, as `top` finds them.

        :param n: how many to give, at most.
        :param by: ``"stability"``, ``"log-stability"``, ``"delta-stability"`` or ``"support"``.
        :param min_support: consider boxes with at least this many rows; by default two, since
            a single row is no range, and often more stable than any.
        :param options: the other arguments of `top`.
        :return: the concepts, the best first, with their ``values``.

        >>> fcakit.IntervalContext({"age": [30, 30, 30, 90, 700]}).top(1)[0].intent
        ('age=30',)
        """
        if by in ("lift", "separation"):
            raise InputError(f"{by} counts attributes, and boxes have none; rank them by stability")
        least = Options.of("top", min_support=min_support, **options).support_among(self.shape[0])
        return self._decoded(top(self._crisp, n, by, least or 2, **options))

    def __repr__(self) -> str:
        rows, columns = plural(self.shape[0], "row"), plural(self.shape[1], "interval column")
        categories = plural(self._categories.size, "category", "categories")
        return f"<IntervalContext: {rows}, {columns}, {categories}>"

    def _job(self, caller: str, options: dict[str, Any]) -> DecodingJob:
        given = options_of(caller, options)
        run = Run.of(self._crisp, replace(given, min_support=given.min_support or 1))
        return DecodingJob(run, self._decoded)

    def _decoded(self, crisp: Concepts) -> IntervalConcepts:
        return IntervalConcepts(self, crisp)

    def _boxes(self, intents: Sets) -> NamedSets:
        """Intents with one condition for each column, named as they occur here."""
        tight, first = strongest(intents, self._chains), int(self._starts[-1])
        measured = tight.members < first
        members = tight.members[measured]
        chains = self._chains[members]
        # For each concept and chain, the number of values that it cuts off, or -1 for no bound.
        cuts = np.full((len(tight), 2 * len(self._axes)), -1, np.int64)
        cuts[tight.owners[measured], chains] = members - self._starts[chains]
        names: list[str] = []
        places = np.full((len(tight), len(self._axes)), -1, np.int64)
        for k, axis in enumerate(self._axes):
            bounded, count = cuts[:, 2 * k : 2 * k + 2].max(axis=1) >= 0, len(axis.values)
            lower, upper = (cuts[bounded, 2 * k : 2 * k + 2] + axis.skipped).T
            codes, which = np.unique(lower * count + count - 1 - upper, return_inverse=True)
            places[bounded, k] = len(names) + which
            names += (axis.condition(*divmod(code, count)) for code in codes.tolist())
        shared = tight.restrict(np.arange(first, tight.width))
        shared = self._categories.origins.abridged(shared)
        owners = np.r_[np.nonzero(places >= 0)[0], shared.owners]
        conditions = np.r_[places[places >= 0], shared.members + len(names)]
        names += self._categories.names
        sets = Sets.from_pairs(owners, conditions, len(tight), len(names))
        return NamedSets(Labels("condition", len(names), names), sets)


def _others(table: Table, specs: dict[Any, Any], measured: list[str]) -> Context:
    """The context of the columns that give no intervals, with the names of the rows."""
    rest = table.drop(*measured)
    specs = {name: spec for name, spec in specs.items() if name not in measured}
    scaling = Scaling.fit(rest, specs, booleans="dichotomic")
    if scaling.left_out:
        logging.getLogger("fcakit").info("left out %s; --scale keeps a column", scaling.left_out)
    return scaling.apply(rest)

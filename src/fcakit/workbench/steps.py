"""One concept of a lattice that is never built, and the ways on from it."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from fcakit.compiled.jit import kernel
from fcakit.compiled.types import Floats, Indices, Int32s, Int64s
from fcakit.core.context import Context
from fcakit.core.sets import Sets
from fcakit.diagram.labels.target import Target
from fcakit.order.covers.upper import some_upper_neighbours

NEIGHBOURS = 8  # the most on each side
# With more objects, the bottom gets no upper neighbours: they need every column as bits.
_FEW_OBJECTS = 10_000


class Neighbour(NamedTuple):
    intent: Int32s
    difference: Int32s
    """The attributes that it adds or drops."""
    support: int
    value: float
    """The target's rate or mean, or NaN."""


class Visit:
    """The concept that some attributes generate."""

    def __init__(self, context: Context, chosen: Indices, target: Target | None) -> None:
        self.context, self._values = context, target.values if target else np.empty(0)
        self.extent, rows = self._extent(chosen), context._rows
        self.counts = np.zeros(rows.width, np.int64)
        """For each attribute, the number of these objects that have it."""
        sums, unknown = np.zeros(rows.width), np.zeros(rows.width, np.int64)
        _tally(rows.offsets, rows.members, self.extent, self._values, self.counts, sums, unknown)
        known = (self.counts - unknown) * bool(target)
        self.values = sums / np.where(known, known, np.nan)
        """For each attribute, the target's rate or mean among those."""
        self.intent = np.flatnonzero(self.counts == len(self.extent)).astype(np.int32)
        self.value = self._mean(self.extent)

    @cached_property
    def narrowing(self) -> Indices:
        """The attributes that only some of the objects have, the commonest first."""
        some = np.flatnonzero((self.counts > 0) & (self.counts < len(self.extent)))
        return some[np.argsort(-self.counts[some], kind="stable")]

    @cached_property
    def below(self) -> list[Neighbour]:
        """The largest lower neighbours that have objects, and one more if there are more.

        An attribute leads to one unless it implies, among these objects, a commoner attribute.
        """
        found: list[Neighbour] = []
        seen = np.zeros(len(self.counts), np.bool_)
        for m in self.narrowing.tolist():
            if seen[m]:
                continue
            extent = self.context._extents(_one_set(self.context, [*self.intent, m]))
            intent = self.context._intents(extent)[0]
            added = np.setdiff1d(intent, self.intent)
            if np.all(self.counts[added] == self.counts[m]):
                seen[added] = True
                found.append(Neighbour(intent, added, int(self.counts[m]), self.values[m]))
                if len(found) > NEIGHBOURS:
                    break
        return found

    @cached_property
    def above(self) -> list[Neighbour]:
        """Some large upper neighbours, and one more if there are more."""
        if not len(self.extent) and self.context.shape[0] > _FEW_OBJECTS:
            return []
        found = []
        for intent in some_upper_neighbours(self.context._columns, self.intent, NEIGHBOURS + 1):
            extent, dropped = self._extent(intent), np.setdiff1d(self.intent, intent)
            found.append(Neighbour(intent, dropped, len(extent), self._mean(extent)))
        return sorted(found, key=lambda neighbour: -neighbour.support)

    def _extent(self, attributes: Indices) -> Int32s:
        return self.context._extents(_one_set(self.context, attributes))[0]

    def _mean(self, extent: Int32s) -> float:
        values = self._values[extent] if len(self._values) else self._values
        known = values[~np.isnan(values)]
        return float(known.mean()) if len(known) else np.nan


@kernel
def _tally(
    offsets: Int64s,
    members: Int32s,
    extent: Int32s,
    values: Floats,
    counts: Int64s,
    sums: Floats,
    unknown: Int64s,
) -> None:
    for g in extent:
        row, value = members[offsets[g] : offsets[g + 1]], values[g] if len(values) else 0.0
        for m in row:
            counts[m] += 1
        if np.isnan(value):
            for m in row:
                unknown[m] += 1
        elif value:
            for m in row:
                sums[m] += value


def _one_set(context: Context, attributes: Indices | list[int]) -> Sets:
    return Sets.from_lists([attributes], context.shape[1])


def short(context: Context, attributes: Indices) -> list[str]:
    """The names of some attributes, without the thresholds that others among them imply."""
    labels, sets = context._attribute_labels, _one_set(context, attributes)
    return list(labels.of((labels.origins.abridged(sets) if labels.scaled else sets)[0]))

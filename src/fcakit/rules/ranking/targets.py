"""The conclusions that a search goes through, and the attributes that may lead to each."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from fcakit.compiled.bits import pointer
from fcakit.compiled.jit import kernel
from fcakit.compiled.types import Indices, Int32s, Int64s
from fcakit.core.context import Context
from fcakit.core.inclusion import keys_of, random_codes
from fcakit.core.sets import Sets
from fcakit.rules.ranking.measures import RuleMeasure


class RuleQuestion(NamedTuple):
    """The arguments of `association_rules`, checked, with positions for attributes."""

    least: int
    confidence: Fraction
    lift: Fraction
    premise: Int32s
    conclusion: Int32s
    either: Int32s
    longest: int | None
    by: RuleMeasure | None
    top: int | None
    risk: float | None = None
    """If rules must be significant: the chance of finding any among independent attributes."""


class Targets:
    """The conclusion that is asked for, or else each attribute with all that equal it.

    Of equal attributes, the first may lead to the others. The converse, from the last, has a
    target of its own, and those come from `converse` on.
    """

    def __init__(self, context: Context, question: RuleQuestion) -> None:
        self._context, self._question, (height, width) = context, question, context.shape
        labels, self._frequencies = context._attribute_labels, context._columns.sizes
        self._groups = labels.origins.groups if labels.scaled else np.arange(width)
        keys = keys_of(context._columns, random_codes(height)) if question.by else np.arange(width)
        self._kinds = np.unique(keys, return_inverse=True)[1]  # equal attributes are of one kind
        if len(question.conclusion):
            sets = Sets.from_lists([question.conclusion.tolist()], width)
        else:
            free = np.setdiff1d(np.arange(width), question.premise)
            sets = Sets.from_pairs(self._kinds[free], free, width, width)
            sets = sets.take(np.flatnonzero(sets.sizes))
            sets = sets.take(np.argsort(sets.members[sets.offsets[:-1]]))
        supports = context._extents.sizes(sets)
        frequent = np.flatnonzero(supports >= question.least)
        self.converse = len(frequent)
        if not (len(question.conclusion) or len(question.premise)):
            frequent = np.append(frequent, frequent[sets.sizes[frequent] > 1])
        self.conclusions, self.supports = sets.take(frequent), supports[frequent]

    def confidence(self, target: int) -> float:
        """The least confidence that meets the least lift too."""
        base = Fraction(int(self.supports[target]), self._context.shape[0])
        return float(max(self._question.confidence, self._question.lift * base))

    def required(self, target: int) -> list[int]:
        """The attributes that every premise must hold."""
        either = set(self._question.either.tolist()) - set(self.conclusions[target].tolist())
        return sorted(either.union(self._question.premise.tolist()))

    def extent(self, target: int) -> Int32s:
        return self._context._extents(self.conclusions.take(np.array([target])))[0]

    def entries(self, target: int, least: int) -> Int64s:
        """A row of attribute, hits and misses for each: the required ones, then rarest first."""
        rows, hits = self._context._rows, np.zeros(self._context.shape[1], np.int64)
        _tally(rows.offsets, rows.members, self.extent(target), hits)
        own, required = self.conclusions[target], self.required(target)
        chosen: Indices = np.flatnonzero(hits >= least)
        if target >= self.converse:
            chosen, own = own[-1:], own[:1]
        elif not len(self._question.conclusion):
            own = own[-1:]
        chosen = chosen[~np.isin(self._groups[chosen], self._groups[own])]  # no truisms
        if not set(required) <= set(chosen.tolist()):
            return np.empty((0, 3), np.int64)
        chosen = np.setdiff1d(chosen, required)
        chosen = chosen[np.unique(self._kinds[chosen], return_index=True)[1]]
        chosen = np.append(np.array(required, np.int64), chosen[np.lexsort([chosen, hits[chosen]])])
        return np.column_stack([chosen, hits[chosen], self._frequencies[chosen] - hits[chosen]])


@kernel
def _tally(offsets: Int64s, members: Int32s, objects: Int32s, counts: Int64s) -> None:
    member, count = pointer(members), pointer(counts)
    for g in objects:
        for k in range(offsets[g], offsets[g + 1]):
            count[member[k]] += 1

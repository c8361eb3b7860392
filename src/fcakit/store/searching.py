"""Searching concepts, on disk or in memory, without reading the blocks that cannot match.

A block is a lectic range, from its first set to that of the next block. Its ends alone tell
whether it can hold a superset or a subset of a given set.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import takewhile
from math import inf
from numbers import Integral
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from fcakit.core.concepts import Concepts
from fcakit.core.errors import InputError
from fcakit.core.lectic import END, Position, Range, branch, precedes
from fcakit.core.parallel import in_order, thread_count
from fcakit.core.sets import Indices, Sets, offsets_of
from fcakit.mining.run import Attributes, least_support

T = TypeVar("T")


def search(
    concepts: Concepts,
    *,
    containing: Attributes = (),
    within: Attributes | None = None,
    min_support: int = 0,
    min_frequency: float = 0.0,
    jobs: int | None = None,
) -> Concepts:
    """The concepts, of a store or in memory, that meet every condition given.

    :param containing: attributes that the intent has.
    :param within: attributes outside which the intent has none.
    """
    query = Query.of(concepts, containing, within, min_support, min_frequency)
    found = query.matches(lambda indices: indices, jobs)
    return concepts[np.concatenate([np.empty(0, np.int64), *found])]


def best_matches(
    concepts: Concepts, attributes: Attributes, top: int = 10, *, min_support: int = 0
) -> tuple[Concepts, NDArray[np.float64]]:
    """The concepts most like a new object with these attributes, and how alike they are.

    The measure is Jaccard's: the attributes that object and intent share, over those that either
    has. Of equals, the one with more objects comes first.
    """
    return Query.of(concepts, (), None, min_support, 0.0).best(attributes, top)


@dataclass(frozen=True)
class Query:
    concepts: Concepts
    containing: Indices
    within: Indices | None
    min_support: int

    @classmethod
    def of(
        cls,
        concepts: Concepts,
        containing: Attributes,
        within: Attributes | None,
        min_support: int,
        min_frequency: float,
    ) -> "Query":
        if not isinstance(concepts, Concepts):
            raise InputError("search takes what fcakit.open_store or fcakit.mine gives")
        locate = concepts.context.attribute_labels.locate
        least = least_support(concepts.context, min_support, min_frequency)
        return cls(concepts, locate(containing), None if within is None else locate(within), least)

    def matches(self, finish: Callable[[NDArray[np.int64]], T], jobs: int | None) -> Iterator[T]:
        """``finish`` of the matching indices of each block, while that block is in memory."""
        runs = (run for _, run in self._candidates())
        return in_order(lambda run: finish(self._matching(run)), runs, thread_count(jobs))

    def best(self, attributes: Attributes, top: int) -> tuple[Concepts, NDArray[np.float64]]:
        if not isinstance(top, Integral) or top < 1:
            raise InputError(f"top is a number of concepts, not {top!r}")
        concepts, order = self.concepts, self.concepts.order
        own = concepts.context.attribute_labels.locate(attributes)
        ranks = set(order.position(own)) if order.side == "attributes" else None
        bounded = [(_likeness_bound(span, ranks), run) for span, run in self._candidates()]
        best = np.empty((3, 0))  # likeness, support and index
        for bound, run in sorted(bounded, key=lambda pair: -pair[0]):
            if bound < (floor := best[0, -1] if best.shape[1] == top else 0):
                break
            part = concepts[indices := self._matching(run)]
            shared = _shared(intents := part.intent_sets(), own)
            either = intents.sizes + len(own) - shared
            likeness = np.divide(shared, either, out=np.ones(len(part)), where=either > 0)
            found = np.array([likeness, part.supports, indices])
            best = np.hstack([best, found[:, likeness >= floor]])
            best = best[:, np.lexsort((best[2], -best[1], -best[0]))[:top]]
        return concepts[best[2].astype(np.int64)], best[0]

    def _candidates(self) -> Iterator[tuple[Range, range]]:
        """The blocks that may hold a match."""
        context, order = self.concepts.context, self.concepts.order
        subset, superset = self.containing, self.within
        if order.side == "objects":  # an intent within a set has all the objects of that set
            sets: list[list[int]] = [
                [] if members is None else members.tolist() for members in (superset, subset)
            ]
            subset, superset = context.extents(Sets.from_lists(sets, context.shape[1]))
            subset = subset[:0] if self.within is None else subset
        least, most = order.position(subset), None if superset is None else order.position(superset)
        for span, indices, block in self.concepts.stretches():
            if (
                precedes(_next_superset(span.start, least), span.stop)
                and (most is None or precedes(_next_subset(span.start, most), span.stop))
                and not (self.min_support and getattr(block, "max_support", inf) < self.min_support)
            ):
                yield span, indices

    def _matching(self, run: range) -> NDArray[np.int64]:
        indices = np.arange(run.start, run.stop)
        if self.min_support:
            indices = indices[self.concepts[indices].supports >= self.min_support]
        if not len(self.containing) and self.within is None:
            return indices
        intents = self.concepts[indices].intent_sets()
        kept = _shared(intents, self.containing) == len(self.containing)
        if self.within is not None:
            kept &= _shared(intents, self.within) == intents.sizes
        return indices[np.flatnonzero(kept)]


def _shared(sets: Sets, members: Indices) -> NDArray[np.int64]:
    flags = np.zeros(sets.width, np.int8)
    flags[members] = 1
    return np.diff(offsets_of(flags.take(sets.members))[sets.offsets])


def _next_superset(start: Position, members: Position) -> Position:
    """The first set from ``start`` on that holds these members."""
    if not (lacking := set(members).difference(start)):
        return start
    return branch(start, min(lacking)) + tuple(m for m in members if m > min(lacking))


def _next_subset(start: Position, members: Position) -> Position:
    """The first set from ``start`` on that holds no other members."""
    if not (others := set(start).difference(members)):
        return start
    earlier = set(takewhile(min(others).__gt__, members)).difference(start)
    return branch(start, max(earlier)) if earlier else END


def _likeness_bound(span: Range, ranks: set[int] | None) -> float:
    """The sets of a range agree on every rank before the first on which its ends differ."""
    if not ranks or span.stop == END:
        return 1.0
    free = min(set(span.start).symmetric_difference(span.stop))
    fixed = {rank for rank in span.start if rank < free}
    return (len(ranks & fixed) + sum(rank >= free for rank in ranks)) / len(ranks | fixed)

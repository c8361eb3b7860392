"""The columns that describe segments, and the conditions that each of them allows.

A row has one *state* in each column: a category, or a stretch between thresholds. A condition is a
span of consecutive states. State 0 meets no condition.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fcakit.compiled.types import Flags, Floats, Indices
from fcakit.core.errors import InputError
from fcakit.core.origins import Bound, Origin
from fcakit.scaling.cuts import round_values
from fcakit.tables.column import Column, Quantities

StateSpan = tuple[int, int]
"""The states after the first, up to and including the second."""
Attribute = tuple[Origin, Indices]
"""What it says, and its rows."""

# The search tabulates three columns at a time, so the number of states counts cubed.
_MOST_CATEGORIES, _MOST_THRESHOLDS = 15, 63
_FINE_PARTS = 250  # a bound on a number can lie between any two of this many quantiles
_COARSE_PARTS = 8  # the search tries the roundest one near each of these quantiles, and both ends
_FEW_BOUNDS = 11  # or all, if there are no more


class Dimension(NamedTuple):
    states: NDArray[np.uint8]
    spans: Sequence[StateSpan]
    """The conditions that the search tries, those with one bound first."""
    origin: Callable[[StateSpan], Origin]
    digits: Floats | None = None
    """If the bounds are ours to choose: the digits of the one after each state, or 0 for none."""

    def holds(self, span: StateSpan) -> Flags:
        return (self.states > span[0]) & (self.states <= span[1])


def of_quantities(column: Column, found: Quantities) -> Iterator[Dimension]:
    """A column of numbers or dates, in which any interval between round values is a condition."""
    ordered, edges = column.ordered, column.distinct
    if len(edges) > _FINE_PARTS:
        edges = np.unique(ordered[np.linspace(0, len(ordered) - 1, _FINE_PARTS).astype(np.int64)])
    cuts = [
        next(cut for cut in round_values(high, found.kind) if low < cut <= high)
        for low, high in pairwise(edges.tolist())
    ]
    texts, top = list(map(found.text, cuts)), len(cuts) + 1
    digits = np.array([0, *map(_digits, texts), 0], np.float64)

    def origin(span: StateSpan) -> Origin:
        low, high = (
            Bound(cuts[end - 1], texts[end - 1], inclusive) if 0 < end < top else None
            for end, inclusive in zip(span, (True, False), strict=True)
        )
        unnamed = Origin("", column.name, "range", (), low=low, high=high)
        return unnamed._replace(name="".join(unnamed._range()))

    bounds = np.arange(1, top)
    if len(cuts) > _FEW_BOUNDS:
        places = _COARSE_PARTS * np.searchsorted(ordered, cuts) / len(ordered)
        nearest = np.rint(places)
        preferred = np.lexsort([np.abs(places - nearest), digits[1:-1], nearest])
        bounds = bounds[preferred[np.unique(nearest[preferred], return_index=True)[1]]]
    inner = bounds.tolist()
    spans = [(0, b) for b in inner] + [(a, top) for a in inner]
    spans += [(a, b) for a, b in product(inner, inner) if a < b]
    states = np.searchsorted(cuts, found.values, "right").astype(np.uint8) + np.uint8(1)
    states[np.isnan(found.values)] = 0
    if cuts:
        yield Dimension(column.by_row(found, states), spans, origin, digits)


def _digits(text: str) -> float:
    """How far from round a number or date is. A final 5 counts half."""
    significant = text.removesuffix("-01").removesuffix("-01") if text[4:5] == "-" else text
    significant = significant.partition("e")[0].replace(".", "").strip("-0")
    return 1 + len(significant) - significant.endswith("5") / 2


def of_attributes(attributes: Sequence[Attribute], height: int) -> Iterator[Dimension]:
    """The attributes of one column, whose conjunctions are the only conditions."""
    bounded = [(o, extent) for o, extent in attributes if bool(o.low) != bool(o.high)]
    if len(bounded) > 1:  # the others, such as "Don't know", exclude each of these
        yield _of_thresholds(bounded, height)
        attributes = [(o, extent) for o, extent in attributes if bool(o.low) == bool(o.high)]
    if not attributes:
        return
    counts = np.bincount(np.concatenate([extent for _, extent in attributes]), minlength=1)
    step = _MOST_CATEGORIES if counts.max() <= 1 else 1
    for first in range(0, len(attributes), step):
        yield _of_categories(attributes[first : first + step], height)


def _of_categories(attributes: Sequence[Attribute], height: int) -> Dimension:
    states, origins = np.zeros(height, np.uint8), [origin for origin, _ in attributes]
    for state, (_, extent) in enumerate(attributes, 1):
        states[extent] = state
    return Dimension(states, list(pairwise(range(len(origins) + 1))), lambda s: origins[s[0]])


def _of_thresholds(attributes: Sequence[Attribute], height: int) -> Dimension:
    # As a value grows, it meets more lower bounds and fewer upper ones.
    ranks, placed = np.zeros(height, np.int64), np.zeros(height, np.bool_)
    for origin, extent in attributes:
        ranks[extent] += 1 if origin.low else -1
        placed[extent] = True
    distinct = np.unique(ranks[placed])
    if len(distinct) > _MOST_THRESHOLDS + 1:
        raise InputError(
            f"{attributes[0][0].column!r} has over {_MOST_THRESHOLDS} thresholds; "
            "give segments the table itself, and it chooses them"
        )
    states = ((np.searchsorted(distinct, ranks) + 1) * placed).astype(np.uint8)
    conditions: dict[StateSpan, Origin] = {}
    for origin, extent in attributes:
        if len(extent):
            conditions.setdefault(
                (int(states[extent].min()) - 1, int(states[extent].max())), origin
            )
    for ((first, _), lower), ((_, last), upper) in product(list(conditions.items()), repeat=2):
        if lower.low and upper.high and first < last:
            conditions.setdefault((first, last), lower._up_to(upper))
    return Dimension(states, list(conditions), conditions.__getitem__)

"""Finishing a description: the simplest bounds that serve it as well as the best ones."""

from collections.abc import Sequence

import numpy as np

from fcakit.compiled.types import Flags, Floats, Int64s
from fcakit.subgroups.best import Description
from fcakit.subgroups.dimensions import Dimension, StateSpan

# In standard errors: what a bound must gain to be there at all, and to be less round.
_FOR_A_BOUND, _FOR_A_DIGIT = 2.5, 1.0
# A bound also stays if the rows that it shuts out fall short by more than a search finds by chance.
_SHORTFALL = 4.0
_LEAST_SHARE = 0.01  # of the quality, which a bound must gain however many rows there are
_ROUNDS = 3


def extent_of(description: Description, dimensions: Sequence[Dimension]) -> Flags:
    rows = np.ones(len(dimensions[0].states), np.bool_)
    for d, span in description.items():
        rows &= dimensions[d].holds(span)
    return rows


def finished(
    description: Description,
    dimensions: Sequence[Dimension],
    residuals: Floats,
    weights: Int64s,
    power: float,
) -> Description:
    """Move one column's bounds at a time, and drop the conditions that gain nothing.

    :param power: the quality is the sum of the residuals over the weight to this power.
    """
    description = dict(description)
    for _ in range(_ROUNDS):
        before = dict(description)
        for d, span in before.items():
            others = {other: own for other, own in description.items() if other != d}
            rows = np.flatnonzero(extent_of(others, dimensions))
            chosen = _span(dimensions[d], span, rows, residuals[rows], weights[rows], power, others)
            description = others if chosen is None else description | {d: chosen}
        if description == before:
            break
    return description


def widened(
    description: Description, dimensions: Sequence[Dimension], values: Floats
) -> Description:
    """Drop the conditions without which the mean is no lower.

    The search on residuals likes those that only shut out the rows of an earlier segment.
    """
    for d in list(description):
        others = {other: span for other, span in description.items() if other != d}
        without, within = (
            values[extent_of(own, dimensions)].mean() for own in (others, description)
        )
        if others and without >= within - 1e-9 * abs(within):
            description = others
    return description


def _span(
    dimension: Dimension,
    span: StateSpan,
    rows: Int64s,
    residuals: Floats,
    weights: Int64s,
    power: float,
    others: Description,
) -> StateSpan | None:
    """The condition for the rows that meet the others, or None if they do better without."""
    digits = dimension.digits
    top = span[1] if digits is None else len(digits) - 1
    lows, highs = np.array([span]).T if digits is None else np.triu_indices(top + 1, 1)
    # Index k of the running totals is before state k. The last candidate takes every state.
    firsts, lasts = np.append(lows + 1, 0), np.append(highs + 1, 256)
    sizes, sums, squares = (
        np.append(0, np.cumsum(np.bincount(dimension.states[rows], values, 256)))
        for values in (weights, residuals, residuals**2)
    )
    size, total = sizes[lasts] - sizes[firsts], sums[lasts] - sums[firsts]
    quality = total / np.maximum(size, 1) ** power
    current = quality[np.flatnonzero((lows == span[0]) & (highs == span[1]))[0]]
    if digits is None:
        return None if others and quality[-1] >= current else span
    bounds = np.append((lows > 0).astype(int) + (highs < top), 0)
    # Without a bound, a condition would only say that the cell is not empty.
    allowed = (size > 0) & (bounds > 0)
    allowed[-1] = bool(others)
    if power == 1:  # the highest lift lies in the fewest rows, so it may not come from losing any
        allowed &= total >= sums[span[1] + 1] - sums[span[0] + 1]
    if not allowed.any():
        return span
    best = int(np.argmax(np.where(allowed, quality, -np.inf)))
    # Two candidates differ by the noise of the rows that only one of them holds.
    first, last = firsts[best], lasts[best]
    variance = (squares[last] - squares[first]) / size[best] - (total[best] / size[best]) ** 2
    start = np.maximum(firsts, first)
    stop = np.maximum(start, np.minimum(lasts, last))
    shared = sizes[stop] - sizes[start]
    error = np.sqrt(max(0, variance) * (size + size[best] - 2 * shared)) / size[best] ** power
    loss = quality[best] - quality - 1e-9 * abs(quality[best])
    added = size - shared
    shortfall = added * total[best] / size[best] - (total - sums[stop] + sums[start])
    noise = np.sqrt(max(0, variance) * added * (1 + added / size[best]))
    alike = (added == 0) | (shortfall <= _SHORTFALL * noise)
    as_good = (alike & (loss <= _FOR_A_BOUND * error)) | (loss <= _LEAST_SHARE * quality[best])
    fewest = bounds[allowed & as_good].min()
    allowed &= bounds == fewest
    loss -= loss[allowed].min()
    length = np.append(digits[lows] + digits[highs], 0)
    choice = np.lexsort([-quality, length, ~allowed | (loss > _FOR_A_DIGIT * error)])[0]
    return None if choice == len(lows) else (int(lows[choice]), int(highs[choice]))

"""Round thresholds near the quantiles of a column."""

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from fcakit.compiled.types import Floats
from fcakit.tables.column import QuantityKind

_SLACK = 0.2  # the share of a part's rows that rounding may move to the next part
_DAY = 86_400
_DURATIONS = _DAY, 12 * 3600, 6 * 3600, 3600, 1800, 900, 300, 60, 30, 15, 5, 1


def round_cuts(ordered: Floats, parts: int, kind: QuantityKind) -> list[float]:
    """Thresholds that cut ascending values into about equal parts, none of them empty.

    Where quantiles are equal, there are fewer parts.
    """
    size = len(ordered)
    parts = min(parts, size)
    cuts: dict[int, float] = {}  # by the number of values below
    for k in range(1, parts):
        at, slack = size * k // parts, _SLACK * size / parts
        # A quantile that cuts off hardly anything gives way to the next value.
        if (lower := np.searchsorted(ordered, ordered[at])) <= slack / 5:
            above = int(np.searchsorted(ordered, ordered[at], "right"))
            at = above if size - above > lower else at
        quantile = float(ordered[at])
        wanted = int(np.searchsorted(ordered, quantile))
        # A common whole value of two digits, such as a loan's 24 months, is round enough.
        common = np.searchsorted(ordered, quantile, "right") - wanted > max(1, slack)
        exact = common and kind == "number" and round(float(f"{quantile:.2g}")) == quantile
        for cut in [quantile] if exact else round_values(quantile, kind):
            below = int(np.searchsorted(ordered, cut))
            if 0 < below < size and abs(below - wanted) <= slack:
                cuts.setdefault(below, cut)
                break
    return sorted(cuts.values())


def bin_cuts(ordered: Floats, parts: int, kind: QuantityKind) -> list[float]:
    """As many parts as asked for, if there are as many values: the largest are cut again."""
    cuts = round_cuts(ordered, parts, kind)
    while len(cuts) + 1 < parts:
        ends = pairwise([0, *np.searchsorted(ordered, cuts).tolist(), len(ordered)])
        mixed = [ordered[a:b] for a, b in ends if a < b and ordered[a] < ordered[b - 1]]
        if not mixed:
            break
        cuts = sorted(cuts + round_cuts(max(mixed, key=len), 2, kind))
    return cuts


def round_values(value: float, kind: QuantityKind) -> Iterator[float]:
    """Ever closer values, the roundest first and the value itself last."""
    if kind == "date":
        moment = np.datetime64(math.floor(value), "s")
        for unit in "YMDhms":
            start = moment.astype(f"datetime64[{unit}]")
            ends = np.array([start, start + 1]).astype("datetime64[s]").astype(np.float64)
            yield from sorted(ends.tolist(), key=lambda end: abs(end - value))
    elif kind == "duration" and abs(value) >= 1:
        yield from (days * _DAY for days in _round_numbers(value / _DAY) if days.is_integer())
        yield from (float(n * step) for step in _DURATIONS for n in _nearest(value / step))
    else:
        yield from _round_numbers(value)
    yield value


def _round_numbers(value: float) -> Iterator[float]:
    top = math.floor(math.log10(abs(value))) if value else 0
    for power in range(top, max(top - 15, -300), -1):
        for step in 10, 5:
            for count in _nearest(value / (step * 10.0 ** (power - 1))):
                yield float(f"{count * step}e{power - 1}")


def _nearest(value: float) -> list[int]:
    return sorted({math.floor(value), math.ceil(value)}, key=lambda n: abs(n - value))

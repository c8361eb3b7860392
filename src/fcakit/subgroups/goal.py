"""What a search maximises, for both kernels: the merit of a group whose sum is significant.

A row's residual and its weight share one word, so that one addition updates both exactly.
"""

from typing import NamedTuple

import numpy as np

from fcakit.compiled.jit import inline, routine
from fcakit.compiled.types import Floats, Int64s

# With the sum s of n rows, these rank by s, by s² / n and by s / n.
WRACC, BINOMIAL, LIFT = range(3)
MERIT, TOTAL, LENGTH = range(3)  # what is kept of the best description so far
SLACK = 1 - 1e-9  # for the rounding of bounds


class SegmentGoal(NamedTuple):
    quality: int
    shift: int  # a word is residual << shift | weight
    lines: Floats  # see `Chance.lines`
    slopes: int  # their number
    least_square: float  # no significant group has a lower s² / n
    least_gain: float  # or a lower sum of gains


def goal_of(
    residuals: Floats, weights: Int64s, quality: int, lines: Floats
) -> tuple[SegmentGoal, Int64s, Floats]:
    """The goal, each row's word, and its gain: the most that it can add to the merit of a group.

    The residuals become whole numbers, as finely as their sums fit a word beside the weights.
    """
    shift = int(weights.sum()).bit_length()
    unit = np.abs(residuals).sum() / 2.0 ** min(52, 61 - shift)
    numbers, lines = np.rint(residuals / unit), lines / unit
    positive = np.maximum(numbers, 0)
    gains = positive if quality == WRACC else positive**2 / weights
    # On one line, s² / n = (slope n + intercept)² / n is least where both terms are equal.
    slopes, intercepts = lines[0], lines[1:].min(axis=0)
    sizes = np.clip(intercepts / np.maximum(slopes, 1e-300 * (1 + intercepts)), 1, weights.sum())
    square = SLACK * float(np.min((slopes * sizes + intercepts) ** 2 / sizes))
    gain = float(np.min(slopes + intercepts)) if quality == WRACC else square
    goal = SegmentGoal(quality, shift, lines, lines.shape[1], square, gain)
    return goal, (numbers.astype(np.int64) << shift) + weights, gains


def needed_gain(goal: SegmentGoal, best: Floats) -> float:
    """What the gains of some rows must exceed if a group among them is to win."""
    return float(SLACK * max(goal.least_gain, 0.0 if goal.quality == LIFT else best[MERIT]))


least_gain = inline(needed_gain)


@inline
def weight_of(goal: SegmentGoal, word: int) -> int:
    return word & ((1 << goal.shift) - 1)


@inline
def wins(goal: SegmentGoal, best: Floats, word: int, length: int) -> bool:
    """Whether a description with this sum of words is the best so far, which it then becomes."""
    total, size = float(word >> goal.shift), float(weight_of(goal, word))
    # Rounding alone can make a sum of half the size. One branch is predicted better than two.
    likely = (total > size / 2) & (total * total >= goal.least_square * size)
    return likely and _beats(goal, best, total, size, length)


@routine
def _beats(goal: SegmentGoal, best: Floats, total: float, size: float, length: int) -> bool:
    """Of equal merits the larger sum wins, and then the shorter description."""
    merit = total
    if goal.quality != WRACC:
        merit = total * (total if goal.quality == BINOMIAL else 1) / size
    if (merit, total, -length) <= (best[MERIT], best[TOTAL], -best[LENGTH]):
        return False
    for k in range(goal.slopes):
        if total >= size * goal.lines[k] + goal.lines[length * goal.slopes + k]:
            best[MERIT], best[TOTAL], best[LENGTH] = merit, total, length
            return True
    return False

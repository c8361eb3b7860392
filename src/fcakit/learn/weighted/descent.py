"""The compiled fit of the weights: coordinate descent on the softmax's log-loss."""

import math
from typing import NamedTuple

from fcakit.compiled.bits import lowest, pointers, popcount
from fcakit.compiled.jit import inline, kernel, routine
from fcakit.compiled.types import Floats, Int32s, Int64s, Words
from fcakit.learn.weighted.attributes import Attributes

LONGEST = 6  # of a generator
BATCH = 8  # objects that are listed at a time
LENGTH_COST = 0.15  # each further attribute asks for this much more of the squared evidence
_DOUBT = 2.0  # added to a curvature, so that a few objects prove little
_SHRINKAGE = 0.75  # the part of the bar that works against a weight, as in the lasso


class Terms(NamedTuple):
    """Hypotheses while they are fitted. One without attributes is a class's base score."""

    generators: Int32s  # LONGEST places each; -1 in the unused, which are the last
    classes: Int64s
    weights: Floats
    wanted: Floats  # the mass of its class that the extent should be expected to hold
    curvatures: Floats  # of the loss along the weight


class Fit(NamedTuple):
    """What the terms so far say about each object."""

    objects: int
    classes: int
    labels: Int64s
    masses: Floats  # 0 for an object that is held out
    odds: Floats  # exp(score), class by class
    totals: Floats  # each object's sum of odds
    cover: Words  # scratch: a set of objects
    listed: Int64s  # scratch: its members, and room for a batch more


@inline
def variance(curvature: float, share: float, length: int) -> float:
    """What chance alone makes of a squared gradient. More attributes give chance more tries.

    ``share`` is the extent's part in the class's curvature. The base score absorbs that much.
    """
    return (curvature * (1 - share) + _DOUBT) * (1 + LENGTH_COST * (length - 1))


@routine
def narrow(attributes: Attributes, cover: Words, chosen: Int32s, at: int, skipped: int) -> int:
    """Cut a set down by the generator at ``chosen[at]`` but for one place, and say its length."""
    length = 0
    while length < LONGEST and chosen[at + length] >= 0:
        if length != skipped:
            first = chosen[at + length] * attributes.words
            for w in range(attributes.words):
                cover[w] &= attributes.bits[first + w]
        length += 1
    return length


@routine
def _list_extent(fit: Fit, attributes: Attributes, terms: Terms, j: int) -> tuple[int, int]:
    """Write a term's objects to ``fit.listed``. Returns their number and the term's length."""
    for w in range(attributes.words):
        fit.cover[w] = attributes.bits[attributes.width * attributes.words + w]
    size, length = 0, narrow(attributes, fit.cover, terms.generators, j * LONGEST, -1)
    for w in range(attributes.words):
        # In batches, whose surplus is overwritten: a test for each member would be mispredicted.
        word, end = fit.cover[w], size + popcount(fit.cover[w])
        while True:
            for k in range(BATCH):
                fit.listed[size + k] = 64 * w + lowest(word | -(1 << 63))
                word &= word - 1
            if (size := size + BATCH) >= end:
                break
        size = end
    return size, length


@inline
def _expected(fit: Fit, own: int, size: int) -> tuple[float, float]:
    """The mass of a class that is expected among the listed objects, and the curvature."""
    mass = curvature = 0.0
    for k in range(size):
        i = fit.listed[k]
        share = fit.odds[own * fit.objects + i] / fit.totals[i]
        mass += fit.masses[i] * share
        curvature += fit.masses[i] * share * (1 - share)
    return mass, curvature


@inline
def _add_score(fit: Fit, own: int, size: int, score: float) -> None:
    gain = math.expm1(score)
    for k in range(size):
        i = fit.listed[k]
        more = fit.odds[own * fit.objects + i] * gain
        fit.odds[own * fit.objects + i] += more
        fit.totals[i] += more


@inline
def _standard_error(terms: Terms, j: int, length: int) -> float:
    share = terms.curvatures[j] / (terms.curvatures[terms.classes[j]] + 1e-9)
    return math.sqrt(variance(terms.curvatures[j], min(share, 0.75), length))


@kernel
def assess(fit_: Fit, attributes_: Attributes, terms_: Terms, first: int, evidence: Floats) -> None:
    """For each term from ``first`` on, set what it wants, and its gradient in standard errors."""
    fit, attributes, terms = pointers(fit_), pointers(attributes_), pointers(terms_)
    for j in range(first, first + len(evidence)):
        (size, length), own = _list_extent(fit, attributes, terms, j), terms.classes[j]
        terms.wanted[j] = 0
        for k in range(size):
            terms.wanted[j] += fit.masses[fit.listed[k]] * (fit.labels[fit.listed[k]] == own)
        mass, terms.curvatures[j] = _expected(fit, own, size)
        evidence[j - first] = (terms.wanted[j] - mass) / _standard_error(terms, j, length)


@kernel
def shift(fit_: Fit, attributes_: Attributes, terms_: Terms, scores: Floats) -> None:
    """Add to the score of each term's class in its extent."""
    fit, attributes, terms = pointers(fit_), pointers(attributes_), pointers(terms_)
    for j in range(len(scores)):
        if scores[j]:
            _add_score(fit, terms.classes[j], _list_extent(fit, attributes, terms, j)[0], scores[j])


@kernel
def settle(fit_: Fit, attributes_: Attributes, terms_: Terms) -> None:
    """Make each term want just what is expected now, so that the present answers are the goal."""
    fit, attributes, terms = pointers(fit_), pointers(attributes_), pointers(terms_)
    for j in range(len(terms_.weights)):
        size = _list_extent(fit, attributes, terms, j)[0]
        terms.wanted[j], terms.curvatures[j] = _expected(fit, terms.classes[j], size)


@kernel
def descend(
    fit_: Fit, attributes_: Attributes, terms_: Terms, bar: float, rate: float, ridge: float
) -> None:
    """Take a part of a Newton step for each weight, the last first, and keep it from below 0.

    A hypothesis needs ``bar`` standard errors of evidence to get a weight. The bar also shrinks
    the weight, and a light hypothesis whose evidence has faded gets 0.
    """
    fit, attributes, terms = pointers(fit_), pointers(attributes_), pointers(terms_)
    for j in range(len(terms_.weights) - 1, -1, -1):
        (size, length), own = _list_extent(fit, attributes, terms, j), terms.classes[j]
        mass, curvature = _expected(fit, own, size)
        terms.curvatures[j], weight, gradient = curvature, terms.weights[j], terms.wanted[j] - mass
        if length == 0:
            step = gradient / (curvature + 1)
        else:
            needed = bar * _standard_error(terms, j, length)
            step = rate * (gradient - ridge * weight - _SHRINKAGE * needed) / (curvature + ridge)
            needed *= _SHRINKAGE if weight else 1
            if weight < 1 and gradient + weight * curvature < needed:
                step = -weight
            step = max(step, -weight)
        step = min(max(step, -1.0), 1.0)
        if step:
            terms.weights[j] += step
            _add_score(fit, own, size, step)

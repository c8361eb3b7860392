"""The compiled rounds of boosting: grow a hypothesis from a precedent, weigh it, and go on."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fcakit.core.bits import below, lowest, pointers, popcount
from fcakit.core.derivation import Lines
from fcakit.core.jit import inline, kernel
from fcakit.core.lanes import add, load, only, total

UNIT = 1 << 30  # the weights of all objects together, as a whole number


class State(NamedTuple):
    """Objects are sorted by class, and their arrays are padded to whole words."""

    offsets: NDArray[np.int64]  # the rows
    members: NDArray[np.int32]
    bounds: NDArray[np.int64]  # where each class starts
    masses: NDArray[np.float64]  # of one object of each class
    shares: NDArray[np.int64]  # each object's mass in units
    odds: NDArray[np.float64]  # exp(score), class by class
    totals: NDArray[np.float64]  # each object's sum of odds
    slopes: NDArray[np.int64]  # gradient in the high half, curvature in the low: one sum adds both
    cover: NDArray[np.int64]
    trial: NDArray[np.int64]
    random: NDArray[np.int64]
    generators: NDArray[np.int32]  # the results: `longest` places a round
    weights: NDArray[np.float64]
    longest: int
    rate: float
    floor: float
    ridge: float
    draws: float
    least: int


@kernel
def run_rounds(arrays: State, column_arrays: Lines, first: int, last: int) -> None:
    """Round ``r`` belongs to class ``r`` modulo their number."""
    state, columns = pointers(arrays), pointers(column_arrays)
    classes = len(arrays.masses)
    for round_ in range(first, last):
        own = round_ % classes
        precedent = _differentiate(state, own, classes, 64 * columns.words)
        gradient, curvature = _grow(state, columns, own, precedent, round_ * state.longest)
        weight = state.rate * gradient / (curvature + state.ridge)
        state.weights[round_] = weight
        if weight > 0:
            _raise_odds(state, own * 64 * columns.words, columns.words, math.exp(weight) - 1)


@inline
def _uniform(state: State) -> float:
    state.random[0] = state.random[0] * 6364136223846793005 + 1442695040888963407
    return float((state.random[0] >> 24) & ((1 << 40) - 1)) / (1 << 40)


@inline
def _differentiate(state: State, own: int, classes: int, stride: int) -> int:
    """Fill in the slopes of the softmax loss, and draw a precedent by its gradient."""
    for i in range(state.bounds[classes]):
        p = state.odds[own * stride + i] / state.totals[i]
        pull = state.shares[i] * p
        state.slopes[i] = (-int(pull) << 32) + int(pull * (1 - p))
    gradient = 0
    for i in range(state.bounds[own], state.bounds[own + 1]):
        state.slopes[i] += state.shares[i] << 32
        gradient += state.slopes[i] >> 32
    rest = int(_uniform(state) * gradient)
    for i in range(state.bounds[own], state.bounds[own + 1] - 1):
        rest -= state.slopes[i] >> 32
        if rest < 0:
            return i
    return int(state.bounds[own + 1] - 1)


@inline
def _grow(state: State, columns: Lines, own: int, precedent: int, at: int) -> tuple[float, float]:
    """Choose some of the precedent's attributes. Return the slopes of what they cover, or zeros."""
    scale = columns.width / UNIT
    for w in range(columns.words):
        state.cover[w] = below(columns.width - 64 * w)
    start = state.offsets[precedent]
    size = state.offsets[precedent + 1] - start
    draws = int(state.draws * math.sqrt(size)) + 1 if size else 0
    gradient = curvature = merit = 0.0
    precise, length, precedents = False, 0, 0
    for _ in range(state.longest):
        best, best_merit = -1, merit if precise else -math.inf
        for _ in range(draws):
            attribute = state.members[start + int(_uniform(state) * size)]
            slopes = _sum_within(state, columns, attribute)
            g, h = (slopes >> 32) * scale, (slopes & 0xFFFFFFFF) * scale
            trial = g / math.sqrt(h + state.ridge)
            if trial > best_merit and (precise or _excludes(state, columns, attribute, own)):
                best, best_merit, gradient, curvature = attribute, trial, g, h
        if best < 0:
            if precise:
                break
            continue
        merit = best_merit
        state.generators[at + length] = best
        length += 1
        _meet(state, columns, best)
        for w in range(columns.words):
            state.cover[w] = state.trial[w]
        precision, precedents = _precision(state, columns.words, own)
        precise = precision >= state.floor
    if precise and precedents >= state.least:
        return gradient, curvature
    return 0.0, 0.0


@inline
def _sum_within(state: State, columns: Lines, attribute: int) -> int:
    """The slopes of the covered objects that have an attribute."""
    at = columns.bits_at[attribute]
    if at < 0:
        slopes = 0
        for k in range(columns.offsets[attribute], columns.offsets[attribute + 1]):
            i = columns.members[k]
            slopes += state.slopes[i] & -((state.cover[i >> 6] >> (i & 63)) & 1)
        return slopes
    sums = only(0, 0)
    for w in range(columns.words):
        sums = _add_word(sums, state.slopes, w, state.cover[w] & columns.bits[at + w])
    return int(total(sums))


@inline
def _add_word(sums: Any, values: NDArray[np.int64], w: int, word: int) -> Any:
    if word:
        for k in range(0, 64, 8):
            sums = add(sums, only(load(values, 64 * w + k), word >> k))
    return sums


@inline
def _meet(state: State, columns: Lines, attribute: int) -> None:
    """Put the covered objects that have an attribute in `trial`."""
    at = columns.bits_at[attribute]
    if at >= 0:
        for w in range(columns.words):
            state.trial[w] = state.cover[w] & columns.bits[at + w]
        return
    for w in range(columns.words):
        state.trial[w] = 0
    for k in range(columns.offsets[attribute], columns.offsets[attribute + 1]):
        i = columns.members[k]
        state.trial[i >> 6] |= state.cover[i >> 6] & (1 << (i & 63))


@inline
def _class_word(state: State, own: int, w: int) -> int:
    return below(state.bounds[own + 1] - 64 * w) & ~below(state.bounds[own] - 64 * w)


@inline
def _excludes(state: State, columns: Lines, attribute: int, own: int) -> bool:
    """Whether some covered counterexample lacks the attribute."""
    _meet(state, columns, attribute)
    for w in range(columns.words):  # noqa: SIM110
        if (state.cover[w] ^ state.trial[w]) & ~_class_word(state, own, w):
            return True
    return False


@inline
def _precision(state: State, words: int, own: int) -> tuple[float, int]:
    """The class's share in the mass that is covered, and the number of its objects there."""
    sums, precedents = only(0, 0), 0
    for w in range(words):
        sums = _add_word(sums, state.shares, w, state.cover[w])
        precedents += popcount(state.cover[w] & _class_word(state, own, w))
    return precedents * state.shares[state.bounds[own]] / total(sums), precedents


@inline
def _raise_odds(state: State, at: int, words: int, gain: float) -> None:
    for w in range(words):
        word = state.cover[w]
        while word:
            i = 64 * w + lowest(word)
            state.totals[i] += state.odds[at + i] * gain
            state.odds[at + i] *= 1 + gain
            word &= word - 1

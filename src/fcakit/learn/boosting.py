"""Boosted hypotheses: a class's score is the sum of the weights of its hypotheses that match."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fcakit.core.context import Context
from fcakit.core.sets import Indices, Sets, offsets_of
from fcakit.learn.growth import UNIT, State, run_rounds


class Ensemble(NamedTuple):
    """Hypotheses, heaviest first: a generator, a class and a weight for each."""

    generators: Sets
    classes: NDArray[np.int64]
    weights: NDArray[np.float64]

    def take(self, kept: Indices) -> "Ensemble":
        return Ensemble(self.generators.take(kept), self.classes[kept], self.weights[kept])

    def scores(self, context: Context, classes: int) -> NDArray[np.float64]:
        """For each object and class, the weight that matches."""
        scores, done = np.zeros(context.shape[0] * classes), 0
        for extents in context.extents.in_parts(self.generators):
            part, done = slice(done, done + len(extents)), done + len(extents)
            cells = extents.members * np.int64(classes) + np.repeat(
                self.classes[part], extents.sizes
            )
            np.add.at(scores, cells, np.repeat(self.weights[part], extents.sizes))
        return scores.reshape(-1, classes)


def boost(
    rows: Sets,
    labels: Indices,
    seed: int,
    rounds=1000,
    longest=10,
    rate=0.1,
    floor=0.7,
    ridge=1.0,
    draws=1.0,
    least=1,
    balance=1.0,
) -> Ensemble:
    order = np.argsort(labels, kind="stable")
    context, sizes = Context(rows.take(order)), np.bincount(labels)
    columns, classes = context.extents.lines, len(sizes)
    stride, rounds = 64 * columns.words, rounds * classes
    masses = sizes**-balance
    masses /= masses @ sizes
    shares = np.zeros(stride, np.int64)
    shares[: len(rows)] = np.repeat(masses * UNIT, sizes)
    state = State(
        context.rows.offsets, context.rows.members, offsets_of(sizes), masses, shares,
        np.ones(classes * stride), np.full(stride, float(classes)), np.zeros(stride, np.int64),
        np.zeros(columns.words, np.int64), np.zeros(columns.words, np.int64), np.array([seed]),
        np.full(rounds * longest, -1, np.int32), np.zeros(rounds), longest, rate, floor, ridge, draws, least,
    )  # fmt: skip
    run_rounds(state, columns, 0, rounds)
    kept = np.flatnonzero(state.weights > 0)
    table = np.sort(state.generators.reshape(rounds, longest)[kept], axis=1)
    keys, places = np.unique(np.column_stack([kept % classes, table]), axis=0, return_inverse=True)
    owners, slots = np.nonzero(keys[:, 1:] >= 0)
    generators = Sets.from_pairs(owners, keys[owners, slots + 1], len(keys), rows.width)
    weights = np.bincount(places, state.weights[kept], len(keys))
    return Ensemble(generators, keys[:, 0], weights).take(np.argsort(-weights, kind="stable"))

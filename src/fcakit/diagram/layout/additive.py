"""The additive layout: a concept lies at the sum of the vectors of its irreducible attributes."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from fcakit.compiled.jit import inline, kernel
from fcakit.compiled.types import Floats, Int64s
from fcakit.core.sets import Sets
from fcakit.diagram.layout.energy import energy
from fcakit.diagram.layout.graph import LAYER, Drawing, Graph, Spacing


class Sums(NamedTuple):
    terms: Floats
    """A row for each vector, with the number of times that it goes into each node."""
    loose: int
    """The bottom, if its sum would put it far below the rest, or else -1."""
    regularity: float
    """The share of the edges that are a single vector."""
    regular: bool
    """Whether all are, but for those of a loose bottom."""

    @classmethod
    def of(cls, graph: Graph, straight: bool) -> "Sums":
        """A node brings a vector if those above it would not give it a place of its own.

        If ``straight``, a chain of such nodes shares one vector, and so lies on a line.
        """
        count = len(graph.depth)
        above: list[list[int]] = [[] for _ in range(count)]
        for upper, lower in zip(graph.upper.tolist(), graph.lower.tolist(), strict=True):
            above[lower].append(upper)
        sums = [frozenset[int]()] * count  # the vectors of each node
        lines: list[int] = []  # for each vector, the first in its chain
        open_ends: dict[int, int] = {}
        taken = {frozenset[int]()} if np.sum(graph.depth == 0) > 1 else set()
        for node in np.argsort(graph.depth, kind="stable").tolist():
            sums[node] = sums[node].union(*(sums[upper] for upper in above[node]))
            if sums[node] in taken:
                sums[node] |= {len(lines)}
                parent = above[node][0] if straight and len(above[node]) == 1 else -1
                open_ends[node] = open_ends.pop(parent, len(lines))
                lines.append(open_ends[node])
            taken.add(sums[node])
        terms = Sets.from_lists(sums, len(lines) + 1).to_dense().T.astype(float, order="C")
        lengths = terms.sum(0)
        steps = lengths[graph.lower] - lengths[graph.upper]
        bottoms, loose = np.flatnonzero(graph.height == 0), -1
        if len(bottoms) == 1 and steps[graph.lower == bottoms[0]].min() > 1:
            loose = int(bottoms[0])
            terms[:, loose], terms[-1, loose] = 0, 1
            lines.append(len(lines))
        firsts, rows = np.unique(lines, return_inverse=True)
        merged = np.zeros((len(firsts), count))
        np.add.at(merged, rows, terms[: len(rows)])
        regular = bool(np.all(steps[graph.lower != loose] == 1))
        return cls(merged, loose, float(np.mean(steps == 1)), regular)


def additive(
    graph: Graph,
    sums: Sums,
    model: Floats,
    spacing: Spacing,
    step: float,
    moves: int,
    random: Generator,
) -> Drawing:
    """Fit the vectors to the x of a model drawing, and anneal them on a grid."""
    terms = sums.terms
    # Least squares by the normal equations, which are small. A little ridge keeps them solvable.
    normal = terms @ terms.T + 1e-3 * np.eye(len(terms))
    runs = np.linalg.solve(normal, terms @ (model - model[graph.depth == 0].mean()))
    vectors = np.stack([np.round(runs / step + 1e-6) * step, np.full(len(terms), LAYER)])
    x, y = vectors @ terms
    temperatures = np.geomspace(1.0, 0.03, moves) * max(1.0, len(graph.upper) / 20)
    scratch = np.empty((4, len(graph.upper))), np.empty(len(x), np.int64)
    # At first, edges pass through nodes cheaply, or else few moves would be possible.
    for part, share in zip(np.array_split(temperatures, 3), (0.1, 0.3, 1.0), strict=True):
        draws, allowances = random.random((len(part), 4)), random.exponential(part)
        _anneal(
            graph, x, y, spacing.lenient(share), sums, vectors, step, draws, allowances, *scratch
        )
    return x, y


@kernel
def _anneal(
    graph: Graph,
    x: Floats,
    y: Floats,
    spacing: Spacing,
    sums: Sums,
    vectors: Floats,
    step: float,
    draws: Floats,
    allowances: Floats,
    lines: Floats,
    hits: Int64s,
) -> None:
    """Nudge a vector, mirror it or swap two, and undo it if the energy rises past the allowance."""
    current, count = np.inf, vectors.shape[1]
    for move in range(len(draws)):
        one, other = int(draws[move, 0] * count), int(draws[move, 1] * count)
        kind, amount = draws[move, 2], int(draws[move, 3] * 6) - 3
        amount += amount >= 0
        run, rise, counter = 0.0, 0.0, 0.0
        if move == 0:
            pass
        elif kind < 0.4:
            run = amount * step
        elif kind < 0.55:
            run, counter = amount * step, -amount * step
        elif kind < 0.7:
            run = vectors[0, other] - vectors[0, one]
            counter = -run
        elif kind < 0.8:
            run = -2 * vectors[0, one]
        else:
            rise = LAYER * (1 + int(draws[move, 3] * 2)) - vectors[1, one]
        for sign in (1.0, -1.0):
            _shift(x, y, sums, vectors, one, sign * run, sign * rise)
            _shift(x, y, sums, vectors, other, sign * counter, 0.0)
            if sign > 0:
                cost = energy(graph, x, y, spacing, lines, hits)[0]
                if cost <= current + allowances[move]:
                    current = cost
                    break


@inline
def _shift(
    x: Floats, y: Floats, sums: Sums, vectors: Floats, which: int, run: float, rise: float
) -> None:
    vectors[0, which] += run
    vectors[1, which] += rise
    deepest = 0.0
    for v in range(len(x)):
        x[v] += run * sums.terms[which, v]
        y[v] += rise * sums.terms[which, v]
        deepest = max(deepest, y[v] * (v != sums.loose))
    if sums.loose >= 0:
        y[sums.loose] = deepest + LAYER

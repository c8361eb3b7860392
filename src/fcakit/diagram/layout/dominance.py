"""The layout from two linear extensions: a node's two ranks are its steps down-left and down-right.

Two nodes that are not comparable should come in one order in the first extension, and in the other
order in the second. If all do, as in every planar lattice, no edges cross. This is the idea of
Dürrschnabel, Hanika and Stumme's DimDraw. Here the extensions are annealed, and then the drawing.
"""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from fcakit.compiled.jit import kernel
from fcakit.compiled.types import Flags, Floats, Int64s
from fcakit.diagram.layout.energy import energy, score_of
from fcakit.diagram.layout.graph import Drawing, Graph, Spacing
from fcakit.diagram.layout.sifting import Raster, anneal

_RUN, _RISE = 48.0, 54.0  # of one step, in pixels
_STEPS = np.array([(x * _RUN, y * _RISE) for x in range(-2, 3) for y in range(-1, 2) if x or y])
_SWEEPS = 60
# Each try has its scale at the start, its cost of asymmetry, and its share of half steps sideways.
_VARIANTS = [
    (zoom, *rest) for rest in ((0.5, 0), (0.5, 0.4), (1.2, 0), (1.2, 0.4)) for zoom in (2, 1)
]


def dominance(
    graph: Graph, spacing: Spacing, tries: int, moves: int, random: Generator
) -> Iterator[Drawing]:
    """Drawings from so many tries. Each starts with the best of several pairs of extensions."""
    below, count = _order(graph), moves // 3 + 1
    moved, hits = np.empty(len(below)), np.empty(len(below), np.int64)
    lines = np.empty((4, len(graph.upper)))

    def nudge(drawing: Drawing, costs: Spacing, heat: float, halves: float) -> None:
        steps = _STEPS[random.integers(len(_STEPS), size=count)]
        steps[random.random(count) < halves, 0] /= 2
        draws = np.column_stack([random.random((count, 2)), steps])
        allowances = heat * random.exponential(size=count)
        _nudge(graph, *drawing, costs, below, draws, allowances, moved, lines, hits)

    for zoom, skew, halves in _VARIANTS[:tries]:
        strict = spacing._replace(skew=skew)
        lax = strict._replace(collision=spacing.collision / 16, near_miss=0.0)
        starts = [_on_grid(_extensions(graph, below, random)) for _ in range(tries)]
        x, y = min(starts, key=lambda start: score_of(graph, start[0], start[1], lax).energy)
        nudge(drawing := (x * zoom, y * zoom), lax, 0.7, halves)
        step, sweeps = _RUN / 2 if halves else _RUN, min(12, 1 + moves // 100)
        drawing = _sifted(graph, drawing, strict, step, sweeps, random)
        for heat in 0.3, 0.05:
            nudge(drawing, strict, heat, halves)
        yield drawing


def _sifted(
    graph: Graph, drawing: Drawing, spacing: Spacing, step: float, sweeps: int, random: Generator
) -> Drawing:
    """Move single nodes out of the way of edges, further than a nudge would."""
    x, y = drawing[0] - drawing[0].min() + 2 * _RUN, drawing[1] - drawing[1].min()
    raster = Raster.of(graph, x.max() + 2 * _RUN, step, _RISE, 1)._replace(depth=y.max())
    for share in np.geomspace(1 / 16, 1, 4).tolist():
        costs = spacing.lenient(share)._replace(lean=0.0)
        anneal(graph, (x, y), costs, raster, np.full(sweeps, 0.6 - 0.4 * share), random)
    return x, y


def _order(graph: Graph) -> Flags:
    """A row for each node, with the nodes at or below it."""
    below = np.eye(len(graph.depth), dtype=np.bool_)
    for upper, lower in zip(graph.upper[::-1].tolist(), graph.lower[::-1].tolist(), strict=True):
        below[upper] |= below[lower]
    return below


def _extensions(graph: Graph, below: Flags, random: Generator) -> Int64s:
    """Two rows of ranks, from the top down, that agree on few pairs."""
    orders = np.argsort(graph.depth + random.random((2, len(below))), axis=1)
    ranks = np.argsort(orders, axis=1)
    noise = random.gumbel(size=4096 + len(below))
    offsets = random.integers(4096, size=(_SWEEPS, 2, len(below)))
    _oppose(below, orders, ranks, np.linspace(1.2, 0, _SWEEPS), noise, offsets)
    return ranks


@kernel
def _oppose(
    below: Flags,
    orders: Int64s,
    ranks: Int64s,
    temperatures: Floats,
    noise: Floats,
    offsets: Int64s,
) -> None:
    """Move each node within each extension, the likelier to where the other agrees the less."""
    count = len(below)
    for sweep in range(len(temperatures)):
        for side in range(2):
            order, rank, other = orders[side], ranks[side], ranks[1 - side]
            for v in range(count):
                luck, start = noise[offsets[sweep, side, v] :], rank[v]
                best, least = start, -temperatures[sweep] * luck[start]
                for step in (-1, 1):
                    at, agreements = start + step, 0
                    while 0 <= at < count and not (below[v, order[at]] or below[order[at], v]):
                        agreements += step if other[order[at]] < other[v] else -step
                        cost = agreements - temperatures[sweep] * luck[at]
                        if cost < least:
                            best, least = at, cost
                        at += step
                step = 1 if best > start else -1
                for at in range(start, best, step):
                    order[at] = order[at + step]
                    rank[order[at]] = at
                order[best], rank[v] = v, best


def _on_grid(ranks: Int64s) -> Drawing:
    """Neighbours in one extension share a line, if the other has them in the same order."""
    steps = np.empty(ranks.shape)
    for side in range(2):
        order = np.argsort(ranks[side])
        gaps = np.diff(ranks[1 - side, order])
        # Those that follow each other in both would share a point, so the first parts them.
        steps[side, order] = np.append(0, np.cumsum((gaps < 0) | ((gaps == 1) & (side == 0))))
    return (steps[0] - steps[1]) * _RUN, (steps[0] + steps[1]) * _RISE


@kernel
def _nudge(
    graph: Graph,
    x: Floats,
    y: Floats,
    spacing: Spacing,
    below: Flags,
    draws: Floats,
    allowances: Floats,
    moved: Floats,
    lines: Floats,
    hits: Int64s,
) -> None:
    """Shift a node, its ideal, its filter or all below a diagonal through it, and undo that if the
    energy rises past the allowance."""
    current = energy(graph, x, y, spacing, lines, hits)[0]
    for move in range(len(draws)):
        v, kind = int(draws[move, 0] * len(x)), draws[move, 1]
        run, rise = draws[move, 2], draws[move, 3]
        for w in range(len(x)):
            beyond = (y[w] - y[v]) / _RISE + (1 if kind < 0.9 else -1) * (x[w] - x[v]) / _RUN > -0.5
            related = below[v, w] if kind < 0.65 else below[w, v]
            moved[w] = w == v if kind < 0.5 else related if kind < 0.8 else beyond
        possible = True
        for e in range(len(graph.upper)):
            a, b = graph.upper[e], graph.lower[e]
            possible &= y[b] - y[a] + rise * (moved[b] - moved[a]) > _RISE - 1
        for sign in (1.0, -1.0):
            for w in range(len(x) if possible else 0):
                x[w] += sign * run * moved[w]
                y[w] += sign * rise * moved[w]
            if possible and sign > 0:
                cost = energy(graph, x, y, spacing, lines, hits)[0]
                if cost <= current + allowances[move]:
                    current = cost
                    break

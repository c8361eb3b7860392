"""Where the labels go: attributes above their node, objects below, and none on another."""

from collections.abc import Iterator
from itertools import islice, starmap
from typing import Literal, NamedTuple

import numpy as np

from fcakit.compiled.jit import inline, kernel
from fcakit.compiled.types import Floats, Int64s
from fcakit.diagram.layout.api import is_small
from fcakit.diagram.layout.graph import LAYER, Drawing, Graph

_COLLISION = 1e6
_FARTHEST = 70.0  # how far two labels together may stand aside from their nodes
_PAGE = 900.0  # a wider drawing is shrunk to be seen, and its labels with it
_SLIDE = 640.0, 480.0  # the same for a drawing that is small enough to teach with
_TINY = 300.0**2  # square pixels, below which a smaller drawing is no better
_TALLER, _TALLEST = (1.2, 1.45), 640.0  # more height makes room between flat edges

# The spots where a label may stand. With r for its node's radius plus a gap, its centre lies
# `across` half widths plus `aside` × r to the side. Its near edge lies `lift` × r plus `far` pixels
# above or below the node's centre. The last number is what the spot costs.
_SPOTS = np.array(
    [(0, 0, 1, 0, 0.0)]
    + [
        (way * across, way * aside, lift, far, cost + (way < 0) / 100)
        for across, aside, lift, far, cost in [
            (1, 0.7, 0.6, 0, 0.15),
            (1, 1.0, 0.0, 0, 0.3),
            (1, 0.0, 1.0, 0, 0.3),
            (0.5, 0, 1, 0, 0.2),
            *[(a, s, 1, far, 3 + far / 12) for far in (12, 28, 48) for a, s in ((0.2, 0), (1, 1))],
        ]
        for way in (1, -1)
    ]
)
# Where edges are few, these further spots often lie between two of them.
_FINER = np.array(
    [
        (way * across, way * aside, lift, far, cost)
        for across, aside, lift, far, cost in [
            *[(1, aside, 0.0, 0, aside - 0.85) for aside in (1.25, 1.5, 1.8, 2.1, 2.6)],
            *[(1, aside, 0.6, 0, aside - 0.6) for aside in (1.3, 1.7, 2.2)],
            (1, 0.5, 1.3, 0, 0.6),
            (0.75, 0, 1.0, 0, 0.3),
            (0.25, 0, 1.0, 0, 0.2),
            (0.5, 0, 1.7, 0, 1.0),
            (1, 3.2, 0.0, 3, 3.0),
            (1, 4.5, 0.0, 6, 3.5),
        ]
        for way in (1, -1)
    ]
)


Stretching = Literal["best", "least", "none"]


class Rectangles(NamedTuple):
    """The sizes of the labels, and where each belongs."""

    nodes: Int64s
    sides: Floats
    """-1 above the node, and 1 below."""
    widths: Floats
    heights: Floats


class Placed(NamedTuple):
    cost: float
    """Of the labels' spots and of the drawing's size. Infinite if labels collide."""
    drawing: Drawing
    corners: Drawing
    """The top left one of each label."""
    far: Int64s
    """Whether each label needs a line to its node."""


def place(
    graph: Graph, drawing: Drawing, radii: Floats, labels: Rectangles, stretch: Stretching
) -> Placed:
    """Stretch the drawing while labels collide, and at best while that pays."""
    few = is_small(graph)
    across, aside, lift, far, dislike = (np.vstack([_SPOTS, _FINER]) if few else _SPOTS).T
    reach, half = radii[labels.nodes, None] + 2, np.stack([labels.widths, labels.heights]) / 2
    dx = across * half[0, :, None] + aside * reach
    dy = labels.sides[:, None] * (lift * reach + far + half[1, :, None])
    # Where edges are dense, a label hides some wherever it is.
    sparsity, rows = min(1.0, 60 / max(1, len(graph.upper))), np.arange(len(dx))
    hiding_cost = sparsity * (3 if few else 1)
    # A label may be taken for that of a nearby node which has one on the same side.
    rivals = np.zeros((2, len(radii)), np.int64)
    rivals[(labels.sides > 0).astype(int), labels.nodes] = 1

    def size_cost(x: Floats, y: Floats) -> float:
        width, height = max(LAYER, np.ptp(x)), max(LAYER, np.ptp(y))
        area = np.log(max(width * height, _TINY)) / sparsity
        width += 2 * half[0].max(initial=0)
        pages = np.log(max(1, width / _PAGE))
        slides = np.log(max(1, width / _SLIDE[0], height / _SLIDE[1]))
        return float(0.3 * area + 9 * pages + slides if few else 0.5 * area + 3 * pages)

    def attempt(x: Floats, y: Floats) -> Placed:
        spots = np.stack([x[labels.nodes, None] + dx, y[labels.nodes, None] + dy])
        costs, chosen = np.tile(dislike, (len(dx), 1)), np.full(len(dx), -1)
        lines = np.stack([x[graph.upper], y[graph.upper], x[graph.lower], y[graph.lower]])
        _choose(x, y, radii, lines, hiding_cost, rivals, labels.nodes, half, spots, costs, chosen)
        lefts, tops = spots[:, rows, chosen] - half
        total = costs[rows, chosen].sum()
        cost = total / max(1, min(len(dx), 9 + len(dx) / 4)) if total < _COLLISION else np.inf
        return Placed(cost + size_cost(x, y), (x, y), (lefts, tops), far[chosen] > 0)

    if stretch == "none":
        return attempt(*drawing)
    copies = _stretched(drawing)
    best = next(placed for placed in starmap(attempt, copies) if placed.cost < np.inf)
    larger = list(islice(copies, 5 if stretch == "best" else 0))
    if few and larger:
        taller = ((x, y * factor) for x, y in [best.drawing, *larger] for factor in _TALLER)
        larger += [(x, y) for x, y in taller if np.ptp(y) < _TALLEST]
    for x, y in larger:
        if size_cost(x, y) < best.cost:
            best = min(best, attempt(x, y), key=lambda placed: placed.cost)
    return best


def _stretched(drawing: Drawing) -> Iterator[Drawing]:
    """Ever larger copies. Stretching never brings an edge nearer to a node."""
    width, height = (max(LAYER, float(np.ptp(axis))) for axis in drawing)
    stretch = natural = float(np.clip(0.9 * height / width, 1, 1.7))  # layouts pack closely
    while True:
        rise = max((stretch / natural) ** 0.5, min(stretch, stretch * width / height / 2))
        yield drawing[0] * stretch, drawing[1] * rise
        stretch *= 1.2


@kernel
def _choose(
    x: Floats,
    y: Floats,
    radii: Floats,
    lines: Floats,
    hiding_cost: float,
    rivals: Int64s,
    nodes: Int64s,
    half: Floats,
    spots: Floats,
    costs: Floats,
    chosen: Int64s,
) -> None:
    """Let each label in turn take its cheapest spot, a few times over, and note what that costs."""
    count, options = costs.shape
    for label in range(count):
        w, h, own = half[0, label], half[1, label], nodes[label]
        side = int(spots[1, label, 0] > y[own])
        for spot in range(options):
            cx, cy = spots[0, label, spot], spots[1, label, spot]
            hidden = collisions = beside = confused = 0
            for e in range(lines.shape[1]):
                x0, y0 = lines[0, e] - cx, lines[1, e] - cy
                x1, y1 = lines[2, e] - cx, lines[3, e] - cy
                spans = (y0 < h) & (y1 > -h) & (min(x0, x1) < w) & (max(x0, x1) > -w)
                cuts = abs(x0 * y1 - x1 * y0) < (w - 1) * (y1 - y0) + (h - 1) * abs(x1 - x0)
                hidden += (spans & cuts) * (1 + (h * abs(x1 - x0) > 14 * (y1 - y0)))  # flat: 2
            for v in range(len(x)):
                px, py = max(abs(x[v] - cx) - w, 0.0), max(abs(y[v] - cy) - h, 0.0)
                square, touch, near = px * px + py * py, radii[v] + 1.5, radii[v] + 12
                collisions += (square < touch * touch) & (v != own)
                beside += (square < near * near) & (v != own)
                likely = (square < 3 * near * near) & (abs(x[v] - cx) < 2 * abs(x[own] - cx) + 20)
                likely &= (y[v] - cy) * (y[own] - cy) > 0
                confused += (likely & (v != own)) * rivals[side, v]
            costs[label, spot] += (
                hiding_cost * hidden
                + min(1.0, hiding_cost) * beside
                + max(2.5, 2 * hiding_cost) * confused
            )
            costs[label, spot] += _COLLISION * collisions
    for turn in range(3):
        for label in range(count):
            least, best, own = np.inf, 0, nodes[label]
            for spot in range(options):
                cost, cx, cy = costs[label, spot], spots[0, label, spot], spots[1, label, spot]
                for other in range(count if cost < least else 0):
                    breadth = 2 * (half[0, label] + half[0, other]) + _FARTHEST
                    if (
                        abs(x[own] - x[nodes[other]]) < breadth
                        and other != label
                        and chosen[other] >= 0
                    ):
                        ox, oy = spots[0, other, chosen[other]], spots[1, other, chosen[other]]
                        w, h = half[0, other], half[1, other]
                        gap = max(
                            abs(cx - ox) - half[0, label] - w - 2, abs(cy - oy) - half[1, label] - h
                        )
                        cost += _COLLISION * (gap < 0) + 0.5 * (gap < 5 and nodes[other] != own)
                        theirs = nodes[other]
                        cost += 5 * _blocks(ox, oy, w, h, x[own], y[own], cy)
                        cost += 5 * _blocks(
                            cx, cy, half[0, label], half[1, label], x[theirs], y[theirs], oy
                        )
                if cost < least:
                    least, best = cost, spot
            chosen[label] = best
            if turn == 2:
                costs[label, best] = least


@inline
def _blocks(cx: float, cy: float, w: float, h: float, x: float, y: float, label_y: float) -> bool:
    """Whether a box stands between a node and its label."""
    return abs(x - cx) < w and (cy - y) * (label_y - cy) > 0 and abs(label_y - cy) > h

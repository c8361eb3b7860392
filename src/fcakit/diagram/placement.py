"""Where the labels go: attributes above their node, objects below, and none on another."""

from typing import NamedTuple

import numpy as np

from fcakit.core.jit import kernel
from fcakit.diagram.graph import LAYER, Drawing, Floats, Graph, Ints

_COLLISION = 1000.0

# The box's centre is aside by `across` of its half width and `aside` of the node's radius plus a
# gap. Its near side is `lift` of that, and `far` pixels, from the node's centre.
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


class Boxes(NamedTuple):
    nodes: Ints
    sides: Floats
    """-1 above the node, and 1 below."""
    widths: Floats
    heights: Floats


class Placed(NamedTuple):
    drawing: Drawing
    corners: Drawing
    """The top left one of each label."""
    far: Ints
    """Whether each label needs a line to its node."""


def place(graph: Graph, drawing: Drawing, radii: Floats, boxes: Boxes) -> Placed:
    """Stretch the drawing while that helps its labels more than it costs, or while any collide."""
    across, aside, lift, far, liking = _SPOTS.T
    reach, half = radii[boxes.nodes, None] + 2, np.stack([boxes.widths, boxes.heights]) / 2
    dx = across * half[0, :, None] + aside * reach
    dy = boxes.sides[:, None] * (lift * reach + far + half[1, :, None])
    width, height = (max(LAYER, float(np.ptp(axis))) for axis in drawing)
    natural = float(np.clip(0.9 * height / width, 1, 1.7))  # a layout packs its nodes closely
    rows, best, least, stretch = np.arange(len(dx)), None, np.inf, natural
    # Where edges are dense, a label hides some wherever it is.
    hiding = min(1.0, 60 / max(1, len(graph.upper)))
    # A label may be taken for that of a nearby node which has one on the same side.
    rivals = np.zeros((2, len(radii)), np.int64)
    rivals[(boxes.sides > 0).astype(int), boxes.nodes] = 1
    while True:
        rise = max((stretch / natural) ** 0.5, min(stretch, stretch * width / height / 1.5))
        x, y = drawing[0] * stretch, drawing[1] * rise
        spots = np.stack([x[boxes.nodes, None] + dx, y[boxes.nodes, None] + dy])
        costs, chosen = np.tile(liking, (len(dx), 1)), np.full(len(dx), -1)
        lines = np.stack([x[graph.upper], y[graph.upper], x[graph.lower], y[graph.lower]])
        total = _choose(x, y, radii, lines, hiding, rivals, boxes.nodes, half, spots, costs, chosen)
        price = total / max(1, len(dx)) + 0.6 / hiding * np.log(stretch * rise)
        if total < _COLLISION * len(dx) and costs[rows, chosen].max(initial=0) < _COLLISION:
            if price >= least:
                break
            corners = spots[0, rows, chosen] - half[0], spots[1, rows, chosen] - half[1]
            best, least = Placed((x, y), corners, far[chosen] > 0), price
        elif best or not len(dx):
            break
        stretch *= 1.25
    return best or Placed(drawing, (np.empty(0), np.empty(0)), np.empty(0, np.int64))


@kernel
def _choose(
    x: Floats,
    y: Floats,
    radii: Floats,
    lines: Floats,
    hiding: float,
    rivals: Ints,
    nodes: Ints,
    half: Floats,
    spots: Floats,
    costs: Floats,
    chosen: Ints,
) -> float:
    """Let each label in turn take its cheapest spot, a few times over. Returns the total cost."""
    labels, options = costs.shape
    for label in range(labels):
        w, h, own = half[0, label], half[1, label], nodes[label]
        side = int(spots[1, label, 0] > y[own])
        for spot in range(options):
            cx, cy = spots[0, label, spot], spots[1, label, spot]
            hidden = struck = beside = confused = 0
            for e in range(lines.shape[1]):
                x0, y0 = lines[0, e] - cx, lines[1, e] - cy
                x1, y1 = lines[2, e] - cx, lines[3, e] - cy
                spans = (y0 < h) & (y1 > -h) & (min(x0, x1) < w) & (max(x0, x1) > -w)
                cuts = abs(x0 * y1 - x1 * y0) < (w - 1) * (y1 - y0) + (h - 1) * abs(x1 - x0)
                hidden += (spans & cuts) * (1 + (h * abs(x1 - x0) > 14 * (y1 - y0)))  # flat: more
            for v in range(len(x)):
                px, py = max(abs(x[v] - cx) - w, 0.0), max(abs(y[v] - cy) - h, 0.0)
                square, touch, near = px * px + py * py, radii[v] + 1.5, radii[v] + 12
                struck += (square < touch * touch) & (v != own)
                beside += (square < near * near) & (v != own)
                confused += ((square < near * near) & (v != own)) * rivals[side, v]
            costs[label, spot] += hiding * (hidden + beside) + 2 * confused
            costs[label, spot] += _COLLISION * struck
    total = 0.0
    for turn in range(4):
        total = 0.0
        for label in range(labels):
            least, best = np.inf, 0
            for spot in range(options):
                cost = costs[label, spot]
                for other in range(labels if cost < least else 0):
                    if other != label and chosen[other] >= 0:
                        px = abs(spots[0, label, spot] - spots[0, other, chosen[other]])
                        py = abs(spots[1, label, spot] - spots[1, other, chosen[other]])
                        gap = max(
                            px - half[0, label] - half[0, other] - 2,
                            py - half[1, label] - half[1, other],
                        )
                        cost += _COLLISION * (gap < 0) + 0.5 * (
                            gap < 5 and nodes[other] != nodes[label]
                        )
                if cost < least:
                    least, best = cost, spot
            chosen[label] = best
            total += least
            if turn == 3:
                costs[label, best] = least
    return total

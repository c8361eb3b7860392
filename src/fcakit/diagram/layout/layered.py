"""The layered layout: nodes in rows, placed so that few straight edges cross."""

import numpy as np
from numpy.random import Generator

from fcakit.compiled.types import Floats, Int64s
from fcakit.diagram.layout.energy import score_of
from fcakit.diagram.layout.graph import LAYER, Drawing, Graph, Spacing
from fcakit.diagram.layout.sifting import Raster, anneal


class Room:
    """A graph's layers and width. A wide one gets high layers, so that no edge lies flat."""

    def __init__(self, graph: Graph, gap: float, aspect: float) -> None:
        self.levels, self.gap = _levels(graph), gap
        self.width = gap * (int(np.bincount(self.levels).max()) + 2)
        self.layer = max(LAYER, aspect * (self.width - 3 * gap) / max(3, int(self.levels.max())))


def layered(
    graph: Graph, room: Room, spacing: Spacing, step: float, sweeps: int, random: Generator
) -> Drawing:
    """Order the layers by barycentres, then anneal. Collisions are free at first, and cost more
    at each stage."""
    y = room.levels.astype(np.float64) * room.layer
    one, other = _barycentres(graph, room, random)
    turns = np.linspace(0, np.pi, 4, endpoint=False)
    starts = [_spread(np.cos(turn) * one + np.sin(turn) * other, room) for turn in turns]
    drawing = min(starts, key=lambda x: score_of(graph, x, y, spacing).crossings), y
    raster = Raster.of(graph, room.width, step, room.layer, 2)
    temperature, stages = min(3.0, 0.5 + len(graph.upper) / 50), min(8, sweeps // 2)
    anneal(graph, drawing, spacing.lenient(0.0), raster, np.ones(2), random)
    for share in np.linspace(0, 1, stages).tolist():
        stricter = spacing.lenient(spacing.collision ** (share - 1))
        temperatures = np.full(sweeps // stages - 1, temperature * (1 - 0.9 * share))
        anneal(graph, drawing, stricter, raster, temperatures, random)
    anneal(graph, drawing, spacing, raster, np.zeros(2), random)
    return drawing


def _levels(graph: Graph) -> Int64s:
    """Each node's layer. It leans to the side on which it has more edges."""
    count, last = len(graph.depth), graph.depth.max()
    pull = np.bincount(graph.upper, minlength=count) - np.bincount(graph.lower, minlength=count)
    level = graph.depth.copy()
    for height in range(1, last):
        lowest = last - graph.height
        np.minimum.at(lowest, graph.upper, level[graph.lower] - 1)
        moved = (graph.height == height) & (pull >= 0)
        level[moved] = np.where(pull > 0, lowest, (level + lowest) // 2)[moved]
    return level


def _barycentres(graph: Graph, room: Room, random: Generator) -> tuple[Floats, Floats]:
    """Two sets of x, from random starts. Each node keeps moving to the mean of its neighbours."""
    count, levels = len(graph.depth), room.levels
    degrees = np.diff(graph.offsets)
    owners, sizes = np.repeat(np.arange(count), degrees), np.bincount(levels)[levels]
    results = []
    for x in random.random((2, count)):
        for _ in range(24):
            x = (np.bincount(owners, x[graph.neighbours], count) + x) / (degrees + 1)
            x -= np.bincount(levels, x)[levels] / sizes
        results.append(x / (np.abs(x).max() or 1))
    return results[0], results[1]


def _spread(x: Floats, room: Room) -> Floats:
    """The nodes of each layer in the same order, evenly spaced about the middle."""
    order = np.lexsort((x, room.levels))
    levels, spaced = room.levels[order], np.empty(len(x))
    sizes = np.bincount(levels)[levels]
    places = np.arange(len(x)) - np.searchsorted(levels, levels) - (sizes - 1) / 2
    spaced[order] = room.width / 2 + places * room.gap * np.sqrt(sizes.max() / sizes)
    return spaced

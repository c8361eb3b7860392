"""Choosing a layout, and keeping the rules that every drawing keeps."""

from collections.abc import Iterator
from itertools import count, groupby
from math import log1p
from typing import Literal

import numpy as np
from numpy.random import Generator

from fcakit.diagram.layout.additive import Sums, additive
from fcakit.diagram.layout.dominance import dominance
from fcakit.diagram.layout.energy import score_of
from fcakit.diagram.layout.graph import LAYER, Drawing, Graph, Spacing
from fcakit.diagram.layout.layered import Room, layered
from fcakit.diagram.layout.sifting import Raster, anneal

Layout = Literal["auto", "layered", "additive", "dominance"]
Attempt = tuple[float, Layout, Drawing]  # the lowest number wins

SMALL_RADIUS = 5.0
_PARALLEL = 0.3  # parallel edges are easier to follow, so their crossings count this much less
_MOST_FOR_DOMINANCE = 50  # nodes, up to which "auto" spends the time to try that layout
_RUNNERS_UP = 4  # drawings of a small diagram, among which the labels decide
_MARGIN = 2.5  # of white between the outline of a node and an edge that passes


def is_small(graph: Graph) -> bool:
    """Whether the eye can follow each edge. Such a diagram gets large nodes and a long search."""
    return len(graph.depth) <= 80 and len(graph.upper) <= 160


def radius_of(graph: Graph) -> float:
    return 7.0 if is_small(graph) else SMALL_RADIUS


def lay_out(graph: Graph, layout: Layout, seed: int) -> list[Attempt]:
    """The best drawing that a fixed amount of search finds, and then a few nearly as good."""
    if not len(graph.upper):
        x = LAYER * np.arange(len(graph.depth), dtype=np.float64)
        return [(0.0, "layered", (x, np.zeros(len(x))))]
    search = _small if is_small(graph) else _large
    tries = search(graph, layout, np.random.default_rng(seed))
    found = sorted((one for one in tries if layout in ("auto", one[1])), key=lambda one: one[:2])
    if not is_small(graph):
        return found[:1]
    distinct = [next(same) for _, same in groupby(found, lambda one: round(one[0], 3))]
    zoom = max(1.0, len(graph.upper) / 90) ** 0.5
    return [(rank, kind, (x * zoom, y * zoom)) for rank, kind, (x, y) in distinct[:_RUNNERS_UP]]


def _small(graph: Graph, layout: Layout, random: Generator) -> Iterator[Attempt]:
    """Many tries of each kind, which also count parallelograms, symmetry and lengths."""
    room, edges, step = Room(graph, 60.0, 0.45), len(graph.upper), 20.0
    spacing = Spacing(
        clear=radius_of(graph) + _MARGIN,
        preferred=16.0,
        apart=40.0,
        label_share=0.9 * (edges > 60),
        collision=16.0,
        near_miss=1.0,
        slant=0.5 / room.layer**2,
        rise=1 / room.layer,
        skew=1.0,
        lean=1 / 20,
        slope=0.7,
    )
    tries = [layered(graph, room, spacing, step, 88, random) for _ in range(min(16, 600 // edges))]
    rank, best = min(((_rank(graph, one, spacing), one) for one in tries), key=lambda pair: pair[0])
    yield rank, "layered", best
    spacing = spacing._replace(slant=0.5 / LAYER**2, rise=1 / LAYER)
    sums = Sums.of(graph, straight=False)
    promising = sums.regularity < 1 and len(graph.depth) <= _MOST_FOR_DOMINANCE
    if layout == "dominance" or (layout == "auto" and promising):
        # Lengths and slopes count for less here, so that these tries remove more crossings.
        loose = spacing._replace(
            slant=0.1 / LAYER**2, rise=0.25 / LAYER, slope=0.3, near_miss=0.5, lean=0.03
        )
        moves = min(8000, 250 * edges, 50_000_000 // edges**2)
        for drawing in dominance(graph, loose, 8, moves, random):
            yield _rank(graph, drawing, spacing), "dominance", drawing
    if layout in ("auto", "additive"):
        moves = min(1500, 60_000_000 // edges**2)
        chains = Sums.of(graph, straight=True) if sums.regular else sums
        kinds = chains, chains if sums.regularity == 1 else sums
        # Long flat vectors set the parts of a lattice side by side.
        level = spacing._replace(slant=0.25 / LAYER**2, rise=1.5 / LAYER, slope=0.2)
        # In an iceberg most edges lead to leaves, and lie too flat if they are parallel.
        discount = _PARALLEL if np.sum(graph.height == 0) == 1 else -_PARALLEL
        for turn in range(24 if edges < 40 else 8 if sums.regularity > 0.85 else 3):
            drawing = additive(graph, kinds[turn % 2], best[0], level, step, moves, random)
            yield _rank(graph, drawing, spacing, discount), "additive", drawing


def _rank(graph: Graph, drawing: Drawing, spacing: Spacing, discount: float = 0.0) -> float:
    """How bad a drawing is. The first few crossings are the most conspicuous, and count more."""
    energy, crossings, _ = score_of(graph, *drawing, spacing)
    penalty = 3 * crossings + 3 * log1p(crossings) - discount * max(0, crossings - 20)
    structure = 28 * _mirrored(graph, drawing) ** 2 + 3 * _straight(graph, drawing)
    return energy + penalty + 8 * (crossings > 0) - structure


def _straight(graph: Graph, drawing: Drawing) -> int:
    """How many edges go straight on below their lower end."""
    runs, rises = (axis[graph.lower] - axis[graph.upper] for axis in drawing)
    slopes = np.round(runs / rises, 6).tolist()
    ends, starts = (set(zip(v.tolist(), slopes, strict=True)) for v in (graph.lower, graph.upper))
    return len(ends & starts)


def _mirrored(graph: Graph, drawing: Drawing) -> float:
    """The share of the edges whose image in the middle line is an edge too."""
    x, y = drawing
    x, y = np.round(x - (x.min() + x.max()) / 2), np.round(y)
    ends = x[graph.upper], y[graph.upper], x[graph.lower], y[graph.lower]
    lines = set(map(tuple, np.column_stack(ends).tolist()))
    return sum((-a, b, -c, d) in lines for a, b, c, d in lines) / len(lines)


def _large(graph: Graph, layout: Layout, random: Generator) -> Iterator[Attempt]:
    """One short try of each kind; of the additive only if the lattice is nearly distributive."""
    room, edges, radius = Room(graph, 38.0, 0.8), len(graph.upper), radius_of(graph)
    spacing = Spacing(
        clear=radius + _MARGIN,
        apart=20.0,
        label_share=0.65,
        collision=48.0,
        slant=0.1 / room.layer**2,
        rise=0.5 / room.layer,
        skew=0.25,
        lean=0.1,
    )
    if layout == "dominance":
        for drawing in dominance(graph, spacing, 1, 30_000_000 // edges**2, random):
            yield 0, "dominance", drawing
        return
    sums = Sums.of(graph, straight=True)
    both = layout == "additive" or (layout == "auto" and sums.regularity > 0.95)
    sweeps = 4 if both or edges > 3000 else 8 if edges > 600 else 12
    best = layered(graph, room, spacing, 7.0, sweeps, random)
    best = cleared(graph, best, radius)
    crossings = score_of(graph, *best, spacing).crossings
    yield crossings, "layered", best
    if both:
        # With few crossings to remove, the first fit is nearly the best.
        moves = 6 + min(120, crossings // 4, 8_000_000 // edges**2)
        moves *= 20 if layout == "additive" and edges < 3000 else 1
        zoom = min(2.5, 1 + crossings**0.5 / 60)  # it is sought at a smaller scale
        small = spacing._replace(
            clear=spacing.clear / zoom,
            apart=14.0,
            collision=3.0,
            slant=0.3 / LAYER**2,
            rise=1 / LAYER,
        )
        x, y = additive(graph, sums, best[0] * LAYER / room.layer, small, 7.0, moves, random)
        drawing = cleared(graph, (x * zoom, y * zoom), radius)
        yield (1 - _PARALLEL) * score_of(graph, *drawing, spacing).crossings, "additive", drawing


def packed(graph: Graph, radius: float, seed: int) -> Drawing:
    """A layered drawing in which nodes of this radius fill as much of the area as they can."""
    random, unit, tries = np.random.default_rng(seed), 27.0, []
    for aspect in (0.3, 0.45, 0.6, 0.8) * (4 if is_small(graph) else 1):
        room = Room(graph, 60.0, aspect)
        slant, rise = 1 / room.layer**2, 1 / room.layer
        spacing = Spacing(
            unit, 2 * unit, collision=32.0, slant=slant, rise=rise, skew=1.0, lean=0.1
        )
        x, y = cleared(graph, layered(graph, room, spacing, 15.0, 48, random), unit - _MARGIN)
        area = (np.ptp(x) + LAYER) * (np.ptp(y) + LAYER)
        tries.append((area * (8 + score_of(graph, x, y, spacing).crossings), x, y))
    _, x, y = min(tries, key=lambda found: found[0])
    return x * radius / unit, y * radius / unit


def cleared(graph: Graph, drawing: Drawing, radius: float) -> Drawing:
    """Make room for nodes of this radius: move those that collide, and if need be scale up."""
    clear, random = radius + _MARGIN, np.random.default_rng(0)
    spacing = Spacing(clear - 0.01, 2 * clear, collision=1024.0)
    x, y = drawing[0] - drawing[0].min() + LAYER, drawing[1] - drawing[1].min()
    for turn in count():
        if not len(colliding := score_of(graph, x, y, spacing).colliding):
            break
        if turn > 1 and turn % 2 == 0:
            growth = 1 + turn / 40 + len(colliding) / len(x)
            x, y = x * growth, y * growth
        width = float(x.max()) + LAYER
        raster = Raster.of(graph, width, max(2.0, width / 8000), LAYER, 0, anchor=0.5)
        nodes = colliding if turn % 2 == 0 else None  # an edge's end may have to move instead
        anneal(graph, (x, y), spacing._replace(clear=clear), raster, np.zeros(1), random, nodes)
    return x, y

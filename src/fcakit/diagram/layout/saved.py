"""Layouts that users keep and edit. Places go by intent, so they outlast changes of the context."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple, get_args

import numpy as np

from fcakit.compiled.types import Flags, Floats
from fcakit.core.errors import InputError
from fcakit.core.sets import Sets
from fcakit.core.support.envelope import Envelope
from fcakit.diagram.layout.api import Layout
from fcakit.diagram.layout.graph import LAYER, Drawing, Graph, Spacing
from fcakit.diagram.layout.sifting import Raster, anneal
from fcakit.order.poset import Poset

ENVELOPE = Envelope("layout", 1)
_FARTHEST = 1e6  # pixels from the origin


class Places(NamedTuple):
    intents: list[list[str]]
    points: Floats


def layout_of(poset: Poset, positions: Floats) -> dict[str, Any]:
    intents = poset.context._attribute_labels.of_each(poset._intent_sets())
    places = zip(intents, positions.round(1).tolist(), strict=True)
    return ENVELOPE.wrap({"concepts": [{"x": x, "y": y, "intent": [*b]} for b, (x, y) in places]})


def text_of(layout: dict[str, Any]) -> str:
    """JSON with a line for each concept, which is easy to edit."""
    lines = ",\n".join(json.dumps(place, ensure_ascii=False) for place in layout["concepts"])
    return f'{json.dumps(ENVELOPE.wrap({}))[:-1]}, "concepts": [\n{lines}\n]}}\n'


def places_in(layout: Any) -> Places | None:
    """Read `draw`'s ``layout``. The name of a method has no places."""
    if isinstance(layout, Mapping):
        return _checked(dict(layout))
    if isinstance(layout, str) and layout in get_args(Layout):
        return None
    if not (isinstance(layout, str | os.PathLike) and Path(layout).is_file()):
        methods = ", ".join(get_args(Layout))
        raise InputError(f"layout must be one of {methods} or a saved layout, not {layout!r}")
    try:
        return _checked(json.loads(Path(layout).read_bytes()))
    except InputError as error:
        raise InputError(f"{layout}: {error}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{layout}: this is no saved layout ({error})") from None


def _checked(layout: Any) -> Places:
    with ENVELOPE.opened(layout):
        intents = [place["intent"] for place in layout["concepts"]]
        pairs = [(float(place["x"]), float(place["y"])) for place in layout["concepts"]]
        points = np.array(pairs).reshape(-1, 2)
        if not np.all(np.abs(points) < _FARTHEST):
            raise InputError(f"x and y must be numbers below {_FARTHEST:,.0f}")
        if not all(isinstance(b, list | tuple) and all(type(m) is str for m in b) for b in intents):
            raise InputError("an intent must be a list of names")
        return Places(intents, points)


def restored(places: Places, poset: Poset, graph: Graph, radius: float) -> Drawing:
    """Each concept in its place. New ones go between their neighbours, and no edge may fall."""
    x, y, known = _matched(places, poset)
    kept = known[graph.upper] & known[graph.lower]
    rises = (y[graph.lower] - y[graph.upper])[kept]
    layer = float(np.median(rises[rises > 0])) if np.any(rises > 0) else LAYER
    if layer < 2 * radius:  # typed in units such as 0, 1, 2, in which the nodes would touch
        x, y, layer = x * LAYER / layer, y * LAYER / layer, LAYER
    _interpolate(graph, x, y, known, layer)
    least = np.where(kept & (y[graph.lower] > y[graph.upper]), 0.1, layer / 2)
    for _ in range(graph.depth.max()):
        np.maximum.at(y, graph.lower, y[graph.upper] + least - 1e-9)
    x += 2 * LAYER - x.min()
    width, clear = float(x.max()) + 2 * LAYER, radius + 3
    spacing = Spacing(clear, 4 * clear, collision=64.0, preferred=2 * clear, near_miss=1.0)
    spacing = spacing._replace(label_share=0.9, slant=0.5 / layer**2, skew=1.0)
    raster = Raster.of(graph, width, max(2.0, width / 8000), layer, 0)
    random = np.random.default_rng(0)
    anneal(graph, (x, y), spacing, raster, np.zeros(3), random, np.flatnonzero(~known))
    return x, y


def _matched(places: Places, poset: Poset) -> tuple[Floats, Floats, Flags]:
    """A place goes to the concept that what is left of its intent generates.

    Where several come to one concept, the intent that differs least from its own wins.
    """
    context = poset.context
    position = {name: m for m, name in enumerate(context.attributes)}
    lists = [sorted({position[m] for m in intent if m in position}) for intent in places.intents]
    left = Sets.from_lists(lists, context.shape[1])
    nodes = poset._locate_intents(context._intents(context._extents(left)))
    lost = np.array([len(set(intent)) for intent in places.intents], np.int64) - left.sizes
    if not np.any(nodes >= 0) or (lost.any() and not left.sizes.any()):
        raise InputError("the layout has none of these concepts; is it of another context?")
    points, known = np.zeros((len(poset), 2)), np.zeros(len(poset), np.bool_)
    for k in np.argsort(lost - left.sizes, kind="stable").tolist():
        if nodes[k] >= 0 and not known[nodes[k]]:
            points[nodes[k]], known[nodes[k]] = places.points[k], True
    return points[:, 0].copy(), points[:, 1].copy(), known


def _interpolate(graph: Graph, x: Floats, y: Floats, known: Flags, layer: float) -> None:
    """From the top down, put each new node halfway between what is above it and what is below."""
    ceiling = np.where(known, y, np.inf)  # the highest known node at or below each
    for _ in range(graph.depth.max()):
        np.minimum.at(ceiling, graph.upper, ceiling[graph.lower])
    middle, highest = x[known].mean(), y[known].min()
    for node in sorted(np.flatnonzero(~known).tolist(), key=lambda node: graph.depth[node]):
        above, below = graph.upper[graph.lower == node], ceiling[node]
        if len(above):
            x[node], start = x[above].mean(), y[above].max()
            y[node] = start + np.clip((below - start) / 2, layer / 2, layer)
        else:
            x[node], y[node] = middle, below - layer if below < np.inf else highest

"""The workbench's diagrams: the lattice, a nested one, and one concept between its neighbours."""

from dataclasses import replace
from typing import Any

import numpy as np

from fcakit.core.context import Context
from fcakit.core.errors import InputError
from fcakit.diagram.api import draw
from fcakit.diagram.compose import on_page
from fcakit.diagram.labels.looks import shade
from fcakit.diagram.labels.target import Target, gradation_of
from fcakit.diagram.labels.text import label_lines, printable, short_names, size_of
from fcakit.diagram.layout.graph import LAYER
from fcakit.diagram.layout.saved import ENVELOPE
from fcakit.diagram.result import Diagram
from fcakit.diagram.scene import PAPER, Edge, Figure, Label, Node, Scene, TextRole
from fcakit.workbench.steps import NEIGHBOURS, Neighbour, Visit, short
from fcakit.workbench.work import WorkState

_RISE, _RADIUS, _GAP, _NAMES = 130.0, 9.0, 14.0, 6
_LEGIBLE = 0.8  # the least scale at which labels can be read
_SQUEEZED = 0.6  # of the usual height of an edge


def lattice(work: WorkState, target: Target | None) -> Diagram:
    """The whole lattice, or else a part, where the user has put them."""
    options: dict[str, Any] = {"color": target, "progress": False}
    if work.places:
        try:
            return draw(work.context, layout=ENVELOPE.wrap({"concepts": work.places}), **options)
        except InputError:  # none of those concepts is left
            pass
    return draw(work.context, **options)


def with_room(work: WorkState) -> WorkState:
    """Heighten a diagram into which edits have squeezed new levels."""
    diagram = lattice(work, None)
    covers, y = diagram.poset._upper_sets, diagram.positions[:, 1]
    rises = y[covers.owners] - y[covers.members]
    if not len(rises) or (usual := float(np.median(rises))) > _SQUEEZED * LAYER:
        return work
    places = diagram.to_layout()["concepts"]
    return replace(work, places=tuple(p | {"y": p["y"] * LAYER / usual} for p in places))


def nested(work: WorkState, outer: str, inner: str, target: Target | None) -> Diagram:
    labels = work.context._attribute_labels
    kept = np.flatnonzero([origin.column in (outer, inner) for origin in labels.origins])
    context = Context(
        work.context._rows.restrict(kept), work.context._object_labels, labels.take(kept)
    )
    return draw(context, nested=[outer], color=target, objects="counts", progress=False)


def neighbourhood(
    step: Visit, target: Target | None, width: float
) -> tuple[Scene, list[Neighbour]]:
    """With as many neighbours as can be read on a screen of this width."""
    for room in range(NEIGHBOURS, 1, -1):
        scene, concepts = _three_rows(step, target, room)
        if scene.width * _LEGIBLE <= width:
            break
    return scene, concepts


def _three_rows(step: Visit, target: Target | None, room: int) -> tuple[Scene, list[Neighbour]]:
    """They need no search for a layout. The concept itself is the first node."""
    above, below = step.above[:room], step.below[:room]
    concepts = [Neighbour(step.intent, step.intent, len(step.extent), step.value), *above, *below]
    values, fills, rates = np.array([c.value for c in concepts]), [PAPER] * len(concepts), []
    if target:
        gradation = gradation_of(target.overall, values)
        # A rate keeps its colour from step to step.
        fills = list(map(shade, values if target.overall._is_rate else gradation.shares()))
        rates = gradation.texts()
    nodes, labels = [], []
    for first, row, level in ((0, concepts[:1], 0), (1, above, -1), (1 + len(above), below, 1)):
        texts = []
        for k, concept in enumerate(row, first):
            names = short(step.context, concept.difference)
            shown = list(short_names(names[:_NAMES]).values())
            lines = label_lines(shown, len(names))[0] if names else ["all objects"]
            numbers = [f"{concept.support:,}", *filter(None, rates[k : k + 1])]
            texts.append((names, ["without"] * (level < 0) + lines, numbers))
        widths = [size_of(lines + numbers)[0] + _GAP for _, lines, numbers in texts]
        centres = np.cumsum(widths) - np.divide(widths, 2) - sum(widths) / 2
        for k, (x, (names, lines, numbers)) in enumerate(
            zip(centres.tolist(), texts, strict=True), first
        ):
            tooltip = ", ".join(map(printable, names[:40]))
            nodes.append(Node(x, level * _RISE, _RADIUS, fills[k], tooltip=tooltip))
            labels += _labels(k, nodes[k], level, lines, numbers)
    edges = [Edge(0, k) if k <= len(above) else Edge(k, 0) for k in range(1, len(concepts))]
    caption = "A concept and its neighbours, with their numbers of objects"
    caption += f" and the {gradation.name}." if target else "."
    caption += " There are smaller ones below." * (len(step.below) > room)
    caption += " There are others above." * (len(step.above) > room)
    return on_page(Figure(nodes, edges, labels), "", [], caption, "color"), concepts


def _labels(
    index: int, node: Node, level: int, lines: list[str], numbers: list[str]
) -> list[Label]:
    """Clear of the edges: above the upper row, below the lower one, and beside the centre."""
    parts: list[tuple[TextRole, list[str]]] = [("support", numbers), ("attributes", lines)]
    labels, away = [], _RADIUS + 5
    for role, text in parts:
        width, height = size_of(text)
        if level:
            left, top = node.x - width / 2, node.y + (away if level > 0 else -away - height)
            away += height
        else:
            left = node.x + (-4 * _RADIUS - width if role == "support" else 4 * _RADIUS)
            top = node.y - height / 2
        labels.append(Label(role, text, left, top, width, height, "middle", index))
    return labels

"""From concepts to a picture: the layout, the labels round it, and the notes on the page."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from fcakit.core.sets import Sets
from fcakit.diagram.labels.naming import Written
from fcakit.diagram.labels.notes import BORDER, Entry, Notes
from fcakit.diagram.labels.placement import Rectangles, Stretching, place
from fcakit.diagram.labels.text import printable, size_of
from fcakit.diagram.layout.api import Attempt, Layout, cleared, lay_out
from fcakit.diagram.layout.graph import Drawing, Graph
from fcakit.diagram.scene import Edge, Figure, Ink, Label, Node, Scene
from fcakit.order.poset import Poset

_LABEL_ROOM = 100.0  # the layout leaves room for labels this wide; wider ones stretch the drawing
_LABELS = 15.0  # weighs their cost, so that a hidden edge counts about as much as a crossing
_NARROWEST = 360.0  # of a picture with notes


def graph_of(poset: Poset, written: list[Written]) -> Graph:
    widths = np.zeros(len(poset))
    for node, kind, lines in written:
        widths[node] = max(widths[node], min(size_of(lines)[0], _LABEL_ROOM) * (kind != "support"))
    return Graph.of(poset._lower_sets, widths)


def arranged(
    poset: Poset, graph: Graph, attributes: Sets, radius: float, layout: Layout, seed: int
) -> Iterator[Attempt]:
    """Good drawings with room for nodes of this radius, at which these attributes are written."""
    for rank, kind, drawing in lay_out(graph, layout, seed):
        yield rank, kind, cleared(graph, _in_reading_order(drawing, poset, attributes), radius)


def labelled(
    graph: Graph,
    drawing: Drawing,
    nodes: list[Node],
    edges: list[Edge],
    written: list[Written],
    stretch: Stretching = "best",
) -> tuple[Figure, float]:
    """The nodes in their places with the labels round them, and what the labels add to its rank."""
    sizes = np.array([size_of(lines) for _, _, lines in written]).reshape(-1, 2)
    rectangles = Rectangles(
        np.array([node for node, _, _ in written], np.int64),
        np.array([-1.0 if kind == "attributes" else 1.0 for _, kind, _ in written]),
        *sizes.T,
    )
    radii = np.array([node.reach for node in nodes])
    cost, (x, y), corners, far = place(graph, drawing, radii, rectangles, stretch)
    nodes = [Node(a, b, *n[2:]) for n, a, b in zip(nodes, x.tolist(), y.tolist(), strict=True)]
    boxes, labels = np.column_stack([*corners, sizes]).tolist(), []
    for (index, kind, lines), box, distant in zip(written, boxes, far.tolist(), strict=True):
        label = Label(kind, lines, box[0], box[1], box[2], box[3], "middle", index, distant)
        if label.left > nodes[index].x - 1:
            label = label._replace(align="start")
        elif label.left + label.width < nodes[index].x + 1:
            label = label._replace(align="end")
        labels.append(label)
    return Figure(nodes, edges, labels), _LABELS * cost


def on_page(figure: Figure, title: str, legend: list[Entry], caption: str, style: Ink) -> Scene:
    left, top, right, bottom = figure.bounds()
    notes = Notes(max(right - left, _NARROWEST * bool(caption or title or legend)))
    notes.write("title", title)
    dx, dy = BORDER + (notes.width - right - left) / 2, notes.y + 8 * bool(title) - top
    notes.y = bottom + dy + 14 * bool(caption or legend)
    notes.legend(legend)
    notes.write("caption", caption)
    heading = [printable(text) for text in (title, caption) if text.strip()]
    width, height = np.ceil([notes.width + 2 * BORDER, notes.y + BORDER]).tolist()
    return Scene(width, height, *figure.moved(dx, dy), notes.keys, notes.labels, heading, style)


def _in_reading_order(drawing: Drawing, poset: Poset, attributes: Sets) -> Drawing:
    """The same picture, with the attributes from left to right as far as its symmetries allow."""
    (x, y), interchangeable = drawing, defaultdict(list)
    across = x[attributes.owners]
    if len(across) and np.dot(across - across.mean(), attributes.members) < -1:
        x = -x
    # Nodes with the same neighbours can change places without changing any edge.
    labelled_nodes = attributes.owners[np.argsort(attributes.members, kind="stable")]
    for node in dict.fromkeys(labelled_nodes.tolist()):
        neighbours = poset._upper_sets[node].tobytes(), poset._lower_sets[node].tobytes()
        interchangeable[neighbours].append(node)
    places = np.arange(len(x))
    for nodes in interchangeable.values():
        places[nodes] = sorted(nodes, key=lambda node: x[node])
    return x[places], y[places]

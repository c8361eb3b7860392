"""Nested line diagrams. The attributes are split in two, and so is each intent.

The first parts make the outer diagram. Each of its nodes is a frame with a copy of the inner
diagram, which the second parts make. A pair of nodes that is no concept is *unrealised*.
"""

from math import hypot

import numpy as np

from fcakit.compiled.types import Flags, Floats, Int32s
from fcakit.core.context import Context
from fcakit.core.errors import InputError
from fcakit.core.inclusion import distinct
from fcakit.core.labels import Names
from fcakit.diagram.compose import arranged, graph_of, labelled
from fcakit.diagram.labels.naming import Naming, Written, naming
from fcakit.diagram.labels.text import size_of
from fcakit.diagram.layout.api import Layout, cleared, packed
from fcakit.diagram.layout.graph import Graph
from fcakit.diagram.scene import GREY, Edge, Figure, Label, Node
from fcakit.order.poset import Poset, poset_of

_MOST_NODES = 4_000
_DOT = 1.5  # the radius of an unrealised node


class Nesting:
    reading = (
        "Each circle repeats the diagram in the top one. A node has the attributes of its circle "
        "and of its place there. Dots are combinations that imply more attributes"
    )

    def __init__(self, poset: Poset, outer: Names | bool, math: bool) -> None:
        context = poset.context
        chosen = _even_split(poset) if isinstance(outer, bool) else _named(context, outer)
        if chosen.all() or not chosen.any():
            raise InputError("a nested diagram needs attributes for the outer and the inner part")
        (self._outer, self._frames), (self._inner, self._spots) = (
            _part(poset, side) for side in (chosen, ~chosen)
        )
        self._math = math
        if len(self._outer) * len(self._inner) > _MOST_NODES:
            raise InputError(
                f"{len(self._outer):,} copies of a diagram of {len(self._inner):,} are more than "
                f"the {_MOST_NODES:,} nodes that a nested diagram holds; use fewer attributes"
            )

    def figure(
        self, concepts: list[Node], names: Naming, layout: Layout, seed: int
    ) -> tuple[Figure, Layout]:
        """The whole drawing, with the concepts as these nodes."""
        below = [label for label in names.labels if label[1] != "attributes"]
        radius = max(node.reach for node in concepts)
        key, small, layout = self._inner_figures(below, radius, layout, seed)
        # A frame without objects would hold nothing but the bottom, so that stands for it.
        copies = [key if depth == 0 else small for depth in self._outer._upper_sets.sizes]
        bare = (self._outer.supports == 0) & (len(self._outer) > 1)
        radii = np.where(bare, radius, [_radius(copy) for copy in copies])
        outer = self._outer_figure(radii, _radius(small), seed)

        nodes, edges, labels = list(concepts), [], []
        pairs = zip(self._frames.tolist(), self._spots.tolist(), strict=True)
        realised, texts = {pair: k for k, pair in enumerate(pairs)}, {w[0]: w for w in below}
        ends = []
        for frame, (centre, copy) in enumerate(zip(outer.nodes, copies, strict=True)):
            if bare[frame]:
                ends.append(bottom := int(np.flatnonzero(self._frames == frame)[0]))
                nodes[bottom] = nodes[bottom]._replace(x=centre.x, y=centre.y)
                continue
            ends.append(len(nodes))
            nodes.append(centre._replace(kind="frame"))
            copy, indices = copy.moved(centre.x, centre.y), []
            for spot, place in enumerate(copy.nodes):
                indices.append(index := realised.get((frame, spot), len(nodes)))
                nodes += [Node(0, 0, _DOT, GREY, kind="unrealised")] * (index == len(nodes))
                nodes[index] = nodes[index]._replace(x=place.x, y=place.y, frame=ends[-1])
            edges += [Edge(indices[edge.lower], indices[edge.upper]) for edge in copy.edges]
            for label in copy.labels:
                if label.kind == "attributes":
                    labels.append(label._replace(node=indices[label.node]))
                elif indices[label.node] in texts:
                    labels.append(_in_place_of(label, texts[indices[label.node]]))
        edges += [Edge(ends[edge.lower], ends[edge.upper]) for edge in outer.edges]
        labels += [label._replace(node=ends[label.node]) for label in outer.labels]
        return Figure(nodes, edges, labels), layout

    def _inner_figures(
        self, below: list[Written], radius: float, layout: Layout, seed: int
    ) -> tuple[Figure, Figure, Layout]:
        """With and without the attributes. Each node has room for what any frame writes there."""
        names, room = naming(self._inner, "none", math=self._math), dict[int, list[str]]()
        for node, _, lines in below:
            both = room.get(spot := int(self._spots[node]), []), lines
            widest = max([*both[0], *lines], key=lambda line: size_of([line]))
            room[spot] = [widest] * max(map(len, both))
        written: list[Written] = [(spot, "support", lines) for spot, lines in room.items()]
        graph = graph_of(self._inner, [])
        _, layout, (x, y) = next(
            arranged(self._inner, graph, names.attributes, radius, layout, seed)
        )
        zoom = 0.4 + 0.25 * min(2, max(map(len, room.values()), default=0))  # more for labels
        taller = max(1.0, np.ptp(x) / max(1.0, np.ptp(y)))  # a circle has that room anyway
        drawing = cleared(graph, (x * zoom, y * zoom * taller), radius)
        nodes, edges = [Node(0, 0, radius)] * len(x), _edges(graph)
        roomy = drawing[0] * 1.3, drawing[1] * 1.3  # or a label could seem to be another node's
        key, _ = labelled(graph, roomy, nodes, edges, names.labels + written)
        plain, _ = labelled(graph, drawing, nodes, edges, written, "least")
        return _centred(key), _centred(plain), layout

    def _outer_figure(self, radii: Floats, usual: float, seed: int) -> Figure:
        """The frames, most of which have the usual radius. The top one is larger."""
        names, graph = naming(self._outer, "none", math=self._math), graph_of(self._outer, [])
        x, y = packed(graph, usual + 10, seed)
        y[graph.depth == 0] -= 1.4 * (radii.max() - usual)
        nodes = [Node(0, 0, r) for r in radii.tolist()]
        return labelled(graph, (x, y), nodes, _edges(graph), names.labels, "none")[0]


def _named(context: Context, names: Names) -> Flags:
    """Which attributes have these names, or come from columns that do."""
    labels, chosen = context._attribute_labels, np.zeros(context.shape[1], np.bool_)
    columns = np.array(_columns(context), object)
    for name in [names] if isinstance(names, str) else map(str, names):
        chosen[columns == name if name in columns else labels.locate(name)] = True
    return chosen


def _columns(context: Context) -> list[str]:
    labels = context._attribute_labels
    return [o.column if labels.scaled else o.name.split("=")[0] for o in labels.origins]


def _even_split(poset: Poset) -> Flags:
    """The first columns, as many as leave the larger of the two diagrams smallest."""
    columns = _columns(poset.context)
    numbers = {column: k for k, column in enumerate(dict.fromkeys(columns))}
    order = np.array([numbers[column] for column in columns], np.int64)
    cuts = np.unique(np.linspace(1, max(1, len(numbers) - 1), 32).astype(int))
    intents = poset._intent_sets()

    def larger(chosen: Flags) -> int:
        return max(len(distinct(intents.restrict(np.flatnonzero(s)))) for s in (chosen, ~chosen))

    splits: list[Flags] = [order < cut for cut in cuts[::-1]]
    return min(splits, key=larger)


def _part(poset: Poset, chosen: Flags) -> tuple[Poset, Int32s]:
    """The concepts of some attributes that the intents meet in, and the one of each intent."""
    kept, whole = np.flatnonzero(chosen), poset.context
    labels = whole._object_labels, whole._attribute_labels.take(kept)
    intents = poset._intent_sets().restrict(kept)
    part = poset_of(Context(whole._rows.restrict(kept), *labels), intents)
    return part, part._locate_intents(intents)


def _edges(graph: Graph) -> list[Edge]:
    return list(map(Edge, graph.lower.tolist(), graph.upper.tolist()))


def _centred(figure: Figure) -> Figure:
    left, top, right, bottom = figure.bounds()
    return figure.moved(-(left + right) / 2, -(top + bottom) / 2)


def _radius(figure: Figure) -> float:
    """Of a circle round the origin that holds a figure."""
    reaches = [hypot(node.x, node.y) + node.reach for node in figure.nodes]
    for b in figure.labels:
        reaches.append(hypot(max(-b.left, b.left + b.width), max(-b.top, b.top + b.height)))
    return max(reaches) + 4


def _in_place_of(room: Label, written: Written) -> Label:
    """A label within the room that was left for it, on the side of its node."""
    node, kind, lines = written
    width, height = size_of(lines)
    left = room.left + (room.width - width) * {"start": 0, "middle": 0.5, "end": 1}[room.align]
    return Label(kind, lines, left, room.top, width, height, room.align, node, room.far)

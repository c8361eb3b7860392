"""Segments under the node of all objects. Each has a row of its own, with its text to the right."""

import textwrap

import numpy as np

from fcakit.compiled.types import Floats, Int64s
from fcakit.core.concepts import Concepts
from fcakit.core.context import Context
from fcakit.core.derivation import transpose
from fcakit.core.errors import InputError
from fcakit.core.sets import Sets, joined
from fcakit.core.support.display import plural
from fcakit.diagram.compose import on_page
from fcakit.diagram.labels.looks import Gradation, Looks
from fcakit.diagram.labels.naming import ObjectLabels, amount, naming
from fcakit.diagram.labels.target import gradation_of
from fcakit.diagram.labels.text import printable, short_names, size_of
from fcakit.diagram.layout.api import cleared
from fcakit.diagram.layout.graph import Graph
from fcakit.diagram.result import Diagram
from fcakit.diagram.scene import Figure, Ink, Label
from fcakit.diagram.select.view import View
from fcakit.order.poset import Poset
from fcakit.subgroups.result import Segments

_LONGEST_LINE = 90  # characters
_COLUMN = 44.0  # pixels


def segment_diagram(
    found: Segments, objects: ObjectLabels, title: str, legend: bool, style: Ink
) -> Diagram:
    if objects == "names":
        raise InputError("a diagram of segments names no objects; each segment has its extent")
    objects = "counts" if objects == "auto" else objects
    poset = _poset(found)
    names, graph = naming(poset, objects), Graph.of(poset._lower_sets, np.zeros(len(poset)))
    sizes = np.array([found.size, *(segment.size for segment in found)])
    colors = gradation_of(found, np.array([found.baseline, *(s.value for s in found)]))
    short = short_names(str(origin) for segment in found for origin in segment._origins)
    texts = [["All objects"]]
    for k, segment in enumerate(found, 1):
        conditions = ", ".join(short[str(origin)] for origin in segment._origins)
        texts.append(textwrap.wrap(f"{k}. {conditions}", _LONGEST_LINE))
    kind = colors.name.split()[0]
    figures = [f"{kind} {value}" for value in colors.texts()]
    for k, size in enumerate(sizes.tolist() if objects != "none" else []):
        share = f"{amount(size, found.size, objects)} of the objects"
        figures[k] += f", {plural(size, 'object') if objects == 'counts' else share}"
    tooltips = ["\n".join([*text, figure]) for text, figure in zip(texts, figures, strict=True)]
    looks = Looks([], None, colors)
    nodes, edges, entries = looks.apply(poset, graph, 7.0, names._replace(tooltips=tooltips))
    reading = f"Colour shows the {kind}"
    if objects != "none":
        radii = Gradation("", np.append(sizes, 0)).radii()  # so that areas start from no objects
        nodes = [node._replace(radius=r) for node, r in zip(nodes, radii, strict=False)]
        reading += ", and area the size"
    reading += ". A line leads down to a part of a group."

    row = max(size_of(text)[1] for text in texts) + 30
    rows, reach = _rows(poset), max(node.reach for node in nodes)
    x, y = np.array(cleared(graph, (_fanned(poset, rows), np.multiply(rows, row)), reach)).tolist()
    left, labels = max(x) + 30, []
    for k, (text, figure) in enumerate(zip(texts, figures, strict=True)):
        (width, height), nodes[k] = size_of(text), nodes[k]._replace(x=x[k], y=y[k])
        labels.append(
            Label("attributes", text, left, y[k] - height, width, height, "start", k, True)
        )
        labels.append(Label("support", [figure], left, y[k], *size_of([figure]), "start", k))
    if len(found):
        title, caption = title or f"Segments by the {colors.name}", ""
    else:
        caption = reading = printable(found._title())
    key = entries if legend and len(found) else []
    scene = on_page(Figure(nodes, edges, labels), title, key, reading, style)
    return Diagram(View(poset, caption), names, scene, "rows")


def _poset(found: Segments) -> Poset:
    """The top and then the segments, in a context that has an attribute for each of them."""
    height = found._objects.size
    extents = Sets.from_lists((segment._rows for segment in found), height)
    context = Context(transpose(extents), found._objects, map(str, found))
    intents = joined([Sets.from_lists([()], len(found)), context._intents(extents)], len(found))
    return Poset(Concepts._from_intents(context, intents))


def _rows(poset: Poset) -> Int64s:
    """The row of each node: by rank, except that a segment comes after those that contain it."""
    order: dict[int, None] = {}

    def add(node: int) -> None:
        if node not in order:
            for upper in poset._upper_sets[node].tolist():
                add(upper)
            order[node] = None

    for node in range(len(poset)):
        add(node)
    return np.argsort(list(order))


def _fanned(poset: Poset, rows: Int64s) -> Floats:
    """The x of each node. The higher of two branches lies further right, clear of the other."""
    x, branches = np.zeros(len(poset)), [list[int]() for _ in rows]
    for node in np.argsort(rows)[1:].tolist():
        uppers = poset._upper_sets[node]
        branches[uppers[rows[uppers].argmax()]].append(node)

    def place(node: int, free: float) -> float:
        x[node] = free
        for branch in branches[node][::-1]:
            free = place(branch, free)
        return max(free, x[node] + _COLUMN)

    place(0, 0.0)
    return x

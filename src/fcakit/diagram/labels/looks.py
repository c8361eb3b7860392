"""The sizes, colours and rings of the nodes, and the legend that explains them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fcakit.compiled.types import Floats
from fcakit.diagram.labels.naming import Naming
from fcakit.diagram.labels.notes import Entry
from fcakit.diagram.layout.graph import Graph
from fcakit.diagram.scene import PAPER, Edge, Node
from fcakit.diagram.select.highlight import Group
from fcakit.order.poset import Poset

_SMALLEST, _LARGEST = 4.5, 15.0
_RAMP = np.array([(255, 247, 200), (254, 204, 92), (247, 135, 52), (196, 42, 40)])


def _number(value: float) -> str:
    return f"{value:,}" if isinstance(value, int) else f"{value:.3g}"


class Gradation(NamedTuple):
    """A measure or a target that sets the size or the colour of the nodes."""

    name: str
    values: Floats
    """NaN where a node has none."""
    spelled: Callable[[float], str] = _number

    def shares(self) -> Floats:
        """Each value between 0 and 1. An infinite one counts as the largest."""
        finite = self.values[np.isfinite(self.values)]
        low, high = (finite.min(), finite.max()) if len(finite) else (0, 0)
        shares: Floats = np.clip((self.values - low) / ((high - low) or 1), 0, 1)
        return shares

    def radii(self) -> list[float]:
        areas = _SMALLEST**2 + np.nan_to_num(self.shares()) * (_LARGEST**2 - _SMALLEST**2)
        return list(np.sqrt(areas).tolist())

    def texts(self) -> list[str]:
        return ["" if np.isnan(value) else self.spelled(value) for value in self.values.tolist()]

    def examples(self) -> list[tuple[int, str]]:
        """The nodes with the least, a middle and the largest value, for the legend."""
        shares = np.nan_to_num(self.shares(), nan=np.inf)
        nodes = [int(np.abs(shares - share).argmin()) for share in (0, 0.5, 1) if shares.min() <= 1]
        texts = list(map(self.spelled, self.values[nodes].tolist()))
        return [(node, text) for text, node in dict(zip(texts, nodes, strict=True)).items()]


class Looks(NamedTuple):
    groups: list[Group]
    size: Gradation | None
    color: Gradation | None

    def apply(
        self, poset: Poset, graph: Graph, radius: float, names: Naming
    ) -> tuple[list[Node], list[Edge], list[Entry]]:
        """The nodes, which have no places yet, the edges and the legend."""
        (groups, size, color), count = self, len(poset)
        radius += 3 * bool(color)
        radii = size.radii() if size else [radius] * count
        fills = list(map(shade, color.shares())) if color else [PAPER] * count
        rings: list[list[str]] = [[] for _ in range(count)]
        inks = np.full(len(graph.upper), "", object)
        legend: list[Entry] = []
        for group in groups:
            members = group.members(poset)
            for node in np.flatnonzero(members).tolist():
                rings[node].append(group.color)
            if len(group.wanted):  # not for ranges, which would colour most edges
                inks[members[graph.upper] & members[graph.lower]] = group.color
            if group.name and members.any():
                legend.append([(Node(0, 0, 5, rings=((9, group.color),)), group.name)])
        gradations = {gradation.name: gradation for gradation in (size, color) if gradation}
        for name, gradation in gradations.items():
            legend.append([(None, f"{name}:")])
            for node, text in gradation.examples():
                key = Node(0, 0, radii[node] if size and size.name == name else radius)
                fill = fills[node] if color and color.name == name else PAPER
                legend[-1].append((key._replace(fill=fill), text))
        # A colour takes the whole node, since halves would hide it.
        halves = [[False] * count] * 2 if color else [names.upper_halves, names.lower_halves]
        details = zip(radii, fills, rings, *halves, names.tooltips, strict=True)
        nodes = [
            Node(0, 0, r, fill, _rings(r, colors) if colors else (), upper, lower, tooltip)
            for r, fill, colors, upper, lower, tooltip in details
        ]
        edges = list(map(Edge, graph.lower.tolist(), graph.upper.tolist(), inks.tolist()))
        return nodes, edges, legend


def how_to_read(nodes: list[Node]) -> list[Entry]:
    """The kinds of node that a picture has."""
    kinds = (
        ("attributes", Node(0, 0, 7, attributes=True), "has attributes of its own"),
        ("objects", Node(0, 0, 7, objects=True), "has objects of its own"),
    )
    return [[(key, text)] for half, key, text in kinds if any(getattr(n, half) for n in nodes)]


def in_greys(groups: list[Group]) -> list[Group]:
    """Colours that differ may be equally dark, so the groups get greys that do."""
    levels = np.linspace(0x40, 0xD0, len(groups)).astype(int).tolist()
    return [g._replace(color="#" + f"{v:02x}" * 3) for g, v in zip(groups, levels, strict=True)]


def _rings(radius: float, colors: list[str]) -> tuple[tuple[float, str], ...]:
    width = min(4.5, 12 / max(1, len(colors)))
    return tuple((radius + width * (k + 1), color) for k, color in enumerate(colors))[::-1]


def shade(share: float) -> str:
    if np.isnan(share):
        return PAPER
    stops = np.linspace(0, 1, len(_RAMP))
    return "#" + "".join(f"{round(np.interp(share, stops, part)):02x}" for part in _RAMP.T)

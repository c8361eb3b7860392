"""A diagram as users see it."""

import os
from pathlib import Path
from typing import Any

import numpy as np

from fcakit.compiled.types import Floats
from fcakit.core.errors import InputError
from fcakit.core.support.display import plural
from fcakit.core.support.files import replacing
from fcakit.diagram.formats import format_of
from fcakit.diagram.labels.naming import Naming
from fcakit.diagram.layout import saved
from fcakit.diagram.render import svg
from fcakit.diagram.render.dot import dot
from fcakit.diagram.render.explorer import InlineFrame, page
from fcakit.diagram.render.tikz import tex, tikz
from fcakit.diagram.scene import Scene
from fcakit.diagram.select.view import View
from fcakit.order.poset import Poset


class Diagram:
    """A line diagram. A notebook shows it. It comes from `draw`, and is not made by hand.

    >>> fcakit.draw(fcakit.read("examples/animals.csv"))
    <Diagram: 23 concepts, 44 covers>
    """

    poset: Poset
    """The concepts that it shows, and their covers."""
    caption: str
    """What it shows out of how many concepts. Empty if it leaves nothing out."""
    layout: str
    """The kind of `draw`'s ``layout`` that it has, or ``"given"``, or for segments ``"rows"``."""

    def __init__(self, view: View, names: Naming, scene: Scene, layout: str) -> None:
        self.poset, self.caption = view
        self._names, self._scene, self.layout = names, scene, layout

    @property
    def positions(self) -> Floats:
        """The x and y of each concept, in pixels. As in SVG, y grows downward."""
        return np.array([(node.x, node.y) for node in self._scene.nodes[: len(self.poset)]])

    @property
    def objects(self) -> tuple[str, ...]:
        """The objects whose names its explorer holds. No other format holds more."""
        return self.poset.context._object_labels.of(self._names.held_objects)

    def to_layout(self) -> dict[str, Any]:
        """Where each concept lies, to edit and to give to `draw` as its ``layout``.

        :return: what the format ``"json"`` holds. ``"concepts"`` are in the order of `poset`, and
            each has its ``"intent"``, ``"x"`` and ``"y"``.

        >>> context = fcakit.read("examples/animals.csv")
        >>> layout = fcakit.draw(context).to_layout()
        >>> layout["concepts"][0]["y"] -= 50
        >>> fcakit.draw(context, layout=layout).layout
        'given'
        """
        self._require_flat("saved layout")
        return saved.layout_of(self.poset, self.positions)

    def render(self, format: str = "svg") -> bytes:
        """Give the content of a file.

        :param format: ``"svg"``, ``"html"``, ``"png"``, ``"pdf"``, ``"tex"``, ``"tikz"``,
            ``"dot"``, or ``"json"`` for the layout.
        :return: the content, of which text is in UTF-8.

        >>> fcakit.draw(fcakit.read("examples/animals.csv")).render("dot")[:15]
        b'digraph lattice'
        """
        format = format_of("", format)
        if format in ("png", "pdf"):
            return (svg.png if format == "png" else svg.pdf)(self._scene)
        if format == "json":
            return saved.text_of(self.to_layout()).encode()
        if format in ("html", "dot"):
            self._require_flat(f"form as {format.upper()}")
        if format == "html":
            return page(self._scene, self.poset, self._names, self.layout != "rows").encode()
        return {"svg": svg.svg, "tex": tex, "tikz": tikz, "dot": dot}[format](self._scene).encode()

    def save(self, path: str | os.PathLike[str], format: str | None = None) -> None:
        """Write a file.

        :param path: where to write it.
        :param format: as for `render`; by default, the one that the suffix names.

        >>> fcakit.draw(fcakit.read("examples/animals.csv")).save("animals.html")
        """
        content = self.render(format := format_of(Path(path).name, format))
        if format == "json":
            saved.ENVELOPE.require_replaceable(path)
        with replacing(path) as file:
            file.write(content)

    def explore(self, height: int = 600) -> InlineFrame:
        """Open the explorer in a notebook.

        :param height: its height in pixels.
        :return: a frame, which the notebook shows if it is a cell's last value.

        >>> frame = fcakit.draw(fcakit.read("examples/animals.csv")).explore(400)
        """
        return InlineFrame(self.render("html").decode(), int(height))

    def _require_flat(self, what: str) -> None:
        if len(self._scene.nodes) > len(self.poset):
            raise InputError(f"a nested diagram has no {what}; save it as SVG, PNG, PDF or LaTeX")

    def _repr_svg_(self) -> str:
        return svg.svg(self._scene)

    def __repr__(self) -> str:
        covers = plural(len(self.poset.covers), "cover")
        return f"<Diagram: {plural(len(self.poset), 'concept')}, {covers}>"

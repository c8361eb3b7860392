"""The explorer: one HTML file with the picture, its data and its script, which asks for nothing."""

import re
from base64 import b64encode
from pathlib import Path
from typing import Any

import numpy as np

from fcakit.compiled.bitmatrix import BitMatrix
from fcakit.compiled.types import Indices, Int64s
from fcakit.core.context import Context
from fcakit.core.labels import Labels
from fcakit.core.sets import Sets
from fcakit.core.support import html
from fcakit.diagram.labels.naming import Naming
from fcakit.diagram.labels.text import printable
from fcakit.diagram.layout.saved import ENVELOPE
from fcakit.diagram.render.svg import svg
from fcakit.diagram.scene import Scene
from fcakit.order.lazy import first_concepts
from fcakit.order.poset import Poset

STYLE = Path(__file__).with_name("explorer.css")
_IMPORT = re.compile(r'^import {[^}]*} from "(.+)";\n', re.MULTILINE)


class InlineFrame:
    """A page that a notebook shows apart from its own."""

    def __init__(self, page: str, height: int) -> None:
        self._page, self._height = page, height

    def _repr_html_(self) -> str:
        return html.render(__package__, "frame.html", page=self._page, height=self._height)


def page(scene: Scene, poset: Poset, names: Naming, has_layout: bool) -> str:
    """Of an object whose name it does not hold, the page holds no row of bits either."""
    context = poset.context
    intents = poset._intent_sets(), poset.intent_sizes, context._attribute_labels
    data: dict[str, Any] = {"attributes": _side(*intents, names.held_attributes)}
    if names.objects != "none":
        nobody = Sets.from_lists([()] * len(poset), context.shape[0])
        extents = poset._extent_sets() if names.objects == "names" else nobody
        data["objects"] = _side(extents, poset.supports, context._object_labels, names.held_objects)
        data["objects"]["total"] = context.shape[0]
    data["part"] = has_more_concepts(context, len(poset))
    data["attributes"]["concepts"] = poset.attribute_concepts[names.held_attributes].tolist()
    if has_layout:  # it needs the names as they are, which printing may have changed
        exact = context._attribute_labels.of(names.held_attributes)
        data["layout"] = {"envelope": ENVELOPE.wrap({}), "names": exact}
    return html.render(
        __package__,
        "explorer.html",
        data=data,
        title=scene.description,
        svg=svg(scene),
        named=names.objects == "names",
        style=STYLE.read_text("utf-8"),
        script=inlined(STYLE.parent / "page/explorer.js"),
    )


def has_more_concepts(context: Context, count: int) -> bool:
    return len(first_concepts(context, 0, count + 1)) > count


def inlined(entry: Path) -> str:
    """A JavaScript module after all that it imports, as one. Their top-level names must differ."""
    texts: dict[Path, str] = {}

    def include(path: Path) -> None:
        if path not in texts:
            text = path.read_text("utf-8")
            for name in _IMPORT.findall(text):
                include((path.parent / name).resolve())
            texts[path] = _IMPORT.sub("", text)

    include(entry)
    return "\n".join(texts.values())


def _side(sets: Sets, sizes: Int64s, labels: Labels, held: Indices) -> dict[str, Any]:
    """The names, and for each concept the size of its set and a bit for each name."""
    rows = BitMatrix.of_rows(sets, None, held).bits.view(np.uint8)[:, : (len(held) + 7) // 8]
    return {
        "names": list(map(printable, labels.of(held))),
        "sizes": sizes.tolist(),
        "bits": [b64encode(row.tobytes()).decode() for row in rows],
        "partial": bool(np.any(sets.shared(held) < sets.sizes)),
    }

"""The requests that the page can make. None of them names a path.

A request reads one `WorkState`, which never changes. So requests run side by side, and one that is
cancelled leaves nothing half done.
"""

import io
import threading
from base64 import b64encode
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from math import inf, prod
from typing import Any, cast

from fcakit.core.errors import InputError
from fcakit.core.support.progress import Bar
from fcakit.core.support.streams import ForExcel
from fcakit.diagram.labels.target import Target
from fcakit.diagram.render import svg, tikz
from fcakit.diagram.result import Diagram
from fcakit.diagram.scene import Scene
from fcakit.formats.registry import format_named
from fcakit.workbench import panels, pictures
from fcakit.workbench.panels import Json
from fcakit.workbench.saved import Document
from fcakit.workbench.steps import Visit, short
from fcakit.workbench.work import CHANGES, WorkState

_SEARCHED = 50_000  # objects whose names the page gets for its search
_DOWNLOADED_CELLS = 50_000_000  # a download is held in memory, in several copies
_UNDONE_CROSSES = 100_000_000  # earlier contexts are forgotten once they hold more
_PICTURES: dict[str, Callable[[Scene], bytes]] = {
    "svg": lambda scene: svg.svg(scene).encode(),
    "pdf": svg.pdf,
    "png": svg.png,
    "tikz": lambda scene: tikz.tikz(scene).encode(),
}


class Session:
    def __init__(self, document: Document, work: WorkState) -> None:
        self.document, self.work, self.saved = document, work, work
        self._past: list[WorkState] = []
        self._future: list[WorkState] = []
        self._version, self._lock = 0, threading.Lock()
        self._target, self._step = lru_cache(2)(_target), lru_cache(2)(self._new_step)
        self._drawn = lru_cache(4)(self._draw)
        self._last_drawn: tuple[WorkState, Diagram] | None = None

    def answer(self, action: str, arguments: Json) -> Json:
        if action in CHANGES:
            return self._change(action, arguments)
        if action.startswith("_") or action == "answer" or action not in vars(Session):
            raise InputError(f"there is no request {action!r}")
        return cast(Json, getattr(self, action)(**arguments))

    def summary(self) -> Json:
        work = self.work
        return {
            "name": self.document.name,
            "notes": self.document.notes,
            "file": str(self.document.path),
            "version": self._version,
            "shape": work.context.shape,
            "columns": list(work.scaling.scales) if work.scaling else None,
            "editable": work.editable,
            "small": work.small,
            "unsaved": work is not self.saved,
            "undo": bool(self._past),
            "redo": bool(self._future),
        }

    def names(self) -> Json:
        context = self.work.context
        objects = (context._object_labels.given or ())[:_SEARCHED]
        return {"attributes": context.attributes, "objects": objects}

    def intent(self, objects: list[str]) -> Json:
        context = self.work.context
        return {"has": short(context, context._intents(context._object_labels.one_set(objects))[0])}

    def concept(self, has: list[str], target: str = "") -> Json:
        work = self.work
        step = self._step(work, tuple(has), target)
        found = panels.concept(step, self._target_of(work, target))
        return found | {"rows": panels.rows(work, step.extent)}

    def picture(self, **place: Any) -> Json:
        work = self.work
        scene, intents = self._scene(work, **place)
        names = [work.context._attribute_labels.locate(intent) for intent in intents]
        choices = [short(work.context, intent) for intent in names]
        return {"svg": svg.svg(scene), "intents": intents, "choices": choices}

    def rows(self, has: list[str], lacks: list[str], start: int = 0) -> Json:
        work = self.work
        return panels.rows(work, panels.having(work.context, has, lacks), start)

    def table(self) -> Json:
        return panels.table(self.work)

    def segments(self, target: str, low: bool = False) -> Json:
        return panels.segment_list(self.work, target, low)

    def rules(self, **question: Any) -> Json:
        return panels.rules(self.work, **question)

    def exploration(self) -> Json:
        return panels.exploration(self.work)

    def export(self, format: str, **place: Any) -> Json:
        """The content of a file, for the browser to download."""
        work, file = self.work, io.BytesIO()
        if format in _PICTURES:
            file.write(_PICTURES[format](self._scene(work, **place)[0]))
        elif prod(work.context.shape) > _DOWNLOADED_CELLS:
            raise InputError("this context is too large to download; `fcakit convert` writes it")
        elif format == "csv" and (cells := format_named("cross").write_cells):
            ForExcel(file).writelines(cells(work.context, ","))
        elif write := format_named(format).write:
            file.writelines(write(work.context))
        else:
            raise InputError(f"cannot write {format!r}")
        return {"content": b64encode(file.getvalue()).decode()}

    def save(self) -> Json:
        with self._lock:
            self.document.save(self.work)
            self.saved = self.work
        return self.summary()

    def undo(self, again: bool = False) -> Json:
        with self._lock:
            source, other = (self._future, self._past) if again else (self._past, self._future)
            if source:
                other.append(self.work)
                self.work, self._version = source.pop(), self._version + 1
        return self.summary()

    def _change(self, action: str, arguments: Json) -> Json:
        work = before = self.work
        if self._last_drawn and self._last_drawn[0] is work and work.small:
            work = replace(work, places=tuple(self._last_drawn[1].to_layout()["concepts"]))
        with Bar("Changing", False) as bar:
            work = CHANGES[action](work, **arguments)
            if work.places and work.context is not before.context and work.small:
                work = pictures.with_room(work)
            bar.share = 1  # the last moment to cancel
        with self._lock:
            if self.work is not before:
                raise InputError("another window has changed the work meanwhile; try again")
            self._past.append(before)
            while len(self._past) > 1 and _crosses(self._past) > _UNDONE_CROSSES:
                del self._past[0]
            self.work, self._future, self._version = work, [], self._version + 1
        return self.summary()

    def _scene(
        self,
        work: WorkState,
        view: str,
        has: list[str],
        target: str = "",
        outer: str = "",
        inner: str = "",
        width: float = inf,
    ) -> tuple[Scene, list[tuple[str, ...]]]:
        """A picture, and the intent of each of its nodes."""
        if view == "neighbours":
            step = self._step(work, tuple(has), target)
            scene, concepts = pictures.neighbourhood(step, self._target_of(work, target), width)
            return scene, [work.context._attribute_labels.of(c.intent) for c in concepts]
        diagram = self._drawn(work, target, (outer, inner) if view == "nested" else None)
        if view != "nested":
            self._last_drawn = work, diagram
        return diagram._scene, [concept.intent for concept in diagram.poset]

    def _draw(self, work: WorkState, target: str, columns: tuple[str, str] | None) -> Diagram:
        colours = self._target_of(work, target)
        return (
            pictures.nested(work, *columns, colours) if columns else pictures.lattice(work, colours)
        )

    def _new_step(self, work: WorkState, has: tuple[str, ...], target: str) -> Visit:
        chosen = work.context._attribute_labels.locate(has)
        return Visit(work.context, chosen, self._target_of(work, target))

    def _target_of(self, work: WorkState, name: str) -> Target | None:
        return self._target(work, name) if name else None


def _target(work: WorkState, name: str) -> Target:
    data = work.context if work.table is None else work.table
    return Target.of(data, name, work.scaling, None)[1]


def _crosses(works: list[WorkState]) -> int:
    return sum({id(work.context): work.context.crosses for work in works}.values())

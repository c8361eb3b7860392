"""What the user has made of a file, and each change to it. A change gives a new `WorkState`."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from fcakit.core.context import Context
from fcakit.core.errors import InputError
from fcakit.diagram.layout import saved
from fcakit.diagram.render.explorer import has_more_concepts
from fcakit.diagram.select.view import WHOLE
from fcakit.rules.exploration.stepwise import Exploration
from fcakit.scaling.fitted import Scaling
from fcakit.tables.table import Table

Place = dict[str, Any]
"""A concept's ``intent``, ``x`` and ``y``, as in a saved layout."""
NamedRule = tuple[list[str], list[str]]

MOST_CELLS = 20_000  # of a cross table that the page shows for editing


@dataclass(frozen=True, eq=False)
class WorkState:
    context: Context
    table: Table | None = None
    scaling: Scaling | None = None
    """With `table`, if the context is a scaled many-valued table."""
    scales: dict[str, str] = field(default_factory=dict)
    """Those that the user has chosen in the page."""
    places: tuple[Place, ...] = ()
    accepted: tuple[NamedRule, ...] = ()
    """The implications that the user has confirmed. Counterexamples are in the context."""

    @property
    def editable(self) -> bool:
        height, width = self.context.shape
        return self.table is None and max(1, height) * max(1, width) <= MOST_CELLS

    @cached_property
    def small(self) -> bool:
        """Whether the whole lattice is drawn."""
        return not has_more_concepts(self.context, WHOLE)

    def exploration(self) -> Exploration:
        """It goes on after the accepted implications, whatever was edited in between."""
        return Exploration(self.require_editable(), self.accepted)

    def require_editable(self) -> Context:
        if not self.editable:
            raise InputError(f"this needs a cross table of at most {MOST_CELLS:,} cells")
        return self.context

    def with_context(self, context: Context) -> "WorkState":
        """Accepted implications that no longer hold are asked again, if they come up."""
        names = set(context.attributes)
        valid = tuple(
            (left, right)
            for left, right in self.accepted
            if names.issuperset([*left, *right]) and set(context.closure(left)).issuperset(right)
        )
        return replace(self, context=context, accepted=valid)


def cross(work: WorkState, object: str, attribute: str, present: bool) -> WorkState:
    return work.with_context(work.require_editable().with_cross(object, attribute, present))


def add(work: WorkState, side: str, name: str) -> WorkState:
    context = work.require_editable()
    grow = context.with_object if side == "objects" else context.with_attribute
    grown = work.with_context(grow(_given(name)))
    grown.require_editable()
    return grown


def remove(work: WorkState, side: str, name: str) -> WorkState:
    return work.with_context(work.require_editable().without(**{side: [name]}))


def rename(work: WorkState, side: str, name: str, to: str) -> WorkState:
    context = work.require_editable().rename(**{side: {name: (to := _given(to))}})

    def renamed(names: list[str]) -> list[str]:
        return [to if side == "attributes" and m == name else m for m in names]

    places = tuple(place | {"intent": renamed(place["intent"])} for place in work.places)
    accepted = tuple((renamed(left), renamed(right)) for left, right in work.accepted)
    return replace(work, context=context, places=places, accepted=accepted)


def rescale(work: WorkState, scales: dict[str, str]) -> WorkState:
    if work.table is None or work.scaling is None:
        raise InputError("only a many-valued table has scales")
    scaling = Scaling.fit(work.table, {**work.scaling.scales, **scales})
    for column, spec in scales.items():
        if ":" in spec and not scaling.scales[column].attributes(column):
            raise InputError(f"{spec.partition(':')[2]!r} divides {column!r} nowhere")
    # Other scales make another lattice, so the places go.
    return WorkState(scaling.apply(work.table), work.table, scaling, work.scales | scales)


def arrange(work: WorkState, places: list[Place]) -> WorkState:
    """With no places, the diagram is laid out anew."""
    saved.places_in(saved.ENVELOPE.wrap({"concepts": places}))  # which refuses bad ones
    return replace(work, places=tuple(places))


def accept(work: WorkState) -> WorkState:
    exploration = work.exploration()
    exploration.accept()
    left, right = map(list, exploration.accepted[0])
    return replace(work, accepted=(*work.accepted, (left, right)))


def reject(work: WorkState, name: str, attributes: list[str]) -> WorkState:
    exploration = work.exploration()
    exploration.reject(_given(name), attributes)
    return work.with_context(exploration.examples)


def empty_context() -> Context:
    return Context(np.zeros((0, 0), np.bool_), [], [])


def _given(name: str) -> str:
    if not name.strip():
        raise InputError("a name cannot be empty")
    return name.strip()


CHANGES: dict[str, Any] = {
    change.__name__: change
    for change in (cross, add, remove, rename, rescale, arrange, accept, reject)
}

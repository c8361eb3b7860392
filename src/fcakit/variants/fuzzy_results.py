"""The concepts, the lattice and the implications of a fuzzy context."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from fcakit.compiled.types import Int32s, Int64s
from fcakit.core.concepts import Concepts
from fcakit.core.context import Context
from fcakit.core.inclusion import representatives
from fcakit.core.results import Field
from fcakit.core.sets import Sets, joined
from fcakit.core.support.display import plural, shortened
from fcakit.diagram.api import draw
from fcakit.diagram.result import Diagram
from fcakit.order.poset import Ordered, Poset
from fcakit.rules.bases.canonical import canonical_basis
from fcakit.rules.columns import ImplicationColumns
from fcakit.rules.implications import Implications
from fcakit.rules.reasoning import Theory
from fcakit.variants.decoding import Recoded
from fcakit.variants.grades import Degrees, Graded, places_of

_DRAWN_WHOLE = 200  # of more concepts, `draw` shows a part, with counts that would be of pairs


@dataclass(frozen=True, repr=False)
class FuzzyConcept:
    """Two fuzzy sets, each derived from the other. It unpacks as ``extent, intent``.

    It comes from `mine` and the like, and is not made by hand.

    >>> concept = fcakit.mine(fcakit.FuzzyContext({"sweet": [1, 0.5, 0]}))[-1]
    >>> concept.extent, concept.intent, concept.support
    ({'0': 1.0, '1': 0.5}, {'sweet': 1.0}, 1.5)
    """

    intent: dict[str, float]
    """The degree of each attribute, unless that is 0."""
    support: float
    """The sum of its objects' degrees."""
    _context: Any = field(compare=False)

    @property
    def extent(self) -> dict[str, float]:
        """The degree of each object, unless that is 0. They are derived on each use."""
        return dict(self._context.extent(self.intent))

    def __iter__(self) -> Iterator[dict[str, float]]:
        return iter((self.extent, self.intent))

    def __hash__(self) -> int:
        return hash(tuple(self.intent.items()))

    def __le__(self, other: "FuzzyConcept") -> bool:
        return all(degree <= self.intent.get(name, 0) for name, degree in other.intent.items())

    def __repr__(self) -> str:
        extent, intent = (shortened([f"{n}: {d:.3g}" for n, d in side.items()]) for side in self)
        return f"FuzzyConcept(extent={extent}, intent={intent})"


class FuzzyConcepts(Recoded[FuzzyConcept]):
    """A sequence of `FuzzyConcept`. It comes from `mine`, and is not made by hand.

    It slices like `Concepts`, has `to_frame`, and goes to `write_concepts`. There, a name and its
    degree read as ``sweet≥0.5``.

    >>> fcakit.mine(fcakit.FuzzyContext({"sweet": [1, 0.5, 0]})).to_frame()
       support        intent
    0      3.0            ()
    1      2.0  (sweet≥0.5,)
    2      1.5    (sweet≥1,)
    """

    @cached_property
    def supports(self) -> Any:
        """For each concept, the sum of its objects' degrees."""
        return self.context._supports(self._crisp)

    def _take(self, indices: Int64s) -> Any:
        return FuzzyConcepts(self.context, self._crisp._take(indices))

    def _records(self) -> Iterator[FuzzyConcept]:
        intents = self.context._attributes.decoded(self._crisp._intent_sets())
        pairs = zip(intents, self.supports.tolist(), strict=True)
        return (FuzzyConcept(intent, support, self.context) for intent, support in pairs)

    def _fields(self, extents: bool) -> dict[str, Field]:
        intents = self.context._attributes.named(self._crisp._intent_sets())
        fields = {"support": self.supports, "intent": intents}
        if extents:
            fields["extent"] = self.context._objects.named(self._crisp._extent_sets())
        return fields


class FuzzyLattice(FuzzyConcepts):
    """`FuzzyConcepts` with their order. It comes from `FuzzyContext.lattice`; not made by hand.

    >>> fcakit.FuzzyContext({"sweet": [1, 0.5, 0]}).lattice().covers.tolist()
    [[1, 0], [2, 1]]
    """

    _crisp: Poset

    @property
    def covers(self) -> Int32s:
        """The edges of the line diagram: a row of indices (lower, upper) for each."""
        return self._crisp.covers

    def draw(self, **options: Any) -> Diagram:
        """Lay out the line diagram. A label like ``sweet≥0.5`` is read as any other.

        :param options: the arguments of `draw`. Where they or the diagram count objects, an
            object counts once for each of its labels.
        :return: the diagram.

        >>> fcakit.FuzzyContext({"sweet": [1, 0.5, 0]}).lattice().draw()
        <Diagram: 3 concepts, 2 covers>
        """
        poset, owners = self._crisp, self.context._objects.owners
        # Of an object's grades with the same crisp attributes, the greatest says it all.
        rows, objects, attributes = poset.context._parts
        alike = np.diff(representatives(rows), append=-1) == 0
        kept = np.flatnonzero(~alike | (np.diff(owners, append=-1) != 0))
        shown = Context(rows.take(kept), objects.of(kept), attributes)
        poset = Poset(
            Ordered(Concepts._from_intents(shown, poset._intent_sets()), poset._lower_sets)
        )
        whole = np.all(poset.object_concepts >= 0) and len(self) <= _DRAWN_WHOLE
        return draw(poset, **{"objects": "names" if whole else "none", **options})

    @property
    def _refusal(self) -> str:
        return f"{super()._refusal}; it has its own draw()"

    def __repr__(self) -> str:
        return f"<FuzzyLattice: {self._title()}, {plural(len(self.covers), 'cover')}>"

    def _repr_svg_(self) -> str | None:
        return self.draw()._repr_svg_() if len(self) else None


class FuzzyImplications(Implications):
    """`Implications` between graded attributes, from `FuzzyContext.basis`; not made by hand.

    That a grade implies the lower ones goes without saying. A rule's support is the number of
    objects that reach all grades of its premise.

    >>> basis = fcakit.FuzzyContext({"sweet": [1, 0.5, 0], "ripe": [1, 1, 0]}).basis()
    >>> basis.entails("sweet≥1 -> ripe≥0.5")
    True
    """

    def __init__(self, columns: ImplicationColumns, graded: Graded) -> None:
        super().__init__(columns)
        self._graded = graded

    @classmethod
    def _basis(
        cls, crisp: Context, whole: Context, graded: Graded, progress: bool | None, force: bool
    ) -> "FuzzyImplications":
        """The basis of an encoding. ``whole`` has only its objects with the grade 1."""
        higher, lower = _downward(graded)
        never = np.zeros(len(higher), np.bool_)
        known = Implications(ImplicationColumns(graded.labels, higher, lower, never, None))
        found = canonical_basis(crisp, background=known, progress=progress, force=force)._columns
        premises, conclusions = (graded.named(s).sets for s in (found.premises, found.conclusions))
        supports = whole._extents.sizes(premises)
        short = ImplicationColumns(graded.labels, premises, conclusions, found[3], supports)
        return cls(short.take(np.argsort(-supports, kind="stable")), graded)

    def closure(self, attributes: Degrees) -> dict[str, float]:  # type: ignore[override]
        """Apply the implications until nothing more follows.

        :param attributes: a degree for each name. A name alone, or in a list, has the degree 1.
        :return: the degree of each attribute, unless that is 0.

        >>> basis = fcakit.FuzzyContext({"sweet": [1, 0.5, 0], "ripe": [1, 1, 0]}).basis()
        >>> basis.closure({"ripe": 0.5})
        {'sweet': 0.5, 'ripe': 1.0}
        """
        graded = self._graded
        held = graded.places <= places_of(attributes, graded.plain, graded.chain)[graded.owners]
        closed = self._theory.closures(Sets.from_dense(held[None]))
        return graded.decoded(Sets.from_dense(closed))[0]

    def abridged(self) -> "FuzzyImplications":
        """These implications, which name only the greatest grades already.

        :return: the same implications.

        >>> len(fcakit.FuzzyContext({"sweet": [1, 0.5, 0], "ripe": [1, 1, 0]}).basis().abridged())
        2
        """
        return self

    @cached_property
    def _theory(self) -> Theory:
        sides = zip(self._sides(), _downward(self._graded), strict=True)
        premises, conclusions = (joined(side, self._labels.size) for side in sides)
        contradictory = np.pad(self.contradictory, (0, len(premises) - len(self)))
        return Theory.of(premises, conclusions, contradictory)

    def _take(self, indices: Int64s) -> "FuzzyImplications":
        return FuzzyImplications(self._columns.take(indices), self._graded)


def _downward(graded: Graded) -> tuple[Sets, Sets]:
    """The premises and conclusions by which each grade implies the one below it."""
    higher, width = np.flatnonzero(graded.places > 1), len(graded.places)
    offsets = np.arange(len(higher) + 1)
    return Sets(offsets, higher, width), Sets(offsets, higher - 1, width)  # type: ignore[arg-type]

"""Any concepts of one context, with their order."""

from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

import fcakit
from fcakit.compiled.types import Flags, Indices, Int32s
from fcakit.core.concepts import Concept, Concepts, SomeConcepts, concepts_in
from fcakit.core.constructions.base import require_context
from fcakit.core.context import Context
from fcakit.core.derivation import transpose
from fcakit.core.errors import InputError
from fcakit.core.frames import Backend, frame_of
from fcakit.core.inclusion import distinct, keys_of
from fcakit.core.labels import Names
from fcakit.core.results import NamedSets
from fcakit.core.sets import Sets, joined
from fcakit.core.sorting import lectic_sort
from fcakit.core.support.display import plural
from fcakit.core.support.extras import extra
from fcakit.order.covers.index import Index, equal_sets
from fcakit.order.covers.transitive import lower_covers
from fcakit.order.navigation import Member, Navigation
from fcakit.order.structure import largest_antichain, longest_chain


class Ordered(NamedTuple):
    """Concepts whose covers are known already. `Poset` and `Lattice` take these as they are."""

    concepts: Concepts
    neighbours: Sets
    """For each concept, the indices of its lower neighbours or, if ``upward``, its upper ones."""
    upward: bool = False
    lookup: Index | None = None


class Poset(Concepts, Navigation[Concept | None]):
    """Distinct `Concepts`, with the order of their extents. A selection is plain `Concepts`.

    Where a method takes a concept, its index will do.

    :param concepts: any result that has concepts, or a list of them.

    >>> fcakit.Poset(fcakit.top(fcakit.read("examples/animals.csv"), 5))
    <Poset: 5 concepts, 3 covers>
    """

    concepts: Concepts
    """The same concepts without their order. They print as a table."""

    def __init__(self, concepts: SomeConcepts | Ordered) -> None:
        ordered = concepts if isinstance(concepts, Ordered) else _compared(concepts_in(concepts))
        self.concepts = held = ordered.concepts
        super().__init__(held.context, held.order, held._held, held._chosen, held._lectic)
        if ordered.upward:
            self._upper_sets = ordered.neighbours
        else:
            self._lower_sets = ordered.neighbours
        if ordered.lookup is not None:
            self._lookup = ordered.lookup

    @cached_property
    def covers(self) -> Int32s:
        """The edges of the line diagram: a row of indices (lower, upper) for each."""
        covers = np.empty((2, len(self._lower_sets.members)), np.int32)
        covers[0], covers[1] = self._lower_sets.members, self._lower_sets.owners
        return _frozen(covers.T)

    @cached_property
    def object_concepts(self) -> Int32s:
        """For each object, the index of the smallest concept that has it, or -1 if not here."""
        return _frozen(self._locate_intents(self.context._rows))

    @cached_property
    def attribute_concepts(self) -> Int32s:
        """For each attribute, the index of the largest concept that has it, or -1 if not here."""
        return _frozen(self._locate_intents(self.context._intents(self.context._columns)))

    @cached_property
    def height(self) -> int:
        """The number of covers in a longest chain, which has one concept more."""
        return longest_chain(self._lower_sets, self.supports)

    @cached_property
    def width(self) -> int:
        """The most concepts of which none lies below another."""
        return largest_antichain(self._lower_sets)

    def locate(self, attributes: Names) -> int | None:
        """Look up where the concept that some attributes generate stands.

        :param attributes: their names, or one name.
        :return: the index of the concept that `find` gives, or None.

        >>> lattice = fcakit.Lattice(fcakit.read("examples/animals.csv"))
        >>> lattice[lattice.locate("has feathers")].intent
        ('lays eggs', 'has feathers')
        """
        context = self.context
        intent = context._intents(context._extents(context._attribute_labels.one_set(attributes)))
        return None if (index := int(self._locate_intents(intent)[0])) < 0 else index

    def index(self, concept: Member) -> int:  # type: ignore[override]
        """Look up where a concept stands, without going through the others.

        :param concept: one of these concepts. An index is only checked.
        :return: its index, counted from 0.

        >>> lattice = fcakit.Lattice(fcakit.read("examples/animals.csv"))
        >>> lattice.index(lattice.bottom)
        22
        """
        if isinstance(concept, int | np.integer):
            if not -len(self) <= concept < len(self):
                raise IndexError(f"there is no concept {concept} among {len(self):,}")
            return int(concept) % len(self)
        if not isinstance(concept, Concept):
            raise InputError(f"expected a Concept or its index, not {concept!r}; find() gives one")
        index = self.locate(concept.intent)
        if index is None or self.intent_sizes[index] != len(concept.intent):
            raise InputError(f"{concept!r} is not in this {type(self).__name__}")
        return index

    def reduced_labels(self, concept: Member) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The names that a line diagram writes at a concept.

        :param concept: a concept, or its index.
        :return: the objects whose smallest concept it is, and the attributes whose largest it is.

        >>> lattice = fcakit.Lattice(fcakit.read("examples/animals.csv"))
        >>> lattice.reduced_labels(lattice.find("has fur"))
        (('rabbit',), ('has fur',))
        """
        index = self.index(concept)
        objects, attributes = (labels.of(sets[index]) for labels, sets in self._reduced_labels)
        return objects, attributes

    def filter(self, *concepts: Member) -> Concepts:
        """Go all the way up.

        :param concepts: concepts, or their indices.
        :return: these concepts, and all above any of them.

        >>> lattice = fcakit.Lattice(fcakit.read("examples/animals.csv"))
        >>> [concept.intent for concept in lattice.filter(lattice.find("has feathers"))]
        [(), ('lays eggs',), ('lays eggs', 'has feathers')]
        """
        return self[reached(self._upper_sets, np.array([self.index(c) for c in concepts], int))]

    def ideal(self, *concepts: Member) -> Concepts:
        """Go all the way down.

        :param concepts: concepts, or their indices.
        :return: these concepts, and all below any of them.

        >>> lattice = fcakit.Lattice(fcakit.read("examples/animals.csv"))
        >>> [concept.extent for concept in lattice.ideal(lattice.object_concept("otter"))]
        [('otter', 'platypus'), ('platypus',), ()]
        """
        return self[reached(self._lower_sets, np.array([self.index(c) for c in concepts], int))]

    def edge_table(self, backend: Backend = "pandas") -> Any:
        """The covers as a data frame.

        :param backend: ``"pandas"``, ``"polars"`` or ``"pyarrow"``.
        :return: a row for each cover. ``lower`` and ``upper`` are rows of `to_frame`.

        >>> fcakit.Lattice(fcakit.read("examples/animals.csv"), min_support=5).edge_table()
           lower  upper  lower_support  upper_support
        0      1      0              5              7
        """
        ends = {"lower": self.covers[:, 0].copy(), "upper": self.covers[:, 1].copy()}
        supports = {f"{name}_support": self.supports[end] for name, end in ends.items()}
        return frame_of(ends | supports, backend)

    def to_networkx(self, *, extents: bool = False) -> Any:
        """The line diagram as a graph of NetworkX.

        :param extents: whether each node gets its ``extent`` too.
        :return: a ``DiGraph`` on the indices, whose edges point upward. A node has a ``support``,
            an ``intent``, and its reduced labels ``objects`` and ``attributes``.

        >>> fcakit.Lattice(fcakit.read("examples/animals.csv")).to_networkx().nodes[1]
        {'support': 5, 'intent': ('hunts',), 'objects': (), 'attributes': ('hunts',)}
        """
        graph, (objects, attributes) = extra("networkx").DiGraph(), self._reduced_labels
        fields = self._fields(extents) | {"objects": objects, "attributes": attributes}
        columns = (
            field.labels.of_each(field.sets) if isinstance(field, NamedSets) else field.tolist()
            for field in fields.values()
        )
        nodes = (dict(zip(fields, row, strict=True)) for row in zip(*columns, strict=True))
        graph.add_nodes_from(enumerate(nodes))
        graph.add_edges_from(zip(*self.covers.T.tolist(), strict=True))
        return graph

    def __repr__(self) -> str:
        covers = plural(len(self._lower_sets.members), "cover")
        return f"<{type(self).__name__}: {self._title()}, {covers}>"

    def _repr_svg_(self) -> str | None:
        # Diagrams are built on this folder, so `draw` is reached by its public, lazy name.
        return fcakit.draw(self).render("svg").decode() if len(self) else None

    def __getstate__(self) -> dict[str, Any]:
        derived = {"covers", "object_concepts", "attribute_concepts", "_reduced_labels", "_lookup"}
        return {name: value for name, value in vars(self).items() if name not in derived}

    def _concept(self, member: Member) -> Concept:
        index = self.index(member)
        return member if isinstance(member, Concept) else self[index]

    def _neighbours(self, member: Member, upward: bool) -> Concepts:
        return self[(self._upper_sets if upward else self._lower_sets)[self.index(member)]]

    # The other folders work on positions.

    def _with_concepts(self, concepts: Concepts) -> Self:
        """The same order between as many other concepts."""
        return type(self)(Ordered(concepts, self._lower_sets))

    @cached_property
    def _lower_sets(self) -> Sets:
        """Each concept's lower neighbours. The constructor sets these, or `_upper_sets`."""
        return transpose(self._upper_sets)

    @cached_property
    def _upper_sets(self) -> Sets:
        return transpose(self._lower_sets)

    @cached_property
    def _reduced_labels(self) -> tuple[NamedSets, NamedSets]:
        """Each concept's own objects, and its own attributes."""

        def by_concept(indices: Indices) -> Sets:
            present = np.flatnonzero(indices >= 0)
            return Sets.from_pairs(indices[present], present, len(self), len(indices))

        return (
            NamedSets(self.context._object_labels, by_concept(self.object_concepts)),
            NamedSets(self.context._attribute_labels, by_concept(self.attribute_concepts)),
        )

    @cached_property
    def _lookup(self) -> Index:
        return Index.of(self._blocks, self.order)

    def _locate_intents(self, intents: Sets) -> Int32s:
        """The index of each closed set of attributes, or -1."""
        sets = self._orientation.mined(intents)
        indices = self._lookup.find(keys_of(sets, self._lookup.codes))
        # A set that is not here can have the key of one that is, so the sets are compared too.
        hits = np.flatnonzero(indices >= 0)
        found = self[indices[hits]]._mined_sets()
        indices[hits[~equal_sets(found, sets.take(hits))]] = -1
        return indices


def aoc_poset(context: Context) -> Poset:
    """The object concepts and attribute concepts, found without the rest of the lattice.

    :param context: the context.
    :return: their poset, which is no larger than the objects and attributes together.

    >>> fcakit.aoc_poset(fcakit.read("examples/animals.csv"))
    <Poset: 12 concepts, 18 covers>
    """
    require_context(context)
    return poset_of(context, context._rows, context._intents(context._columns))


def poset_of(context: Context, *parts: Sets) -> Poset:
    """The poset of these intents, each once, in lectic order."""
    intents = joined(parts, context.shape[1])
    return Poset(Concepts._from_intents(context, intents.take(lectic_sort(intents)[0])))


def reached(neighbours: Sets, starts: Indices) -> Flags:
    """Which nodes a path from one of the starts leads to."""
    seen = np.zeros(len(neighbours), np.bool_)
    while len(starts):
        seen[starts] = True
        following = neighbours.take(starts).members
        starts = np.unique(following[~seen[following]])
    return seen


def _compared(concepts: Concepts) -> Ordered:
    """The covers among any concepts, found by comparing their intents."""
    intents = concepts._intent_sets()
    if len(distinct(intents)) < len(concepts):
        raise InputError("a Poset holds each concept once, but one is repeated")
    return Ordered(concepts, lower_covers(intents))


def _frozen(array: Int32s) -> Int32s:
    array.flags.writeable = False
    return array

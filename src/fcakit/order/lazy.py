"""Concepts from a context alone, whose lattice is never built."""

from collections.abc import Iterable
from contextlib import closing

from fcakit.core.blocks import Block
from fcakit.core.concepts import Concept, Concepts
from fcakit.core.constructions.base import require_context
from fcakit.core.context import Context
from fcakit.core.errors import InputError
from fcakit.core.labels import Names
from fcakit.core.sets import Sets
from fcakit.core.support.display import plural
from fcakit.mining.options import Options
from fcakit.mining.run import Run
from fcakit.order.covers.upper import upper_neighbours
from fcakit.order.navigation import Member, Navigation


class LazyLattice(Navigation[Concept]):
    """The concept lattice of a context, of any size. Each answer is computed from the context.

    It is walked like a `Lattice`, but it is no sequence, so its concepts have no indices.

    :param context: the context.

    >>> import numpy as np
    >>> huge = fcakit.LazyLattice(fcakit.Context(~np.eye(100, dtype=bool)))
    >>> len(huge.lower_neighbours(huge.find(["3", "7"])))
    98
    """

    def __init__(self, context: Context) -> None:
        require_context(context)
        self.context = context

    def find(self, attributes: Names) -> Concept:
        """Compute the concept that some attributes generate.

        :param attributes: their names, or one name.
        :return: the concept whose intent is their closure.

        >>> fcakit.LazyLattice(fcakit.read("examples/animals.csv")).find("has feathers")
        Concept(extent={duck, eagle, penguin}, intent={lays eggs, has feathers})
        """
        return concepts_of(self.context, [attributes])[0]

    def __repr__(self) -> str:
        objects, attributes = map(plural, self.context.shape, ("object", "attribute"))
        return f"<LazyLattice of {objects} × {attributes}>"

    def _concept(self, member: Member) -> Concept:
        if not isinstance(member, Concept):
            raise InputError(f"expected a Concept, not {member!r}; find() gives one")
        if set(self.context.closure(member.intent)) != set(member.intent):
            raise InputError(f"{member!r} is no concept of this context")
        return member

    def _neighbours(self, member: Member, upward: bool) -> Concepts:
        context = self.context
        intent = context._attribute_labels.one_set(self._concept(member).intent)
        if upward:
            return Concepts._from_intents(context, *upper_neighbours(context._columns, intent[0]))
        # With objects and attributes exchanged, the lattice is upside down.
        extents, _ = upper_neighbours(context._rows, context._extents(intent)[0])
        return Concepts._from_intents(context, context._intents(extents), extents.sizes)


def concepts_of(context: Context, sets: Iterable[Names]) -> Concepts:
    """The concept that each set of attributes generates."""
    members = (context._attribute_labels.locate(names).tolist() for names in sets)
    extents = context._extents(Sets.from_lists(members, context.shape[1]))
    return Concepts._from_intents(context, context._intents(extents), extents.sizes)


def first_concepts(context: Context, min_support: int, most: int) -> Concepts:
    """Up to so many of the concepts with this support. Mining stops there."""
    run, blocks = Run.of(context, Options(min_support, jobs=1, progress=False)), list[Block]()
    with closing(run.batches(lambda batch: batch)) as batches:
        for batch in batches:
            blocks += batch._blocks
            if sum(block.length for block in blocks) >= most:
                break
    return Concepts(context, run.problem.order, blocks)[:most]

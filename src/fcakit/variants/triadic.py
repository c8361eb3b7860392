"""Triadic contexts (Lehmann and Wille 1995) and their concepts, as users see them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, Unpack

import numpy as np

from fcakit.compiled.types import Int64s
from fcakit.core.context import Context
from fcakit.core.errors import InputError
from fcakit.core.inputs.arguments import whole
from fcakit.core.labels import Names
from fcakit.core.results import Field, NamedSets
from fcakit.core.sets import Sets
from fcakit.core.support.display import plural
from fcakit.formats.api import Hints
from fcakit.mining.encoded import Decoded, Encoded, options_of
from fcakit.variants.nested import NestedMining
from fcakit.variants.triples import triples_in


class Triconcept(NamedTuple):
    """Objects that all have some attributes under some conditions, where no set can grow.

    It comes from `mine` or `stream`, and is not made by hand.

    >>> fcakit.mine(fcakit.TriadicContext([("Ann", "tea", "May"), ("Bo", "tea", "May")]))[0]
    Triconcept(extent=('Ann', 'Bo'), intent=('tea',), modus=('May',))
    """

    extent: tuple[str, ...]
    intent: tuple[str, ...]
    modus: tuple[str, ...]

    @property
    def support(self) -> int:
        """The number of its objects."""
        return len(self.extent)


class Triconcepts(Decoded[Triconcept, "Triconcepts"]):
    """A sequence of `Triconcept`. It comes from `mine`, and is not made by hand.

    It slices like `Concepts`, has `to_frame`, and goes to `write_concepts`.

    >>> fcakit.mine(fcakit.TriadicContext([("Ann", "tea", "May"), ("Bo", "tea", "May")]))
    1 triconcept
       support  intent  modus  extent
    0        2  {tea}   {May}  {Ann, Bo}
    """

    context: "TriadicContext"
    """The context that was mined."""

    _noun = "triconcept"

    def __init__(self, context: "TriadicContext", sides: Sequence[Sets]) -> None:
        self.context, self._sides = context, sides

    def __len__(self) -> int:
        return len(self._sides[0])

    @property
    def supports(self) -> Int64s:
        """The number of objects of each concept."""
        return self._sides[0].sizes

    @property
    def volumes(self) -> Int64s:
        """The number of triples that each concept covers."""
        return np.asarray(np.prod([side.sizes for side in self._sides], axis=0))

    def _take(self, indices: Int64s) -> "Triconcepts":
        return Triconcepts(self.context, [side.take(indices) for side in self._sides])

    def _records(self) -> Iterator[Triconcept]:
        sides = zip(self.context._labels, self._sides, strict=True)
        return map(Triconcept, *(labels.of_each(sets) for labels, sets in sides))

    def _fields(self, extents: bool) -> dict[str, Field]:
        extent, intent, modus = map(NamedSets, self.context._labels, self._sides)
        fields: dict[str, Field] = {"support": self.supports, "intent": intent, "modus": modus}
        return fields | {"extent": extent} if extents else fields

    def _sizes(self, extents: bool) -> Int64s:
        return np.asarray(np.sum([side.sizes for side in self._sides], axis=0))

    def _most_support(self) -> int:
        return self.context.shape[0]


class TriadicContext(Encoded[Triconcepts]):
    """Which objects have which attributes under which conditions.

    `count`, `mine` and `stream` take it, and with it ``min_sizes``: the least numbers of objects,
    attributes and conditions. A concept has at least one of each.

    :param triples: a list of triples, a table of three columns, a file of such a table, or
        Lattice Miner's JSON.
    :param columns: of a table, the columns of the objects, the attributes and the conditions.
    :param hints: for a file, the keyword arguments of `read_table`.

    >>> fcakit.TriadicContext([("Ann", "tea", "May"), ("Bo", "tea", "June")])
    <TriadicContext: 2 objects × 1 attribute × 2 conditions, 2 triples>
    """

    _uses = "has a slice() that is a Context"

    def __init__(
        self, triples: Any, columns: Sequence[object] | None = None, **hints: Unpack[Hints]
    ) -> None:
        self._labels, positions = triples_in(triples, columns, **hints)
        positions = positions[:, np.lexsort(positions)]
        self._triples = positions[:, np.diff(positions, prepend=-1).any(axis=0)]

    @property
    def objects(self) -> tuple[str, ...]:
        """The names of the objects."""
        return self._labels[0].names

    @property
    def attributes(self) -> tuple[str, ...]:
        """The names of the attributes."""
        return self._labels[1].names

    @property
    def conditions(self) -> tuple[str, ...]:
        """The names of the conditions."""
        return self._labels[2].names

    @property
    def shape(self) -> tuple[int, ...]:
        """The numbers of objects, attributes and conditions."""
        return tuple(labels.size for labels in self._labels)

    def slice(
        self,
        *,
        object: Names | None = None,
        attribute: Names | None = None,
        condition: Names | None = None,
    ) -> Context:
        """The ordinary context that remains when one of the three sides is fixed.

        :param object: one object or several; this leaves attributes × conditions.
        :param attribute: likewise; this leaves objects × conditions.
        :param condition: likewise; this leaves objects × attributes.
        :return: the context, with a cross where all that were named have a triple.

        >>> bought = fcakit.TriadicContext([("Ann", "tea", "May"), ("Bo", "tea", "June")])
        >>> bought.slice(condition="May").extent("tea")
        ('Ann',)
        """
        given = [(k, n) for k, n in enumerate((object, attribute, condition)) if n is not None]
        if len(given) != 1 or not len(fixed := self._labels[given[0][0]].locate(given[0][1])):
            raise InputError("a slice needs names for one of object, attribute and condition")
        side = given[0][0]
        down, across = (labels for k, labels in enumerate(self._labels) if k != side)
        rows, columns = np.delete(self._triples[:, np.isin(self._triples[side], fixed)], side, 0)
        cells, counts = np.unique(rows * across.size + columns, return_counts=True)
        rows, columns = np.divmod(cells[counts == len(fixed)], max(1, across.size))
        return Context(Sets.from_pairs(rows, columns, down.size, across.size), down, across)

    def __repr__(self) -> str:
        sides = " × ".join(plural(labels.size, labels.kind) for labels in self._labels)
        return f"<TriadicContext: {sides}, {plural(self._triples.shape[1], 'triple')}>"

    def _job(self, caller: str, options: dict[str, Any]) -> NestedMining:
        sizes = options.pop("min_sizes", (1, 1, 1))
        if not isinstance(sizes, list | tuple) or len(sizes) != len(self.shape):
            raise InputError(
                f"min_sizes is three numbers, of objects, attributes and conditions, not {sizes!r}"
            )
        given = options_of(caller, options)
        if given.method.name != "auto" or given.order != "auto" or given.client is not None:
            raise InputError("a triadic context takes no method, order or cluster")
        least = [max(1, whole("each of min_sizes", size, 0)) for size in sizes]
        least[0] = max(least[0], given.support_among(self.shape[0]))
        given = replace(given, force=True) if caller == "stream" else given  # it may stop early
        return NestedMining(
            self._triples, self.shape, least, given, lambda sides: Triconcepts(self, sides)
        )

    def _none(self) -> Triconcepts:
        return Triconcepts(self, [Sets.from_lists([], size) for size in self.shape])

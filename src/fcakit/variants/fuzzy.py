"""Fuzzy contexts on a finite chain of grades, as crisp ones (Bělohlávek 2001).

The crisp object (g, a) has the attribute (m, b) if a ⊗ b ≤ I(g, m). A fuzzy set is then the set
of all pairs up to its degrees.
"""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil
from typing import Any, Literal, get_args

import numpy as np

from fcakit.compiled.types import Flags, Int64s
from fcakit.core.concepts import Concepts
from fcakit.core.context import Context
from fcakit.core.errors import InputError
from fcakit.core.inputs.text import number_text
from fcakit.core.sets import Sets
from fcakit.core.support.display import plural
from fcakit.mining.encoded import options_of
from fcakit.mining.run import Run
from fcakit.order.lattice import Lattice
from fcakit.order.poset import Poset
from fcakit.variants.decoding import DecodingJob, OneEncoding, require_room, table_in
from fcakit.variants.fuzzy_results import FuzzyConcepts, FuzzyImplications, FuzzyLattice
from fcakit.variants.grades import Degrees, Graded, Grades, chain_of, degrees_in, is_even, places_of

Logic = Literal["godel", "lukasiewicz", "one-sided"]

_ROUNDING = 1e-9  # of a sum of degrees
_REMEDY = "Fewer grades, or a higher --min-support (min_support), leave fewer."
_PLAIN_LETTERS = str.maketrans({"ö": "o", "ł": "l", "_": "-", " ": "-"})


class FuzzyContext(OneEncoding[FuzzyConcepts]):
    """A table of degrees from 0 to 1. `count`, `mine` and `stream` take it.

    The support of a concept is the sum of its objects' degrees.

    :param table: a file, or a table in any form that `scale` takes. An index or a column of
        texts names the objects. An empty cell is 0.
    :param logic: ``"godel"``, ``"lukasiewicz"``, or ``"one-sided"`` for crisp extents.
    :param grades: the degrees that exist: a list, or their number if they are evenly spaced. By
        default those of the table, and for Łukasiewicz logic the coarsest even steps that fit it.
    :param columns: use only these columns as attributes.

    >>> fcakit.FuzzyContext({"sweet": [1, 0.333], "sour": [0, 0.667]})
    <FuzzyContext: 2 objects × 2 attributes, 4 grades, godel logic>
    """

    logic: Logic
    """The name of its logic."""

    _uses = "has its own lattice() and basis()"

    def __init__(
        self,
        table: Any,
        logic: Logic = "godel",
        grades: Grades = None,
        *,
        columns: Sequence[object] | None = None,
    ) -> None:
        self.logic = _known(logic)
        degrees, objects, attributes = degrees_in(table_in(table), columns)
        self._chain, self._cells = chain_of(degrees, grades, self.logic == "lukasiewicz")
        for g, m in np.argwhere(self._cells < 0)[:1]:
            raise InputError(
                f"{objects.names[g]!r} has {attributes.names[m]!r} to the degree "
                f"{number_text(degrees[g, m])}, which is none of the grades"
            )
        # In Gödel logic, a concept's degree is 1 or stands in that row or column of the table.
        # Equal steps are kept for the objects even so, since the engine then counts supports.
        own, self._even = self.logic != "lukasiewicz", is_even(self._chain)
        if self.logic == "one-sided":
            self._objects = Graded.crisp(objects, self._chain)
        else:
            self._objects = Graded.of(objects, self._chain, None if self._even else self._cells)
        self._attributes = Graded.of(attributes, self._chain, self._cells.T if own else None)
        self._crisp = self._encoded(self._objects, self._attributes)

    @property
    def objects(self) -> tuple[str, ...]:
        """The names of the objects."""
        return self._objects.plain.names

    @property
    def attributes(self) -> tuple[str, ...]:
        """The names of the attributes."""
        return self._attributes.plain.names

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of objects and of attributes."""
        return self._objects.plain.size, self._attributes.plain.size

    @property
    def grades(self) -> tuple[float, ...]:
        """The degrees that exist, from 0 to 1."""
        return tuple(self._chain.tolist())

    def extent(self, attributes: Degrees) -> dict[str, float]:
        """How far each object has all these attributes.

        :param attributes: a degree for each name. A name alone, or in a list, has the degree 1.
        :return: the degree of each object, unless that is 0.

        >>> fcakit.FuzzyContext({"sweet": [1, 0.5, 0]}).extent("sweet")
        {'0': 1.0, '1': 0.5}
        """
        wanted = places_of(attributes, self._attributes.plain, self._chain)
        places, top = self._derived(wanted, self._cells), len(self._chain) - 1
        return self._objects.degrees(places // top * top if self.logic == "one-sided" else places)

    def intent(self, objects: Degrees) -> dict[str, float]:
        """How far all these objects have each attribute.

        :param objects: a degree for each name. A name alone, or in a list, has the degree 1.
        :return: the degree of each attribute, unless that is 0.

        >>> fcakit.FuzzyContext({"sweet": [1, 0.5, 0]}).intent([0, 1])
        {'sweet': 0.5}
        """
        wanted = places_of(objects, self._objects.plain, self._chain)
        if self.logic == "one-sided" and np.any(wanted % (len(self._chain) - 1)):
            raise InputError("in a one-sided context, an object has the degree 0 or 1")
        return self._attributes.degrees(self._derived(wanted, self._cells.T))

    def closure(self, attributes: Degrees) -> dict[str, float]:
        """The smallest intent that holds these attributes.

        :param attributes: as for `extent`.
        :return: the intent of their extent.

        >>> fcakit.FuzzyContext({"sweet": [1, 0.5], "ripe": [1, 1]}).closure({"sweet": 0.5})
        {'sweet': 0.5, 'ripe': 1.0}
        """
        return self.intent(self.extent(attributes))

    def lattice(self, min_support: int = 0, **options: Any) -> FuzzyLattice:
        """The concepts with their order.

        :param min_support: keep concepts whose objects' degrees add up to this.
        :param options: the other arguments of `mine`.
        :return: the lattice, which can be drawn.

        >>> fcakit.FuzzyContext({"sweet": [1, 0.5, 0]}).lattice()
        <FuzzyLattice: 3 concepts, 2 covers>
        """
        job = self._job("lattice", options | {"min_support": min_support})
        if job.keep or job.run.options.min_support > self._crisp.shape[0]:
            return FuzzyLattice(self, Poset(job.concepts()._crisp))
        options.pop("min_frequency", None)
        return FuzzyLattice(self, Lattice(self._crisp, job.run.options.min_support, **options))

    def basis(self, *, progress: bool | None = None, force: bool = False) -> FuzzyImplications:
        """The fewest implications between graded attributes from which each closure follows.

        :param progress: whether a long run shows a bar; by default, only on a terminal.
        :param force: go on even if the search looks too large or too long.
        :return: the implications, the best supported first.

        >>> fcakit.FuzzyContext({"sweet": [1, 0.5, 0], "ripe": [1, 1, 0]}).basis()
        2 implications
        sweet≥0.5 → ripe≥1 (2 objects)
        ripe≥0.5 → sweet≥0.5, ripe≥1 (2 objects)
        """
        every = Graded.of(self._attributes.plain, self._chain, None)
        whole = self._encoded(Graded.crisp(self._objects.plain, self._chain), every)
        crisp = self._encoded(self._objects, every)
        return FuzzyImplications._basis(crisp, whole, every, progress, force)

    def __repr__(self) -> str:
        objects, attributes = self.shape
        return (
            f"<FuzzyContext: {plural(objects, 'object')} × {plural(attributes, 'attribute')}, "
            f"{len(self._chain):,} grades, {self.logic} logic>"
        )

    def _residuum(self, a: Any, b: Any) -> Any:
        """The greatest grade c with a ⊗ c ≤ b, all given by their places in the chain."""
        top = len(self._chain) - 1
        return np.where(a <= b, top, top - a + b if self.logic == "lukasiewicz" else b)

    def _derived(self, wanted: Int64s, lines: Int64s) -> Int64s:
        return np.asarray(self._residuum(wanted, lines).min(axis=1, initial=len(self._chain) - 1))

    def _encoded(self, objects: Graded, attributes: Graded) -> Context:
        require_room(len(objects.owners), len(attributes.owners), "Round the degrees.")
        reached = self._residuum(objects.places[:, None], self._cells[objects.owners])
        crosses = reached.astype(np.int32)[:, attributes.owners] >= attributes.places
        return Context(Sets.from_dense(crosses), objects.labels, attributes.labels)

    def _job(self, caller: str, options: dict[str, Any]) -> DecodingJob:
        given = options_of(caller, options)
        if self.logic == "one-sided":
            return DecodingJob(Run.of(self._crisp, given), self._decoded)
        least = max(given.min_support, given.min_frequency * self.shape[0]) - _ROUNDING
        # No set of fewer graded objects can reach that sum.
        support = max(0, ceil(least / self._objects.greatest_mean_step))

        def keep(crisp: Concepts) -> Flags:
            return np.asarray(self._supports(crisp) >= least)

        run = Run.of(self._crisp, replace(given, min_support=support, min_frequency=0.0), _REMEDY)
        return DecodingJob(run, self._decoded, None if self._even or not support else keep)

    def _supports(self, crisp: Concepts) -> Any:
        if self.logic == "one-sided":
            return crisp.supports
        if self._even:
            return crisp.supports / (len(self._chain) - 1)
        batches = (batch._extent_sets() for batch in crisp._batches(extents=True))
        sums = [extents.to_sparse(np.float64) @ self._objects.steps for extents in batches]
        return np.concatenate([np.empty(0), *sums]).round(10)

    def _decoded(self, crisp: Concepts) -> FuzzyConcepts:
        return FuzzyConcepts(self, crisp)


def _known(logic: object) -> Any:
    name = str(logic).lower().translate(_PLAIN_LETTERS).replace("goedel", "godel")
    if name in get_args(Logic):
        return name
    cause = f"there is no logic {logic!r}"
    if name in ("product", "goguen"):
        cause = "product logic has no finite chain of grades, and so endlessly many concepts"
    raise InputError(f"{cause}; choose godel, lukasiewicz or one-sided")

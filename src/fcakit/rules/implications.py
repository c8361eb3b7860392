"""A sequence of implications, as users see it."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

import numpy as np

from fcakit.compiled.types import Flags, Int64s
from fcakit.core.constructions.base import require_context
from fcakit.core.context import Context
from fcakit.core.errors import InputError
from fcakit.core.labels import Labels, Names
from fcakit.core.results import Field, NamedSets
from fcakit.core.sets import Sets, batches_of
from fcakit.formats.output.records import Chunk, Writer
from fcakit.mining.memory import require_memory
from fcakit.rules.abridging import has_scales, shortened
from fcakit.rules.checking import counterexamples
from fcakit.rules.columns import ImplicationColumns
from fcakit.rules.implication import Implication, SomeImplications, Violation
from fcakit.rules.reasoning import Theory
from fcakit.rules.rule_list import RuleList
from fcakit.rules.text.latex import latex_list
from fcakit.rules.text.notation import spelled
from fcakit.rules.text.writing import implication_wording

_SHOWN = 30


class Implications(RuleList[Implication, "Implications"]):
    """A sequence of implications between attributes. It is immutable.

    :param rules: each a pair of premise and conclusion, or a text such as ``"a, b -> c"``.
    :param attributes: all attributes; by default, those that the rules name.

    An integer index gives an `Implication`. A slice, an array of indices or a Boolean mask gives
    `Implications` again. `to_frame` has the columns ``premise``, ``conclusion`` and, if that is
    known, ``support``.

    >>> fcakit.Implications(["flies -> has wings", (["swims", "flies"], ["lays eggs"])])
    2 implications
    flies → has wings
    flies, swims → lays eggs
    """

    _noun = "implication"
    _refusal = "expected a Context, not implications; fcakit.context_of makes one from them"

    def __init__(
        self,
        rules: SomeImplications | ImplicationColumns = (),
        attributes: Iterable[object] | None = None,
    ) -> None:
        given = rules._columns if isinstance(rules, Implications) else rules
        columns = given if isinstance(given, ImplicationColumns) else ImplicationColumns.of(given)
        if attributes is not None:
            names = tuple(attributes)
            columns = columns.over(Labels("attribute", len(names), names))
        for array in columns.contradictory, columns.supports:
            if array is not None:
                array.flags.writeable = False
        self._columns: ImplicationColumns = columns
        self._labels = columns.labels

    @property
    def attributes(self) -> tuple[str, ...]:
        """The names of all attributes."""
        return self._labels.names

    @property
    def supports(self) -> Int64s | None:
        """The number of objects that have each premise, if the implications come from a context."""
        return self._columns.supports

    @property
    def contradictory(self) -> Flags:
        """Which implications conclude every attribute, because no object has their premise."""
        return self._columns.contradictory

    def closure(self, attributes: Names) -> tuple[str, ...]:
        """Apply the implications until nothing more follows.

        :param attributes: their names, or one name.
        :return: these attributes and all that follow from them.

        >>> fcakit.Implications(["a -> b", "b -> c", "d -> a"]).closure("a")
        ('a', 'b', 'c')
        """
        closed = self._theory.closures(self._labels.one_set(attributes))
        return self._labels.of(np.flatnonzero(closed[0]))

    def entails(self, rules: SomeImplications | Names, conclusion: Names | None = None) -> bool:
        """Test whether other implications follow from these.

        :param rules: a text such as ``"a, b -> c"``, an `Implication`, several, or a premise.
        :param conclusion: the conclusion, if ``rules`` is a premise.
        :return: whether all of them follow.

        >>> chain = fcakit.Implications(["a -> b", "b -> c"])
        >>> chain.entails("a -> c"), chain.entails(["c"], ["a"])
        (True, False)
        """
        wanted: Any = rules if conclusion is None else [(rules, conclusion)]
        asked = Implications(wanted)._columns.over(self._labels)
        for part in map(asked.take, self._theory.batches(len(asked.premises))):
            closed, sets = self._theory.closures(part.premises), part.conclusions
            if not (closed[sets.owners, sets.members].all() and closed[part.contradictory].all()):
                return False
        return True

    def check(self, context: Context) -> list[Violation]:
        """Test the implications against the objects of a context.

        :param context: a context with at least the attributes that the implications name.
        :return: the implications that do not hold, each with its counterexamples. Every object
            that has the premise refutes ⊥.

        >>> fcakit.Implications("flies -> lays eggs").check(fcakit.read("examples/animals.csv"))
        [Violation(implication=<Implication: flies → lays eggs>, counterexamples=('bat',))]
        """
        require_context(context)
        found: dict[int, tuple[str, ...]] = {}
        for rules, objects in counterexamples(self._columns, context):
            found.update(zip(rules.tolist(), context._object_labels.of_each(objects), strict=True))
        wrong = sorted(found)
        return list(map(Violation, self[wrong], map(found.__getitem__, wrong)))

    def abridged(self) -> "Implications":
        """Leave out what the scales of a table say anyway, as ``fcakit rules`` does in text.

        That is each rule about one column alone, each premise that contradicts a scale, and each
        threshold that follows from another in its rule.

        :return: the remaining implications; all of them, unless they come from a scaled table.

        >>> fcakit.canonical_basis(fcakit.read("examples/hikes.csv")).abridged()[0]
        <Implication: climb≥500 → length≥9 (5 objects)>
        """
        if not has_scales(self._labels):
            return self
        premises, conclusions, telling = shortened(self._labels.origins, *self._sides())
        possible = self._labels.origins.possible(premises)
        short = self._columns._replace(premises=premises, conclusions=conclusions)
        return Implications(short)[np.where(self.contradictory, possible, telling)]

    def to_latex(self, math: bool = False) -> str:
        r"""The implications for a paper or a slide.

        :param math: whether names are formulas, such as ``x^2``, which LaTeX then runs as written.
        :return: an ``enumerate``, with the supports if they are known.

        >>> print(fcakit.Implications("x_1, x_2 -> y").to_latex(math=True))
        \begin{enumerate}
        \item \{$x_1$, $x_2$\} $\rightarrow$ \{$y$\}
        \end{enumerate}
        """
        return latex_list(self, math)

    def __len__(self) -> int:
        return len(self._columns.premises)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Implications) and list(self) == list(other)

    def __repr__(self) -> str:
        more = [f"… {len(self) - _SHOWN:,} more"] * (len(self) > _SHOWN)
        return "\n".join([self._title(), *map(str, self[:_SHOWN]), *more])

    @property
    def _attribute_labels(self) -> Labels:
        """As a context has them, for what takes either."""
        return self._labels

    def _require_valid(self, context: Context) -> None:
        for rule, objects in self.check(context)[:1]:
            shown = Implication(rule.premise, rule.conclusion, None, rule.contradictory)
            raise InputError(f"the object {objects[0]!r} contradicts the implication {shown}")

    @cached_property
    def _theory(self) -> Theory:
        return Theory.of(*self._sides(), self.contradictory)

    def _sides(self) -> tuple[Sets, Sets]:
        return self._columns.premises, self._columns.conclusions

    def _take(self, indices: Int64s) -> "Implications":
        return Implications(self._columns.take(indices))

    def _records(self) -> Iterator[Implication]:
        premises, rights = map(self._labels.of_each, self._sides())
        flags = self.contradictory.tolist()
        conclusions = (self._labels if flag else r for flag, r in zip(flags, rights, strict=True))
        supports = [None] * len(self) if self.supports is None else self.supports.tolist()
        return map(Implication, premises, conclusions, supports, flags)

    def _fields(self, extents: bool) -> dict[str, Field]:
        size = 32 * int(self.contradictory.sum()) * self._labels.size
        require_memory(size, "the conclusions", "Keep the rules with support, by min_support=1.")
        return self._fields_with(self._columns.whole_conclusions())

    def _fields_with(self, conclusions: Sets) -> dict[str, Field]:
        sides = {"premise": self._columns.premises, "conclusion": conclusions}
        fields: dict[str, Field] = {n: NamedSets(self._labels, sets) for n, sets in sides.items()}
        return fields if self.supports is None else fields | {"support": self.supports}

    def _sizes(self, extents: bool) -> Int64s:
        premises, conclusions = self._sides()
        return np.where(self.contradictory, self._labels.size, premises.sizes + conclusions.sizes)

    def _text(self, extents: bool) -> Iterator[Chunk]:
        """Unlike the fields, text has ⊥ for a conclusion of everything."""
        writer = Writer("text", implication_wording, spelled)
        premises, conclusions = self._sides()
        for run in batches_of(premises.sizes + conclusions.sizes):
            part = self[run]
            fields = part._fields_with(part._columns.conclusions)
            yield writer.lines(fields | {"contradictory": part.contradictory})

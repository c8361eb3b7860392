"""New contexts from given ones (Ganter and Wille 1999, section 1.4)."""

from collections.abc import Sequence
from itertools import chain, product
from typing import Self, TypeVar

import numpy as np

from fcakit.compiled.types import Indices
from fcakit.core.constructions.base import BaseContext, require_cells, require_context
from fcakit.core.labels import Labels
from fcakit.core.sets import joined, offsets_of

C = TypeVar("C")


class Combinations(BaseContext):
    """The methods of `Context` that put contexts together."""

    def subposition(self, *others: Self) -> Self:
        """The objects of this context, followed by those of others.

        :param others: contexts whose attributes are matched by name. Unknown ones are appended.
            One without names and with as many attributes is matched by position.
        :return: the joined context. Objects without names are numbered by their place in it.

        >>> upper = fcakit.Context([[1, 0]], ["duck"], ["flies", "hunts"])
        >>> lower = fcakit.Context([[1, 1]], ["otter"], ["hunts", "swims"])
        >>> print(upper.subposition(lower))
        <Context: 2 objects × 3 attributes, 3 crosses>
               flies  hunts  swims
        duck     ×      ·      ·
        otter    ·      ×      ×
        """
        parts = _checked(self, *others)
        sides = [part._attribute_labels for part in parts]
        attributes, places = _matched(sides)
        if all(side.scaled for side in sides) and len({frozenset(s.origins) for s in sides}) == 1:
            attributes = self._attribute_labels
        rows = [p._rows.renamed(at, attributes.size) for p, at in zip(parts, places, strict=True)]
        objects = _chained([part._object_labels for part in parts])
        return type(self)(joined(rows, attributes.size), objects, attributes)

    def apposition(self, *others: Self) -> Self:
        """The attributes of this context, followed by those of others.

        :param others: contexts whose objects are matched as `subposition` matches attributes.
        :return: the joined context. Its extents are the intersections of theirs.

        >>> left = fcakit.Context(["X", "."], ["duck", "otter"], ["flies"])
        >>> right = fcakit.Context(["X", "."], ["otter", "duck"], ["hunts"])
        >>> left.apposition(right).intent("otter")
        ('hunts',)
        """
        parts = _checked(self, *others)
        first, *rest = (part.transpose() for part in parts)
        rows, objects, attributes = first.subposition(*rest).transpose()._parts
        sides = [part._attribute_labels for part in parts]
        if any(side.scaled for side in sides):
            # Two tables may use one heading for different things, whose values are unrelated.
            columns = [column for side in sides for column in {o.column for o in side.origins}]
            if len(set(columns)) == len(columns):
                origins = [origin for side in sides for origin in side.origins]
                attributes = Labels("attribute", rows.width, attributes, origins.copy)
        return type(self)(rows, objects, attributes)

    def complement(self, prefix: str = "") -> Self:
        """The context that has a cross wherever this one has none.

        :param prefix: a text to put before each attribute's name, such as ``"not "``.
        :return: the complement.

        >>> fcakit.Context(["X."], ["bat"], ["flies", "swims"]).complement("not ").intent("bat")
        ('not swims',)
        """
        rows, objects, attributes = self._parts
        require_cells("the complement", len(rows), rows.width)
        names = [f"{prefix}{name}" for name in attributes] if prefix else attributes.given
        return type(self)(~rows.to_dense(), objects, names)

    def direct_sum(self, other: Self) -> Self:
        """Both contexts along the diagonal, with crosses everywhere else.

        :param other: the second context. A name that both have gets a number there.
        :return: the context whose lattice is the direct product of their lattices.

        >>> fcakit.Context(["."]).direct_sum(fcakit.Context(["X."])).to_numpy().astype(int)
        array([[0, 1, 1],
               [1, 1, 0]])
        """
        first, second = (part._rows for part in _checked(self, other))
        shape = len(first) + len(second), first.width + second.width
        require_cells("the direct sum", *shape)
        table = np.ones(shape, np.bool_)
        table[: len(first), : first.width] = first.to_dense()
        table[len(first) :, first.width :] = second.to_dense()
        objects = _chained([self._object_labels, other._object_labels])
        attributes = _chained([self._attribute_labels, other._attribute_labels])
        return type(self)(table, objects, attributes)

    def direct_product(self, other: Self) -> Self:
        """The context of pairs, in which (g, h) has (m, n) if g has m or h has n.

        :param other: the second context.
        :return: the context whose lattice is the tensor product of their lattices.

        >>> letters = fcakit.Context(["X."], "g", "ab")
        >>> letters.direct_product(fcakit.Context([".X"], "h", "xy")).intent("(g, h)")
        ('(a, x)', '(a, y)', '(b, y)')
        """
        first, second = (part._rows for part in _checked(self, other))
        shape = len(first) * len(second), first.width * second.width
        require_cells("the direct product", *shape)
        table = first.to_dense()[:, None, :, None] | second.to_dense()[None, :, None, :]
        objects, attributes = (
            [f"({left}, {right})" for left, right in product(own, others)]
            for own, others in zip(self._parts[1:], other._parts[1:], strict=True)
        )
        return type(self)(table.reshape(shape), objects, attributes)


def _checked(*parts: C) -> tuple[C, ...]:
    for part in parts:
        require_context(part)
    return parts


def _matched(sides: Sequence[Labels]) -> tuple[Labels, list[Indices]]:
    """The names that any of the sides has, and where each side's own stand among them."""
    named = next((side for side in sides if side.given), sides[0])
    if all((side.size, side.given) == (named.size, named.given) for side in sides):
        return Labels(named.kind, named.size, named.given), [np.arange(named.size)] * len(sides)

    def by_position(side: Labels) -> bool:
        return not side.given and side.size == named.size and set(side).isdisjoint(named)

    sides = [named if by_position(side) else side for side in sides]
    names = dict.fromkeys(chain.from_iterable(sides))
    labels = Labels(named.kind, len(names), names if named.given else None)
    return labels, [labels.locate(side) for side in sides]


def _chained(sides: Sequence[Labels]) -> list[object] | None:
    """The names of one side after another. Those that have none are numbered by their place."""
    if not any(side.given for side in sides):
        return None
    firsts = offsets_of(np.array([side.size for side in sides])).tolist()
    parts = (side.given or range(firsts[k], firsts[k + 1]) for k, side in enumerate(sides))
    return list(chain.from_iterable(parts))

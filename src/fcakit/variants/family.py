"""A relational context family: contexts, relations between their objects, and quantifiers."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from fcakit.compiled.types import Flags, Indices
from fcakit.core.constructions.base import require_context
from fcakit.core.context import Context
from fcakit.core.errors import InputError
from fcakit.core.sets import Sets
from fcakit.variants.decoding import table_in

_QUANTIFIER = re.compile(r"exist(?:(Forall|Contains)(?:N(\d{1,3}(?:\.\d{1,3})?))?)?", re.IGNORECASE)


@dataclass(frozen=True)
class Relation:
    """Links from the objects of one context to those of another, or of the same.

    :param name: what the link is called, such as ``"eats"``.
    :param source: the name of the context that the links start in, and that gains attributes.
    :param target: the name of the context that they lead to.
    :param pairs: a list of pairs of objects' names, a frame of two columns, or a `Context`.
    :param quantifier: ``"exist"``, ``"existForall"`` or ``"existContains"``; or the last two with
        a percentage, as in ``"existForallN60"``.

    >>> fcakit.Relation("eats", "animals", "foods", [("otter", "fish")]).quantifier
    'exist'
    """

    name: str
    source: str
    target: str
    pairs: Any
    quantifier: str = "exist"


class Quantifier(NamedTuple):
    """An object needs a link into a concept, and the links into it must reach a share."""

    name: str
    share: Fraction
    of_links: bool
    """Whether it is a share of the object's links, or else of the concept's objects."""

    @classmethod
    def named(cls, name: object) -> "Quantifier":
        match = _QUANTIFIER.fullmatch(str(name))
        if not match or (share := Fraction(match[2] or (100 if match[1] else 0)) / 100) > 1:
            raise InputError(
                f"there is no quantifier {name!r}; they are exist, existForall, existContains, "
                "and forms with a percentage, such as existForallN60 and existContainsN60"
            )
        kind = (match[1] or "").capitalize()
        return cls(f"exist{kind}{'N' + match[2] if match[2] else ''}", share, kind != "Contains")

    def holds(self, links: Sets, extents: Flags) -> Flags:
        """A row for each extent of the target: which objects of the source have it."""
        shared = (links.to_sparse(np.int32) @ extents.T.astype(np.int32)).T
        whole: Indices = links.sizes[None] if self.of_links else extents.sum(axis=1)[:, None]
        needed = -(-whole * self.share.numerator // self.share.denominator)
        return np.asarray(shared >= np.maximum(needed, 1))


class Links(NamedTuple):
    """A checked relation. Set g holds the target's objects that the source's object g links to."""

    name: str
    source: str
    target: str
    quantifier: Quantifier
    sets: Sets


def links_of(contexts: Mapping[str, Context], relations: Sequence[Relation]) -> list[Links]:
    for context in contexts.values():
        require_context(context)
    found = []
    for relation in relations:
        if not isinstance(relation, Relation):
            raise InputError(f"relations is a list of fcakit.Relation, not of {relation!r:.60}")
        try:
            found.append(_checked(contexts, relation))
        except InputError as error:
            raise InputError(f"the relation {relation.name!r}: {error}") from None
    return found


def _checked(contexts: Mapping[str, Context], relation: Relation) -> Links:
    for name in relation.source, relation.target:
        if name not in contexts:
            raise InputError(f"there is no context {name!r}, only {', '.join(contexts)}")
    sources, targets = (contexts[n]._object_labels for n in (relation.source, relation.target))
    if isinstance(pairs := relation.pairs, Context):
        rows = pairs._rows
        starts, ends = sources.locate(pairs.objects), targets.locate(pairs.attributes)
        owners, members = starts[rows.owners], ends[rows.members]
    else:
        listed = list(pairs) if isinstance(pairs, set | zip | tuple) else pairs
        columns = table_in({0: [], 1: []} if isinstance(listed, list) and not listed else listed)
        sides = [column.coded for column in columns.columns if column.name]
        if len(sides) != 2:
            raise InputError("pairs are two columns, the source's objects and the target's")
        owners, members = (
            labels.locate(side.texts)[side.codes]
            for labels, side in zip((sources, targets), sides, strict=True)
        )
    sets = Sets.from_pairs(owners, members, sources.size, targets.size)
    quantifier = Quantifier.named(relation.quantifier)
    return Links(str(relation.name), relation.source, relation.target, quantifier, sets)

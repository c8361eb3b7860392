"""Sets of concepts that a diagram marks, each with a colour and a line in the legend."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from fcakit.compiled.types import Flags
from fcakit.core.concepts import Concept, Concepts, concepts_in
from fcakit.core.context import Context
from fcakit.core.errors import InputError
from fcakit.core.labels import Names
from fcakit.factors.factorization import Factorization
from fcakit.mining.boxing.single import Box
from fcakit.mining.rrfca.api import Leads
from fcakit.order.lazy import concepts_of
from fcakit.order.poset import Poset

# The first ones stay apart with the common kinds of colour blindness.
_STRONG = "#f28e1c", "#12a37f", "#d6609f", "#56b4e9", "#d9c400", "#8e6bd1", "#c8432b", "#8a9099"
_PALE = (
    *("#9ad0f5", "#a5e0b0", "#f7b6d2", "#f3e37c", "#c9b6f0", "#8fdcd8", "#f5a99b", "#c5cad1"),
    *("#5b9fd6", "#63b56f", "#d977a8", "#c2ad34", "#9879d6", "#3aa8a3", "#d16f5c", "#868d96"),
)


class Group(NamedTuple):
    name: str
    color: str
    members: Callable[[Poset], Flags]
    wanted: Concepts
    """Those that the diagram should take in, if it leaves them out."""


def groups_of(highlight: Any, context: Context, anonymous: bool = False) -> list[Group]:
    """Read `draw`'s ``highlight``. If ``anonymous``, the legend names no object by itself."""
    if highlight is None:
        return []
    named = highlight.items() if isinstance(highlight, Mapping) else [("", highlight)]
    groups: list[Group] = []
    for index, (name, what) in enumerate(named):
        color = _STRONG[index % len(_STRONG)]
        ours = getattr(what, "context", None) == context
        if isinstance(what, Box | Leads) and not ours:
            raise InputError(f"the {type(what).__name__} to highlight is of another context")
        if isinstance(what, Box):
            name = name or ("box" if anonymous else f"box of {what.object} and {what.attribute}")
            ends = concepts_of(context, [context.intent(what.objects), what.attributes])
            groups.append(Group(str(name), color, partial(_in_box, what), ends))
            continue
        if isinstance(what, Leads):
            name = name or "leads"
            groups += _ranges(what)
        concepts = concepts_in(what) if ours else concepts_of(context, _attribute_sets(what))
        groups.append(Group(str(name), color, partial(_among, concepts), concepts))
    return groups


def factor_names(poset: Poset, source: Any, highlight: Any) -> dict[int, str]:
    """The nodes of the factors that are drawn or highlighted, with their names, such as F1."""
    marked = highlight.values() if isinstance(highlight, Mapping) else [highlight]
    for factors in source, *marked:
        if isinstance(factors, Factorization) and factors.context == poset.context:
            nodes = poset._locate_intents(factors._intent_sets()).tolist()
            return {n: name for n, name in zip(nodes, factors._names, strict=True) if n >= 0}
    return {}


def _attribute_sets(what: Any) -> list[Names]:
    """One name or many, sets of names, or anything with an intent, such as hypotheses."""
    if isinstance(what, Concept | str) or not isinstance(what, Iterable):
        what = [what]
    items = [getattr(item, "intent", item) for item in what]
    if wrong := [item for item in items if not isinstance(item, Iterable)]:
        raise InputError(f"highlight takes concepts or sets of attributes, not {wrong[0]!r}")
    return items


def _among(concepts: Concepts, poset: Poset) -> Flags:
    mask = np.zeros(len(poset) + 1, np.bool_)  # the last is for those that are not there
    for batch in concepts._batches():
        mask[poset._locate_intents(batch._intent_sets())] = True
    return mask[:-1]


def _in_box(box: Box, poset: Poset) -> Flags:
    inside: Flags = poset._intent_sets().shared(box.columns) == poset.intent_sizes
    inside &= poset._extent_sets().shared(box.rows) == poset.supports
    return inside


def _ranges(leads: Leads) -> Iterator[Group]:
    def members(index: int, poset: Poset) -> Flags:
        return np.equal(leads._range_of(poset), index)

    for index in range(len(leads.ranges)):
        yield Group(f"range {index}", _PALE[index % len(_PALE)], partial(members, index), leads[:0])

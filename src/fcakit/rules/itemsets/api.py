"""Itemsets, as users ask for them."""

from typing import Literal, get_args

import numpy as np

from fcakit.compiled.types import Int64s
from fcakit.core.concepts import Concepts
from fcakit.core.constructions.base import require_context
from fcakit.core.context import Context
from fcakit.core.errors import InputError
from fcakit.core.inclusion import maximal
from fcakit.core.inputs.arguments import whole
from fcakit.core.sets import Sets
from fcakit.core.support.display import plural
from fcakit.core.support.progress import Bar
from fcakit.mining.api import mine
from fcakit.mining.options import least_support
from fcakit.rules.itemsets.eclat import step
from fcakit.rules.itemsets.families import Families
from fcakit.rules.itemsets.limits import ConceptLimit, FrequentLimit
from fcakit.rules.itemsets.result import Itemsets
from fcakit.rules.itemsets.state import DEPTH, FOUND, VISITED, WORK, Buffer, ItemsetSearch

ItemsetKind = Literal["frequent", "closed", "maximal"]

_STEP = 1 << 26  # in words read: some tens of milliseconds
_SETS, _MEMBERS = 1 << 14, 1 << 15  # of one step


def itemsets(
    context: Context,
    kind: ItemsetKind = "frequent",
    min_support: int = 0,
    min_frequency: float = 0.0,
    max_length: int | None = None,
    *,
    progress: bool | None = None,
    force: bool = False,
) -> Itemsets:
    """The sets of attributes that enough objects have together. The empty set is left out.

    :param context: the context, such as baskets and their items.
    :param kind: ``"frequent"`` for all of them, ``"closed"`` for those that lose objects with any
        further attribute, or ``"maximal"`` for those that then have too few.
    :param min_support: keep sets that at least this many objects have. One always must.
    :param min_frequency: the same as a fraction of the objects, which mlxtend calls the support.
    :param max_length: keep only those sets of that kind that have at most this many attributes.
    :param progress: whether a long run shows a bar; by default, only on a terminal.
    :param force: go on even if the sets look too many.
    :return: the sets, in the order in which the search finds them.
    :raises TooManyConceptsError: within seconds, if the sets would not fit in memory.

    >>> context = fcakit.read("examples/animals.csv")
    >>> [len(fcakit.itemsets(context, kind, 2)) for kind in ("frequent", "closed", "maximal")]
    [22, 16, 6]
    """
    require_context(context)
    if kind not in get_args(ItemsetKind):
        raise InputError(f"kind must be 'frequent', 'closed' or 'maximal', not {kind!r}")
    least = max(1, least_support(context, min_support, min_frequency))
    longest = None if max_length is None else whole("max_length", max_length, 1)
    if kind == "closed" and longest is None:
        concepts = mine(context, least, progress=progress, force=force)
        return Itemsets(context, _Intents(concepts[concepts.intent_sizes > 0]))
    if kind == "maximal" and least == 1:  # these are rows, however many concepts lie above them
        rows = context._rows.take(maximal(context._rows))
        rows = rows.take(np.flatnonzero((rows.sizes > 0) & (rows.sizes <= (longest or rows.width))))
        buffer = Buffer.of(rows, context._extents.sizes(rows))
        return Itemsets(context, Families(buffer, rows.width))
    search = ItemsetSearch.of(context, get_args(ItemsetKind).index(kind), least, longest)
    limit = (FrequentLimit if kind == "frequent" else ConceptLimit)(context, least, longest, force)
    count, found, width = 0, 0, context.shape[1]
    buffer = Buffer.of(Sets.from_lists([], width), np.empty(0, np.int64))
    with Bar("Mining", progress) as bar:
        while search.state[DEPTH] >= 0:
            buffer.resize(count, _SETS, _MEMBERS + width)
            search.state[WORK] = _STEP
            search = search if step(search, buffer) else search.with_room()
            before, count = count, int(search.state[FOUND])
            families = np.bincount(buffer.optional[before:count]).tolist()
            found += sum(number << optional for optional, number in enumerate(families))
            limit.update(found, int(search.state[VISITED]), sum(array.nbytes for array in buffer))
            bar.text = plural(found, "itemset")
    buffer.resize(count)
    return Itemsets(context, Families(buffer, width))


class _Intents:
    def __init__(self, concepts: Concepts) -> None:
        self._concepts = concepts

    def __len__(self) -> int:
        return len(self._concepts)

    def sets(self, indices: Int64s) -> Sets:
        return self._concepts._take(indices)._intent_sets()

    def supports(self, indices: Int64s) -> Int64s:
        return self._concepts.supports[indices]

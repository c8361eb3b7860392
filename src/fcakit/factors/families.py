"""Families of concepts, and the crosses that they lie on."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fcakit.core.concepts import Concept, Concepts, shortened
from fcakit.core.context import Context
from fcakit.core.derivation import Derivation, transpose
from fcakit.core.errors import InputError
from fcakit.core.sets import Indices, Sets, offsets_of

Family = Concept | Iterable[Concept]
Mask = NDArray[np.bool_]

BATCH = 1 << 20  # the objects in all the extents that are held at a time


def family_of(context: Context, family: Family) -> Concepts:
    """One concept or many, checked to be concepts of this context."""
    if not isinstance(context, Context):
        raise TypeError(f"the first argument must be a Context, not {type(context).__name__}")
    if isinstance(family, Concepts) and (family.context is context or family.context == context):
        return family
    members = [family] if isinstance(family, Concept) else list(family)
    if not all(isinstance(concept, Concept) for concept in members):
        raise TypeError("a family must consist of concepts; Concepts.find looks one up")
    located = (context.attribute_labels.locate(c.intent).tolist() for c in members)
    intents = Sets.from_lists(located, context.shape[1])
    extents = context.extents(intents)
    wrong = context.intents.sizes(extents) != intents.sizes
    wrong |= extents.sizes != [concept.support for concept in members]
    if wrong.any():
        intent = shortened(members[wrong.argmax()].intent)
        raise InputError(f"the concept with the intent {intent} belongs to another context")
    return Concepts.from_intents(context, intents, extents.sizes)


class Lines(NamedTuple):
    """`Sets` in the form that compiled code takes."""

    offsets: NDArray[np.int64]
    members: NDArray[np.int32]


def lines(sets: Sets) -> Lines:
    return Lines(sets.offsets, sets.members)


class Part:
    """Some of the crosses, in the rows that hold any. Extents are cut down to those rows."""

    def __init__(self, context: Context, kept: Mask) -> None:
        rows = context.rows
        self.crosses = np.flatnonzero(kept)  # their places in `rows.members`
        sizes = np.diff(np.searchsorted(self.crosses, rows.offsets))
        live = np.flatnonzero(sizes)
        self.rows = Sets(offsets_of(sizes[live]), rows.members[self.crosses], rows.width)
        # Dropping rows pays only when it drops many.
        if 2 * len(live) > len(rows):
            self.rows = Sets(offsets_of(sizes), self.rows.members, rows.width)
            self.extents = context.extents
        else:
            self.extents = Derivation(transpose(rows.take(live)))


def sweep(
    context: Context, intents: Sets, supports: Indices, wanted: Callable[[], Mask]
) -> Iterator[tuple[Part, NDArray[np.int64], Sets]]:
    """Batches of a family: a part that holds the crosses still wanted, indices, and extents."""
    # In random order most crosses are met early, and the part shrinks soon.
    order = np.random.default_rng(0).permutation(len(intents))
    work = offsets_of(supports[order])
    done, part = 0, None
    while done < len(order) and (kept := wanted()).any():
        if part is None or np.count_nonzero(kept) < 0.6 * len(part.crosses):
            part = Part(context, kept)
        end = max(int(np.searchsorted(work, work[done] + BATCH)), done + BATCH // len(part.rows))
        indices = np.sort(order[done:end])
        yield part, indices, part.extents(intents.take(indices))
        done = end

"""Which crosses no concept of a family covers, which one does, and which several do."""

import numpy as np
from numpy.typing import NDArray

from fcakit.core.bits import pointer, pointers
from fcakit.core.context import Context
from fcakit.core.derivation import frequencies
from fcakit.core.jit import inline, kernel
from fcakit.core.sets import Indices, Sets
from fcakit.factors.families import Flat, Mask, flat, sweep

NOBODY, _SEVERAL = -1, -2  # any other owner of a cross is the one concept that covers it


def owners_of(
    context: Context, intents: Sets, supports: Indices, wanted: Mask
) -> NDArray[np.int64]:
    """Who covers each cross. Only the entries that are wanted can be relied on."""
    owners, marks = np.full(context.crosses, NOBODY), np.full(intents.width, -1)
    wanted = wanted & (frequencies(intents) > 0)[context.rows.members]
    batches = sweep(context, intents, supports, lambda: wanted & (owners != _SEVERAL))
    for part, indices, extents in batches:
        batch = flat(part.rows), part.crosses, indices, flat(extents), flat(intents)
        _visit(*batch, flat(intents), marks, owners, owners[:0], True)
    return owners


def uncontested(
    context: Context, intents: Sets, supports: Indices, family: Sets, owners: NDArray[np.int64]
) -> NDArray[np.int64]:
    """For each concept, how many of its crosses no other concept of the family owns."""
    alone, marks = np.zeros(len(intents), np.int64), np.full(intents.width, -1)
    free = (owners != _SEVERAL) & (frequencies(intents) > 0)[context.rows.members]
    for part, indices, extents in sweep(context, intents, supports, lambda: free):
        batch = flat(part.rows), part.crosses, indices, flat(extents), flat(intents)
        _visit(*batch, flat(family), marks, owners, alone, False)
    return alone


@kernel
def _visit(
    part: Flat,
    crosses: NDArray[np.int64],
    indices: NDArray[np.int64],
    extent_sets: Flat,
    intent_sets: Flat,
    family: Flat,
    marks: NDArray[np.int64],
    owners: NDArray[np.int64],
    alone: NDArray[np.int64],
    claim: bool,
) -> None:
    """Claim each concept's crosses for it, or else count those that no other has claimed."""
    rows, extents, intents = pointers(part), pointers(extent_sets), pointers(intent_sets)
    cross, mark, owner = pointer(crosses), pointer(marks), pointer(owners)
    for n, i in enumerate(indices):
        for k in range(intents.offsets[i], intents.offsets[i + 1]):
            mark[intents.members[k]] = i
        for e in range(extents.offsets[n], extents.offsets[n + 1]):
            g = extents.members[e]
            for k in range(rows.offsets[g], rows.offsets[g + 1]):
                if mark[rows.members[k]] != i or owner[cross[k]] == _SEVERAL:
                    continue
                other, size = owner[cross[k]], intents.offsets[i + 1] - intents.offsets[i]
                free = other == NOBODY or _is_marked(family, other, mark, i, size)
                if claim:
                    owner[cross[k]] = i if free else _SEVERAL
                else:
                    alone[i] += free


@inline
def _is_marked(sets: Flat, index: int, marks: NDArray[np.int64], stamp: int, size: int) -> bool:
    """Whether a set is the one of this size whose members bear the stamp."""
    k, end = sets.offsets[index], sets.offsets[index + 1]
    if end - k != size:
        return False
    while k < end and marks[sets.members[k]] == stamp:
        k += 1
    return bool(k == end)

"""How much of the context a concept covers, and how much of that it covers alone.

This is definition 2 of de Fréin, "Formal Concept Analysis Approximations via Atomic Priming".
"""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from fcakit.core.bits import pointer, pointers
from fcakit.core.concepts import Concept, Concepts
from fcakit.core.context import Context
from fcakit.core.derivation import frequencies
from fcakit.core.errors import InputError
from fcakit.core.frames import Backend
from fcakit.core.jit import inline, kernel
from fcakit.core.lectic import lectic_sort
from fcakit.core.sets import Indices, Sets, joined
from fcakit.factors.families import Family, Lines, Mask, family_of, lines, sweep

_NOBODY, _SEVERAL = -1, -2  # any other owner of a cross is the one concept that covers it


@dataclass(frozen=True, eq=False)
class Disjointness:
    """Each measure is an array with an entry for each concept, or else one number."""

    concepts: Concepts
    """The targets."""
    cells: Any
    """The number of crosses that a target covers."""
    shared: Any
    """How many of those an interfering concept covers too."""

    @property
    def tdr(self) -> Any:
        """Target to data ratio: the share of all crosses that a target covers."""
        return self.cells / max(1, self.concepts.context.crosses)

    @property
    def tir(self) -> Any:
        """Target to interferer ratio: ``cells / shared``. It is NaN for a target without cells."""
        with np.errstate(divide="ignore", invalid="ignore"):
            ratio = np.divide(self.cells, self.shared)
        return ratio if ratio.ndim else float(ratio)

    @property
    def cd(self) -> Any:
        """Closure disjointness: the share of all crosses that a target covers alone."""
        return (self.cells - self.shared) / max(1, self.concepts.context.crosses)

    def ranked(self, by: Literal["cd", "tdr", "tir"] = "cd") -> "Disjointness":
        """The same, from the highest value down. Of two equals, the larger concept is first."""
        if by not in ("cd", "tdr", "tir"):
            raise InputError(f"by must be 'cd', 'tdr' or 'tir', not {by!r}")
        if np.ndim(self.cells) == 0:
            return self
        order = np.lexsort((-self.cells, -getattr(self, by)))
        return Disjointness(self.concepts[order], self.cells[order], self.shared[order])

    def to_frame(self, backend: Backend = "pandas") -> Any:
        """The frame of the concepts, with the columns ``tdr``, ``tir`` and ``cd`` added."""
        import narwhals

        frame = narwhals.from_native(self.concepts.to_frame(backend))
        for name in "tdr", "tir", "cd":
            values = np.full(len(frame), getattr(self, name))
            frame = frame.with_columns(narwhals.new_series(name, values, backend=backend))
        return frame.to_native()

    def __repr__(self) -> str:
        shown = (np.array2string(np.array(v), precision=3) for v in (self.tdr, self.tir, self.cd))
        return "Disjointness(tdr={}, tir={}, cd={})".format(*shown)


def disjointness(
    context: Context, concepts: Family, among: Family | None = None, *, together: bool = False
) -> Disjointness:
    """TDR, TIR and closure disjointness of one concept, or of each of many.

    :param among: the family that interferes; by default, ``concepts``. No concept interferes
        with itself, however often it is listed.
    :param together: measure the union of ``concepts`` as one target, against the rest of ``among``.
    """
    targets = family_of(context, concepts)
    family = targets if among is None or among is concepts else family_of(context, among)
    intents = targets.intent_sets()
    others = intents if family is targets else family.intent_sets()
    reached = (frequencies(intents) > 0)[context.rows.members]
    if together:
        covered = _owners(context, intents, targets.supports, reached) != _NOBODY
        places = lectic_sort(joined([intents, others], intents.width))[1]
        rest = np.flatnonzero(~np.isin(places[len(intents) :], places[: len(intents)]))
        met = _owners(context, others.take(rest), family.supports[rest], covered) != _NOBODY
        return Disjointness(targets, int(covered.sum()), int(np.sum(covered & met)))
    owners = _owners(context, others, family.supports, reached)
    alone = np.zeros(len(targets), np.int64)
    free = reached & (owners != _SEVERAL)
    marks = np.full(intents.width, -1)
    for part, indices, extents in sweep(context, intents, targets.supports, lambda: free):
        batch = lines(part.rows), part.crosses, indices, lines(extents), lines(intents)
        _visit(*batch, lines(others), marks, owners, alone, False)
    cells = targets.supports * targets.intent_sizes
    if isinstance(concepts, Concept):
        return Disjointness(targets, int(cells[0]), int(cells[0] - alone[0]))
    return Disjointness(targets, cells, cells - alone)


def _owners(context: Context, intents: Sets, supports: Indices, wanted: Mask) -> NDArray[np.int64]:
    """Who covers each cross. Only the entries that are wanted can be relied on."""
    owners, marks = np.full(context.crosses, _NOBODY), np.full(intents.width, -1)
    wanted = wanted & (frequencies(intents) > 0)[context.rows.members]
    batches = sweep(context, intents, supports, lambda: wanted & (owners != _SEVERAL))
    for part, indices, extents in batches:
        batch = lines(part.rows), part.crosses, indices, lines(extents), lines(intents)
        _visit(*batch, lines(intents), marks, owners, owners[:0], True)
    return owners


@kernel
def _visit(
    part: Lines,
    crosses: NDArray[np.int64],
    indices: NDArray[np.int64],
    extent_lines: Lines,
    intent_lines: Lines,
    family: Lines,
    marks: NDArray[np.int64],
    owners: NDArray[np.int64],
    alone: NDArray[np.int64],
    claim: bool,
) -> None:
    """Claim each concept's crosses for it, or else count those that no other has claimed."""
    rows, extents, intents = pointers(part), pointers(extent_lines), pointers(intent_lines)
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
                free = other == _NOBODY or _is_marked(family, other, mark, i, size)
                if claim:
                    owner[cross[k]] = i if free else _SEVERAL
                else:
                    alone[i] += free


@inline
def _is_marked(sets: Lines, index: int, marks: NDArray[np.int64], stamp: int, size: int) -> bool:
    """Whether a set is the one of this size whose members bear the stamp."""
    k, end = sets.offsets[index], sets.offsets[index + 1]
    if end - k != size:
        return False
    while k < end and marks[sets.members[k]] == stamp:
        k += 1
    return bool(k == end)

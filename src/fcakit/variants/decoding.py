"""What fuzzy and interval contexts share: their concepts are those of one crisp context."""

import os
from abc import abstractmethod
from collections.abc import Callable, Generator
from dataclasses import dataclass, replace
from typing import Any, Self, TypeVar

import numpy as np

from fcakit.compiled.bits import pointer
from fcakit.compiled.jit import kernel
from fcakit.compiled.types import Flags, Int32s, Int64s
from fcakit.core.concepts import Concepts
from fcakit.core.context import Context
from fcakit.core.errors import InputError
from fcakit.core.results import Record
from fcakit.core.sets import Sets
from fcakit.formats.api import read_table
from fcakit.mining.encoded import Decoded, Decoding, Encoded, Job
from fcakit.mining.guard import Cost
from fcakit.mining.memory import require_memory
from fcakit.mining.run import Run
from fcakit.mining.screenful import Total
from fcakit.tables.table import Table, table_of

T = TypeVar("T")

_CELL_BYTES = 16  # of an encoding: its dense table, its rows and columns, and the engine's copy


class Recoded(Decoded[Record, Any]):
    """The concepts of an encoding, which are decoded when they are looked at."""

    _noun = "concept"

    def __init__(self, context: Any, crisp: Concepts) -> None:
        self.context, self._crisp = context, crisp

    def __len__(self) -> int:
        return len(self._crisp)

    def _take(self, indices: Int64s) -> Self:
        return type(self)(self.context, self._crisp._take(indices))

    def _sizes(self, extents: bool) -> Int64s:
        return self._crisp._sizes(extents)

    def _most_support(self) -> int:
        return int(self.context.shape[0])


class OneEncoding(Encoded[Decoding]):
    """A context whose concepts correspond one to one to those of `_crisp`."""

    _crisp: Context

    @abstractmethod
    def _decoded(self, crisp: Concepts) -> Decoding: ...

    def _none(self) -> Decoding:
        nothing = Sets.from_lists([], self._crisp.shape[1])
        return self._decoded(Concepts._from_intents(self._crisp, nothing, nothing.sizes))


@dataclass(frozen=True)
class DecodingJob(Job[Any]):
    """A run on an encoding. ``keep`` picks the concepts that are wanted, if the run finds more."""

    run: Run
    decode: Callable[[Concepts], Any]
    keep: Callable[[Concepts], Flags] | None = None

    def count(self) -> int:
        if not self.keep:
            return self.run.count()
        return sum(self.run.batches(lambda b: len(self.kept(b)), True, self.run.guard(Cost())))

    def concepts(self) -> Any:
        guard = self.run.guard(Cost(advice="fcakit.stream needs little memory."))
        return self.decode(self.kept(self.run.concepts(guard)))

    def batches(
        self, finish: Callable[[Any], T], extents: bool = False
    ) -> Generator[T, None, None]:
        return self.run.batches(lambda batch: finish(self.decode(self.kept(batch))), extents)

    def total(self, exact: bool) -> Total:
        crisp = self.run.total(exact)

        def count() -> int | float:
            return self.count() if isinstance(found := crisp.count(), int) else found

        return replace(crisp, count=count) if self.keep else crisp

    def kept(self, crisp: Concepts) -> Concepts:
        if not self.keep or not len(crisp):
            return crisp
        return crisp[np.concatenate(list(map(self.keep, crisp._batches(extents=True))))]


def table_in(given: Any) -> Table:
    """A table, or the one in a file."""
    if isinstance(given, Context | Encoded):
        raise InputError(f"expected a table or a file, not a {type(given).__name__}")
    return read_table(given) if isinstance(given, str | os.PathLike) else table_of(given)


def require_room(objects: int, attributes: int, advice: str) -> None:
    subject = f"the crisp form of this table, with {objects:,} × {attributes:,} cells,"
    require_memory(objects * attributes * _CELL_BYTES, subject, advice)


def strongest(sets: Sets, chains: Int32s) -> Sets:
    """Each set with only its last member of each chain.

    :param chains: a number for each possible member. Those of a chain are consecutive, and each
        implies the ones before it.
    """
    offsets = np.zeros(len(sets) + 1, np.int64)
    members = np.empty(len(sets.members), np.int32)
    _last_of_runs(sets.offsets, sets.members, chains, offsets, members)
    return Sets(offsets, members[: offsets[-1]].copy(), sets.width)


@kernel
def _last_of_runs(
    offsets: Int64s, members: Int32s, chains: Int32s, new_offsets: Int64s, new_members: Int32s
) -> None:
    member, chain, out, end = pointer(members), pointer(chains), pointer(new_members), 0
    for i in range(len(offsets) - 1):
        previous = -1
        for k in range(offsets[i], offsets[i + 1]):
            end += chain[member[k]] != previous
            out[end - 1], previous = member[k], chain[member[k]]
        new_offsets[i + 1] = end

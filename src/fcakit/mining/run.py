"""One run of mining: the method, the threads, and the progress that users see."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from math import ceil
from numbers import Integral, Real
from typing import Any, Literal, TypeVar, get_args

import numpy as np

from fcakit.core.blocks import Block, in_lectic_order
from fcakit.core.concepts import Concepts
from fcakit.core.context import Context
from fcakit.core.errors import InputError
from fcakit.core.lectic import BEGINNING, END, Position, Range, precedes
from fcakit.core.parallel import thread_count
from fcakit.core.sets import Sets, joined
from fcakit.mining.memory import MemoryGuard
from fcakit.mining.progress import Progress
from fcakit.mining.rrfca.priming import Priming
from fcakit.mining.search import COUNT_ONLY, Miner, OrderChoice, Output, Search
from fcakit.mining.threads import Crew, Piece

T = TypeVar("T")

Method = Literal["auto", "rrfca", "boxes", "nextclosure"]
Attributes = Iterable[object] | str


@dataclass(frozen=True)
class Run:
    search: Search
    span: Range
    method: Method
    jobs: int
    progress: Progress
    cuts: Sequence[Position] = ()
    """Where its first ranges meet, in lectic order."""

    @classmethod
    def plan(
        cls,
        context: Context,
        min_support: int = 0,
        jobs: int | None = None,
        method: Method = "auto",
        min_frequency: float = 0.0,
        order: OrderChoice = "auto",
        start: Attributes | None = None,
        stop: Attributes | None = None,
        progress: bool | None = None,
        **priming: Any,
    ) -> "Run":
        """Check users' arguments, and choose the order."""
        require_context(context)
        if method not in get_args(Method):
            raise InputError(f"method must be one of {get_args(Method)}, not {method!r}")
        if method == "boxes" and (start, stop) != (None, None):
            raise InputError("boxes are not lectic ranges, so start and stop need another method")
        parameters = Priming(**priming)
        if priming and method != "rrfca":
            raise InputError(f"{next(iter(priming))} goes only with the method 'rrfca'")
        search = Search.plan(context, least_support(context, min_support, min_frequency), order)
        span = Range(
            BEGINNING if start is None else _position(search, start),
            END if stop is None else _position(search, stop),
        )
        jobs, cuts = thread_count(jobs), []
        if method == "rrfca":
            from fcakit.mining.rrfca.partition import Partition

            partition = Partition(search, parameters, jobs)
            partition.report()
            cuts = partition.starts[1:]
        return cls(search, span, method, jobs, Progress(search, span, progress), cuts)

    @property
    def ranges(self) -> list[Range]:
        start, stop = self.span
        inner = (cut for cut in self.cuts if precedes(start, cut) and precedes(cut, stop))
        return [Range(*ends) for ends in pairwise([start, *inner, stop])]

    def pieces(
        self, output: Output, finish: Callable[[Block], T], streaming: bool = False
    ) -> Generator[Piece[T], None, None]:
        """All concepts of the run, piece by piece. Only boxes do not come in lectic order."""
        search, (start, stop) = self.search, self.span
        if precedes(start, stop) and len(search.rows) >= search.min_weight:
            miners, ranges, width = self._work(output)
            crew = Crew(miners, finish, ranges, width, self.jobs, streaming)
            with closing(crew.pieces()) as pieces, closing(self.progress):
                for piece in pieces:
                    self.progress.update(crew.found, None if self.method == "boxes" else piece)
                    if piece:
                        yield piece
        if stop == END and (block := search.empty_extent()):
            yield Piece(1, finish(block) if output.length else None, END)

    def count(self) -> int:
        return sum(piece.found for piece in self.pieces(COUNT_ONLY, lambda block: block))

    def keep(self, max_memory: int | None = None, overhead: int = 0) -> Concepts:
        """All concepts, if they fit with the ``overhead`` bytes that the caller needs for each."""
        sorting = self.method == "boxes"
        guard = MemoryGuard(self.progress, max_memory)
        blocks: list[Block] = []
        mined: deque[Block] = deque()  # a block takes memory while it waits for its turn, too

        def note(block: Block) -> Block:
            mined.append(block)
            return block

        with closing(self.pieces(Output(members=1 << 22), note)) as pieces:
            for piece in pieces:
                blocks += [] if piece.content is None else [piece.content]
                while mined:
                    found, size = mined[0].length, mined.popleft().nbytes
                    guard.add(found, size * (4 if sorting else 1) + found * overhead)
        if sorting and blocks:
            width = self.search.rows.width
            sets = joined([Sets(block.offsets, block.added, width) for block in blocks], width)
            blocks, _ = in_lectic_order(sets, np.concatenate([block.weights for block in blocks]))
        return Concepts(self.search.context, self.search.order, blocks)

    def batches(
        self, finish: Callable[[Concepts], T], extents: bool = False
    ) -> Generator[T, None, None]:
        """Stream batches whose intents, and extents if asked for, take little memory."""
        if self.method == "boxes":  # except these, which must all be there to be sorted
            yield from map(finish, self.keep().batches(extents))
            return
        context, order = self.search.context, self.search.order
        output = Output(both_sides=extents or self.search.transposed)
        pieces = self.pieces(
            output, lambda b: finish(Concepts(context, order, [b])), streaming=True
        )
        with closing(pieces):
            yield from (piece.content for piece in pieces if piece.content is not None)

    def _work(self, output: Output) -> tuple[Callable[[], Miner], list[Range], int]:
        """A way to make miners, their first ranges, and the number of ranks in those."""
        search, width = self.search, self.search.rows.width
        if self.method == "boxes":
            from fcakit.mining.boxing.miner import Decomposition

            boxes = Decomposition(search)
            return boxes.miners(output), [boxes.everything], boxes.width
        if self.method == "nextclosure":
            from fcakit.mining.nextclosure import NextClosure

            return NextClosure.prepare(search, output), self.ranges, width
        from fcakit.mining.engine.miner import Engine

        return Engine.prepare(search, output), self.ranges, width


def require_context(context: object) -> None:
    if not isinstance(context, Context):
        raise InputError(
            f"expected a Context, not {type(context).__name__}; make one with fcakit.Context "
            "from a Boolean table, fcakit.scale from any other, or fcakit.read from a file"
        )


def least_support(context: Context, min_support: int, min_frequency: float) -> int:
    """The number of objects that meets both thresholds."""
    if isinstance(min_support, bool) or not isinstance(min_support, Integral) or min_support < 0:
        raise InputError(
            f"min_support is a whole number of objects, not {min_support!r}; "
            "for a fraction of the objects, use min_frequency"
        )
    if not isinstance(min_frequency, Real) or not 0 <= min_frequency <= 1:
        raise InputError(
            f"min_frequency is a fraction from 0 to 1, not {min_frequency!r}; "
            "for a number of objects, use min_support"
        )
    # 7% of 100 objects is 7, although 0.07 * 100 is a little more in floating point.
    fraction = Fraction(float(min_frequency)).limit_denominator(10**12)
    objects = context.shape[0]
    return min(max(int(min_support), ceil(fraction * objects)), objects + 1)


def _position(search: Search, attributes: Attributes) -> Position:
    context = search.context
    members = context.attribute_labels.locate(attributes).tolist()
    if search.transposed:
        members = context.extents(Sets.from_lists([members], context.shape[1]))[0].tolist()
    return search.order.position(members)

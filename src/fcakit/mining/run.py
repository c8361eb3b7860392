"""One run of mining: the method, the threads, and the progress that users see."""

from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from dataclasses import dataclass
from fractions import Fraction
from math import ceil
from numbers import Integral, Real
from typing import Literal, TypeVar

from fcakit.core.blocks import Block
from fcakit.core.concepts import Concepts
from fcakit.core.context import Context
from fcakit.core.errors import InputError
from fcakit.core.lectic import BEGINNING, END, Position, Range, precedes
from fcakit.core.parallel import thread_count
from fcakit.core.sets import Sets
from fcakit.mining.progress import Progress
from fcakit.mining.search import COUNT_ONLY, Miner, OrderChoice, Output, Search
from fcakit.mining.threads import Crew, Piece

T = TypeVar("T")

Method = Literal["auto", "nextclosure"]
Attributes = Iterable[object] | str


@dataclass(frozen=True)
class Run:
    search: Search
    span: Range
    method: Method
    jobs: int
    progress: Progress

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
    ) -> "Run":
        """Check users' arguments, and choose the order."""
        if not isinstance(context, Context):
            raise InputError(
                f"expected a Context, not {type(context).__name__}; make one with fcakit.Context "
                "from a Boolean table, fcakit.scale from any other, or fcakit.read from a file"
            )
        if method not in ("auto", "nextclosure"):
            raise InputError(f"method must be 'auto' or 'nextclosure', not {method!r}")
        search = Search.plan(context, least_support(context, min_support, min_frequency), order)
        span = Range(
            BEGINNING if start is None else _position(search, start),
            END if stop is None else _position(search, stop),
        )
        return cls(search, span, method, thread_count(jobs), Progress(search, span, progress))

    def pieces(
        self, output: Output, finish: Callable[[Block], T], streaming: bool = False
    ) -> Generator[Piece[T], None, None]:
        """All concepts of the run, piece by piece in lectic order."""
        search, (start, stop) = self.search, self.span
        if precedes(start, stop) and len(search.rows) >= search.min_weight:
            miners = self._miners(output)
            crew = Crew(miners, finish, [self.span], search.rows.width, self.jobs, streaming)
            with closing(crew.pieces()) as pieces, closing(self.progress):
                for piece in pieces:
                    self.progress.update(crew.found, piece)
                    if piece:
                        yield piece
        if stop == END and (block := search.empty_extent()):
            yield Piece(1, finish(block) if output.length else None, END)

    def count(self) -> int:
        return sum(piece.found for piece in self.pieces(COUNT_ONLY, lambda block: block))

    def batches(
        self, finish: Callable[[Concepts], T], extents: bool = False
    ) -> Generator[T, None, None]:
        """Stream batches whose intents, and extents if asked for, take little memory."""
        context, order = self.search.context, self.search.order
        output = Output(both_sides=extents or self.search.transposed)
        pieces = self.pieces(
            output, lambda b: finish(Concepts(context, order, [b])), streaming=True
        )
        with closing(pieces):
            yield from (piece.content for piece in pieces if piece.content is not None)

    def _miners(self, output: Output) -> Callable[[], Miner]:
        if self.method == "nextclosure":
            from fcakit.mining.nextclosure import NextClosure

            return NextClosure.prepare(self.search, output)
        from fcakit.mining.engine.miner import Engine

        return Engine.prepare(self.search, output)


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

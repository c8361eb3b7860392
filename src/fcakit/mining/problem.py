"""What to mine, and in which order."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Generic, Literal, NamedTuple, Protocol, TypeVar

import numpy as np

from fcakit.compiled.types import Int64s
from fcakit.core.blocks import Block
from fcakit.core.context import Context
from fcakit.core.derivation import frequencies
from fcakit.core.errors import InputError
from fcakit.core.lectic import Order, Position, Range
from fcakit.core.orientation import Orientation
from fcakit.core.sets import Sets

C_co = TypeVar("C_co", covariant=True)

OrderChoice = Literal["auto", "given"] | Order | Iterable[object]


@dataclass(frozen=True)
class Problem:
    """The concepts of a context that have a minimum support, as closed sets of one side."""

    context: Context
    min_support: int
    order: Order
    rows: Sets
    """The sets whose intersections are mined: the context's rows, or its columns."""
    frequencies: Int64s
    """For each element of the order's side, the number of ``rows`` that hold it."""
    min_weight: int
    """In how many rows a mined set lies at least. The set in none is `empty_extent`."""
    min_size: int
    weights: Int64s | None = None
    """For the engine, if not 1 for every row."""

    @classmethod
    def plan(cls, context: Context, min_support: int = 0, order: OrderChoice = "auto") -> "Problem":
        supports = frequencies(context._rows)
        if isinstance(order, Iterable) and not isinstance(order, str):
            order = Order("attributes", context._attribute_labels.permutation(order))
        elif order == "auto":
            order = _fastest_order(context, supports, min_support)
        elif order == "given":
            order = Order("attributes", np.arange(len(supports), dtype=np.int32))
        elif not isinstance(order, Order):
            raise InputError(
                f"order must be 'auto', 'given', a list or a result's order, not {order!r}"
            )
        orientation = Orientation(context, order)
        counts = orientation.pick(supports, context._rows.sizes)
        if len(order.sequence) != len(counts):
            raise InputError(f"the order does not list each of the context's {order.side} once")
        min_size, min_weight = orientation.arranged(0, min_support)
        rows = orientation.rows
        return cls(context, min_support, order, rows, counts, max(1, min_weight), min_size)

    @property
    def orientation(self) -> Orientation:
        return Orientation(self.context, self.order)

    @property
    def height(self) -> int:
        """The number of rows."""
        return len(self.rows)

    @property
    def has_rows(self) -> bool:
        """Whether a miner can find anything."""
        return self.height >= self.min_weight

    @property
    def most_concepts(self) -> float:
        """A bound that costs nothing: each concept has its own set of rows, and of elements."""
        frequent = np.count_nonzero(self.frequencies >= self.min_weight)
        return 2.0 ** min(self.height, int(frequent), 900) + 1

    def empty_extent(self) -> Block | None:
        """The set of all elements, if it is in no row and still asked for. It comes last."""
        rows = self.rows
        support = self.orientation.pick(0, rows.width)
        if support < self.min_support or np.any(rows.sizes == rows.width):
            return None
        return Block.whole(Sets.from_lists([range(rows.width)], rows.width), np.zeros(1, np.int32))


def _fastest_order(context: Context, supports: Int64s, min_support: int) -> Order:
    """The rarest elements first, on the side where fewer pairs of them occur together."""
    sizes = context._rows.sizes
    if faster_transposed(supports, float(np.square(sizes, dtype=float).sum()), min_support):
        return Order("objects", np.argsort(sizes, kind="stable").astype(np.int32))
    return rarest_first(supports)


def faster_transposed(supports: Int64s, squared_sizes: float, min_support: int) -> bool:
    """``squared_sizes`` is the sum over the rows."""
    frequent = supports[supports >= min_support].astype(float)
    surviving = frequent.sum() / max(1, supports.sum())
    attribute_pairs, object_pairs = squared_sizes * surviving**2, np.square(frequent).sum()
    # Transposed, a support prunes nothing, so only a trifling one allows it.
    return bool(min_support <= 2 and 2 * object_pairs < attribute_pairs)


def rarest_first(supports: Int64s) -> Order:
    return Order("attributes", np.argsort(supports, kind="stable").astype(np.int32))


class Step(NamedTuple, Generic[C_co]):
    """The outcome of one bounded piece of work on a range."""

    found: int
    content: C_co | None
    rest: Position | None
    """Where to go on from, unless the range is finished."""


class Output(NamedTuple):
    """How large a block may grow."""

    length: int = 1 << 15
    members: int = 1 << 19
    """A limit on the total size of its sets, once they are written out."""
    both_sides: bool = False
    """Whether the concepts' other sides count towards that."""

    def buffer(self, width: int) -> Block:
        return Block.buffer(self.length, self.members + width + 16)


COUNT_ONLY = Output(length=0, members=0)


class Miner(Protocol[C_co]):
    """One thread's means of mining ranges. It leaves out the problem's `empty_extent`."""

    def run(self, span: Range, budget: int) -> Step[C_co]:
        """Mine from the start of a range, for about as long as ``budget`` concepts take."""

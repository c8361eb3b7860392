"""A run over rows in partitions. It plans from their totals, and estimates from a sample."""

import logging
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial, reduce
from hashlib import sha256
from math import ceil
from operator import methodcaller
from typing import Any

import numpy as np

from fcakit.compiled.bitmatrix import words_for
from fcakit.compiled.types import Int64s, Words
from fcakit.core.blocks import Block
from fcakit.core.constructions.rowless import RowlessContext
from fcakit.core.context import Context
from fcakit.core.errors import InputError
from fcakit.core.lectic import Order
from fcakit.core.sets import MAX_SIDE, Sets, joined
from fcakit.core.support.parallel import in_order
from fcakit.mining.methods import Work
from fcakit.mining.options import Options
from fcakit.mining.partitioned.counting import QueryBatch, local_closures, local_supports
from fcakit.mining.partitioned.encoding import Agreement, agree
from fcakit.mining.partitioned.files import Encoding, PartitionFile
from fcakit.mining.partitioned.holders import Holders, Holding
from fcakit.mining.partitioned.search import BatchMiner
from fcakit.mining.problem import Output, Problem, faster_transposed, rarest_first
from fcakit.mining.run import Run

_SAMPLE = 20_000  # rows
_GATHERED = 1 << 22  # crosses
# A batch intersects about this many words in all, which dwarfs its messages.
_BATCH_WORDS, _LEAST_ASKED, _MOST_ASKED = 4e9, 1000, 200_000


@dataclass(frozen=True)
class PartitionedProblem(Problem):
    """Its ``rows`` are none, and only tell the width."""

    longest: int = 0
    """The size of the longest row."""

    @property
    def height(self) -> int:
        return self.context.shape[0]

    def empty_extent(self) -> Block | None:
        in_a_row = self.height and self.longest == self.rows.width
        return None if in_a_row else super().empty_extent()


@dataclass(frozen=True, kw_only=True)
class PartitionedRun(Run):
    sample: Context
    """Some of the rows."""
    holders: Holders
    remedy: str = "A higher --min-support (min_support) leaves fewer."

    @cached_property
    def estimated(self) -> Problem:
        share = self.sample.shape[0] / max(1, self.problem.height)
        return Problem.plan(self.sample, ceil(share * self.problem.min_support), self.problem.order)

    def quick_count(self) -> int:
        return 0

    def evenly_cut(self, counting: bool = False) -> Run:
        return self

    def reordered(self, order: Order) -> Run:
        return replace(self, problem=replace(self.problem, order=order))

    def close(self) -> None:
        self.holders.close()


def run_over(holders: Holders, options: Options) -> Run:
    """Have the files read and kept, and plan as for the joined context."""
    encoding, attributes, objects = agreement = agree(holders, options.reading)
    if objects > MAX_SIDE:
        raise InputError(f"the files have {objects:,} rows, and the limit is {MAX_SIDE:,}")
    holders.settle(encoding)
    load = methodcaller("load", encoding, _SAMPLE / max(1, objects))
    totals = list(holders.each("Reading", lambda _: load))
    for path, own in zip(holders.paths, totals, strict=True):
        for message in own.warnings:
            warnings.warn(f"{path}, {message}", stacklevel=2)
    supports, checksums = sum(own.frequencies for own in totals), [own.checksum for own in totals]
    assert isinstance(supports, np.ndarray)
    digest = sha256(repr((attributes.names, supports.tolist(), checksums)).encode()).hexdigest()
    context = RowlessContext(objects, attributes, int(supports.sum()), digest)
    support = options.support_among(objects)
    squares, order = sum(own.squared_sizes for own in totals), options.order
    wide = order == "auto" and faster_transposed(supports, squares, support)
    if wide or (isinstance(order, Order) and order.side == "objects"):
        return _gathered(holders, agreement, context, options)
    sample = Context(joined([own.sample for own in totals], encoding.width), None, attributes)
    order = rarest_first(supports) if order == "auto" else Problem.plan(sample, 0, order).order
    no_rows, longest = Sets.from_lists([], encoding.width), max(own.longest for own in totals)
    problem = PartitionedProblem(
        context, support, order, no_rows, supports, max(1, support), min_size=0, longest=longest
    )
    method = replace(options.method, prepare=partial(_prepare, holders, checksums))
    options = replace(options, method=method, jobs=1, client=None)  # one search, in this process
    span = Run.span_of(problem, options)
    return PartitionedRun(problem, span, options, sample=sample, holders=holders)


def _gathered(holders: Holders, agreement: Agreement, context: Context, options: Options) -> Run:
    """An order of objects compares extents, which no one can do without all the rows."""
    if context.crosses > _GATHERED:
        raise InputError(
            "rows in partitions cannot be mined in an order of objects, which is how a context "
            "so wide is mined; give --order given, or a minimum support of 3 or more"
        )
    logging.getLogger("fcakit").info(
        "The order compares objects, so the rows are brought together."
    )
    fetch = partial(_contexts, agreement.encoding)
    first, *others = (part for own in holders.each("Reading", lambda _: fetch) for part in own)
    holders.close()
    rows, objects, _ = first.subposition(*others)._parts
    return Run.of(Context(rows, objects, agreement.attributes), options)


def _contexts(encoding: Encoding, file: PartitionFile) -> list[Context]:
    with warnings.catch_warnings(action="ignore"):  # loading has given them
        return list(file.contexts(encoding))


def _prepare(holders: Holders, checksums: list[Any], problem: Problem, output: Output) -> Work:
    sequence, shape = problem.order.sequence, problem.context.shape
    ranks = np.flatnonzero(problem.frequencies[sequence] >= problem.min_weight)
    rows = _Rows(holders, sequence[ranks[::-1]].astype(np.int64), checksums)
    most = int(np.clip(_BATCH_WORDS / max(1, words_for(shape[0])), _LEAST_ASKED, _MOST_ASKED))
    facts = ranks.tolist(), problem.frequencies[sequence[ranks]].tolist(), shape
    return Work(lambda: BatchMiner(rows, *facts, problem.min_weight, output, most), shape[1])


@dataclass(frozen=True)
class _Rows:
    holders: Holders
    chosen: Int64s
    checksums: list[Any]

    def supports(self, batch: QueryBatch) -> Int64s:
        return self._combined(local_supports, np.add, batch)

    def closures(self, batch: QueryBatch) -> Words:
        return self._combined(local_closures, np.bitwise_and, batch)

    def _combined(self, local: Callable[..., Int64s], combine: Any, batch: QueryBatch) -> Int64s:
        ask = partial(local, batch=batch)
        work = partial(_answer, ask, combine, self.chosen, self.checksums)
        return reduce(combine, self.holders.shares(work))


def _answer(
    ask: Callable[..., Int64s],
    combine: Any,
    chosen: Int64s,
    checksums: list[Any],
    holding: Holding,
    numbers: list[int],
) -> Int64s:
    own = (holding.files[k].columns(holding.encoding, chosen, checksums[k]) for k in numbers)
    pieces = [piece for file in own for piece in file]
    return reduce(combine, in_order(ask, pieces, min(len(pieces), holding.jobs)))

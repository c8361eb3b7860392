"""One run of mining: the method, the threads, and the progress that users see."""

from collections import deque
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property
from threading import Event
from typing import Any, TypeVar

import numpy as np

from fcakit.core.blocks import Block, in_lectic_order
from fcakit.core.concepts import Concepts
from fcakit.core.constructions.base import require_context
from fcakit.core.context import Context
from fcakit.core.lectic import BEGINNING, END, Order, Position, Range, precedes
from fcakit.core.sets import Sets, joined, offsets_of
from fcakit.core.support.parallel import thread_count
from fcakit.mining.estimate import Estimator, even_cuts, quick_count, subcontext_estimate
from fcakit.mining.guard import Cost, Guard
from fcakit.mining.options import Options
from fcakit.mining.problem import COUNT_ONLY, Output, Problem
from fcakit.mining.progress import MiningBar
from fcakit.mining.rrfca.partition import Partition
from fcakit.mining.schedule.cuts import split
from fcakit.mining.schedule.tasks import RangeTask
from fcakit.mining.schedule.threads import Piece, RangePool
from fcakit.mining.screenful import Total

C = TypeVar("C")
T = TypeVar("T")

# On a cluster, a step is long enough to dwarf its messages, and its result fits in one.
_REMOTE_SECONDS, _REMOTE_CONCEPTS, _REMOTE_STREAMED = 1.0, 1 << 21, 1 << 17
_TINY = 1 << 14  # crosses, and concepts
_FEW_PROBES, _PROBES, _MANY = 8, 32, 1e7  # so many concepts are worth the better estimate
_KEPT = Cost(advice="fcakit.stream and fcakit.write_store need little memory.")


@dataclass(frozen=True)
class Run:
    """A range of a problem, and the options to mine it with."""

    problem: Problem
    span: Range
    options: Options
    cuts: Sequence[Position] = ()
    """Where its first ranges meet, in lectic order."""
    partition: Partition | None = None
    """RRFCA's leads."""
    remedy: str = ""
    """What a refusal advises, where it cannot work out a minimum support from the problem."""

    @classmethod
    def of(cls, context: Context, options: Options, remedy: str = "") -> "Run":
        """Choose the order, and the leads if the method has any."""
        require_context(context)
        problem = Problem.plan(context, options.support_among(context.shape[0]), options.order)
        run = cls(problem, cls.span_of(problem, options), options, remedy=remedy)
        if not options.method.primed:
            return run
        partition = Partition(problem, options.priming, run.jobs, options.progress)
        partition.report()
        return replace(run, cuts=partition.starts[1:], partition=partition)

    @staticmethod
    def span_of(problem: Problem, options: Options) -> Range:
        locate = problem.context._attribute_labels.one_set
        start, stop = (
            default if names is None else problem.orientation.position(locate(names))
            for names, default in ((options.start, BEGINNING), (options.stop, END))
        )
        return Range(start, stop)

    @property
    def jobs(self) -> int:
        """Finding out how many cores there are takes longer than a tiny job."""
        problem = self.problem
        tiny = problem.context.crosses <= _TINY and problem.most_concepts <= _TINY
        return 1 if tiny and self.options.jobs is None else thread_count(self.options.jobs)

    @property
    def ranges(self) -> list[Range]:
        return split([self.span], self.cuts)

    def estimate(self, probes: int) -> float:
        """About how many concepts there are. The error shrinks with the root of ``probes``."""
        self._estimator.refine(probes)
        return max(self._least, self._estimator.count(*self.span))

    @property
    def estimated(self) -> Problem:
        """The problem that estimates are taken from."""
        return self.problem

    def quick_count(self) -> int:
        """The number of concepts, or 0 if counting them would take long."""
        return quick_count(self.problem, self.span)

    def total(self, exact: bool) -> Total:
        """For a listing. With ``exact`` the concepts are counted, if that is quick."""

        def count() -> int | float:
            rough = self.estimate(_FEW_PROBES)
            return (exact and self.quick_count()) or (
                self.estimate(_PROBES) if exact or rough > _MANY else rough
            )

        return Total("concepts", self.problem.most_concepts, count)

    def reordered(self, order: Order) -> "Run":
        problem = Problem.plan(self.problem.context, self.problem.min_support, order)
        return replace(self, problem=problem)

    def close(self) -> None:
        """Release what other processes hold for this run, which only partitions need."""

    def guard(self, cost: Cost, ranges: Sequence[Range] = ()) -> Guard:
        """A guard to give to the methods below, for a job with this cost for each concept."""
        cost = replace(cost, suggest=lambda: self.remedy) if self.remedy else cost
        return Guard(self.estimated, cost, self.options, ranges or [self.span])

    def evenly_cut(self, counting: bool = False) -> "Run":
        """The run with cuts for long steps to start from, unless it has RRFCA's."""
        if self.options.method.primed:
            return self
        workers = self.jobs
        if self.options.client is not None:
            from fcakit.mining.schedule.cluster import worker_threads

            workers = worker_threads(self.options.client)
        return replace(self, cuts=even_cuts(self.problem, workers, self.jobs, counting))

    def count(self) -> int:
        pieces = self.pieces(COUNT_ONLY, lambda block: block, guard=self.guard(Cost()))
        return sum(piece.found for piece in pieces)

    def concepts(self, guard: Guard | None = None) -> Concepts:
        """All concepts in memory, in lectic order."""
        guard, sorting = guard or self.guard(_KEPT), not self.options.method.lectic
        blocks: list[Block] = []
        mined: deque[Block] = deque()  # a block takes memory while it waits for its turn, too

        def note(block: Block) -> Block:
            mined.append(block)
            return block

        with closing(self.pieces(Output(members=1 << 22), note, guard=guard)) as pieces:
            for piece in pieces:
                blocks += [] if piece.content is None else [piece.content]
                while mined:
                    guard.add(mined[0].length, mined.popleft().nbytes * (4 if sorting else 1))
        if sorting and blocks:
            width = self.problem.rows.width
            sets = joined([Sets(offsets_of(b.sizes), b.added, width) for b in blocks], width)
            blocks, _ = in_lectic_order(sets, np.concatenate([block.weights for block in blocks]))
        concepts = Concepts(self.problem.context, self.problem.order, blocks)
        concepts._from_the_top = self.span.start == BEGINNING
        return concepts

    def batches(
        self, finish: Callable[[Concepts], T], extents: bool = False, guard: Guard | None = None
    ) -> Generator[T, None, None]:
        """Stream batches whose intents, and extents if asked for, take little memory."""
        if not self.options.method.lectic:  # then all must be there to be sorted
            yield from map(finish, self.concepts(guard)._batches(extents))
            return
        context, order = self.problem.context, self.problem.order
        output = Output(both_sides=self.problem.orientation.pick(extents, True))
        pieces = self.pieces(output, lambda b: finish(Concepts(context, order, [b])), True, guard)
        with closing(pieces):
            yield from (piece.content for piece in pieces if piece.content is not None)

    def pieces(
        self,
        output: Output,
        finish: Callable[[Block], T],
        streaming: bool = False,
        guard: Guard | None = None,
    ) -> Generator[Piece[T], None, None]:
        """All concepts of the run, piece by piece, in the order of its method."""
        if self.options.client is not None:
            yield from self._remote_pieces(output, finish, streaming, guard)
            return
        problem, (start, stop) = self.problem, self.span
        if precedes(start, stop) and problem.has_rows:
            new_miner, width, ranges = self.options.method.prepare(problem, output)
            pool = RangePool(new_miner, finish, ranges or self.ranges, width, self.jobs, streaming)
            yield from self._followed(pool, guard)
        if stop == END and (block := problem.empty_extent()):
            yield Piece(1, finish(block) if output.length else None, END)

    def long_pieces(
        self,
        task: RangeTask[C],
        finish: Callable[[C], T],
        ranges: list[Range],
        streaming: bool,
        guard: Guard | None,
    ) -> Generator[Piece[T], None, None]:
        """Run a range task over some ranges, on the threads or on the cluster."""
        stopped, width = Event(), self.problem.rows.width
        if self.options.client is None:
            new_miner = task.prepare(stopped)
            pool = RangePool(new_miner, finish, ranges, width, self.jobs, streaming, stopped)
            yield from self._followed(pool, guard)
            return
        from fcakit.mining.schedule.cluster import Remote

        with closing(Remote(self.options.client, task, stopped)) as remote:
            threads = remote.threads()
            pool = RangePool(lambda: remote, finish, ranges, width, threads, streaming, stopped)
            with closing(self._followed(pool, guard)) as pieces:
                for piece in pieces:
                    yield piece
                    pool.jobs = max(pool.jobs, remote.threads())

    @cached_property
    def _estimator(self) -> Estimator:
        return Estimator(self.estimated)

    @cached_property
    def _least(self) -> float:
        return subcontext_estimate(self.estimated, [self.span])

    def _followed(
        self, pool: RangePool[Any, T], guard: Guard | None
    ) -> Generator[Piece[T], None, None]:
        bar = MiningBar(self._estimator, lambda: self._least, self.span, self.options.progress)
        with closing(pool.pieces()) as pieces, bar:
            for piece in pieces:
                bar.update(pool.found, piece if self.options.method.lectic else None)
                if guard:
                    guard.update(pool.found)
                if piece:
                    yield piece

    def _remote_pieces(
        self, output: Output, finish: Callable[[Block], T], streaming: bool, guard: Guard | None
    ) -> Generator[Piece[T], None, None]:
        most = _REMOTE_STREAMED if streaming else _REMOTE_CONCEPTS if output.length else 1 << 62
        task: RangeTask[list[Block]] = RangeTask(
            self.problem, self.options.method, output, list, _REMOTE_SECONDS, most
        )
        ranges = self.evenly_cut(counting=not output.length).ranges
        pieces = self.long_pieces(task, lambda bs: list(map(finish, bs)), ranges, streaming, guard)
        with closing(pieces):
            for found, contents, stop in pieces:
                yield Piece(found, None, stop)
                yield from (Piece(0, content, stop) for content in contents or ())

"""How many concepts there are, and where, from random probes of the search tree.

A concept that is reached with probability p stands for 1/p concepts.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import cached_property
from math import inf
from time import thread_time

import numpy as np

from fcakit.core.blocks import Block, BlockList
from fcakit.core.concepts import Concepts
from fcakit.core.context import Context
from fcakit.core.derivation import frequencies
from fcakit.core.lectic import BEGINNING, END, Position, Range, key
from fcakit.mining.engine.miner import Engine
from fcakit.mining.engine.probes import HALVING
from fcakit.mining.problem import COUNT_ONLY, Output, Problem, rarest_first
from fcakit.mining.schedule.threads import RangePool

_LARGEST = 990  # what one concept may stand for, as a power of 2, so that sums stay finite
_FIRST_PROBES = 8
_STEP, _STEPS = 1 << 19, 32  # a quick count gives up after this much work, and one pass
_CHAIN_OBJECTS, _CHAIN_ATTRIBUTES, _CHAIN_DENSITY = 65, 512, 0.1  # the least that long chains need
_THINNING, _SECONDS = 4, 0.2  # each subcontext keeps every fourth attribute, and is probed so long
_PILOT, _PROBES_A_RANGE = 64, 8
_SMALLEST_RANGE, _LARGEST_RANGE, _MOST_RANGES = 1 << 16, 1 << 20, 4096


class Estimator:
    """An unbiased estimate of the number of concepts in any range, which probing improves."""

    def __init__(self, problem: Problem, seed: int = 0) -> None:
        self._problem = problem
        self._probing: Iterator[None] | None = None
        self._ranks = np.arange(problem.rows.width, dtype=np.int32)
        self._random = np.random.default_rng(seed)
        self.probes = 0.0
        self._keep([])

    @cached_property
    def _new_engine(self) -> Callable[[], Engine]:
        return Engine.prepare(self._problem, Output())

    def refine(self, probes: int, seconds: float = inf) -> None:
        """Double the probes until there are this many, or there are some and the time is up."""
        deadline = inf
        while self.probes < probes and thread_time() < deadline:
            self._probing = self._probing or self.probe(self.probes or _FIRST_PROBES)
            if next(self._probing, True):
                self._probing = None
            if self.probes and deadline == inf:
                deadline = thread_time() + seconds

    def probe(self, quota: float, jobs: int = 1) -> Iterator[None]:
        """Start anew with ``quota`` more probes. Yields often, so that the caller can pause."""
        probes, luck, blocks = self.probes + quota, int(self._random.integers(1 << 62)), []
        pool = RangePool(
            lambda: self._new_engine().thinned(probes, luck),
            lambda block: block,
            [Range()] * self._problem.has_rows,
            len(self._ranks),
            jobs,
            streaming=False,
        )
        with closing(pool.pieces()) as pieces:
            for piece in pieces:
                if piece and piece.content is not None:
                    blocks.append(piece.content)
                yield
        self._keep(blocks)
        self.probes = probes

    def count(self, start: Position = BEGINNING, stop: Position = END) -> float:
        met = range(len(self._counts))
        first, last = (
            bisect_left(met, key(end), key=lambda index: key(self._position(index)))
            for end in (start, stop)
        )
        return float(self._counts[first:last].sum())

    @property
    def worth(self) -> float:
        """Kish's effective size: how many uniformly drawn concepts would tell as much."""
        shares = self._counts / self._counts.sum()
        return float(1 / np.square(shares).sum()) if len(shares) else 0.0

    def sample(self, size: int = 32) -> Concepts:
        """A few of the concepts met, drawn so that they are typical of all."""
        problem, totals = self._problem, self._counts.cumsum()
        marks = np.outer(totals[-1:], (np.arange(size) + 0.5) / size).ravel()
        # In these blocks, weights are probabilities, so the concepts are derived anew.
        sets = self._met.decode(np.searchsorted(totals, marks), problem.order.sequence)
        return Concepts._from_intents(problem.context, problem.orientation.intents(sets))

    def quantiles(self, parts: int, slack: float) -> list[list[Position]]:
        """For each cut into even parts: the concepts ``slack`` parts before, at and after it."""
        totals = np.cumsum(self._counts)
        if not len(totals):
            return []
        marks = np.arange(1, parts)[:, None] + [-slack, 0, slack]
        indices = np.searchsorted(totals, marks * (totals[-1] / parts), side="right")
        return [list(map(self._position, three)) for three in indices.tolist()]

    def _keep(self, blocks: list[Block]) -> None:
        self._met = BlockList(blocks)
        self.sizes = np.concatenate([np.empty(0, np.int32), *(block.sizes for block in blocks)])
        """The sizes of the sets that the probes met."""
        powers = np.concatenate([np.empty(0), *(block.weights for block in blocks)]) / HALVING
        self._counts = np.exp2(powers - (powers.max(initial=_LARGEST) - _LARGEST))

    def _position(self, index: int) -> Position:
        return tuple(self._met.decode(np.array([index]), self._ranks)[0].tolist())


def subcontext_estimate(problem: Problem, ranges: Sequence[Range]) -> float:
    """About how many concepts there are at least, or 0 unless the ranges are everything.

    Probes miss most concepts of long chains of thresholds, above all in an order of objects. So
    these take the attributes, and then ever fewer of them: a subcontext never has more concepts.
    """
    context, most = problem.context, 0.0
    large = context.shape[0] >= _CHAIN_OBJECTS and context.shape[1] >= _CHAIN_ATTRIBUTES
    if list(ranges) != [Range()] or not large or context.density < _CHAIN_DENSITY:
        return most
    while True:
        part = Problem.plan(context, problem.min_support, rarest_first(frequencies(context._rows)))
        estimators = Estimator(part), Estimator(part, seed=1)
        for estimator in estimators:
            estimator.refine(_PILOT, _SECONDS)
        most = max(most, min(estimator.count() for estimator in estimators))
        if context.shape[1] < _CHAIN_ATTRIBUTES:
            return most
        context = Context(context._rows.restrict(np.arange(0, context.shape[1], _THINNING)))


def quick_count(problem: Problem, span: Range, most: float = inf) -> int:
    """The number of concepts, or 0 if there are more than ``most``, or counting takes long."""
    found = int(span.stop == END and problem.empty_extent() is not None)
    engine = Engine.prepare(problem, COUNT_ONLY)()
    for _step in range(_STEPS + problem.context.crosses // _STEP):
        more, _, rest = engine.run(span, _STEP)
        if (found := found + more) > most:
            break
        if rest is None:
            return found
        span = Range(rest, span.stop)
    return 0


def even_cuts(problem: Problem, workers: int, jobs: int, counting: bool = False) -> list[Position]:
    """Cuts into ranges of about a million concepts, or smaller if workers would go without."""
    if not problem.has_rows:
        return []
    estimator = Estimator(problem)
    list(estimator.probe(_PILOT))
    total = estimator.count()
    largest = _LARGEST_RANGE * (6 if counting else 1)  # counting is quick, and messages are not
    wanted = max(total / largest, min(4 * workers, total / _SMALLEST_RANGE))
    parts = int(min(wanted, _MOST_RANGES))
    if parts * _PROBES_A_RANGE > _PILOT:
        list(estimator.probe(parts * _PROBES_A_RANGE, jobs))
    return list(dict.fromkeys(cut for _, cut, _ in estimator.quantiles(max(1, parts), 0)))

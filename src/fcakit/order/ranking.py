"""The best concepts by a measure, chosen as they stream past."""

import logging
from collections.abc import Iterator
from contextlib import closing
from math import log2
from numbers import Integral
from typing import NamedTuple

import numpy as np

from fcakit.core.concepts import Concepts
from fcakit.core.context import Context
from fcakit.core.errors import InputError
from fcakit.core.sets import Indices, Sets, joined
from fcakit.mining.run import Run
from fcakit.order.measures import Measure, Scorer, Values, collect, known, values_of
from fcakit.order.steps import stepwise

_SPARE = 1 << 14  # candidates that may wait beside the best


def top(
    context: Context,
    n: int = 20,
    by: Measure = "stability",
    min_support: int = 0,
    jobs: int | None = None,
    *,
    min_frequency: float = 0.0,
    progress: bool | None = None,
) -> Concepts:
    """The ``n`` concepts with the highest values of a `measure`, the best first.

    Memory follows ``n``, not the number of concepts. Those with no objects or no attributes say
    nothing, and are left out. Of two with one value, that with more objects comes first.
    """
    run = Run.plan(context, min_support, jobs, min_frequency=min_frequency, progress=progress)
    return ranked(run, n, by)[0]


def ranked(run: Run, n: int, by: Measure) -> tuple[Concepts, Values]:
    """The best concepts of a run, and their values."""
    if isinstance(n, bool) or not isinstance(n, Integral) or n < 1:
        raise InputError(f"n is a number of concepts, 1 or more, not {n!r}")
    contest = _Contest(run, int(n), by := known(by))
    with (
        closing(run.batches(lambda batch: batch)) as batches,
        closing(stepwise(contest.screen, batches, run.jobs)) as screened,
    ):
        for parts in screened:
            contest.enter([part for part in parts if part is not None])
    winners = contest.decide()
    values = values_of(winners.high, by)
    if by == "stability" and np.count_nonzero(values > 1 - 1e-6) > 1:
        logging.getLogger("fcakit").info(
            "Stabilities that round to 1 are still ranked exactly; log-stability shows the gaps."
        )
    return Concepts.from_intents(run.search.context, winners.intents, winners.supports), values


class _Candidates(NamedTuple):
    intents: Sets
    supports: Indices
    low: Values  # bounds on each score, which are equal once it is known
    high: Values

    def take(self, indices: Indices) -> "_Candidates":
        columns = self.supports[indices], self.low[indices], self.high[indices]
        return _Candidates(self.intents.take(indices), *columns)


class _Contest:
    """Stability is costly, so it waits. Its logarithm lies at most log2(attributes) below Δ."""

    def __init__(self, run: Run, n: int, by: Measure) -> None:
        self._context, self._jobs, self._n, self._by = run.search.context, run.jobs, n, by
        self._scorer = Scorer(self._context)
        self._stable = by in ("stability", "log-stability")
        nothing = Sets.from_lists([], self._context.shape[1])
        self._parts = [_Candidates(nothing, np.empty(0, np.int64), np.empty(0), np.empty(0))]
        self._waiting, self._bar = 0, -np.inf  # n concepts are known to reach the bar

    def screen(self, batch: Concepts) -> Iterator[_Candidates | None]:
        """The concepts of a batch that may reach the bar. This runs on the threads."""
        width, hopeful = self._context.shape[1], (batch.supports > 0) & (batch.intent_sizes > 0)
        if self._by not in ("lift", "separation"):  # the others are at most the support
            hopeful &= (batch.supports >= self._bar) | (batch.intent_sizes == width)
        if not hopeful.any():
            return
        batch, scores = batch if hopeful.all() else batch[hopeful], []
        for part in self._scorer.steps("delta-stability" if self._stable else self._by)(batch):
            scores.append(part)
            yield None
        low = high = np.concatenate(scores).astype(float)
        if self._stable:
            high[batch.intent_sizes == width] = np.inf
            low = high - log2(width + 1)
        kept = np.flatnonzero(high >= self._bar)
        yield _Candidates(batch[kept].intent_sets(), batch.supports[kept], low[kept], high[kept])

    def enter(self, parts: list[_Candidates]) -> None:
        self._parts += [part for part in parts if len(part.low)]
        self._waiting += sum(len(part.low) for part in parts)
        if self._waiting >= self._n:
            self._parts, self._waiting = [pool := self._pool()], 0
            if len(pool.low) > 2 * self._n + _SPARE:
                self._parts = [self.decide()]

    def decide(self) -> _Candidates:
        """The best so far. Open scores are settled from the most promising down."""
        pool, step = self._pool(), self._n
        while len(unsettled := np.flatnonzero((pool.low < pool.high) & (pool.high >= self._bar))):
            chosen = unsettled[np.argsort(-pool.high[unsettled], kind="stable")[:step]]
            some = Concepts.from_intents(self._context, *pool.take(chosen)[:2])
            scores = collect(self._scorer.steps(self._by), some, self._jobs, False)
            pool.low[chosen] = pool.high[chosen] = scores
            self._raise_bar(pool.low)
            step *= 2
        return pool.take(np.lexsort((-pool.supports, -pool.high))[: self._n])

    def _pool(self) -> _Candidates:
        intents, *columns = zip(*self._parts, strict=True)
        pool = _Candidates(joined(intents, intents[0].width), *map(np.concatenate, columns))
        self._raise_bar(pool.low)
        return pool.take(np.flatnonzero(pool.high >= self._bar))

    def _raise_bar(self, scores: Values) -> None:
        if len(scores) >= self._n:
            self._bar = max(self._bar, np.partition(scores, -self._n)[-self._n])

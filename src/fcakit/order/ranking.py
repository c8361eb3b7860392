"""The best concepts by a measure, chosen as they stream past."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import closing
from decimal import Decimal
from math import ceil, log2
from numbers import Integral
from typing import NamedTuple

import numpy as np

from fcakit.core.concepts import Concepts
from fcakit.core.context import Context
from fcakit.core.errors import InputError
from fcakit.core.sets import Indices, Sets, joined
from fcakit.core.sorting import lectic_sort
from fcakit.mining.run import Run
from fcakit.order.measures import Measure, Scorer, Values, collect, known, values_of
from fcakit.order.steps import counted, stepwise
from fcakit.order.strong import StrongSearch

_SPARE = 1 << 14  # candidates that may wait beside the best
_CONCEPT = 200  # what it costs to mine and screen one, in words read
_MOST_BATCHES = 2000  # more means ties without end, which are better mined under a progress bar
_STABLE = "stability", "log-stability"
_UNBOUNDED = "lift", "separation"  # the others are at most the support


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


def ranked(run: Run, n: int, by: Measure, readable: bool = False) -> tuple[Concepts, Values]:
    """The best concepts of a run, and their values.

    ``readable`` spells stabilities as text, in which those near 1 stay apart.
    """
    if isinstance(n, bool) or not isinstance(n, Integral) or n < 1:
        raise InputError(f"n is a number of concepts, 1 or more, not {n!r}")
    n, by, remark = int(n), known(by), logging.getLogger("fcakit").info
    winners = _directly(run, n, by) or _among_all(run, n, by)
    values = values_of(winners.high, by)
    if by == "stability" and readable:
        values = np.array([_spelled(score) for score in winners.high.tolist()], object)
    elif by == "stability" and np.count_nonzero(values == 1) > 1:
        remark(
            "Stabilities that round to 1 are still ranked exactly; log-stability shows the gaps."
        )
    if by in (*_STABLE, "lift") and np.any(winners.supports == 1):
        remark("Single objects score high in %s; a minimum support keeps them out.", by)
    return Concepts.from_intents(run.search.context, winners.intents, winners.supports), values


def _spelled(log_stability: float) -> str:
    if log_stability < 14 or log_stability == np.inf:
        return f"{1 - 2**-log_stability:.5f}"
    return f"1-{Decimal(2) ** Decimal(-log_stability):.1e}"


def _among_all(run: Run, n: int, by: Measure) -> "_Candidates":
    contest = _Contest(run, n, by)
    with (
        closing(run.batches(lambda batch: batch)) as batches,
        closing(stepwise(contest.screen, batches, run.jobs)) as screened,
    ):
        for parts in screened:
            contest.enter(parts)
    return contest.decide()


def _directly(run: Run, n: int, by: Measure) -> "_Candidates | None":
    """Guess ever lower values for the last winner, and search only what can reach the guess.

    Gives up when that has cost as much as mining everything would.
    """
    search = run.search
    context = search.context
    if by in _UNBOUNDED or run.method != "auto" or run.client is not None or not search.has_rows:
        return None
    width = context.shape[1]
    bottom = Concepts.from_intents(context, Sets.from_lists([range(width)], width))
    bottom = bottom[bottom.supports >= search.min_support]
    strong, guess = StrongSearch(context, _CONCEPT * run.progress.total(32)), context.shape[0]
    while (guess := guess // 2 if guess > 32 else guess * 7 // 8) > 1:  # low values are crowded
        contest = _Contest(run, n, by, guess)
        contest.enter(contest.screen(bottom))  # perfectly stable, however few its objects
        batches = strong.batches(contest.bars, max(n, 64))
        for count, batch in enumerate(counted(batches, None, "Searching", run.progress.shown)):
            contest.enter(contest.screen(batch[batch.intent_sizes < width]))
            if count > _MOST_BATCHES:
                return None
        if strong.spent:
            break
        if contest.is_full() and len((winners := contest.decide()).high) == n:
            return winners
    return None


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

    def __init__(self, run: Run, n: int, by: Measure, bar: float = -np.inf) -> None:
        self._context, self._jobs, self._n, self._by = run.search.context, run.jobs, n, by
        self._scorer, self._shown = Scorer(self._context), run.progress.shown
        self._stable, self._min_support = by in _STABLE, run.search.min_support
        nothing = Sets.from_lists([], self._context.shape[1])
        self._parts = [_Candidates(nothing, np.empty(0, np.int64), np.empty(0), np.empty(0))]
        self._waiting, self._bar = 0, bar  # it rises to what n concepts are known to reach

    def bars(self) -> tuple[int, int]:
        """The Δ and the support that a concept needs."""
        bar = ceil(min(self._bar, self._context.shape[0] + 1) - 1e-9)
        return 1 if self._by == "support" else bar, max(bar, self._min_support)

    def screen(self, batch: Concepts) -> Iterator[_Candidates | None]:
        """The concepts of a batch that may reach the bar. This runs on the threads."""
        width, hopeful = self._context.shape[1], (batch.supports > 0) & (batch.intent_sizes > 0)
        if self._by not in _UNBOUNDED:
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

    def enter(self, screened: Iterable[_Candidates | None]) -> None:
        parts = [part for part in screened if part is not None and len(part.low)]
        self._parts += parts
        self._waiting += sum(len(part.low) for part in parts)
        if self._waiting >= self._n:
            self._parts, self._waiting = [pool := self._pool()], 0
            if len(pool.low) > 2 * self._n + _SPARE:
                self._parts = [self.decide()]

    def is_full(self) -> bool:
        return sum(len(part.low) for part in self._parts) >= self._n

    def decide(self) -> _Candidates:
        """The best so far. Open scores are settled from the most promising down."""
        pool, step = self._pool(), self._n
        while len(unsettled := np.flatnonzero((pool.low < pool.high) & (pool.high >= self._bar))):
            chosen = unsettled[np.argsort(-pool.high[unsettled], kind="stable")[:step]]
            some = Concepts.from_intents(self._context, *pool.take(chosen)[:2])
            scores = collect(self._scorer.steps(self._by), some, self._jobs, self._shown)
            pool.low[chosen] = pool.high[chosen] = scores
            self._raise_bar(pool.low)
            step *= 2
        pool = pool.take(np.flatnonzero(pool.high >= self._bar))
        ranks = np.lexsort((lectic_sort(pool.intents)[1], -pool.supports, -pool.high))
        return pool.take(ranks[: self._n])

    def _pool(self) -> _Candidates:
        intents, *columns = zip(*self._parts, strict=True)
        pool = _Candidates(joined(intents, intents[0].width), *map(np.concatenate, columns))
        self._raise_bar(pool.low)
        return pool.take(np.flatnonzero(pool.high >= self._bar))

    def _raise_bar(self, scores: Values) -> None:
        if len(scores) >= self._n:
            self._bar = max(self._bar, np.partition(scores, -self._n)[-self._n])

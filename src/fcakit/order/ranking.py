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
from fcakit.core.errors import InputError, TooManyConceptsError
from fcakit.core.sets import Indices, Sets, joined
from fcakit.core.sorting import lectic_sort
from fcakit.mining.progress import roughly
from fcakit.mining.run import Run
from fcakit.order.measures import Measure, Scorer, Values, collect, known, values_of
from fcakit.order.steps import counted, stepwise
from fcakit.order.strong import StrongSearch

_SPARE = 1 << 14  # candidates that may wait beside the best
_CONCEPT = 200  # what it costs to mine and screen one, in words read
_MOST_BATCHES = 2000  # more means ties without end, which are better mined under a progress bar
_PATIENCE, _LONG, _ENDLESS = 5e9, 5e10, 1e13  # in words read: seconds, a minute, and hours
_HARD_STEPS = 400  # of exact stability, for all candidates together: about ten seconds
_CROWDED = 3  # a Δ that very many concepts may share
_STABLE = "stability", "log-stability"
_UNBOUNDED = "lift", "separation"  # the others are at most the support

_remark = logging.getLogger("fcakit").info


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
    n, by = int(n), known(by)
    winners = _directly(run, n, by) or _among_all(run, n, by)
    values = values_of(winners.high, by)
    if by == "stability" and readable:
        values = np.array([_spelled(score) for score in winners.high.tolist()], object)
    elif by == "stability" and np.count_nonzero(values == 1) > 1:
        _remark(
            "Stabilities that round to 1 are still ranked exactly; log-stability shows the gaps."
        )
    if by in (*_STABLE, "lift") and np.any(winners.supports == 1):
        _remark("Single objects score high in %s; a minimum support keeps them out.", by)
    return Concepts.from_intents(run.search.context, winners.intents, winners.supports), values


def _spelled(log_stability: float) -> str:
    if log_stability < 14 or log_stability == np.inf:
        return f"{1 - 2**-log_stability:.5f}"
    return f"1-{Decimal(2) ** Decimal(-log_stability):.1e}"


def _work(run: Run, probes: int) -> float:
    """About how many words it takes to mine and screen every concept. Long rows cost more."""
    context = run.search.context
    each = _CONCEPT + (context.crosses / max(1, context.shape[0])) ** 2 / 4
    return each * run.progress.total(probes) if run.search.has_rows else 0


def _among_all(run: Run, n: int, by: Measure) -> "_Candidates":
    if _work(run, 32) > _LONG and (work := _work(run, 512)) > _LONG:
        count = roughly(run.progress.total(512))
        if work > _ENDLESS:
            other = "" if by in ("support", "delta-stability") else "rank by delta-stability, or "
            raise TooManyConceptsError(
                f"about {count} concepts are too many to rank by {by}; {other}set a high minimum "
                "support, such as 80% of the objects, and lower it step by step"
            )
        _remark("Ranking about %s concepts takes long. A higher minimum support is quicker.", count)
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

    Gives up when that has cost as much as mining everything would, or too much for a user to wait.
    """
    search = run.search
    context = search.context
    if by in _UNBOUNDED or run.method != "auto" or run.client is not None or not search.has_rows:
        return None
    width = context.shape[1]
    bottom = Concepts.from_intents(context, Sets.from_lists([range(width)], width))
    bottom = bottom[bottom.supports >= search.min_support]
    work, patience = _work(run, 32), _PATIENCE + 1000 * context.crosses
    strong = StrongSearch(context, work if work < _ENDLESS else patience)

    def contested(bar: int, least: int = 0) -> _Contest | None:
        contest = _Contest(run, n, by, bar, least)
        contest.enter(contest.screen(bottom))  # perfectly stable, however few its objects
        batches = strong.batches(contest.bars, max(n, 64))
        for count, batch in enumerate(counted(batches, None, "Searching", run.progress.shown)):
            contest.enter(contest.screen(batch[batch.intent_sizes < width]))
            if count > _MOST_BATCHES:
                return None
        return None if strong.spent else contest

    guess, earlier = context.shape[0], None
    while (guess := guess // 2 if guess > 32 else guess * 7 // 8) > 1:  # low values are crowded
        # Once all higher values are known, support decides who else wins. So guess that too.
        tied = by == "delta-stability" and earlier is not None and guess <= _CROWDED
        for least in _falling(context.shape[0], search.min_support) if tied else [0]:
            if (contest := contested(guess, least)) is None:
                return None
            if least and earlier:
                contest.enter([earlier.below(least)])
            if contest.is_full() and len((winners := contest.decide()).high) == n:
                return winners
        earlier = contest
    return None


def _falling(objects: int, min_support: int) -> Iterator[int]:
    """Ever lower supports, and then none."""
    yield from (least for k in range(7, 2, -1) if (least := objects * k // 8) > min_support)
    yield 0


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

    def __init__(self, run: Run, n: int, by: Measure, bar: float = -np.inf, least: int = 0) -> None:
        self._context, self._jobs, self._n, self._by = run.search.context, run.jobs, n, by
        self._scorer, self._shown = Scorer(self._context), run.progress.shown
        self._stable, self._min_support = by in _STABLE, max(least, run.search.min_support)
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

    def below(self, support: int) -> _Candidates:
        """The candidates with fewer objects than this, other than the bottom."""
        pool = self._pool()
        rare = (pool.supports < support) & (pool.intents.sizes < pool.intents.width)
        return pool.take(np.flatnonzero(rare))

    def is_full(self) -> bool:
        return sum(len(part.low) for part in self._parts) >= self._n

    def decide(self) -> _Candidates:
        """The best so far. Open scores are settled from the most promising down."""
        pool, step = self._pool(), self._n
        while len(unsettled := np.flatnonzero((pool.low < pool.high) & (pool.high >= self._bar))):
            chosen = unsettled[np.argsort(-pool.high[unsettled], kind="stable")[:step]]
            some = Concepts.from_intents(self._context, *pool.take(chosen)[:2])
            scores = collect(self._exactly, some, self._jobs, self._shown)
            pool.low[chosen] = pool.high[chosen] = scores
            self._raise_bar(pool.low)
            step *= 2
        pool = pool.take(np.flatnonzero(pool.high >= self._bar))
        ranks = np.lexsort((lectic_sort(pool.intents)[1], -pool.supports, -pool.high))
        return pool.take(ranks[: self._n])

    def _exactly(self, batch: Concepts) -> Iterator[Values]:
        """Where Δ rules out too little, the candidates are without end."""
        for scores in self._scorer.steps(self._by)(batch):
            if self._scorer.counting_steps > _HARD_STEPS + self._n:
                raise InputError(
                    "no concepts stand out enough to rank them by exact stability; rank by "
                    "delta-stability, which is quick and much alike"
                )
            yield scores

    def _pool(self) -> _Candidates:
        intents, *columns = zip(*self._parts, strict=True)
        pool = _Candidates(joined(intents, intents[0].width), *map(np.concatenate, columns))
        self._raise_bar(pool.low)
        return pool.take(np.flatnonzero(pool.high >= self._bar))

    def _raise_bar(self, scores: Values) -> None:
        if len(scores) >= self._n:
            self._bar = max(self._bar, np.partition(scores, -self._n)[-self._n])

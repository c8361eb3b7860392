"""Stopping a hopeless job within seconds, with a minimum support that would work."""

import shutil
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from math import inf
from pathlib import Path
from time import perf_counter

from fcakit.core.concepts import Concepts
from fcakit.core.errors import TooManyConceptsError
from fcakit.core.lectic import Range
from fcakit.core.support.display import duration, in_bytes, roughly
from fcakit.core.support.machine import free_disk, free_memory
from fcakit.mining.estimate import Estimator, quick_count, subcontext_estimate
from fcakit.mining.memory import SMALL
from fcakit.mining.options import Options
from fcakit.mining.problem import Problem

TOO_LONG = 86_400.0  # seconds
FORCING = "--force (force=True) goes on regardless."
# A job runs this long before it is looked at. An estimate reads every cross a few times.
_QUIET, _QUIET_A_CROSS = 1.5, 3e-7
_PACE_SAMPLE = 1000  # fewer concepts say nothing about a job's pace
_ROUGH_PROBES, _ROUGH_ERROR = 8, 100  # a first estimate, and how many times too low it may be
_PROBES, _PROBING_SECONDS, _ERROR = 256, 0.2, 2  # a closer one, and how many times too high
_MOST_PROBES, _PROBING = 4096, 0.005  # each look adds probes for this share of the time
# The suggested support leaves at most this many concepts, seconds of work and bytes on disk.
_EASY_CONCEPTS, _EASY_SECONDS, _EASY_DISK = 1e6, 30, 1e9
_EASY_SHARE = 0.25  # of the memory and of the disk


@dataclass(frozen=True)
class Cost:
    """What a job needs for each concept. Where in doubt, give the lower figure."""

    seconds: float = 0.0
    """Of waiting, with all threads at work. If the job reports its concepts, it is timed too."""
    memory: float = 0.0
    """Bytes, beside those that the job reports to `Guard.add`."""
    disk: float | Callable[[Concepts], float] = 0.0
    """Bytes at ``path``, or a way to find their mean from a random sample of the concepts."""
    path: Path | int = Path()
    """A file to be written, or the descriptor of an open one."""
    most: float = inf
    """The job visits no more sets than this."""
    advice: str = ""
    """A sentence on other remedies than a minimum support."""
    suggest: Callable[[], str] | None = None
    """Makes the sentence on a minimum support, for a job that concepts do not measure."""


class Guard:
    """Raises `TooManyConceptsError` if a job cannot fit the memory or disk, or needs over a day.

    A job calls `update` or `add` as often as it likes, and only a long or large one pays for an
    estimate. Of the ``options``, ``force`` and ``max_memory`` count.
    """

    def __init__(
        self, problem: Problem, cost: Cost, options: Options, ranges: Sequence[Range] = (Range(),)
    ) -> None:
        self._problem, self._cost, self._ranges, self._force = problem, cost, ranges, options.force
        self._began, self._found, self._pace = perf_counter(), 0, inf
        self._timed: tuple[float, int] | None = None  # since when, and from which concept
        self._wait = _QUIET + _QUIET_A_CROSS * problem.context.crosses
        self._max_memory: float | None = options.max_memory
        if options.force and options.max_memory is None:
            self._max_memory = inf
        self._kept, self._used = 0, 0.0
        self._next_size = SMALL if self._max_memory is None else min(SMALL, self._max_memory)

    def update(self, found: int = 0) -> None:
        """Note that the job goes on, and if that is known, how many concepts it has dealt with."""
        self._found, now = found, perf_counter()
        since, before = self._timed = self._timed or (now, found)  # after it has had to compile
        if now - since > self._wait:
            if found - before >= _PACE_SAMPLE:  # the best pace counts: a job may be suspended
                self._pace = min(self._pace, (now - since) / (found - before))
            self.look()
            self._timed, self._wait = (perf_counter(), found), 2 * self._wait

    def add(self, concepts: int, size: float) -> None:
        """Note that more concepts are kept, in this many bytes beside the cost's."""
        self._kept += concepts
        self._used += size + concepts * self._cost.memory
        if self._used > self._next_size:
            limit = self._memory_limit()
            if self._used > limit:
                total = max(self._kept, self.estimate())
                raise self._error(total, self._lacking_memory(total))
            self._next_size = min(limit, 2 * self._used)
            if self._used > min(limit / 16, 8 * SMALL):
                self.look()

    def look(self) -> None:
        """Decide now. That is free if few attributes or objects bound the number of concepts."""
        if self._force or not self._obstacle(self._problem.most_concepts):
            return
        first = self._estimators[0]
        first.refine(_MOST_PROBES, _PROBING * (perf_counter() - self._began))
        if not self._obstacle(_ROUGH_ERROR * self._count(first, _ROUGH_PROBES)):
            return
        # An estimate is now and then far too high, but hardly ever two in a row.
        for estimator in self._estimators:
            if not self._obstacle(self._count(estimator, _PROBES) / _ERROR):
                return
        raise self._error(total := self.estimate(), self._obstacle(total))

    def estimate(self) -> float:
        """About how many concepts the job has."""
        return sum(self._count(estimator, _PROBES) for estimator in self._estimators) / 2

    @cached_property
    def _estimators(self) -> tuple[Estimator, Estimator]:
        return Estimator(self._problem), Estimator(self._problem, seed=1)

    def _count(self, estimator: Estimator, probes: int) -> float:
        if estimator.probes < probes:
            estimator.refine(probes, _PROBING_SECONDS)
        probed = sum(estimator.count(*span) for span in self._ranges)
        return min(self._cost.most, max(self._least, probed))

    @cached_property
    def _least(self) -> float:
        return subcontext_estimate(self._problem, self._ranges)

    def _obstacle(self, total: float) -> str:
        """What this many concepts would take too much of, in words, if anything."""
        cost, ahead = self._cost, total - self._found
        needed = total * self._memory_each()
        if needed > min(SMALL, self._max_memory or SMALL) and needed > self._memory_limit():
            return self._lacking_memory(total)
        if cost.disk and ahead > 0:
            needed, free = ahead * self._disk_each(self._estimators[0]), room_at(cost.path)
            if needed > free:
                return f"{in_bytes(needed)} of disk, and {in_bytes(free)} are free"
        seconds = ahead * self._seconds_each()
        return duration(seconds) if seconds > TOO_LONG else ""

    def _lacking_memory(self, total: float) -> str:
        needed, limit = max(self._used, total * self._memory_each()), self._memory_limit()
        return f"{in_bytes(needed)} of memory, and max_memory is {in_bytes(limit)}"

    def _memory_limit(self) -> float:
        if self._max_memory is None:
            self._max_memory = (self._used + free_memory()) / 2
        return self._max_memory

    def _memory_each(self) -> float:
        return self._used / self._kept if self._kept else self._cost.memory

    def _seconds_each(self) -> float:
        return self._cost.seconds if self._pace == inf else self._pace

    def _disk_each(self, estimator: Estimator) -> float:
        if not callable(self._cost.disk):
            return self._cost.disk
        estimator.refine(_ROUGH_PROBES)
        return self._cost.disk(sample) if len(sample := estimator.sample()) else 0.0

    def _error(self, total: float, obstacle: str) -> TooManyConceptsError:
        subject = "this context" if list(self._ranges) == [Range()] else "what is to be mined"
        sentences = [
            f"{subject} has about {roughly(total)} concepts, which would take about {obstacle}.",
            (self._cost.suggest or self._suggestion)(),
            self._cost.advice,
            "" if self._force else FORCING,
        ]
        return TooManyConceptsError(" ".join(filter(None, sentences)))

    def _suggestion(self) -> str:
        """Bisect for the lowest round support that makes the job an easy one.

        At high supports an estimate can be far too low, so the concepts are counted.
        """
        context = self._problem.context
        supports = round_supports(self._problem.min_support, context.shape[0])

        @cache
        def count_if_easy(support: int) -> int:
            estimator = Estimator(problem := Problem.plan(context, support))
            estimator.refine(_ROUGH_PROBES)
            most = self._easy_count(estimator)
            return quick_count(problem, Range(), most) if estimator.count() < 10 * most else 0

        lowest = bisect_left(supports, True, key=lambda support: count_if_easy(support) > 0)
        if lowest == len(supports):
            return ""
        support = supports[lowest]
        return f"--min-support {support} (min_support={support}) leaves {count_if_easy(support):,}."

    def _easy_count(self, estimator: Estimator) -> float:
        counts = [_EASY_CONCEPTS]
        if seconds := max(self._cost.seconds, self._seconds_each()):
            counts.append(_EASY_SECONDS / seconds)
        if memory := self._memory_each():
            counts.append(_EASY_SHARE * self._memory_limit() / memory)
        if disk := self._disk_each(estimator):
            counts.append(min(_EASY_DISK, _EASY_SHARE * room_at(self._cost.path)) / disk)
        return min(counts)


def round_supports(least: int, objects: int) -> list[int]:
    """The supports above ``least`` that have at most two significant digits, ascending."""
    rounded = {n * 10**k for k in range(len(str(objects))) for n in range(1, 100)} | {objects}
    return sorted(n for n in rounded if least < n <= objects)


def room_at(place: Path | int) -> int:
    """The free bytes on the disk of a path, or of an open file's descriptor."""
    return shutil.disk_usage(place).free if isinstance(place, int) else free_disk(place)

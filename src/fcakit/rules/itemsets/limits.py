"""Stopping a hopeless search for itemsets. A quick one pays for no estimate."""

from bisect import bisect_left
from functools import cache
from time import perf_counter

from fcakit.core.context import Context
from fcakit.core.errors import TooManyConceptsError
from fcakit.core.support.display import in_bytes, roughly
from fcakit.core.support.machine import free_memory
from fcakit.mining.guard import FORCING, Cost, Guard, round_supports
from fcakit.mining.options import Options
from fcakit.mining.problem import Problem
from fcakit.rules.itemsets.estimate import frequent_sets, short_sets_are_few
from fcakit.rules.limits import suggestion

_LARGEST = 62  # the most perfect extensions whose subsets can be numbered
_QUIET, _MANY = 0.5, 1 << 24  # the seconds or frequent sets after which the rest is estimated
_SET = 50  # bytes of a set that is written out
_EASY = 1e6  # the sets that a suggested support leaves


class FrequentLimit:
    """Refuses frequent sets that would not fit in memory once they are written out."""

    def __init__(self, context: Context, least: int, longest: int | None, force: bool) -> None:
        self._estimate = cache(lambda support: frequent_sets(context, support, longest))
        self._context, self._least, self._force, self._due = context, least, force, 0.0

    def update(self, found: int, _visited: int, _size: int) -> None:
        self._due = self._due or perf_counter() + _QUIET  # the first step may have had to compile
        if found < 2**_LARGEST and (self._force or (found < _MANY and perf_counter() < self._due)):
            return
        total = max(min(found, 1e100), self._estimate(self._least))
        if _SET * total > (free := free_memory()):
            supports = round_supports(self._least, self._context.shape[0])
            lowest = bisect_left(supports, True, key=lambda s: self._estimate(s) <= _EASY)
            sentences = [
                f"this context has about {roughly(total)} frequent sets, which would take about "
                f"{in_bytes(_SET * total)} of memory, and {in_bytes(free)} are free.",
                *(
                    suggestion(s, f"about {roughly(self._estimate(s))}")
                    for s in supports[lowest:][:1]
                ),
                "Closed or maximal sets, or those with a max_length, are fewer.",
                *[FORCING] * (not self._force),
            ]
            raise TooManyConceptsError(" ".join(sentences))


class ConceptLimit:
    """Refuses a search for closed or maximal sets that has too many concepts to visit."""

    def __init__(self, context: Context, least: int, longest: int | None, force: bool) -> None:
        @cache
        def guard() -> Guard:
            options = Options(force=force or short_sets_are_few(context, least, longest))
            return Guard(Problem.plan(context, least), Cost(), options)

        self._guard = guard
        self._due, self._visited, self._size = 0.0, 0, 0

    def update(self, _found: int, visited: int, size: int) -> None:
        self._due = self._due or perf_counter() + _QUIET
        if perf_counter() > self._due:
            self._guard().add(visited - self._visited, size - self._size)
            self._guard().update(visited)
            self._visited, self._size = visited, size

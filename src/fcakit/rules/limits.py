"""Trying a search at high minimum supports first: for its first rules, or for one that works.

The rules of a search come best supported first, and a higher support only cuts that list short.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from math import comb
from typing import Any, TypeVar

from fcakit.compiled.bitmatrix import words_for
from fcakit.core.context import Context
from fcakit.core.errors import TooManyConceptsError
from fcakit.core.inputs.arguments import whole
from fcakit.core.results import Result
from fcakit.core.sets import MAX_SIDE
from fcakit.core.support.display import in_bytes, plural, roughly
from fcakit.core.support.machine import free_memory
from fcakit.mining.estimate import Estimator
from fcakit.mining.guard import FORCING, Cost, Guard, round_supports
from fcakit.mining.options import Options
from fcakit.mining.problem import Problem

R = TypeVar("R", bound=Result[Any, Any])

_FEWEST, _GROWTH = 256, 4  # the concepts of the first trial, and of each over the one before
_TRIAL_WORDS, _WORDS_A_CONCEPT = 1 << 27, 256  # the work of the last trial: about a second
_PROBES = 32
_SHORT = 32  # a longer limit on premises rules out next to nothing
_EASY_MEMORY = 1 << 30
# Whoever sets no limit at all has hardly foreseen a search that is larger than this.
_BARE_CONCEPTS, _BARE_MEMORY = 10**7, 2 * 10**9
_RANKING = "--by leverage (by='leverage' in association_rules) lists the ten strongest rules."
# Low figures, until a search has measured its own. Its first concepts tend to have no rules.
_COST = Cost(seconds=1e-7, memory=0.25)


class _BareGuard(Guard):
    """For a search without any limit, which is held to lower bounds on concepts and memory."""

    size = 0.0

    def add(self, concepts: int, size: float) -> None:
        self.size += size
        if self.size > _BARE_MEMORY:
            self._refuse(f"the rules would take over {in_bytes(_BARE_MEMORY)} of memory")
        super().add(concepts, size)

    def look(self) -> None:
        if self._problem.most_concepts > _BARE_CONCEPTS and (n := self.estimate()) > _BARE_CONCEPTS:
            self._refuse(f"there are about {roughly(n)} concepts, too many to list all rules")
        super().look()

    def _refuse(self, reason: str) -> None:
        suggest = self._cost.suggest or str
        raise TooManyConceptsError(f"{reason}. {self._cost.advice} {suggest()} {FORCING}")


def longest_premise(max_length: int | None) -> int:
    return MAX_SIDE if max_length is None else whole("max_length", max_length, 0, MAX_SIDE)


def trial_supports(context: Context, least: int) -> Iterator[int]:
    """Descending supports above ``least``, each with a few times the concepts of the last."""

    @cache
    def concepts(support: int) -> float:
        estimator = Estimator(Problem.plan(context, support))
        estimator.refine(_PROBES)
        return estimator.count()

    supports, most = round_supports(least, context.shape[0]), _FEWEST
    largest = _TRIAL_WORDS / (_WORDS_A_CONCEPT + words_for(context.shape[0]))
    while most <= largest and _GROWTH * most < concepts(least):
        lowest = bisect_left(supports, True, key=lambda support: concepts(support) <= most)
        yield from supports[lowest : lowest + 1]
        supports, most = supports[:lowest], _GROWTH * most


def first_rules(find: Callable[[int], R], top: int | None, context: Context, least: int) -> R:
    """The first ``top`` of ``find(least)``, from the highest support that gives as many."""
    for support in trial_supports(context, least) if top else ():
        if len(found := find(support)) >= (top or 0):
            break
    else:
        found = find(least)
    return found[:top] if top else found


def guard_of(
    problem: Problem,
    trial: Callable[[int, Guard], int],
    noun: str,
    force: bool,
    cost: Cost = _COST,
    longest: int = MAX_SIDE,
) -> Guard:
    """A guard that suggests only a minimum support with which ``trial`` has come to an end."""

    def suggest() -> str:
        context, sentence = problem.context, ""
        options = Options(max_memory=min(_EASY_MEMORY, free_memory() // 4))
        with suppress(TooManyConceptsError):
            for support in trial_supports(context, problem.min_support):
                guard = Guard(Problem.plan(context, support), Cost(suggest=str), options)
                sentence = suggestion(support, plural(trial(support, guard), noun))
        return sentence or "Raise the minimum support, or keep fewer attributes."

    cost = replace(cost, suggest=suggest, advice=f"{_RANKING} {cost.advice}".strip())
    if longest <= _SHORT:  # the search visits no more sets than there are short ones
        frequent = int((problem.frequencies >= problem.min_support).sum())
        cost = replace(cost, most=sum(comb(frequent, size) for size in range(longest + 1)))
    is_bare = problem.min_support <= 1 and longest == MAX_SIDE and not force
    return (_BareGuard if is_bare else Guard)(problem, cost, Options(force=force))


def suggestion(support: int, result: str) -> str:
    return f"--min-support {support} (min_support={support}) leaves {result}."


def exploration_guard(problem: Problem, force: bool) -> Guard:
    advice = "Exploring visits them all, so choose fewer attributes or examples."
    cost = Cost(_COST.seconds, advice=advice, suggest=str)
    return Guard(problem, cost, Options(force=force))

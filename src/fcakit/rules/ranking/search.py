"""Searching rules length by length, so that the short ones set the standard for the longer."""

import logging
from collections.abc import Iterator
from math import comb, log
from typing import Any

import numpy as np

from fcakit.compiled.bitmatrix import BitMatrix
from fcakit.compiled.types import Int64s
from fcakit.core.context import Context
from fcakit.core.sets import MAX_SIDE, Sets
from fcakit.core.support.display import plural
from fcakit.core.support.progress import Bar
from fcakit.mining.guard import Cost
from fcakit.mining.problem import Problem
from fcakit.rules.association_list import AssociationRules, Side
from fcakit.rules.itemsets.estimate import short_sets_are_few
from fcakit.rules.limits import guard_of
from fcakit.rules.ranking.best import Best
from fcakit.rules.ranking.measures import RULE_MEASURES
from fcakit.rules.ranking.premises import (
    DEPTH,
    FOUND,
    GROWING,
    MEMBERS,
    WORK,
    Demands,
    Stack,
    step,
)
from fcakit.rules.ranking.targets import RuleQuestion, Targets

_STEP, _LONG = 1 << 26, 1 << 33  # in words read: tens of milliseconds, and a few seconds
_RECORDS = 1 << 12  # of one step
_A_RECORD = 2000  # the words that a kept rule counts as, so that many of them are looked at too
_ALWAYS = 2  # the length that is searched however long it takes
_ENDED = (
    "These are the best rules with up to %d attributes on the left. Longer ones take a while: "
    "--max-length N (max_length=N) goes on to N."
)
_SECONDS_A_WORD, _BYTES_A_CONCEPT = 1e-8, 10  # low figures for each concept; a word is 64 objects


def searched_rules(
    context: Context, question: RuleQuestion, progress: bool | None, force: bool
) -> AssociationRules:
    """The productive rules if the question has a measure, and else those of minimal generators."""
    search, work, looked = _Search(context, question), 0, force
    open_ended = question.top and question.longest is None
    with Bar("Searching", progress) as bar:
        for length in range(1, 1 + (question.longest or context.shape[1])):
            if not search.open:
                break
            bar.text = f"premises of {plural(length, 'attribute')}"
            shorter = search.rules() if open_ended and length > _ALWAYS else None
            for spent in search.visit(length):
                work += spent
                if work > _LONG and not looked and shorter is not None:
                    logging.getLogger("fcakit").warning(_ENDED, length - 1)
                    return shorter
                if work > _LONG and not looked and not open_ended:
                    search.require_hope()
                    looked = True
    return search.rules()


class _Search:
    def __init__(self, context: Context, question: RuleQuestion) -> None:
        self._context, self._question, self._targets = context, question, Targets(context, question)
        by, supports = question.by or "support", self._targets.supports
        self._by = RULE_MEASURES.index(by)
        self._best = Best(by, question.top, bool(question.by), supports, context.shape)
        self.open: dict[int, Any] = dict.fromkeys(self._best.most_promising().tolist())
        """The targets that may have longer premises, with their root's entries once known."""
        height, targets = context.shape[0], self._targets
        common = [
            t
            for t, support in enumerate(supports[: targets.converse].tolist())
            if support / height >= targets.confidence(t)
            and not (targets.required(t) or question.risk)
        ]
        hits = supports[common]
        self._best.add(np.array(common, int), np.column_stack([0 * hits, hits, height - hits]))

    def visit(self, length: int) -> Iterator[int]:
        """Find the premises of one length, and tell the work of each step."""
        for target in list(self.open):
            growing = False
            if (least := self._least(target)) <= self._targets.supports[target]:
                if self.open[target] is None:
                    self.open[target] = self._targets.entries(target, least)
                growing = len(self._targets.required(target)) > length
                for stack in () if growing else self._steps(target, length):
                    unspent, found, growing = stack.state[[WORK, FOUND, GROWING]].tolist()
                    if found:
                        self._best.add(target, stack.records[:found])
                    yield _STEP - unspent + _A_RECORD * found
            if not growing:
                del self.open[target]

    def require_hope(self) -> None:
        """Refuse if the objects of the conclusion have too many concepts."""
        context, question = self._context, self._question
        if len(question.conclusion):
            context = Context(context._rows.take(self._targets.extent(0)))
        least = min(map(self._least, self.open))

        def trial(support: int, _: object) -> int:
            return len(searched_rules(self._context, question._replace(least=support), False, True))

        if not short_sets_are_few(context, least, question.longest):
            seconds = _SECONDS_A_WORD * self._context._extents.lines.words
            advice = "--max-length N (max_length=N) shortens the search too."
            cost = Cost(seconds, 0 if question.top else _BYTES_A_CONCEPT, advice=advice)
            guard_of(
                Problem.plan(context, least),
                trial,
                "rule",
                False,
                cost,
                question.longest or MAX_SIDE,
            ).look()

    def rules(self) -> AssociationRules:
        premises, targets, hits, misses = self._best.sorted()
        each, width = np.arange(len(hits)), premises.width
        right = Side(self._targets.conclusions, self._targets.supports, targets)
        if not len(self._question.conclusion):  # one of some equal attributes may be on the left
            sets = right.each()
            keys = (s.owners.astype(np.int64) * width + s.members for s in (sets, premises))
            kept = ~np.isin(next(keys), next(keys))
            sets = Sets.from_pairs(sets.owners[kept], sets.members[kept], len(sets), width)
            right = Side(sets, right.supports[targets], each)
        left = Side(premises, hits + misses, each)
        return AssociationRules(self._context, left, right, hits, self._question.by)

    def _least(self, target: int) -> int:
        return self._best.least_hits(target, self._question.least)

    def _log_p(self, length: int) -> float:
        """Each length gets half the risk of the one before, shared among all its rules."""
        if (risk := self._question.risk) is None:
            return 0.0
        frequent = int((self._context._columns.sizes >= self._question.least).sum())
        rules = len(self._targets.supports) * comb(frequent, length)
        return log(risk) - log(max(1, rules) << length)

    def _steps(self, target: int, length: int) -> Iterator[Stack]:
        lines, question, targets = self._context._extents.lines, self._question, self._targets
        stack = self._stack(self.open[target], target, length)
        fixed = bool(question.by), self._log_p(length), int(targets.supports[target]), lines.width
        while stack.state[DEPTH] >= 0:
            stack.state[[WORK, FOUND]] = _STEP, 0
            goal = self._least(target), targets.confidence(target), self._by, *self._best.last
            step(lines, stack, Demands(*goal, *fixed))
            yield stack

    def _stack(self, entries: Int64s, target: int, length: int) -> Stack:
        height, required = self._context.shape[0], self._targets.required(target)
        concluding = np.zeros(height, np.bool_)
        concluding[self._targets.extent(target)] = True
        root = BitMatrix.from_dense(np.array([concluding, ~concluding])).bits.ravel()
        room = min(_RECORDS, 16 + (self._question.top or _RECORDS))
        stack = Stack(
            entries=np.empty((length * len(entries), 3), np.int64),
            nexts=np.zeros(length, np.int64),
            lasts=np.full(length, len(entries)),
            extents=np.empty((length + 2) * len(root), np.int64),
            premise=np.array(required + [0] * length),
            records=np.empty((room, MEMBERS + length), np.int64),
            state=np.zeros(4, np.int64),
            length=length,
            required=len(required),
            room=room,
        )
        stack.entries[: len(entries)], stack.extents[: len(root)] = entries, root
        return stack

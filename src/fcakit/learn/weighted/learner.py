"""One model as it grows round by round and is then pruned."""

from typing import Any

import numpy as np

from fcakit.compiled.types import Floats, Indices, Int64s
from fcakit.core.inclusion import random_codes
from fcakit.learn.weighted.attributes import Attributes
from fcakit.learn.weighted.descent import BATCH, LONGEST, Fit, Terms, assess, descend, settle, shift
from fcakit.learn.weighted.search import ROOTS, Search, propose

_NEAR = 0.65  # a new hypothesis needs this share of the best one's evidence
_FALL = 0.7  # in one round, the bar falls to no less than this share
# Short steps spread a weight over similar hypotheses, which is steadier. A long run hurries more.
_RATE, _HASTE, _TOP_RATE = 0.2, 0.005, 0.5
_RIDGE = 0.3
_LONG, _MOST_TURNS = 300, 4
_REGROWN = 6  # of a class's generators, so many start a search each round
_REFITS, _REFIT_RIDGE = 4, 0.02  # after pruning
_RELAX_RATE = 0.3
_FAVOUR = 3  # for a class's best hypothesis: a class without any is the answer to unknown rows


class Learner:
    """Learns from the objects that have a mass, and keeps the scores of the others too.

    The first terms are the classes' base scores, counted from the log of the base rate, `prior`.
    """

    def __init__(self, attributes: Attributes, labels: Int64s, masses: Floats, count: int) -> None:
        objects, sizes = len(labels), np.bincount(labels, masses, count)
        shares = (sizes + 0.5) / (sizes + 0.5).sum()  # a class may be held out whole
        self.prior: Floats = np.log(shares)
        self.terms = _terms(np.full((count, LONGEST), -1, np.int32), np.arange(count))
        self.terms.wanted[:] = shares * sizes.sum()
        self.terms.curvatures[:] = self.terms.wanted * (1 - shares)
        self._attributes, self._search = attributes, Search.of(attributes)
        self._codes = np.append(random_codes(attributes.width), 0)
        self._odds = np.repeat(shares[:, None], objects, axis=1)
        scratch = np.zeros(attributes.words, np.int64), np.zeros(objects + BATCH, np.int64)
        odds, totals = self._odds.ravel(), np.ones(objects)
        self._fit = Fit(objects, count, labels, masses, odds, totals, *scratch)
        self._round = 0
        self._bar = np.inf  # the evidence that a hypothesis needs; it only falls

    def __len__(self) -> int:
        """The number of hypotheses."""
        return len(self.terms.weights) - len(self.prior)

    def scores(self, objects: Indices) -> Floats:
        """For each class and each of these objects, the sum of the terms, up to a constant."""
        return np.asarray(np.log(self._odds[:, objects].clip(1e-300)) - self.prior[:, None])

    def grow(self) -> None:
        """Add the hypotheses that have nearly the best evidence, and move all weights."""
        old = len(self.terms.weights)
        terms = self._with_proposals()
        evidence = np.zeros(len(terms.weights) - old)
        assess(self._fit, self._attributes, terms, old, evidence)
        lowest = _FALL * self._bar if self._bar < np.inf else 1e-3
        self._bar = min(self._bar, max(_NEAR * evidence.max(initial=0), lowest))
        order = np.argsort(evidence, kind="stable")
        self.terms = _take(
            terms, np.append(np.arange(old), old + order[evidence[order] > self._bar])
        )
        # Moving the old weights costs most of the time, so in a long model they take turns.
        places, turns = np.arange(len(self.terms.weights)), min(1 + old // _LONG, _MOST_TURNS)
        resting = (
            (len(self.prior) <= places) & (places < old) & ((places + self._round) % turns > 0)
        )
        rate = min(_RATE + _HASTE * self._round, _TOP_RATE)
        self._descend(self._bar, rate, _RIDGE, np.flatnonzero(~resting))
        self._round += 1

    def return_to(self, terms: Terms) -> None:
        """Go back to the terms of an earlier round."""
        self._odds[:] = np.exp(self.prior)[:, None]
        self.terms = _take(terms, np.arange(len(terms.weights)))
        shift(self._fit, self._attributes, terms, terms.weights)
        self._normalise()

    def settle(self) -> None:
        """Make the present probabilities the goal that pruned models aim at."""
        settle(self._fit, self._attributes, self.terms)

    def prune(self, size: int) -> None:
        """Keep so many hypotheses, those that matter most, and let them stand in for the others."""
        if size >= len(self):
            return
        terms, bases = self.terms, len(self.prior)
        shares = np.minimum(terms.curvatures / (terms.curvatures[terms.classes] + 1e-9), 0.75)
        worth = terms.weights**2 * terms.curvatures * (1 - shares)
        order = bases + np.argsort(-worth[bases:], kind="stable")
        worth[order[np.unique(terms.classes[order], return_index=True)[1]]] *= _FAVOUR
        lost = bases + np.argsort(-worth[bases:], kind="stable")[size:]
        scores = np.zeros(len(worth))
        scores[lost] = -terms.weights[lost]
        shift(self._fit, self._attributes, terms, scores)
        self._normalise()
        self.terms = _take(terms, np.delete(np.arange(len(worth)), lost))
        for _ in range(_REFITS):
            self._descend(0.0, 1.0, _REFIT_RIDGE)

    def relax(self) -> None:
        """Move the weights a step towards what the labels say, with no bar to shrink them."""
        assess(self._fit, self._attributes, self.terms, 0, np.zeros(len(self.terms.weights)))
        self._descend(0.0, _RELAX_RATE, _RIDGE)

    def _with_proposals(self) -> Terms:
        """The terms, and after them what the search finds that is new."""
        terms, bases, parts = self.terms, len(self.prior), []
        for own in range(bases):
            known = terms.generators[bases:].compress(terms.classes[bases:] == own, axis=0)
            count = ROOTS + min(len(known), _REGROWN)
            parts.append(np.full((count, LONGEST), -1, np.int32))
            propose(self._fit, self._attributes, self._search, own, known, parts[-1])
        found = _terms(np.vstack(parts), np.repeat(np.arange(bases), list(map(len, parts))))
        terms = Terms._make(np.concatenate([terms[k], found[k]]) for k in range(len(terms)))
        keys = self._codes[terms.generators].sum(axis=1) + terms.classes
        return _take(terms, np.sort(np.unique(keys, return_index=True)[1]))

    def _descend(self, bar: float, rate: float, ridge: float, moved: Any = slice(None)) -> None:
        part = _take(self.terms, moved)
        descend(self._fit, self._attributes, part, bar, rate, ridge)
        self.terms.weights[moved], self.terms.curvatures[moved] = part.weights, part.curvatures
        self._normalise()
        kept = (self.terms.weights > 0) | (self.terms.generators[:, 0] < 0)
        self.terms = _take(self.terms, np.flatnonzero(kept))

    def _normalise(self) -> None:
        self._odds /= self._odds.sum(axis=0)
        self._fit.totals[:] = 1


def _terms(generators: Indices, classes: Int64s) -> Terms:
    return Terms(np.asarray(generators, np.int32), classes, *np.zeros((3, len(classes))))


def _take(terms: Terms, kept: Indices) -> Terms:
    return Terms._make(part[kept] for part in terms)

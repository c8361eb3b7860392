"""The fit for tables: grow hypotheses, prune them, and relax their weights.

Held-out objects say how far each of the three goes, and how sure the result may be.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fcakit.compiled.types import Floats, Indices, Int64s
from fcakit.core.context import Context
from fcakit.core.inclusion import keys_of, random_codes
from fcakit.core.sets import Sets, offsets_of
from fcakit.learn.weighted.attributes import Attributes, attributes_of
from fcakit.learn.weighted.confidence import least_loss
from fcakit.learn.weighted.descent import Terms
from fcakit.learn.weighted.ensemble import Ensemble
from fcakit.learn.weighted.learner import Learner

_MOST_OBJECTS, _MOST_SCORES = 1 << 18, 1 << 24  # to learn from
_FOLDS, _ENOUGH_HELD = 5, 1500  # no more folds are tried than hold out this many objects
_MOST_ROUNDS, _PATIENCE, _MOST_RELAXED = 300, 5, 20
_MOST_GROWN = 15_000  # hypotheses
_LEAST_GAIN = 0.002  # the log-loss that twice the rounds must gain
_TOY, _SKETCHED = 10, 3  # up to so many objects get so many rounds, even if no fold confirms them
_UNSURE = 2.0  # the loss of all objects together that is too small to be worth twice the length
_CLEAN = 0.03  # a loss under this marks a table without noise
_SHARPNESS, _PULL = (0.3, 3.0), 4  # its bounds, and how strongly it is drawn to 1
_KEPT = 0.8  # the share of the hypotheses that outlives a step of pruning


def fit_conjunctions(
    context: Context,
    labels: Indices,
    weights: Floats | None = None,
    *,
    order: Indices | None = None,
    groups: Indices | None = None,
    seed: int = 0,
    tolerance: float = 0.004,
    max_hypotheses: int | None = None,
) -> Ensemble:
    """Weighted generators whose softmax is calibrated on objects that they were not fitted on.

    :param labels: each object's class, counted from 0.
    :param weights: how much each object counts.
    :param order: take the objects in this order, which the other arrays already have.
    :param seed: draws the objects to learn from, where there are too many.
    :param groups: a number for each object. Those that share one are held out together.
    :param tolerance: the held-out log-loss that halving the number of hypotheses may cost.
    """
    random, count = np.random.default_rng(seed), int(labels.max()) + 1
    weights = np.ones(len(labels)) if weights is None else weights
    objects, masses = _sample(labels, weights, min(_MOST_OBJECTS, _MOST_SCORES // count), random)
    attributes = attributes_of(context, objects if order is None else order[objects])
    labels = labels[objects].astype(np.int64)
    model = Learner(attributes, labels, masses, count)
    folds = _folds(attributes, labels, None if groups is None else groups[objects])
    trial = _Trial(attributes, labels, masses, count, folds)
    rounds = trial.grow()
    if not rounds and len(labels) <= _TOY:
        return _ensemble(_sketch(model, max_hypotheses), 1.0, attributes, context.shape[1])
    for _ in range(rounds):
        model.grow()
    model.settle()
    for size in trial.prune(len(model), tolerance, max_hypotheses):
        model.prune(size)
    for _ in range(trial.relax()):
        model.relax()
    return _ensemble(model, trial.state.sharpness, attributes, context.shape[1])


def _sketch(model: Learner, most: int | None) -> Learner:
    """One light hypothesis for each class, where the objects are too few to hold any out."""
    for _ in range(_SKETCHED):
        model.grow()
    model.settle()
    while len(model) > (size := min(len(model.prior), most or len(model.prior))):
        model.prune(max(size, int(len(model) * _KEPT)))
    return model


class _State(NamedTuple):
    """The mean held-out log-loss, once all terms are multiplied by the best `sharpness`."""

    loss: float
    sharpness: float
    terms: list[Terms]  # of each fold's model


class _Trial:
    """Models that each leave out a fold, and take the same steps as the real one will."""

    def __init__(
        self,
        attributes: Attributes,
        labels: Int64s,
        masses: Floats,
        count: int,
        folds: Int64s,
    ) -> None:
        used = np.unique(folds)[: int(np.ceil(_FOLDS * _ENOUGH_HELD / len(labels)))]
        self._held = [np.flatnonzero(folds == fold) for fold in used]
        self._learners = [Learner(attributes, labels, masses * (folds != f), count) for f in used]
        held, self._total = np.concatenate(self._held), masses.sum()
        self._labels, self._masses = labels[held], masses[held]
        priors = np.column_stack([learner.prior for learner in self._learners])
        self._priors = np.repeat(priors, list(map(len, self._held)), axis=1)
        self.state = _State(np.inf, 1.0, [])

    def grow(self) -> int:
        """Grow until the loss stops falling, go back to the best round, and say which it is."""
        null = best = self._judge()
        luck = min(2 / self._masses.sum(), null.loss / 8)  # noise often gains this much
        rounds = 0
        for round_ in range(1, _MOST_ROUNDS + 1):
            latest = self._after(Learner.grow)
            gain = _LEAST_GAIN * np.log2(round_ / max(1, rounds))
            if latest.loss < min(best.loss - gain, null.loss - luck):
                rounds, best = round_, latest
            patience = _PATIENCE + min(rounds / 2, 2 * _PATIENCE + rounds / 10)
            if round_ >= rounds + patience or len(self._learners[0]) > _MOST_GROWN:
                break
        self._return_to(best)
        return rounds

    def prune(self, size: int, tolerance: float, most: int | None) -> list[int]:
        """Go on to the size whose loss and length cost least, and give the sizes on the way."""

        def cost(state: _State) -> float:
            # Near 0, a little more loss means wrong answers where there were none.
            strictness = _CLEAN * np.log(state.loss + _CLEAN / 10)
            return float(state.loss + strictness + price * np.log2(size + count))

        count, most = len(self._priors), size if most is None else most
        price = tolerance and tolerance + _UNSURE / self._total
        best, sizes, steps = self.state, [], 0
        least = cost(best) if size <= most else np.inf
        self._after(Learner.settle)
        while size > most or (size > count and price and cost(self.state) <= least + price):
            size = max(int(size * _KEPT), most if size > most else count)
            sizes.append(size)
            latest = self._after(Learner.prune, size)
            if size <= most and cost(latest) <= least:
                steps, best, least = len(sizes), latest, cost(latest)
        self._return_to(best)
        return sizes[:steps]

    def relax(self) -> int:
        """Relax the weights while that lowers the loss, and say how many steps did."""
        best, steps = self.state, 0
        for step in range(1, _MOST_RELAXED + 1):
            if self._after(Learner.relax).loss < best.loss - _LEAST_GAIN / 100:
                best, steps = self.state, step
            elif step > steps + _PATIENCE // 2:
                break
        self.state = best
        return steps

    def _after(self, step: Callable[..., None], *arguments: int) -> _State:
        for learner in self._learners:
            step(learner, *arguments)
        return self._judge()

    def _return_to(self, state: _State) -> None:
        self.state = state
        for learner, terms in zip(self._learners, state.terms, strict=True):
            learner.return_to(terms)

    def _judge(self) -> _State:
        pairs = zip(self._learners, self._held, strict=True)
        scores = np.hstack([learner.scores(held) for learner, held in pairs])
        # Few objects prove little, so one more is taken to be wrong.
        known = self._priors, self._labels, self._masses, 1 / (self._masses.sum() + 2)
        start = np.array([self.state.sharpness])
        loss, [sharpness] = least_loss(scores[None], *known, start, pull=_PULL, bounds=_SHARPNESS)
        self.state = _State(loss, sharpness, [learner.terms for learner in self._learners])
        return self.state


def _sample(
    labels: Indices, weights: Floats, limit: int, random: np.random.Generator
) -> tuple[Indices, Floats]:
    """About `limit` objects at most, and their masses. The largest classes are thinned first."""
    objects = np.flatnonzero(weights > 0)
    masses = weights[objects] / weights.max()
    if len(objects) > limit:
        own = labels[objects]
        sizes = np.bincount(own)
        rests = limit - offsets_of(np.sort(sizes))[:-1]
        quota = max(1, np.max(rests // np.arange(len(sizes), 0, -1)))
        order = np.lexsort([random.random(len(own)), own])
        kept = np.sort(
            order[np.arange(len(own)) - np.repeat(offsets_of(sizes)[:-1], sizes) < quota]
        )
        objects, masses = objects[kept], masses[kept] * np.maximum(sizes / quota, 1)[own[kept]]
    # Unequal weights carry less evidence. The masses add up to Kish's effective sample size.
    return objects, masses * masses.sum() / (masses @ masses)


def _folds(attributes: Attributes, labels: Int64s, groups: Indices | None) -> Int64s:
    """A fold for each object, with the classes spread evenly and each group in one.

    Some equal rows are natural, and will recur among new objects too. But where a third of a class
    are copies, they stand for weights, and share a fold, unless there are too few kinds of row.
    """
    added = Sets(attributes.offsets, attributes.members, attributes.width)
    keys = keys_of(added, random_codes(attributes.width))
    _, firsts, kinds = np.unique(keys, return_index=True, return_inverse=True)
    sizes = np.bincount(labels)
    originals = labels[np.unique(kinds * len(sizes) + labels, return_index=True)[1]]
    copied = np.any(3 * np.bincount(originals) < 2 * sizes)
    if not copied or len(firsts) < max(12, min(len(labels) / 10, 200)):
        firsts = kinds = np.arange(len(labels))
    if groups is not None and len(np.unique(groups)) > 1:
        _, firsts, kinds = np.unique(groups, return_index=True, return_inverse=True)
    folds = np.empty(len(firsts), np.int64)
    random = np.random.default_rng(0)  # one table should give one scorecard, whatever the seed
    order = np.lexsort([random.random(len(labels))[firsts], labels[firsts]])
    folds[order] = np.arange(len(firsts)) % _FOLDS
    return folds[kinds]


def _ensemble(model: Learner, sharpness: float, attributes: Attributes, width: int) -> Ensemble:
    """The terms, in which generators of one class and extent have become the heaviest of them."""
    (generators, classes, weights, *_), bases = model.terms, len(model.prior)
    base = model.prior + sharpness * weights[:bases]
    order = bases + np.argsort(-weights[bases:], kind="stable")
    bits = attributes.bits.reshape(-1, attributes.words)  # the last row, -1, holds all objects
    merged: dict[tuple[int, bytes], list[int]] = {}
    for j in order.tolist():
        extent = np.bitwise_and.reduce(bits[generators[j]])
        merged.setdefault((classes[j], extent.tobytes()), []).append(j)
    sums = np.array([weights[equal].sum() for equal in merged.values()])
    order = np.argsort(-sums, kind="stable")
    kept = np.array([equal[0] for equal in merged.values()], np.int64)[order]
    owners, slots = np.nonzero(generators[kept] >= 0)
    members = attributes.places[generators[kept][owners, slots]]
    found = Sets.from_pairs(owners, members, len(kept), width)
    return Ensemble(found, classes[kept], sharpness * sums[order], base - base.mean())

"""The fit for texts. Each hypothesis is one marker, such as ``whilst`` or ``upon≤0.12%``.

Texts differ by many small things, so ridge regression weighs all attributes at once, and each
class keeps its heaviest. The same is done without a fifth of the precedents at a time, and the
scores of those set the scale of the weights, which makes the probabilities honest.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from fcakit.compiled.types import Flags, Floats, Indices
from fcakit.core.context import Context
from fcakit.core.sets import Sets
from fcakit.learn.scalers.fitted import TermRates
from fcakit.learn.weighted.confidence import calibrated
from fcakit.learn.weighted.ensemble import Ensemble

Singles = NDArray[np.float32]

_MATCHES = 250  # about this many of a class's markers match a text
_FEW = 4  # fewer precedents a class cannot tell the best markers, so up to twice as many stay
_RARE_COST = 0.02  # a marker counts as at least this much of a match, which bounds the model
_PRESENCE = 0.35  # the scale of a word that every text has, beside 1 for a threshold
_LONG = 300  # in texts of this many tokens, thresholds have half their scale
_VERY_LONG = 15_000  # in longer ones, which words are present mostly shows the length
_FOLDS, _ENOUGH = 5, 250  # no more folds are tried once this many precedents were held out
_RESIDUAL, _MOST_STEPS = 0.03, 100  # when conjugate gradients stop
_GRAM = 24  # with fewer texts than this for each regression, their products are worth storing
_DENSE, _CELLS = 0.05, 1 << 25  # with more crosses, and fewer cells, a dense matrix is faster
_UNTESTED = 2 / 3  # the confidence on its own precedents of a model that nothing could test


def fit_markers(
    context: Context,
    labels: Indices,
    weights: Floats | None,
    terms: TermRates,
    *,
    groups: Indices | None = None,
    tolerance: float = 0.004,
    max_hypotheses: int | None = None,
) -> Ensemble:
    """Weighted markers for the classes 0, 1, … Nothing is random, so there is no seed.

    :param groups: precedents of one group, such as the samples of a text, are held out together.
    :param tolerance: the held-out accuracy that fewer markers may cost. With 0, all are kept.
    """
    weights = np.ones(len(labels)) if weights is None else weights
    features = _Features.of(context, terms)
    held = _held_out(labels, weights, groups)
    # The first of these models learns from every precedent, and each other one lacks a fold.
    known = np.vstack([np.ones(len(labels), np.bool_), ~held]) * weights
    members = np.eye(labels.max() + 1)[labels]
    sizes = known @ members
    prior = np.log(np.maximum(sizes[0], 1e-9 * sizes[0].sum()) / sizes[0].sum())
    balanced = known / np.maximum(sizes, 1e-300)[:, labels]
    balanced *= np.count_nonzero(known, axis=1, keepdims=True) / balanced.sum(1, keepdims=True)
    ranked = [_Ranked.of(features, *pair) for pair in _ridge(features, members, balanced)]
    tested = np.nonzero(held)[1]

    def trial(matches: float) -> tuple[Singles, Floats]:
        whole, *others = (model.heaviest(matches, max_hypotheses) for model in ranked)
        scores = [
            features.scores(markers, model.means, np.flatnonzero(fold))
            for markers, model, fold in zip(others, ranked[1:], held, strict=True)
        ]
        return whole, np.vstack([np.empty((0, len(prior))), *scores])

    def accuracy(scores: Floats) -> float:
        return float(np.mean(scores.argmax(axis=1) == labels[tested]))

    few = np.clip(_FEW * len(prior) / len(labels), 1, 2)
    matches = few * _MATCHES if tolerance else np.inf
    markers, scores = trial(matches)
    if tolerance * len(tested) >= 5:  # a smaller loss cannot be measured
        needed = accuracy(scores) - tolerance
        while matches > 1 and accuracy((fewer := trial(matches := matches / 2))[1]) >= needed:
            markers, scores = fewer
    means = ranked[0].means
    if len(np.unique(labels[tested])) > 1:  # on one class alone, always naming it would be best
        scale, base = calibrated(scores, prior, labels[tested], weights[tested])
    else:
        scores = features.scores(markers, means, np.arange(len(labels)))
        scale, base = calibrated(scores, prior, labels, weights, 1 - _UNTESTED)
    return features.ensemble(scale * markers.astype(np.float64), means, base)


class _Features(NamedTuple):
    """The attributes that say "present" or "above". A negative weight goes to the opposite one."""

    crosses: Any
    """Texts × features, as ones in a dense or sparse matrix."""
    attributes: Indices
    opposites: Indices
    """The attribute that says "at most", or -1."""
    scales: Singles
    """How far each feature is trusted before any class is seen."""
    width: int

    @classmethod
    def of(cls, context: Context, terms: TermRates) -> "_Features":
        rows = context._rows
        # Where weights are equal, as with very few precedents, the commoner term comes first.
        attributes = np.flatnonzero(terms.above)
        rates = terms.rates.sum(axis=0)[terms.columns[attributes]]
        attributes = attributes[np.argsort(-rates, kind="stable")]
        # Sorted by term and threshold, an "at most" stands just before its "above".
        # The scaler of a saved model may have kept only one of the two.
        order = np.lexsort((terms.above, terms.values, terms.columns))
        same = (np.diff(terms.columns[order]) == 0) & (np.diff(terms.values[order]) == 0)
        below = np.flatnonzero(same)
        opposites = np.full(rows.width, -1)
        opposites[order[below + 1]] = order[below]
        opposites = opposites[attributes]
        crosses = rows.to_sparse()
        if context.density > _DENSE and len(rows) * rows.width < _CELLS:
            crosses = crosses.toarray().take(attributes, axis=1).astype(np.float32)
        else:
            crosses = csr_array(crosses[:, attributes], dtype=np.float32)
        # A rare word tells more by its presence, and a rate tells more in a long text.
        rarity = 1 - np.log(np.maximum(crosses.sum(axis=0), 1) / len(rows))
        length = np.median(terms.lengths)
        presence = _PRESENCE * rarity / np.sqrt(1 + length / _VERY_LONG)
        scales = np.where(terms.values[attributes], length / (length + _LONG), presence)
        return cls(crosses, attributes, opposites, scales.astype(np.float32), rows.width)

    def scores(self, markers: Singles, means: Singles, texts: Indices) -> Floats:
        return np.asarray(self.crosses[texts] @ markers.T - markers @ means, np.float64)

    def ensemble(self, markers: Floats, means: Singles, base: Floats) -> Ensemble:
        classes, features = np.nonzero(markers)
        signed = markers[classes, features]
        attributes = np.where(signed > 0, self.attributes[features], self.opposites[features])
        weights = np.abs(signed)
        usual = np.where(signed > 0, means[features], 1 - means[features])
        expected = np.bincount(classes, weights * usual, len(base))
        order = np.argsort(-weights, kind="stable")
        generators = Sets(np.arange(len(order) + 1), attributes[order], self.width)
        base = base + (expected.max() - expected).round(4)
        return Ensemble(generators, classes[order], weights[order], base)


def _held_out(labels: Indices, weights: Floats, groups: Indices | None) -> Flags:
    """For each fold, the precedents that it leaves out.

    A fold takes neighbours, which often share a source. A class's only precedent is in no fold.
    """
    owners = np.arange(len(labels)) if groups is None else groups
    folds = np.full(len(labels), -1)
    count = min(_FOLDS, np.bincount(labels).max())
    for label in range(labels.max() + 1):
        own = np.flatnonzero((labels == label) & (weights > 0))
        distinct, places = np.unique(owners[own], return_inverse=True)
        if len(distinct) == 1:
            places = np.arange(len(own))
        if len(own) > 1:
            folds[own] = (places * count // (places.max() + 1) + label) % count
    held = folds == np.unique(folds[folds >= 0])[:, None]
    sizes = held.sum(axis=1)
    return np.asarray(held[np.cumsum(sizes) - sizes < _ENOUGH])


def _ridge(features: _Features, members: Floats, weights: Floats) -> list[tuple[Singles, Singles]]:
    """Weighted ridge regression with an intercept, once for each row of `weights`.

    The dual form is solved, for all rows and classes together. Each result has the coefficients
    of the scaled features (classes × features), and the features' weighted means.
    """
    crosses, squares = features.crosses, features.scales[:, None] ** 2
    (size, classes), models = members.shape, len(weights)
    shares = (weights / weights.sum(axis=1, keepdims=True)).T.astype(np.float32)
    means = (crosses.T @ shares).clip(0, 1)
    # The penalty is the mean squared length of a centred row.
    penalty = np.repeat((squares * means * (1 - means)).sum(axis=0), classes) + 1e-6
    roots = np.repeat(np.sqrt(weights.T), classes, axis=1).astype(np.float32)
    shares = np.repeat(shares, classes, axis=1)
    gram = None
    if isinstance(crosses, np.ndarray) and size < _GRAM * models * classes:
        scaled = (crosses - means[:, 0]) * features.scales
        gram = scaled @ scaled.T

    def centred(values: Singles) -> Singles:
        return np.asarray(roots * (values - np.einsum("ij,ij->j", shares, values)))

    def times(vectors: Singles) -> Singles:
        duals = roots * vectors
        duals -= shares * duals.sum(axis=0)
        similar = crosses @ (squares * (crosses.T @ duals)) if gram is None else gram @ duals
        return np.asarray(centred(similar) + penalty * vectors)

    duals = roots * _solved(times, centred(np.tile(members.astype(np.float32), models)))
    duals -= shares * duals.sum(axis=0)
    found = np.ascontiguousarray((crosses.T @ duals).T) * features.scales
    return list(zip(found.reshape(models, classes, -1), means.T.copy(), strict=True))


def _solved(times: Callable[[Singles], Singles], targets: Singles) -> Singles:
    """Conjugate gradients for ``times(x) = targets``, each column by itself."""
    solution, residual, direction = np.zeros_like(targets), targets.copy(), targets
    error = np.einsum("ij,ij->j", residual, residual)
    negligible, enough = 1e-8 * error + 1e-20, _RESIDUAL**2 * error.sum()
    for _ in range(_MOST_STEPS):
        if error.sum() <= enough:
            break
        image = times(direction)
        step = error / (np.einsum("ij,ij->j", direction, image) + negligible)
        solution += step * direction
        residual -= step * image
        before, error = error, np.einsum("ij,ij->j", residual, residual)
        direction = residual + error / (before + negligible) * direction
    return solution


class _Ranked(NamedTuple):
    """One model's weights (classes × features), and each class's features from the heaviest."""

    weights: Singles
    means: Singles
    usual: Singles
    """The share of texts that each marker matches."""
    order: Indices
    costs: Singles
    """Along `order`, the matches so far."""

    @classmethod
    def of(cls, features: _Features, coefficients: Singles, means: Singles) -> "_Ranked":
        # Only a common word counts by its absence, and what does not vary is rounding error.
        varies = (means > 1e-6) & (means < 1 - 1e-6)
        coefficients = coefficients * (varies & ((coefficients > 0) | (features.opposites >= 0)))
        # Positive floats sort as their bits do. The last bits are noise, and give way to the place.
        sizes = (np.abs(coefficients).view(np.int32) >> 12).astype(np.int64)
        order = np.sort(np.arange(len(means)) - (sizes << 32), axis=1) & 0xFFFFFFFF
        usual = np.abs((coefficients < 0) - means)
        costs = np.cumsum(np.take_along_axis(usual, order, axis=1) + _RARE_COST, axis=1)
        return cls(coefficients * features.scales, means, usual, order, costs)

    def heaviest(self, matches: float, most: int | None) -> Singles:
        """The weights of the first markers, and zero for the rest."""
        classes = len(self.weights)
        markers = np.zeros_like(self.weights)
        for label in range(classes):
            count = max(1, int(np.searchsorted(self.costs[label], matches)))
            if most is not None:
                count = min(count, (most + classes - 1 - label) // classes)
            kept = self.order[label, :count]
            weights = self.weights[label, kept]
            # An average text gets the same sum in every class, so the sums compare directly.
            markers[label, kept] = weights / (np.abs(weights) @ self.usual[label, kept] + 1e-12)
        return markers

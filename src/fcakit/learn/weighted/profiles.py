"""How far a text lies from a class, to tell when it may belong to none.

Markers only say which class fits best. A profile says how well that class fits: it is the class's
rates of the commonest terms, and the distance from it is a kind of Burrows's Delta. Rates are taken
as square roots, whose sampling error depends on the text's length alone.
"""

from typing import Any, NamedTuple

import numpy as np

from fcakit.compiled.types import Floats, Indices, Int64s
from fcakit.core.sets import Sets
from fcakit.learn.scalers.fitted import TermRates

_FEWEST_TERMS, _MOST_TERMS = 20, 200
_FEWEST_HELD = 3  # two texts give only one distance
_SHORTEST = 300  # tokens. The rates of a shorter text are mostly chance
_TYPICAL_TEXTS = 10  # a term's variance starts as that of a typical term in so many texts
_STEADIEST = 0.2  # no variance is under this share of the sampling error's
_POOLED_TEXTS = 2  # a class's usual distance starts as that of so many texts of any class
_LIMIT = 1.3  # times the usual distance
# In longer texts less of the distance is sampling error, which evens out, so the limit rises.
_LONG, _RISE = 10_000, 0.1
_WITHIN = 0.9  # the limit rises until this share of the held-out precedents lies within it


class Profiles(NamedTuple):
    attributes: Indices
    """The presence of each term."""
    roots: Floats
    """Classes × terms: the mean square root of the rate."""
    variances: Floats
    """Of each root among the texts of one class, apart from sampling error."""
    usual: Floats
    """For each class, the distance at which a new text of its own is expected."""
    limit: float
    """The multiple of that beyond which a text is atypical."""

    def deviations(self, texts: TermRates, classes: Indices) -> Floats:
        """Texts × terms: how many standard deviations each rate is from that of the given class."""
        gaps = _roots(texts, self.attributes) - self.roots[classes]
        return np.abs(gaps) / np.sqrt(self.variances + _noise(texts.lengths))

    def distances(self, texts: TermRates, classes: Indices) -> Floats:
        """Each text's distance from its class, where 1 is usual, or NaN for an odd length."""
        distances = self.deviations(texts, classes).mean(axis=1) / self.usual[classes]
        return np.where((texts.lengths < _SHORTEST) | (texts.trust < 1), np.nan, distances)


def fit_profiles(texts: TermRates, labels: Indices, groups: Indices | None) -> Profiles | None:
    """None if the texts are short, their terms few, or too few can be held out."""
    graded = np.isin(texts.columns, texts.columns[~texts.above])
    attributes = np.flatnonzero(graded & texts.above & (texts.values == 0))
    totals = texts.rates.sum(axis=0)[texts.columns[attributes]]
    attributes = np.sort(attributes[np.argsort(-totals, kind="stable")[:_MOST_TERMS]])
    sizes, sources = np.bincount(labels), _sources(labels, groups)
    own = np.bincount(sources)[sources]
    others = sizes[labels] - own
    held = (others > 0) & (texts.lengths >= _SHORTEST)
    length, tested = np.median(texts.lengths), len(np.unique(sources[held]))
    if len(attributes) < _FEWEST_TERMS or length < _SHORTEST or tested < _FEWEST_HELD:
        return None
    roots, noise = _roots(texts, attributes), _noise(texts.lengths)
    means = sums_by(roots, labels) / sizes[:, None]
    gaps, chance, freedom = roots - means[labels], np.median(noise), np.sum(sizes - 1)
    variances = np.maximum((gaps**2).sum(axis=0) / freedom - chance, 0)
    typical = max(np.median(variances), _STEADIEST * chance)
    variances = (freedom * variances + _TYPICAL_TEXTS * typical) / (freedom + _TYPICAL_TEXTS)
    variances = np.maximum(variances, _STEADIEST * chance)

    # Each text is measured from the mean of its class without its own source.
    gaps = gaps[held] + sums_by(gaps, sources)[sources[held]] / others[held, None]
    distances = (np.abs(gaps) / np.sqrt(variances + noise[held])).mean(axis=1)

    # The mean of n sources is itself uncertain, which adds 1/n to the variance of a gap from it.
    counts, kinds = np.bincount(labels, 1 / own), labels[held]
    logs = np.log(np.maximum(distances, 0.1) / np.sqrt(1 + 1 / (counts[kinds] - 1)))
    usual = np.bincount(kinds, logs, len(sizes)) + _POOLED_TEXTS * logs.mean()
    usual /= np.bincount(kinds, minlength=len(sizes)) + _POOLED_TEXTS
    limit = _LIMIT * max(1, length / _LONG) ** _RISE
    limit = float(max(limit, np.exp(np.quantile(logs - usual[kinds], _WITHIN))))
    usual = np.exp(usual) * np.sqrt(1 + 1 / counts)
    return Profiles(attributes, means.round(4), variances, usual, limit)


def _sources(labels: Indices, groups: Indices | None) -> Indices:
    """A number for the texts of one class and group, which are held out together."""
    if groups is None:
        return np.arange(len(labels))
    return np.unique(groups * (labels.max() + 1) + labels, return_inverse=True)[1]


def _roots(texts: TermRates, attributes: Indices) -> Floats:
    """A quarter of an occurrence is added, or else short texts would have lower roots."""
    rates = texts.rates[:, texts.columns[attributes]].toarray()
    return np.asarray(np.sqrt(rates + _noise(texts.lengths)))


def _noise(lengths: Int64s) -> Floats:
    """The variance of the root of a rate in per cent, if words fell at random."""
    return 25 / (lengths[:, None] + 1.0)


def sums_by(rows: Any, owners: Indices) -> Any:
    """For each owner, the sum of its rows of a dense or sparse matrix."""
    members = Sets.from_pairs(owners, np.arange(len(owners)), owners.max() + 1, len(owners))
    return members.to_sparse(np.float64) @ rows

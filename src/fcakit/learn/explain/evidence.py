"""What a model can say about its generators: counts always, and names where it holds them."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from fcakit.compiled.types import Indices, Int64s
from fcakit.core.context import Context
from fcakit.core.inclusion import random_codes
from fcakit.core.sets import Sets, joined, offsets_of
from fcakit.learn.scalers.fitted import TermRates
from fcakit.learn.weighted.ensemble import Ensemble
from fcakit.learn.weighted.profiles import sums_by

# All that cites a text would add up to a list of its words. So a text is cited as a precedent, and
# again as a counterexample, by only 20 generators, or by one for each 5 of its terms.
_CITATIONS, _TERMS_A_CITATION = 20, 5


class Training(NamedTuple):
    """The precedents, the position of each one's class, and their rates if they are texts."""

    context: Context
    labels: Indices
    texts: TermRates | None = None


class Term(NamedTuple):
    """A term that a generator wants to be frequent or ``rare``, and its column of rates."""

    column: int
    name: str
    rare: bool


class Citations(NamedTuple):
    """For each generator, some of the texts that have it, as positions among the ``names``."""

    names: Sequence[str]
    precedents: Sets
    counterexamples: Sets


class PrecedentCounts(NamedTuple):
    """For each generator, how many precedents have it in its own class and in the others."""

    precedents: Int64s
    counterexamples: Int64s
    concepts: Sequence[int]
    """For each generator, the first one of its class that has the same precedents."""
    citations: Citations | None = None


def counts_of(ensemble: Ensemble, training: Training) -> PrecedentCounts:
    context, labels, texts = training
    tallies = np.zeros((2, len(ensemble.weights)), np.int64)
    keys, codes = np.zeros(len(ensemble.weights), np.int64), random_codes(len(labels))
    cited: tuple[list[Sets], list[Sets]] = [], []
    left = None if texts is None or texts.naming == "rows" else np.tile(_quotas(texts), (2, 1))
    for part, extents in ensemble.extents(context):
        owners = extents.owners
        own = labels[extents.members] == ensemble.classes[part][owners]
        keys[part] = np.diff(offsets_of(codes[extents.members] * own)[extents.offsets])
        for side, chosen in enumerate([own, ~own]):
            tallies[side, part] = np.diff(offsets_of(chosen)[extents.offsets])
            if left is not None:
                pairs = _within_quotas(owners[chosen], extents.members[chosen], left[side])
                cited[side].append(Sets.from_pairs(*pairs, len(extents), len(labels)))
    lists = (joined(parts, len(labels)) for parts in cited)
    citations = None if left is None else Citations(context.objects, *lists)
    _, firsts, alike = np.unique(keys + ensemble.classes, return_index=True, return_inverse=True)
    return PrecedentCounts(tallies[0], tallies[1], firsts[alike].tolist(), citations)


def _within_quotas(owners: Indices, texts: Indices, left: Int64s) -> tuple[Indices, Indices]:
    """The first pairs of each text, as many as it has ``left``, which goes down by them."""
    order, counts = np.argsort(texts, kind="stable"), np.bincount(texts, minlength=len(left))
    kept = order[np.arange(len(order)) < np.repeat(offsets_of(counts)[:-1] + left, counts)]
    left -= counts
    return owners[kept], texts[kept]


def _quotas(texts: TermRates) -> Int64s:
    terms: Int64s = np.diff(texts.rates.tocsr().indptr).astype(np.int64)
    return np.maximum(_CITATIONS, terms // _TERMS_A_CITATION)


def mean_rates(attributes: Indices, texts: TermRates, labels: Indices) -> dict[str, list[float]]:
    """For the term of each of these attributes, its mean rate in the texts of each class."""
    used = np.unique(texts.columns[attributes])
    means = sums_by(texts.rates[:, used], labels).toarray().T / np.bincount(labels)
    return dict(zip((texts.terms[k] for k in used), means.round(5).tolist(), strict=True))


def terms_of(ensemble: Ensemble, texts: TermRates) -> list[tuple[Term, ...]]:
    """For each generator, the terms of its attributes. The thresholds on a term all give one."""
    generators = ensemble.generators
    columns, rare = texts.columns[generators.members].tolist(), ~texts.above[generators.members]
    terms = tuple(map(Term, columns, map(texts.terms.__getitem__, columns), rare.tolist()))
    return [terms[first:last] for first, last in pairwise(generators.offsets.tolist())]


def marker_keys(ensemble: Ensemble, terms: list[tuple[Term, ...]]) -> list[int]:
    """For each generator, the first one of its class that has the same terms."""
    firsts: dict[Hashable, int] = {}
    keys = zip(ensemble.classes.tolist(), terms, strict=True)
    return [firsts.setdefault(key, k) for k, key in enumerate(keys)]


def grouped(places: Indices, keys: Sequence[int]) -> list[list[int]]:
    groups = defaultdict(list)
    for place in places.tolist():
        groups[keys[place]].append(place)
    return list(groups.values())

"""All that a fitted classifier knows, and how that decides the objects of a context."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fcakit.compiled.types import Flags, Floats, Indices, Int64s
from fcakit.core.context import Context
from fcakit.core.derivation import transpose
from fcakit.core.labels import Labels
from fcakit.core.sets import Sets, joined
from fcakit.learn.explain.evidence import (
    PrecedentCounts,
    Training,
    counts_of,
    marker_keys,
    mean_rates,
    terms_of,
)
from fcakit.learn.explain.explanation import Explanation, TextWording
from fcakit.learn.explain.hypothesis import Hypotheses
from fcakit.learn.explain.outcomes import Decision
from fcakit.learn.inputs import InnerScaler
from fcakit.learn.scalers.fitted import FittedTableScaler, TermRates
from fcakit.learn.strict.lazy import matches
from fcakit.learn.strict.rule import outcomes
from fcakit.learn.weighted.ensemble import Ensemble
from fcakit.learn.weighted.profiles import Profiles


class Decided(NamedTuple):
    """For each object its decision, its probabilities, and its distance from its class or NaN."""

    decisions: list[Decision]
    probabilities: Floats
    distances: Floats


@dataclass(frozen=True, eq=False)
class Learned:
    """Classes are known by their positions in `classes`, and attributes by theirs."""

    classes: NDArray[Any]
    sizes: Int64s
    """The number of precedents in each class."""
    attributes: Labels
    scaler: InnerScaler
    ensemble: Ensemble | None
    """None for the strict rule, which seeks hypotheses for each object."""
    training: Training | None
    harmless: Flags
    """The attributes whose names give no precedent away. Others are saved only if they are used."""
    fallback: Floats | None = None
    """The probabilities where nothing matches. Base scores serve for that only in a table: they
    are fitted to what is usual, and a text without any marker is empty or foreign."""
    profiles: Profiles | None = None
    cites_files: bool = False
    target: str | None = None
    saved_counts: PrecedentCounts | None = None
    saved_rates: Mapping[str, Sequence[float]] = field(default_factory=dict)

    # Only explanations and files need these two, so fitting does not wait for them.

    @cached_property
    def class_rates(self) -> Mapping[str, Sequence[float]]:
        if self.ensemble is None or self.training is None or self.training.texts is None:
            return self.saved_rates
        return mean_rates(self._used, self.training.texts, self.training.labels)

    @cached_property
    def counts(self) -> PrecedentCounts:
        if self.saved_counts is not None:
            return self.saved_counts
        assert self.ensemble is not None and self.training is not None
        return counts_of(self.ensemble, self.training)

    @property
    def _used(self) -> Indices:
        """The attributes that decisions rest on."""
        assert self.ensemble is not None
        members = self.ensemble.generators.members
        return np.union1d(members, self.profiles.attributes) if self.profiles else members

    def without_rows(self) -> "Learned":
        """Counts in place of the precedents. Of their names, only those of files stay."""
        counts = self.counts if self.cites_files else self.counts._replace(citations=None)
        return replace(self, training=None, saved_counts=counts, saved_rates=self.class_rates)

    def shareable(self) -> "Learned":
        """Without the precedents, and without attributes that are neither used nor harmless."""
        assert self.ensemble is not None
        harmless = self.harmless
        if self.attributes.scaled:  # a column that nothing uses need not be in new rows
            columns = np.array([origin.column for origin in self.attributes.origins], object)
            harmless = harmless & np.isin(columns, columns[self._used])
        kept = np.union1d(np.flatnonzero(harmless), self._used)
        if profiles := self.profiles:
            profiles = profiles._replace(attributes=np.searchsorted(kept, profiles.attributes))
        attributes, scaler = self.attributes.take(kept), self.scaler
        if isinstance(scaler, FittedTableScaler):
            scaler = scaler._keeping(attributes.names)
        ensemble = replace(self.ensemble, generators=self.ensemble.generators.restrict(kept))
        return replace(
            self.without_rows(),
            attributes=attributes,
            scaler=scaler,
            ensemble=ensemble,
            harmless=self.harmless[kept],
            profiles=profiles,
        )

    def hypotheses(self, shows_precedents: bool, witnesses: Ensemble | None = None) -> Hypotheses:
        """Those of the weighted rule, or else those that the strict rule found for some objects."""
        ensemble, training = witnesses or self.ensemble, self.training
        assert ensemble is not None
        counts = counts_of(witnesses, training) if witnesses and training else self.counts
        shown = training is not None and (shows_precedents or witnesses is not None)
        return Hypotheses(self.classes.tolist(), self.attributes, ensemble, counts, training, shown)

    def scores(self, context: Context) -> Floats:
        """One for each object and class."""
        return self.ensemble.scores(context) if self.ensemble else self._witnesses(context)[2]

    def probabilities(self, scores: Floats, texts: TermRates | None) -> Floats:
        scaled = scores if texts is None else texts.trust[:, None] * scores
        shares: Floats = np.exp(scaled - scaled.max(axis=1, keepdims=True))
        if self.fallback is not None:
            # Under the strict rule, the classes that match share by their sizes.
            shares = shares if self.ensemble else scores * self.fallback
            shares[self._unmatched(scores)] = self.fallback
        shares /= shares.sum(axis=1, keepdims=True)
        return shares

    def decided(self, scores: Floats, texts: TermRates | None, threshold: float) -> Decided:
        classes, shares = self.classes.tolist(), self.probabilities(scores, texts)
        leading, confidence = shares.argmax(axis=1), shares.max(axis=1)
        distances, limit = np.full(len(scores), np.nan), np.inf
        if self.profiles and texts:
            distances, limit = self.profiles.distances(texts, leading), self.profiles.limit
        if self.ensemble is None:
            refused, names = np.count_nonzero(scores, axis=1) != 1, outcomes(scores > 0)
        else:
            cases = [refused := confidence < threshold, self._unmatched(scores), distances > limit]
            names = np.select(cases, ["uncertain", "default", "atypical"], "decided").tolist()
        labels = (None if no else classes[k] for no, k in zip(refused, leading, strict=True))
        return Decided(list(map(Decision, labels, names, confidence.tolist())), shares, distances)

    def explanations(
        self, context: Context, texts: TermRates | None, threshold: float, shows_precedents: bool
    ) -> list[Explanation]:
        if self.ensemble is None:
            witnesses, extents, scores = self._witnesses(context)
            source = self.hypotheses(True, witnesses)
        else:
            source, scores = self.hypotheses(shows_precedents), self.scores(context)
            extents = context._extents(self.ensemble.generators)
        decisions, shares, distances = self.decided(scores, texts, threshold)
        ensemble, classes, wording = source.ensemble, source.classes, None
        if texts is not None:
            rows, terms = texts._replace(rates=texts.rates.tocsr()), terms_of(ensemble, texts)
            keys = marker_keys(ensemble, terms)
            wording = TextWording(rows, self.class_rates, terms, keys, self.profiles)
        ranks = np.argsort(-shares, axis=1, kind="stable")[:, :2].tolist()
        matches = transpose(extents)
        bases = np.broadcast_to(ensemble.base, scores.shape).copy()
        if self.ensemble is not None and self.fallback is not None:
            unmatched = self._unmatched(scores)
            bases[unmatched] = scores[unmatched] = np.log(self.fallback)

        def by_class(values: Floats) -> dict[Any, float]:
            return dict(zip(classes, values.tolist(), strict=True))

        return [
            Explanation(
                name=name,
                decision=decisions[g],
                label=classes[ranks[g][0]],
                rival=classes[ranks[g][1]],
                probabilities=by_class(shares[g]),
                base=by_class(bases[g]),
                scores=by_class(scores[g]),
                distance=None if np.isnan(distances[g]) else float(distances[g]),
                _source=source,
                _matching=matches[g],
                _wording=wording,
                _position=g,
            )
            for g, name in enumerate(context.objects)
        ]

    def _unmatched(self, scores: Floats) -> Flags:
        return np.asarray((scores == (self.ensemble.base if self.ensemble else 0)).all(axis=1))

    def _witnesses(self, context: Context) -> tuple[Ensemble, Sets, Floats]:
        """Strict hypotheses, the object that has each, and scores of 1 where there is one."""
        assert self.training is not None
        known, labels, _ = self.training
        found, parts = matches(known._rows, labels, len(self.classes), context._rows)
        classes, objects = np.nonzero(found.T)
        parts = [part.take(objects[classes == k]) for k, part in enumerate(parts)]
        generators, base = joined(parts, context.shape[1]), np.zeros(len(self.classes))
        witnesses = Ensemble(generators, classes, np.ones(len(classes)), base)
        extents = Sets(np.arange(len(classes) + 1), objects.astype(np.int32), context.shape[0])
        return witnesses, extents, found.astype(np.float64)

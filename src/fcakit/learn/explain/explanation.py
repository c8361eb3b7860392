"""The hypotheses behind a decision, as data that prints well."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from fcakit.compiled.types import Flags, Indices
from fcakit.core.support.display import plural, visible
from fcakit.learn.explain.evidence import Term
from fcakit.learn.explain.hypothesis import INDENT, Hypotheses, WeightedHypothesis, quoted
from fcakit.learn.explain.outcomes import WEIGHTED_OUTCOMES, Decision, sureness
from fcakit.learn.scalers.fitted import TermRates
from fcakit.learn.weighted.profiles import Profiles

_DOUBTED = 0.7  # under this trust in a text, its explanation says so
_ODD_LENGTH = (
    "the confidence is lowered, as this text is far shorter or longer than the precedents: "
    "train with --samples of about its length"
)
_FURTHEST = 3  # terms that are named of an atypical text
_CLASSES = 5  # whose scores are shown


class Rate(NamedTuple):
    """How often a term occurs, in per cent of all tokens. It is not made by hand.

    ``rare`` says that the hypothesis needs the term to be rare or absent. ``here`` is its rate in
    the text, and ``leading`` and ``rival`` are the means in the precedents of those two classes.
    The strict rule keeps no means.

    >>> from sklearn.pipeline import make_pipeline
    >>> model = make_pipeline(fcakit.TextScaler(), fcakit.HypothesisClassifier("strict"))
    >>> [why] = fcakit.explain(model.fit(["ship", "horse"], ["sea", "land"]), ["my ship"])
    >>> why.rates(why.reasons_for[0])[0]
    Rate(term='ship', rare=False, here=50.0, leading=None, rival=None)
    """

    term: str
    rare: bool
    here: float
    leading: float | None
    rival: float | None


class TextWording(NamedTuple):
    """What the explanations of some texts share."""

    texts: TermRates
    """With a row of rates for each text, and a column for each of the model's attributes."""
    class_rates: Mapping[str, Sequence[float]]
    terms: Sequence[tuple[Term, ...]]
    """Those of each generator."""
    marker_keys: Sequence[int]
    profiles: Profiles | None


@dataclass(frozen=True, repr=False, eq=False)
class Explanation:
    """Why an object got its decision. It comes from `explain`, and is not made by hand.

    >>> model = fcakit.HypothesisClassifier().fit([[0], [1]] * 20, ["no", "yes"] * 20)
    >>> [why] = model.explain([[1]])
    >>> why.label, why.rival
    ('yes', 'no')
    >>> abs(why.base["yes"] + sum(h.weight for h in why.supporting) - why.scores["yes"]) < 1e-9
    True
    """

    name: str
    """The object's name."""
    decision: Decision
    """Its class, or a refusal."""
    label: Any
    """The leading class, even if the decision is a refusal."""
    probabilities: dict[Any, float]
    """The probability of each class."""
    rival: Any
    """The class that comes second."""
    base: dict[Any, float]
    """Each class's score before any hypothesis matches."""
    scores: dict[Any, float]
    """Each class's base score and matching weights together."""
    distance: float | None
    """How far a text is from the leading class, where its held-out precedents average 1.
    Rows have none, nor have texts that are short or of another length than the precedents."""
    _source: Hypotheses
    _matching: Indices
    _wording: TextWording | None
    _position: int

    @cached_property
    def supporting(self) -> tuple[WeightedHypothesis, ...]:
        """All hypotheses of the leading class that match, heaviest first."""
        return self._source.concepts(self._matching[self._of_class(self.label)])

    @cached_property
    def opposing(self) -> tuple[WeightedHypothesis, ...]:
        """Likewise those of all other classes."""
        return self._source.concepts(self._matching[~self._of_class(self.label)])

    @cached_property
    def reasons_for(self) -> tuple[WeightedHypothesis, ...]:
        """`supporting` as it is shown. In a text, the thresholds on one term make one marker,
        and the markers that best tell the class from its `rival` come first."""
        return tuple(h for h in self._reasons if h.label == self.label)

    @cached_property
    def reasons_against(self) -> tuple[WeightedHypothesis, ...]:
        """Likewise the hypotheses of the `rival`, or under the strict rule of any other class."""
        return tuple(h for h in self._reasons if h.label != self.label)

    def rates(self, hypothesis: WeightedHypothesis) -> list[Rate]:
        """Say how often the terms of a hypothesis occur.

        :param hypothesis: one of this explanation's.
        :return: a `Rate` for each attribute of its generator, or none if the object is no text.

        >>> model = fcakit.HypothesisClassifier("strict").fit([[1, 0], [0, 1]], ["a", "b"])
        >>> [why] = model.explain([[1, 0]])
        >>> why.rates(why.reasons_for[0])
        []
        """
        if self._wording is None:
            return []
        return [
            Rate(name, rare, self._here.get(column, 0.0), *self._means(name) or (None, None))
            for column, name, rare in self._wording.terms[hypothesis._first]
        ]

    def to_text(self, top: int | None = 5) -> str:
        """Weigh the evidence for the leading class against that for its rival.

        :param top: the number of hypotheses on each side. None shows everything in full.
        :return: the decision, the scores and the hypotheses, as lines of text.

        >>> model = fcakit.HypothesisClassifier("strict").fit([[1, 0], [0, 1]], ["a", "b"])
        >>> print(model.explain([[1, 0]])[0].to_text())
        0: a
        for a: 1 hypothesis
         1.00  0 → a
               1 precedent: 0
               no counterexample
        """
        label, outcome, confidence = self.decision
        verdict, reason = "refused" if label is None else str(label), self._remark
        if self._weighted:
            verdict += f" ({f'{self.label} ' * (label is None)}{sureness(outcome, confidence)})"
        lines = [f"{self.name}: {verdict}" + f"; {reason}" * bool(reason)]
        lines += filter(None, [self._distance_text])
        lines += self._side(f"for {self.label}:", self.label, self.reasons_for, top)
        against = f"against {self.label}:" + f" for {self.rival}," * self._weighted
        lines += self._side(against, self.rival, self.reasons_against, top)
        if self._weighted and len(self.scores) > 2:
            ranked = sorted(self.scores.items(), key=lambda pair: -pair[1])
            sums = [f"{label} {score:.2f}" for label, score in ranked[: top and _CLASSES]]
            lines.append("scores: " + ", ".join(sums + ["…"] * (len(ranked) > len(sums))))
        return "\n".join(map(visible, lines))

    def to_dict(self, top: int | None = None) -> dict[str, Any]:
        """Describe the explanation for other programs.

        :param top: the number of hypotheses in each list, or None for all.
        :return: its fields in JSON's types. ``for`` and ``against`` are the reasons, with rates.

        >>> model = fcakit.HypothesisClassifier("strict").fit([[1, 0], [0, 1]], ["a", "b"])
        >>> model.explain([[1, 0]])[0].to_dict()["for"][0]["conditions"]
        ['0']
        """
        by_class = {"probabilities": self.probabilities, "base": self.base, "scores": self.scores}
        return {
            "name": self.name,
            **self.decision._asdict(),
            "leading": self.label,
            "rival": self.rival,
            "distance": self.distance,
            **{key: {str(k): v for k, v in values.items()} for key, values in by_class.items()},
            "supporting": [hypothesis.to_dict() for hypothesis in self.supporting[:top]],
            "opposing": [hypothesis.to_dict() for hypothesis in self.opposing[:top]],
            "for": list(map(self._summary, self.reasons_for[:top])),
            "against": list(map(self._summary, self.reasons_against[:top])),
        }

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Explanation) and self.to_dict() == other.to_dict()

    def __hash__(self) -> int:
        return hash((self.name, self.decision))

    def __repr__(self) -> str:
        return self.to_text()

    @property
    def _weighted(self) -> bool:
        return self.decision.outcome in WEIGHTED_OUTCOMES

    @property
    def _remark(self) -> str:
        doubted = self._wording and self._wording.texts.trust[self._position] < _DOUBTED
        weighed = self._weighted and len(self._matching) > 0
        return "; ".join(
            filter(None, [self.decision.reason, _ODD_LENGTH * bool(doubted and weighed)])
        )

    @property
    def _distance_text(self) -> str:
        if self.distance is None or not self._wording or not (profiles := self._wording.profiles):
            return ""
        text = f"distance from {self.label}: {self.distance:.2f} times that of its own precedents"
        text += f"; over {profiles.limit:.2f} is atypical"
        if self.distance <= profiles.limit:
            return text
        texts = self._wording.texts.take([self._position])
        own, furthest = np.array([self._source.classes.index(self.label)]), []
        worst = np.argsort(-profiles.deviations(texts, own)[0])[:_FURTHEST]
        for column in texts.columns[profiles.attributes[worst]].tolist():
            term, here = texts.terms[column], rate_text(self._here.get(column, 0))
            usual = f", usually {rate_text(means[0])}" if (means := self._means(term)) else ""
            furthest.append(f"{quoted(term)} ({here} here{usual})")
        return f"{text}. Furthest: {', '.join(furthest)}"

    def _of_class(self, label: Any) -> Flags:
        source = self._source
        return np.equal(source.ensemble.classes[self._matching], source.classes.index(label))

    def _means(self, term: str) -> tuple[float, float] | None:
        """A term's mean rates in the leading class and in its rival."""
        assert self._wording is not None
        means, place = self._wording.class_rates.get(term), self._source.classes.index
        return (means[place(self.label)], means[place(self.rival)]) if means else None

    @cached_property
    def _reasons(self) -> tuple[WeightedHypothesis, ...]:
        places, wording = self._matching, self._wording
        if self._weighted:
            places = places[self._of_class(self.label) | self._of_class(self.rival)]
        if wording is None:
            return self._source.concepts(places)
        markers = self._source.markers(places, wording.marker_keys)
        return self._most_telling_first(markers, wording) if self._weighted else markers

    def _most_telling_first(
        self, markers: Sequence[WeightedHypothesis], wording: TextWording
    ) -> tuple[WeightedHypothesis, ...]:
        """A marker may set both classes off from a third, and then says little about these two.

        So markers go by the weight that the other class does not get from the same term, and
        those whose mean rates favour the other class come last.
        """
        signs, terms = {self.label: 1, self.rival: -1}, wording.terms
        leads: dict[tuple[Term, ...], float] = defaultdict(float)
        for h in markers:
            leads[terms[h._first]] += signs[h.label] * h.weight

        def rank(h: WeightedHypothesis) -> tuple[bool, float]:
            sign, misleading = signs[h.label], False
            for _, name, rare in terms[h._first]:
                leading, rival = self._means(name) or (0, 0)
                misleading |= sign * (rival - leading if rare else leading - rival) < 0
            return misleading, -sign * leads[terms[h._first]]

        return tuple(sorted(markers, key=rank))

    @cached_property
    def _here(self) -> dict[int, float]:
        assert self._wording is not None
        rates = self._wording.texts.rates
        own = slice(*rates.indptr[self._position : self._position + 2])
        return dict(zip(rates.indices[own].tolist(), rates.data[own].tolist(), strict=True))

    def _summary(self, hypothesis: WeightedHypothesis) -> dict[str, Any]:
        fields = "label", "weight", "precedent_count", "counterexample_count"
        return {name: getattr(hypothesis, name) for name in fields} | {
            "conditions": list(hypothesis.conditions),
            "rates": [rate._asdict() for rate in self.rates(hypothesis)],
        }

    def _side(
        self, heading: str, label: Any, found: Sequence[WeightedHypothesis], top: int | None
    ) -> Iterator[str]:
        count, weight = plural(len(found), "hypothesis", "hypotheses"), _weight(found)
        if self._weighted:
            sums = f"base score {self.base[label]:.2f}, sum {self.scores[label]:.2f}"
            yield f"{heading} {count}, weight {weight:.2f}, {sums}"
        elif found:
            yield f"{heading} {count}"
        for hypothesis in found[:top]:
            yield hypothesis._heading(full=top is None)
            rates = map(self._compared, self.rates(hypothesis) * self._weighted)
            details = hypothesis._details(top is None, top is None or self._wording is None)
            yield from (INDENT + line for line in [*rates, *details])
        if rest := found[len(found[:top]) :]:
            yield f"{INDENT}and {len(rest):,} more, together {_weight(rest):.2f}"

    def _compared(self, rate: Rate) -> str:
        means = zip((self.label, self.rival), (rate.leading, rate.rival), strict=True)
        places = [f"{rate_text(mean)} in {label}" for label, mean in means if mean is not None]
        how = f" counts by being {'rare' if rate.here else 'absent'}" * rate.rare
        return f"{quoted(rate.term)}{how}: " + ", ".join([f"{rate_text(rate.here)} here", *places])


def rate_text(rate: float) -> str:
    """A term's rate with two significant digits."""
    return f"{float(f'{rate:.2g}'):.6f}".rstrip("0").rstrip(".") + "%"


def _weight(hypotheses: Sequence[WeightedHypothesis]) -> float:
    return sum(hypothesis.weight for hypothesis in hypotheses)

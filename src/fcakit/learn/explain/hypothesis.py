"""A weighted hypothesis, as explanations show it."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from fcakit.compiled.types import Indices
from fcakit.core.context import Context
from fcakit.core.labels import Labels
from fcakit.core.sets import Sets
from fcakit.core.support.display import plural, visible
from fcakit.learn.explain.evidence import PrecedentCounts, Training, grouped
from fcakit.learn.weighted.ensemble import Ensemble

_NAMES, _SHARED, _ATTRIBUTES = 3, 5, 16  # shown of a longer list
INDENT = " " * 7


@dataclass(eq=False)
class Hypotheses:
    """Makes hypotheses of an ensemble's generators, each only once."""

    classes: list[Any]
    attributes: Labels
    ensemble: Ensemble
    counts: PrecedentCounts
    training: Training | None
    shows_precedents: bool
    _made: dict[tuple[int, ...], "WeightedHypothesis"] = field(default_factory=dict)

    def concepts(self, places: Indices) -> tuple["WeightedHypothesis", ...]:
        """One hypothesis for those of these generators that have the same precedents."""
        return self._heaviest_first(grouped(places, self.counts.concepts))

    def markers(self, places: Indices, keys: Sequence[int]) -> tuple["WeightedHypothesis", ...]:
        """One hypothesis for the thresholds on one term. The one that fewest texts pass leads."""
        texts = (self.counts.precedents + self.counts.counterexamples)[places]
        narrowest = places[np.argsort(texts, kind="stable")]
        return self._heaviest_first(grouped(narrowest, keys))

    @cached_property
    def conditions(self) -> list[tuple[str, ...]]:
        """Each generator as people read it."""
        return conditions_of(self.ensemble.generators, self.attributes)

    def _heaviest_first(self, groups: list[list[int]]) -> tuple["WeightedHypothesis", ...]:
        keys = list(map(tuple, groups))
        self._made.update({k: WeightedHypothesis(self, k) for k in keys if k not in self._made})
        return tuple(sorted(map(self._made.__getitem__, keys), key=lambda h: -h.weight))


class WeightedHypothesis:
    """A concept of one class. It speaks for an object that has one of its `generators` in full.

    Each generator has a weight of its own, and `weight` is their sum. In an explanation, a
    hypothesis holds only the generators that the object has. It is not made by hand.

    A classifier that was just fitted can look up `precedents`, `counterexamples` and `intent`.
    Text, `to_dict`, reports and saved models have them whole only with ``keep_precedents``.

    >>> animals = fcakit.read("examples/animals.csv")
    >>> model = fcakit.HypothesisClassifier("strict").fit(animals, list("mbbmbmm"))
    >>> [hypothesis] = model.explain(animals.subcontext("duck"))[0].supporting
    >>> hypothesis.generator, hypothesis.precedents
    (('lays eggs', 'has feathers'), ('duck', 'eagle', 'penguin'))
    """

    label: Any
    """Its class."""
    weight: float
    """What it adds to the score of that class."""
    precedent_count: int
    """The number of training objects of the class that have `generator`."""
    counterexample_count: int
    """The number of those of other classes."""

    def __init__(self, source: Hypotheses, places: tuple[int, ...]) -> None:
        self._source, self._places, self._first = source, places, places[0]
        self.label = source.classes[source.ensemble.classes[self._first]]
        self._weights = tuple(map(source.ensemble.weights.item, places))
        self.weight = sum(self._weights)
        self.precedent_count = int(source.counts.precedents[self._first])
        self.counterexample_count = int(source.counts.counterexamples[self._first])

    @cached_property
    def generators(self) -> dict[tuple[str, ...], float]:
        """Sets of attributes that have the same precedents, with their weights, heaviest first."""
        names = self._source.attributes.of_each(self._generators)
        return dict(zip(names, self._weights, strict=True))

    @property
    def generator(self) -> tuple[str, ...]:
        """The first of the `generators`."""
        return next(iter(self.generators))

    @property
    def conditions(self) -> tuple[str, ...]:
        """The `generator` as people read it, with the thresholds on one column joined."""
        return self._source.conditions[self._first]

    @cached_property
    def intent(self) -> tuple[str, ...]:
        """All that the precedents share. Without their rows, only what the generators say."""
        return self._source.attributes.of(self._closure)

    @property
    def shared(self) -> tuple[str, ...]:
        """The rest of the `intent` beside the generators, the rarest attributes first."""
        if self._source.training is None:
            return ()
        rest = np.setdiff1d(self._closure, self._generators.members)
        offsets = self._source.training.context._columns.offsets
        order = np.argsort(offsets[rest + 1] - offsets[rest], kind="stable")
        return self._source.attributes.of(rest[order])

    @cached_property
    def precedents(self) -> tuple[str, ...]:
        """The training objects of the class that have `generator`, as far as the model has them."""
        return self._names(True, self._source.training is not None)

    @cached_property
    def counterexamples(self) -> tuple[str, ...]:
        """Likewise those of the other classes."""
        return self._names(False, self._source.training is not None)

    def to_dict(self) -> dict[str, Any]:
        """Describe the hypothesis for others to see.

        :return: its fields in JSON's types, with only the names that the model may show.

        >>> model = fcakit.HypothesisClassifier().fit([[0], [1]] * 20, ["no", "yes"] * 20)
        >>> entry = model.hypotheses_[0].to_dict()
        >>> entry["precedent_count"], entry["precedents"]
        (20, [])
        """
        whole = self._source.shows_precedents
        intent = self.intent if whole else self._source.attributes.of(self._attributes)
        return {
            "label": self.label,
            "weight": self.weight,
            "generator": list(self.generator),
            "intent": list(intent),
            "precedents": list(self._names(True, whole)),
            "counterexamples": list(self._names(False, whole)),
            "generators": [
                {"attributes": list(g), "weight": w} for g, w in self.generators.items()
            ],
            "precedent_count": self.precedent_count,
            "counterexample_count": self.counterexample_count,
        }

    def __eq__(self, other: object) -> bool:
        return isinstance(other, WeightedHypothesis) and self.to_dict() == other.to_dict()

    def __hash__(self) -> int:
        return hash((self.label, self.generator))

    def __repr__(self) -> str:
        others = len(self._weights) - 1
        return self._heading(f" (and {plural(others, 'more generator')})" * (others > 0))

    def __str__(self) -> str:
        return f"\n{INDENT}".join([self._heading(), *self._details(False)])

    def _heading(self, more: str = "", full: bool = False) -> str:
        return visible(f"{self.weight:5.2f}  {self._spelled(0, full)}{more} → {self.label}")

    def _details(self, full: bool, generators: bool = True) -> list[str]:
        """Lines about the evidence. Unless ``full``, they have only the start of a long list."""
        whole, lines = self._source.shows_precedents, []
        if generators and len(self._weights) > 1:
            each = [f"{self._spelled(k, full)} ({w:.2f})" for k, w in enumerate(self._weights)]
            lines.append(_listed("generator", len(each), each, None if full else _NAMES))
        counts = {"precedent": self.precedent_count, "counterexample": self.counterexample_count}
        names = [self._names(own, whole) for own in (True, False)]
        cited = [
            _listed(noun, count, list(map(quoted, some if full else some[:_NAMES])), None)
            for (noun, count), some in zip(counts.items(), names, strict=True)
        ]
        lines += cited if any(names) else [", ".join(cited)]
        if whole and (shared := list(map(quoted, self.shared))):
            shown = None if full else _SHARED
            lines.append(_listed("more shared attribute", len(shared), shared, shown))
        return lines

    def _spelled(self, k: int, full: bool) -> str:
        conditions = self._source.conditions[self._places[k]]
        return conjunction(conditions, self._source.attributes, None if full else _ATTRIBUTES)

    @cached_property
    def _generators(self) -> Sets:
        return self._source.ensemble.generators.take(np.array(self._places))

    @property
    def _attributes(self) -> Indices:
        return np.unique(self._generators.members)

    @cached_property
    def _closure(self) -> Indices:
        if self._source.training is None:
            return self._attributes
        context, extent = self._extent(True)
        return context._intents(Sets(np.array([0, len(extent)]), extent, context.shape[0]))[0]

    def _names(self, own: bool, whole: bool) -> tuple[str, ...]:
        """The precedents or the counterexamples: all of them, or those that the model cites."""
        if whole:
            context, extent = self._extent(own)
            return context._object_labels.of(extent)
        if (cited := self._source.counts.citations) is None:
            return ()
        texts = (cited.precedents if own else cited.counterexamples)[self._first]
        return tuple(cited.names[g] for g in texts.tolist())

    def _extent(self, own: bool) -> tuple[Context, Any]:
        assert self._source.training is not None
        context, labels, _ = self._source.training
        extent = context._extents(self._source.ensemble.generators.take(np.array([self._first])))[0]
        alike = labels[extent] == self._source.ensemble.classes[self._first]
        return context, extent.compress(alike == own)


def conditions_of(generators: Sets, attributes: Labels) -> list[tuple[str, ...]]:
    if not attributes.scaled:  # then nothing can be joined, and a vocabulary needs no origins
        return attributes.of_each(generators)
    return [tuple(map(str, some)) for some in attributes.origins.conditions(generators)]


def conjunction(conditions: Sequence[str], attributes: Labels, shown: int | None = None) -> str:
    """``a & b``. Conditions on columns are told from the signs around them without quotes."""
    some = list(conditions[:shown] if attributes.scaled else map(quoted, conditions[:shown]))
    more = [f"{len(conditions) - len(some):,} more"] * (len(conditions) > len(some))
    return " & ".join(some + more) or "anything"


def quoted(name: str) -> str:
    """A name that could be taken for punctuation of the text around it gets quotation marks."""
    if graded := re.fullmatch(r"(.+?)([>≤][\d.]+%|=0)", name):  # only the term is in doubt
        return quoted(graded[1]) + graded[2]
    if len(name) == 1 and unicodedata.category(name).startswith("P"):
        return f"[{unicodedata.name(name).lower()}]"  # a mark among marks is hard to see
    plain = name[:1].isalnum() and not name.endswith(".") and not {",", "&"} & set(name)
    return name if plain and name.isprintable() else f"“{visible(name)}”"


def _listed(noun: str, count: int, names: list[str], shown: int | None) -> str:
    names = names[:shown]
    listed = ": " + ", ".join([*names, *["…"] * (count > len(names))])
    return visible(plural(count, noun) + listed * bool(names)) if count else f"no {noun}"

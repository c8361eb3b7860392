"""Decisions, and the hypotheses behind them, as data that prints well."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fcakit.core.context import Context
from fcakit.core.sets import Indices, Sets

_REASONS = {
    "default": "no hypothesis matches, so this is the class of precedents that match least",
    "uncertain": "the confidence is under the threshold",
    "contradictory": "hypotheses of several classes match",
    "undetermined": "no hypothesis matches",
}
_NAMES, _ATTRIBUTES = 3, 8  # shown of a longer list


class Decision(NamedTuple):
    """A class, or None for a refusal; how that came about; and the leading class's probability."""

    label: Any
    outcome: str
    confidence: float

    @property
    def refused(self) -> bool:
        return self.label is None


class WeightedHypothesis:
    """A concept of one class. It speaks for an object that has all of its `generator`."""

    def __init__(
        self, label: Any, weight: float, members: Indices, context: Context, own: NDArray[np.bool_]
    ) -> None:
        self.label, self.weight = label, weight
        self._members, self._context, self._own = members, context, own

    @property
    def generator(self) -> tuple[str, ...]:
        """The attributes that an object must have."""
        return self._context.attribute_labels.of(self._members)

    @cached_property
    def intent(self) -> tuple[str, ...]:
        """All that the precedents share: the closure of the generator within the class."""
        precedents = Sets.from_lists([self._extent(True).tolist()], len(self._own))
        return self._context.attribute_labels.of(self._context.intents(precedents)[0])

    @cached_property
    def precedents(self) -> tuple[str, ...]:
        """The training objects of the class that have the generator."""
        return self._context.object_labels.of(self._extent(True))

    @cached_property
    def counterexamples(self) -> tuple[str, ...]:
        """The training objects of other classes that have it."""
        return self._context.object_labels.of(self._extent(False))

    def _extent(self, own: bool) -> Indices:
        generator = Sets.from_lists([self._members.tolist()], self._context.shape[1])
        extent = self._context.extents(generator)[0]
        return extent[self._own[extent] == own]

    def to_dict(self) -> dict[str, Any]:
        lists = "generator", "intent", "precedents", "counterexamples"
        return {"label": self.label, "weight": self.weight} | {
            name: list(getattr(self, name)) for name in lists
        }

    def __eq__(self, other: object) -> bool:
        return isinstance(other, WeightedHypothesis) and self.to_dict() == other.to_dict()

    def __hash__(self) -> int:
        return hash((self.label, self.generator))

    def __repr__(self) -> str:
        generator = self.generator
        shown = " & ".join(generator[: 2 * _ATTRIBUTES]) or "anything"
        more = f" & {len(generator) - 2 * _ATTRIBUTES:,} more" * (len(generator) > 2 * _ATTRIBUTES)
        return f"{self.weight:5.2f}  {shown}{more} → {self.label}"

    def __str__(self) -> str:
        generator = set(self.generator)
        shared = tuple(name for name in self.intent if name not in generator)
        lines = [
            _listed("precedent", self.precedents, _NAMES),
            _listed("counterexample", self.counterexamples, _NAMES),
            *([_listed("more shared attribute", shared, _ATTRIBUTES)] if shared else []),
        ]
        return "\n       ".join([repr(self), *lines])


@dataclass(frozen=True, repr=False)
class Explanation:
    """Why an object got its decision.

    `label` is the leading class, even if the decision is a refusal. `supporting` holds all its
    hypotheses that match, and `opposing` those of the other classes, each heaviest first.
    """

    name: str
    decision: Decision
    label: Any
    probabilities: dict[Any, float] = field(hash=False)
    supporting: tuple[WeightedHypothesis, ...]
    opposing: tuple[WeightedHypothesis, ...]

    def to_text(self, top: int | None = 5) -> str:
        """The decision, with the `top` heaviest hypotheses on each side."""
        label, outcome, confidence = self.decision
        verdict = "refused" if label is None else str(label)
        if outcome in ("decided", "default", "uncertain"):
            verdict += f" ({f'{self.label} ' * (label is None)}{confidence:.0%})"
        lines = [
            f"{self.name}: {verdict}" + (f"; {_REASONS[outcome]}" if outcome in _REASONS else "")
        ]
        for side, found in ("for", self.supporting), ("against", self.opposing):
            if found:
                weight = sum(hypothesis.weight for hypothesis in found)
                count = "1 hypothesis" if len(found) == 1 else f"{len(found):,} hypotheses"
                lines.append(f"{side} {self.label}: {count}, weight {weight:.2f}")
                lines += map(str, found[:top])
                if top is not None and len(found) > top:
                    lines.append(f"       and {len(found) - top:,} lighter")
        return "\n".join(lines)

    def to_dict(self, top: int | None = None) -> dict[str, Any]:
        """The explanation in JSON's types, with the `top` heaviest hypotheses on each side."""
        return {
            "name": self.name,
            **self.decision._asdict(),
            "leading": self.label,
            "probabilities": {str(label): p for label, p in self.probabilities.items()},
            "supporting": [hypothesis.to_dict() for hypothesis in self.supporting[:top]],
            "opposing": [hypothesis.to_dict() for hypothesis in self.opposing[:top]],
        }

    def __repr__(self) -> str:
        return self.to_text()


def _listed(noun: str, names: tuple[str, ...], shown: int) -> str:
    if not names:
        return f"no {noun}"
    listed = ", ".join([*names[:shown], *["…"] * (len(names) > shown)])
    return f"{len(names):,} {noun}{'s' * (len(names) > 1)}: {listed}"

"""A decision on one object, and how its outcome and confidence read."""

from typing import Any, NamedTuple

_REASONS = {
    "default": "no hypothesis matches, so the base scores decide",
    "atypical": "unlike the precedents of this class, so it may belong to none of the classes",
    "uncertain": "the confidence is under the threshold",
    "contradictory": "hypotheses of several classes match",
    "undetermined": "no hypothesis matches",
}
WEIGHTED_OUTCOMES = "decided", "default", "atypical", "uncertain"


class Decision(NamedTuple):
    """A class, or None for a refusal; how that came about; and the leading class's probability.

    It comes from `decide`, and is not made by hand.

    >>> model = fcakit.HypothesisClassifier("strict").fit([[1, 0], [0, 1]], ["a", "b"])
    >>> [decision] = model.decide([[1, 1]])
    >>> decision.refused, decision.reason
    (True, 'hypotheses of several classes match')
    """

    label: Any
    outcome: str
    confidence: float

    @property
    def refused(self) -> bool:
        """Whether the object got no class."""
        return self.label is None

    @property
    def reason(self) -> str:
        """Why the class is only a guess, or why there is none. Otherwise empty."""
        return _REASONS.get(self.outcome, "")


def percent(probability: float) -> str:
    """No fit makes an answer certain, so rounding must not."""
    return ">99%" if probability > 0.99 else "<1%" if probability < 0.01 else f"{probability:.0%}"


def sureness(outcome: str, confidence: float) -> str:
    """A probability supposes that one of the classes is right, so an atypical text shows none."""
    return outcome if outcome == "atypical" else percent(confidence)

"""The result of an evaluation."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from fcakit.compiled.types import Int64s
from fcakit.core.support.display import aligned
from fcakit.learn.evaluation.measures import Quality
from fcakit.learn.explain.outcomes import Decision

_BANDS = 0.0, 0.5, 0.6, 0.7, 0.8, 0.9, 0.99  # where each band of confidence starts


class Band(NamedTuple):
    """Answers of similar confidence, and the share of them that is right. It is not made by hand.

    >>> model, km = fcakit.HypothesisClassifier(), {"km": [3, 24] * 20}
    >>> fcakit.evaluate(model, km, ["easy", "hard"] * 20).calibration[-1].accuracy
    1.0
    """

    lowest: float
    objects: int
    confidence: float
    accuracy: float


class Mistake(NamedTuple):
    """An object of the class ``label`` that got another. It is not made by hand.

    >>> model, km = fcakit.HypothesisClassifier(), {"km": [3, 24] * 20}
    >>> fcakit.evaluate(model, km, ["hard", "hard"] + ["easy", "hard"] * 19).mistakes[0][1:3]
    ('hard', 'easy')
    """

    name: str
    label: Any
    decided: Any
    confidence: float


@dataclass(frozen=True, repr=False)
class Evaluation:
    """Decisions beside the true classes. It comes from `evaluate`, and is not made by hand.

    A refusal counts as wrong, except in `precision`. The strict rule gives no probabilities, and
    so has no `log_loss`, `auc` or `calibration`.

    >>> model, km = fcakit.HypothesisClassifier(), {"km": [3, 24] * 20}
    >>> result = fcakit.evaluate(model, km, ["easy", "hard"] * 20)
    >>> result.accuracy, result.baseline, result.auc
    (1.0, 0.5, 1.0)
    """

    labels: Sequence[Any]
    """The true class of each object."""
    decisions: Sequence[Decision]
    """The decision on each."""
    majorities: Sequence[Any]
    """For each, the commonest class among the precedents that it was decided by."""
    folds: int | None = None
    """The number of folds, or None for a test set."""
    log_loss: float | None = None
    """The mean of -ln(the probability of the true class), where that class had precedents."""
    auc: float | None = None
    """The area under the ROC curve: the mean for each class against the rest."""
    baselines: Mapping[str, Quality] = field(default_factory=dict)
    """The figures of other methods on the same folds, by name."""
    names: Sequence[str] = ()
    """The name of each object."""
    groups: int | None = None
    """The number of groups that the folds kept together, if any were given."""

    @property
    def classes(self) -> list[Any]:
        """The classes that occur or were answered."""
        answered = {decision.label for decision in self.decisions} - {None}
        return sorted({*self.labels, *answered})

    @cached_property
    def confusion(self) -> Int64s:
        """A row for each true class; a column for each answer, and a last one for refusals."""
        places = {label: k for k, label in enumerate([*self.classes, None])}
        cells = np.zeros((len(places) - 1, len(places)), np.int64)
        for label, decision in zip(self.labels, self.decisions, strict=True):
            cells[places[label], places[decision.label]] += 1
        return cells

    @property
    def accuracy(self) -> float:
        """The share of all objects that got their class."""
        return int(self.confusion.trace()) / len(self.labels)

    @property
    def answered_accuracy(self) -> float | None:
        """The same share among the objects that were not refused, if there are any."""
        return _share(self.confusion.trace(), self.confusion[:, :-1].sum())

    @property
    def baseline(self) -> float:
        """The accuracy of always answering the commonest class of the precedents."""
        pairs = zip(self.labels, self.majorities, strict=True)
        return sum(label == majority for label, majority in pairs) / len(self.labels)

    @property
    def refusals(self) -> dict[str, int]:
        """The number of refusals with each outcome."""
        return dict(sorted(Counter(d.outcome for d in self.decisions if d.refused).items()))

    @property
    def precision(self) -> dict[Any, float | None]:
        """For each class, the share of these answers that are right, or None if there are none."""
        cells = self.confusion
        return dict(zip(self.classes, map(_share, cells.diagonal(), cells.sum(0)), strict=True))

    @property
    def recall(self) -> dict[Any, float | None]:
        """For each class, the share of its objects that got it, or None if it has none."""
        cells = self.confusion
        return dict(zip(self.classes, map(_share, cells.diagonal(), cells.sum(1)), strict=True))

    @property
    def calibration(self) -> list[Band]:
        """How often the answers of each band of confidence are right, refusals aside."""
        pairs = zip(self.decisions, self.labels, strict=True)
        answers = [(d.confidence, d.label == label) for d, label in pairs if not d.refused]
        if self.log_loss is None or not answers:
            return []
        cells = np.array(answers)
        bands = np.searchsorted(_BANDS, cells[:, 0], "right") - 1
        return [
            Band(_BANDS[k], int(np.sum(bands == k)), *cells[bands == k].mean(axis=0).tolist())
            for k in np.unique(bands)
        ]

    @property
    def mistakes(self) -> list[Mistake]:
        """The objects that got a wrong class, the most confident first."""
        names = self.names or list(map(str, range(len(self.labels))))
        found = (
            Mistake(name, label, decision.label, decision.confidence)
            for name, label, decision in zip(names, self.labels, self.decisions, strict=True)
            if not decision.refused and decision.label != label
        )
        return sorted(found, key=lambda mistake: -mistake.confidence)

    def to_dict(self, mistakes: int = 0) -> dict[str, Any]:
        """Give the figures in JSON's types.

        :param mistakes: name up to so many of the objects that went wrong.
        :return: what ``fcakit evaluate --json`` writes.

        >>> model, km = fcakit.HypothesisClassifier(), {"km": [3, 24] * 20}
        >>> list(fcakit.evaluate(model, km, ["easy", "hard"] * 20).to_dict()["baselines"])
        ['logistic regression', 'gradient boosting', 'base rate']
        """
        return {
            "objects": len(self.labels),
            "folds": self.folds,
            "accuracy": self.accuracy,
            "baseline": self.baseline,
            "answered_accuracy": self.answered_accuracy,
            "refused": sum(self.refusals.values()),
            "refusals": self.refusals,
            "classes": self.classes,
            "precision": {str(label): share for label, share in self.precision.items()},
            "recall": {str(label): share for label, share in self.recall.items()},
            "confusion": self.confusion.tolist(),
            "groups": self.groups,
            "log_loss": self.log_loss,
            "auc": self.auc,
            "calibration": [band._asdict() for band in self.calibration],
            "baselines": {name: figures._asdict() for name, figures in self.baselines.items()},
            "mistakes": [mistake._asdict() for mistake in self.mistakes[:mistakes]],
        }

    def to_text(self, mistakes: int = 0) -> str:
        """Print the figures.

        :param mistakes: name up to so many of the objects that went wrong.
        :return: what ``fcakit evaluate`` writes.

        >>> model, km = fcakit.HypothesisClassifier(), {"km": [3, 24] * 20}
        >>> print(fcakit.evaluate(model, km, ["easy", "hard"] * 20).to_text())
        objects   40, cross-validated in 5 folds
        accuracy  1.000 (40 right)
        ...
        """
        parts = self._summary(), self._methods(), self._bands(), self._wrong(mistakes)
        return "\n\n".join(map("\n".join, filter(None, [*parts, *self._by_class()])))

    def __repr__(self) -> str:
        return self.to_text()

    def _summary(self) -> list[str]:
        refused = sum(self.refusals.values())
        how = f"cross-validated in {self.folds} folds" if self.folds else "a separate test set"
        how += f" that keep {self.groups:,} groups whole" if self.folds and self.groups else ""
        kinds = ", ".join(f"{count:,} {outcome}" for outcome, count in self.refusals.items())
        atypical = sum(decision.outcome == "atypical" for decision in self.decisions)
        return [
            f"objects   {len(self.labels):,}, {how}",
            f"accuracy  {self.accuracy:.3f} ({self.confusion.trace():,} right)",
            f"baseline  {self.baseline:.3f} (always the commonest class)",
            f"refusals  {refused:,}"
            + f" ({kinds}); accuracy of the rest {_shown(self.answered_accuracy)}" * bool(refused),
            *[f"atypical  {atypical:,} (far from the class that they got)"] * bool(atypical),
        ]

    def _methods(self) -> list[str]:
        methods = {"hypotheses": Quality(self.accuracy, self.log_loss, self.auc), **self.baselines}
        rows = [[name, *map(_shown, figures)] for name, figures in methods.items()]
        return aligned([["method", "accuracy", "log-loss", "AUC"], *rows], "<>>>")

    def _bands(self) -> list[str]:
        ends = dict(zip(_BANDS, [*_BANDS[1:], 1.0], strict=True))
        rows = [
            [f"{low:.0%} to {ends[low]:.0%}", f"{count:,}", f"{claimed:.1%}", f"{right:.1%}"]
            for low, count, claimed, right in self.calibration
        ]
        return (
            aligned([["confidence", "objects", "claimed", "right"], *rows], "<>>>") if rows else []
        )

    def _wrong(self, most: int) -> list[str]:
        found = self.mistakes if most else []
        rows = [[m.name, str(m.label), str(m.decided), f"{m.confidence:.0%}"] for m in found[:most]]
        heading = ["went wrong", "class", "decided", "confidence"]
        if self.log_loss is None:
            heading, rows = heading[:3], [row[:3] for row in rows]
        rest = [f"and {len(found) - most:,} more"] * (len(found) > most)
        return aligned([heading, *rows], "<<<>", widest=60) + rest if rows else []

    def _by_class(self) -> tuple[list[str], list[str]]:
        cells, names = self.confusion, list(map(str, self.classes))
        shares = zip(self.precision.values(), self.recall.values(), strict=True)
        scores = [["class", "objects", "precision", "recall"]] + [
            [name, f"{row.sum():,}", *map(_shown, pair)]
            for name, row, pair in zip(names, cells, shares, strict=True)
        ]
        shown = len(names) + bool(self.refusals)
        matrix = [["true \\ decided", *names, "(refused)"][: 1 + shown]] + [
            [name, *(f"{count:,}" for count in row[:shown])]
            for name, row in zip(names, cells, strict=True)
        ]
        return aligned(scores, "<>>>"), aligned(matrix, "<" + ">" * shown)


def _share(part: Any, whole: Any) -> float | None:
    return float(part / whole) if whole else None


def _shown(share: float | None) -> str:
    return "-" if share is None else f"{share:.3f}"

"""Accuracy, log-loss and AUC of any method's answers."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from sklearn.metrics import roc_auc_score

from fcakit.compiled.types import Floats, Int64s

_LEAST_SHARE = 1e-15


class Answers(NamedTuple):
    """A method's answer for each object, and any probabilities, with a column for each class.

    A class that the method could not learn from its precedents has NaN.
    """

    labels: Sequence[Any]
    shares: Floats | None = None


class Quality(NamedTuple):
    """The figures of one method. Those that it cannot have are None. It is not made by hand.

    >>> model, km = fcakit.HypothesisClassifier(), {"km": [3, 24] * 20}
    >>> fcakit.evaluate(model, km, ["easy", "hard"] * 20).baselines["logistic regression"].auc
    1.0
    """

    accuracy: float
    log_loss: float | None = None
    auc: float | None = None


def quality_of(answers: Answers, labels: Sequence[Any], classes: Sequence[Any]) -> Quality:
    accuracy = sum(a == b for a, b in zip(answers.labels, labels, strict=True)) / len(labels)
    if answers.shares is None:
        return Quality(accuracy)
    places = {label: k for k, label in enumerate(classes)}
    own = np.array([places[label] for label in labels])
    right = answers.shares[np.arange(len(own)), own]
    right = right[~np.isnan(right)].clip(_LEAST_SHARE)
    log_loss = float(-np.log(right).mean()) + 0.0 if len(right) else None
    return Quality(accuracy, log_loss, _auc(answers.shares, own))


def _auc(shares: Floats, own: Int64s) -> float | None:
    """The mean over the classes, each against the rest."""
    areas = []
    for k, column in enumerate(shares.T):
        inside = own[known := ~np.isnan(column)] == k
        if inside.any() and not inside.all():
            areas.append(roc_auc_score(inside, column[known].round(12)))
    return float(np.mean(areas)) if areas else None

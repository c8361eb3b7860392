"""The classes and weights that `fit` is given, checked."""

from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import assert_all_finite
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import column_or_1d

from fcakit.compiled.types import Floats, Indices, Int64s
from fcakit.core.errors import InputError
from fcakit.learn.weighted.ensemble import MOST_CLASSES


def checked_target(y: Any) -> NDArray[Any]:
    if y is None:
        raise InputError("the classifier requires y to be passed, but the target y is None")
    target: NDArray[Any] = column_or_1d(y, warn=True)
    if target.dtype.kind == "f":
        assert_all_finite(target, input_name="y")
    elif target.dtype == object:
        cells = target.tolist()
        if all(issubclass(kind, str) for kind in set(map(type, cells))):
            return target
        for k, label in enumerate(cells):
            if not isinstance(label, str | Real | np.bool_) or label != label:
                raise InputError(f"object {k} has no class, but {label!r}; leave it out")
        if any(isinstance(label, str) for label in cells):
            raise InputError("the classes mix strings and numbers")
        target = np.array(cells)
    if target.dtype.kind != "U":  # strings are always classes, and the check sorts them
        check_classification_targets(target)
    return target


def classes_of(target: NDArray[Any]) -> tuple[NDArray[Any], Int64s]:
    """The classes in order, and the position of each object's."""
    classes, labels = np.unique(target, return_inverse=True)
    if len(classes) < 2:
        found = f"only one class, {classes.tolist()[0]!r}" if len(classes) else "no class"
        raise InputError(f"the precedents have {found}; give two or more")
    if len(classes) > MOST_CLASSES:
        raise InputError(f"there are {len(classes):,} classes, and the limit is {MOST_CLASSES:,}")
    return classes, labels


def checked_weights(sample_weight: Any, count: int) -> Floats:
    weights = np.array(1 if sample_weight is None else sample_weight, np.float64)
    weights = np.full(count, weights) if weights.ndim == 0 else weights
    if weights.shape != (count,) or not np.all((weights >= 0) & np.isfinite(weights)):
        raise InputError(f"sample_weight needs a number from 0 up for each of {count:,} objects")
    if count and not weights.any():
        raise InputError("every sample weight is zero")
    return weights


def class_weights(wanted: Any, classes: NDArray[Any], labels: Indices, weights: Floats) -> Floats:
    """What each class's objects count for. ``"balanced"`` gives all classes the same sum."""
    if isinstance(wanted, str):
        sums = np.bincount(labels, weights)
        return sums.mean() / sums  # type: ignore[no-any-return]
    factors: Floats = compute_class_weight(wanted, classes=classes, y=classes)
    if not np.all((factors > 0) & np.isfinite(factors)):
        raise InputError("every class needs a weight above 0; leave out its objects instead")
    return factors

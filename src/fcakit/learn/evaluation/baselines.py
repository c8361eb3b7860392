"""The usual methods that a classifier is compared with, fitted on the same objects."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, issparse
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler, StandardScaler

from fcakit.compiled.types import Floats, Indices
from fcakit.core.derivation import frequencies
from fcakit.core.inputs.text import PLAIN
from fcakit.learn.evaluation.stylometry import text_baselines
from fcakit.learn.pipelines import steps_of
from fcakit.learn.scalers.fitted import FittedTableScaler, FittedTextScaler
from fcakit.scaling.thresholds import Thresholds

_MOST_DENSE = 500  # only so many of the commonest categories or sparse columns are made dense
_HELD_OUT = 0.1  # the share of rows on which boosting stops early


def rivals(fitted: Any, X: Any, y: NDArray[Any], new: Any) -> Iterator[tuple[str, Any, Any]]:
    """Each baseline's name, the estimator fitted on ``X``, and the new objects in its form.

    :param fitted: the model that was fitted on ``X``. The baselines get the columns that it got.
    """
    before = steps_of(fitted)[0]
    if before and isinstance(before[0], FittedTextScaler):
        yield from ((name, way.fit(X, y), new) for name, way in text_baselines().items())
        return
    known, unknown = _features(fitted, X, new)
    if not known.shape[1]:
        return
    steps = [SimpleImputer(strategy="median", keep_empty_features=True), StandardScaler()]
    steps = [MaxAbsScaler()] if issparse(known) else steps
    linear = make_pipeline(*steps, LogisticRegression(max_iter=300))
    yield "logistic regression", linear.fit(known, y), unknown
    if issparse(known):
        kept = _fullest(np.bincount(known.indices, minlength=known.shape[1]))
        known, unknown = known[:, kept].toarray(), unknown[:, kept].toarray()
    sizes = np.unique(y, return_counts=True)[1]
    stops = bool(sizes.min() > 1 and _HELD_OUT * len(y) >= len(sizes))
    boosting = HistGradientBoostingClassifier(early_stopping=stops, random_state=0)
    if (filled := ~np.isnan(known).all(axis=0)).any():
        yield "gradient boosting", boosting.fit(known[:, filled], y), unknown[:, filled]


def _features(fitted: Any, *parts: Any) -> list[Any]:
    """The precedents and other objects as matrices, with amounts not yet cut into thresholds."""
    before, classifier = steps_of(fitted)
    learned = classifier._fitted()
    is_last = before and isinstance(before[-1], FittedTableScaler)
    scaler = before.pop() if is_last else learned.scaler
    for step in before:
        parts = tuple(map(step.transform, parts))
    if isinstance(scaler, FittedTableScaler):
        origins = scaler.scaling_._labels.origins
        counts = frequencies(scaler.context(parts[0])._rows)
        kept = _fullest(counts * [origins[m].comparison != "range" for m in range(len(counts))])
        return [_numbers(scaler, X, np.sort(kept)) for X in parts]
    matrices = (X if issparse(X) else classifier._objects(X)[0].to_sparse() for X in parts)
    return [csr_array(matrix, dtype=np.float64) for matrix in matrices]


def _numbers(scaler: FittedTableScaler, X: Any, categories: Indices) -> Floats:
    """A column for each number or date, and one of 0 and 1 for each of these attributes."""
    table = scaler._aligned(X)
    columns = [scaler.scaling_.apply(table)._rows.restrict(categories).to_dense()]
    for name, scale in scaler.scaling_.scales.items():
        if isinstance(scale, Thresholds) and scale.at and scale._values:
            column = table.column(name)
            found = column.measure(not PLAIN.fullmatch(scale.at[0]), scale.notation)
            columns.append(column.by_row(found, found.values))
    numbers = np.column_stack(columns).astype(np.float64)
    return np.where(np.isinf(numbers), np.nan, numbers)


def _fullest(counts: Indices) -> Indices:
    return np.argsort(-counts, kind="stable")[: min(_MOST_DENSE, np.count_nonzero(counts))]

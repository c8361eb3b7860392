"""Whatever is given to the classifier, as a context."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse
from sklearn.utils.validation import check_array, validate_data

from fcakit.core.context import Context
from fcakit.core.errors import InputError
from fcakit.core.labels import Labels
from fcakit.learn.scalers import Scaled, TableScaler, has_names
from fcakit.scaling.table import Table, table_of
from fcakit.scaling.text_cuts import Cuts

Scaler = TableScaler | Cuts | None

_GRADED_CELLS = 1 << 24


def checked(estimator: Any, X: Any, reset: bool) -> Any:
    """Matrices after scikit-learn's checks. What has named columns is matched by name instead."""
    if isinstance(X, Scaled) and X.labels:
        objects, attributes = X.labels
        X = Context(X, objects.given, attributes.given)
    if isinstance(X, Context) or has_names(X):
        if reset:
            shape = getattr(X, "shape", None)
            estimator.n_features_in_ = shape[1] if shape else len(table_of(X).names)
        return X
    if isinstance(X, list | tuple):
        if X and isinstance(X[0], str):
            raise InputError(
                "texts need a scaler: make_pipeline(TextScaler(), HypothesisClassifier())"
            )
        X = np.array(X, object)
    finite = issparse(X)  # an empty cell there means zero
    X = check_array(
        X, accept_sparse="csr", dtype=None, ensure_all_finite=finite, estimator=estimator
    )
    validate_data(estimator, X, reset=reset, skip_check_array=True)
    return X


def fit_scaler(X: Any) -> Scaler:
    """Nothing for a cross table, thresholds for sparse numbers, and scales for other tables."""
    if isinstance(X, Context):
        return None
    if not isinstance(X, Table | dict | list):
        try:
            Context(X)
            return None
        except (InputError, TypeError):
            pass
    if not issparse(X):
        return TableScaler().fit(X)
    matrix = csr_array(X, dtype=np.float64)
    spread = np.bincount(matrix.indices, minlength=X.shape[1])
    graded = np.sort(np.argsort(-spread, kind="stable")[: _GRADED_CELLS // X.shape[0]])
    return Cuts.fit(matrix, np.flatnonzero(spread), graded, 8)


def context_of(X: Any, scaler: Scaler, attributes: Labels | None = None) -> Context:
    """The context of X. With `attributes`, its columns are those, found by name if it has names."""
    if isinstance(scaler, TableScaler):
        return scaler.context(X.toarray() if issparse(X) else X)
    if scaler is not None:
        names = map("{}{}".format, scaler.columns.tolist(), scaler.conditions())
        return Context(scaler.apply(csr_array(X, dtype=np.float64)), None, names)
    context = X if isinstance(X, Context) else Context(X)
    own = context.attribute_labels
    if attributes is None or (
        own.size == attributes.size and own.given in (None, attributes.given)
    ):
        return context
    if attributes.given is None and own.size == attributes.size:
        return context
    return context.subcontext(attributes=attributes.names)

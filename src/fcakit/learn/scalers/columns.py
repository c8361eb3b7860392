"""What scikit-learn asks of every estimator about the columns of its input."""

from typing import Any

import numpy as np
from scipy.sparse import issparse

from fcakit.core.context import Context
from fcakit.core.errors import InputError
from fcakit.core.frames import open_frame
from fcakit.tables.table import Table, table_of


def has_names(X: Any) -> bool:
    """Whether this is a table whose columns have names, and no mere matrix."""
    if isinstance(X, list):
        return bool(X) and isinstance(X[0], dict)
    return not issparse(X) and (isinstance(X, Table | dict) or open_frame(X) is not None)


def validated(estimator: Any, X: Any, reset: bool, sparse: bool) -> Any:
    """Matrices after scikit-learn's checks. What has named columns is matched by name instead."""
    if not (isinstance(X, Context) or has_names(X)):
        from sklearn.utils.validation import check_array

        X = np.array(X, object) if isinstance(X, list | tuple) else X
        finite = issparse(X)  # an empty cell there means zero
        X = check_array(
            X, sparse and "csr", dtype=None, ensure_all_finite=finite, estimator=estimator
        )
        if not reset and X.shape[1] != getattr(estimator, "n_features_in_", X.shape[1]):
            raise InputError(
                f"X has {X.shape[1]} features, but {type(estimator).__name__} is expecting "
                f"{estimator.n_features_in_} features as input"
            )
    if reset:
        _note_columns(estimator, X)
    return X


def _note_columns(estimator: Any, X: Any) -> None:
    """Set scikit-learn's ``n_features_in_``, and ``feature_names_in_`` if the names are strings."""
    names: Any
    if isinstance(X, Context):
        count, names = X.shape[1], X._attribute_labels.given
    elif not has_names(X):
        count, names = X.shape[1], None
    else:
        names = list(X.columns) if hasattr(X, "iloc") else [n for n in table_of(X).names if n]
        count, names = len(names), all(isinstance(name, str) for name in names) and names
    estimator.n_features_in_ = count
    vars(estimator).pop("feature_names_in_", None)
    if names:
        estimator.feature_names_in_ = np.array(names, object)

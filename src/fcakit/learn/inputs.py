"""Whatever is given to the classifier, as a context."""

from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array, issparse

from fcakit.compiled.types import Indices, Int64s
from fcakit.core.context import Context
from fcakit.core.derivation import frequencies
from fcakit.core.errors import InputError
from fcakit.core.labels import Labels
from fcakit.core.sets import Sets
from fcakit.learn.scalers.columns import validated
from fcakit.learn.scalers.fitted import FittedTableScaler, Scaled, TermRates
from fcakit.scaling.fitted import Scales, Scaling
from fcakit.scaling.scales import Boolean
from fcakit.scaling.texts.cuts import Cuts
from fcakit.tables.table import Table, table_of

_GRADED_CELLS, _PARTS = 1 << 24, 8
_COMMON = 0.1  # the absence of a rarer attribute says next to nothing


class Absences(NamedTuple):
    """After the attributes of a cross table come the opposites of some: ``not flies``."""

    columns: Int64s

    def apply(self, context: Context) -> Context:
        rows, width = context._rows, context.shape[1]
        owners, places = np.nonzero(~rows.restrict(self.columns).to_dense())
        members = np.concatenate([rows.members, width + places])
        rows = Sets.from_pairs(
            np.concatenate([rows.owners, owners]), members, len(rows), width + len(self.columns)
        )
        names = (f"not {name}" for name in context._attribute_labels.of(self.columns))
        return Context(rows, context._object_labels.given, [*context.attributes, *names])


InnerScaler = FittedTableScaler | Cuts | Absences | None
"""How the classifier itself scales what is no context yet."""


def checked(estimator: Any, X: Any, reset: bool) -> Any:
    """A scaler's output as a context, and anything else as it is, once it is `validated`."""
    if isinstance(X, Scaled) and X.labels:
        objects, attributes = X.labels
        X = Context(X, objects, attributes)
    if _are_texts(X):
        raise InputError("texts need a scaler: make_pipeline(TextScaler(), HypothesisClassifier())")
    return validated(estimator, X, reset, sparse=True)


def rows_of(X: Any, rows: Indices) -> Any:
    """Some rows of a context, a table, a matrix or a list. They may repeat."""
    from sklearn.utils import _safe_indexing  # public, despite its name

    if isinstance(X, Context):
        return Context(X._rows.take(rows), X._object_labels.take(rows), X._attribute_labels)
    return table_of(X).take(rows) if isinstance(X, Table | dict) else _safe_indexing(X, rows)


def _are_texts(X: Any) -> bool:
    if issparse(X) or not (isinstance(X, list | tuple | dict) or len(getattr(X, "shape", ())) == 1):
        return False
    return isinstance(next(iter(X.values() if isinstance(X, dict) else X), None), str)


def fit_scaler(X: Any, labels: Indices, strict: bool) -> InnerScaler:
    """Thresholds for sparse numbers, scales for other tables, and for a cross table nothing.

    Except under the ``strict`` rule, the zeros of a dense cross table are evidence too.
    """
    from fcakit.learn.scalers.table import TableScaler

    if isinstance(X, Context):
        return None
    if not isinstance(X, Table | dict | list):
        with suppress(InputError, TypeError):
            rows = Context(X)._rows
            if issparse(X) or strict:
                return None
            return Absences(np.flatnonzero(frequencies(rows) >= _COMMON * len(rows)))
    if not issparse(X):
        return TableScaler(cross_scales(X)).fit(X) if strict else TableScaler().fit(X, labels)
    matrix = csr_array(X, dtype=np.float64)
    spread = np.bincount(matrix.indices, minlength=X.shape[1])
    graded = np.sort(np.argsort(-spread, kind="stable")[: _GRADED_CELLS // X.shape[0]])
    return Cuts.fit(matrix, np.flatnonzero(spread), graded, _PARTS)


def cross_scales(table: Any, scales: Scales | None = None) -> Scales | None:
    """The scales, but with one attribute for each column if all the columns hold yes and no.

    In the strict rule a hypothesis is a set of crosses. An attribute for "no" would change it.
    """
    fitted = Scaling.fit(table, scales).scales
    used = [name for name, scale in fitted.items() if scale.attributes(name)]
    return fitted if all(isinstance(fitted[name], Boolean) for name in used) else scales


def context_of(X: Any, scaler: InnerScaler, attributes: Labels | None = None) -> Context:
    """The context of X. With `attributes`, its columns are those, found by name if it has names."""
    if isinstance(scaler, FittedTableScaler):
        context = scaler.context(X.toarray() if issparse(X) else X)
    elif isinstance(scaler, Absences):
        plain = attributes and attributes.take(np.arange(attributes.size - len(scaler.columns)))
        context = scaler.apply(context_of(X, None, plain))
    elif scaler is not None:
        matrix = csr_array(X.to_sparse() if isinstance(X, Context) else X, dtype=np.float64)
        if matrix.shape[1] <= scaler.columns.max(initial=-1):
            raise InputError(f"the classifier was fitted on more than {matrix.shape[1]:,} columns")
        names = map("{}{}".format, scaler.columns.tolist(), scaler.conditions())
        context = Context(scaler.apply(matrix), None, names)
    else:
        context = _cross_table(X)
    return context if attributes is None else _with_attributes(context, attributes)


def _cross_table(X: Any) -> Context:
    try:
        return X if isinstance(X, Context) else Context(X)
    except InputError as error:
        raise InputError(
            f"the classifier was fitted on a cross table, and this is none ({error}); "
            "a TableScaler before the classifier takes any values"
        ) from None


def _with_attributes(context: Context, attributes: Labels) -> Context:
    own = context._attribute_labels
    if (own.size, own.given) == (attributes.size, attributes.given):
        return context
    numbered = attributes.given is None or attributes.given == Labels("", attributes.size).names
    if own.size == attributes.size and (numbered or own.given is None):
        return Context(context._rows, context._object_labels, attributes)
    return context.subcontext(attributes=attributes.names)


def as_written(attributes: Labels) -> Labels:
    """The attributes of texts without their origins: ``upon`` reads better than ``upon > 0``."""
    return Labels("attribute", attributes.size, attributes.names)


def texts_of(X: Any, attributes: Labels | None = None) -> TermRates | None:
    """The rates of terms, if X holds scaled texts. With `attributes`, for those in their order."""
    if not isinstance(X, Scaled) or X.terms is None or X.labels is None:
        return None
    if attributes is None or attributes.given == X.labels[1].given:
        return X.terms
    kept = X.labels[1].locate(attributes.names)
    terms = X.terms
    return terms._replace(
        columns=terms.columns[kept], above=terms.above[kept], values=terms.values[kept]
    )

"""LIBSVM and SVMlight: in each line a label, then ``feature:value`` for each value but zero."""

import io
from typing import TYPE_CHECKING, Any

import numpy as np

from fcakit.core.context import Context
from fcakit.core.errors import InputError
from fcakit.core.inputs.text import number_text
from fcakit.core.sets import Sets
from fcakit.formats.format import Format
from fcakit.formats.limits import check_unpacked
from fcakit.formats.source import Source, once

if TYPE_CHECKING:
    from fcakit.tables.table import Table

_CELL = 16  # bytes of memory


def read(source: Source) -> "Context | Table":
    """Features that are only present or absent stay sparse, however many there are."""
    features, names, labels = _parsed(source)
    if source.scales or np.any(features.data != 1):
        return columns(source)
    classes = sorted({label for row in labels for label in row})
    places = {label: k for k, label in enumerate(classes, len(names))}
    rows = Sets.checked(features.indptr, features.indices, len(names))
    lists = (
        [*row.tolist(), *map(places.__getitem__, own)]
        for row, own in zip(rows, labels, strict=True)
    )
    names = [*names, *(f"label={number_text(label)}" for label in classes)]
    return Context(Sets.from_lists(lists, len(names)), attributes=names)


def columns(source: Source) -> "Table":
    from fcakit.tables.table import table_of

    features, names, labels = _parsed(source)
    check_unpacked(_CELL * len(labels) * len(names), source.size, ", since its values are scaled")
    cells = [",".join(map(number_text, row)) for row in labels]
    if any(len(row) > 1 for row in labels):
        source.stated_scales["label"] = "items"
    return table_of({"label": cells} | dict(zip(names, features.T.toarray(), strict=True)))


@once
def _parsed(source: Source) -> tuple[Any, list[str], list[tuple[float, ...]]]:
    """The features that occur, as a sparse matrix; their numbers; and each row's labels."""
    from scipy.sparse import csr_array
    from sklearn.datasets import load_svmlight_file

    try:
        found, labels = load_svmlight_file(
            io.BytesIO(source.text), zero_based=True, multilabel=True
        )
    except (ValueError, OverflowError) as error:
        raise InputError(f"the LIBSVM file is cut off or damaged ({error})") from None
    numbers, members = np.unique(found.indices, return_inverse=True)
    features = csr_array((found.data, members, found.indptr), (len(labels), len(numbers)))
    features.eliminate_zeros()
    return features, list(map(str, numbers.tolist())), labels


LIBSVM = Format(
    "libsvm",
    "LIBSVM features",
    read,
    (".libsvm", ".svm", ".svmlight"),
    rb"(?:#.*\n)*+[-+]?\d[\d.,]*(?: qid:\d+)?(?:[ \t]+\d+:[-+.\deE]++)++[ \t]*(?:[#\n]|\d*:?\Z)",
    columns,
)

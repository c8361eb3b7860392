"""From the arguments of `fit` to what was learned."""

from dataclasses import replace
from typing import Any

import numpy as np

from fcakit.compiled.jit import kernel
from fcakit.compiled.types import Indices, Int32s, Int64s
from fcakit.core.context import Context
from fcakit.core.errors import InputError
from fcakit.core.inclusion import random_codes
from fcakit.learn.explain.evidence import Training
from fcakit.learn.fit.privacy import exposure
from fcakit.learn.fit.targets import checked_target, checked_weights, class_weights, classes_of
from fcakit.learn.inputs import as_written, context_of, fit_scaler, rows_of
from fcakit.learn.learned import Learned
from fcakit.learn.scalers.fitted import TermRates
from fcakit.learn.weighted.conjunctions import fit_conjunctions
from fcakit.learn.weighted.markers import fit_markers
from fcakit.learn.weighted.profiles import fit_profiles
from fcakit.tables.table import table_of

_MOST_COPIES = 1_000_000  # of rows, made for weights that are whole numbers


def learn(
    X: Any,
    texts: TermRates | None,
    y: Any,
    sample_weight: Any,
    groups: Any,
    class_weight: Any,
    options: tuple[int, float, int | None] | None,
) -> Learned:
    """Fit the weighted rule with a seed, a tolerance and a limit, or else the strict rule."""
    target, count = checked_target(y), X.shape[0] if hasattr(X, "shape") else len(table_of(X))
    if len(target) != count:
        raise InputError(f"there are {count:,} objects, but {len(target):,} labels")
    if groups is not None:
        groups = np.unique(list(map(str, groups)), return_inverse=True)[1]
        if len(groups) != count:
            raise InputError(f"there are {count:,} objects, but {len(groups):,} groups")
    weights = checked_weights(sample_weight, count)
    if not weights.all():
        kept = np.flatnonzero(weights)
        X, target, weights = rows_of(X, kept), target[kept], weights[kept]
        texts = texts and texts.take(kept)
        groups = None if groups is None else groups[kept]
    classes, labels = classes_of(target)
    factors = class_weights(class_weight, classes, labels, weights)[labels]

    # As scikit-learn defines it, a row of weight 3 is three equal rows.
    copied = texts is None and not np.any(weights % 1) and len(weights) < weights.sum()
    copies = np.arange(len(labels))
    if copied := copied and weights.sum() <= _MOST_COPIES:
        copies = np.repeat(copies, weights.astype(np.int64))
    scaler = fit_scaler(rows_of(X, copies) if copied else X, labels[copies], options is None)
    context = context_of(X, scaler)
    masses = factors if copied else factors * weights

    name = getattr(y, "name", None)
    attributes = (
        context._attribute_labels if texts is None else as_written(context._attribute_labels)
    )
    learned = Learned(
        *(classes, np.bincount(labels), attributes, scaler, None),
        training=Training(context, labels),
        harmless=np.zeros(context.shape[1], np.bool_),
        target=name if isinstance(name, str) and name else None,
    )
    shares = np.bincount(labels, factors * weights) / (factors @ weights)
    if options is None:
        return replace(learned, fallback=shares)
    seed, tolerance, most = options
    size: dict[str, Any] = {"tolerance": tolerance, "max_hypotheses": most}
    if texts is not None:
        ensemble = fit_markers(context, labels, masses, texts, groups=groups, **size)
        learned = replace(learned, training=Training(context, labels, texts), fallback=shares)
        profiles, cites_files = fit_profiles(texts, labels, groups), texts.naming == "files"
        return replace(learned, ensemble=ensemble, profiles=profiles, cites_files=cites_files)
    context = Context(context._rows.take(copies), None, attributes) if copied else context
    rare, harmless = exposure(context)
    order, allowed = _row_order(context, labels[copies]), np.flatnonzero(~rare)
    if rare.any():
        context = Context(context._rows.restrict(allowed), None, attributes.take(allowed))
    chosen = copies[order]
    sources = None if groups is None else groups[chosen]
    weighted = context, labels[chosen], masses[chosen]
    ensemble = fit_conjunctions(*weighted, order=order, groups=sources, seed=seed, **size)
    ensemble = replace(ensemble, generators=ensemble.generators.renamed(allowed, len(rare)))
    return replace(learned, ensemble=ensemble, harmless=harmless)


def _row_order(context: Context, labels: Indices) -> Indices:
    """An order of the rows that is the same in whatever order the rows and columns came.

    A row's key is a sum of random numbers, which each attribute gets by its counts in the classes.
    """
    rows, counts = context._rows, np.zeros(context.shape[1], np.int64)
    _add_to_columns(rows.offsets, rows.members, random_codes(int(labels.max()) + 1)[labels], counts)
    distinct, places = np.unique(counts, return_inverse=True)
    keys = np.zeros(len(rows), np.int64)
    _add_to_rows(rows.offsets, rows.members, random_codes(len(distinct))[places], keys)
    return np.lexsort([labels, keys])


# `keys_of` would take 16 bytes for each cross, and a table's thresholds make very many crosses.
@kernel
def _add_to_columns(offsets: Int64s, members: Int32s, codes: Int64s, keys: Int64s) -> None:
    for i in range(len(codes)):
        for m in members[offsets[i] : offsets[i + 1]]:
            keys[m] += codes[i]


@kernel
def _add_to_rows(offsets: Int64s, members: Int32s, codes: Int64s, keys: Int64s) -> None:
    for i in range(len(keys)):
        for m in members[offsets[i] : offsets[i + 1]]:
            keys[i] += codes[m]

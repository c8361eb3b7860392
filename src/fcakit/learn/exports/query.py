"""A weighted model as one SELECT."""

import warnings
from collections import defaultdict
from typing import Any

import numpy as np

from fcakit.core.errors import InputError
from fcakit.core.origins import Origin, Origins
from fcakit.learn.exports.columns import SqlColumn, literal, quoted
from fcakit.learn.inputs import Absences
from fcakit.learn.learned import Learned
from fcakit.learn.pipelines import classifier_of, scaler_of, target_of
from fcakit.learn.scalers.fitted import FittedTableScaler
from fcakit.learn.weighted.ensemble import Ensemble

_Scaler = FittedTableScaler | Absences | None

_RUN = 100  # terms of one sum. Both databases refuse expressions that are 1,000 deep.
_ADDED = "decision", "confidence"


def query(model: Any, table: str | None) -> str:
    """The rows of a table, each with the decision and confidence that `decide` gives it.

    Each of the two is a subquery on the row alone, as no portable SQL hides a helping column.
    """
    classifier = classifier_of(model)
    learned = classifier._fitted()
    scaler: object = scaler_of(model) or learned.scaler
    if learned.ensemble is None:
        raise InputError("the strict rule has no weights to export: it needs its precedents")
    if not isinstance(scaler, _Scaler):
        raise InputError("only a model of a table's columns becomes SQL; export this one to csv")
    if not table:
        raise InputError("name the table that the query reads, as in --table customers")
    odds = _odds(learned, learned.ensemble, scaler)
    label = "label"
    if classifier.threshold:
        share = f"odds / SUM(odds) OVER () >= {_double(classifier.threshold)}"
        label = f"CASE WHEN {share} THEN label END"
    subqueries = (
        f"SELECT {label} FROM {_nested(odds)} AS scored\nORDER BY odds DESC, place LIMIT 1",
        f"SELECT MAX(odds) / SUM(odds) FROM {_nested(odds)} AS scored",
    )
    added = [f"{_nested(sql)} AS {name}" for sql, name in zip(subqueries, _ADDED, strict=True)]
    outputs = ["t.*", *added]
    own = scaler.scaling_.scales if isinstance(scaler, FittedTableScaler) else ()
    if taken := [name for name in (*own, target_of(classifier)) if str(name).lower() in _ADDED]:
        warnings.warn(f"The table's own column {taken[0]!r} comes after the query's.", stacklevel=3)
        outputs = [*added, "t.*"]
    # DuckDB would otherwise give the rows in any order.
    return (
        f"SELECT {', '.join(outputs)}\nFROM {quoted(table)} AS t\nORDER BY ROW_NUMBER() OVER ()\n"
    )


def _odds(learned: Learned, ensemble: Ensemble, scaler: _Scaler) -> str:
    """A query for the row ``t`` that gives each class's ``place``, ``label`` and ``odds``."""
    conditions, columns = _conditions(learned, ensemble, scaler)
    # The user's columns keep their names, so ours must differ from them.
    place, label, fallback = (_unused(name, columns) for name in ("place", "label", "fallback"))
    base, cases = ensemble.base, []
    for k in range(len(base)):
        terms = [
            f"CASE WHEN {conditions[j]} THEN {_double(ensemble.weights[j])} ELSE 0 END"
            for j in np.flatnonzero(ensemble.classes == k)
        ]
        cases.append(f"WHEN {k} THEN {_nested(_sum([*terms, _double(base[k])]))}")
    shares = np.ones(len(base)) if learned.fallback is None else learned.fallback
    classes = ", ".join(
        f"({k}, {literal(name)}, {_double(shares[k])})"
        for k, name in enumerate(learned.classes.tolist())
    )
    score = "\n".join([f"CASE {place}", *cases, "END"])
    readings = {column.name: column.reading() for column in columns}
    cells = "SELECT\n" + (",\n".join(f"  {r.value} AS {n}" for n, r in readings.items()) or "1")
    if unreadable := [
        f"  WHEN {r.unreadable} THEN FALSE" for r in readings.values() if r.unreadable
    ]:
        cells += "\n".join(["\nWHERE CASE", *unreadable, "ELSE TRUE END"])
    head = f"WITH classes({place}, {label}, {fallback}) AS (VALUES {classes})\n"
    head += f"SELECT {place} AS place, {label} AS label, "
    source = f"\nFROM {_nested(cells)} AS cells, classes"
    if learned.fallback is None:
        return f"{head}EXP({score}) AS odds{source}"
    scores = _nested(f"{head}{fallback} AS fallback, {score} AS score{source}")
    odds = "CASE WHEN MAX(ABS(score)) OVER () = 0 THEN fallback ELSE EXP(score) END"
    return f"SELECT place, label, {odds} AS odds FROM {scores} AS scores"


def _conditions(
    learned: Learned, ensemble: Ensemble, scaler: _Scaler
) -> tuple[list[str], list[SqlColumn]]:
    """Each generator in SQL, and the columns that they read."""
    attributes, scales = learned.attributes, {}
    origins, absent = attributes.origins, set()
    if isinstance(scaler, FittedTableScaler):
        labels, scales = scaler.scaling_._labels, scaler.scaling_.scales
        origins = labels.take(labels.locate(attributes.names)).origins
    elif scaler is not None:  # the last attributes say that a cross is absent
        plain = attributes.size - len(scaler.columns)
        opposites = (origins[m]._replace(name="") for m in scaler.columns.tolist())
        origins = Origins([*map(origins.__getitem__, range(plain)), *opposites])
        absent = {origins[m] for m in range(plain, attributes.size)}
    by_column: dict[str, list[Origin]] = defaultdict(list)
    for m in range(len(origins)):
        by_column[origins[m].column].append(origins[m])
    columns: dict[str, SqlColumn] = {}

    def condition(origin: Origin) -> str:
        name = origin.column
        if name not in columns:
            notation = getattr(scales.get(name), "notation", None)
            columns[name] = SqlColumn(by_column[name], notation and notation.decimal)
        text = columns[name].condition(origin)
        return f"NOT COALESCE({text}, FALSE)" if origin in absent else text

    if absent:
        found = [tuple(origins[m] for m in members.tolist()) for members in ensemble.generators]
    else:
        found = origins.conditions(ensemble.generators)
    return [" AND ".join(map(condition, each)) or "TRUE" for each in found], [*columns.values()]


def _unused(name: str, columns: list[SqlColumn]) -> str:
    taken = {column.name.lower() for column in columns}
    while quoted(name) in taken:
        name += "_"
    return name


def _sum(terms: list[str]) -> str:
    while len(terms) > _RUN:
        terms = [_nested(_sum(terms[k : k + _RUN])) for k in range(0, len(terms), _RUN)]
    return "\n+ ".join(terms)


def _nested(sql: str) -> str:
    """In brackets, on lines of its own. An indent would change a text that spans lines."""
    return f"(\n{sql}\n)"


def _double(value: float) -> str:
    """Without an exponent, DuckDB would take it for a decimal of fixed precision."""
    text = repr(float(value))
    return text if "e" in text else text + "e0"

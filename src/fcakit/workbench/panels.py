"""What the page lists beside the diagram, as values that JSON can hold."""

from typing import Any

import numpy as np

from fcakit.compiled.types import Indices
from fcakit.core.context import Context
from fcakit.core.errors import InputError
from fcakit.core.sets import Sets
from fcakit.core.support.display import plural
from fcakit.diagram.labels.target import Target
from fcakit.rules.association import association_rules
from fcakit.rules.bases.canonical import canonical_basis
from fcakit.rules.ranking.measures import RuleMeasure
from fcakit.scaling.scales import Ignore
from fcakit.scaling.thresholds import Thresholds
from fcakit.subgroups.api import segments
from fcakit.workbench.steps import NEIGHBOURS, Visit, short
from fcakit.workbench.work import WorkState

Json = dict[str, Any]

_LISTED, _ROWS, _CELLS = 300, 50, 40  # attributes or rules, rows at a time, and cells of a row
_LONGEST = 3  # premise of a ranked rule
_SHORT_LIST = 20


def concept(step: Visit, target: Target | None) -> Json:
    context = step.context
    labels = context._attribute_labels

    def amounts(count: int, value: float) -> Json:
        return {
            "count": int(count),
            "value": target.overall._spelled(value) if target and not np.isnan(value) else "",
        }

    narrowing = step.narrowing[:_LISTED]
    return amounts(len(step.extent), step.value) | {
        "intent": labels.of(step.intent),
        "shared": short(context, step.intent),
        "narrowing": [
            amounts(step.counts[m], step.values[m]) | {"name": name}
            for m, name in zip(narrowing, labels.of(narrowing), strict=True)
        ],
        "rarer": len(step.narrowing) - len(narrowing),
        "above": [
            amounts(upper.support, upper.value)
            | {"dropped": labels.of(upper.difference), "has": short(context, upper.intent)}
            for upper in step.above[:NEIGHBOURS]
        ],
        "moreAbove": len(step.above) > NEIGHBOURS,
    }


def rows(work: WorkState, extent: Indices, start: int = 0) -> Json:
    """Some objects with their cells as the table has them, or else with their attributes."""
    some, context = extent[start : start + _ROWS], work.context
    if work.table is None:
        columns, each = ["attributes"], context._attribute_labels.of_each(context._rows.take(some))
        cells = [[", ".join(row[:_CELLS]) + ", …" * (len(row) > _CELLS)] for row in each]
    else:
        shown = work.table.columns[:_CELLS]
        columns = [column.name for column in shown]
        texts = ([c.coded.texts[k] for k in c.coded.codes[some].tolist()] for c in shown)
        cells = list(map(list, zip(*texts, strict=True)))
    names = context._object_labels.of(some)
    return {
        "columns": columns,
        "names": names,
        "cells": cells,
        "count": len(extent),
        "start": start,
    }


def having(context: Context, names: list[str], lacking: list[str]) -> Indices:
    """The objects that have some attributes and, if others are given, lack one of those."""
    extent, both = (
        context._extents(context._attribute_labels.one_set(each))[0]
        for each in (names, list({*names, *lacking}))
    )
    return np.setdiff1d(extent, both, assume_unique=True) if lacking else extent


def table(work: WorkState) -> Json:
    if work.scaling is None:
        context = work.require_editable()
        crosses = [row.tolist() for row in context._rows]
        return {"objects": context.objects, "attributes": context.attributes, "rows": crosses}
    return {
        "columns": [
            {
                "name": name,
                "scale": scale.kind,
                "at": scale.at or () if isinstance(scale, Thresholds) else None,
                "attributes": (own := scale.attributes(name))[:_CELLS],
                "count": len(own),
                "reason": scale.reason if isinstance(scale, Ignore) else "",
            }
            for name, scale in work.scaling.scales.items()
        ]
    }


def segment_list(work: WorkState, target: str, low: bool) -> Json:
    """They are sought with the user's scales, so that each is a concept."""
    context, data = work.context, work.context if work.table is None else work.table
    found = segments(data, target, low=low, scales=work.scaling, progress=False)
    extents = Sets.from_lists((segment._rows.tolist() for segment in found), context.shape[0])
    names, listed = set(context.attributes), []
    for segment, intent in zip(found, context._intents(extents), strict=True):
        has = (
            segment.description if names.issuperset(segment.description) else short(context, intent)
        )
        value = found._spelled(segment.value)
        listed.append({"text": str(segment), "count": segment.size, "value": value, "has": has})
    return {"title": found._title(), "segments": listed}


def rules(
    work: WorkState,
    exact: bool,
    by: RuleMeasure,
    support: int | None,
    confidence: float,
    about: list[str],
) -> Json:
    """Without a support, the rules with exceptions are the short list of `association_rules`."""
    context, note = work.context, ""
    if unknown := [name for name in about if name not in context.attributes]:
        raise InputError(f"there is no attribute {unknown[0]!r}")
    if exact:
        if support is None:
            support = 1 if work.small else -(-context.shape[0] // 20)
            note = f"Implications that {plural(support, 'object')} or more support."
        basis = canonical_basis(context, support, progress=False).abridged().having(either=about)
        listed = [
            _rule(*rule, rule.support or 0, 1.0, None) | {"impossible": rule.contradictory}
            for rule in basis[:_LISTED]
        ]
        return {"rules": listed, "more": len(basis) > _LISTED, "note": note}
    top = _LISTED if support else _SHORT_LIST
    found = association_rules(
        *(context, support or 0, confidence),
        either=about,
        max_length=_LONGEST,
        by=by,
        top=top,
        backend=None,
        progress=False,
    )
    listed = [_rule(r.antecedents, r.consequents, r.count, r.confidence, r.lift) for r in found]
    note = f"Rules with up to {_LONGEST} attributes on the left."
    return {"rules": listed, "more": len(found) == top, "note": note}


def _rule(*fields: Any) -> Json:
    return dict(zip(("premise", "conclusion", "count", "confidence", "lift"), fields, strict=True))


def exploration(work: WorkState) -> Json:
    question = work.exploration().question
    asked = question and _rule(*question, question.support, 1.0, None)
    if asked and question:
        asked["impossible"] = question.contradictory
    return {"question": asked, "accepted": work.accepted, "attributes": work.context.attributes}

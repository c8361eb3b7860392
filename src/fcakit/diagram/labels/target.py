"""A target whose rate or mean colours the nodes."""

from typing import Any, NamedTuple

import numpy as np

from fcakit.compiled.types import Floats
from fcakit.core.concepts import Concept, concepts_in
from fcakit.core.context import Context
from fcakit.core.errors import InputError
from fcakit.core.results import Result
from fcakit.core.support.parallel import thread_count
from fcakit.diagram.labels.looks import Gradation
from fcakit.order.measures.registry import MEASURES, known
from fcakit.order.poset import Poset
from fcakit.scaling.fitted import Scales, Scaling, specs_of
from fcakit.subgroups.question import question_of
from fcakit.subgroups.result import Segments
from fcakit.tables.table import table_of


def has_concepts(source: Any) -> bool:
    """Whether this is one or more concepts, and so neither a context nor a table."""
    first = source[0] if isinstance(source, list | tuple) and source else source
    return isinstance(first, Concept | Result)


def is_measure(color: Any) -> bool:
    try:
        return isinstance(color, str) and bool(known(color))
    except InputError:
        return False


class Target(NamedTuple):
    values: Floats
    """For each object; NaN where it is unknown."""
    overall: Segments
    """No segments, but the name, the baseline and the way to write a value."""

    @classmethod
    def of(
        cls, source: Any, target: Any, scales: Scales | Scaling | None, jobs: int | None
    ) -> tuple[Any, "Target"]:
        """What to draw, and its target. A table is scaled without the target's column."""
        if isinstance(target, Target):
            return source, target
        data = concepts_in(source).context if has_concepts(source) else source
        data = data if isinstance(data, Context) else table_of(data)
        if isinstance(target, str):
            try:
                name, values, is_rate, _, _ = question_of(data, target, scales, thread_count(jobs))
            except InputError as error:
                raise InputError(f"{error}; the measures are {', '.join(MEASURES)}") from None
        else:
            name, values = str(getattr(target, "name", None) or "the target"), _numbers(target)
            is_rate = bool(np.isin(values[~np.isnan(values)], (0, 1)).all())
        if not isinstance(data, Context):
            own = [column for column in data.names if f"{name}=".startswith(f"{column}=")][-1:]
            if not isinstance(scales, Scaling):
                scales = Scaling.fit(data, specs_of(scales) | dict.fromkeys(own, "ignore"))
            source = data = scales.apply(data)
        if values.shape != data.shape[:1]:
            raise InputError(f"the target needs a number for each of the {data.shape[0]:,} objects")
        values = np.where(np.isfinite(values), values, np.nan)
        given = values[~np.isnan(values)]
        baseline = float(given.mean()) if len(given) else 0.0
        overall = Segments([], name, is_rate, baseline, len(given), data._object_labels)
        return source, cls(values, overall)

    def gradation(self, poset: Poset) -> Gradation:
        columns = np.stack([np.nan_to_num(self.values), ~np.isnan(self.values)], 1)
        parts = [batch._extent_sets().to_sparse(float) @ columns for batch in poset._batches(True)]
        sums, counts = np.concatenate(parts).T
        return gradation_of(self.overall, sums / np.where(counts, counts, np.nan))


def gradation_of(found: Segments, values: Floats) -> Gradation:
    kind = "rate" if found._is_rate else "mean"
    return Gradation(f"{kind} of {found.target}", values, found._spelled)


def _numbers(target: Any) -> Floats:
    try:
        return np.asarray(target, np.float64)
    except (TypeError, ValueError):
        raise InputError(
            "color takes a measure, a target's name, or a number or truth value for each object"
        ) from None

"""Finding the segments one after another, each in what the earlier ones leave unexplained."""

from collections.abc import Iterator
from dataclasses import replace
from math import nan, sqrt
from statistics import NormalDist
from typing import Any, Literal

import numpy as np

from fcakit.compiled.types import Flags, Floats
from fcakit.core.errors import InputError
from fcakit.core.inputs.arguments import fraction, whole
from fcakit.core.support.display import plural
from fcakit.core.support.parallel import thread_count
from fcakit.core.support.progress import Bar
from fcakit.scaling.fitted import Scales, Scaling
from fcakit.subgroups.best import Description, Finder
from fcakit.subgroups.bounds import extent_of, finished, widened
from fcakit.subgroups.chance import Chance
from fcakit.subgroups.dimensions import Dimension
from fcakit.subgroups.goal import BINOMIAL, LIFT, WRACC
from fcakit.subgroups.question import question_of
from fcakit.subgroups.result import Segment, Segments

QualityName = Literal["binomial", "wracc", "lift"]

# The kernel's code for each quality, and the power of a segment's share in it.
_QUALITIES = {
    "binomial": (BINOMIAL, 0.5),
    "wracc": (WRACC, 1.0),
    "lift": (LIFT, 0.0),
}
_MOST_ALIKE = 0.75  # of the objects in either of two segments, the share that both may have
_MOST_WEIGHT = 1000


def segments(
    data: Any,
    target: str,
    top: int = 10,
    max_length: int = 3,
    by: QualityName = "binomial",
    *,
    low: bool = False,
    max_p_value: float = 0.05,
    scales: Scales | Scaling | None = None,
    jobs: int | None = None,
    progress: bool | None = None,
    force: bool = False,
) -> Segments:
    """The groups of objects that stand out most in a target, each with a short description.

    :param data: a table, as for `scale`, or a `Context`. Numbers in a table need no thresholds.
    :param target: ``"Churn=Yes"`` for the rate of one value, or the name of a column of yes and no,
        or of numbers for their mean. In a context, an attribute. Rows without it are left out.
    :param top: the most segments to give.
    :param max_length: the most columns in a description.
    :param by: the quality: a segment's difference from the baseline, times the square root of its
        share of the objects (``"binomial"``), times that share (``"wracc"``), or alone
        (``"lift"``).
    :param low: look for a low rate or mean.
    :param max_p_value: the risk of listing anything if the target depends on no column. 1 lists
        segments whether or not they are significant.
    :param scales: for a table, the scales of some columns as in `scale`, or a fitted `Scaling`.
    :param jobs: the number of threads; by default, one for each core.
    :param progress: whether a long search shows a bar; by default, only on a terminal.
    :param force: go on even if the search would take over a day.
    :return: the significant segments, by descending quality.

    >>> from sklearn.datasets import load_wine
    >>> wines = load_wine(as_frame=True).frame
    >>> fcakit.segments(wines, "target=0")[0].description
    ('alcohol≥13', 'flavanoids≥2', 'proline≥600')
    """
    top, max_length, jobs = (
        whole("top", top, 1),
        whole("max_length", max_length, 1),
        thread_count(jobs),
    )
    if by not in _QUALITIES:
        raise InputError(f"by must be one of {tuple(_QUALITIES)}, not {by!r}")
    if not fraction("max_p_value", max_p_value):
        raise InputError("no segment has a p-value of 0, so max_p_value must be larger")
    question = question_of(data, target, scales, jobs)
    known = np.flatnonzero(np.isfinite(question.values)).astype(np.int32)
    values, dimensions = question.values[known], [d for d in question.dimensions if d.spans]
    if len(known) < len(question.values):
        dimensions = [
            dimension._replace(states=dimension.states[known]) for dimension in dimensions
        ]
    baseline = float(values.mean()) if len(values) else nan
    found: list[Segment] = []
    if dimensions and len(values) and values.min() < values.max():
        finder = Finder(dimensions, min(max_length, len(dimensions)), jobs)
        deviations = (values - baseline) * (-1 if low else 1)
        with Bar("Searching", progress) as bar:
            search = _discovered(finder, dimensions, deviations, by, max_p_value, top, bar, force)
            for description, rows, p_value in search:
                own = values[rows]
                mean, share = float(own.mean()), len(own) / len(values)
                segment = Segment(
                    len(own),
                    mean,
                    *_interval(own, question.is_rate),
                    baseline,
                    lift=mean / baseline if baseline > 0 else nan,
                    overlap=0.0,
                    quality=share ** _QUALITIES[by][1] * abs(mean - baseline),
                    p_value=p_value,
                    _origins=tuple(dimensions[d].origin(s) for d, s in sorted(description.items())),
                    _rows=known[rows],
                    _objects=question.objects,
                )
                found.append(segment)
    found.sort(key=lambda segment: -segment.quality)
    covered = np.zeros(len(question.values), np.bool_)
    for k, segment in enumerate(found):
        found[k] = replace(segment, overlap=float(covered[segment._rows].mean()))
        covered[segment._rows] = True
    return Segments(
        found, question.target, question.is_rate, baseline, len(known), question.objects
    )


def _discovered(
    finder: Finder,
    dimensions: list[Dimension],
    deviations: Floats,
    by: QualityName,
    max_p_value: float,
    top: int,
    bar: Bar,
    force: bool,
) -> Iterator[tuple[Description, Flags, float]]:
    """Descriptions with their rows and p-values.

    A row is expected to have the highest mean of the segments that hold it. The next search is on
    the differences from that, so neither a part of a segment nor a padded one stands out again.
    """
    quality, power = _QUALITIES[by]
    chance = Chance(deviations, [len(d.spans) for d in dimensions], finder.max_length)
    lines, variance = chance.lines(max_p_value), deviations.var()
    expected, weights = np.zeros(len(deviations)), np.ones(len(deviations), np.int64)
    listed: list[Flags] = []
    for _ in range(3 * top):
        bar.text, residuals = plural(len(listed), "segment"), deviations - expected
        if len(listed) == top or residuals.max() <= 1e-9 * deviations.max():
            return
        if not (best := finder.best(residuals, weights, quality, lines, bar, force)):
            return
        rows = extent_of(best, dimensions)
        p_value = chance.p_value(int(rows.sum()), deviations[rows].sum(), len(best))
        description = finished(best, dimensions, residuals, weights, 1 - power)
        if residuals[extent_of(description, dimensions)].sum() <= 0:
            description = best
        description = widened(description, dimensions, deviations)
        own = deviations[rows := extent_of(description, dimensions)]
        raised = rows & (expected < own.mean())
        # Where the target varies more than overall, a row counts as several, since chance can too.
        weight = np.clip(np.ceil(own.var() / variance - 0.25), 1, _MOST_WEIGHT)
        expected[raised], weights[raised] = own.mean(), weight
        if all((rows & other).sum() <= _MOST_ALIKE * (rows | other).sum() for other in listed):
            listed.append(rows)
            yield description, rows, p_value


def _interval(values: Floats, is_rate: bool) -> tuple[float, float]:
    """Wilson's interval for a rate, and Student's for a mean."""
    size, mean = len(values), float(values.mean())
    if is_rate:
        z = NormalDist().inv_cdf(0.975)
        spread = z * sqrt(size * mean * (1 - mean) + z * z / 4)
        low, high = ((size * mean + z * z / 2 + sign * spread) / (size + z * z) for sign in (-1, 1))
        return low * (mean > 0), 1.0 if mean == 1 else high
    from scipy.special import stdtrit

    spread = stdtrit(size - 1, 0.975) * values.std(ddof=1) / sqrt(size) if size > 1 else np.inf
    return float(mean - spread), float(mean + spread)

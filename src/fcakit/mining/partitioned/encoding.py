"""Finding the attributes that the joined file would have, from what each file says of itself."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial
from operator import methodcaller
from typing import Any, NamedTuple

import numpy as np

from fcakit.core.context import Context
from fcakit.core.labels import Labels
from fcakit.core.sets import Sets, offsets_of
from fcakit.formats.api import remark_on
from fcakit.formats.guess.misreading import check_plausible
from fcakit.formats.layouts.table import scaling_for
from fcakit.formats.partitions import as_in_one_file, check_attributes
from fcakit.formats.source import Source, remark
from fcakit.mining.partitioned.files import Encoding, FirstReading, PartitionFile
from fcakit.mining.partitioned.holders import Holders
from fcakit.mining.partitioned.summaries import Summaries
from fcakit.scaling.fitted import Scaling
from fcakit.scaling.scales import Items, Nominal
from fcakit.scaling.values import categories_of
from fcakit.tables.column import Column, sampled_rows
from fcakit.tables.stacking import notations_differ, stacked_column
from fcakit.tables.table import Table
from fcakit.tables.tally import Sketch, Tally


class Agreement(NamedTuple):
    encoding: Encoding
    attributes: Labels
    objects: int


def agree(holders: Holders, reading: Mapping[str, Any]) -> Agreement:
    """Read every file once, or for columns of very many values, up to three times."""
    scales, paths = reading.get("scales"), holders.paths
    fitting = not isinstance(scales, Scaling)
    surveys, summaries = _surveyed(holders, methodcaller("survey", None, fitting))
    if summaries and any(survey.columns is None for survey in surveys):
        holders.read_as_tables()  # a short file can look like something else
        surveys, summaries = _surveyed(holders, methodcaller("survey", None, fitting))
    for path, survey in zip(paths, surveys, strict=True):
        remark(Source(path, notes=survey.notes))
    sizes = [survey.size for survey in surveys]
    if summaries is None:
        formats, counts = {survey.format for survey in surveys}, Counter[str]()
        check_attributes(paths, [list(survey.attributes) for survey in surveys], formats)
        for survey in surveys:
            counts.update(survey.attributes)
        places, names = as_in_one_file(list(counts), np.array(list(counts.values())), formats)
        encoding = Encoding(len(names), places=dict(zip(counts, places.tolist(), strict=True)))
        return Agreement(encoding, Labels("attribute", len(names), names), sum(sizes))
    source = Source(paths[0], scales=scales)
    source.stated_scales = surveys[0].stated_scales
    scaling, plain = _fitted(holders, summaries, sizes, partial(scaling_for, source=source))
    labels = scaling._labels
    if sum(sizes) and not scales and not reading.get("format"):
        check_plausible(Context(Sets.from_lists([[]], labels.size)), "table", scaling)
    remark_on(source, scaling)
    return Agreement(Encoding(labels.size, scaling, plain), labels, sum(sizes))


def _surveyed(
    holders: Holders, survey: Callable[[PartitionFile], FirstReading]
) -> tuple[list[FirstReading], Summaries | None]:
    """The summaries are joined as they come, and the surveys keep none of their columns."""
    surveys, total = [], None
    for found in holders.each("Surveying", lambda _: survey):
        if own := found.columns:
            total = total.joined(own) if total else own
        surveys.append(found._replace(columns=own and own._replace(columns={})))
    return surveys, total


def _fitted(
    holders: Holders, summaries: Summaries, sizes: list[int], fit: Callable[[Table], Scaling]
) -> tuple[Scaling, frozenset[str]]:
    samples, plain = _samples(holders, summaries, sizes), summaries.plain
    columns: dict[str, Any] = {}
    for name, summary in summaries.columns.items():
        if isinstance(summary, Tally):
            columns[name] = summary.sampled(samples.get(name))
        else:
            columns[name] = summary.stand_in(samples[name]) if name in samples else None
    sketched = {name for name, found in summaries.columns.items() if isinstance(found, Sketch)}

    def tallied(only: Mapping[str, str | None]) -> dict[str, Any]:
        nonlocal plain
        total = _surveyed(holders, methodcaller("survey", only, True))[1] if only else None
        plain |= total.plain if total else frozenset()
        return total.columns if total else {}

    def complete(names: list[str]) -> Scaling:
        for name, tally in tallied(dict.fromkeys(names)).items():
            columns[name] = tally.sampled(samples.get(name))
        sketched.difference_update(names)
        return fit(Table(list(columns.values()), sum(sizes)))

    scaling = complete([name for name, column in columns.items() if column is None])
    # A sample tells that a column holds categories or lists, but not all that it holds.
    if nominal := [name for name in sketched if type(scaling.scales[name]) is Nominal]:
        scaling = complete(nominal)
    lists = {n: s for n in sketched if isinstance(s := scaling.scales[n], Items)}
    # Those whose items the user has named are complete.
    lists = {n: s for n, s in lists.items() if s == Items(None, s.separator)._fit(columns[n])}
    for name, items in tallied({name: scale.separator for name, scale in lists.items()}).items():
        scaling.scales[name] = Items(categories_of(items), lists[name].separator)
    return scaling, plain


def _samples(holders: Holders, summaries: Summaries, sizes: list[int]) -> dict[str, Column]:
    """The very rows that the joined table would take its quantiles from."""
    rows, firsts = sampled_rows(sum(sizes)), offsets_of(np.array(sizes))
    names = [name for name, summary in summaries.columns.items() if summary.needs_sample]
    if not names or not len(rows):
        return {}

    def sample(k: int) -> Callable[[PartitionFile], list[list[Column]]]:
        own = rows[(firsts[k] <= rows) & (rows < firsts[k + 1])] - firsts[k]
        return methodcaller("sample", np.sort(own), names)

    files = zip(holders.paths, holders.each("Sampling", sample), strict=True)
    paths, pieces = zip(*((path, piece) for path, own in files for piece in own), strict=True)
    parts = dict(zip(names, zip(*pieces, strict=True), strict=True))
    return {name: stacked_column(paths, own, notations_differ(own)) for name, own in parts.items()}

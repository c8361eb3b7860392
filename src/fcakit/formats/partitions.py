"""One context from several files that each hold some of its rows."""

import os
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

import numpy as np

from fcakit.compiled.types import Int64s
from fcakit.core.context import Context
from fcakit.core.derivation import frequencies
from fcakit.core.errors import InputError
from fcakit.core.inputs.text import spelling_groups
from fcakit.core.support.files import File
from fcakit.formats.api import Hints, remark_on, source_of
from fcakit.formats.layouts.table import is_cross, scaled, scaling_for
from fcakit.formats.reading import columns_of, content_of, scaled_content
from fcakit.formats.registry import format_named
from fcakit.scaling.fitted import Scaling
from fcakit.tables.stacking import check_alike, stacked_table
from fcakit.tables.table import Table, threads

if TYPE_CHECKING:
    from fcakit.scaling.fitted import Scales


class Partitions(NamedTuple):
    """A context, and the objects that came from each file."""

    context: Context
    objects: list[tuple[str, ...]]


def read_partitions(
    paths: Iterable[File],
    format: str | None = None,
    *,
    scales: "Scales | Scaling | None" = None,
    texts: Mapping[str, Any] | None = None,
    **hints: Unpack[Hints],
) -> Partitions:
    """The rows of several files with the same attributes. Tables are scaled together, as one.

    :param paths: the files, in the order of their rows.
    :param format: as in `read`.
    :param scales: as in `read`.
    :param texts: as in `read`.
    :param hints: the keyword arguments of `read`, from ``sheet`` on.
    :return: the context, and for each file the names of its objects.

    >>> context, objects = fcakit.read_partitions(["examples/shopping.csv"] * 2)
    >>> context.shape, objects[1]
    ((12, 6), ('6', '7', '8', '9', '10', '11'))
    """
    if isinstance(paths, str | os.PathLike) or not (paths := list(paths)):
        raise InputError("read_partitions takes a list of files")
    sources = [source_of(path, hints, scales, texts) for path in paths]
    readings = []
    for source in sources:
        content, found = content_of(source, format)
        if isinstance(content, Table) and not is_cross(scaling_for(content, source)):
            tables = list(map(columns_of, sources))
            with threads(source.jobs):
                context, scaling, _ = scaled(stacked_table(paths, tables), source)
            for part in sources:
                remark_on(part, scaling)
            return _divided(context, map(len, tables))
        readings.append(scaled_content(source, content, found))
    for source, reading in zip(sources, readings, strict=True):
        remark_on(source, reading.scaling)
    contexts, formats = [r.context for r in readings], {r.format for r in readings}
    check_attributes(paths, [part.attributes for part in contexts], formats)
    context = contexts[0].subposition(*contexts[1:])
    places, names = as_in_one_file(context.attributes, frequencies(context._rows), formats)
    if names != context.attributes:
        context = Context(context._rows.renamed(places, len(names)), context._object_labels, names)
    return _divided(context, (part.shape[0] for part in contexts))


def check_attributes(
    paths: Sequence[File], attributes: Sequence[Sequence[str]], formats: set[str]
) -> None:
    """Files that list their attributes must list the same. Baskets may use only some."""
    if any(name == "texts" or format_named(name).declares_attributes for name in formats):
        check_alike(paths, attributes, "attribute")


def as_in_one_file(
    items: Sequence[str], counts: Int64s, formats: set[str]
) -> tuple[Int64s, tuple[str, ...]]:
    """Where each item of several files goes among the attributes of one, and their names."""
    groups = [[k] for k in range(len(items))]
    if formats == {"dat"} and all(map(str.isdecimal, items)):
        groups.sort(key=lambda group: int(items[group[0]]))
    elif formats <= {"baskets", "named-baskets", "pairs"}:
        groups = list(spelling_groups(items))
    places = np.empty(len(items), np.int64)
    for place, group in enumerate(groups):
        places[group] = place
    return places, tuple(items[max(group, key=counts.__getitem__)] for group in groups)


def _divided(context: Context, sizes: Iterable[int]) -> Partitions:
    bounds = pairwise(accumulate(sizes, initial=0))
    return Partitions(context, [context.objects[first:last] for first, last in bounds])

"""The rows of a context as lines of marks or lists of names, and back."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, pairwise
from typing import TypeVar

import numpy as np

from fcakit.compiled.types import Flags
from fcakit.core.context import Context
from fcakit.core.errors import InputError
from fcakit.core.inputs.text import tidy
from fcakit.core.sets import Sets

T = TypeVar("T")

_SLAB = 1 << 20


def lines_of(texts: Iterable[str]) -> bytes:
    return "\n".join([*texts, ""]).encode()


def _dense_slabs(rows: Sets) -> Iterator[Flags]:
    step = max(1, _SLAB // max(1, rows.width))
    for first in range(0, len(rows), step):
        yield rows.take(np.arange(first, min(first + step, len(rows)))).to_dense()


def mark_lines(rows: Sets, no: bytes, yes: bytes) -> Iterator[bytes]:
    """A line of marks for each row. A shorter mark is padded with zero bytes, which then go."""
    marks = np.array([no, yes])
    for slab in _dense_slabs(rows):
        cells = marks.take(slab.view(np.uint8)).view(np.uint8)
        ends = np.full((len(slab), 1), ord("\n"), np.uint8)
        yield np.hstack([cells, ends]).tobytes().replace(b"\0", b"")


def named_rows(rows: Sets, names: Sequence[str]) -> Iterator[list[str]]:
    """Each row as the names of its members."""
    lookup = np.array(names, dtype=object)
    step = max(1, _SLAB * len(rows) // max(1, len(rows.members)))
    for first in range(0, len(rows), step):
        offsets = rows.offsets[first : first + step + 1]
        flat = lookup[rows.members[offsets[0] : offsets[-1]]].tolist()
        yield from (flat[a:b] for a, b in pairwise((offsets - offsets[0]).tolist()))


def sets_of(
    rows: Sequence[Sequence[T]], places: Mapping[T, int], objects: Sequence[str] = ()
) -> Sets:
    """The rows, given as the keys of their attributes in `places`."""
    try:
        members = np.fromiter(map(places.__getitem__, chain.from_iterable(rows)), np.int32)
    except KeyError as error:
        key = error.args[0]
        owner = next(k for k, row in enumerate(rows) if key in row)
        name = objects[owner] if objects else owner
        raise InputError(f"object {name!r} has attribute {key!r}, which is not declared") from None
    owners = np.repeat(np.arange(len(rows)), np.fromiter(map(len, rows), np.int64))
    return Sets.from_pairs(owners, members, len(rows), len(places))


def numbered(lists: Sequence[Sequence[str]]) -> tuple[Sets, list[str]]:
    """The lists as sets of numbers, and the name for each number."""
    places = {name: k for k, name in enumerate(dict.fromkeys(chain.from_iterable(lists)))}
    return sets_of(lists, places), list(places)


def listed(rows: Iterable[Iterable[str]], objects: Sequence[str]) -> Context:
    """The context of these lists of names, each spelled exactly as it is, as genes must be."""
    crosses, attributes = numbered([list(filter(None, tidy(row))) for row in rows])
    return Context(crosses, tidy(objects), attributes)

"""The names of one side of a context."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fcakit.compiled.types import Indices, Int32s
from fcakit.core.errors import InputError
from fcakit.core.origins import Origin, Origins
from fcakit.core.sets import Sets

Names = Iterable[object] | str
"""Some objects or attributes, as users give them. One needs no list."""
_Lister = Callable[[], Iterable[object]]


class Labels:
    """Distinct strings for the objects or the attributes. By default, their positions from 0.

    `names` may be a function that lists them on first use: many jobs need no object's name.
    Attributes that come from a scale have `origins` too: a function that lists them on first
    use. Labels that are given as `names`, here or to `Context`, pass their origins on.
    """

    def __init__(
        self,
        kind: str,
        size: int,
        names: Iterable[object] | _Lister | None = None,
        origins: Callable[[], Iterable[Origin]] | None = None,
    ) -> None:
        self.kind = kind
        self.size = size
        self._raw: tuple[str, ...] | _Lister | None = None
        self._list_origins = origins
        if isinstance(names, Labels):
            self._raw = names._raw
            self._list_origins = origins or names._list_origins
            count = size if self._raw is None else names.size
        elif names is None or (callable(names) and not isinstance(names, Iterable)):  # unlike Enums
            self._raw, count = names, size
        elif isinstance(names, np.ndarray) and names.ndim == 1 and names.dtype.kind in "iu":
            self._raw, count = names.copy().tolist, len(names)
        else:
            self._raw = tuple(map(str, names))
            count = len(self._raw)
        if count != size:
            raise InputError(f"the table has {size:,} {kind}s, but {count:,} {kind} names")

    @cached_property
    def given(self) -> tuple[str, ...] | None:
        """The names, unless they are the default. Counting concepts never needs them."""
        names = tuple(map(str, self._raw())) if callable(self._raw) else self._raw
        return None if names is None else _distinct(_encodable(names))

    def __reduce__(self) -> tuple[Any, ...]:
        origins = partial(tuple, tuple(self.origins)) if self.scaled else None
        return Labels, (self.kind, self.size, self.given, origins)

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    @property
    def scaled(self) -> bool:
        """Whether the names come from a scale. If not, their origins relate none to another."""
        return self._list_origins is not None

    @cached_property
    def origins(self) -> Origins:
        if self._list_origins is None:
            return Origins(Origin(name, name) for name in self.names)
        pairs = zip(self._list_origins(), self.names, strict=True)
        return Origins(o if o.name == name else o._replace(name=name) for o, name in pairs)

    def take(self, positions: Indices) -> "Labels":
        """The labels at these positions, with their origins."""

        def origins() -> Iterable[Origin]:
            return map(self.origins.__getitem__, positions.tolist())

        names = self.of(positions)
        return Labels(self.kind, len(names), names, origins if self.scaled else None)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(map(str, range(self.size))) if self.given is None else self.given

    @cached_property
    def _positions(self) -> dict[str, int]:
        return dict(zip(self.names, range(self.size), strict=True))

    @cached_property
    def _array(self) -> NDArray[np.object_]:
        return np.array(self.names, dtype=object)

    def locate(self, names: Names) -> Int32s:
        """The positions of some names, each once, in the order given. One needs no list."""
        several = isinstance(names, Iterable) and not isinstance(names, str)
        wanted = dict.fromkeys(_encodable(tuple(map(str, names if several else [names]))))
        try:
            return np.array([self._positions[name] for name in wanted], np.int32)
        except KeyError as error:
            raise InputError(self._unknown(error.args[0])) from None

    def permutation(self, names: Iterable[object]) -> Int32s:
        """The positions of all names, in an order that a user gave."""
        positions = self.locate(listed := list(names))
        if not len(listed) == len(positions) == self.size:
            lacking = self.of(np.delete(np.arange(self.size), positions))
            cause = f"lacks {lacking[0]!r}" if lacking else "repeats one"
            raise InputError(f"an order lists each {self.kind} once, but this one {cause}")
        return positions

    def one_set(self, names: Names) -> Sets:
        """Some names as a family of one set."""
        members = np.sort(self.locate(names))
        return Sets(np.array([0, len(members)]), members, self.size)

    def of(self, positions: Indices) -> tuple[str, ...]:
        if self._raw is None and 8 * len(positions) < self.size and "names" not in vars(self):
            return tuple(map(str, positions.tolist()))  # a few of millions need not spell them all
        return tuple(self._array[positions].tolist())

    def of_each(self, sets: Sets) -> list[tuple[str, ...]]:
        flat = self.of(sets.members)
        return [flat[first:last] for first, last in pairwise(sets.offsets.tolist())]

    def _unknown(self, name: str) -> str:
        from difflib import get_close_matches

        names, part = self.names[:100_000], name.casefold()
        longer = sorted((n for n in names if len(part) > 2 and part in n.casefold()), key=len)
        close = longer[:3] or get_close_matches(name, names, n=1)
        hint = f"; did you mean {' or '.join(map(repr, close))}?" if close else ""
        return f"there is no {self.kind} {name!r}{hint}"


def _encodable(names: tuple[str, ...]) -> tuple[str, ...]:
    """No file can hold a lone surrogate, which is how Python keeps a byte that is no UTF-8."""
    try:
        "".join(names).encode()
    except UnicodeEncodeError:
        return tuple(name.encode(errors="backslashreplace").decode() for name in names)
    return names


def _distinct(names: tuple[str, ...]) -> tuple[str, ...]:
    """A second ``frog`` becomes ``frog (2)``, so that a name means one thing."""
    taken = set(names)
    if len(taken) == len(names):
        return names
    copies: dict[str, int] = {}
    result = []
    for name in names:
        label = name
        if name in copies:
            while label in taken:
                copies[name] += 1
                label = f"{name} ({copies[name]})"
            taken.add(label)
        else:
            copies[name] = 1
        result.append(label)
    return tuple(result)

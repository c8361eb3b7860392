"""The arguments of `mine`, checked once and then passed on as one object."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from fractions import Fraction
from math import ceil
from numbers import Integral, Real
from typing import Any

from fcakit.core.context import Context
from fcakit.core.errors import InputError
from fcakit.core.inputs.arguments import fraction
from fcakit.core.labels import Names
from fcakit.core.support.parallel import thread_count
from fcakit.mining.methods import METHODS, Method
from fcakit.mining.problem import OrderChoice
from fcakit.mining.rrfca.priming import Priming

_READING = [
    *("from_format", "scales", "sheet", "header", "rows"),
    *("separator", "encoding", "decimal", "dates"),
]


@dataclass(frozen=True)
class Options:
    """How to mine, whatever the context. `mine` describes the fields."""

    min_support: int = 0
    jobs: int | None = None
    method: Method = METHODS["auto"]
    min_frequency: float = 0.0
    order: OrderChoice = "auto"
    start: Names | None = None
    stop: Names | None = None
    progress: bool | None = None
    max_memory: int | None = None
    client: Any = None
    force: bool = False
    partitioned: bool = False
    priming: Priming = field(default_factory=Priming)
    reading: Mapping[str, Any] = field(default_factory=dict)
    """The arguments of `read`, for partitions."""

    @classmethod
    def of(cls, caller: str, without: Collection[str] = (), /, **given: Any) -> "Options":
        """The options that a user gave to the function ``caller``, which lacks some of `mine`'s."""
        for_priming = [parameter.name for parameter in fields(Priming)]
        names = [option.name for option in fields(cls) if option.name not in ("priming", "reading")]
        names += for_priming + _READING
        for name in given:
            if name in without:
                raise InputError(f"unlike mine, {caller} takes no {name}")
            if name not in names:
                close = get_close_matches(name, [n for n in names if n not in without], 1)
                hint = f". Did you mean {close[0]!r}?" if close else ""
                raise TypeError(f"{caller}() got an unexpected keyword argument {name!r}{hint}")
        name = given.pop("method", "auto")
        if not isinstance(name, str) or name not in METHODS:
            raise InputError(f"method must be one of {tuple(METHODS)}, not {name!r}")
        priming = {key: given.pop(key) for key in for_priming if key in given}
        if priming and not METHODS[name].primed:
            raise InputError(f"{next(iter(priming))} goes only with the method 'rrfca'")
        reading = {key.removeprefix("from_"): given.pop(key) for key in _READING if key in given}
        if reading and not given.get("partitioned"):
            raise InputError(
                f"{next(iter(reading))} is for reading files, and needs partitioned=True"
            )
        return cls(method=METHODS[name], priming=Priming(**priming), reading=reading, **given)

    def __post_init__(self) -> None:
        support = self.min_support
        if isinstance(support, bool) or not isinstance(support, Integral) or support < 0:
            raise InputError(
                f"min_support is a whole number of objects, not {support!r}; "
                "for a fraction of the objects, use min_frequency"
            )
        fraction("min_frequency", self.min_frequency, "; for a number of objects, use min_support")
        if isinstance(self.order, Iterator):  # a job may be planned twice
            object.__setattr__(self, "order", tuple(self.order))
        if self.jobs is not None:
            thread_count(self.jobs)
        if self.is_partial:
            self.method.require_lectic("a start or stop")
        if self.client is not None:
            self.method.require_lectic("a cluster")
        if self.partitioned and self.method.name != "auto":
            raise InputError(f"the method {self.method.name!r} needs all rows in one process")
        limit = self.max_memory
        if limit is not None and not (isinstance(limit, Real) and limit >= 0):
            raise InputError(f"max_memory is a number of bytes, such as 2 * 10**9, not {limit!r}")

    @property
    def is_partial(self) -> bool:
        """Whether only a part of the lectic order is asked for."""
        return self.start is not None or self.stop is not None

    def support_among(self, objects: int) -> int:
        """The number of objects that meets both thresholds."""
        # 7% of 100 objects is 7, although 0.07 * 100 is a little more in floating point.
        share = Fraction(float(self.min_frequency)).limit_denominator(10**12)
        return min(max(int(self.min_support), ceil(share * objects)), objects + 1)


def least_support(context: Context, min_support: int, min_frequency: float) -> int:
    """Check a user's two thresholds, and give the number of objects that meets both."""
    return Options(min_support, min_frequency=min_frequency).support_among(context.shape[0])

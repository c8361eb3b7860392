"""Contexts that are not crisp: each encodes to a `Context`, and decodes that one's concepts.

`count`, `mine`, `stream` and `write_concepts` know no more of them than this.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Mapping
from typing import Any, ClassVar, Generic, Protocol, TypeVar

import numpy as np

from fcakit.core.errors import InputError
from fcakit.core.results import NamedSets, Record, Result, Selection
from fcakit.formats.output.records import Chunk, LinePart, Spelled, Writer
from fcakit.formats.output.styles import Style
from fcakit.mining.options import Options
from fcakit.mining.screenful import Total

Decoding = TypeVar("Decoding", bound="Decoded[Any, Any]", covariant=True)
T = TypeVar("T")


class Decoded(Result[Record, Selection]):
    """Concepts in the terms of the context that the user gave."""

    @abstractmethod
    def _most_support(self) -> int:
        """The number of objects of the context."""

    @property
    def _refusal(self) -> str:
        """What `concepts_in` says of them."""
        return (
            f"this takes only the concepts of a crisp Context, and no {type(self).__name__}, "
            "which go to write_concepts and have to_frame()"
        )

    def _header(self, style: Style, extents: bool) -> bytes:
        return Writer(style).header(self._part(slice(0))._fields(extents))

    def _lines(self, style: Style, extents: bool) -> Chunk:
        # A batch may have names of its own, so a shared writer would pile up their spellings.
        return Writer(style, self._wording).lines(self._fields(extents))

    def _wording(self, fields: Mapping[str, Any]) -> list[LinePart]:
        parts: list[LinePart] = []
        digits = len(str(self._most_support()))
        for field in fields.values():
            if isinstance(field, NamedSets):
                parts += "{", field, "}"
            elif np.issubdtype(field.dtype, np.floating):
                places = 2 if field is fields["support"] else 6
                parts.append(Spelled(field, f"{{:{digits + 1 + places}.{places}f}}".format))
            else:
                width = max(map(len, field), default=0) if field.dtype == object else digits
                parts.append(Spelled(field, f"{{:>{width}}}".format))
            parts.append("  ")
        return parts[:-1]


class Job(Protocol[Decoding]):
    """The mining of one such context, with checked options. A `Run` is that of a crisp one."""

    def close(self) -> None:
        """Only rows in partitions leave something to release."""
        return

    def count(self) -> int: ...

    def concepts(self) -> Decoding: ...

    def batches(
        self, finish: Callable[[Decoding], T], extents: bool = False
    ) -> Generator[T, None, None]:
        """Stream what ``finish`` makes of each batch, on the thread that mined it."""

    def total(self, exact: bool) -> Total:
        """For a listing. With ``exact`` the concepts are counted, if that is quick."""


class Encoded(ABC, Generic[Decoding]):
    """The base of the fuzzy, interval and triadic contexts."""

    _uses: ClassVar[str]
    """What else can be done with one, to end the sentence of `_refusal`."""

    @abstractmethod
    def _job(self, caller: str, options: dict[str, Any]) -> Job[Decoding]:
        """Check the options that a user gave to the function ``caller``."""

    @abstractmethod
    def _none(self) -> Decoding:
        """A result without concepts."""

    @property
    def _refusal(self) -> str:
        """What `require_context` says of it."""
        return (
            f"this takes only a crisp Context, and no {type(self).__name__}, which goes to "
            f"count, mine, stream and write_concepts, and {self._uses}"
        )


def options_of(caller: str, given: dict[str, Any]) -> Options:
    """The options that a user gave to the function ``caller`` with such a context."""
    options = Options.of(caller, ["max_memory"] * (caller in ("count", "stream")), **given)
    if options.is_partial or given.get("partitioned"):
        raise InputError("start, stop and partitions go with a crisp Context only")
    return options

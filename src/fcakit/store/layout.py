"""What a store's folder holds, apart from the concepts. See the manual for the format."""

import json
import re
import zlib
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise, starmap
from operator import lt
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from fcakit.core.errors import InputError, StoreError
from fcakit.core.inputs.arguments import whole
from fcakit.core.lectic import BEGINNING, END, Order, Position, Range, key, precedes
from fcakit.core.support.envelope import Envelope
from fcakit.core.support.files import replacing
from fcakit.formats.source import STORE_MANIFEST

ENVELOPE = Envelope("store", 2, StoreError)

# Readers of Parquet folders skip names that start with an underscore. So they see the parts only
# once the last is there, and their folder has been renamed.
MANIFEST, CONTEXT, JOURNAL, LOCK = STORE_MANIFEST, "_context.pq", "_parts.jsonl", "_lock"
UNFINISHED, FINISHED = "_unfinished", "concepts"
# Until then they stumble over this file, and so cannot take the store for an empty result.
MARKER = "INCOMPLETE"
PART_NAME = re.compile(r"part-[0-9a-f]*-[0-9a-f]{8}\.parquet")
_LONGEST_GROUP = 1 << 20
UNREADABLE = OSError, pa.ArrowException, AttributeError, LookupError, TypeError, ValueError
"""What reading a Parquet file raises if it is damaged, or has other columns than ours."""


class Manifest(NamedTuple):
    """What was mined. It is written first and never changes."""

    fingerprint: str
    attributes: Sequence[str]
    min_support: int
    ordering: str  # how the order was chosen
    order: Order
    method: str
    leads: Sequence[Position]
    partitioned: Sequence[int] | None = None
    """The numbers of objects and of crosses, if the store holds no rows."""

    @property
    def version(self) -> int:
        """The oldest format that can say this."""
        return 1 if self.partitioned is None else 2

    def write(self, folder: Path) -> None:
        order = {"side": self.order.side, "sequence": self.order.sequence.tolist()}
        fields = ENVELOPE.wrap({**self._asdict(), "order": order, "version": self.version})
        if self.partitioned is None:
            del fields["partitioned"]
        with replacing(folder / MANIFEST) as file:
            file.write(_sealed(fields))

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        if not (folder / MANIFEST).is_file():
            cause = f"it has no {MANIFEST}" if folder.exists() else "there is no such folder"
            raise StoreError(f"{folder} is not a store: {cause}")
        text = (folder / MANIFEST).read_bytes()
        try:
            with ENVELOPE.opened(fields := _parsed(text)):
                if _unsealed(text) is None:
                    raise InputError("its checksum fails")
                order = Order(fields["order"]["side"], fields["order"]["sequence"])
                fields |= {"order": order, "leads": _positions(fields["leads"], len(order._ranks))}
                manifest = cls(**{name: fields[name] for name in cls._fields if name in fields})
                manifest._check()
        except StoreError as error:
            raise StoreError(f"{folder / MANIFEST}: {error}") from None
        return manifest

    def _check(self) -> None:
        whole("the minimum support", self.min_support, 0)
        if self.attributes != list(map(str, self.attributes)):
            raise InputError("its attributes are no list of names")
        if self.partitioned is not None:
            (objects, crosses), width = self.partitioned, len(self.attributes)
            whole("the crosses", crosses, 0, whole("the objects", objects, 0) * width)
            if (self.order.side, len(self.order.sequence)) != ("attributes", width):
                raise InputError("its order does not fit")


class Part(NamedTuple):
    """A finished range, and its file if it has one."""

    start: Position
    stop: Position
    file: str = ""
    size: int = 0
    checksum: int = 0
    footer_checksum: int = 0
    lengths: Sequence[int] = ()  # of each row group
    firsts: Sequence[Position] = ()  # and its first closed set

    @classmethod
    def checked(cls, fields: dict[str, Any], width: int) -> "Part":
        """A part from a line of the journal. A checksum does not show that fcakit wrote that."""
        part = cls(**fields)
        [start], firsts = _positions([part.start], width), _positions(part.firsts, width)
        stop = END if tuple(part.stop) == END else _positions([part.stop], width)[0]
        lengths = [whole("a length", length, 1, _LONGEST_GROUP) for length in part.lengths]
        early = firsts and precedes(firsts[0], start)
        if early or not precedes([start, *firsts][-1], stop) or len(lengths) != len(firsts):
            raise InputError("its row groups do not fit its range")
        if (lengths or part.file != "") and not PART_NAME.fullmatch(part.file):
            raise InputError("it names a file that is no part")
        whole("a size", part.size, 0)
        return part._replace(start=start, stop=stop, lengths=lengths, firsts=firsts)

    def line(self) -> bytes:
        return _sealed(self._asdict())

    def fault(self, folder: Path, thorough: bool) -> str | None:
        path = folder / self.file
        if not self.file:
            return None
        if not path.is_file():
            return "is missing"
        if path.stat().st_size != self.size:
            return f"has {path.stat().st_size:,} bytes instead of {self.size:,}"
        if thorough and zlib.crc32(path.read_bytes()) != self.checksum:
            return "fails its checksum"
        return None


class Survey(NamedTuple):
    """The state of a store's parts."""

    folder: Path  # that holds them
    parts: list[Part]  # the sound ones, in order
    faults: list[str]

    @classmethod
    def of(cls, store: Path, manifest: Manifest, thorough: bool) -> "Survey":
        folder = store / (FINISHED if (store / FINISHED).is_dir() else UNFINISHED)
        lines = (store / JOURNAL).read_bytes().splitlines() if (store / JOURNAL).is_file() else []
        listed, faults, parts = [], [], list[Part]()
        for fields in filter(None, map(_unsealed, lines)):  # a kill may tear the last line
            try:
                listed.append(Part.checked(fields, len(manifest.order.sequence)))
            except (TypeError, ValueError):
                faults.append(f"{store / JOURNAL} has a line that is no part")
        for part in sorted(listed, key=lambda part: key(part.start)):
            if parts and precedes(part.start, parts[-1].stop):
                faults.append(f"{store / JOURNAL} has a range twice")
            elif fault := part.fault(folder, thorough):
                faults.append(f"{folder / part.file} {fault}")
            else:
                parts.append(part)
        return cls(folder, parts, faults)

    @property
    def concepts(self) -> int:
        return sum(sum(part.lengths) for part in self.parts)

    @property
    def missing(self) -> list[Range]:
        spans = [(END, BEGINNING), *(part[:2] for part in self.parts), (END, END)]
        return [Range(a[1], b[0]) for a, b in pairwise(spans) if a[1] != b[0]]

    @property
    def complete(self) -> bool:
        return self.folder.name == FINISHED and not self.missing and not self.faults


def damaged(fault: str) -> StoreError:
    return StoreError(f"{fault}; the command that made the store mines it again")


def _positions(lists: Any, width: int) -> list[Position]:
    """Sets of ranks in lectic order, from a file."""
    positions = list(map(tuple, lists))
    for ranks in positions:
        bounds = [-1, *ranks, width]
        if set(map(type, bounds)) != {int} or not all(map(lt, bounds, bounds[1:])):
            raise InputError("a position's ranks do not ascend within the order")
    if not all(starmap(lt, pairwise(map(key, positions)))):
        raise InputError("positions are not in lectic order")
    return positions


def _sealed(fields: dict[str, Any]) -> bytes:
    """A line of JSON whose last member is a checksum of the text before it."""
    text = json.dumps(fields, separators=(",", ":")).encode()[:-1]
    return b'%b,"crc32":%d}\n' % (text, zlib.crc32(text))


def _unsealed(line: bytes) -> dict[str, Any] | None:
    text, _, seal = line.strip().rpartition(b',"crc32":')
    return _parsed(text + b"}") if text and seal == b"%d}" % zlib.crc32(text) else None


def _parsed(text: bytes) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    return None

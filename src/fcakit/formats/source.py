"""A file's bytes, unpacked, and its text."""

import codecs
import io
import logging
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, TypeVar

from fcakit.core.errors import InputError
from fcakit.core.support.display import visible
from fcakit.core.support.files import File
from fcakit.formats.guess.encoding import encoding_of
from fcakit.formats.guess.guess import Guess
from fcakit.formats.limits import check_size, check_unpacked

if TYPE_CHECKING:
    from fcakit.scaling.fitted import Scales, Scaling

T = TypeVar("T")

STORE_MANIFEST = "_store.json"  # it marks a folder as a store of concepts
_BYTE_COST, _LINE_COST = 3, 200  # the bytes of memory that parsing takes for each


@dataclass
class Source:
    """A file to read, what the user said about it, and notes on what was assumed."""

    path: File
    sheet: str | int | None = None
    header: bool | None = None
    separator: str | None = None
    encoding: str | None = None
    decimal: str | None = None
    dates: str | None = None
    rows: str | None = None
    jobs: int | None = None
    scales: "Scales | Scaling | None" = None
    texts: Mapping[str, Any] | None = None
    notes: list[str] = field(default_factory=list)
    stated_scales: dict[str, str] = field(default_factory=dict, init=False)  # by the format
    _made: dict[object, Any] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        if not isinstance(self.path, str | os.PathLike):
            raise InputError(
                f"expected the path of a file, not a {type(self.path).__name__}; "
                "for a table in memory, use fcakit.scale"
            )

    @property
    def name(self) -> str:
        return "standard input" if self.path == "-" else visible(os.fspath(self.path))

    @property
    def is_folder(self) -> bool:
        """Whether this is a folder of texts."""
        return self.path not in ("", "-") and Path(self.path).is_dir() and not self.parts

    @cached_property
    def parts(self) -> list[str]:
        return [] if self.path in ("", "-") else parquet_files(self.path)

    def assume(self, guess: Guess[T]) -> T:
        """The value of a guess, of which the user gets a note."""
        self.notes.append(f"{guess.reason}; {guess.option} overrides this")
        return guess.value

    @cached_property
    def _stored(self) -> bytes:
        if self.path == "-":
            return _limited(sys.stdin.buffer)
        with Path(self.path).open("rb") as file:
            check_size(size := os.fstat(file.fileno()).st_size)
            return file.read() if size else _limited(file)  # a pipe has no size

    @property
    def size(self) -> int:
        """The file's bytes before unpacking."""
        return len(self._stored)

    @cached_property
    def data(self) -> bytes:
        if self._stored[:2] != b"\x1f\x8b":
            return self._stored
        import gzip
        import zlib

        try:
            return _limited(gzip.GzipFile(fileobj=io.BytesIO(self._stored)), self.size)
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise InputError(f"the gzip file is cut off or damaged ({error})") from None

    @cached_property
    def text(self) -> bytes:
        """The content as UTF-8, each line ending in a line feed alone."""
        return with_line_feeds(self.utf8)

    @cached_property
    def utf8(self) -> bytes:
        text = self.data
        # ASCII is UTF-8 as it stands, and most large files are. Early zero bytes mean UTF-16.
        if self.encoding or not text.isascii() or b"\0" in text[:64]:
            encoding = self.encoding or encoding_of(text)
            text = _recoded(text, encoding)
            if not (self.encoding or encoding.lower().startswith("utf") or text.isascii()):
                self.assume(Guess(encoding, f"the text fits {encoding}", "--encoding"))
        return _unfenced(text.removeprefix(codecs.BOM_UTF8).removesuffix(b"\x1a"))


def once(make: Callable[[Source], T]) -> Callable[[Source], T]:
    """Keep what a function makes of a file, since a guess and then a reader both need it."""

    @wraps(make)
    def made(source: Source) -> T:
        if make not in source._made:
            source._made[make] = make(source)
        return source._made[make]  # type: ignore[no-any-return]

    return made


@contextmanager
def naming(source: Source) -> Iterator[None]:
    """Put the file's name before each error."""
    try:
        yield
    except InputError as error:
        joint = ", " if str(error).startswith(("line ", "row ")) else ": "
        raise InputError(f"{source.name}{joint}{visible(str(error))}") from None
    except MemoryError:
        raise InputError(f"{source.name}: its content does not fit into memory") from None


def remark(source: Source) -> None:
    """Pass the notes to the logger."""
    for note in dict.fromkeys(source.notes):
        logging.getLogger("fcakit").info("%s: %s", source.name, visible(note))


def with_line_feeds(text: bytes) -> bytes:
    if b"\r" not in text:
        return text
    # On Windows, a program that writes CRLF to a text file doubles the carriage return.
    return text.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def parquet_files(folder: File) -> list[str]:
    """The parts of a table in a folder, at any depth. None, unless most of its files are such."""
    files = []
    for parent, folders, names in os.walk(folder):
        if "_delta_log" in folders:
            raise InputError("a Delta table keeps deleted rows in its files; export it as Parquet")
        if STORE_MANIFEST in names:  # its parts hold concepts, and no rows
            folders.clear()
            continue
        folders[:] = [name for name in folders if name[0] not in "._"]  # as Spark and Arrow do
        files += [os.path.join(parent, name) for name in names if name[0] not in "._"]  # noqa: PTH118
    parts = sorted(file for file in files if suffix_of(file) == ".parquet")
    return parts if 2 * len(parts) > len(files) else []


def suffix_of(path: File) -> str:
    return Path(os.fspath(path).lower().removesuffix(".gz")).suffix


def _recoded(data: bytes, encoding: str) -> bytes:
    try:
        return data.decode(encoding).encode()
    except LookupError:
        raise InputError(f"there is no encoding {encoding!r}") from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(
            f"line {line}: this is not {encoding} text; name the encoding with --encoding"
        ) from None


def _limited(file: io.BufferedIOBase | BinaryIO, packed: int | None = None) -> bytes:
    chunks, size, cost = [], 0, 0
    while chunk := file.read(1 << 24):
        check_size(size := size + len(chunk))
        if packed is not None:
            cost += _BYTE_COST * len(chunk) + _LINE_COST * max(map(chunk.count, b"\r\n"))
            check_unpacked(cost, packed, "; unpack it first")
        chunks.append(chunk)
    return b"".join(chunks)


def _unfenced(text: bytes) -> bytes:
    """The text inside a Markdown code fence, as when it is copied from a page."""
    if text[:3] == b"```" and text.rstrip().endswith(b"\n```"):
        return text.rstrip()[text.index(b"\n") + 1 : -3]
    return text

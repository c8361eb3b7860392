"""Listings that may be huge: a terminal gets a screenful, and a file only what its disk holds."""

import logging
import os
import shutil
import stat
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import BinaryIO

import numpy as np

from fcakit.core.errors import TooManyConceptsError
from fcakit.core.support.display import in_bytes, roughly
from fcakit.formats.output.records import Chunk
from fcakit.mining.guard import FORCING, room_at

_HUGE_LINES, _HUGE_BYTES = 10_000, 1 << 22  # more than a terminal can scroll back
_ENDLESS_BYTES = 1e10  # worth a remark in a pipe
_SPARE_ROWS = 4  # of the screen, for the total and the prompt
_ERROR = 2  # how many times too long the first lines may be, or too high an estimate

_remark = logging.getLogger("fcakit").warning


@dataclass(frozen=True)
class Total:
    """How many lines a listing has."""

    noun: str
    """What they list, in the plural."""
    most: float
    """A bound that costs nothing."""
    count: Callable[[], int | float]
    """The number as an integer, or an estimate as a float. Only a huge listing asks for it."""
    advice: str = "--min-support keeps only the frequent ones."

    def spelled(self, count: int | float) -> str:
        number = f"{count:,}" if isinstance(count, int) else f"about {roughly(count)}"
        return f"{number} {self.noun}"


def write_lines(
    file: BinaryIO,
    chunks: Generator[Chunk, None, None],
    total: Total,
    force: bool = False,
    look: Callable[[], None] | None = None,
) -> None:
    """Write chunks of whole lines. If they turn out to be many, consider where they go.

    :param force: write them all, without a word.
    :param look: takes the place of the check that they fit on the disk.
    """
    with closing(chunks):
        head, line_size = ([], 0.0) if force else _head(chunks)
        if line_size and file.isatty():
            chunks.close()  # which ends their bar
            _write_screenful(file, b"".join(head), total)
            return
        if line_size and (disk := disk_of(file)) is None:
            if facts := _facts_if_over(_ENDLESS_BYTES, total, line_size):
                _remark("Listing %s. %s", facts, total.advice)
        elif line_size and look:
            look()
        elif line_size and disk is not None:
            free = room_at(disk)
            if facts := _facts_if_over(_ERROR * free, total, line_size):
                raise TooManyConceptsError(
                    f"there are {facts}, and {in_bytes(free)} of disk are free. "
                    f"{total.advice} {FORCING}"
                )
        file.writelines(head)
        head.clear()
        file.writelines(chunks)


def headed(header: bytes, lines: Iterable[Chunk]) -> Generator[Chunk, None, None]:
    yield header
    yield from lines


def disk_of(file: BinaryIO) -> Path | int | None:
    """Where to ask for free space, unless the file is a pipe or a device."""
    with suppress(OSError, ValueError):  # a stream in memory has none
        if stat.S_ISREG(os.fstat(file.fileno()).st_mode):
            # Windows cannot ask by descriptor, and most files go to the current drive.
            return file.fileno() if hasattr(os, "fstatvfs") else Path("listing")
    return None


def _head(chunks: Iterator[Chunk]) -> tuple[list[Chunk], float]:
    """Enough chunks to know that the listing is huge, and the bytes of a line. Or all, and 0."""
    head, lines, size = [], 0, 0
    for chunk in chunks:
        head.append(chunk)
        start = np.frombuffer(chunk, np.uint8)[:_HUGE_BYTES]
        lines, size = lines + int(np.count_nonzero(start == ord("\n"))), size + len(start)
        if lines > _HUGE_LINES or size >= _HUGE_BYTES:
            return head, size / max(1, lines)
    return head, 0.0


def _facts_if_over(limit: float, total: Total, line_size: float) -> str:
    if total.most * line_size > limit and (count := total.count()) * line_size > limit:
        return f"{total.spelled(count)}, some {in_bytes(count * line_size)}"
    return ""


def _write_screenful(file: BinaryIO, text: bytes, total: Total) -> None:
    width, rows = shutil.get_terminal_size()
    used = 0
    for line in islice(BytesIO(text), rows):
        height = 1 + (len(line.decode(errors="replace")) - 2) // width
        if used and used + height > rows - _SPARE_ROWS:
            break
        file.write(line)
        used += max(1, height)
    file.flush()
    _remark(
        "… of %s. %s -o FILE, a pipe or --force lists them all.",
        *(total.spelled(total.count()), total.advice),
    )

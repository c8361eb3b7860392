"""Rows of cells from a text file or a sheet, before anything is known of their meaning."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, takewhile
from typing import NamedTuple

from fcakit.core.errors import InputError

MAX_COLUMNS = 200_000
_HEAD_ROWS, _HEAD_CELLS = 30, 10_000  # the head has at least this many of both


class Row(NamedTuple):
    line: int
    cells: list[str]
    unit: str = "line"  # what messages call it

    @property
    def place(self) -> str:
        return f"{self.unit} {self.line}"

    @property
    def reach(self) -> int:
        """The number of cells up to the last that is filled."""
        cells = self.cells
        if cells and cells[-1]:
            return len(cells)
        return next((k for k in range(len(cells), 0, -1) if cells[k - 1]), 0)


@dataclass
class Grid:
    rows: Callable[[], Iterator[Row]]
    separator: str = ""
    text: bytes = b""  # the file, if it is one that Arrow can read

    def filled_rows(self) -> Iterator[Row]:
        return (row for row in self.rows() if any(row.cells))

    @cached_property
    def head(self) -> list[Row]:
        """The first rows that are not empty: enough to tell the layout."""
        rows, cells = [], 0
        for row in self.filled_rows():
            if len(row.cells) > MAX_COLUMNS:
                raise InputError(f"{row.place}: a row has at most {MAX_COLUMNS:,} cells")
            rows.append(row)
            cells += len(row.cells)
            if len(rows) >= _HEAD_ROWS and cells >= _HEAD_CELLS:
                break
        if not rows:
            raise InputError("there is no data in it")
        return rows

    def within(self, span: str) -> "Grid":
        """The rows from one line to another, as in ``3-20`` or ``3-``."""
        if not (match := re.fullmatch(r" *(\d{0,18}) *[-–] *(\d{0,18}) *", str(span))):
            raise InputError(f"rows are given as in 3-20 or 3-, not {span!r}")
        first, last = int(match[1] or 0), int(match[2]) if match[2] else None

        def rows() -> Iterator[Row]:
            above = takewhile(lambda row: last is None or row.line <= last, self.rows())
            return (row for row in above if row.line >= first)

        return Grid(rows, self.separator, self.text[: self.start_of(last + 1) if last else None])

    def start_of(self, line: int) -> int:
        """Where a line starts in the text."""
        ends = islice(re.finditer(rb"\r\n?|\n|\Z", self.text), line - 1)
        return max((end.end() for end in ends), default=0)

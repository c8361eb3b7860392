"""CSV and its kin: splitting text into rows of cells."""

import csv
import io
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain

from fcakit.core.errors import InputError
from fcakit.formats.guess.separator import aligned_crosses, leading_comments, separator_of
from fcakit.formats.output.spreadsheet import cell_texts
from fcakit.formats.source import Source, suffix_of, with_line_feeds
from fcakit.formats.tabular.grid import Grid, Row

SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " "}

_COMMENT = re.compile(rb"(?<![^\r\n])(?:#+|%+|//)(?: [^\r\n]*)?(?![^\r\n])")
_RULE = re.compile(r"[-:| ]*---[-:| ]*")  # under the header of a Markdown table
_WRAPPED = re.compile(rb'"[^"\r\n]*[,;\t](?:[^"\r\n]|"")*"[\r\n]')
_TAIL = 1 << 14  # bytes
_END = "\ud800"  # in no UTF-8 text


def grid_of(source: Source) -> Grid:
    text, suffix = source.utf8, suffix_of(source.path)
    separator = SEPARATORS.get(source.separator or "", source.separator)
    hint = re.match(rb'"?sep=([ -~\t])"?[,;\t]*(?=[\r\n])', text, re.IGNORECASE)  # for Excel
    if hint and (text[:1] != b'"' or suffix == ".csv"):
        text, separator = text[hint.end() :], separator or hint[1].decode()
    if not source.rows and (comments := leading_comments(_sample(text))):
        *skipped, text = re.split(rb"\r\r\n|\r\n?|\n", text, maxsplit=source.assume(comments))
        text = b"\n" * len(skipped) + text
    if separator is None:
        if suffix == ".csv" and _WRAPPED.match(text):
            text = _unwrapped(text)
        separator = separator_of(_sample(text), suffix)
        if separator == " " and (rows := aligned_crosses(with_line_feeds(text).decode())):
            text, separator = "\n".join(map("\t".join, rows)).encode(), "\t"
    elif len(separator) != 1 or separator in '"\r\n':
        raise InputError(f"a separator is one character, or one of {', '.join(SEPARATORS)}")
    return _grid(text, separator)


def without_comments(grid: Grid, size: int | None = None) -> Grid:
    """For lists of items; in a table, a row may start with ``#``. Only `size` bytes change."""
    start = grid.text[:size]
    if not any(mark in start for mark in (b"#", b"%", b"//")) or not _COMMENT.search(start):
        return grid
    return _grid(_COMMENT.sub(b"", start) + grid.text[len(start) :], grid.separator)


def last_rows(grid: Grid, numbered: bool) -> list[Row]:
    """The end of a long text. Unless `numbered`, which takes time, its lines count from 1."""
    text, end = grid.text, b"\n" if b"\n" in grid.text else b"\r"
    start = text.rfind(end, 0, -_TAIL) + 1
    if text.count(b'"', start) % 2:  # it lies within a cell, which opens further up
        start = text.rfind(end, 0, max(0, text.rfind(b'"', 0, start))) + 1
    if text.count(b'"', start) % 2:
        start = 0
    above = len(text[:start].splitlines()) if numbered else 0
    return [row._replace(line=row.line + above) for row in _rows(text[start:], grid.separator)]


def _grid(text: bytes, separator: str) -> Grid:
    return Grid(partial(_rows, text, separator), separator, text)


def _sample(text: bytes) -> str:
    """Some dozens of lines at least, to guess from."""
    size = max(1 << 16, 30 * text.find(b"\n", 0, 1 << 20))
    return with_line_feeds(text[:size]).decode(errors="ignore")


def _unwrapped(text: bytes) -> bytes:
    """A spreadsheet that does not know the separator saves each line as one quoted cell."""
    lines = []
    for row in _rows(text, separator_of(_sample(text), ".csv")):
        if row.reach > 1:
            return text
        lines.append("".join(row.cells))
    return "\n".join(lines).encode()


def _rows(text: bytes, separator: str) -> Iterator[Row]:
    lines = io.TextIOWrapper(io.BytesIO(text), "utf-8")
    # A quote that never closes would swallow the rest in silence, but it swallows the end mark too.
    reader = csv.reader(chain(lines, [_END]), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if cells and cells[-1].endswith(_END):
                if cells == [_END]:
                    return
                raise InputError(f"line {line}: a quote is never closed; is the file cut off?")
            if separator != "|" or not _RULE.fullmatch("".join(cells)):
                yield Row(line, cell_texts(cells))
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"line {line}: a quote is never closed, or a cell is longer than the limit of "
            f"{csv.field_size_limit():,} characters"
        ) from None

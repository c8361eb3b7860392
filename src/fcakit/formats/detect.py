"""Telling a file's format: by its signature, then by its ending, and only then by a guess."""

import re
from pathlib import Path

from fcakit.core.errors import InputError
from fcakit.formats.format import Format
from fcakit.formats.guess.guess import Guess
from fcakit.formats.guess.lines import attribute_lists, item_numbers
from fcakit.formats.registry import SIGNED, format_ending, format_named, formats
from fcakit.formats.source import Source, naming, suffix_of, with_line_feeds
from fcakit.formats.unread import BINARY, TEXTUAL, refuse_by_name

_DELIMITED = ".csv", ".tsv"
_HEAD = 1 << 16  # bytes, which is room for the comments above a signature
_GLANCE = 1 << 11


def container_of(source: Source) -> str:
    """``workbook``, ``parquet`` or ``text``."""
    if source.parts or source.data[:5] == b"PAR1\x15":
        return "parquet"
    if source.data[:4] in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
        return "workbook"
    refuse_by_name(source.data[:_HEAD], BINARY)
    return "text"


def format_of(source: Source, guessing: bool = True) -> Format | None:
    """The format of a file, or None for rows of cells, whose layout is still to be found."""
    if container_of(source) != "text":
        return None
    head, suffix = with_line_feeds(source.utf8[:_HEAD]), suffix_of(source.path)
    if (not head or source.utf8.isspace()) and (suffix != ".dat" or not head.endswith(b" \n")):
        raise InputError("the file is empty")
    start = head.lstrip()
    if not suffix.startswith(".basket"):  # whose first items may spell anything
        for format in formats(SIGNED):
            if format.signature and re.match(format.signature, start):
                return format
    refuse_by_name(start, TEXTUAL)
    by_ending = format_ending(suffix)
    if by_ending and by_ending.name not in ("cross", "dat"):  # .csv and .dat files hold anything
        return by_ending
    if source.separator or source.rows or not guessing:
        return None
    # The lines of a .dat file need only confirm its ending, and a look at more would take long.
    size = _GLANCE if suffix == ".dat" else _HEAD
    whole = head[:size].rpartition(b"\n")[0] if len(source.utf8) > size else head
    lines = [x for x in (whole or head).split(b"\n") if x.lstrip()[:1] not in b"#%@"]
    if guess := attribute_lists(lines):
        return format_named(source.assume(guess))
    if suffix in _DELIMITED:
        return None
    if (name := item_numbers([line.split() for line in lines], suffix == ".dat")) == "pairs":
        source.assume(Guess(name, "each line has two numbers", "--from dat"))
    return format_named(name) if name else None


def holds_context(source: Source) -> bool:
    """Whether a file holds a context as it is, which has no columns."""
    # A look would drain a pipe, and read a long table twice.
    if not Path(source.path).is_file() or suffix_of(source.path) in _DELIMITED:
        return False
    with naming(source):
        format = format_of(source, guessing=suffix_of(source.path) == ".dat")
    return format is not None and format.columns is None

"""Excel and OpenDocument workbooks.

Calamine holds a sheet as a full rectangle with a copy of each text, and ends the process if that
does not fit. One far cell or one repeated text is enough, in any of four file formats. So another
process loads the workbook, and is stopped if it outgrows the limit.
"""

import io
import os
import pickle
import re
import subprocess
import sys
import zipfile
import zlib
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

import psutil

from fcakit.core.errors import InputError
from fcakit.core.inputs.text import text_of
from fcakit.formats.guess.sheet import data_sheet
from fcakit.formats.limits import allowance, too_large
from fcakit.formats.output.spreadsheet import cell_texts
from fcakit.formats.source import Source
from fcakit.formats.tabular.grid import Grid, Row

_WATCH_EVERY = 0.01  # seconds


def grid_of(source: Source) -> Grid:
    names, sheets = _loaded(source)
    if source.sheet is not None and not sheets:
        raise InputError(f"there is no sheet {source.sheet!r}, only {', '.join(names)}")
    shapes = {name: _shape(rows) for name, rows in sheets.items() if rows}
    if not shapes:
        raise InputError(
            f"there is no data in {'any visible' if source.sheet is None else 'that'} sheet"
        )
    name = source.assume(data_sheet(shapes)) if len(shapes) > 1 else next(iter(shapes))
    rows = [Row(k + 1, cell_texts(map(_text, row)), "row") for k, row in sheets[name].items()]
    return Grid(lambda: iter(rows))


def _shape(rows: dict[int, list[Any]]) -> tuple[int, int]:
    """The width is that of the fullest of the first rows, since notes may be scattered."""
    return len(rows), max(len(row) - row.count("") for row in islice(rows.values(), 50))


def _loaded(source: Source) -> tuple[list[str], dict[str, dict[int, list[Any]]]]:
    """What `sheets.load` returns."""
    # On Windows, a virtual environment's Python is a launcher, whose memory would tell nothing.
    python = getattr(sys, "_base_executable", sys.executable)
    wanted = "" if source.sheet is None else str(source.sheet).strip().casefold()
    with (
        ThreadPoolExecutor(1) as pool,
        subprocess.Popen(
            [python, "-P", "-S", str(Path(__file__).with_name("sheets.py")), wanted],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, map(str, sys.path)))},
        ) as process,
    ):
        talk = pool.submit(process.communicate, source.data)
        with suppress(psutil.NoSuchProcess):
            try:
                while not wait([talk], _WATCH_EVERY).done:
                    if psutil.Process(process.pid).memory_info().rss > allowance(source.size):
                        break
            finally:
                if not talk.done():
                    process.kill()
        output, complaint = talk.result()
    if process.returncode and re.search(rb"\w(?<!Memory)Error: ", complaint):
        raise OSError(f"cannot load workbooks: {complaint.decode(errors='replace').strip()}")
    answer = None if process.returncode else pickle.loads(output)
    if answer is None or (isinstance(answer, str) and "limit exceeded" in answer):
        raise too_large(source.size, f"; delete any stray cell far from the table{_ends(source)}")
    if isinstance(answer, str):
        raise InputError(f"this is no workbook, or one that is damaged or locked ({answer})")
    return answer  # type: ignore[no-any-return]


def _ends(source: Source) -> str:
    """How far the sheets say that they reach, as a hint for a message."""
    ends = []
    with suppress(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        archive = zipfile.ZipFile(io.BytesIO(source.data))
        for name in archive.namelist():
            ends += re.findall(rb'<dimension ref="\w+:(\w+)"', archive.open(name).read(4096))
    return f" (a sheet reaches to cell {max(ends, key=len).decode()})" if ends else ""


def _text(value: object) -> str:
    if isinstance(value, str):
        return value
    # As the sheet shows it, to 15 digits. With one more zero, 1.234 cannot be read as thousands.
    text = text_of(float(f"{value:.15g}") if isinstance(value, float) else value)
    return (
        text + "0" if isinstance(value, float) and text[-4:-3] == "." and "e" not in text else text
    )

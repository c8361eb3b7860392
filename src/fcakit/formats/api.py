"""Reading and writing contexts."""

import csv
import os
import sys
from pathlib import Path

from fcakit.core.context import Context
from fcakit.core.files import replacing
from fcakit.core.sets import Sets
from fcakit.formats.spreadsheet import csv_cell, unguarded


def read(path: str | os.PathLike[str]) -> Context:
    """The context in a file. ``-`` is standard input."""
    data = sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes()
    lines = data.decode().splitlines()
    if lines[0] == "B":
        height, width = int(lines[2]), int(lines[3])
        names, body = lines[5 : 5 + height + width], lines[5 + height + width :][:height]
        table = [[cell in "xX" for cell in line[:width]] for line in body]
        return Context(table, names[:height], names[height:])
    if "," in lines[0]:
        header, *rows = ([unguarded(cell) for cell in row] for row in csv.reader(lines))
        table = [[cell in ("X", "x", "1", "True") for cell in row[1:]] for row in rows]
        return Context(table, [row[0] for row in rows], header[1:])
    items = [[int(item) for item in line.split()] for line in lines]
    places = {item: k for k, item in enumerate(sorted({i for row in items for i in row}))}
    sets = Sets.from_lists(([places[item] for item in row] for row in items), len(places))
    return Context(sets, attributes=places)


def write(context: Context, path: str | os.PathLike[str]) -> None:
    """Write a context in the format that the file's ending names."""
    suffix = Path(path).suffix
    if suffix == ".dat":
        lines = [" ".join(map(str, row.tolist())) for row in context.rows]
    elif suffix == ".csv":
        lines = [",".join(["", *map(csv_cell, context.attributes)])]
        for name, row in zip(context.objects, context.to_numpy(), strict=True):
            lines.append(",".join([csv_cell(name), *("X" if cell else "" for cell in row)]))
    else:
        lines = ["B", "", *map(str, context.shape), "", *context.objects, *context.attributes]
        lines += ["".join(".X"[cell] for cell in row) for row in context.to_numpy().tolist()]
    with replacing(path) as file:
        file.write("".join(line + "\n" for line in lines).encode())

"""Time reading and scaling beside pandas and plain Python, and print the table of the manual.

DATA is a folder with bench/connect.dat, bench/retail.dat and formats/conexp-clj/mushroom.ctx.
Without it, only the generated tables are timed.
"""

import argparse
import json
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv
from timing import machine, race, table

import fcakit

COLUMNS = 20


def frames(rows: int) -> Iterator[tuple[str, pd.DataFrame]]:
    random = np.random.default_rng(0)

    def categories(count: int) -> dict[str, object]:
        words = np.array([f"value{k}" for k in range(12)], dtype=object)
        return {f"kind{k}": words[random.integers(3 + k % 10, size=rows)] for k in range(count)}

    def numbers(count: int) -> dict[str, object]:
        return {f"size{k}": random.lognormal(3, 1, rows).round(k % 5) for k in range(count)}

    def flags(count: int) -> dict[str, object]:
        return {f"flag{k}": (random.random(rows) < 0.3).astype(int) for k in range(count)}

    yield "categories", pd.DataFrame(categories(COLUMNS))
    mixed = {**categories(9), **numbers(6), **flags(4)}
    yield "mixed", pd.DataFrame({"id": range(rows), **mixed})
    names = [f"person {k}" for k in random.permutation(rows)]
    yield "mixed, with names", pd.DataFrame({"name": names, **mixed})
    yield "numbers", pd.DataFrame(numbers(COLUMNS))
    yield "0 and 1", pd.DataFrame(flags(COLUMNS))


def dummies(file: Path) -> pd.DataFrame:
    return encoded(pd.read_csv(file))


def encoded(frame: pd.DataFrame) -> pd.DataFrame:
    return pd.get_dummies(frame.set_index("name") if "name" in frame else frame)


def split_lines(file: Path) -> list[list[str]]:
    with file.open() as lines:
        return [line.split() for line in lines]


def races(data: Path | None, rows: int, rounds: int) -> Iterator[list[object]]:
    def row(title: str, source: object, rival: str, function: object) -> list[object]:
        load = fcakit.read if isinstance(source, Path) else fcakit.scale
        times = race({"fcakit": partial(load, source), "rival": function}, rounds)
        ours, theirs = times["fcakit"].seconds, times["rival"].seconds
        return [title, ours, rival, theirs, ours / theirs]

    if data:
        file = data / "bench/connect.dat"
        yield row(file.name, file, "splitting its lines", partial(split_lines, file))
        file = data / "formats/conexp-clj/mushroom.ctx"
        yield row(file.name, file, "mining it", partial(fcakit.mine, fcakit.read(file)))
    with tempfile.TemporaryDirectory() as folder:
        if data:
            retail = fcakit.read(data / "bench/retail.dat")
            fcakit.write(retail, file := Path(folder, "retail.json"))
            yield row(file.name, file, "json.loads", lambda: json.loads(file.read_bytes()))
            fcakit.write(retail, file := Path(folder, "retail.cex"))
            yield row(file.name, file, "ElementTree.parse", partial(ElementTree.parse, file))
        file = Path(folder, "table.csv")
        wide = np.random.default_rng(0).random((300, 20_000)) < 0.1
        pd.DataFrame(wide.astype(int)).add_prefix("m").to_csv(file)
        yield row("300 × 20,000 CSV, 0 and 1", file, "read_csv", partial(pd.read_csv, file))
        for name, frame in frames(rows):
            csv.write_csv(pa.table(frame), file, csv.WriteOptions(quoting_style="none"))
            title = f"{rows:,} × {COLUMNS} CSV, {name}"
            yield row(title, file, "read_csv and get_dummies", partial(dummies, file))
            if name in ("categories", "mixed"):
                yield row("the same as a frame", frame, "get_dummies", partial(encoded, frame))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, metavar="DATA")
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    print(machine())
    table(
        "Seconds to read a file, and to scale it if it is a table",
        ["file", "fcakit", "beside", "its time", "ratio"],
        races(options.data, options.rows, options.rounds),
    )


if __name__ == "__main__":
    main()

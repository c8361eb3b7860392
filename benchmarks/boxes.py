"""Repeat Table 1 of Bykova and Mongush (2017) on generated contexts, and time boxes on real ones.

DATA is an optional folder of FIMI files with an expected.tsv that gives their minimum supports.
"""

import argparse
import csv
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numba
import numpy as np
from timing import machine, race, table, within

import fcakit

SHAPES = [  # the first three have the paper's objects, and about its 36, 73 and 98 concepts
    (15, 15, 0.24),
    (18, 15, 0.35),
    (20, 15, 0.38),
    (24, 24, 0.3),
    (60, 40, 0.2),
    (2000, 60, 0.2),
]
MOST_ELEMENTS = 24  # whose subsets are all tried
Rows = Iterator[list[object]]


@numba.njit
def closed_subsets(lines: np.ndarray, width: int) -> list[tuple[int, int]]:
    """The closed subsets of some lines, given as words, each with what its lines share."""
    found = []
    for subset in range(1 << len(lines)):
        shared = (1 << width) - 1
        for i in range(len(lines)):
            shared &= lines[i] if subset >> i & 1 else -1
        closure = 0
        for i in range(len(lines)):
            closure |= (lines[i] & shared == shared) << i
        if closure == subset:
            found.append((subset, shared))
    return found


def by_subsets(cells: np.ndarray, parts: list[tuple[np.ndarray, ...]]) -> int:
    """The number of concepts, by trying all subsets of the rows of each part."""
    words = cells @ (1 << np.arange(cells.shape[1]))
    intents = {(1 << cells.shape[1]) - 1, int(np.bitwise_and.reduce(words))}
    for rows, columns in parts:
        mask = int(np.sum(1 << columns.astype(np.int64)))
        found = closed_subsets(words[rows] & mask, cells.shape[1])
        intents.update(shared for subset, shared in found if subset)
    return len(intents)


def subsets(cells: np.ndarray, boxed: bool) -> int:
    parts = [tuple(map(np.arange, cells.shape))]
    if boxed:
        parts = [
            (box.rows, box.columns) for box in fcakit.boxes(fcakit.Context(cells), maximal=True)
        ]
    return by_subsets(cells, parts)


def paper(rounds: int) -> None:
    def rows() -> Rows:
        for height, width, density in SHAPES:
            cells = np.random.default_rng(0).random((height, width)) < density
            context = fcakit.Context(cells)
            ways: dict[tuple[str, bool], Callable[[], int]] = {}
            for side, lines in ("objects", cells), ("attributes", cells.T):
                for boxed, size in (False, len(lines)), (True, lines.sum(axis=0).max()):
                    if size <= MOST_ELEMENTS and lines.shape[1] < 63:
                        ways[side, boxed] = partial(subsets, lines, boxed)
            for boxed, method in (False, "auto"), (True, "boxes"):
                ways["engine", boxed] = partial(fcakit.count, context, 0, 1, method)
            best = race(ways, rounds)
            if len(counts := {run.result for run in best.values()}) != 1:
                sys.exit(f"the counts disagree: {best}")
            keys = [(way, boxed) for way in ("objects", "attributes", "engine") for boxed in (0, 1)]
            times = [1000 * best[key].seconds if key in best else "–" for key in keys]
            yield [f"{height} × {width}", *counts, len(fcakit.boxes(context, maximal=True)), *times]

    ways = "subsets of objects", "subsets of attributes", "engine"
    header = ["context", "concepts", "boxes", *(h for way in ways for h in (way, "with boxes"))]
    table("Milliseconds to find all concepts, 1 thread", header, rows())


def real(data: Path, limit: int) -> None:
    def rows() -> Rows:
        with (data / "expected.tsv").open() as file:
            inputs = list(csv.DictReader(file, delimiter="\t"))
        for row in inputs:
            context, support = fcakit.read(data / row["file"]), int(row["min_support"])
            count = partial(checked_count, context, support, int(row["concepts"]))
            ways = {method: partial(count, method) for method in ("auto", "boxes")}
            seconds = within(limit, ways["boxes"])
            best = race(ways, 3) if seconds and seconds < 0.5 else race({"auto": ways["auto"]}, 1)
            auto, seconds = (
                best["auto"].seconds,
                best["boxes"].seconds if len(best) > 1 else seconds,
            )
            name = Path(row["file"]).stem + f", support {support:,}" * (support > 0)
            ratio = seconds / auto if seconds else f"over {limit / auto:.0f}"
            yield [name, auto, seconds or f"over {limit}", ratio]

    table("Seconds to count, 1 thread", ["input", "`auto`", "`boxes`", "ratio"], rows())


def checked_count(context: fcakit.Context, support: int, expected: int, method: str) -> None:
    if (found := fcakit.count(context, support, 1, method)) != expected:
        raise ValueError(f"{method} found {found:,} concepts, not {expected:,}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", metavar="DATA", type=Path, nargs="?")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--limit", type=int, default=30, help="seconds for one real input")
    given = parser.parse_args()
    print(machine())
    paper(given.rounds)
    if given.data:
        real(given.data, given.limit)


if __name__ == "__main__":
    main()

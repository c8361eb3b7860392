"""Line diagrams beside Graphviz's dot: crossings, and the time from a lattice to its SVG.

    python benchmarks/diagram.py FOLDER_OR_FILE...

Both draw every concept with the same reduced labels. Crossings are counted in the same way for
both, on the edges as drawn, and also as if dot's curves were straight, as a line diagram has them.

    python benchmarks/diagram.py --dimdraw [--pictures PAGE.html] FOLDER_OR_FILE...

compares crossings and distinct slopes with DimDraw (``pip install odis-python``), on the lattices
of 8 to 50 concepts among these files, one of each size, and on as many random ones.
It also counts the labels that an edge runs through.
"""

import argparse
import json
import time
import warnings
from contextlib import suppress
from functools import partial
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.etree import ElementTree

import numpy as np
from numpy.typing import NDArray
from timing import FCAKIT, machine, output_of, race, table

import fcakit

CURVE = np.linspace(0, 1, 6)[:, None]
BERNSTEIN = np.hstack(
    [(1 - CURVE) ** 3, 3 * CURVE * (1 - CURVE) ** 2, 3 * CURVE**2 * (1 - CURVE), CURVE**3]
)


def dot_source(lattice: fcakit.Lattice) -> str:
    """Small nodes with their labels outside, which is dot's quickest way."""
    lines = ['digraph { node [shape=circle, width=0.2, label=""]; edge [dir=none];']
    for index in range(len(lattice)):
        objects, attributes = lattice.reduced_labels(index)
        label = json.dumps(", ".join([*attributes[:3], *objects[:3]]), ensure_ascii=False)
        lines.append(f"{index} [xlabel={label}];" if objects or attributes else f"{index};")
    return "\n".join([*lines, *(f"{upper} -> {lower};" for lower, upper in lattice.covers), "}"])


def dot_drawing(source: str) -> tuple[NDArray, list[NDArray], list[tuple[int, int]]]:
    """The nodes' places, each edge's curve as a run of points, and its ends."""
    places, curves, ends = {}, [], []
    for line in output_of("dot", "-Tplain", input=source).splitlines():
        kind, *fields = line.split()
        if kind == "node":
            places[int(fields[0])] = float(fields[1]), float(fields[2])
        elif kind == "edge":
            knots = np.array(fields[3 : 3 + 2 * int(fields[2])], float).reshape(-1, 2)
            arcs = [BERNSTEIN[1:] @ knots[k : k + 4] for k in range(0, len(knots) - 1, 3)]
            curves.append(np.vstack([knots[:1], *arcs]))
            ends.append((int(fields[0]), int(fields[1])))
    return np.array([places[index] for index in sorted(places)]), curves, ends


def crossings(curves: list[NDArray], ends: NDArray) -> int:
    """The pairs of edges that cross, of those with no end in common."""
    owners = np.repeat(np.arange(len(curves)), [len(curve) - 1 for curve in curves])
    starts, stops = (
        np.vstack([c[part] for c in curves]) @ [1, 1j] for part in (np.s_[:-1], np.s_[1:])
    )

    def side(a: NDArray, b: NDArray, point: NDArray) -> NDArray:
        return np.sign(np.round(((b - a).conj() * (point - a)).imag, 9))

    total = 0
    for edge, (first, last) in enumerate(pairwise(np.searchsorted(owners, range(len(curves) + 1)))):
        a, b, c, d = starts[first:last, None], stops[first:last, None], starts[last:], stops[last:]
        met = (side(a, b, c) * side(a, b, d) < 0) & (side(c, d, a) * side(c, d, b) < 0)
        others = np.unique(owners[last:][met.any(axis=0)])
        total += int(np.sum(~np.isin(ends[others], ends[edge]).any(axis=1)))
    return total


def ours(lattice: fcakit.Lattice) -> bytes:
    return fcakit.draw(lattice, max_concepts=len(lattice)).render("svg")


def slopes(points: NDArray, ends: NDArray) -> int:
    runs, rises = (points[ends[:, 0]] - points[ends[:, 1]]).T
    return len(np.unique(np.arctan(runs / rises).round(5)))


def struck_labels(diagram: fcakit.Diagram) -> tuple[int, int]:
    """How many labels have an edge through their text, and how many labels there are."""
    root = ElementTree.fromstring(diagram.render())
    names = "x", "y", "width", "height"
    boxes = [
        [float(r.get(n)) for n in names] for r in root.findall(".//*[@class='labels']/*/{*}rect")
    ]
    start, stop = diagram.positions[diagram.poset.covers].transpose(1, 0, 2)
    points = start + np.linspace(0, 1, 400)[:, None, None] * (stop - start)
    inside = (  # a box has a margin round its text
        np.all((points > [x + 2, y + 2]) & (points < [x + w - 2, y + h - 2]), axis=-1)
        for x, y, w, h in boxes
    )
    return int(sum(map(np.any, inside))), len(boxes)


def small_contexts(files: list[Path]) -> dict[str, fcakit.Context]:
    """The same context often comes in several formats, so each size of lattice counts once."""
    found = {}
    for file in files:
        with warnings.catch_warnings(action="ignore"), suppress(fcakit.InputError):
            context = fcakit.read(file) if file.stat().st_size < 50_000 else None
            if context and min(context.shape) <= 50 and 8 <= fcakit.count(context) <= 50:
                lattice = fcakit.Lattice(context)
                found.setdefault((len(lattice), len(lattice.covers)), (file.stem, context))
    return dict(found[size] for size in sorted(found))


def beside_dimdraw(title: str, contexts: dict[str, fcakit.Context]) -> str:
    """Print a table, and give the pictures side by side as HTML."""
    import odis

    rows, pictures = [], []
    for name, context in contexts.items():
        peer = odis.FormalContext.from_dict({g: set(context.intent(g)) for g in context.objects})
        for attribute in set(context.attributes) - set(peer.attributes):
            peer.add_attribute(attribute)
        start = time.process_time()
        diagram = fcakit.draw(context)
        seconds, theirs = time.process_time() - start, peer.draw("dimdraw")
        both = [
            (diagram.positions, diagram.poset.covers),
            (np.array(theirs.coordinates), np.array(theirs.edges)),
        ]
        assert len(both[0][1]) == len(both[1][1]), name
        counts = [crossings(list(points[ends]), ends) for points, ends in both]
        counts += *(slopes(*one) for one in both), *struck_labels(diagram)
        rows.append([name, len(diagram.poset), *counts, seconds])
        pictures.append(f"<div>{diagram.render().decode()}{theirs.to_svg(peer)}</div>")
    totals = [sum(row[column] for row in rows) for column in range(1, 8)]
    rows.append(["total, and the longest time", *totals, max(row[-1] for row in rows)])
    header = ["context", "concepts", "crossings", "DimDraw's", "slopes", "DimDraw's"]
    header += "labels on an edge", "labels", "CPU, s"
    table(title, header, rows)
    return "\n".join(pictures)


def main_dimdraw(files: list[Path], page: Path | None) -> None:
    fcakit.draw(fcakit.Context(np.eye(3, dtype=bool)))  # so that no time includes loading kernels
    contexts, random = small_contexts(files), np.random.default_rng(0)
    pictures = beside_dimdraw("Public contexts", contexts)
    generated = {
        f"random {k}": fcakit.Context(random.random((9, 7)) < 0.45) for k in range(len(contexts))
    }
    pictures += beside_dimdraw("Random contexts", generated)
    if page:
        page.write_text(f'<meta charset="utf-8">\n{pictures}', encoding="utf-8")


def main(files: list[Path]) -> None:
    lattices = {file: fcakit.Lattice(fcakit.read(file)) for file in files}
    print(machine())
    rows = []
    for file, lattice in lattices.items():
        places, curves, ends = dot_drawing(dot_source(lattice))
        positions = fcakit.draw(lattice, max_concepts=len(lattice)).positions
        counts = [
            crossings(list(positions[lattice.covers]), lattice.covers),
            crossings(curves, np.array(ends)),
            crossings(list(places[lattice.covers]), lattice.covers),
        ]
        rows.append([file.stem, len(lattice), *counts])
    rows.append(["total", *(sum(row[column] for row in rows) for column in range(1, 5))])
    table("Crossings", ["context", "concepts", "fcakit", "dot", "dot, straight"], rows)

    random = np.random.default_rng(0)
    timed = {file.stem: lattice for file, lattice in lattices.items() if len(lattice) >= 60}
    for objects, attributes in (27, 14), (40, 16), (50, 17), (56, 19):
        context = fcakit.Context(random.random((objects, attributes)) < 0.36)
        timed[f"random {objects} × {attributes}"] = fcakit.Lattice(context)
    stairs = np.tri(10, 9, -1, dtype=bool)
    grid = [np.append(one, other) for one in stairs for other in stairs]
    timed["grid 10 × 10"] = fcakit.Lattice(fcakit.Context(np.array(grid)))
    timed["Boolean 7"] = fcakit.Lattice(fcakit.Context(~np.eye(7, dtype=bool)))

    def times(name: str, lattice: fcakit.Lattice) -> list[object]:
        theirs = partial(output_of, "dot", "-Tsvg", input=dot_source(lattice))
        best = race({"ours": partial(ours, lattice), "dot": theirs}, 5 if len(lattice) < 400 else 2)
        mine, other = best["ours"].seconds, best["dot"].seconds
        return [name, len(lattice), len(lattice.covers), 1000 * mine, 1000 * other, other / mine]

    header = ["context", "concepts", "covers", "fcakit, ms", "dot, ms", "times faster"]
    by_size = sorted(timed.items(), key=lambda item: len(item[1]))
    table("From a lattice to its SVG", header, (times(*item) for item in by_size))

    file = max(lattices, key=lambda file: len(lattices[file]))
    with TemporaryDirectory() as folder:
        command = *FCAKIT, "draw", file, "--max-concepts", 2000, "-o", Path(folder, "lattice.svg")
        seconds = race({"command": partial(output_of, *command)}, 2)["command"].seconds
    print(f"\nThe command, from {file.name} to its SVG: {seconds:.2f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, help="contexts, or folders of them")
    parser.add_argument("--dimdraw", action="store_true", help="compare with DimDraw instead")
    parser.add_argument("--pictures", type=Path, help="with that, write both pictures to a page")
    given = parser.parse_args()
    found = (sorted(path.rglob("*.*")) if path.is_dir() else [path] for path in given.paths)
    files = [file for some in found for file in some]
    if given.dimdraw:
        main_dimdraw(files, given.pictures)
    else:
        main(files)

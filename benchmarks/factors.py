"""Time Boolean factorisation and disjointness, and print the tables of the manual.

DATA is a folder with the FIMI files that INPUTS names. The part "planted" needs none.
"""

import argparse
import shlex
import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from timing import FCAKIT, machine, output_of, race, table, timed

import fcakit

INPUTS = ["tic-tac-toe", "firewall1", "mushroom", "chess", "nursery", "nom10shuttle"]
INPUTS += ["americas-small", "internet-ads", "anonymous-web", "retail"]
FAMILIES = {"mushroom": 0, "rand1000x100d20": 0, "retail": 0, "chess": 1000}
PLANTED = [
    (300, 200, 30, 0.2),
    (500, 500, 60, 0.15),
    (2000, 1000, 100, 0.05),
    (10**5, 200, 40, 0.05),
]
Rows = Iterator[list[object]]


def exact(data: Path, names: list[str], rounds: int, peer: str | None, patience: float) -> None:
    def theirs(file: Path) -> int | None:
        try:
            command = shlex.split(str(peer).format(file=file))
            return len(output_of(*command, timeout=patience).splitlines())
        except subprocess.TimeoutExpired:
            return None

    def rows() -> Rows:
        for name in names:
            file = data / f"{name}.dat"
            contestants = {
                "function": lambda file=file: fcakit.factorize(fcakit.read(file)),
                "command": partial(output_of, *FCAKIT, "factor", file),
            }
            if racing := peer and theirs(file) is not None:
                contestants["peer"] = partial(theirs, file)
            best = race(contestants, rounds)
            seconds, ours = best["function"]
            product = ours.object_factors.to_sparse() @ ours.factor_attributes.to_sparse()
            if (product != ours.context.to_sparse()).nnz:
                raise SystemExit(f"the factors of {name} are not exact")
            row = [name, min(ours.context.shape), len(ours), seconds, best["command"].seconds]
            if racing:
                row += [best["peer"].result, best["peer"].seconds, best["peer"].seconds / seconds]
            elif peer:
                row += ["", f"over {patience:g}", ""]
            yield row

    header = ["input", "shorter side", "factors", "`read` and `factorize`", "`fcakit factor`"]
    header += ["peer's factors", "peer", "peer ÷ function"] if peer else []
    table("Exact factorisation, seconds", header, rows())


def planted(rounds: int) -> None:
    """Boolean products of two random matrices, which have an exact cover of known size."""

    def rows() -> Rows:
        random = np.random.default_rng(1)
        for height, width, rank, density in PLANTED:
            left, right = (random.random(s) < density for s in ((height, rank), (rank, width)))
            context = fcakit.Context(left.astype(np.float32) @ right > 0)
            seconds, result = race({"": partial(fcakit.factorize, context)}, rounds)[""]
            yield [f"{height:,} × {width:,}", context.density, rank, len(result), seconds]

    table("Planted factors", ["shape", "density", "planted", "found", "seconds"], rows())


def families(data: Path, rounds: int) -> None:
    def rows() -> Rows:
        for name, support in FAMILIES.items():
            context = fcakit.read(data / f"{name}.dat")
            mining, concepts = timed(partial(fcakit.mine, context, support, jobs=1))
            seconds = race({"": partial(fcakit.disjointness, context, concepts)}, rounds)[
                ""
            ].seconds
            yield [
                f"{name}, support {support}" if support else name,
                len(concepts),
                mining,
                seconds,
            ]

    header = ["input", "concepts", "`mine`, 1 thread", "`disjointness`"]
    table("Disjointness of every concept against all, seconds", header, rows())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", metavar="DATA", type=Path, nargs="?")
    parser.add_argument("--only", choices=["exact", "planted", "disjointness"], nargs="+")
    parser.add_argument("--inputs", nargs="+", default=INPUTS, help="the files to factorise")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--peer", help="a command with {file} in it that prints a line a factor")
    parser.add_argument("--patience", type=float, default=10, help="the peer's limit in seconds")
    given = parser.parse_args()
    runs = {
        "exact": partial(exact, given.data, given.inputs, peer=given.peer, patience=given.patience),
        "planted": planted,
        "disjointness": partial(families, given.data),
    }
    wanted = given.only or (runs if given.data else ["planted"])
    if not given.data and set(wanted) != {"planted"}:
        parser.error("that part needs DATA")
    print(machine())
    small = fcakit.Context(np.tri(9, dtype=bool))  # loads the kernels
    fcakit.factorize(small), fcakit.disjointness(small, fcakit.mine(small))
    for part in wanted:
        runs[part](given.rounds)


if __name__ == "__main__":
    main()

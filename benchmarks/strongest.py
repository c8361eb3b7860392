"""Whether the default list of rules is honest: on shuffled baskets, and on held-out halves.

Beside it stand the ten best rules of any support, which `min_support=1` gives. Each FILE holds
baskets. Shuffling moves each item to random baskets. A rule is confirmed if the other half has a
lift above 1 by Fisher's test at 5%.
"""

import argparse
import logging
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.sparse import csc_array
from scipy.stats import hypergeom
from timing import table

import fcakit

SHUFFLES, HALVES = 20, 5


def shuffled(context: fcakit.Context, random: np.random.Generator) -> fcakit.Context:
    crosses = csc_array(context.to_sparse())
    rows = [random.choice(crosses.shape[0], n, replace=False) for n in np.diff(crosses.indptr)]
    moved = csc_array((crosses.data, np.concatenate(rows), crosses.indptr), crosses.shape)
    return fcakit.Context(moved.tocsr())


def held_out(context: fcakit.Context, by: str, support: int) -> list[object]:
    """The number of rules, how many the other half confirms, and their median confidence there."""
    confirmed, kept = [], []
    for seen in np.random.default_rng(0).random((HALVES, context.shape[0])) < 0.5:
        half, other = (fcakit.Context(context.to_sparse()[rows]) for rows in (seen, ~seen))
        longest = 2 if support else None
        for rule in fcakit.association_rules(
            half, support, by=by, top=10, max_length=longest, backend=None
        ):
            sides = rule.antecedents, rule.consequents, rule.antecedents + rule.consequents
            left, right, both = (len(other.extent(side)) for side in sides)
            confirmed.append(hypergeom.sf(both - 1, other.shape[0], right, left) <= 0.05)
            kept.append(both / max(1, left) / rule.confidence)
    return [len(confirmed), int(sum(confirmed)), float(np.median(kept))]


def rows(files: list[Path]) -> Iterator[list[object]]:
    for file in files:
        context, random = fcakit.read(file), np.random.default_rng(0)
        for by in "leverage", "lift":
            lists = (
                fcakit.association_rules(shuffled(context, random), by=by, backend=None)
                for _ in range(SHUFFLES)
            )
            false = sum(map(bool, lists))
            yield [file.name, by, false, *held_out(context, by, 0), *held_out(context, by, 1)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", metavar="FILE", type=Path, nargs="+")
    logging.getLogger("fcakit").setLevel("ERROR")
    held = ["rules", "confirmed", "confidence kept"]
    header = ["input", "by", f"false alarms in {SHUFFLES}", *held, *(f"any: {h}" for h in held)]
    table("The default list, and that of any support", header, rows(parser.parse_args().files))


if __name__ == "__main__":
    main()

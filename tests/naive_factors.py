"""Oracles for covers. A rectangle is the set of its cells."""

from itertools import combinations, product

import naive
import numpy as np


def cells(extent, intent):
    return frozenset(product(map(int, extent), map(int, intent)))


def crosses(table):
    return frozenset(map(tuple, np.argwhere(table).tolist()))


def union(rectangles):
    return frozenset().union(*rectangles)


def overlap(targets, family):
    """The cells of some concepts, and how many of them the rest of a family covers."""
    covered = union(cells(*concept) for concept in targets)
    rest = union(cells(*concept) for concept in family if concept not in targets)
    return len(covered), len(covered & rest)


def fewest(table, disjoint=False):
    """The least number of concepts that cover the crosses, or None."""
    rectangles = [cells(*concept) for concept in naive.concepts(table)]

    def fits(left, budget):
        if not left or not budget:
            return not left
        cell = min(left)
        choices = (r for r in rectangles if cell in r and (r <= left or not disjoint))
        return any(fits(left - r, budget - 1) for r in choices)

    return next((k for k in range(table.sum() + 1) if fits(crosses(table), k)), None)


def most_covered(table, rank):
    rectangles = [cells(*concept) for concept in naive.concepts(table)]
    return max(len(union(some)) for some in combinations(rectangles, min(rank, len(rectangles))))


def least_error(table, rank):
    """Problem 2. Given the blocks of the attributes, each object takes its best block or none."""
    signs = np.where(table, 1, -1)
    labels = product(range(rank + 1), repeat=table.shape[1])
    gains = (signs @ (np.array(blocks)[:, None] == np.arange(rank)) for blocks in labels)
    return table.sum() - max(gain.max(axis=1, initial=0).sum() for gain in gains)

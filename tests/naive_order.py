"""Oracles for the order of concepts and its measures, written from the definitions."""

from fractions import Fraction
from itertools import combinations
from math import prod

import naive


def covers(intents):
    """The pairs (lower, upper) of intents with no third between them."""
    pairs = set()
    for upper in intents:
        lower_ones = []
        for other in sorted((b for b in intents if upper < b), key=len):
            if not any(between < other for between in lower_ones):
                lower_ones.append(other)
        pairs |= {(lower, upper) for lower in lower_ones}
    return pairs


def _subsets_that_change(table, extent, intent):
    for size in range(len(extent), -1, -1):
        yield from (s for s in combinations(extent, size) if naive.intent(table, s) != intent)


def stability(table, extent, intent):
    return 1 - Fraction(len(list(_subsets_that_change(table, extent, intent))), 2 ** len(extent))


def stabilities(concepts):
    """For all concepts: each subset of an extent generates exactly one of its subconcepts."""
    generators = {}
    for extent, _ in sorted(concepts, key=lambda concept: len(concept[0])):
        generators[extent] = 2 ** len(extent) - sum(n for a, n in generators.items() if a < extent)
    return {b: Fraction(generators[a], 2 ** len(a)) for a, b in concepts}


def delta_stability(concepts, extent):
    return len(extent) - max((len(a) for a, _ in concepts if a < extent), default=0)


def separation(table, extent, intent):
    crosses = sum(g in extent or m in intent for g, m in zip(*table.nonzero(), strict=True))
    return Fraction(len(extent) * len(intent), max(1, int(crosses)))


def lift(table, extent, intent):
    if not extent:
        return 0
    shares = (Fraction(int(table[:, m].sum()), len(table)) for m in intent)
    return Fraction(len(extent), len(table)) / prod(shares)

"""Boolean tables for property tests."""

import numpy as np
from hypothesis import strategies as st

import fcakit

SMALL = [0, 1, 2, 3, 5, 8, 9]
LARGE = [17, 63, 64, 65, 70, 129, 200]


@st.composite
def tables(draw, small=SMALL, large=LARGE):
    """Tables of every shape, with few enough concepts for the naive oracle."""
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    kind = draw(st.sampled_from(["small", "tall", "wide", "sparse", "mixed", "nested"]))
    few, many = st.sampled_from(small), st.sampled_from(large)
    objects = draw(few if kind in ("small", "wide") else many)
    attributes = draw(few if kind in ("small", "tall") else many)
    table = random.random((objects, attributes))
    if kind == "sparse":
        table = table < draw(st.sampled_from([1, 2, 4])) / attributes
    elif kind == "mixed":  # a few common attributes among rare ones
        density = np.full(attributes, 1 / attributes)
        density[random.integers(attributes, size=5)] = 0.6
        table = table < density
    elif kind == "nested":  # a deep tree
        table = np.arange(attributes) < random.integers(attributes + 1, size=(objects, 1))
        table = table[:, random.permutation(attributes)] if draw(st.booleans()) else table
    else:
        table = table < draw(st.sampled_from([0.1, 0.5, 0.8]))
    for lines in table, table.T:
        for oddity in draw(st.lists(st.sampled_from(["full", "empty", "copy"]), max_size=2)):
            if len(lines):
                one, other = random.integers(len(lines), size=2)
                lines[one] = lines[other] if oddity == "copy" else oddity == "full"
    return table


def positions(names):
    return frozenset(map(int, names))


def defrein():
    """Table 1 of de Fréin (2013)."""
    rows = {"1": "abdf", "2": "aceg", "3": "bcdfg", "4": "bde", "5": "adef", "10": "bcfg"}
    return fcakit.Context([[m in row for m in "abcdefg"] for row in rows.values()], rows, "abcdefg")


def contranominal(size):
    return fcakit.Context(~np.eye(size, dtype=bool))

"""Random contexts: with independent crosses, or with the margins of a given one."""

import numpy as np

from fcakit.compiled.jit import kernel
from fcakit.compiled.types import Floats, Int32s, Int64s
from fcakit.core.constructions.base import MOST_CELLS, require_context
from fcakit.core.context import Context
from fcakit.core.errors import InputError
from fcakit.core.inputs.arguments import fraction, whole
from fcakit.core.sets import MAX_SIDE, Sets

_ROUNDS = 100  # in each, every row trades once


def random_context(
    objects: int, attributes: int, density: float = 0.5, *, seed: int | None = None
) -> Context:
    """A context in which each cell has a cross with the same probability, independently.

    :param objects: the number of objects.
    :param attributes: the number of attributes.
    :param density: that probability.
    :param seed: the same one gives the same context. Without any, each call gives another.
    :return: the context. Its time and memory follow the crosses, not the cells.

    >>> round(fcakit.random_context(1000, 125, 0.2, seed=0).density, 2)
    0.2
    """
    height = whole("objects", objects, 0, MOST_CELLS)
    width = whole("attributes", attributes, 0, MAX_SIDE)
    density, random = fraction("density", density), _generator(seed)
    if (expected := height * width * density) > MOST_CELLS:
        raise InputError(f"that is about {expected:,.0f} crosses, and the limit is {MOST_CELLS:,}")
    # The steps from one cross to the next are geometric, so no empty cell is ever drawn.
    total, drawn = height * width, [np.array([-1])]
    while density and (left := total - drawn[-1][-1]) > 0:
        steps = random.geometric(density, 1 + int(left * density))
        drawn.append(drawn[-1][-1] + np.cumsum(np.minimum(steps, left)))
    cells = np.concatenate(drawn)[1:]
    offsets = np.searchsorted(cells, np.arange(height + 1) * width)
    return Context(Sets(offsets, cells[: offsets[-1]] % max(1, width), width))


def randomize(context: Context, *, seed: int | None = None) -> Context:
    """A random context in which each object and each attribute has as many crosses as here.

    Random pairs of rows deal out anew the attributes that only one of them has (Curveball,
    Strona et al. 2014). That makes all contexts with these margins about equally likely.

    :param context: the context whose margins and names to keep.
    :param seed: the same one gives the same context. Without any, each call gives another.
    :return: the random context.

    >>> len(fcakit.randomize(fcakit.read("examples/animals.csv"), seed=0).extent("hunts"))
    5
    """
    require_context(context)
    (rows, objects, attributes), random = context._parts, _generator(seed)
    owners = np.arange(len(rows))
    for _ in range(_ROUNDS):
        # Moving the rows first lets the trades read memory in order.
        order = random.permutation(len(rows))
        rows, owners = rows.take(order), owners[order]
        traded = rows.members.copy()
        _trade(rows.offsets, rows.members, random.random(len(traded)), traded)
        rows = Sets(rows.offsets, traded, rows.width)
    return Context(rows.take(np.argsort(owners)), objects, attributes.given)


def _generator(seed: int | None) -> np.random.Generator:
    return np.random.default_rng(None if seed is None else whole("seed", seed, 0))


@kernel
def _trade(offsets: Int64s, old: Int32s, chances: Floats, new: Int32s) -> None:
    """Let rows 0 and 1 trade, rows 2 and 3, and so on. Members stay ascending."""
    drawn = 0
    for row in range(0, len(offsets) - 2, 2):
        first, first_end = offsets[row], offsets[row + 1]
        second, second_end = first_end, offsets[row + 2]
        i, j, shared = first, second, 0
        while i < first_end and j < second_end:
            shared += old[i] == old[j]
            i, j = i + (old[i] <= old[j]), j + (old[j] <= old[i])
        wanted = first_end - first - shared  # by the first row, of the members still to deal
        left, i, j = wanted + second_end - second - shared, first, second
        while i < first_end or j < second_end:
            in_first = j == second_end or (i < first_end and old[i] <= old[j])
            in_second = i == first_end or (j < second_end and old[j] <= old[i])
            member, i, j = old[i] if in_first else old[j], i + in_first, j + in_second
            if in_first != in_second:
                in_first = chances[drawn] * left < wanted
                in_second, wanted, left = not in_first, wanted - in_first, left - 1
                drawn += 1
            if in_first:
                new[first] = member
                first += 1
            if in_second:
                new[second] = member
                second += 1

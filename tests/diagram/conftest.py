from pathlib import Path

import numpy as np
import pytest

import fcakit

AWKWARD = [
    "<script>alert(1)</script>",
    "\"a\" 'b' `c`",
    "R&D &amp; 50%",
    "a_b^c #1 $x$ {y}",
    r"\N\input{x}\\",
    "Тыва дыл, ёж",
    "</title>]]><!--",
    "a--b<=c|~",
]


@pytest.fixture(scope="session")
def animals():
    return fcakit.read(Path(__file__).parents[2] / "examples/animals.csv")


@pytest.fixture(scope="session")
def awkward():
    """A diagram in which each of these names is an object, an attribute and a legend's line."""
    context = fcakit.Context(np.eye(len(AWKWARD), dtype=bool), AWKWARD, AWKWARD)
    return fcakit.draw(context, title=AWKWARD[0], highlight={name: name for name in AWKWARD})

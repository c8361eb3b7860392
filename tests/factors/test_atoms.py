import naive
import naive_factors
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tables import defrein, positions, tables

import fcakit
from fcakit import Atom

CONTEXT = defrein()


def test_the_examples_of_the_paper():
    assert not Atom(CONTEXT, ["1a", "1b", "1d", "1f", "2c"]).is_concept
    square = Atom(CONTEXT, ["4d", "4e", "5d", "5e"])
    assert square.is_concept
    part = Atom(CONTEXT, ["4d", "4e"])
    assert tuple(part.closure()) == (("4", "5"), ("d", "e"))
    assert tuple(part.closure("objects")) == (("4",), ("b", "d", "e"))
    assert part < square == Atom(CONTEXT, part.closure())
    assert square - part == {("5", "d"), ("5", "e")}
    assert not part - square


@pytest.mark.parametrize(
    ("crosses", "message"),
    [([], "at least one"), (["1c"], "'1' does not have 'c'"), (["7a"], "no object '7'")],
)
def test_what_is_no_atom(crosses, message):
    with pytest.raises(fcakit.InputError, match=message):
        Atom(CONTEXT, crosses)


@settings(max_examples=40)
@given(tables().filter(np.any), st.data())
def test_against_the_definitions(table, data):
    crosses = data.draw(st.sets(st.sampled_from(sorted(naive_factors.crosses(table))), min_size=1))
    atom = Atom(fcakit.Context(table), crosses)
    objects, attributes = map(set, zip(*crosses, strict=True))
    extent, intent = naive.extent(table, attributes), naive.intent(table, objects)
    assert positions(atom.closure().extent) == extent
    assert positions(atom.closure("objects").intent) == intent
    assert atom.is_concept == (crosses == naive_factors.cells(extent, intent))
    assert naive_factors.crosses(atom.to_context().to_numpy()) == crosses
    assert Atom(atom.context, Atom(atom.context, [min(crosses)]).closure()).is_concept

import naive
import naive_boxes
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tables import defrein, positions, tables

import fcakit

some_tables = tables(large=[17, 63, 64, 65])


def cells(context):
    return set(map(tuple, np.argwhere(context.to_numpy()).tolist()))


@given(some_tables)
def test_reducing_keeps_the_irreducibles(table):
    reduction = fcakit.reduce(fcakit.Context(table))
    objects, attributes = naive_boxes.irreducible_rows(table), naive_boxes.irreducible_rows(table.T)
    assert reduction.context == fcakit.Context(
        table[np.ix_(objects, attributes)], objects, attributes
    )
    for lines, kept, removed in [
        (table, objects, reduction.removed_objects),
        (table.T, attributes, reduction.removed_attributes),
    ]:
        assert positions(removed) == set(range(len(lines))) - set(kept)
        for name, others in removed.items():
            assert positions(others) <= set(kept)
            assert naive.intent(lines, positions(others)) == naive.intent(lines, [int(name)])


@given(some_tables)
def test_clarifying_keeps_the_first_of_equals(table):
    context = fcakit.clarify(fcakit.Context(table)).context
    for lines, kept in (table, context.objects), (table.T, context.attributes):
        rows = naive_boxes.rows_of(lines)
        assert positions(kept) == set(map(rows.index, rows))


@given(some_tables, st.sampled_from(["clarify", "reduce"]), st.booleans(), st.booleans())
def test_preprocessing_then_restoring_changes_nothing(table, function, objects, attributes):
    reduction = getattr(fcakit, function)(
        fcakit.Context(table), objects=objects, attributes=attributes
    )
    smaller = fcakit.mine(reduction.context)
    restored = reduction.restore(smaller)
    found = [(positions(c.extent), positions(c.intent)) for c in restored]
    assert len(found) == len(set(found))
    assert set(found) == set(naive.concepts(table))
    assert restored.supports.tolist() == [len(extent) for extent, _ in found]
    one = reduction.restore(smaller[-1])
    assert (one, one.support) == (restored[-1], restored[-1].support)


@given(some_tables)
def test_arrows_are_those_of_the_definition(table):
    down, up, double = map(cells, fcakit.arrows(fcakit.Context(table)))
    assert down == naive_boxes.down_arrows(table)
    assert up == {(g, m) for m, g in naive_boxes.down_arrows(table.T)}
    assert double == down & up


def test_restore_refuses_a_result_of_another_context():
    with pytest.raises(fcakit.InputError, match="reduced context"):
        fcakit.reduce(defrein()).restore(fcakit.mine(defrein()))

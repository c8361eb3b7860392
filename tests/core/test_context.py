import enum
import pickle
import tracemalloc

import naive
import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse
from hypothesis import given
from hypothesis import strategies as st

from fcakit import Context, InputError
from fcakit.core.sets import Sets

SIDES = st.sampled_from([0, 1, 2, 5, 63, 64, 65, 130])


@st.composite
def tables(draw):
    random = np.random.default_rng(draw(st.integers(0, 1000)))
    height, width = draw(SIDES), draw(SIDES)
    # Rows range from empty to full, so that lists and bit sets meet; some occur twice.
    table = random.random((height, width)) < random.choice([0, 0.01, 0.5, 0.95, 1], (height, 1))
    table = table[random.integers(max(1, height), size=height)]
    return table if draw(st.booleans()) else table.T


def some(data, size):
    return data.draw(st.lists(st.integers(0, size - 1), max_size=4, unique=True)) if size else []


def names(positions):
    return tuple(map(str, sorted(positions)))


@given(tables(), st.data())
def test_derivation(table, data):
    context = Context(table)
    objects, attributes = some(data, len(table)), some(data, table.shape[1])
    extent = naive.extent(table, attributes)
    assert context.extent(attributes) == names(extent)
    assert context.intent(objects) == names(naive.intent(table, objects))
    assert context.closure(attributes) == names(naive.intent(table, extent))


@given(tables(), st.data())
def test_subcontexts_and_transposition(table, data):
    context = Context(table)
    objects, attributes = some(data, len(table)), some(data, table.shape[1])
    part = Context(table[objects][:, attributes], objects, attributes)
    assert context.subcontext(objects, attributes) == part
    assert context.subcontext() == context == context.transpose().transpose()
    assert np.array_equal(context.transpose().to_numpy(), table.T)


@given(tables())
def test_every_form_gives_the_context_back(table):
    context = Context(table)
    assert (context.shape, context.crosses) == (table.shape, table.sum())
    assert np.array_equal(context.to_numpy(), table)
    for form in table.astype(float), scipy.sparse.coo_array(table), context.to_sparse():
        assert Context(form) == context
    assert pickle.loads(pickle.dumps(context)) == context
    assert hash(Context(table)) == hash(context)


@pytest.mark.parametrize("backend", ["pandas", "polars", "pyarrow"])
@pytest.mark.parametrize("shape", [(3, 2), (1, 1), (0, 2), (2, 0), (0, 0)])
def test_frames_in_and_out(backend, shape):
    table = np.random.default_rng(0).random(shape) < 0.5
    context = Context(table, ["P", "Q", "7"][: shape[0]], ["object", "m"][: shape[1]])
    assert Context(context.to_frame(backend)) == context


def test_frames_as_users_make_them():
    frame = pd.DataFrame([[1, None], [0, 1.0]], index=[10, 20], columns=[5, 5])
    assert Context(frame) == Context([[1, 0], [0, 1]], [10, 20], ["5", "5 (2)"])
    assert Context(frame.convert_dtypes()) == Context(frame)
    assert Context(pl.DataFrame({"a": [True, None]})) == Context([[1], [0]], None, "a")


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ([[0, 2]], "column 1 holds 2, .*scale"),
        ([["x"]], "scale"),
        (scipy.sparse.csr_array([[0, 0.5]]), "holds 0.5"),
        (pd.DataFrame({"a": [1, 0], "age": [None, 30]}), "row 1, column 'age' holds 30.*scale"),
        (pl.DataFrame({"a": [1, 0], "sex": ["f", "m"]}), "column 'sex' holds 'f'"),
        ([[0], [0, 1]], "differ in length"),
        ("animals.csv", "fcakit.read"),
    ],
)
def test_what_is_no_cross_table(table, message):
    with pytest.raises(InputError, match=message):
        Context(table)


def test_names():
    context = Context(np.eye(3), ["frog", "frog", "frog (2)"], np.array([7, 7, 9]))
    assert context.objects == ("frog", "frog (3)", "frog (2)")
    assert context.intent("frog (3)") == ("7 (2)",)
    with pytest.raises(InputError, match="no object 'frogs'; did you mean 'frog'"):
        context.intent("frogs")
    with pytest.raises(InputError, match="3 objects, but 2 object names"):
        Context(np.eye(3), "ab")


def test_a_context_cannot_change():
    table, numbers = np.eye(2, dtype=bool), np.array([4, 5])
    context = Context(table, numbers)
    table[:] = numbers[:] = 0
    assert (context.crosses, context.objects) == (2, ("4", "5"))
    with pytest.raises(AttributeError):
        context._rows = None
    with pytest.raises(ValueError, match="read-only"):
        context._rows.members[0] = 1


def test_a_large_sparse_context_is_never_dense():
    height, width = 100_000, 16_000
    random = np.random.default_rng(0)
    pairs = np.unique(random.integers(height * width, size=1_000_000))
    owners, members = np.divmod(pairs, width)
    matrix = scipy.sparse.csr_array((np.ones(len(pairs), bool), (owners, members)), (height, width))
    Context([[1]]).closure([0])  # compiling is not to be counted
    tracemalloc.start()
    try:
        context = Context(matrix)
        assert context.extent([5]) == names(owners[members == 5].tolist())
        assert context.transpose().extent([9]) == names(members[owners == 9].tolist())
        assert context.subcontext(attributes=range(8000)).crosses == np.sum(members < 8000)
        assert pickle.loads(pickle.dumps(context)) == context
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < height * width / 8 / 2  # half of what bits alone would take


@given(tables())
def test_the_sizes_of_derived_sets_need_no_members(table):
    context, width = Context(table), table.shape[1]
    sets = [[], *([m, (3 * m + 1) % width] for m in range(width))]
    sizes = context._extents.sizes(Sets.from_lists(sets, width))
    assert sizes.tolist() == [len(naive.extent(table, members)) for members in sets]


def test_the_members_of_an_enum_are_names():
    colours = enum.StrEnum("Colours", ["red", "blue"])
    assert Context(np.eye(2, dtype=bool), None, colours).attributes == ("red", "blue")

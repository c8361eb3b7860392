"""Rows in partitions give what the joined file gives."""

import json
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tables import tables

import fcakit
from fcakit.formats.tabular import parquet
from fcakit.mining.partitioned import run, search


def listed(concepts):
    return [(concept.support, concept.intent) for concept in concepts]


def divided(folder, table, cuts, ending):
    """The files of a context or an Arrow table: the joined one, and its parts."""
    height = table.shape[0]
    ends = [(0, height), *pairwise([0, *sorted(min(cut, height) for cut in cuts), height])]
    paths = [folder / f"{k}.{ending}" for k in range(len(ends))]
    for path, (first, last) in zip(paths, ends, strict=True):
        if isinstance(table, fcakit.Context):
            part = table.to_numpy()[first:last], table.objects[first:last], table.attributes
            fcakit.write(fcakit.Context(*part), path)
        else:
            (pq.write_table if ending == "parquet" else pa.csv.write_csv)(table[first:last], path)
    return paths[0], paths[1:]


def assert_alike(whole, parts, min_frequency, **reading):
    expected = fcakit.mine(fcakit.read(whole, **reading), min_frequency=min_frequency)
    found = fcakit.mine(parts, min_frequency=min_frequency, partitioned=True, **reading)
    assert found.context.attributes == expected.context.attributes
    assert listed(found) == listed(expected)
    return found.context.attributes


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("parts")


@pytest.fixture
def files(tmp_path):
    context = fcakit.Context(np.random.default_rng(0).random((300, 12)) < 0.5)
    return context, divided(tmp_path, context, [100, 101], "cxt")[1]


@settings(max_examples=60)
@given(tables(), st.lists(st.integers(0, 66), max_size=3), st.integers(0, 4), st.data())
def test_a_context_gives_the_same_sequence(folder, table, cuts, support, data):
    context = fcakit.Context(table)
    _, parts = divided(folder, context, cuts, "cxt")
    options = {"order": data.draw(st.sampled_from(["auto", "given"]))}
    some = st.lists(st.sampled_from(context.attributes), max_size=3)
    if context.attributes and data.draw(st.booleans()):
        options |= {"start": data.draw(some), "stop": data.draw(st.none() | some)}
    expected = fcakit.mine(context, support, **options)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(search, "_MOST_SETS", data.draw(st.sampled_from([1, 3, 4096])))
        found = fcakit.mine(parts, support, partitioned=True, **options)
    assert (listed(found), found.order) == (listed(expected), expected.order)
    assert fcakit.count(parts, support, partitioned=True, **options) == len(expected)


def columns_of_every_kind(size, seed):
    random = np.random.default_rng(seed)

    def some(*values):
        return random.choice(np.array(values, object), size).tolist()

    days = np.datetime64("2020-01-01") + random.integers(0, 900, size)
    return {
        "id": np.arange(size) + 1000,
        "mail": [f"u{k}@example.org" for k in range(size)],
        "drifting": np.sort(random.normal(50, 20, size)).round(3),
        "price": pa.array(random.lognormal(3, 1, size), mask=random.random(size) < 0.1),
        "seldom": np.where(random.random(size) < 0.8, np.nan, random.random(size)),
        "age": random.integers(18, 90, size),
        "visits": random.poisson(0.8, size),
        "stars": random.integers(1, 6, size),
        "code": random.integers(0, 4, size),
        "day": days,
        "member": some(True, False, None),
        "colour": [*some("red", "Red", "red", "green", "blue", "NA", None)[:-1], "last"],
        "opinion": some("Agree", "Disagree", "Strongly agree", "Neutral", "Don't know"),
        "weight": [f"{n} kg" for n in random.integers(1, 300, size)],
        "tags": [
            ";".join(map(str, row)) for row in random.choice(list("abcdefghijklmn"), (size, 5))
        ],
    }


@settings(max_examples=25)
@given(st.integers(12, 400), st.integers(0, 99), st.sampled_from(["parquet", "csv"]), st.data())
def test_tables_get_the_scaling_of_the_joined_file(folder, size, seed, ending, data):
    columns = columns_of_every_kind(size, seed)
    names = data.draw(st.lists(st.sampled_from(list(columns)[2:]), min_size=2, unique=True))
    table = pa.table({name: columns[name] for name in ["id", *names]})
    cuts = data.draw(st.lists(st.integers(3, size - 3), max_size=1))
    scales = {"age": data.draw(st.sampled_from(["bins:7", "auto"]))} if "age" in names else None
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(parquet, "PIECE_CELLS", 300)
        assert_alike(*divided(folder, table, cuts, ending), 0.4, scales=scales)


def test_columns_of_too_many_values_to_tally_get_it_too(tmp_path):
    table = pa.table(columns_of_every_kind(110_000, 1))
    attributes = assert_alike(*divided(tmp_path, table, [0, 15_000, 70_000], "parquet"), 0.55)
    assert {"colour=last", "tags=n"} <= set(attributes)
    assert not [name for name in attributes if name.startswith(("id", "mail"))]


def test_a_category_that_no_sample_shows_gets_its_attribute(tmp_path):
    shops = [f"shop {k}" for k in np.random.default_rng(0).integers(0, 22_000, 240_000)]
    table = pa.table({"open": np.arange(len(shops)) % 3 == 0, "shop": shops})
    assert len(assert_alike(*divided(tmp_path, table, [99_000], "parquet"), 0.1)) > 21_000


def test_a_folder_of_parquet_files_stands_for_them_and_their_keys(tmp_path):
    table = pa.table(columns_of_every_kind(300, 2)).select(["price", "day", "member", "stars"])
    pq.write_to_dataset(table, folder := tmp_path / "sales", ["member", "stars"])
    (folder / "_SUCCESS").touch()
    assert "stars" in " ".join(assert_alike(folder, folder, 0.1))


def written(folder, ending, *texts):
    paths = [folder / f"{k}.{ending}" for k in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text)
    return paths


@pytest.mark.parametrize(
    ("ending", "upper", "lower"),
    [("dat", "10 2\n7\n2 7\n", "1 10\n2\n"), ("basket", "Tea,jam\njam\n", "tea,egg\ntea\njam\n")],
)
def test_baskets_may_use_some_items_and_other_spellings(tmp_path, ending, upper, lower):
    whole, *parts = written(tmp_path, ending, upper + lower, upper, lower)
    assert assert_alike(whole, parts, 0) == fcakit.read_partitions(parts).context.attributes


def test_each_file_keeps_its_own_decimal_mark(tmp_path):
    texts = "size;Open\n1,5;yes\n2,5;no\n1,5;no\n", "open,size\nyes,2.5\nyes,1.5\nno,1.5\n"
    parts = written(tmp_path, "csv", *texts)
    expected = fcakit.mine(fcakit.read_partitions(parts).context)
    assert listed(fcakit.stream(parts, partitioned=True)) == listed(expected)
    assert (4, ("size=1.5",)) in listed(expected)


def test_a_saved_scaling_is_applied_and_its_warnings_name_the_file(tmp_path):
    parts = written(tmp_path, "csv", "age,x\n9,a\n30,b\n", "age,x\n70,a\nold,b\n40,a\n")
    scaling = fcakit.Scaling({"age": fcakit.Ordinal([18])})
    with pytest.warns(UserWarning, match=r"1\.csv, line 3: column 'age' holds 'old'"):
        found = fcakit.mine(parts, partitioned=True, scales=scaling)
    assert listed(found) == [(5, ()), (3, ("age≥18",))]


def test_a_store_answers_by_intents_and_refuses_what_needs_rows(files, tmp_path):
    context, parts = files
    expected = fcakit.mine(context, 20)
    fcakit.write_store(parts, tmp_path / "s.fca", 20, partitioned=True)
    store = fcakit.open_store(tmp_path / "s.fca")
    assert list(store) == list(expected)
    assert not (store.path / "_context.pq").exists()
    facts = fcakit.describe_store(store.path)
    assert (facts["objects"], facts["crosses"], facts["version"]) == (300, context.crosses, 2)
    for query in {"containing": ["3"], "min_frequency": 0.2}, {"within": ["1", "2", "5"]}:
        assert listed(fcakit.search(store, **query)) == listed(fcakit.search(expected, **query))
    assert list(fcakit.best_matches(store, "4")[0]) == list(fcakit.best_matches(expected, "4")[0])
    for some in ["2", "7"], [], context.attributes:
        assert store.locate(some) == expected.locate(some)
        assert store[::-2].locate(some) == expected[::-2].locate(some)
    assert "extent" not in repr(store) + repr(store[1])
    for needs_rows in lambda s: s[1].extent, lambda s: s.to_frame(extents=True):
        with pytest.raises(fcakit.InputError, match="only intents and supports"):
            needs_rows(store)


def test_a_closure_that_may_lie_before_the_start_is_not_guessed(files):
    context, parts = files
    options = {"order": "given", "start": ["0", "1"], "partitioned": True}
    later = fcakit.mine(parts, 20, **options)
    assert later.find(["0", "1"]).support == len(context.extent(["0", "1"]))
    with pytest.raises(fcakit.InputError, match="only intents and supports"):
        later.find("0")


def test_an_interrupted_store_goes_on_but_only_with_the_same_rows(files, tmp_path, monkeypatch):
    context, parts = files
    monkeypatch.setattr("fcakit.store.writing._CONCEPTS", 100)
    monkeypatch.setattr(search, "_MOST_SETS", 20)
    store = fcakit.write_store(parts, tmp_path / "s.fca", 5, partitioned=True)
    for lost in sorted((store.path / "concepts").iterdir())[1::2]:
        lost.unlink()
    with pytest.raises(fcakit.StoreError, match="another context"):
        fcakit.write_store(parts[:2], store.path, 5, partitioned=True)
    mended = fcakit.write_store(parts, store.path, 5, partitioned=True)
    assert listed(mended) == listed(fcakit.mine(context, 5))


def test_a_store_with_its_rows_stays_readable_by_version_1(files, tmp_path):
    store = fcakit.write_store(files[0], tmp_path / "s.fca", 100)
    assert json.loads((store.path / "_store.json").read_text())["version"] == 1


def test_what_cannot_be_done_is_refused(files, tmp_path, monkeypatch):
    context, parts = files
    odd = written(tmp_path, "csv", "a,b\n1,x\n2,y\n", "a,c\n1,x\n2,y\n")
    wide = divided(tmp_path, context.transpose(), [5], "slf")[1]
    monkeypatch.setattr(run, "_GATHERED", 100)
    for source, options, message in [
        (context, {}, "a list of files"),
        ([], {}, "a list of files"),
        (["-"], {}, "plain file"),
        (odd, {}, "has the column 'b'"),
        (parts, {"method": "boxes"}, "all rows in one process"),
        (wide, {}, "--order given"),
        (context, {"partitioned": False, "scales": {}}, "needs partitioned=True"),
    ]:
        with pytest.raises(fcakit.InputError, match=message):
            fcakit.count(source, **{"partitioned": True, **options})


def test_a_result_that_cannot_fit_is_stopped(files):
    with pytest.raises(fcakit.TooManyConceptsError, match="min_support"):
        fcakit.mine(files[1], partitioned=True, max_memory=1000)

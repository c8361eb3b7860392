import json
import pickle
import shutil
from itertools import combinations, product
from pathlib import Path

import duckdb
import naive
import numpy as np
import pandas as pd
import polars as pl
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tables import contranominal, defrein, positions, tables

import fcakit
from fcakit.core.lectic import END, Range
from fcakit.mining.problem import Output
from fcakit.store import layout, writing
from fcakit.store.bounds import likeness_bound
from fcakit.store.parts import PartFile

VERSION_1 = Path(__file__).parents[1] / "fixtures/version-1.fca"


@pytest.fixture(scope="module")
def tiny_parts():
    """Row groups of 3 concepts and parts of 6, so that small contexts have many."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(writing, "Output", lambda **sizes: Output(3, 1 << 20, sizes["both_sides"]))
        patch.setattr(writing, "_CONCEPTS", 6)
        yield


@pytest.fixture
def store(tmp_path, tiny_parts):
    return fcakit.write_store(defrein(), tmp_path / "s.fca", order="given", jobs=1)


def parts(store):
    return sorted(store.path.glob("concepts/*.parquet"))


def intents(concepts):
    return [positions(concept.intent) for concept in concepts]


@settings(max_examples=32)
@given(tables(small=[0, 1, 2, 3, 5], large=[17, 63, 64, 65]), st.data())
def test_a_store_holds_and_finds_what_the_oracle_does(tmp_path_factory, tiny_parts, table, data):
    context, support = fcakit.Context(table), data.draw(st.sampled_from([0, 0, 1, 2, 4]))
    method = data.draw(st.sampled_from(["auto", "nextclosure"]))
    path, jobs = tmp_path_factory.mktemp("store") / "s.fca", data.draw(st.integers(1, 3))
    stored, mined = (
        fcakit.write_store(context, path, support, jobs, method),
        fcakit.mine(context, support),
    )
    expected = {b: len(a) for a, b in naive.concepts(table, support)}
    assert list(stored) == list(mined)
    assert dict(zip(intents(stored), stored.supports, strict=True)) == expected
    assert stored.intent_sizes.tolist() == list(map(len, intents(stored)))

    width = table.shape[1]
    some = st.frozensets(st.integers(0, width - 1), max_size=3) if width else st.just(frozenset())
    few, least = data.draw(some), data.draw(st.just(0) | st.integers(support, support + 3))
    many = frozenset(range(width)) - data.draw(some)
    closure = naive.intent(table, naive.extent(table, few))
    for concepts in stored, mined, mined[::-1]:
        found, listed = concepts.find(few), intents(concepts)
        assert (found and positions(found.intent)) == (closure if closure in expected else None)
        assert intents(fcakit.search(concepts, containing=few)) == [b for b in listed if few <= b]
        assert intents(fcakit.search(concepts, within=few)) == [b for b in listed if b <= few]
        assert intents(fcakit.search(concepts, containing=few, within=many, min_support=least)) == [
            b for b in listed if few <= b <= many and expected[b] >= least
        ]
        likeness = {b: len(b & few) / len(b | few) if b | few else 1 for b in listed}
        ranked = sorted(listed, key=lambda b: (-likeness[b], -expected[b]))[:4]
        best, values = fcakit.best_matches(concepts, few, 4)
        assert (intents(best), values.tolist()) == (ranked, [likeness[b] for b in ranked])


def test_rrfca_leads_begin_parts(tmp_path):
    stored = fcakit.write_store(defrein(), tmp_path / "s.fca", method="rrfca", rank=3)
    leads = json.loads((stored.path / "_store.json").read_text())["leads"]
    starts = [
        json.loads(line)["start"] for line in (stored.path / "_parts.jsonl").read_text().split()
    ]
    assert leads and sorted(starts) == sorted([[], *leads])
    assert list(stored) == list(fcakit.mine(defrein()))


def test_other_programs_read_it(store):
    expected = [(concept.support, list(concept.intent)) for concept in store]
    files = f"{store.path}/concepts/*.parquet"
    assert len(parts(store)) > 2
    assert [(s, list(b)) for s, b in pd.read_parquet(store.path).to_numpy()] == expected
    assert pl.read_parquet(files).rows() == expected
    assert duckdb.execute("select * from read_parquet(?)", [files]).fetchall() == expected


def test_other_programs_read_an_empty_result(tmp_path):
    stored = fcakit.write_store(defrein(), tmp_path / "s.fca", min_support=7)
    assert len(stored) == 0
    assert pd.read_parquet(stored.path).shape == (0, 2)
    assert pl.read_parquet(stored.path / "concepts").shape == (0, 2)
    assert duckdb.read_parquet(f"{stored.path}/concepts/*.parquet").shape == (0, 2)


def test_a_moved_store_opens_and_is_not_written_to(store, tmp_path):
    expected, moved = list(store), store.path.rename(tmp_path / "moved [1].fca")
    (moved / "_lock").unlink(missing_ok=True)
    before = {file: file.stat().st_mtime_ns for file in [moved, *moved.rglob("*")]}
    assert list(fcakit.open_store(moved)) == expected
    assert before == {file: file.stat().st_mtime_ns for file in before}


def test_no_set_of_a_range_is_more_alike_than_its_bound():
    sets = [tuple(np.flatnonzero(bits).tolist()) for bits in product([0, 1], repeat=4)]
    for ranks in sets[1:]:
        likeness = [len({*s} & {*ranks}) / len({*s, *ranks}) for s in sets]
        for (i, start), (j, stop) in combinations(enumerate([*sets, END]), 2):
            assert likeness_bound(Range(start, stop), ranks) == max(likeness[i:j])


def test_it_behaves_as_concepts_do(store):
    mined = fcakit.mine(defrein(), order="given")
    assert repr(store) == repr(mined)
    assert store.to_frame(extents=True).equals(mined.to_frame(extents=True))
    assert list(reversed(store)) == list(mined)[::-1]
    assert list(pickle.loads(pickle.dumps(store))) == list(mined)
    assert list(pickle.loads(pickle.dumps(store[3:9]))) == list(mined[3:9])
    assert np.array_equal(fcakit.measure(store, "stability"), fcakit.measure(mined, "stability"))


def test_searches_skip_row_groups(tmp_path, tiny_parts, monkeypatch):
    context = contranominal(8)
    stored = fcakit.write_store(context, tmp_path / "s.fca", jobs=1)
    groups = sum(pq.read_metadata(file).num_row_groups for file in parts(stored))
    read, touched = PartFile.read, set()

    def noted(self, group, columns):
        touched.add((self.part.file, group))
        return read(self, group, columns)

    monkeypatch.setattr(PartFile, "read", noted)
    for search, most in [
        (lambda s: s.find(["2", "5"]), 1),
        (lambda s: fcakit.search(s, containing=["0", "1", "2"]), groups // 6),
        (lambda s: fcakit.search(s, within=["1", "6"]), 4),
        (lambda s: fcakit.search(s, min_support=7), 9),
        (lambda s: fcakit.best_matches(s, ["0"], 3, jobs=1), groups // 4),
        (lambda s: fcakit.best_matches(s, ["0", "2", "4"], 1, jobs=1), groups // 6),
    ]:
        touched.clear()
        search(fcakit.open_store(stored.path))
        assert 0 < len(touched) <= most


def test_version_1_opens_and_mends(tmp_path):
    expected = list(fcakit.mine(defrein(), order="given"))
    assert list(fcakit.open_store(VERSION_1)) == expected
    copy = shutil.copytree(VERSION_1, tmp_path / "copy.fca")
    next(copy.glob("concepts/*")).unlink()
    assert list(fcakit.write_store(defrein(), copy, order="given")) == expected


def flip(file, place):
    data = bytearray(file.read_bytes())
    data[place] ^= 0x10
    file.write_bytes(data)


@pytest.mark.parametrize(
    "damage",
    [
        Path.unlink,
        lambda file: file.write_bytes(file.read_bytes()[:-9]),
        lambda file: flip(file, -30),
        lambda file: flip(
            file, pq.read_metadata(file).row_group(0).column(0).total_compressed_size
        ),
    ],
    ids=["missing", "truncated", "footer", "page"],
)
def test_a_damaged_part_is_named_and_mined_again(store, damage, caplog):
    expected, (*others, victim) = list(store), parts(store)[:2]
    untouched = others[0].stat().st_mtime_ns
    damage(victim)
    with pytest.raises(fcakit.StoreError, match=victim.name):
        list(fcakit.open_store(store.path))
    assert list(fcakit.write_store(defrein(), store.path, order="given")) == expected
    assert victim.name in caplog.text
    assert others[0].stat().st_mtime_ns == untouched
    assert len(pd.read_parquet(store.path)) == 21


@pytest.mark.parametrize("name", ["_parts.jsonl", "_context.pq"])
@pytest.mark.parametrize("kept", [0, 0.5, 0.99])
def test_the_other_files_are_mended_too(store, name, kept):
    expected, data = list(store), (store.path / name).read_bytes()
    (store.path / name).write_bytes(data[: int(kept * len(data))])
    with pytest.raises(fcakit.StoreError, match=r"incomplete|damaged"):
        fcakit.open_store(store.path)
    assert list(fcakit.write_store(defrein(), store.path, order="given")) == expected
    assert len(pd.read_parquet(store.path)) == 21


@pytest.mark.parametrize(
    ("context", "options", "cause"),
    [
        (contranominal(3), {"order": "given"}, "another context"),
        (defrein(), {"order": "given", "min_support": 2}, "minimum support 0, not 2"),
        (defrein(), {}, "another order"),
    ],
)
def test_another_run_is_refused(store, context, options, cause):
    with pytest.raises(fcakit.StoreError, match=cause):
        fcakit.write_store(context, store.path, **options)
    assert len(fcakit.open_store(store.path)) == 21


def test_what_is_not_a_store_is_left_alone(tmp_path):
    (tmp_path / "thesis.txt").write_text("years of work")
    for path in tmp_path, tmp_path / "thesis.txt":
        with pytest.raises(fcakit.StoreError, match="not a store"):
            fcakit.write_store(defrein(), path)
        with pytest.raises(fcakit.StoreError, match="not a store"):
            fcakit.open_store(path)
    with pytest.raises(fcakit.InputError, match="boxes"):
        fcakit.write_store(defrein(), tmp_path / "s.fca", method="boxes")
    with pytest.raises(fcakit.InputError, match="write_store takes no stop"):
        fcakit.write_store(defrein(), tmp_path / "s.fca", stop="a")
    assert [file.name for file in tmp_path.iterdir()] == ["thesis.txt"]
    assert (tmp_path / "thesis.txt").read_text() == "years of work"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version":1', '"version":3', "newer fcakit"),
        ('"min_support":0', '"min_support":1', "damaged"),
    ],
)
def test_the_manifest_is_checked(store, old, new, cause):
    manifest = store.path / "_store.json"
    manifest.write_text(manifest.read_text().replace(old, new))
    with pytest.raises(fcakit.StoreError, match=cause):
        fcakit.open_store(store.path)


def test_a_sound_store_is_not_written_to_again(store, monkeypatch):
    (store.path / "_lock").unlink(missing_ok=True)
    before = {file: file.stat().st_mtime_ns for file in [store.path, *store.path.rglob("*")]}

    def read_only(*_):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(writing.filelock, "FileLock", read_only)
    assert len(fcakit.write_store(defrein(), store.path, order="given")) == 21
    assert before == {file: file.stat().st_mtime_ns for file in before}
    parts(store)[0].unlink()
    with pytest.raises(fcakit.StoreError, match="Permission denied"):
        fcakit.write_store(defrein(), store.path, order="given")


def test_mending_a_store_spares_other_files(store, tmp_path):
    (own := store.path / "concepts/part-of-mine.parquet").write_text("mine")
    (thesis := tmp_path / "thesis.txt").write_text("years of work")
    (journal := store.path / "_parts.jsonl").unlink()
    journal.symlink_to(thesis)
    with pytest.raises(fcakit.StoreError, match="is a link"):
        fcakit.write_store(defrein(), store.path, order="given")
    journal.unlink()
    assert len(fcakit.write_store(defrein(), store.path, order="given")) == 21
    assert (thesis.read_text(), own.read_text()) == ("years of work", "mine")


@pytest.mark.parametrize("sequence", [[0, 1, 2, 3, 4, 5, 9 * 10**8], [0] * 7, [*range(8)], [-1]])
def test_a_wrong_order_is_refused_under_a_right_checksum(store, sequence):
    fields = layout._unsealed((manifest := store.path / "_store.json").read_bytes())
    fields["order"]["sequence"] = sequence
    manifest.write_bytes(layout._sealed(fields))
    with pytest.raises(fcakit.StoreError, match="damaged"):
        fcakit.open_store(store.path)


def test_a_range_that_is_listed_twice_is_mended(store):
    journal = store.path / "_parts.jsonl"
    journal.write_bytes(journal.read_bytes() * 2)
    with pytest.raises(fcakit.StoreError, match="twice"):
        fcakit.open_store(store.path)
    assert len(fcakit.write_store(defrein(), store.path, order="given")) == 21


def test_only_what_needs_the_rows_reads_them(store):
    expected, file = list(fcakit.search(store, containing="a")), store.path / "_context.pq"
    assert store.context == defrein() == store.context.transpose().transpose()
    file.write_bytes(bytes(50) + file.read_bytes()[50:])
    again = fcakit.open_store(store.path)
    found = fcakit.search(again, containing="a", min_frequency=0.1)
    assert [c.intent for c in found] == [c.intent for c in expected if c.support]
    with pytest.raises(fcakit.StoreError, match=r"_context\.pq is damaged"):
        found.to_frame(extents=True)

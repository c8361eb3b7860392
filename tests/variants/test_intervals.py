import json
from itertools import combinations
from math import comb

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fcakit

cells = st.sampled_from([-1.5, 0.0, 2.0, 2.25, 7.0, None])
tables = st.integers(1, 3).flatmap(
    lambda width: st.lists(
        st.tuples(st.lists(cells, min_size=width, max_size=width), st.sampled_from(["oak", "yew"])),
        min_size=1,
        max_size=6,
    )
)


def box_around(rows):
    columns = zip(*(numbers for numbers, _ in rows), strict=True)
    kinds = {kind for _, kind in rows}
    spans = [None if None in column else (min(column), max(column)) for column in columns]
    return spans, kinds.pop() if len(kinds) == 1 else None


def within(row, box):
    pairs = zip(row[0], box[0], strict=True)
    fits = all(not span or (x is not None and span[0] <= x <= span[1]) for x, span in pairs)
    return fits and box[1] in (None, row[1])


def boxes_of(rows):
    subsets = (s for size in range(1, len(rows) + 1) for s in combinations(rows, size))
    return {
        tuple(str(g) for g, row in enumerate(rows) if within(row, box)): box
        for box in map(box_around, subsets)
    }


def selected(rows, intent):
    """The rows that the printed conditions choose."""

    def meets(row, condition):
        if condition.startswith("kind="):
            return row[1] == condition[5:]
        values = {f"c{k}": float("nan") if x is None else x for k, x in enumerate(row[0])}
        return eval(condition.replace("=", "==").replace("≤", "<=").replace("≥", ">="), values)

    return tuple(str(g) for g, row in enumerate(rows) if all(meets(row, c) for c in intent))


@given(tables, st.integers(0, 3), st.sampled_from(["auto", "given"]))
def test_concepts_are_the_smallest_boxes(rows, support, order):
    table = {f"c{k}": [row[0][k] for row in rows] for k in range(len(rows[0][0]))}
    table = {name: column for name, column in table.items() if set(column) != {None}}
    context = fcakit.IntervalContext(table | {"kind": [r[1] for r in rows]}, {"kind": "nominal"})
    expected = {extent: box for extent, box in boxes_of(rows).items() if len(extent) >= support}
    found = fcakit.mine(context, support, order=order)
    assert sorted(concept.extent for concept in found) == sorted(expected)
    assert fcakit.count(context, support) == len(expected)
    assert list(fcakit.stream(context, support, order=order)) == list(found)
    whole = box_around(rows)[0]
    for concept in found:
        spans = enumerate(expected[concept.extent][0])
        assert concept.box == {f"c{k}": span for k, span in spans if span and span != whole[k]}
        assert selected(rows, concept.intent) == concept.extent
        assert sum(not c.startswith("kind") for c in concept.intent) == len(concept.box)


@pytest.mark.parametrize("size", [0, 1, 63, 64, 65])
def test_a_column_has_an_interval_for_each_pair_of_values(size):
    context = fcakit.IntervalContext({"x": [k / 2 for k in range(size)]})
    assert fcakit.count(context) == len(fcakit.mine(context)) == size * (size + 1) // 2


def test_ranking_follows_the_definition_of_stability():
    values = [(1, 5), (1, 5), (2, 6), (2, 5), (9, 1), (9, 2), (8, 1)]
    rows = [(list(map(float, pair)), "oak") for pair in values]
    best = fcakit.IntervalContext(pd.DataFrame(values, columns=["x", "y"])).top(4, min_support=1)

    def stability(extent):
        own = [rows[int(g)] for g in extent]
        subsets = [s for size in range(1, len(own) + 1) for s in combinations(own, size)]
        return sum(box_around(s) == box_around(own) for s in subsets) / 2 ** len(own)

    everything = sorted((stability(e) for e in boxes_of(rows) if len(e) < len(rows)), reverse=True)
    assert best.values.tolist() == [stability(c.extent) for c in best] == everything[:4]


def test_a_ranking_leaves_single_rows_out_and_tells_stable_boxes_apart(tmp_path):
    assert fcakit.IntervalContext({"x": [1.5, 2.5, 4.5]}).top().supports.min() == 2
    best = fcakit.IntervalContext({"x": [1.5] * 40 + [2.5] * 50 + [4.5] * 60}).top(3)
    fcakit.write_concepts(best, tmp_path / "best.txt")
    assert (tmp_path / "best.txt").read_text().startswith(f" 60  1-{2**-60:.1e}  {{x=4.5}}")


def test_identifiers_name_the_rows_and_dates_are_intervals():
    table = {"id": [11, 12, 13], "day": ["2024-01-05", "2024-02-01", "2024-03-09"], "n": [3, 1, 2]}
    context = fcakit.IntervalContext(table)
    assert (context.objects, context.columns) == (("11", "12", "13"), ("day", "n"))
    assert ("day≥2024-02-01", "n≤2") in [concept.intent for concept in fcakit.mine(context)]
    assert fcakit.IntervalContext(table, {"day": "ignore"}).columns == ("n",)


def test_the_command_ranks(run, tmp_path):
    (tmp_path / "t.csv").write_text("age,height\n30,2.5\n30,2.5\n30,2.5\n90,4\n700,3\n")
    printed = run("mine", tmp_path / "t.csv", "--intervals", "--top", 1, "--format", "jsonl").stdout
    expected = {"support": 3, "stability": 0.875, "intent": ["age=30", "height=2.5"]}
    assert json.loads(printed) == expected


def test_a_hopeless_table_is_known_as_such():
    table = np.random.default_rng(0).random((300, 8))
    small = fcakit.IntervalContext(table[:40, :3])
    estimate = small._job("count", {"min_support": 5}).run.estimate(32)
    assert 0.3 < estimate / fcakit.count(small, 5) < 3
    assert fcakit.IntervalContext(table)._job("count", {}).run.estimate(8) > 1e14
    # Four random points span a box of their own with the chance 1/6, and more come from fewer.
    plane = fcakit.IntervalContext(table[:, :2])._job("count", {}).run
    assert 0.1 < plane.estimate(8) / (comb(300, 4) / 6) < 10

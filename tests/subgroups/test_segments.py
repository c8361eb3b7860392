import io
import json
from itertools import combinations, product
from math import comb, isclose

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import load_diabetes
from tables import tables

import fcakit
from fcakit.cli.main import fcakit as command
from fcakit.subgroups import best
from fcakit.subgroups.chance import Chance

POWERS = {"binomial": 0.5, "wracc": 1, "lift": 0}


def exhaustive(columns, values, max_length, by):
    """The best quality. A column is a list of conditions, each a mask of the rows."""
    qualities = [0.0]
    for length in range(1, max_length + 1):
        for some in combinations(columns, length):
            for masks in product(*some):
                if (rows := np.all(masks, axis=0)).any():
                    difference = values[rows].mean() - values.mean()
                    qualities.append(rows.mean() ** POWERS[by] * difference)
    return max(qualities)


def first_quality(found):
    return found[0].quality if found else 0.0


def planted(size, seed=0):
    """A table in which three groups have a raised chance."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({f"c{k}": random.choice(list("abcde")[: 2 + k], size) for k in range(4)})
    frame["age"], frame["spent"] = random.integers(18, 80, size), random.lognormal(3, 1, size)
    groups = [
        (frame.c0 == "a") & (frame.c2 == "b"),
        frame.age.between(37, 48) & (frame.c1 == "c"),
        (frame.c3 == "e") & (frame.spent >= 50),
    ]
    chances = np.max(
        [np.where(rows, p, 0.1) for rows, p in zip(groups, (0.5, 0.7, 0.9), strict=True)], 0
    )
    return frame, chances, random


@pytest.fixture(params=["bits", "rows"])
def either_kernel(request, monkeypatch):
    monkeypatch.setattr(best.Finder, "_suits_bits", lambda *_: request.param == "bits")


@pytest.mark.usefixtures("either_kernel")
@settings(max_examples=60)
@given(tables(large=[63, 64, 65]), st.integers(1, 5), st.sampled_from(list(POWERS)), st.booleans())
def test_the_first_segment_of_a_context_is_the_best(table, max_length, by, low):
    table = table[:, :8]
    if not table.shape[1]:
        return
    context, values = fcakit.Context(table), table[:, 0] * (-1.0 if low else 1.0)
    found = fcakit.segments(context, "0", 3, max_length, by, low=low, max_p_value=1)
    columns = [[column] for column in table.T[1:]]
    wanted = exhaustive(columns, values, max_length, by) if len(table) else 0
    assert isclose(first_quality(found), wanted, abs_tol=1e-9)
    for segment in found:
        assert segment.extent == context.extent(segment.description)
        assert isclose(segment.value, table[list(map(int, segment.extent)), 0].mean())
        assert len(segment.description) <= max_length
    for segment in found[:1]:
        for shorter in combinations(context.attributes[1:], len(segment.description) - 1):
            assert context.extent(shorter) != segment.extent


@pytest.mark.usefixtures("either_kernel")
@settings(max_examples=40)
@given(st.integers(0, 10**6), st.integers(1, 4), st.sampled_from(list(POWERS)), st.integers(1, 3))
def test_the_first_segment_of_a_table_is_the_best_for_given_thresholds(seed, length, by, jobs):
    random = np.random.default_rng(seed)
    numbers = np.where(random.random((3, 40)) < 0.1, np.nan, random.integers(4, size=(3, 40)))
    kinds, values = random.integers(18, size=40), random.standard_cauchy(40)
    table = {"a": numbers[0], "kind": kinds, "b": numbers[1], "c": numbers[2], "y": values}
    scales = {"a": "interordinal:1,2,3", "b": "interordinal:1,3", "c": "ordinal:1,2"}
    a, b, c = numbers
    columns = [
        [(a >= low) & (a < high) for low, high in combinations(range(5), 2) if high - low < 4],
        [b < 1, b < 3, b >= 1, b >= 3, (b >= 1) & (b < 3)],
        [c >= 1, c >= 2],
        [kinds == kind for kind in range(18)],
    ]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(best, "_STEP", 0)
        options = {"max_p_value": 1, "scales": scales | {"kind": "nominal"}}
        found, alone = (
            fcakit.segments(table, "y", 2, length, by, jobs=n, **options) for n in (jobs, 1)
        )
    assert isclose(first_quality(found), exhaustive(columns, values, length, by), rel_tol=1e-6)
    assert repr(found) == repr(alone)


@pytest.mark.usefixtures("either_kernel")
@pytest.mark.parametrize("by", POWERS)
def test_no_significant_group_is_better(by):
    frame, chances, random = planted(1500)
    frame = frame.iloc[:, :4]
    values = (random.random(1500) < chances) * 1.0
    conditions = [[(frame[c] == v).to_numpy() for v in frame[c].unique()] for c in frame]
    chance, deviations = Chance(values - values.mean(), [2, 3, 4, 5], 3), values - values.mean()
    wanted = max(
        rows.mean() ** POWERS[by] * deviations[rows].mean()
        for length in (1, 2, 3)
        for some in combinations(conditions, length)
        for rows in (np.all(masks, axis=0) for masks in product(*some))
        if chance.p_value(rows.sum(), deviations[rows].sum(), length) <= 0.05
    )
    assert isclose(fcakit.segments(frame.assign(y=values), "y", by=by)[0].quality, wanted)


@given(st.integers(1, 39), st.integers(1, 39), st.data())
def test_a_p_value_is_never_under_the_exact_one(positives, size, data):
    hits = data.draw(st.integers(0, min(size, positives)))
    values = (np.arange(40) < positives) - positives / 40
    ways = sum(comb(positives, k) * comb(40 - positives, size - k) for k in range(hits, size + 1))
    bound = Chance(values, [1], 1).p_value(size, hits - size * positives / 40, 1)
    assert bound >= ways / comb(40, size) * (1 - 1e-9)


@pytest.mark.parametrize("kind", ["rate", "mean", "low mean"])
def test_planted_segments_are_each_found_once(kind):
    frame, chances, random = planted(20_000)
    values = random.random(len(frame)) < chances if kind == "rate" else random.normal(4 * chances)
    low = kind == "low mean"
    found = fcakit.segments(frame.assign(y=-values if low else values), "y", low=low)
    assert {segment.description for segment in found} == {
        ("c0=a", "c2=b"),
        ("c1=c", "37≤age<49"),
        ("c3=e", "spent≥50"),
    }
    assert len(found) == 3 and all(s.low < s.value < s.high and s.p_value < 1e-9 for s in found)
    assert [s.quality for s in found] == sorted((s.quality for s in found), reverse=True)
    earlier = set(found[0].extent) | set(found[1].extent)
    assert found[2].overlap == len(earlier & set(found[2].extent)) / found[2].size


@pytest.mark.parametrize("draw", [lambda r: r.random(600) < 0.03, lambda r: r.pareto(1, 600)])
def test_a_target_that_depends_on_nothing_has_no_segments(draw):
    frame, _, random = planted(600)
    results = [fcakit.segments(frame.assign(y=draw(random)), "y") for _ in range(20)]
    assert sum(map(bool, results)) <= 1
    assert "No segment differs in y by more than chance" in repr(min(results, key=len))


def test_dates_get_round_intervals():
    days = pd.date_range("2019-01-01", periods=2000)
    frame = pd.DataFrame({"day": days.repeat(2), "late": (days.year == 2021).repeat(2)})
    assert [str(s) for s in fcakit.segments(frame, "late")] == ["2021-01-01 ≤ day < 2022-01-01"]


def test_the_target_is_named_in_any_usual_way_and_never_describes():
    frame = pd.DataFrame({"plan": ["a", "b"] * 60, "Left=gone": ["Yes", "No", "Yes", ""] * 30})
    for data, target in product([frame, fcakit.scale(frame)], ["Left=gone", "left=gone = YES"]):
        [segment] = fcakit.segments(data, target)
        assert (segment.description, segment.size, segment.value) == (("plan=a",), 60, 1)
    assert fcakit.segments(frame, "Left=gone=No").baseline == 1 / 3  # of the known answers
    assert fcakit.segments(frame.replace({"Yes": "x", "No": ""}), "Left=gone").baseline == 0.5
    assert [s.description for s in fcakit.segments(frame, "plan=A")] == [("Left=gone=yes",)]
    assert not fcakit.segments(fcakit.scale(frame[["plan"]]), "plan=a", low=True)


@pytest.mark.parametrize(
    ("target", "options", "message"),
    [
        ("c1", {}, "one value of 'c1', as in c1="),
        ("c1=z", {}, r"it has \{"),
        ("agee", {}, "did you mean 'age'"),
        ("age", {"by": "size"}, "by must be one of"),
        ("age", {"max_length": 0}, "max_length"),
        ("age", {"max_p_value": 0}, "max_p_value"),
    ],
)
def test_a_mistake_is_named(target, options, message):
    with pytest.raises(fcakit.InputError, match=message):
        fcakit.segments(planted(50)[0], target, **options)


def test_a_hopeless_search_stops(monkeypatch):
    monkeypatch.setattr(best, "_PATIENCE", 0)
    monkeypatch.setattr(best, "TOO_LONG", 1e-9)
    with pytest.raises(fcakit.TooManyConceptsError, match="--max-length"):
        fcakit.segments(planted(500)[0], "age")
    assert not fcakit.segments(planted(500)[0], "age", force=True)


def test_the_command_writes_what_the_function_finds(tmp_path):
    frame, chances, random = planted(3000)
    frame["left"] = np.where(random.random(3000) < chances, "Yes", "No")
    frame.to_csv(path := tmp_path / "a.csv", index=False)
    found = fcakit.segments(frame, "left=Yes")

    def printed(*more):
        return (
            CliRunner()
            .invoke(command, ["segments", str(path), "--target", "left=Yes", *more])
            .stdout
        )

    assert printed() == f"{found}\n"
    records = [json.loads(line) for line in printed("--format", "jsonl").splitlines()]
    wanted = found.to_frame().assign(description=lambda f: f.description.map(list))
    assert records == wanted.to_dict("records") and len(records) == 3
    assert list(pd.read_csv(io.StringIO(printed("--format", "csv")))["size"]) == list(
        wanted["size"]
    )
    assert "age" not in printed("--columns", "c0,c1,c2")


@pytest.mark.parametrize(
    ("name", "target", "max_length", "quality"),
    [
        ("mushroom", "class=p", 4, 0.193767650),
        ("kr-vs-kp", "class=won", 4, 0.157077703),
        ("splice", "Class=N", 3, 0.059149379),
    ],
)
def test_known_best_qualities(data, name, target, max_length, quality):
    table = fcakit.read_table(data / f"tables/{name}.csv")
    for given_data in table, fcakit.scale(table, {"*": "nominal"}):
        found = fcakit.segments(given_data, target, 1, max_length, "wracc")
        assert isclose(found[0].quality, quality, abs_tol=1e-9)


def test_a_bound_stays_if_the_rows_that_it_shuts_out_differ():
    values, progression = load_diabetes(return_X_y=True, scaled=False)
    table = {"bmi": values[:, 2], "fats": values[:, 8], "progression": progression}
    assert fcakit.segments(table, "progression")[0].description == ("bmi≥25", "fats≥4.8")


def test_a_bound_that_trims_a_handful_of_rows_goes():
    random = np.random.default_rng(0)
    width, weight = random.random((2, 5000))
    weight[:5], width[:5] = -1, 0.9
    price = random.normal((width >= 0.5) & (weight >= 0), 0.05)
    found = fcakit.segments({"width": width, "weight": weight, "price": price}, "price")
    assert found[0].description == ("width≥0.5",)


def test_no_condition_only_shuts_out_an_earlier_segment():
    a, b = np.random.default_rng(0).random((2, 4000)) < [[0.4], [0.1]]
    context = fcakit.Context(np.c_[a, ~a, b, a | b], attributes=["a", "not a", "b", "y"])
    assert [s.description for s in fcakit.segments(context, "y")] == [("a",), ("b",)]

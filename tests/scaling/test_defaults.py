import datetime
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from pyarrow import parquet

import fcakit
from fcakit import Scaling
from fcakit.tables.table import jobs_for, table_of_arrow, threads


def kinds(table, scales=None):
    return [scale.kind for scale in Scaling.fit(table, scales).scales.values()]


def rising(table, scales=None):
    """The attributes, without those that look down."""
    return [m for m in fcakit.scale(table, scales).attributes if "<" not in m]


def people(size):
    return {
        "name": [f"Person {k}" for k in range(size)],
        "contact": [f"p{k}@example.org" for k in range(size)],
        "case id": [f"C-{7 * k}" for k in range(size)],
        "ill": ["yes", "no"] * (size // 2),
    }


@pytest.mark.parametrize("size", [6, 40])
@pytest.mark.parametrize("heading", ["name", "patient"])
@pytest.mark.parametrize("more", [{}, {"*": "ignore", "ill": "auto"}])
def test_ignored_names_leave_the_objects_numbered(size, heading, more):
    table = {heading if name == "name" else name: cells for name, cells in people(size).items()}
    context = fcakit.scale(table, {heading: "ignore", **more})
    assert context.objects == tuple(map(str, range(size)))
    assert context.attributes == ("ill",)


def test_another_scale_for_the_names_promotes_no_address():
    assert fcakit.scale(people(40), {"name": "nominal"}).objects[0] == "0"
    assert fcakit.scale(people(40), {"contact": "ignore"}).objects[0] == "Person 0"
    assert fcakit.scale(people(6), {"contact": "names"}).attributes == ("ill",)


@pytest.mark.parametrize("size", [6, 40])
def test_a_saved_scaling_holds_only_what_its_attributes_show(size):
    table = people(size) | {
        "dose": ["about 77", "NA", *(f"{k}.125" for k in range(size - 2))],
        "ward": ["north", "North", "secret"] + ["north"] * (size - 3),
    }
    scaling = Scaling.fit(table, {"ward": "dichotomic:north", "dose": "ordinal:2"})
    saved = json.dumps(scaling.to_dict())
    assert not [word for word in ("Person", "@", "C-", "about", ".125", "secret") if word in saved]


def test_lists_of_addresses_and_amounts_for_phones_stay():
    table = {
        "n": [0, 1] * 2,
        "to": ["a@x.org;b@x.org", "b@x.org", "b@x.org;a@x.org", "a@x.org;b@x.org;a@x.org"],
    }
    table |= {"phone": [1.5, 20.25, 3.0, 8.5]}
    assert kinds(table, {"n": "names"}) == ["names", "items", "interordinal"]


def test_control_characters_are_spelled_out():
    table = {"a\x1b": ["x\u202e", "y\x07"] * 3, "b\x1b": [f"{k}@a.b" for k in range(6)]}
    scaling = Scaling.fit(people(6) | table)
    context = scaling.apply(people(6) | table)
    texts = [str(scaling), scaling.left_out, repr(scaling.scales), str(context)]
    texts += [str(context.transpose()), *context.conditions(context.attributes)]
    assert not set("\x1b\x07\u202e") & set("".join(texts))


@pytest.mark.parametrize(
    ("heading", "numbers", "kind"),
    [
        ("visit", [k + k // 4 for k in range(1, 21)], "names"),
        ("visit", [37 * k % 101 for k in range(80)], "names"),
        ("Transaction", [40, 7, 900, 15], "names"),
        ("CLIENTNUM", [813336382, 751706749, 801730917, 819486516], "names"),
        ("year", [1950 + k + k // 4 for k in range(20)], "interordinal"),
        ("cars", [k**3 for k in range(20)], "interordinal"),
        ("dose", list(range(0, 100, 5)), "interordinal"),
        ("income", [813336382, 751706749, 801730917, 819486516], "interordinal"),
    ],
)
def test_serial_numbers(heading, numbers, kind):
    assert kinds({heading: numbers, "plan": ["a", "b"] * (len(numbers) // 2)})[0] == kind


def test_long_numbers_identify_in_any_column():
    table = {"plan": ["a", "b"] * 10, "card": [700_000_000 + k**5 for k in range(20)]}
    assert kinds(table) == ["nominal", "names"]
    assert kinds({"name": people(20)["name"], **table}) == ["names", "nominal", "ignore"]


@pytest.mark.parametrize("heading", ["Pie - {}", "Pie: {}", "Which pie? [{}]", "{}"])
def test_ticked_boxes(heading):
    apple, none = heading.format("Apple"), heading.format("None")
    table = {apple: ["Apple", "", "Apple"], none: [None, "None", None]}
    for booleans in None, "dichotomic":
        scaling = Scaling.from_dict(Scaling.fit(table, booleans=booleans).to_dict())
        assert scaling.apply(table) == fcakit.Context([[1, 0], [0, 1], [1, 0]], None, [apple, none])
    assert [origin.values for origin in scaling._labels.origins] == [("Apple",), ("None",)]


def test_none_beside_empty_cells_is_an_answer():
    context = fcakit.scale({"Q1_4": ["None", "", "None"], "part_0": [0, 0, 0]})
    assert [context.extent(m) for m in context.attributes] == [("0", "2"), ()]


@pytest.mark.parametrize(
    "levels",
    [
        "Strongly disagree,Disagree,Neither agree nor disagree,Agree,Strongly agree",
        "Very dissatisfied,Somewhat dissatisfied,Somewhat satisfied,Very satisfied",
        "Not at all important,Not very important,Slightly important,Extremely important",
        "unlikely,neutral,likely",
        "Disagree strongly,Disagree,Neither,Agree somewhat",
        "Agree,Strongly Agree",
        "Never,Rarely,Sometimes,Often,Always",
        "Poor,Fair,Good,Very good,Excellent",
        "1 - Not at all,2,3,4,5 - Very much",
    ],
)
def test_graded_words_are_ordered(levels):
    levels = levels.split(",")
    table = {"q": sorted(levels) * 3 + ["N/A", "-", ""]}
    assert (
        rising(table) == rising(table, {"q": "ordinal"}) == [f"q≥{level}" for level in levels[1:]]
    )


@pytest.mark.parametrize("values", ["agree,disagree", "good,evil,neutral", "very red,red,blue"])
def test_other_words_are_not(values):
    assert kinds({"q": values.split(",") * 3}) == ["nominal"]


def test_no_answer_stands_beside_the_order():
    table = {"q": ["Disagree", "Neutral", "Agree", "Don't know", "agree"] * 2}
    context = Scaling.from_dict(Scaling.fit(table).to_dict()).apply(table)
    said = [context.conditions(context.intent(g)) for g in range(5)]
    assert said == [(f"q = {answer}",) for answer in [*table["q"][:4], "Agree"]]


def test_answers_from_1_to_5_are_ordered_under_any_heading():
    table = {"the class": [1, 2, 3, 5] * 5, "sex": [1, 2] * 10, "q2": [3, 4] * 10}
    assert kinds(table) == ["interordinal", "nominal", "interordinal"]
    assert kinds({"deck": [1, 2, 3] * 5}) == ["nominal"]


def test_like_columns_get_like_scales():
    counts = {"tea": [0, 2, 1, 0, 3, 0], "jam": [1, 0, 0, 0, 4, 1], "bun": [0, 1, 1, 0, 0, 1]}
    assert kinds(counts) == ["interordinal"] * 3
    assert kinds(counts | {"day": ["a", "b"] * 3})[2] == "boolean"
    grades = {"a": list(range(12)) * 2, "b": [2, 7, 9] * 8, "c": [0, 3, 8] * 8, "d": [0, 1] * 12}
    assert kinds(grades) == ["interordinal"] * 3 + ["boolean"]
    assert "like others" in Scaling.fit(grades).reasons["b"]


def test_common_quartiles_are_not_rounded():
    months = [6] * 10 + [10] * 3 + [12] * 25 + [18] * 20 + [20] + [24] * 25 + [36] * 16
    assert rising({"months": months}) == ["months≥12", "months≥18", "months≥24"]


@pytest.mark.parametrize("sizes", [[10, 6, 4], [2, 3, 15]])
def test_ties_lose_no_bin(sizes):
    table = {"x": np.repeat([0, 1, 2], sizes)}
    assert fcakit.scale(table, {"x": "bins:3"}).to_numpy().sum(axis=0).tolist() == sizes
    with pytest.warns(UserWarning, match="only 3 values, too few for 4 bins"):
        fcakit.scale(table, {"x": "bins:4"})


@pytest.mark.parametrize(
    "baskets",
    [
        [["tea", "jam"], ["jam", "bun"], ["bun", "tea"]],
        [["tea"], ["jam", "tea"], []],
        [[1, 2, 3], [2, 3], [3]],
        [{"tea"}, {"jam"}],
        pd.DataFrame([["tea", "jam"], ["jam", None], ["bun", "tea"]]),
    ],
)
def test_transactions_are_no_table(baskets):
    assert fcakit.scale(baskets) == fcakit.Context.from_baskets(baskets)


def test_rows_whose_values_keep_their_columns_are_a_table():
    assert fcakit.scale([["red", "big"], ["red", "small"], ["blue", "big"]] * 2).shape == (6, 4)
    assert fcakit.scale([["x", "o", "b"], ["o", "b", "x"]] * 2).intent(0)[1] == "1=o"


WAITS = [datetime.timedelta(minutes=m) for m in (-5, 31, 95, 1700, 4400)] + [None]


@pytest.mark.parametrize("make", [dict, pd.DataFrame, pl.DataFrame, pa.table, pa.record_batch])
def test_durations_are_quantities(make, tmp_path):
    table = make({"wait": WAITS, "n": ["a", "b"] * 3})
    context = fcakit.scale(table)
    assert rising(table)[:3] == ["wait≥0 s", "wait≥1 h", "wait≥1 day"]
    assert context.extent("wait≥1 h") == ("2", "3", "4")
    pd.DataFrame({"wait": WAITS, "n": ["a", "b"] * 3}).to_csv(tmp_path / "t.csv", index=False)
    assert fcakit.read(tmp_path / "t.csv", "table") == context
    scaling = Scaling.fit(table, {"wait": fcakit.Ordinal(["2 days", WAITS[2]]), "n": "ignore"})
    new = Scaling.from_dict(scaling.to_dict()).apply({"wait": ["1:34:59", "1:35:00", "48:00:00"]})
    assert new.to_numpy().tolist() == [[0, 0], [1, 0], [1, 1]]
    with pytest.raises(fcakit.InputError, match="needs a unit"):
        fcakit.scale(table, {"wait": "ordinal:60"})


@pytest.mark.parametrize("frequency", ["Y", "Q", "Q-MAR", "M", "W", "W-WED", "D", "h", "min"])
def test_periods(frequency):
    periods = pd.period_range("1968-11-06", periods=70, freq=frequency)
    frame = pd.DataFrame({"kind": ["a", "b"] * 35, "when": periods.insert(0, pd.NaT)[:70]})
    table = table_of_arrow(pa.table(frame))
    assert table["when"] == ["", *(str(period).partition("/")[0] for period in periods[:69])]
    assert fcakit.scale(table) == fcakit.scale(frame)
    assert kinds(frame) == ["nominal", "interordinal"]


def test_periods_need_no_pandas(tmp_path):
    months = pd.DataFrame({"m": pd.period_range("2020-01", periods=2, freq="M")})
    months.to_parquet(tmp_path / "m.parquet")
    program = (
        "import sys; sys.modules['pandas'] = None; from pyarrow.parquet import ParquetFile;"
        "from fcakit.tables.table import table_of;"
        "print(table_of(ParquetFile(sys.argv[1]).read())['m'])"
    )
    printed = subprocess.check_output([sys.executable, "-c", program, tmp_path / "m.parquet"])
    assert printed.strip() == b"['2020-01', '2020-02']"


def test_several_levels_of_labels(tmp_path):
    index = pd.MultiIndex.from_product([["north", "south"], [2020, 2021]], names=["site", None])
    headings = pd.MultiIndex.from_tuples([("soil", "wet"), ("soil", "acid")])
    frame = pd.DataFrame([[True, False], [False, True]] * 2, index, headings)
    frame.to_parquet(tmp_path / "t.parquet")
    context = fcakit.scale(parquet.read_table(tmp_path / "t.parquet"))
    assert context == fcakit.scale(frame) == fcakit.Context(frame)
    assert context.intent("south 2021") == ("soil acid",)


def test_polars_objects():
    frame = pl.DataFrame({"x": pl.Series(["a", 1, "a", None], dtype=pl.Object)})
    assert fcakit.scale(frame) == fcakit.scale({"x": ["a", 1, "a", None]})


@pytest.mark.parametrize("spell", [str, lambda moment: moment])
@pytest.mark.parametrize("spec", ["auto", "ordinal", "nominal", "bins:3"])
def test_the_first_and_the_last_moment(spell, spec):
    moments = [datetime.datetime.min, datetime.datetime(2020, 1, 1), datetime.datetime.max]
    context = fcakit.scale({"end": list(map(spell, moments)) * 2}, {"end": spec})
    assert len({context.intent(g) for g in range(6)}) == 3


def test_threads_are_limited_within_a_block():
    with threads(3):
        assert (jobs_for(10), jobs_for(10**6)) == (1, 3)


def test_names_do_not_follow_a_later_edit_of_the_table():
    table = {"id": np.array([7.0, 8.0, 9.0]), "a": [1, 0, 1]}
    context = fcakit.scale(table)
    table["id"][0] = 5
    assert context.objects == ("7", "8", "9")


@pytest.mark.parametrize(
    ("rows", "kind"),
    [
        ([55, 94, 60, 34, 13, 5, 2], "interordinal"),  # calls to a help desk
        ([80, 30, 10, 4, 1], "interordinal"),
        ([1, 105, 140, 49, 2, 3], "nominal"),  # codes for kinds of school
        ([0, 94, 60, 34, 13, 5, 2], "nominal"),
    ],
)
def test_counts_may_rise_before_they_thin_out(rows, kind):
    column = [value for value, count in enumerate(rows) for _ in range(count)]
    assert fcakit.Scaling.fit({"x": column}).scales["x"].kind == kind


def test_no_quartile_cuts_off_only_a_stray_row():
    cover = [-100] + [0] * 799 + list(range(200, 400))
    assert fcakit.scale({"cover": cover}).attributes == ("cover<200", "cover≥200")

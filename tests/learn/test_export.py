import csv
import io
import sqlite3
from contextlib import closing
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.pipeline import make_pipeline

import fcakit
from fcakit import HypothesisClassifier, TableScaler
from fcakit.core.sets import Sets
from fcakit.learn.exports.api import export
from fcakit.learn.weighted.ensemble import Ensemble

duckdb = pytest.importorskip("duckdb")

TABLE = 'my "rows"; --'
NAME = '"my ""rows""; --"'


def in_sqlite(sql, frame):
    with closing(sqlite3.connect(":memory:")) as database:
        frame.to_sql(TABLE, database, index=False)
        return pd.read_sql(sql, database)


def in_duckdb(sql, frame, source):
    with duckdb.connect(config={"threads": 1}) as database:
        database.register("frame", frame)
        database.execute(f"CREATE TABLE {NAME} AS SELECT * FROM {source}")
        return database.execute(sql).df()


def answers(sql, frame, folder, forms=slice(5)):
    """The query's rows in both databases, with typed columns and as imported from CSV."""
    path = folder / "rows.csv"
    frame.to_csv(path, index=False)
    texts = pd.read_csv(path, dtype=str, keep_default_na=False)
    sources = "frame", f"read_csv('{path}')", f"read_csv('{path}', all_varchar=true)"
    runs = [partial(in_sqlite, sql, rows) for rows in (frame, texts)]
    runs += [partial(in_duckdb, sql, frame, source) for source in sources]
    return [run() for run in runs[forms]]


def check(model, frame, folder, forms=slice(5)):
    expected = fcakit.decide(model, frame)
    for found in answers(export(model, table=TABLE), frame, folder, forms):
        assert list(found) == [*frame, "decision", "confidence"]
        assert [None if pd.isna(x) else x for x in found.decision] == [d.label for d in expected]
        assert np.allclose(found.confidence, [d.confidence for d in expected])


def with_random_hypotheses(frame, count, classes=("no", "y'es"), scales=None, **options):
    """A model that uses every attribute alone, and `count` pairs of them."""
    random = np.random.default_rng(0)
    model = make_pipeline(TableScaler(scales), HypothesisClassifier(**options))
    learned = model.fit(frame, np.resize(classes, len(frame)))[-1]._learned
    width = learned.attributes.size
    lists = [*np.arange(width)[:, None], *random.integers(width, size=(count, 2))]
    own, weights = random.integers(len(classes), size=len(lists)), random.random(len(lists)) / 9
    ensemble = Ensemble(Sets.from_lists(lists, width), own, weights, random.random(len(classes)))
    model[-1]._learned = replace(learned, ensemble=ensemble)
    return model


def table(**columns):
    random = np.random.default_rng(0)
    cells = {n: [v[k] for k in random.integers(len(v), size=120)] for n, v in columns.items()}
    return pd.DataFrame(cells)


@pytest.fixture(scope="module")
def hostile():
    frame = table(
        label=["it's", 'say "hi"', "'); DROP TABLE t; --", "a\nb", "100%", "back\\slash", None],
        Senior=[0, 1],
        partner=["Yes", "No", "yes", None],
        member=[True, False],
        gene=["Aa", "aa", "AA"],
        town=["Zürich", "ZÜRICH", "Кызыл", " Lyon ", "lyon"],
        place=[0.1, 0.2, 0.1 + 0.2, 0.3, -1.5, 1e-7, 3e12, np.inf, None],
        charges=["10.5", "20", "300", "7", " ", "NA"],
        tags=["lake; wood", "wood", "wood;hill", "hill; lake", "", "lakeside; wood"],
        day=[*pd.date_range("2024-01-01", periods=40, freq="31h"), None],
    )
    return frame.rename(columns={"town": 'the "town"; /*'})


def test_hostile_names_values_nulls_and_dates(hostile, tmp_path):
    check(with_random_hypotheses(hostile, 40), hostile, tmp_path)


def test_over_a_thousand_hypotheses_in_a_class(tmp_path):
    frame = table(km=range(50), hue=["red", "tan", "blue"])
    check(with_random_hypotheses(frame, 2000), frame[:20], tmp_path, slice(0, 3, 2))


def test_a_threshold_many_classes_and_scales_of_the_user(tmp_path):
    frame = table(
        grade=["low", "mid", "high", None], hue=["red", "tan", "#N/A", None], km=range(30)
    )
    scales = {"grade": "interordinal:low,mid,high", "hue": "dichotomic:red", "km": "bins:5,20"}
    model = with_random_hypotheses(frame, 30, (1, 2, 3), scales)
    model[-1].threshold = np.median(model.predict_proba(frame).max(axis=1)) + 1e-9
    check(model, frame, tmp_path)


def test_a_tie_goes_to_the_first_class(tmp_path):
    frame = pd.DataFrame({"hue": ["red", "red", "tan", "tan"] * 9})
    model = HypothesisClassifier().fit(frame, ["b", "a"] * 18)
    assert model.predict_proba(frame)[0].tolist() == [0.5, 0.5]
    check(model, frame, tmp_path)


def test_a_cross_table_with_absences(tmp_path):
    frame = table(a=[True, False], b=[0, 1], c=[0, 1])
    model = HypothesisClassifier().fit(frame, np.where(frame.a & (frame.b == 0), "x", "y"))
    assert "NOT" in export(model, table="t")
    check(model, frame, tmp_path)


def test_the_users_own_values_are_compared():
    frame = table(Senior=[0, 1], plan=["Basic", "Gold"])
    model = make_pipeline(TableScaler(), HypothesisClassifier())
    sql = export(model.fit(frame, (frame.Senior == 0) & (frame.plan == "Gold")), table="t")
    assert '"Senior" = 0 AND "plan" = \'Gold\'' in sql


@pytest.mark.parametrize(
    "cells", [["$1,200.50", "$15", "$980", "$12,000"], ["1.200,5", "0,125", "980", "12.000"]]
)
def test_numbers_as_people_write_them(cells, tmp_path):
    frame = table(price=cells, hue=["red", "tan"])
    with pytest.warns(UserWarning, match="'price' as plain numbers"):
        check(with_random_hypotheses(frame, 0), frame, tmp_path)


def test_a_cell_that_sql_would_misread_gets_no_decision(tmp_path):
    frame = table(km=range(30), day=[f"2024-01-{day}" for day in range(10, 30)])
    sql = export(with_random_hypotheses(frame, 0), table=TABLE)
    days = ["2024-01-15", "15/01/2024", "2024-01-15T10:00:00+10:00", "unknown"]
    new = pd.DataFrame({"km": ["12 km", "12", "12", "far"], "day": days})
    for found in answers(sql, new, tmp_path):
        assert found.decision.isna().tolist() == [True, True, True, False]


def test_a_released_model_keeps_its_answer_where_nothing_matches(tmp_path):
    frame = table(km=range(30), hue=["red", "tan"])
    model = with_random_hypotheses(frame, 0)
    learned = model[-1]._learned
    old, two = learned.ensemble, np.arange(2)
    ensemble = Ensemble(old.generators.take(two), old.classes[two], old.weights[two], 0 * old.base)
    model[-1]._learned = replace(learned, ensemble=ensemble, fallback=np.array([0.1, 0.9]))
    assert "default" in {decision.outcome for decision in fcakit.decide(model, frame)}
    check(model, frame, tmp_path)


def test_the_scorecard_as_csv_holds_no_formula(tmp_path):
    frame = table(**{"=cmd": ["a1", "b1"], "km": range(9)})
    model = make_pipeline(TableScaler(), HypothesisClassifier())
    model.fit(frame, np.where(frame["=cmd"] == "a1", "+yes", "no"))
    text = export(model, tmp_path / "card.csv")
    rows = list(csv.DictReader(io.StringIO(text)))
    assert (tmp_path / "card.csv").read_text("utf-8-sig") == text
    assert [float(row["points"]) for row in rows] == [s.points for s in fcakit.scorecard(model)]
    assert {row["class"] for row in rows} == {"'+yes", "no"}
    assert not any(row["conditions"].startswith("=") for row in rows)


def test_what_cannot_be_exported(tmp_path):
    frame = table(wait=[f"{k} min {k} s" for k in range(1, 30)])
    texts = make_pipeline(fcakit.TextScaler(), HypothesisClassifier())
    for model, options, message in [
        (with_random_hypotheses(frame, 0), {"table": "t"}, "as numbers"),
        (with_random_hypotheses(frame, 0), {"to": "sql"}, "name the table"),
        (with_random_hypotheses(frame, 0), {"to": "xml"}, "'csv' or 'sql'"),
        (HypothesisClassifier("strict").fit(np.eye(2), [0, 1]), {"table": "t"}, "strict"),
        (texts.fit(["ship", "horse"] * 3, [0, 1] * 3), {"table": "t"}, "to csv"),
    ]:
        with pytest.raises(fcakit.InputError, match=message):
            export(model, tmp_path / "out", **options)
    assert not list(tmp_path.iterdir())

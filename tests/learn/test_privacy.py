"""What a model, an explanation or a report gives away of the precedents."""

import gzip
import json
import pickle
import re

import numpy as np
import pandas as pd
import pytest
from sklearn.pipeline import make_pipeline

import fcakit
from fcakit import HypothesisClassifier, TableScaler, TextScaler


def patients(count):
    """Whatever starts with "secret" identifies somebody."""
    random = np.random.default_rng(0)
    ill = np.arange(count) % 2
    frame = pd.DataFrame(
        {
            "name": [f"secret{k}" for k in range(count)],
            "mail": [f"secret{k}@example.org" for k in range(count)],
            "street": [f"secret street {k % 2} {k // 6}" for k in range(count)]
            if count > 50
            else "",
            "job": ["secret agent", *random.choice(["cook", "clerk"], count - 1)],
            "fever": 37 + ill + random.normal(0, 0.4, count).round(1),
        }
    )
    return frame, np.where(ill, "positive", "negative")


def saved(model, path):
    fcakit.save_model(model, path)
    return gzip.decompress(path.read_bytes()).decode()


def shown(model, new):
    [why] = fcakit.explain(model, new)
    assert why.supporting
    return why.to_text(None) + json.dumps(why.to_dict()) + fcakit.report(model, new).html


@pytest.mark.parametrize("count", [16, 300])
@pytest.mark.parametrize("scalers", [[], [TableScaler()]])
def test_a_model_of_a_table_holds_no_row_and_no_identifier(scalers, count, tmp_path):
    frame, labels = patients(count)
    new = frame[:1].assign(name="new", mail="", street="", job="cook", fever=39)
    model = make_pipeline(*scalers, HypothesisClassifier()).fit(frame, labels)
    text = saved(model, tmp_path / "m")
    assert "secret" not in text
    assert not {"rows", "objects", "labels"} & set(json.loads(text)["classifier"])
    assert scalers or b"secret" not in pickle.dumps(model)
    loaded = fcakit.load_model(tmp_path / "m")
    assert np.array_equal(loaded.predict_proba(frame), model.predict_proba(frame))
    for each in model, loaded:
        assert "secret" not in shown(each, new) + str(fcakit.scorecard(each))


def test_intents_and_names_are_looked_up_but_not_shown():
    context = fcakit.Context([[1, 1, 0], [0, 0, 1]] * 9, map("secret{}".format, range(18)), "abc")
    model = HypothesisClassifier().fit(context, [0, 1] * 9)
    for h in model.hypotheses_:
        assert len(h.precedents) == h.precedent_count == 9
        assert set(h.to_dict()["intent"]) == {m for g in h.generators for m in g}
    assert b"secret" not in pickle.dumps(model)
    assert pickle.loads(pickle.dumps(model)).hypotheses_ == model.hypotheses_
    assert b"secret" in pickle.dumps(model.set_params(keep_precedents=True))
    assert "secret" in str(model.hypotheses_[0])


def test_a_model_of_texts_names_files_alone_and_holds_no_word_list(tmp_path):
    random = np.random.default_rng(0)
    words = np.array([a + b + c for a in "bdfgklmnprst" for b in "aeiou" for c in "bdgklmn"])
    for k in range(12):
        (folder := tmp_path / "texts" / "ab"[k % 2]).mkdir(parents=True, exist_ok=True)
        own = random.choice(words[k % 2 :: 2], 90)
        (folder / f"file{k}.txt").write_text(f"{' '.join(own)} {'zyx'[k % 3]}{k}secret{'q' * k}")
    corpus = fcakit.read_texts(tmp_path / "texts")
    model = make_pipeline(TextScaler(), HypothesisClassifier())
    text = saved(model.fit(corpus.by_name(), corpus.labels), tmp_path / "m")
    assert "secret" not in text
    cited = json.loads(text)["classifier"]["citations"]
    assert set(cited["files"]) == set(corpus.names)
    assert np.bincount([g for some in cited["precedents"] for g in some]).max() <= 20
    assert re.search(r"a/file\d+\.txt", shown(fcakit.load_model(tmp_path / "m"), corpus.texts[:1]))
    for named in dict(corpus.by_name()), pd.Series(corpus.by_name()):
        assert ".txt" not in saved(model.fit(named, corpus.labels), tmp_path / "m")


@pytest.mark.parametrize("options", [{"rule": "strict"}, {"keep_precedents": True}, {}])
def test_no_output_has_raw_control_characters(options, tmp_path):
    bad = "\x1b[2J\u202e\n"
    table = {"name": [f"{bad}{k}" for k in range(20)], f"c{bad}c": [f"x{bad}x", "y"] * 10}
    model = HypothesisClassifier(**options).fit(table, [f"k{bad}k", "l"] * 10)
    found = model.explain(table)
    fcakit.classify(model, table).write(tmp_path / "lines.txt")
    texts = [*map(repr, found), found[0].to_text(None), repr(found[0].supporting)]
    texts += [*map(str, found[0].supporting), repr(fcakit.classify(model, table))]
    texts += [fcakit.report(model, table).html, fcakit.review(model).html]
    texts += [(tmp_path / "lines.txt").read_text("utf-8")]
    texts += [] if "rule" in options else [repr(fcakit.scorecard(model))]
    assert not [text for text in texts if re.search("[\x1b\u202e]", text)]


@pytest.mark.parametrize("scalers", [[], [TableScaler()]])
def test_a_model_holds_only_the_thresholds_that_it_shows(scalers, tmp_path):
    salaries = [51234 + 1111 * k for k in range(12)]
    staff = {"salary": salaries, "born": [f"19{60 + 5 * k % 12}-03-17" for k in range(12)]}
    model = make_pipeline(*scalers, HypothesisClassifier()).fit(staff, [0] * 6 + [1] * 6)
    text, card = saved(model, tmp_path / "m"), str(fcakit.scorecard(model))
    held = {cell for cell in map(str, salaries + staff["born"]) if f'"{cell}"' in text}
    assert held and all(cell in card for cell in held)
    loaded = fcakit.load_model(tmp_path / "m")
    assert np.array_equal(loaded.predict_proba(staff), model.predict_proba(staff))


def test_a_report_holds_only_the_rates_that_it_shows_and_leaves_no_text_in_the_model():
    texts = ["the ship sails", "the horse runs", "the the the the the the owl"] * 4
    model = make_pipeline(TextScaler(), HypothesisClassifier()).fit(texts, list("abc") * 4)
    html = fcakit.report(model, ["the secret ship sails, horse"]).html
    data = json.loads(re.search(r'type="application/json">(.*?)</script>', html)[1])
    assert set(data["means"]) == {"0", "1"}
    assert b"secret" not in pickle.dumps(model)


@pytest.mark.parametrize("scalers", [[], [TableScaler()]])
def test_a_saved_model_needs_no_column_that_plays_no_part(scalers, tmp_path):
    random = np.random.default_rng(0)
    table = {
        "plan": ["basic", "gold"] * 100,
        "town": random.choice(["Leeds", "Ghent"], 200).tolist(),
        "pets": random.choice(["yes", "no"], 200).tolist(),
    }
    model = make_pipeline(*scalers, HypothesisClassifier()).fit(table, [0, 1] * 100)
    assert "Leeds" not in saved(model, tmp_path / "m")
    loaded = fcakit.load_model(tmp_path / "m")
    assert np.array_equal(loaded.predict_proba(table), model.predict_proba(table))
    assert loaded.predict({"plan": ["gold", "basic"]}).tolist() == [1, 0]

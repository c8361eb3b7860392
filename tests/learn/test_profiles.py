"""Texts that belong to none of a model's classes."""

import json
import pickle

import numpy as np
import pytest
from scipy.special import softmax
from sklearn.pipeline import make_pipeline

import fcakit

WORDS = np.array([a + b for a in "bcdfghjklm" for b in ("a", "e", "i", "o", "u", "ay", "oo")])
HABITS = np.random.default_rng(1).normal(0, 0.5, (9, len(WORDS))) - np.log1p(np.arange(len(WORDS)))


def written(authors, length=2000, seed=0):
    random = np.random.default_rng(seed)
    return [" ".join(random.choice(WORDS, length, p=softmax(HABITS[a]))) for a in authors]


def fitted(texts, labels, groups=None, **options):
    model = make_pipeline(fcakit.TextScaler(), fcakit.HypothesisClassifier(**options))
    return model.fit(texts, labels, hypothesisclassifier__groups=groups)


def outcomes(model, texts):
    return {decision.outcome for decision in fcakit.decide(model, texts)}


@pytest.fixture(scope="module")
def model():
    return fitted(written([0, 1, 2] * 5), list("abc") * 5)


@pytest.mark.parametrize("length", [1000, 2000, 8000])
def test_a_stranger_is_atypical_and_a_known_author_is_not(model, length):
    own = fcakit.explain(model, written([0, 1, 2] * 5, length, seed=2))
    assert np.mean([why.decision.outcome == "decided" for why in own]) > 0.9
    assert np.mean([why.distance for why in own]) == pytest.approx(1, abs=0.15)
    strangers = written(range(3, 9), length, seed=2)
    assert outcomes(model, strangers) == {"atypical"}
    assert [d.label for d in fcakit.decide(model, strangers)] == model.predict(strangers).tolist()


def test_no_output_prints_a_percentage_for_a_stranger(model, tmp_path):
    texts = dict(zip(["own", "other", "short"], [*written([0, 5], seed=2), "ba be"], strict=True))
    own, other, short = fcakit.explain(model, texts)
    assert own.distance < 1.3 < other.distance and short.distance is None
    heading, distance, *_ = other.to_text().splitlines()
    assert "(atypical)" in heading and "%" not in heading and "Furthest: " in distance
    for explain in False, True:
        decisions = fcakit.classify(model, texts, explain=explain)
        decisions.write(tmp_path / "d.json")
        records = json.loads((tmp_path / "d.json").read_text())["decisions"]
        assert [r["distance"] for r in records] == pytest.approx(
            [own.distance, other.distance, None]
        )
    fcakit.classify(model, texts).write(tmp_path / "d.txt")
    lines = (tmp_path / "d.txt").read_text().splitlines()
    assert ["%" in line for line in lines] == [True, False, True] and "none of" in lines[1]
    assert fcakit.report(model, texts).html.count(">atypical") == 1


@pytest.mark.parametrize("keep", [False, True])
def test_a_saved_model_measures_alike(keep, tmp_path):
    model = fitted(written([0, 1] * 4), [0, 1] * 4, keep_precedents=keep, max_hypotheses=4)
    new = written([0, 5], seed=2)
    fcakit.save_model(model, tmp_path / "m")
    loaded = fcakit.load_model(tmp_path / "m").set_params(
        hypothesisclassifier__keep_precedents=False
    )
    fcakit.save_model(loaded, tmp_path / "m")
    expected = [why.distance for why in fcakit.explain(model, new)]
    for copy in fcakit.load_model(tmp_path / "m"), pickle.loads(pickle.dumps(model)):
        assert [why.distance for why in fcakit.explain(copy, new)] == pytest.approx(expected)


def test_samples_of_one_work_do_not_make_a_new_work_atypical():
    # Each work has habits of its own, and an author's are no closer than any others.
    works = np.repeat(np.arange(6), 8)
    texts, new = written(works), written([6, 7, 8])
    assert outcomes(fitted(texts, works % 2), new) == {"atypical"}
    assert "atypical" not in outcomes(fitted(texts, works % 2, works), new)


@pytest.mark.parametrize(("each", "length"), [(1, 2000), (20, 100)])
def test_single_or_short_precedents_give_no_distance(each, length):
    model = fitted(written([0, 1] * each, length), [0, 1] * each)
    assert fcakit.explain(model, written([5]))[0].distance is None


def test_copies_of_one_text_are_typical():
    texts = written([0, 1]) * 3
    assert outcomes(fitted(texts, [0, 1] * 3), texts) == {"decided"}


def test_no_texts_and_an_empty_one(model):
    assert len(fcakit.classify(model, [])) == 0
    [why] = fcakit.explain(model, [""])
    assert (why.decision.outcome, why.distance) == ("default", None)

import json

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import fcakit
from fcakit import Evaluation, evaluate
from fcakit.learn.classifier import HypothesisClassifier
from fcakit.learn.evaluation.folds import splits_of
from fcakit.learn.explain.outcomes import Decision
from fcakit.learn.scalers.table import TableScaler
from fcakit.learn.scalers.text import TextScaler

RANDOM = np.random.default_rng(0)
X = RANDOM.random((60, 6)) < 0.5
Y = np.array(list("abc"))[(X[:, 0] * 1 + X[:, 1] + (RANDOM.random(60) < 0.2)) % 3]


def test_the_figures_are_those_of_scikit_learn():
    folds = StratifiedKFold(4, shuffle=True, random_state=7)
    expected = cross_val_predict(HypothesisClassifier(), X, Y, cv=folds)
    result = evaluate(HypothesisClassifier(), X, Y, folds=4, seed=7)
    assert [decision.label for decision in result.decisions] == expected.tolist()
    assert result.accuracy == metrics.accuracy_score(Y, expected) < 1
    assert np.array_equal(result.confusion[:, :-1], metrics.confusion_matrix(Y, expected))
    precision, recall, *_ = metrics.precision_recall_fscore_support(Y, expected)
    assert list(result.precision.values()) == precision.tolist()
    assert list(result.recall.values()) == recall.tolist()
    assert result.baseline == np.mean(cross_val_predict(DummyClassifier(), X, Y, cv=folds) == Y)


def test_refusals():
    outcomes = [
        ("a", "negative"),
        (None, "undetermined"),
        ("a", "negative"),
        (None, "contradictory"),
    ]
    result = Evaluation(list("aabb"), [Decision(*pair, 1.0) for pair in outcomes], list("bbbb"))
    assert (result.accuracy, result.answered_accuracy, result.baseline) == (0.25, 0.5, 0.5)
    assert result.refusals == {"contradictory": 1, "undetermined": 1}
    assert result.confusion.tolist() == [[1, 0, 1], [1, 0, 1]]
    assert (result.precision, result.recall) == ({"a": 0.5, "b": None}, {"a": 0.5, "b": 0})
    assert repr(result).splitlines()[-3:] == [
        "true \\ decided  a  b  (refused)",
        "a               1  0          1",
        "b               1  0          1",
    ]


def test_every_kind_of_data_is_divided_alike():
    def decided(data, *scaler):
        model = make_pipeline(*scaler, HypothesisClassifier("strict"))
        return evaluate(model, data, Y, folds=2).decisions

    frame = pd.DataFrame(X, columns=list("uvwxyz"))
    texts = [" ".join(frame.columns[row]) for row in X]
    assert decided(fcakit.Context(X)) == decided(X)
    assert decided(frame.to_dict("list"), TableScaler()) == decided(frame, TableScaler())
    assert decided(dict(enumerate(texts)), TextScaler()) == decided(texts, TextScaler())


def test_a_test_set_has_the_baseline_of_the_precedents():
    model = HypothesisClassifier("strict").fit(np.eye(3), list("aab"))
    result = evaluate(model, np.eye(3)[[2, 2, 0]], list("bba"), folds=None)
    assert (result.accuracy, result.baseline, result.folds) == (1, 1 / 3, None)
    with pytest.raises(fcakit.InputError, match="only one kind is text"):
        evaluate(model, np.eye(3), [1, 2, 3], folds=None)


def test_small_classes():
    model = HypothesisClassifier("strict")
    result = evaluate(model, np.eye(3)[[0, 0, 0, 1, 1, 2]], list("aaabbc"))
    assert (result.folds, result.recall) == (3, {"a": 1, "b": 1, "c": 0})
    for labels, message in ("aab", "at least two objects each"), ("ab", "3 objects and 2 labels"):
        with pytest.raises(fcakit.InputError, match=message):
            evaluate(model, np.eye(3), list(labels))


def test_log_loss_auc_and_calibration_are_those_of_scikit_learn():
    folds = StratifiedKFold(3, shuffle=True, random_state=0)
    result = evaluate(HypothesisClassifier(), X, Y, folds=3)
    shares = cross_val_predict(HypothesisClassifier(), X, Y, cv=folds, method="predict_proba")
    assert result.log_loss == pytest.approx(metrics.log_loss(Y, shares))
    assert result.auc == pytest.approx(metrics.roc_auc_score(Y, shares, multi_class="ovr"))
    rates = cross_val_predict(DummyClassifier(), X, Y, cv=folds, method="predict_proba")
    assert result.baselines["base rate"].log_loss == pytest.approx(metrics.log_loss(Y, rates))
    sure, right = shares.max(axis=1), np.array(list("abc"))[shares.argmax(axis=1)] == Y
    ends = [band.lowest for band in result.calibration[1:]] + [2]
    for band, end in zip(result.calibration, ends, strict=True):
        inside = (band.lowest <= sure) & (sure < end)
        assert band[1:] == pytest.approx((inside.sum(), sure[inside].mean(), right[inside].mean()))
    wrong = sorted(np.flatnonzero(~right), key=lambda g: -sure[g])
    assert [mistake.name for mistake in result.mistakes] == list(map(str, wrong))
    assert json.loads(json.dumps(result.to_dict(1)))["mistakes"][0]["name"] == str(wrong[0])


def test_the_baselines_of_a_table_get_its_numbers_on_the_same_folds():
    numbers = RANDOM.normal(size=(200, 2))
    y = numbers.sum(axis=1) + RANDOM.normal(size=200) > 0
    frame = pd.DataFrame(numbers, columns=["u", "v"]).assign(name=[f"n{g}" for g in range(200)])
    result = evaluate(make_pipeline(TableScaler(), HypothesisClassifier()), frame, y, folds=2)
    folds = StratifiedKFold(2, shuffle=True, random_state=0)
    for name, rival in {
        "logistic regression": make_pipeline(StandardScaler(), LogisticRegression()),
        "gradient boosting": HistGradientBoostingClassifier(early_stopping=True, random_state=0),
    }.items():
        shares = cross_val_predict(rival, numbers, y, cv=folds, method="predict_proba")
        assert result.baselines[name].log_loss == pytest.approx(metrics.log_loss(y, shares))


def test_texts_get_delta_and_a_linear_model():
    texts = {f"t{g}": ["the ship sails", "the horse runs"][g % 2] for g in range(8)}
    model, y = make_pipeline(TextScaler(), HypothesisClassifier()), [0, 1] * 4
    result = evaluate(model, texts, y, folds=2)
    assert result.baselines["cosine Delta"] == result.baselines["linear SVM"] == (1, None, None)
    tested = evaluate(model.fit(texts, y), texts, [1, *y[1:]], folds=None, precedents=(texts, y))
    assert tested.baselines["linear SVM"].accuracy == 7 / 8
    assert "t0" in tested.to_text(1) and "t0" not in repr(tested)


@pytest.mark.parametrize("seed", range(3))
def test_folds_keep_groups_whole_and_a_group_of_each_class_to_learn_from(seed):
    groups = np.repeat(np.arange(12), RANDOM.integers(1, 6, 12))
    labels = np.array(list("aabbbccccccc"))[groups]
    splits = splits_of(labels, groups, 5, seed)
    assert sorted(np.concatenate([held for _, held in splits])) == list(range(len(groups)))
    for known, held in splits:
        assert not set(groups[known]) & set(groups[held]) and set(labels[known]) == set("abc")


def test_groups_end_the_reward_for_recognising_a_source():
    groups = np.repeat(np.arange(30), 8)
    rows, y = np.random.default_rng(0).random((30, 3))[groups], groups % 2
    model = HypothesisClassifier()
    loose, whole = (evaluate(model, rows, y, groups=g, baselines=False) for g in (None, groups))
    assert whole.accuracy < 0.7 and whole.groups == 30 and loose.accuracy > whole.accuracy
    with pytest.raises(fcakit.InputError, match="two groups each"):
        evaluate(model, rows, y, groups=y)

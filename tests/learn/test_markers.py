import numpy as np
import pytest
from scipy.special import softmax
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline

from fcakit import Context, HypothesisClassifier, TextScaler
from fcakit.learn.evaluation.stylometry import text_baselines
from fcakit.learn.weighted import markers
from fcakit.learn.weighted.confidence import calibrated

WORDS = np.array([a + b for a in "bcdfghjklm" for b in ("a", "e", "i", "o", "u", "ay", "oo")])


def written(labels, length, difference, seed=0):
    """Texts whose authors use the same words, each at rates of their own."""
    habits = np.random.default_rng(1).normal(0, difference, (max(labels) + 1, len(WORDS)))
    rates, random = (
        softmax(habits - np.log1p(np.arange(len(WORDS))), 1),
        np.random.default_rng(seed),
    )
    return [" ".join(random.choice(WORDS, length, p=rates[label])) for label in labels]


def fitted(texts, labels, weights=None, **options):
    scaler = TextScaler()
    X = scaler.fit_transform(texts, labels)
    ensemble = markers.fit_markers(Context(X), labels, weights, X.terms, **options)
    return ensemble, lambda new: softmax(ensemble.scores(scaler.context(new)), 1)


@pytest.mark.parametrize(("each", "length"), [(1, 3000), (2, 3000), (20, 500), (600, 60)])
def test_authors_are_told_apart_with_any_number_of_precedents(each, length):
    labels, new = np.repeat([0, 1, 2], each), np.repeat([0, 1, 2], 40)
    ensemble, chances = fitted(written(labels, length, 0.6), labels)
    assert np.mean(chances(written(new, length, 0.6, seed=2)).argmax(1) == new) > 0.9
    assert ensemble.weights.min() > 0
    assert chances([""])[0] == pytest.approx([1 / 3] * 3, abs=0.01)


def test_the_confidence_is_the_share_of_right_answers():
    labels, new = np.repeat([0, 1, 2], 100), np.repeat([0, 1, 2], 400)
    found = fitted(written(labels, 60, 0.25), labels)[1](written(new, 60, 0.25, seed=2))
    right, confidence = found.argmax(1) == new, found.max(1)
    assert 0.6 < right.mean() < 0.95
    assert confidence.mean() == pytest.approx(right.mean(), abs=0.07)
    assert right[confidence >= 0.9].mean() >= 0.9


def test_a_page_among_novels_gets_no_confidence():
    labels, new = np.repeat([0, 1, 2], 4), np.repeat([0, 1, 2], 20)
    model = make_pipeline(TextScaler(), HypothesisClassifier())
    model.fit(written(labels, 10_000, 0.2), labels)
    assert model.predict_proba(written([0, 1, 2], 10_000, 0.2, seed=2)).diagonal().min() > 0.8
    assert model.predict_proba(written(new, 50, 0.2, seed=2)).max() < 0.5


@pytest.mark.parametrize("sizes", [(1, 2), (1, 6), (1, 1, 3)])
def test_a_class_does_not_win_for_being_the_only_one_with_several_precedents(sizes):
    classes = np.arange(len(sizes))
    labels, new = np.repeat(classes, sizes), np.repeat(classes, 10)
    found = fitted(written(labels, 3000, 0.6), labels)[1](written(new, 3000, 0.6, seed=2))
    assert np.mean(found.argmax(1) == new) > 0.9


def test_a_small_class_is_not_swallowed():
    labels, new = np.repeat([0, 1], [60, 8]), np.repeat([0, 1], 50)
    found = fitted(written(labels, 1000, 0.2), labels)[1](written(new, 1000, 0.2, seed=2))
    assert np.mean(found.argmax(1) == new) > 0.9


def test_noise_gives_the_shares_of_the_classes():
    labels = np.repeat([0, 1], [150, 50])
    found = fitted(written(labels, 100, 0), labels)[1](written([0] * 200, 100, 0, seed=2))
    assert found[:, 0].mean() == pytest.approx(0.75, abs=0.05)
    assert np.mean(found.max(1) > 0.9) < 0.02


def test_samples_of_one_text_are_held_out_together():
    # Each text has its own habits and the classes have none, so only a leak gives confidence.
    groups = np.tile(np.arange(30), 6)
    texts, new = written(groups, 200, 0.6), written(np.arange(30, 90), 200, 0.6)
    assert fitted(texts, groups % 2)[1](new).max(1).mean() > 0.75
    assert fitted(texts, groups % 2, groups=groups)[1](new).max(1).mean() < 0.7


def test_the_size_follows_the_options():
    labels = np.repeat([0, 1, 2], 30)
    texts = written(labels, 2000, 0.6)
    choices = {"tolerance": 0}, {}, {"tolerance": 0.06}
    sizes = [len(fitted(texts, labels, **options)[0].weights) for options in choices]
    assert sizes[0] > sizes[1] > 4 * sizes[2]
    assert np.bincount(fitted(texts, labels, max_hypotheses=7)[0].classes).tolist() == [3, 2, 2]


def test_a_precedent_without_weight_teaches_nothing():
    labels = np.repeat([0, 1], 30)
    wrong = np.arange(60) % 3 > 0
    chances = fitted(written(labels ^ wrong, 300, 0.6), labels, 1.0 * ~wrong)[1]
    assert chances(written(labels, 300, 0.6, seed=2)).argmax(1).tolist() == labels.tolist()


def test_a_saved_scaler_can_be_learned_from_again():
    labels = np.repeat([0, 1], 10)
    texts = written(labels, 500, 0.6)
    scaler = TextScaler().fit(texts)
    X = scaler._keeping(scaler.scaling_.attributes[::-3]).transform(texts)
    scores = markers.fit_markers(Context(X), labels, None, X.terms).scores(Context(X))
    assert scores.argmax(1).tolist() == labels.tolist()


def test_equal_texts_give_no_markers():
    ensemble, chances = fitted(["the same"] * 4, np.array([0, 0, 1, 1]))
    assert (len(ensemble.weights), chances(["the same"]).tolist()) == (0, [[0.5, 0.5]])


@pytest.mark.parametrize(("size", "length"), [(30, 300), (400, 20), (400, 1)])
def test_the_regression_is_ridge(size, length, monkeypatch):
    monkeypatch.setattr(markers, "_RESIDUAL", 1e-5)
    labels = np.arange(size) % 3
    X = TextScaler().fit_transform(written(labels, length, 0.5))
    features = markers._Features.of(Context(X), X.terms)
    weights = np.random.default_rng(0).integers(0, 3, (2, size)).astype(float)
    cells = X.toarray()[:, features.attributes] * features.scales.astype(float)
    found = markers._ridge(features, np.eye(3)[labels], weights)
    for (coefficients, _), row in zip(found, weights, strict=True):
        penalty = np.cov(cells.T, aweights=row, bias=True).trace()
        wanted = Ridge(penalty).fit(cells, np.eye(3)[labels], row).coef_
        assert coefficients == pytest.approx(wanted, abs=1e-3 * np.abs(wanted).max())


def test_the_regression_converges_on_many_short_texts():
    random = np.random.default_rng(0)
    labels, ranks = np.arange(20_000) % 2, random.zipf(1.3, (20_000, 12)).clip(0, 2000)
    X = TextScaler().fit_transform([" ".join(f"w{k}" for k in row) for row in ranks.tolist()])
    features = markers._Features.of(Context(X), X.terms)
    cells = features.crosses * features.scales.astype(float)
    [(found, means)] = markers._ridge(features, np.eye(2)[labels], np.ones((1, len(labels))))
    wanted = Ridge(features.scales**2 @ (means * (1 - means))).fit(cells, labels).coef_
    assert np.corrcoef(found[1], wanted)[0, 1] > 0.99


def test_calibration_finds_the_true_scale_and_is_a_little_cautious():
    random, prior = np.random.default_rng(0), np.log([0.6, 0.3, 0.1])
    scores = random.normal(size=(20_000, 3))
    labels = (1.5 * scores + 0.5 * prior + random.gumbel(size=scores.shape)).argmax(1)
    scale, base = calibrated(scores, prior, labels, np.ones(len(labels)))
    assert (scale, *base) == pytest.approx((1.5 * 0.85, *0.5 * prior), rel=0.1)


def test_a_few_right_answers_give_no_certainty():
    scale, _ = calibrated(np.eye(2)[[0, 0, 1, 1]], np.log([0.5] * 2), np.r_[0, 0, 1, 1], np.ones(4))
    assert softmax([scale, 0])[0] == pytest.approx(5 / 6, abs=0.01)


@pytest.mark.parametrize("name", text_baselines())
def test_the_baselines_tell_authors_apart(name):
    labels = np.repeat([0, 1, 2], 4)
    model = text_baselines()[name].fit(written(labels, 2000, 0.6), labels)
    assert model.predict([*written([2, 0, 1], 2000, 0.6, seed=2), ""])[:3].tolist() == [2, 0, 1]

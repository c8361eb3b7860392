import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import softmax

from fcakit import Context, TableScaler
from fcakit.learn.weighted import attributes as attributes_module
from fcakit.learn.weighted.attributes import attributes_of
from fcakit.learn.weighted.conjunctions import _sample, fit_conjunctions
from fcakit.learn.weighted.learner import Learner


def shares(ensemble, context):
    return softmax(ensemble.scores(context), axis=1)


def log_loss(ensemble, context, labels):
    return -np.log(shares(ensemble, context)[np.arange(len(labels)), labels]).mean()


def named(ensemble, context):
    parts = ensemble.generators, ensemble.classes, ensemble.weights
    return {
        (frozenset(context.attributes[m] for m in members), k): pytest.approx(weight)
        for members, k, weight in zip(*parts, strict=True)
    }


def noisy(objects, seed=0):
    """A cross table, its labels, and each object's true chance of the class 1."""
    random = np.random.default_rng(seed)
    table = random.random((objects, 20)) < 0.5
    chances = 1 / (1 + np.exp(1 - 2.5 * (table[:, 0] & table[:, 1]) - table[:, 2]))
    return table, (random.random(objects) < chances).astype(int), chances


def thresholds(objects, random):
    """Nested attributes with missing cells, opposites, copies, and a full and an empty one."""
    values = np.where(random.random((objects, 2)) < [0.1, 0], np.nan, random.random((objects, 2)))
    cuts, other = np.linspace(0, 1, 7), random.random((objects, 4)) < 0.3
    nested = [way(column[:, None], cuts) for column in values.T for way in (np.less, np.greater)]
    return np.hstack([*nested, other, ~other, other[:, :2]])


def extents_by_lists(attributes, objects):
    table = np.zeros((objects, attributes.width + 1), int)
    np.add.at(
        table, (np.repeat(range(objects), np.diff(attributes.offsets)), attributes.members), 1
    )
    for m in attributes.order:
        table[:, m] += table[:, attributes.parents[m]]
    return np.where(attributes.flipped, 1 - table[:, :-1], table[:, :-1])


@pytest.mark.parametrize("objects", [1, 2, 5, 63, 64, 65, 200])
def test_the_lists_add_up_to_each_distinct_extent(objects):
    table = thresholds(objects, np.random.default_rng(objects))
    attributes = attributes_of(Context(table), np.arange(objects))
    kept = table[:, attributes.places]
    assert np.array_equal(extents_by_lists(attributes, objects), kept)
    bits = np.unpackbits(attributes.bits.view(np.uint8), bitorder="little")
    assert np.array_equal(bits.reshape(attributes.width + 1, -1)[:-1, :objects], kept.T)
    dividing = {column.tobytes() for column in table.T if 0 < column.sum() < objects}
    assert sorted(column.tobytes() for column in kept.T) == sorted(dividing)


def test_of_too_many_attributes_the_most_even_stay(monkeypatch):
    monkeypatch.setattr(attributes_module, "_MOST_ATTRIBUTES", 3)
    table = np.eye(8, dtype=bool)
    table[:4, 5] = True
    kept = [
        {t[:, m].tobytes() for m in attributes_of(Context(t), np.arange(8)).places}
        for t in (table, table[:, ::-1])
    ]
    assert kept[0] == kept[1] and len(kept[0]) == 3 and table[:, 5].tobytes() in kept[0]


@pytest.mark.parametrize("objects", [63, 64, 65, 300])
def test_a_learner_keeps_the_scores_of_its_terms(objects):
    random = np.random.default_rng(objects)
    table, labels = thresholds(objects, random), np.arange(objects) % 3
    attributes = attributes_of(Context(table), np.arange(objects))
    learner = Learner(attributes, labels, 1.0 * (np.arange(objects) % 5 > 0), 3)

    def check():
        scores = np.tile(learner.prior[:, None], objects)
        for members, k, weight in zip(*learner.terms[:3], strict=True):
            scores[k] += weight * table[:, attributes.places[members[members >= 0]]].all(axis=1)
        kept = learner.scores(np.arange(objects)) + learner.prior[:, None]
        assert np.allclose(softmax(scores, axis=0), np.exp(kept))

    learner.grow()
    early = learner.terms
    for _ in range(6):
        learner.grow()
    check()
    learner.settle()
    learner.prune(5)
    assert 0 < len(learner) <= 5
    check()
    learner.relax()
    check()
    learner.return_to(early)
    check()


@pytest.mark.parametrize("weighting", ["none", "balanced", "repeated"])
def test_coin_flips_give_the_base_rate(weighting):
    losses, sizes = [], []
    for seed in range(4):
        random = np.random.default_rng(seed)
        X, y = random.normal(size=(2000, 10)), (random.random(2000) < 0.3).astype(int)
        rows = np.arange(1000)
        if weighting == "repeated":
            rows = np.repeat(rows, random.integers(1, 4, 1000))
        weights = np.where(y[rows], 7.0, 3.0) if weighting == "balanced" else None
        scaler = TableScaler().fit(X[rows], y[rows])
        ensemble = fit_conjunctions(scaler.context(X[rows]), y[rows], weights)
        found = shares(ensemble, scaler.context(X[1000:]))[:, 1]
        losses.append(np.abs(found - (0.3 if weights is None else 0.5)).mean())
        sizes.append(len(ensemble.weights))
    assert np.mean(losses) < 0.035 and np.mean(sizes) < 2


def test_a_noisy_rule_is_found_with_its_true_chances():
    (new, _, chances), errors = noisy(2000, 9), []
    for seed in range(3):
        table, labels, _ = noisy(3000, seed)
        ensemble = fit_conjunctions(Context(table), labels)
        assert ensemble.generators[0].tolist() == [0, 1] and len(ensemble.weights) <= 6
        errors.append(np.abs(shares(ensemble, Context(new))[:, 1] - chances).mean())
    assert np.mean(errors) < 0.035


def test_a_clean_table_of_many_classes_is_learned():
    table = np.random.default_rng(0).random((2000, 12)) < 0.5
    table, labels = np.hstack([table, ~table]), table[:, :3] @ [1, 2, 4]
    ensemble = fit_conjunctions(Context(table[:1000]), labels[:1000])
    assert log_loss(ensemble, Context(table[1000:]), labels[1000:]) < 0.02
    assert np.all(ensemble.weights > 0) and np.all(np.diff(ensemble.weights) <= 0)


def test_the_order_of_the_columns_does_not_matter():
    random = np.random.default_rng(0)
    table = thresholds(400, random)
    labels = (table[:, 3] & table[:, -1] | (random.random(400) < 0.1)).astype(int)
    names, order = np.array([f"a{m}" for m in range(table.shape[1])]), random.permutation(38)
    first, second = Context(table, None, names), Context(table[:, order], None, names[order])
    found = fit_conjunctions(first, labels, tolerance=0)
    assert len(found.weights) > 1
    assert named(found, first) == named(fit_conjunctions(second, labels, tolerance=0), second)


def test_an_order_of_the_objects_is_as_if_they_were_sorted():
    (table, labels, _), order = noisy(300), np.random.default_rng(0).permutation(300)
    context = Context(table)
    given = fit_conjunctions(context, labels[order], order=order, seed=1)
    assert named(given, context) == named(
        fit_conjunctions(Context(table[order]), labels[order]), context
    )


def test_objects_without_weight_are_as_if_absent():
    table, labels, _ = noisy(600)
    weighted = fit_conjunctions(Context(table), labels, 5.0 * (np.arange(600) < 400))
    plain = fit_conjunctions(Context(table[:400]), labels[:400])
    assert np.allclose(shares(weighted, Context(table)), shares(plain, Context(table)))


def test_tolerance_and_a_limit_shorten_the_model():
    table, labels, _ = noisy(1000)
    context = Context(table)
    sizes = [len(fit_conjunctions(context, labels, tolerance=t).weights) for t in (0, 0.02, 1)]
    assert sizes[0] > sizes[1] >= sizes[2] > 0
    single = fit_conjunctions(context, labels, max_hypotheses=1)
    assert [members.tolist() for members in single.generators] == [[0, 1]]


def test_groups_are_held_out_whole():
    groups = np.repeat(np.arange(60), 8)
    random = np.random.default_rng(0)
    context = Context((random.random((60, 30)) < 0.5)[groups] ^ (random.random((480, 30)) < 0.1))
    loose, whole = (fit_conjunctions(context, groups % 2, groups=g) for g in (None, groups))
    assert shares(whole, context).max() < 0.75 < shares(loose, context).max(axis=1).mean()


def test_a_toy_table_gets_a_cautious_hypothesis_for_each_class():
    table, labels = {"b": [1.5, 2, 8, 9], "a": [3.5, 1, 2, 3]}, np.array([0, 0, 1, 1])
    context = TableScaler().fit(table, labels).context(table)
    found = shares(fit_conjunctions(context, labels), context)
    assert found.argmax(axis=1).tolist() == labels.tolist() and found.max() < 0.8


@settings(max_examples=40, deadline=None)
@given(st.integers(2, 9), st.integers(0, 4), st.integers(2, 4), st.integers(0, 99))
def test_any_tiny_context_gives_finite_scores(objects, width, classes, seed):
    context = Context(np.random.default_rng(seed).random((objects, width)) < 0.5)
    ensemble = fit_conjunctions(context, np.arange(objects) % classes, seed=seed)
    assert np.isfinite(shares(ensemble, context)).all()


@settings(max_examples=40)
@given(st.lists(st.integers(1, 40), min_size=2, max_size=6), st.integers(1, 150))
def test_a_sample_thins_the_largest_classes_first_and_keeps_their_shares(sizes, limit):
    labels = np.random.default_rng(0).permutation(np.repeat(np.arange(len(sizes)), sizes))
    chosen, masses = _sample(labels, np.ones(len(labels)), limit, np.random.default_rng(1))
    quota = max(q for q in range(1, 41) if q == 1 or np.minimum(sizes, q).sum() <= limit)
    assert np.bincount(labels[np.unique(chosen)]).tolist() == np.minimum(sizes, quota).tolist()
    assert np.allclose(np.bincount(labels[chosen], masses / masses.sum()) * sum(sizes), sizes)

import re

import numpy as np
import pytest
from tables import contranominal, defrein

import fcakit
from fcakit.core.lectic import Range
from fcakit.mining import guard
from fcakit.mining.estimate import Estimator, subcontext_estimate
from fcakit.mining.guard import Cost, Guard
from fcakit.mining.options import Options
from fcakit.mining.problem import Problem


def random_context(objects, attributes, density):
    return fcakit.Context(np.random.default_rng(0).random((objects, attributes)) < density)


def advised(error):
    return int(re.search(r"--min-support (\d+) \(min_support=\1\)", str(error))[1])


@pytest.mark.parametrize("function", [fcakit.mine, fcakit.count, fcakit.stream, fcakit.leads])
def test_a_misspelt_argument_names_the_function_and_the_right_word(function):
    with pytest.raises(TypeError, match=rf"^{function.__name__}\(\).*'min_suport'.*'min_support'"):
        function(defrein(), min_suport=3)


@pytest.mark.parametrize("shape", [(400, 80, 0.6), (40, 400, 0.6), (3000, 300, 0.1)])
def test_the_suggested_support_works_and_is_not_far_too_high(shape):
    context = random_context(*shape)
    with pytest.raises(fcakit.TooManyConceptsError, match="of memory") as error:
        fcakit.mine(context, max_memory=2 * 10**6)
    support = advised(error.value)
    assert 0 < fcakit.mine(context, support, max_memory=2 * 10**6).nbytes < 10**6
    assert fcakit.mine(context, support * 3 // 4).nbytes > 250_000


def test_each_kind_of_cost_can_stop_a_job_unless_it_is_forced(tmp_path):
    problem = Problem.plan(contranominal(60))
    costs = {
        "years": Cost(seconds=1e-6),
        "of memory": Cost(memory=1),
        "of disk": Cost(disk=lambda sample: sample.intent_sizes.mean(), path=tmp_path / "new"),
    }
    for words, cost in costs.items():
        with pytest.raises(fcakit.TooManyConceptsError, match=f"{words}.*--force") as error:
            Guard(problem, cost, Options()).look()
        assert advised(error.value) == 56  # 520,000 concepts, and 55 would leave 6 million
        Guard(problem, cost, Options(force=True)).look()


@pytest.mark.parametrize("shape", [(150, 40, 0.4), (3000, 300, 0.02), (40, 300, 0.3)])
def test_a_job_that_just_fits_is_not_refused(shape):
    context = random_context(*shape)
    problem, count = Problem.plan(context), fcakit.count(context)
    Guard(problem, Cost(seconds=86_000 / count, memory=1), Options(max_memory=count)).look()
    with pytest.raises(fcakit.TooManyConceptsError, match="days"):
        Guard(problem, Cost(seconds=4 * 86_400 / count), Options()).look()


def test_a_short_job_pays_for_no_estimate(monkeypatch):
    monkeypatch.delattr(Estimator, "probe")
    monkeypatch.setattr(guard, "_QUIET", 60)
    assert len(fcakit.mine(random_context(150, 40, 0.4))) > 10**4
    Guard(Problem.plan(defrein()), Cost(seconds=1, memory=1000), Options()).look()


@pytest.mark.parametrize("method", ["auto", "rrfca", "boxes", "nextclosure"])
def test_a_count_that_would_take_days_is_refused(monkeypatch, method):
    monkeypatch.setattr(guard, "_QUIET", 0.05)
    with pytest.raises(fcakit.TooManyConceptsError, match=r"years.*--min-support"):
        fcakit.count(contranominal(64), method=method)


def test_long_chains_of_thresholds_are_estimated_by_a_subcontext():
    numbers = np.random.default_rng(0).random((300, 6))
    thresholds = numbers[:, :, None] >= np.linspace(0, 1, 150)
    context = fcakit.Context(np.hstack([thresholds, ~thresholds]).reshape(300, -1))
    # Most sets of a few rows span a box of their own, and there are 2e10 sets of five.
    assert Guard(Problem.plan(context), Cost(), Options()).estimate() > 1e10


def test_few_objects_make_no_long_chains_and_are_not_probed_again(monkeypatch):
    monkeypatch.delattr(Estimator, "probe")
    assert subcontext_estimate(Problem.plan(random_context(18, 5000, 0.5)), [Range()]) == 0

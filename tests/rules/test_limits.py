import io
import re
from functools import partial

import numpy as np
import pytest
from click.testing import CliRunner
from tables import contranominal

import fcakit
from fcakit.cli.commands.rules import rules
from fcakit.mining import guard
from fcakit.rules import limits
from fcakit.rules.bases import association

HOPELESS = fcakit.Context(np.random.default_rng(0).random((500, 60)) < 0.85)


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(guard, "_QUIET", 0.01)
    monkeypatch.setattr(guard, "_PROBES", 16)
    monkeypatch.setattr(limits, "_TRIAL_WORDS", 1 << 21)


@pytest.mark.parametrize(
    "function",
    [
        fcakit.canonical_basis,
        fcakit.proper_premises,
        fcakit.minimal_generators,
        partial(fcakit.association_rules, backend=None),
        partial(fcakit.association_rules, basis="luxenburger", backend=None),
    ],
)
def test_a_hopeless_search_names_a_support_that_works(function):
    with pytest.raises(fcakit.TooManyConceptsError, match=r"about .* concepts.*--force") as error:
        function(HOPELESS)
    support, count = re.search(r"min_support=(\d+)\) leaves ([\d,]+)", str(error.value)).groups()
    assert f"{len(function(HOPELESS, int(support))):,}" == count


def test_rules_too_many_for_memory_are_refused_unless_forced(monkeypatch):
    monkeypatch.setattr(guard, "SMALL", 0)
    monkeypatch.setattr(guard, "free_memory", lambda: 1 << 20)
    for function, context in [
        (fcakit.canonical_basis, fcakit.Context(np.eye(400, dtype=bool))),
        (partial(fcakit.association_rules, min_confidence=0), contranominal(9)),
    ]:
        with pytest.raises(fcakit.TooManyConceptsError, match="of memory"):
            function(context)
        assert len(function(context, force=True)) > 10_000


def test_a_luxenburger_basis_that_fits_is_not_refused(monkeypatch):
    monkeypatch.setattr(guard, "SMALL", 0)
    monkeypatch.setattr(guard, "free_memory", lambda: 1 << 28)
    monkeypatch.setattr(association, "_PAIRS_A_CROSS", 100_000)
    rules = fcakit.association_rules(contranominal(15), 1, 0, basis="luxenburger", backend=None)
    assert len(rules) == 15 * 2**14 - 15


def test_a_hopeless_exploration_is_refused_unless_forced():
    with pytest.raises(fcakit.TooManyConceptsError, match="fewer attributes") as error:
        fcakit.explore(HOPELESS, lambda _: True)
    assert "min_support" not in str(error.value)
    with pytest.raises(fcakit.TooManyConceptsError):
        fcakit.explore(HOPELESS.attributes, HOPELESS)
    table = HOPELESS.to_numpy()
    table[:, -1] = True
    assert fcakit.Exploration(fcakit.Context(table), force=True).question.conclusion == ("59",)


@pytest.mark.parametrize("top", [1, 30, 1000, 10**6])
def test_the_first_rules_are_those_of_the_whole_list(top):
    table = np.random.default_rng(1).random((200, 20)) < 0.5
    table[:, 0] |= table[:, 1] & table[:, 2]
    context, tried = fcakit.Context(table), []
    for function in fcakit.canonical_basis, partial(fcakit.association_rules, backend=None):
        first = limits.first_rules(
            lambda support, f=function: tried.append(support) or f(context, support),
            top,
            context,
            3,
        )
        assert list(first) == list(function(context, 3)[:top])
    assert max(tried) > 3
    assert top > 1 or 3 not in tried


def test_a_terminal_gets_a_screenful_of_a_huge_list(caplog):
    class Terminal(io.BytesIO):
        def isatty(self):
            return True

    basis = fcakit.canonical_basis(fcakit.Context(np.eye(200, dtype=bool)))
    basis.write(short := Terminal())
    basis.write(whole := Terminal(), force=True)
    assert whole.getvalue().startswith(short.getvalue())
    assert 0 < short.getvalue().count(b"\n") < 200
    assert whole.getvalue().count(b"\n") == 19_900
    assert "of 19,900 implications" in caplog.text


def test_a_search_without_any_limit_is_refused_sooner(monkeypatch):
    monkeypatch.setattr(limits, "_BARE_CONCEPTS", 1000)
    monkeypatch.setattr(guard, "_QUIET", 0)
    monkeypatch.setattr(guard, "_QUIET_A_CROSS", 0)
    context = fcakit.Context(np.random.default_rng(0).random((100, 22)) < 0.5)
    for search in fcakit.canonical_basis, fcakit.proper_premises, fcakit.association_rules:
        with pytest.raises(fcakit.TooManyConceptsError, match=r"too many to list.*--by leverage"):
            search(context)
        assert len(search(context, force=True)) >= len(search(context, 2)) > 0


def test_the_command_answers_a_question_although_the_basis_is_hopeless(tmp_path):
    table = HOPELESS.to_numpy()
    table[:, 0] = table[:, 1] ^ (np.arange(500) % 50 == 0)
    fcakit.write(fcakit.Context(table), path := tmp_path / "dense.cxt")
    answer, refusal = (
        CliRunner().invoke(rules, [str(path), "--conclusion", "0", *more])
        for more in ([], ["--basis", "canonical"])
    )
    assert answer.stdout.startswith("1 → 0 (")
    assert isinstance(refusal.exception, fcakit.TooManyConceptsError)
    assert list(fcakit.association_rules(fcakit.read(path), conclusion="0").antecedents) == [("1",)]


def test_the_maximal_sets_of_a_hopeless_context_are_its_rows():
    assert len(fcakit.itemsets(HOPELESS, "maximal")) > 450

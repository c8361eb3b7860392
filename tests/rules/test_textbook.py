"""The D-basis, short premises, and implications without a context, against the definitions."""

import naive_rules
import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from naive_rules import follows, subsets
from tables import contranominal, positions, tables

import fcakit
from fcakit import Context, Implications, canonical_basis
from fcakit.cli.commands.rules import rules as command
from fcakit.rules.bases.direct import d_basis
from fcakit.rules.bases.examples import context_of

SETS = st.frozensets(st.integers(0, 5), max_size=3)
RULES = st.lists(st.tuples(SETS, SETS), max_size=8)


def as_dict(rules):
    found = {positions(premise): positions(conclusion) for premise, conclusion in rules}
    assert len(found) == len(rules)
    return found


def naive_d_basis(table):
    """Each premise of two or more is a cover that no other cover of its conclusion refines."""
    every = range(table.shape[1])
    closures = {a: naive_rules.closure(table, a) for a in subsets(every)}
    below = [closures[frozenset([m])] for m in every]
    basis = {a: b for a, b in naive_rules.proper_premises(table).items() if len(a) <= 1}
    for x in every:
        firsts = [m for m in every if below.index(below[m]) == m and x not in below[m]]
        covers = [a for a in subsets(firsts) if len(a) > 1 and x in closures[a]]
        for a in covers:
            if all(a <= b for b in covers if all(any(y in below[m] for m in a) for y in b)):
                basis[a] = basis.get(a, frozenset()) | {x}
    return basis


@settings(max_examples=60)
@given(tables(), st.integers(0, 2))
def test_the_d_basis(table, support):
    table = table[:12, :6]
    basis, expected = d_basis(Context(table), support), naive_d_basis(table)
    for premise in list(expected):
        if naive_rules.support(table, premise) < support:
            del expected[premise]
        elif not naive_rules.support(table, premise):
            expected[premise] = frozenset(range(table.shape[1])) - premise
    assert as_dict(basis) == expected
    for attributes in subsets(range(table.shape[1])) if not support else ():
        closed = set(attributes)
        for premise, conclusion in as_dict(basis).items():  # in one pass
            closed |= conclusion if premise <= closed else set()
        assert closed == naive_rules.closure(table, attributes)


def test_the_d_basis_drops_a_premise_that_a_weaker_one_replaces():
    context = context_of(["square -> rectangle", "rectangle, rhombus -> regular"])
    assert ("square", "rhombus") in [rule.premise for rule in fcakit.proper_premises(context)]
    assert [rule.premise for rule in d_basis(context)] == [("square",), ("rectangle", "rhombus")]


@settings(max_examples=40)
@given(tables(), st.integers(0, 3), st.integers(0, 1))
def test_a_limit_on_premises_only_shortens_the_list(table, length, support):
    context = Context(table[:7] if table.shape[1] < 10 else table[:3, :66])
    for search in canonical_basis, fcakit.proper_premises, fcakit.minimal_generators, d_basis:
        short = [rule for rule in search(context, support) if len(rule.premise) <= length]
        assert list(search(context, support, max_length=length)) == short


def test_short_premises_are_found_in_a_hopeless_context():
    context = contranominal(70).with_attribute("copy", range(1, 70))
    for search in canonical_basis, fcakit.proper_premises, d_basis:
        assert [rule.premise for rule in search(context, max_length=3)] == [("0",), ("copy",)]
    with pytest.raises(fcakit.InputError, match="max_length"):
        canonical_basis(context, max_length=-1)


@settings(max_examples=60)
@given(RULES, st.lists(SETS, max_size=1))
def test_implications_without_a_context(pairs, impossible):
    every = frozenset(range(6))
    absurd = [fcakit.Implication(premise, [], contradictory=True) for premise in impossible]
    rules = Implications([*pairs, *absurd], range(6))
    pairs = [*pairs, *((premise, every) for premise in impossible)]
    closed = {follows(pairs, some) for some in subsets(every)}
    table = np.array([[m in some for m in range(6)] for some in closed])
    basis, context = canonical_basis(rules), context_of(rules)
    assert as_dict(basis) == naive_rules.canonical_basis(table)
    assert {positions(concept.intent) for concept in fcakit.Lattice(context)} == closed
    assert not rules.check(context)
    assert context.shape[0] == fcakit.reduce(context).context.shape[0] + (not impossible)
    flags = {rule: rule.contradictory for rule in canonical_basis(context)}
    assert {rule: rule.contradictory for rule in basis} == flags


@pytest.mark.parametrize("width", [0, 1, 63, 64, 65])
def test_a_context_comes_back_from_its_implications(width):
    context = fcakit.random_context(5, width, seed=0)
    basis = canonical_basis(context)
    assert set(canonical_basis(fcakit.proper_premises(context))) == set(basis)
    assert {c.intent for c in fcakit.mine(context_of(basis))} == {
        c.intent for c in fcakit.mine(context)
    }


def test_hopeless_implications_have_a_basis_but_are_refused_a_context():
    rules = Implications([f"a{k} -> b{k}" for k in range(40)] * 2)
    assert len(canonical_basis(rules)) == 40
    with pytest.raises(fcakit.TooManyConceptsError):
        context_of(rules)
    with pytest.raises(fcakit.InputError, match="needs a context"):
        canonical_basis(rules, 2)
    with pytest.raises(fcakit.InputError, match="context_of"):
        fcakit.Lattice(rules)


def test_the_command(tmp_path):
    def run(*arguments):
        return CliRunner().invoke(command, list(map(str, arguments)))

    (beliefs := tmp_path / "beliefs.txt").write_text("a -> b\nb -> c\na, b -> c\na -> c\n")
    assert run(beliefs, "--implications").stdout == "a → b, c\nb → c\n"
    assert run(beliefs, "--implications", "--premise", "B", "--count").stdout == "1\n"
    animals = "examples/animals.csv"
    run(animals, "--basis", "proper", "--max-length", 1, "-o", path := tmp_path / "basis.tex")
    assert path.read_text() == fcakit.proper_premises(fcakit.read(animals), max_length=1).to_latex()
    assert "$b$" in run(beliefs, "--implications", "--format", "latex", "--math").stdout
    assert "only for a basis" in run(animals, "--by", "lift", "--format", "latex").stderr
    assert "--math goes with" in run(animals, "--math").stderr

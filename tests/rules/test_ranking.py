import re
from fractions import Fraction

import naive_rules
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tables import defrein, positions, tables

import fcakit
from fcakit import association_rules
from fcakit.rules import limits
from fcakit.rules.ranking import search

MEASURES = ["support", "confidence", "lift", "leverage", "conviction"]
demands = st.fixed_dictionaries(
    {
        "min_support": st.sampled_from([1, 1, 2]),
        "min_confidence": st.sampled_from([0, 0, 0.6]),
        "min_lift": st.sampled_from([0, 0, 1.2]),
        "max_length": st.sampled_from([None, None, 1, 2]),
    }
)


def meets(table, premise, measures, wanted):
    return (
        measures["support"] * len(table) >= wanted["min_support"]
        and measures["confidence"] >= Fraction(str(wanted["min_confidence"]))
        and measures["lift"] >= Fraction(str(wanted["min_lift"]))
        and len(premise) <= (wanted["max_length"] or 99)
        and premise >= set(wanted.get("premise", ()))
    )


def extent(table, attributes):
    return tuple(table[:, sorted(attributes)].all(axis=1))


def check_ranking(table, by, wanted, conclusion=None):
    shortest = {}  # for the objects of both sides
    for right in [conclusion] if conclusion else [{m} for m in range(table.shape[1])]:
        for left, measures in naive_rules.productive_rules(table, right).items():
            if meets(table, left, measures, wanted):
                rank = -measures[by], -measures["support"], len(left)
                shortest.setdefault((extent(table, left), extent(table, right)), rank)
    context, settings = fcakit.Context(table), {"by": by, "conclusion": conclusion, **wanted}
    frame, ranks, listed = association_rules(context, **settings), [], {}
    for row in frame.to_dict("records"):
        left, right = positions(row["antecedents"]), positions(row["consequents"])
        assert right and not left & right
        key = extent(table, left), extent(table, right)
        converse = key[0] == key[1] and key in listed and max(left | right) in left  # e → a, a → e
        ranks.append(listed[key] if converse else listed.setdefault(key, shortest.pop(key)))
        assert len(left) == ranks[-1][-1]
        for name, value in naive_rules.measures(table, left, right).items():
            assert row[name] == pytest.approx(float(value))
    assert not shortest
    assert ranks == sorted(ranks)
    for top in 1, 4:
        assert association_rules(context, top=top, **settings).equals(frame[:top])


@settings(max_examples=50)
@given(tables(), st.sampled_from(MEASURES), demands, st.sampled_from([None, None, {0}, {0, 1}]))
def test_a_ranking_meets_its_definition(table, by, wanted, conclusion):
    check_ranking(table[:, :6], by, wanted, conclusion if table.shape[1] > 1 else None)


@pytest.mark.parametrize("by", MEASURES)
@pytest.mark.parametrize("premise", [[], [2], [1, 6]])
def test_long_premises_in_short_steps(by, premise, monkeypatch):
    monkeypatch.setattr(search, "_STEP", 200)
    table = np.random.default_rng(0).random((200, 9)) < [0.4, *[0.7] * 7, 0.015]
    wanted = {"min_support": 1, "min_confidence": 0, "min_lift": 0, "max_length": None}
    check_ranking(table, by, {**wanted, "premise": premise}, {0})


@settings(max_examples=50)
@given(tables(small=[3, 5, 8]), demands, st.sampled_from([{0}, {0, 1}]))
def test_a_conclusion_gets_every_minimal_premise(table, wanted, conclusion):
    table = table[:, :7]
    expected = {
        premise: measures
        for premise in naive_rules.minimal_generators(table)
        if not premise & conclusion and naive_rules.support(table, premise | conclusion)
        if meets(
            table, premise, measures := naive_rules.measures(table, premise, conclusion), wanted
        )
    }
    rules = association_rules(fcakit.Context(table), conclusion=conclusion, backend=None, **wanted)
    assert {positions(r.antecedents): r.lift for r in rules} == {
        premise: float(measures["lift"]) for premise, measures in expected.items()
    }
    assert len(rules) == len(expected)
    assert all(positions(rule.consequents) == conclusion for rule in rules)
    assert list(rules.counts) == sorted(rules.counts, reverse=True)


@pytest.mark.parametrize("by", [None, "lift"])
def test_demands_on_attributes_are_met_before_the_top_is_taken(by):
    everything = association_rules(defrein(), 0, 0.3, by=by, backend=None)
    for wanted in {"premise": "a"}, {"either": ["d", "e"]}:
        expected = list(everything.having(**wanted))
        found = association_rules(defrein(), 0, 0.3, by=by, top=2, backend=None, **wanted)
        assert list(found) == expected[:2] != list(everything[:2])


def test_a_basis_is_filtered_by_lift_and_length():
    everything = association_rules(defrein(), 0, 0.3, backend=None)
    found = association_rules(defrein(), 0, 0.3, min_lift=1.5, max_length=1, backend=None)
    assert list(found) == [r for r in everything if r.lift >= 1.5 and len(r.antecedents) < 2] != []


def test_a_column_does_not_explain_itself():
    context = fcakit.read("examples/hikes.csv")
    for rule in (rules := association_rules(context, by="leverage", backend=None)):
        left, right = (
            [re.split("[=<≥]", m)[0] for m in s] for s in (rule.antecedents, rule.consequents)
        )
        assert right[-1] not in left
    assert len(rules) > 20


def test_a_top_list_of_a_hopeless_table_ends_at_a_length(monkeypatch, caplog):
    monkeypatch.setattr(search, "_LONG", 1 << 22)
    monkeypatch.setattr(limits, "_TRIAL_WORDS", 1 << 20)
    context = fcakit.Context(np.random.default_rng(0).random((500, 60)) < 0.85)
    best = association_rules(context, 1, conclusion="0", by="lift", top=5)
    length = int(re.search(r"up to (\d+) attributes", caplog.text)[1])
    assert best.equals(
        association_rules(context, 1, conclusion="0", by="lift", top=5, max_length=length)
    )
    with pytest.raises(fcakit.TooManyConceptsError, match="max_length") as error:
        association_rules(context, 1, conclusion="0")
    support, count = re.search(r"min_support=(\d+)\) leaves ([\d,]+)", str(error.value)).groups()
    assert f"{len(association_rules(context, int(support), conclusion='0')):,}" == count


@pytest.mark.parametrize(
    "wrong",
    [
        {"by": "size"},
        {"min_lift": -1},
        {"top": 0},
        {"max_length": 1.5},
        {"by": "lift", "basis": "luxenburger"},
    ],
)
def test_arguments_are_checked(wrong):
    with pytest.raises(fcakit.InputError, match=next(iter(wrong))):
        association_rules(defrein(), **wrong)

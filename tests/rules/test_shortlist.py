from itertools import combinations
from math import comb

import naive_rules
import numpy as np
import pandas as pd
import pytest
from scipy.stats import hypergeom
from tables import positions

import fcakit
from fcakit import association_rules
from fcakit.rules.ranking import shortlist


def baskets(seed, height=2000, width=40):
    """Independent items, the last of them rare."""
    return np.random.default_rng(seed).random((height, width)) < np.geomspace(0.4, 0.002, width)


def sides(rules):
    return [(positions(rule.antecedents), positions(rule.consequents)) for rule in rules]


@pytest.mark.parametrize("by", [None, "lift", "confidence", "conviction", "support"])
def test_planted_rules_come_once_each_in_the_surer_direction(by):
    table, random = baskets(0), np.random.default_rng(1)
    table[:, 3] |= table[:, 12] & (random.random(2000) < 0.6)
    table[:, 8] |= table[:, 15] & (random.random(2000) < 0.6)
    table[:, 20] |= table[:, 1] & table[:, 2] & (random.random(2000) < 0.4)
    found = sides(association_rules(fcakit.Context(table), by=by, top=10, backend=None))
    assert ({12}, {3}) in found and ({15}, {8}) in found
    others = [left | right for left, right in found if left not in ({12}, {15})]
    assert 1 <= len(others) <= 2 and all(20 in whole and whole <= {1, 2, 20} for whole in others)


def test_independent_items_have_no_rules(caplog):
    found = [association_rules(fcakit.Context(baskets(seed, 500)), by="lift") for seed in range(20)]
    assert sum(len(frame) > 0 for frame in found) <= 1
    assert "No rule is stronger than chance explains, among 500 objects" in caplog.text


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("by", ["leverage", "lift"])
def test_the_list_meets_its_definition(seed, by, monkeypatch):
    monkeypatch.setattr(shortlist, "_GROWTH", 2)
    random = np.random.default_rng(seed)
    causes = random.random((400, 4)) < 0.3
    table = causes[:, np.arange(8) % 4] | causes[:, random.integers(4, size=8)]
    table ^= random.random((400, 8)) < 0.12

    def count(attributes):
        return naive_rules.support(table, attributes)

    def p_value(left, right, part):
        return hypergeom.sf(count(left | right) - 1, count(part), count(part | right), count(left))

    candidates = [
        (left, right, naive_rules.measures(table, left, right))
        for right in map(frozenset, combinations(range(8), 1))
        for left in naive_rules.subsets(set(range(8)) - right)
        if 1 <= len(left) <= 2 and count(left | right) >= 5
        if max(p_value(left, right, part) for part in naive_rules.subsets(left)[:-1])
        <= 0.05 / 2 ** len(left) / (8 * comb(8, len(left)))
    ]
    expected = []
    candidates.sort(key=lambda c: [-c[2][name] for name in (by, "support", "confidence")])
    for left, right, _ in candidates:
        own = left | right
        if all(
            len(own & other) < 2 and 3 * count(own | other) <= count(own) + count(other)
            for other in (a | b for a, b in expected)
        ):
            expected.append((left, right))
    found = association_rules(fcakit.Context(table), by=by, top=4, backend=None)
    assert sides(found) == expected[:4] != []


def test_a_minimum_support_gives_every_rule_and_other_limits_only_choose():
    table = baskets(0)
    table[:, 3] |= table[:, 12]
    context = fcakit.Context(table)
    every = association_rules(context, 1, by="leverage", top=10, backend=None)
    assert len(every) == 10 and sorted(sides(every[:2]), key=str) == [({12}, {3}), ({3}, {12})]
    assert sides(association_rules(context, by="lift", min_confidence=0.9, backend=None)) == [
        ({12}, {3})
    ]
    assert sides(association_rules(context, premise="3", top=5, backend=None)) == [({3}, {12})]


def test_thresholds_of_the_same_columns_make_one_rule():
    random = np.random.default_rng(0)
    age = random.integers(18, 80, 1000)
    context = fcakit.scale(pd.DataFrame({"age": age, "pay": age + random.normal(0, 9, 1000)}))
    assert len(association_rules(context, top=10)) == 1

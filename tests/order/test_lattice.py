import csv
import pickle
from itertools import combinations

import naive
import naive_order
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tables import contranominal, defrein, positions, tables

import fcakit
from fcakit.order.covers import api as covers
from fcakit.order.covers import index

modest = tables(large=[17, 63, 64, 65])


def intents_of(concepts):
    return [positions(concept.intent) for concept in concepts]


def edges(poset):
    intents = intents_of(poset)
    pairs = {(intents[lower], intents[upper]) for lower, upper in poset.covers.tolist()}
    assert len(pairs) == len(poset.covers)
    return pairs


def same_lattice(one, other):
    def summary(lattice):
        intents = [concept.intent for concept in lattice]
        pairs = sorted((intents[lower], intents[upper]) for lower, upper in lattice.covers.tolist())
        return sorted(zip(intents, lattice.concepts.supports.tolist(), strict=True)), pairs

    return one.context == other.context and summary(one) == summary(other)


def test_the_papers_table():
    lattice = fcakit.Lattice(defrein())
    assert repr(lattice) == "<Lattice: 21 concepts, 39 covers>"
    assert (lattice.top.support, lattice.bottom.support) == (6, 0)
    assert lattice.reduced_labels(lattice.find("c")) == ((), ("c", "g"))
    assert lattice.reduced_labels(lattice.object_concept(10)) == (("10",), ())


@given(tables(), st.sampled_from([0, 0, 1, 2, 3, 20]))
def test_covers_are_the_definitions(table, support):
    support = min(support, len(table))
    lattice = fcakit.Lattice(fcakit.Context(table), support)
    assert list(lattice) == list(fcakit.mine(lattice.context, support))
    assert edges(lattice) == naive_order.covers([b for _, b in naive.concepts(table, support)])
    assert lattice.covers.tolist() == sorted(lattice.covers.tolist(), key=lambda e: e[::-1])


@pytest.mark.parametrize(
    ("objects", "attributes", "common", "rare", "support"),
    [
        (511, 9, 9, 0, 0),
        (513, 10, 10, 0, 3),
        (5000, 11, 11, 0, 0),
        (3000, 900, 3, 0.002, 0),
        (3000, 900, 4, 0.003, 4),
        (700, 2500, 2, 0.001, 0),
        (40, 900, 2, 0.05, 3),
    ],
)
def test_every_form_of_column(objects, attributes, common, rare, support, monkeypatch):
    monkeypatch.setattr(covers, "_BATCH", 300)
    random = np.random.default_rng(objects)
    table = random.random((objects, attributes)) < np.where(
        np.arange(attributes) < common, 0.6, rare
    )
    table[:, -1] = table[:, 0]
    table[:, -2] = table[:, 0] & table[:, 1]
    table[-1, -2] = True  # nearly within them
    table[:, -3] = objects % 2
    lattice = fcakit.Lattice(fcakit.Context(table), support, jobs=3)
    assert np.array_equal(lattice.covers, fcakit.Poset(lattice.concepts).covers)
    assert np.array_equal(lattice.covers, fcakit.Lattice(lattice.context, support, 1).covers)


@given(modest, st.data())
@settings(max_examples=40)
def test_laws_and_navigation(table, data):
    context = fcakit.Context(table)
    lattice, lazy = fcakit.Lattice(context), fcakit.LazyLattice(context)
    a, b, c = (lattice[data.draw(st.integers(0, len(lattice) - 1))] for _ in range(3))
    intents, intent = intents_of(lattice), positions(a.intent)
    for way in lattice, lazy:
        assert set(way.meet(a, b).extent) == set(a.extent) & set(b.extent)
        assert set(way.join(a, b).intent) == set(a.intent) & set(b.intent)
        for one, other in (way.meet, way.join), (way.join, way.meet):
            assert one(a, b) == one(b, a)
            assert one(one(a, b), c) == one(a, one(b, c)) == one(a, b, c)
            assert one(a, other(a, b)) == a
        assert way.meet() == way.top == way.join(a, way.top)
        assert way.join() == way.bottom == way.meet(a, way.bottom)
    assert lattice.leq(a, b) == (lattice.meet(a, b) == a)
    assert set(lazy.upper_neighbours(a)) == set(lattice.upper_neighbours(a))
    assert set(lazy.lower_neighbours(a)) == set(lattice.lower_neighbours(a))
    assert set(intents_of(lazy.upper_neighbours(a))) == {
        u for x, u in edges(lattice) if x == intent
    }
    assert intents_of(lattice.ideal(a)) == [x for x in intents if x >= intent]
    assert intents_of(lattice.filter(a)) == [x for x in intents if x <= intent]
    assert set(lattice.filter(a, b)) == {*lattice.filter(a), *lattice.filter(b)}
    assert lattice[lattice.index(a)] == a


@given(modest, st.sampled_from([0, 0, 1, 2, 3]))
@settings(max_examples=50)
def test_labels_and_irreducibles(table, support):
    support = min(support, len(table))
    lattice = fcakit.Lattice(fcakit.Context(table), support)
    intents, everything = intents_of(lattice), naive.concepts(table)
    rows = [naive.intent(table, [g]) for g in range(len(table))]
    closures = [naive.intent(table, naive.extent(table, [m])) for m in range(table.shape[1])]
    for homes, own in (lattice.object_concepts, rows), (lattice.attribute_concepts, closures):
        assert homes.tolist() == [intents.index(x) if x in intents else -1 for x in own]
    for i, intent in enumerate(intents[:10]):
        assert [*map(positions, lattice.reduced_labels(i))] == [
            {k for k, x in enumerate(own) if x == intent} for own in (rows, closures)
        ]
    lowers, uppers = (
        [pair[k] for pair in naive_order.covers([b for _, b in everything])] for k in (0, 1)
    )
    assert intents_of(lattice.join_irreducibles) == [x for x in intents if uppers.count(x) == 1]
    assert intents_of(lattice.meet_irreducibles) == [x for x in intents if lowers.count(x) == 1]

    aoc = fcakit.aoc_poset(lattice.context)
    assert sorted(map(sorted, intents_of(aoc))) == sorted(map(sorted, {*rows, *closures}))
    assert edges(aoc) == naive_order.covers({*rows, *closures})


@given(modest, st.integers(0, 99))
@settings(max_examples=40)
def test_a_poset_of_any_concepts(table, seed):
    concepts = fcakit.mine(fcakit.Context(table))
    chosen = concepts[np.random.default_rng(seed).permutation(len(concepts))[: len(concepts) // 2]]
    poset = fcakit.Poset(chosen)
    assert edges(poset) == naive_order.covers(intents_of(chosen))
    assert [poset.index(concept) for concept in chosen[:5]] == list(range(len(chosen)))[:5]


@pytest.mark.parametrize(
    "options",
    [
        {"method": "boxes"},
        {"method": "nextclosure", "order": "given"},
        {"method": "rrfca", "rank": 3},
        {"order": fcakit.Order("objects", range(6)), "min_support": 3},
    ],
)
def test_a_lattice_takes_the_arguments_of_mine(options):
    lattice = fcakit.Lattice(defrein(), **options)
    plain = fcakit.Lattice(defrein(), lattice.min_support)
    assert list(lattice) == list(fcakit.mine(defrein(), **options))
    assert same_lattice(lattice, plain)
    assert same_lattice(lattice.add_objects({"x": "a"}), plain.add_objects({"x": "a"}))


def test_a_poset_is_concepts_and_answers_for_the_whole_lattice():
    whole, poset = fcakit.LazyLattice(defrein()), fcakit.aoc_poset(defrein())
    assert poset.to_frame().equals(poset.concepts.to_frame())
    assert list(poset[poset.supports > 2]) == [c for c in poset if c.support > 2]
    assert poset.top is poset.bottom is poset.locate([]) is None
    for a, b in combinations(poset, 2):
        assert poset.leq(a, b) == whole.leq(a, b) == (set(a.extent) <= set(b.extent))
        assert poset.meet(a, b) == (meet if (meet := whole.meet(a, b)) in list(poset) else None)
        assert poset.join(a, b) == (join if (join := whole.join(a, b)) in list(poset) else None)
    assert poset[poset.locate("c")] == whole.find("c")


@pytest.mark.parametrize("few", [1, 3, 512])
@pytest.mark.parametrize("objects", [63, 64, 65, 600])
def test_lazy_neighbours_do_not_depend_on_how_they_are_found(monkeypatch, few, objects):
    monkeypatch.setattr("fcakit.order.covers.upper._FEW", few)
    context = fcakit.random_context(objects, 9, 0.4, seed=0)
    lattice, lazy = fcakit.Lattice(context), fcakit.LazyLattice(context)
    for concept in *lattice[::17], lattice.bottom:
        for step in "upper_neighbours", "lower_neighbours":
            one, other = (getattr(way, step)(concept) for way in (lattice, lazy))
            assert sorted((c.intent, c.support) for c in one) == sorted(
                (c.intent, c.support) for c in other
            )


def test_an_iceberg_ends_at_its_support():
    lattice = fcakit.Lattice(defrein(), min_frequency=0.5)
    a, b = lattice.find("a"), lattice.find("b")
    assert lattice.bottom is lattice.meet(a, b) is lattice.find(["a", "e"]) is None
    assert lattice.join(a, b) == lattice.top
    assert lattice.add_objects({"x": "a", "y": "b"}).min_support == 4


@given(modest, st.data())
def test_updating_equals_rebuilding(table, data):
    first, second = sorted(data.draw(st.integers(0, len(table))) for _ in range(2))
    support = min(first, data.draw(st.sampled_from([0, 0, 0, 2])))
    before = fcakit.Lattice(fcakit.Context(table[:first]), support)
    kept = pickle.loads(pickle.dumps(before))
    lattice = before.add_objects(fcakit.Context(table[first:second]))
    lattice = lattice.add_objects(fcakit.Context(table[second:]))
    assert same_lattice(lattice, fcakit.Lattice(fcakit.Context(table), support))
    assert same_lattice(before, kept)
    assert lattice.covers.tolist() == sorted(lattice.covers.tolist(), key=lambda e: e[::-1])
    for i in 0, len(lattice) // 2, len(lattice) - 1:
        assert lattice.index(lattice[i]) == lattice.concepts.locate(lattice[i].intent) == i


def test_an_update_does_not_mine(monkeypatch):
    lattice = fcakit.Lattice(defrein())
    with monkeypatch.context() as patch:
        patch.setattr("fcakit.order.lattice._mined", None)
        lattice = lattice.add_objects({"x": ["g", "a", "new"], "1": "b"})
        lattice = lattice.add_objects(fcakit.Context([[1, 1, 0]], None, ["g", "new", "newer"]))
    assert lattice.context.objects[-3:] == ("x", "1 (2)", "8")
    assert lattice.context.intent("x") == ("a", "g", "new")
    assert same_lattice(lattice, fcakit.Lattice(lattice.context))


def test_an_update_that_changes_much_or_the_bottom():
    table = ~np.eye(14, dtype=bool)
    lattice = fcakit.Lattice(fcakit.Context(table[:1])).add_objects(fcakit.Context(table[1:]))
    assert (len(lattice), len(lattice.covers)) == (2**14, 14 * 2**13)
    lattice = fcakit.Lattice(fcakit.Context([[1, 1], [1, 0]])).add_objects({"x": "new"})
    assert same_lattice(lattice, fcakit.Lattice(lattice.context))


def test_equal_keys_cause_no_error(monkeypatch):
    context, real = defrein(), index.random_codes
    expected = fcakit.Lattice(context)

    def codes(width, seed=0):
        return real(width, seed) if seed else np.ones(width, np.int64)

    monkeypatch.setattr(index, "random_codes", codes)
    assert same_lattice(fcakit.Lattice(context), expected)

    def codes(width, seed=0):  # {a, g} has the key of {b, d}, and is no intent
        a, b, c, d, *rest = real(width, seed).tolist()
        return np.array([a, b, c, d, *rest[:-1], (b + d - a + 2**63) % 2**64 - 2**63])

    monkeypatch.setattr(index, "random_codes", lambda w, s=0: real(w, s) if s else codes(w))
    lattice = fcakit.Lattice(context).add_objects({"x": ["a", "g"]})
    assert lattice.find(["a", "g"]).extent == ("2", "x")
    assert same_lattice(lattice, fcakit.Lattice(lattice.context))


def test_exports():
    lattice = fcakit.Lattice(defrein())
    graph = lattice.to_networkx(extents=True)
    assert sorted(graph.edges) == sorted(map(tuple, lattice.covers.tolist()))
    assert graph.nodes[lattice.index(lattice.find("c"))] == {
        "support": 3,
        "intent": ("c", "g"),
        "extent": ("2", "3", "10"),
        "objects": (),
        "attributes": ("c", "g"),
    }
    for backend in "pandas", "polars", "pyarrow":
        frame = lattice.edge_table(backend)
        assert np.array_equal(frame["upper"], lattice.covers[:, 1])
        assert np.array_equal(frame["lower_support"], lattice[lattice.covers[:, 0]].supports)


def test_a_deep_lattice_pickles_and_prints():
    lattice = pickle.loads(pickle.dumps(fcakit.Lattice(fcakit.Context(np.tri(1500, dtype=bool)))))
    assert str(lattice) == "<Lattice: 1,500 concepts, 1,499 covers>"
    assert len(lattice.ideal(lattice.top)) == 1500


def test_a_lattice_too_large_is_refused_but_can_be_walked():
    with pytest.raises(fcakit.TooManyConceptsError, match="min_support"):
        fcakit.Lattice(contranominal(60), max_memory=10**7)
    assert len(fcakit.mine(contranominal(16), max_memory=11 * 10**6)) == 2**16
    with pytest.raises(fcakit.TooManyConceptsError):  # by its covers
        fcakit.Lattice(contranominal(16), max_memory=11 * 10**6)
    lazy = fcakit.LazyLattice(contranominal(60))
    concept = lazy.meet(lazy.attribute_concept(3), lazy.attribute_concept(7))
    assert (len(lazy.upper_neighbours(concept)), len(lazy.lower_neighbours(concept))) == (2, 58)
    assert lazy.object_concept(5).extent == ("5",)


def test_bad_arguments():
    lattice, lazy = fcakit.Lattice(defrein()), fcakit.LazyLattice(defrein())
    foreign = fcakit.mine(fcakit.Context([[1]], None, ["c"]))[0]
    for call, message in [
        (lambda: fcakit.Lattice([[1]]), "expected a Context"),
        (lambda: fcakit.LazyLattice([[1]]), "expected a Context"),
        (lambda: fcakit.aoc_poset(lattice), "expected a Context"),
        (lambda: fcakit.Lattice(defrein(), 7), "more than the 6 objects"),
        (lambda: fcakit.Lattice(defrein(), start="a"), "form no lattice"),
        (lambda: fcakit.Poset(lattice[[1, 1]]), "repeated"),
        (lambda: lattice.ideal("a"), "find"),
        (lambda: lazy.meet("a"), "find"),
        (lambda: lattice.index(foreign), "not in this Lattice"),
        (lambda: lazy.upper_neighbours(foreign), "no concept of this context"),
        (lambda: lattice.add_objects([["a"]]), "mapping"),
    ]:
        with pytest.raises(fcakit.InputError, match=message):
            call()
    with pytest.raises(IndexError):
        lattice.ideal(21)


@pytest.mark.parametrize("folder", ["bench", "formats"])
def test_known_numbers_of_covers(data, folder):
    with (data / folder / "expected.tsv").open() as file:
        known = [row for row in csv.DictReader(file, delimiter="\t") if row["covers"]]
    assert known
    for row in known:
        lattice = fcakit.Lattice(fcakit.read(data / folder / row["file"]))
        sizes = int(row["concepts"]), int(row["covers"])
        assert (len(lattice), len(lattice.covers)) == sizes, row["file"]

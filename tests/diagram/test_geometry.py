"""Every layout keeps the rules, and shows the structure that a lattice has."""

import naive
import naive_order
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pictures import check, random_context
from tables import contranominal, defrein

import fcakit

LAYOUTS = ["auto", "layered", "additive", "dominance"]


@settings(max_examples=20)
@given(
    st.builds(
        random_context,
        st.integers(0, 99),
        st.integers(0, 14),
        st.integers(0, 9),
        st.floats(0.2, 0.8),
    ),
    st.sampled_from(LAYOUTS),
    st.sampled_from([{}, {"show": "aoc"}, {"max_concepts": 9}, {"size": "support"}]),
)
def test_generated_lattices_keep_the_rules(context, layout, options):
    check(fcakit.draw(context, layout=layout, **options))


@pytest.mark.parametrize("layout", LAYOUTS[1:])
def test_large_lattices_keep_the_rules(layout):
    context = random_context(1, 40, 15, 0.38)
    marked = fcakit.mine(context)[::7]
    diagram = fcakit.draw(context, layout=layout, max_concepts=500, highlight=marked)
    assert len(diagram.poset) > 250
    check(diagram)


@pytest.mark.parametrize(
    "table",
    [
        *(np.ones(shape, bool) for shape in [(0, 0), (0, 2), (2, 0), (1, 1)]),
        np.zeros((2, 2), bool),
        np.eye(63, dtype=bool),
        np.tri(64, dtype=bool),
        np.repeat(np.eye(5, dtype=bool), 13, axis=1),
    ],
    ids=lambda table: str(table.shape),
)
def test_extreme_shapes(table):
    check(fcakit.draw(fcakit.Context(table)))
    check(fcakit.draw(fcakit.Context(table), layout="additive", show="aoc"))


def test_the_edges_are_the_covers():
    diagram = fcakit.draw(defrein())
    intents = [frozenset("abcdefg".index(m) for m in concept.intent) for concept in diagram.poset]
    drawn = {(intents[lower], intents[upper]) for lower, upper in check(diagram).ends}
    assert drawn == naive_order.covers(naive.intents(defrein().to_numpy()))


@pytest.mark.parametrize("size", [3, 4, 5])
def test_a_boolean_lattice_is_a_cube(size):
    diagram = fcakit.draw(contranominal(size))
    vectors = np.round(np.diff(diagram.positions[diagram.poset.covers], axis=1)[:, 0], 3)
    assert (diagram.layout, len(np.unique(vectors, axis=0))) == ("additive", size)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_planar_lattice_has_no_crossings(layout):
    stairs = np.tri(4, 3, -1, dtype=bool)
    grid = fcakit.Context([np.append(one, other) for one in stairs for other in stairs])
    assert check(fcakit.draw(grid, layout=layout)).crossings() == 0


@pytest.mark.parametrize("size", [7, 10])
def test_a_grid_has_straight_lines(size):
    stairs = np.tri(size, size - 1, -1, dtype=bool)
    diagram = fcakit.draw(fcakit.Context([np.append(a, b) for a in stairs for b in stairs]))
    vectors = np.round(np.diff(diagram.positions[diagram.poset.covers], axis=1)[:, 0], 3)
    assert len(np.unique(vectors, axis=0)) == 2


@pytest.mark.parametrize("size", [3, 4, 7, 9])
def test_the_interordinal_scale_is_a_triangle(size):
    diagram = fcakit.draw(fcakit.standard_scale("interordinal", size))
    intervals = [concept.extent for concept in diagram.poset if concept.extent]
    x, y = diagram.positions[diagram.poset.supports > 0].T
    middles = [np.mean(list(map(int, extent))) for extent in intervals]
    assert abs(np.corrcoef(x, middles)[0, 1]) == pytest.approx(1)
    assert np.corrcoef(y, list(map(len, intervals)))[0, 1] == pytest.approx(-1)


def test_two_extensions_draw_a_planar_lattice_without_crossings():
    one, other = np.arange(14), np.random.default_rng(0).permutation(14)
    order = fcakit.Context((one[:, None] <= one) & (other[:, None] <= other))
    assert check(fcakit.draw(order, layout="dominance")).crossings() == 0


def test_living_beings_are_symmetric(data):
    x, y = fcakit.draw(
        fcakit.read(data / "formats/fcatools-contexts/livingbeings_en.cxt")
    ).positions.T
    points = set(zip((x - x[0]).round().tolist(), y.round().tolist(), strict=True))
    assert sum((-a, b) in points for a, b in points) >= 16


def test_labels_keep_off_the_edges_where_there_is_room(animals):
    picture = check(fcakit.draw(animals))
    start, stop = picture.lines.T
    points = start + np.linspace(0, 1, 200)[:, None] * (stop - start)
    for x, y, width, height in picture.boxes + np.array([2, 2, -4, -4]):
        across, down = points.real - x, points.imag - y
        assert not np.any((across > 0) & (across < width) & (down > 0) & (down < height))


def test_like_attributes_stand_in_their_order():
    diagram = fcakit.draw(fcakit.Context(np.eye(7, dtype=bool)))
    assert np.all(np.diff(diagram.positions[diagram.poset.attribute_concepts, 0]) > 0)


def test_the_drawing_depends_on_the_seed_alone():
    context = random_context(2, 12, 8, 0.5)
    first = fcakit.draw(context, jobs=1).render()
    assert first == fcakit.draw(context, jobs=2).render() != fcakit.draw(context, seed=1).render()


def test_sifting_finds_the_cheapest_column():
    from fcakit.diagram.layout.energy import score_of
    from fcakit.diagram.layout.graph import LAYER, Graph, Spacing
    from fcakit.diagram.layout.sifting import Raster, anneal

    graph, random = (
        Graph.of(fcakit.Lattice(defrein())._lower_sets, np.zeros(21)),
        np.random.default_rng(0),
    )
    x, y = random.random(21) * 600, graph.depth * LAYER
    style = Spacing(clear=9.0, apart=1e-1, collision=3.0)

    def cost(node, at):
        return score_of(graph, np.where(np.arange(21) == node, at, x), y, style).energy

    for node in range(21):
        least = min(cost(node, 20.0 * column) for column in range(31))
        grid = Raster.of(graph, 600.0, 20.0, LAYER, 0)
        moved = x.copy()
        anneal(graph, (moved, y), style, grid, np.zeros(1), random, np.array([node]))
        assert cost(node, moved[node]) == least


@pytest.mark.parametrize(
    ("name", "most"),
    [("planets_en", 0), ("livingbeings_en", 8), ("tealady", 175), ("music_en", 3500)],
)
def test_public_contexts(data, name, most):
    diagram = fcakit.draw(fcakit.read(data / f"formats/fcatools-contexts/{name}.cxt"))
    assert not diagram.caption
    assert check(diagram).crossings() <= most

"""The workbench's answers, without a server or a browser."""

import json
from base64 import b64decode
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

import fcakit
from fcakit.diagram.labels.target import Target
from fcakit.workbench.saved import opened
from fcakit.workbench.session import Session
from fcakit.workbench.steps import Visit

LATTICE = {"view": "lattice", "has": []}


def session(source=None, **reading):
    return Session(*opened(source, reading))


def change(own, action, **arguments):
    return own.answer(action, arguments)


@pytest.mark.parametrize(
    "shape", [(0, 0), (0, 2), (2, 0), (1, 1), (9, 5), (63, 6), (64, 6), (65, 6)]
)
def test_a_step_agrees_with_the_definitions(shape):
    random = np.random.default_rng(shape)
    table = random.random(shape) < 0.6
    table[:, -1:] &= table[:, :1]  # so that not every attribute leads to a neighbour
    context, values = fcakit.Context(table), random.choice([0, 1, 2.5, np.nan], shape[0])
    subsets = [s for k in range(shape[1] + 1) for s in combinations(range(shape[1]), k)]
    extents = {s: table[:, list(s)].all(axis=1) for s in subsets}
    closures = {s: frozenset(np.flatnonzero(table[e].all(axis=0))) for s, e in extents.items()}
    sizes = {closures[s]: extents[s].sum() for s in subsets}
    for chosen, intent in closures.items():
        step = Visit(context, np.array(chosen, np.int32), Target(values, None))
        lower, upper = [b for b in sizes if b > intent], [b for b in sizes if b < intent]
        assert set(step.intent) == intent
        assert {frozenset(n.intent): n.support for n in step.below} == {
            b: sizes[b] for b in lower if sizes[b] and not any(c < b for c in lower)
        }
        assert {frozenset(n.intent): n.support for n in step.above} == {
            b: sizes[b] for b in upper if not any(c > b for c in upper)
        }
        for m in step.narrowing:
            own = values[extents[chosen] & table[:, m] & ~np.isnan(values)]
            assert step.values[m] == pytest.approx(own.mean() if len(own) else np.nan, nan_ok=True)


@pytest.mark.parametrize("shape", [(0, 0), (0, 2), (2, 0), (1, 1)])
def test_every_request_takes_a_trivial_context(shape):
    own = session(fcakit.Context(np.ones(shape, bool)))
    assert own.concept([])["count"] == shape[0]
    for view in "lattice", "neighbours":
        assert len(own.picture(view=view, has=[])["intents"]) == 1
    assert len(own.table()["rows"]) == shape[0]
    assert len(
        own.rules(exact=True, by="lift", support=0, confidence=1, about=[])["rules"]
    ) == bool(shape[1])
    assert bool(own.exploration()["question"]) == bool(shape[1])


def test_rare_attributes_are_among_the_ways_to_narrow(data):
    own = session(data / "tables/mushroom.csv")
    ways = {way["name"]: way for way in own.concept(["odor=n"], "class=p")["narrowing"]}
    assert (ways["class=p"]["count"], ways["class=p"]["value"]) == (120, "100.0%")
    for segment in own.segments("class=p")["segments"]:
        found = own.concept(segment["has"], "class=p")
        assert (found["count"], found["value"]) == (segment["count"], segment["value"])


def test_exploring_by_requests_finds_the_canonical_basis():
    domain = fcakit.read("animals.csv")
    own = session(domain.subcontext(["bat"]))
    while question := own.exploration()["question"]:
        having, obeying = (set(domain.extent(question[side])) for side in ("premise", "conclusion"))
        if name := min(having - obeying, default=None):
            change(own, "reject", name=name, attributes=domain.intent(name))
        else:
            change(own, "accept")
    accepted, basis = (
        fcakit.Implications(own.work.accepted, domain.attributes),
        fcakit.canonical_basis(domain),
    )
    assert len(accepted) == len(basis) and accepted.entails(basis) and not accepted.check(domain)


def test_an_edit_withdraws_only_the_answers_that_it_refutes():
    own = session("animals.csv")
    change(own, "accept")
    change(own, "rename", side="attributes", name="lays eggs", to="oviparous")
    assert own.work.accepted == ((["has feathers"], ["oviparous"]),)
    change(own, "cross", object="duck", attribute="oviparous", present=False)
    assert not own.work.accepted
    own.undo()
    assert own.work.accepted


def test_saved_work_comes_back_and_the_original_stays(tmp_path):
    own, original = session("animals.csv"), Path("animals.csv").read_bytes()
    own.picture(**LATTICE)
    change(own, "add", side="objects", name="жук")
    change(own, "accept")
    assert len(list(tmp_path.iterdir())) == 2
    assert not own.save()["unsaved"] and Path("animals.csv").read_bytes() == original
    for name in "animals.csv", "animals.csv.workbench.json":
        again = session(name)
        assert (again.work.context, again.work.accepted) == (own.work.context, own.work.accepted)
        assert again.picture(**LATTICE) == own.picture(**LATTICE)
    Path("animals.csv").write_bytes(original + b"moth,X,,X,,,\n")
    with pytest.raises(fcakit.InputError, match="another version of animals"):
        session("animals.csv")


def test_a_table_is_saved_as_its_scales_without_its_rows():
    own = session("hikes.csv")
    change(own, "rescale", scales={"length": "ordinal:10", "region": "ignore"})
    own.save()
    assert session("hikes.csv").work.context == own.work.context
    assert "length≥10" in own.work.context.attributes
    assert "Heron" not in own.document.path.read_text("utf-8")
    with pytest.raises(fcakit.InputError, match="needs a cross table"):
        change(own, "add", side="objects", name="x")


def test_saving_replaces_no_other_file():
    Path("animals.csv.workbench.json").write_text("notes")
    with pytest.raises(fcakit.InputError, match="is no saved workbench"):
        session("animals.csv").save()
    for _ in range(2):
        session().save()
    assert len(list(Path().glob("untitled*"))) == 2


@pytest.mark.parametrize(
    "damage", [{"version": 9}, {"places": [1]}, {"accepted": 1}, {"context": {"rows": [[9]]}}]
)
def test_damaged_work_gets_one_message(damage):
    own = session()
    own.save()
    own.document.path.write_text(json.dumps(json.loads(own.document.path.read_text()) | damage))
    with pytest.raises(fcakit.InputError, match="move it away"):
        session(own.document.path)


def test_exports():
    own = session("hikes.csv")
    files = {
        format: b64decode(own.export(format, view="neighbours", has=["dogs"])["content"])
        for format in ("pdf", "tikz", "csv", "cxt")
    }
    assert files["pdf"].startswith(b"%PDF") and b"tikzpicture" in files["tikz"]
    for format in "csv", "cxt":
        Path(f"out.{format}").write_bytes(files[format])
        assert fcakit.read(f"out.{format}") == own.work.context


def test_nodes_that_stay_keep_their_places():
    def places():
        scene, intents = own._scene(own.work, **LATTICE)
        at = {b: np.array([node.x, node.y]) for b, node in zip(intents, scene.nodes, strict=True)}
        return {intent: point - at[()] for intent, point in at.items()}

    own = session("animals.csv")
    before = places()
    change(own, "cross", object="rabbit", attribute="swims", present=True)
    after = places()
    assert before.keys() != after.keys()
    assert all(np.allclose(before[b], after[b], atol=0.2) for b in before.keys() & after.keys())


def test_a_diagram_that_grows_from_nothing_is_not_squeezed():
    own = session()
    for name in "abcde":
        for side in "attributes", "objects":
            own.picture(**LATTICE)
            change(own, "add", side=side, name=name)
    for object, attribute in combinations("abcde", 2):
        own.picture(**LATTICE)
        change(own, "cross", object=object, attribute=attribute, present=True)
    scene, _ = own._scene(own.work, **LATTICE)
    assert np.median([scene.nodes[e.lower].y - scene.nodes[e.upper].y for e in scene.edges]) > 35


def test_the_rules_of_a_large_table_are_at_first_the_short_list(serve):
    cells = np.random.default_rng(0).random((400, 14)) < 0.3
    cells[:, 1] |= cells[:, 0]
    own = serve(fcakit.Context(cells))._session
    asked = {"by": "leverage", "confidence": 0, "about": []}
    [rule] = own.rules(exact=False, support=None, **asked)["rules"]
    assert (rule["premise"], rule["conclusion"]) == (("0",), ("1",))
    assert len(own.rules(exact=False, support=1, **asked)["rules"]) == 300
    assert "20 objects" in own.rules(exact=True, support=None, **asked)["note"]

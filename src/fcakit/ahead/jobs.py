"""Small jobs that together call every kernel, with the types of arguments that real jobs have."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

import fcakit
from fcakit.core.context import Context
from fcakit.order.measures.registry import MEASURES
from fcakit.workbench.steps import Visit


def _contexts() -> list[Context]:
    """A tall one and a wide one, since many functions treat them differently."""
    table = np.random.default_rng(0).random((90, 9)) < 0.4
    return [Context(table), Context(table.T)]


def _table() -> dict[str, Any]:
    random = np.random.default_rng(0)
    size, hue = random.integers(100, size=300), random.choice(["red", "tan", "grey"], 300)
    return {"size": size, "hue": hue, "kind": np.where((size > 40) & (hue != "red"), "a", "b")}


def tall_tables(folder: Path) -> None:
    """The engine has a second form for them."""
    fcakit.count(fcakit.random_context(20_000, 30, 0.4, seed=0), min_frequency=0.05)


def mining(folder: Path) -> None:
    for k, context in enumerate(_contexts()):
        for ending in "dat", "csv", "cxt":
            fcakit.write(context, path := folder / f"{k}.{ending}")
            fcakit.write_concepts(fcakit.read(path), folder / "listed.csv", extents=True)
        fcakit.count([path], 3, partitioned=True)
        store = fcakit.write_store(context, folder / f"{k}.fca")
        list(fcakit.search(store, containing="0"))
        store.find("1")
        for method in "boxes", "nextclosure", "rrfca":
            list(fcakit.mine(context, method=method))
        list(fcakit.boxes(context, maximal=True))
        fcakit.randomize(context, seed=0)
    # Where names may fill much memory, a listing measures them first.
    names = ["long" * 250_000, *"bcdefghi"]
    fcakit.write_concepts(
        Context(_contexts()[0].to_numpy(), None, names), folder / "long.csv", min_support=10
    )


def classifier(folder: Path) -> None:
    from sklearn.pipeline import make_pipeline

    table = _table()
    classes, words = table.pop("kind"), np.array(["sea", "gull", "sail", "hoof", "mane", "hay"])
    texts = [" ".join(words[(np.arange(n) * n % 4) + 2 * (n % 2)]) for n in range(20, 80)]
    for rule in "weighted", "strict":
        for scaler, data, labels in [
            (fcakit.TableScaler(), table, classes),
            (fcakit.TextScaler(), texts, ["sea", "land"] * 30),
        ]:
            model = make_pipeline(scaler, fcakit.HypothesisClassifier(rule)).fit(data, labels)
            fcakit.save_model(model, folder / "saved.model")
            fcakit.report(fcakit.load_model(folder / "saved.model"), data)
    fcakit.segments(_table(), "kind=a")
    fcakit.segments(_table(), "size")
    fcakit.segments(_contexts()[0], "0")


def rules(folder: Path) -> None:
    for context in _contexts():
        basis = fcakit.canonical_basis(context, 2)
        basis.closure("0")
        basis.check(Context(~context.to_numpy()))
        basis.write(folder / "basis.txt")
        fcakit.proper_premises(context, 2)
        fcakit.association_rules(context, 3, 0.5, backend=None).write(folder / "rules.csv")
        fcakit.association_rules(context, 3, conclusion="0", max_length=3, backend=None)
        for kind in "frequent", "closed", "maximal":
            list(fcakit.itemsets(context, kind, 4, max_length=3))
    fcakit.canonical_basis(fcakit.scale(_table())).abridged()
    fcakit.context_of("a -> b")


def order(folder: Path) -> None:
    for context in _contexts():
        lattice = fcakit.Lattice(context)
        lattice.add_objects({"new": ["0", "2"]})
        fcakit.Lattice(context, 4)
        fcakit.LazyLattice(context).upper_neighbours(lattice[3])
        Visit(context, np.array([0], np.int32), None)
        fcakit.aoc_poset(context)
        fcakit.reduce(context)
        for measure in MEASURES:
            fcakit.top(context, 3, measure)
            fcakit.measure(lattice, measure)
        for layout in "layered", "additive", "dominance":
            fcakit.draw(context, max_concepts=20, layout=layout).render("svg")


def factors(folder: Path) -> None:
    for context in _contexts():
        for kind in "boolean", "disjoint", "blocks":
            fcakit.factorize(context, 3, kind=kind)
        fcakit.factorize(context, kind="disjoint")
        fcakit.write(fcakit.factorize(context).assignments, folder / "roles.cxt")
        concepts = fcakit.mine(context)
        fcakit.order_by_coverage(context, concepts)
        fcakit.disjointness(context, concepts)
        fcakit.disjointness(context, concepts[:5], together=True)
    # So many crosses are counted by other kernels.
    large = fcakit.random_context(40_000, 6, 0.6, seed=0)
    fcakit.disjointness(large, fcakit.mine(large))


def variants(folder: Path) -> None:
    grades = {"sweet": [1, 0.5, 0], "ripe": [1, 1, 0.5]}
    for context in (
        fcakit.FuzzyContext(grades),
        fcakit.IntervalContext(grades),
        fcakit.TriadicContext([(k % 3, k % 4, k % 5) for k in range(30)]),
    ):
        list(fcakit.mine(context))
    fcakit.FuzzyContext(grades).basis()
    family = {"nodes": _contexts()[0].subcontext(range(5))}
    fcakit.relate(family, [fcakit.Relation("to", "nodes", "nodes", [("0", "1"), ("1", "2")])])


JOBS: dict[str, Callable[[Path], None]] = {
    job.__name__: job for job in (tall_tables, mining, classifier, rules, order, factors, variants)
}

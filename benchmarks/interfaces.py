"""Time every public function and command on a small input, a large one and ten times that.

A job may grow faster than its input, so the growth of a result's length stands beside the time's.
`workbench.py` times `fcakit open` step by step, and `start.py` the compiling.
"""

import argparse
import logging
import re
import tempfile
import warnings
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any
from urllib.request import urlopen

from generated import Inputs, for_tables, for_texts
from timing import FCAKIT, Cost, forked, machine, peak_mib, table, timed

import fcakit


def first(context: fcakit.Context, objects: int) -> fcakit.Context:
    return context.subcontext(context.objects[:objects])


def workbench(context: fcakit.Context) -> None:
    with fcakit.open_workbench(context, browser=False) as bench:
        urlopen(bench.address, b'{"action": "concept", "has": ["group=A"]}').read()


f = fcakit
FUNCTIONS: dict[str, Callable[[Inputs], Callable[[], object]]] = {
    "Context(matrix)": lambda x: partial(f.Context, x.matrix),
    "Context(array)": lambda x: partial(f.Context, x.survey.to_numpy()),
    "Context.from_baskets": lambda x: partial(f.Context.from_baskets, x.lists),
    "Context.from_pairs": lambda x: partial(
        f.Context.from_pairs, [(g, m) for g, row in enumerate(x.lists) for m in row]
    ),
    "Context.apposition": lambda x: partial(x.survey.apposition, x.baskets),
    "Context.subposition": lambda x: partial(x.survey.subposition, x.survey),
    "Context.complement": lambda x: x.survey.complement,
    "Context.without": lambda x: partial(x.survey.without, "0", "group=A"),
    "random_context": lambda x: partial(f.random_context, x.rows, 100, 0.1, seed=0),
    "standard_scale, √rows values": lambda x: partial(
        f.standard_scale, "interordinal", int(x.rows**0.5)
    ),
    "scale(survey)": lambda x: partial(f.scale, x.frame),
    "read(survey)": lambda x: partial(f.read, x.csv),
    "read(baskets)": lambda x: partial(f.read, x.dat),
    "read_table(survey)": lambda x: partial(f.read_table, x.csv),
    "read_partitions(2 surveys)": lambda x: partial(f.read_partitions, [x.csv, x.csv]),
    "read_texts(texts)": lambda x: partial(f.read_texts, x.texts),
    "read_examples(survey)": lambda x: partial(f.read_examples, x.csv, target="group"),
    "describe_file(survey)": lambda x: partial(f.describe_file, x.csv),
    "scale_texts(texts)": lambda x: partial(f.scale_texts, x.corpus.texts),
    "write(survey)": lambda x: partial(f.write, x.survey, x.new(".cxt")),
    "count(baskets)": lambda x: partial(f.count, x.baskets),
    "mine(baskets)": lambda x: partial(f.mine, x.baskets),
    "mine(baskets), rrfca": lambda x: partial(f.mine, x.baskets, method="rrfca"),
    "mine(survey, 5%), boxes": lambda x: partial(
        f.mine, x.survey, method="boxes", min_frequency=0.05
    ),
    "stream(baskets)": lambda x: partial(deque, f.stream(x.baskets), 0),
    "Concepts.to_frame": lambda x: x.concepts.to_frame,
    "Concepts.find": lambda x: partial(x.concepts.find, ["3", "8"]),
    "next_closure(baskets)": lambda x: partial(f.next_closure, x.baskets, ["3", "8"]),
    "leads(baskets)": lambda x: partial(f.leads, x.baskets, 15),
    "boxes(baskets), dense": lambda x: partial(len, f.boxes(x.baskets, min_density=0.5)),
    "factorize(survey)": lambda x: partial(f.factorize, x.survey),
    "factorize(survey, 10)": lambda x: partial(f.factorize, x.survey, 10),
    "disjointness(iceberg)": lambda x: partial(f.disjointness, x.survey, x.frequent),
    "order_by_coverage(iceberg)": lambda x: partial(f.order_by_coverage, x.survey, x.frequent),
    "clarify(baskets)": lambda x: partial(f.clarify, x.baskets),
    "reduce(baskets)": lambda x: partial(f.reduce, x.baskets),
    "arrows(survey)": lambda x: partial(f.arrows, x.survey),
    "Lattice(baskets)": lambda x: partial(f.Lattice, x.baskets),
    "Lattice.add_objects(100)": lambda x: partial(x.lattice.add_objects, first(x.baskets, 100)),
    "LazyLattice.lower_neighbours": lambda x: partial(
        (lazy := f.LazyLattice(x.baskets)).lower_neighbours, lazy.find("3")
    ),
    "LazyLattice.upper_neighbours": lambda x: partial(
        (lazy := f.LazyLattice(x.survey)).upper_neighbours, lazy.object_concept("0")
    ),
    "aoc_poset(baskets)": lambda x: partial(f.aoc_poset, x.baskets),
    "top(survey), stability": lambda x: partial(f.top, x.survey, 20),
    "measure(iceberg), stability": lambda x: partial(f.measure, x.frequent),
    "stability_bounds(iceberg)": lambda x: partial(f.stability_bounds, x.frequent),
    "write_store(baskets)": lambda x: partial(f.write_store, x.baskets, x.new(".fca")),
    "open_store": lambda x: partial(f.open_store, x.store.path),
    "describe_store": lambda x: partial(f.describe_store, x.store.path),
    "search": lambda x: partial(f.search, x.store, containing=["3", "80"]),
    "best_matches": lambda x: partial(f.best_matches, x.store, ["3", "80", "200"]),
    "canonical_basis(baskets, 2)": lambda x: partial(f.canonical_basis, x.baskets, 2),
    "proper_premises(baskets, 2)": lambda x: partial(f.proper_premises, x.baskets, 2),
    "minimal_generators(baskets, 2)": lambda x: partial(f.minimal_generators, x.baskets, 2),
    "Implications.check": lambda x: partial(x.basis.check, x.baskets),
    "read_implications": lambda x: partial(f.read_implications, x.rules_file),
    "context_of(20 attributes)": lambda x: partial(
        f.context_of, f.canonical_basis(x.survey.subcontext(None, x.survey.attributes[:20]))
    ),
    "association_rules(survey, 5%)": lambda x: partial(
        f.association_rules, x.survey, min_frequency=0.05
    ),
    "association_rules(survey), top 10": lambda x: partial(
        f.association_rules, x.survey, conclusion="group=A", by="leverage", top=10
    ),
    "itemsets(baskets, 5)": lambda x: partial(f.itemsets, x.baskets, min_support=5),
    "itemsets(survey, 5%), maximal": lambda x: partial(
        f.itemsets, x.survey, "maximal", min_frequency=0.05
    ),
    "d_basis(baskets, 2)": lambda x: partial(f.d_basis, x.baskets, 2),
    "segments(survey)": lambda x: partial(f.segments, x.frame, "group=A"),
    "randomize(baskets)": lambda x: partial(f.randomize, x.baskets, seed=0),
    "write_concepts(baskets)": lambda x: partial(f.write_concepts, x.baskets, x.new(".csv")),
    "count(intervals, 50%)": lambda x: partial(
        f.count, f.IntervalContext(x.frame[["height", "weight"]].round()), min_frequency=0.5
    ),
    "mine(degrees), fuzzy": lambda x: partial(lambda path: f.mine(f.FuzzyContext(path)), x.degrees),
    "mine(triples), triadic": lambda x: partial(
        lambda path: f.mine(f.TriadicContext(path)), x.triples
    ),
    "relate(shop)": lambda x: partial(f.relate, x.family),
    "explore(10 attributes)": lambda x: partial(
        f.explore, (names := x.survey.attributes[:10]), x.survey.subcontext(attributes=names)
    ),
    "draw(survey)": lambda x: partial(f.draw, x.survey),
    "open_workbench, one step": lambda x: partial(workbench, x.survey),
    "fit(survey)": lambda x: partial(for_tables().fit, x.answers, x.frame["group"]),
    "predict(survey)": lambda x: partial(x.model.predict, x.answers),
    "classify(survey)": lambda x: partial(f.classify, x.model, x.answers),
    "decide(survey)": lambda x: partial(f.decide, x.model, x.answers),
    "explain(100 rows)": lambda x: partial(f.explain, x.model, x.answers[:100]),
    "save_model": lambda x: partial(f.save_model, x.model, x.new(".model")),
    "load_model": lambda x: partial(f.load_model, x.model_file),
    "describe_model": lambda x: partial(f.describe_model, x.model),
    "scorecard": lambda x: partial(f.scorecard, x.model),
    "export, SQL": lambda x: partial(f.export, x.model, to="sql", table="survey"),
    "fit(texts)": lambda x: partial(for_texts().fit, x.corpus.texts, x.corpus.labels),
    "predict(texts)": lambda x: partial(x.text_model.predict, x.corpus.texts),
    "class_markers(texts)": lambda x: partial(f.class_markers, x.text_model),
    "report(20 texts)": lambda x: partial(f.report, x.text_model, x.corpus.texts[:20]),
    "evaluate(survey)": lambda x: partial(f.evaluate, for_tables(), x.answers, x.frame["group"]),
    "StrictRule.decide(100 rows)": lambda x: partial(x.strict.decide, first(x.questions, 100)),
    "review(√rows of 12 attributes)": lambda x: partial(
        f.review,
        f.StrictRule(
            first(x.questions, n := int(x.rows**0.5)).subcontext(None, x.questions.attributes[:12]),
            x.frame["group"].tolist()[:n],
        ),
    ),
}
COMMANDS: dict[str, Callable[[Inputs], list[object]]] = {
    "info survey": lambda x: ["info", x.csv],
    "convert survey": lambda x: ["convert", x.csv, x.new(".cxt")],
    "mine baskets": lambda x: ["mine", x.dat],
    "mine survey --top 20": lambda x: ["mine", x.csv, "--top", 20],
    "mine baskets -o store": lambda x: ["mine", x.dat, "-o", x.new(".fca")],
    "mine baskets --kind frequent": lambda x: [
        *("mine", x.dat, "--kind", "frequent", "--min-support", 5)
    ],
    "mine surveys --partitioned": lambda x: [
        *("mine", x.csv, x.csv, "--partitioned", "--min-support", "5%")
    ],
    "mine survey --intervals": lambda x: [
        *("mine", x.csv, "--intervals", "--columns", "height", "--min-support", "50%")
    ],
    "mine degrees --fuzzy": lambda x: ["mine", x.degrees, "--fuzzy", "godel"],
    "mine triples --triadic": lambda x: ["mine", x.triples, "--triadic"],
    "relate shop": lambda x: ["relate", x.family],
    "search store": lambda x: ["search", x.store.path, "--containing", "3,80"],
    "leads baskets": lambda x: ["leads", x.dat],
    "boxes baskets, dense": lambda x: ["boxes", x.dat, "--min-density", 0.5],
    "factor survey": lambda x: ["factor", x.csv],
    "segments survey": lambda x: ["segments", x.csv, "--target", "group=A"],
    "draw survey --target": lambda x: ["draw", x.csv, "--target", "group=A"],
    "draw survey": lambda x: ["draw", x.csv],
    "rules baskets, 2": lambda x: ["rules", x.dat, "--min-support", 2],
    "rules baskets --by lift": lambda x: ["rules", x.dat, "--by", "lift", "--top", 10],
    "explore survey, 1 question": lambda x: ["explore", x.csv, "--save", x.new(".json")],
    "train texts": lambda x: ["train", x.texts, "-o", x.new(".model")],
    "train survey": lambda x: ["train", x.csv, "--target", "group", "-o", x.new(".model")],
    "classify survey": lambda x: ["classify", x.model_file, x.csv],
    "export": lambda x: ["export", x.model_file, "--to", "sql", "--table", "survey"],
    "evaluate survey": lambda x: ["evaluate", x.csv, "--target", "group"],
}


def as_process(arguments: list[object]) -> Cost:
    return Cost(*timed(partial(peak_mib, *FCAKIT, *arguments)))


def best(measure: Callable[[Any], Cost | None], job: Callable[[], Any]) -> Cost | None:
    """A short job gets three tries, since one stall would double its time."""
    first = measure(job())
    again = [measure(job()) for _ in range(2 if first and first.seconds < 1.5 else 0)]
    return min(filter(None, [first, *again]), default=None)


def rows(
    cases: dict[str, Callable[[Inputs], Any]],
    measure: Callable[[Any], Cost | None],
    inputs: list[Inputs],
    pattern: str,
) -> Iterator[list[object]]:
    for name, prepare in cases.items():
        if not re.search(pattern, name):
            continue
        warm = prepare(inputs[0])
        warm() if callable(warm) else measure(warm)
        # A fork costs more than many a small call.
        small = timed(prepare(inputs[0])) if callable(warm) else measure(prepare(inputs[0]))
        large, huge = (best(measure, partial(prepare, x)) for x in inputs[1:])
        if not (small and large and huge):
            yield [f"`{name}`", *(r[0] if r else "too long" for r in (small, large, huge))]
            continue
        seconds = [run.seconds for run in (small, large, huge)]
        longer = f"{huge.length / large.length:.1f}" if large.length else ""
        growth = f"{huge.seconds / large.seconds:.1f}", longer
        yield [f"`{name}`", *seconds, *growth, round(large.mib), round(huge.mib)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["functions", "commands"])
    parser.add_argument("--match", default="", help="a regular expression for the names")
    parser.add_argument("--rows", type=int, default=20_000, help="of a large input; a text is 50")
    parser.add_argument("--limit", type=int, default=60, help="seconds for a function")
    given = parser.parse_args()
    sizes = 200, given.rows, 10 * given.rows
    warnings.simplefilter("ignore")
    logging.disable()
    print(machine())
    header = ["", *(f"s, {rows:,}" for rows in sizes), "growth", "of the result"]
    header += [f"MiB, {rows:,}" for rows in sizes[1:]]
    with tempfile.TemporaryDirectory() as folder:
        inputs = [Inputs(rows, Path(tempfile.mkdtemp(dir=folder))) for rows in sizes]
        if given.only != "commands":
            table(
                "Functions",
                header,
                rows(FUNCTIONS, partial(forked, given.limit), inputs, given.match),
            )
        if given.only != "functions":
            table("Commands", header, rows(COMMANDS, as_process, inputs, given.match))


if __name__ == "__main__":
    main()

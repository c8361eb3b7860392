"""What holds for the package as a whole."""

import re
import subprocess
import sys
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import grimp
import pytest
from click.testing import CliRunner

import fcakit
from fcakit.cli.main import fcakit as command

PUBLIC = """
Arrows AssociationRule AssociationRules Atom Bins Biordinal Box Boxes Concept Concepts Context
Corpus Decision Decisions Diagram Dichotomic Disjointness Evaluation Examples Explanation
Exploration Factorization FcakitError FuzzyConcept FuzzyConcepts FuzzyContext FuzzyImplications
FuzzyLattice HypothesisClassifier Implication Implications InputError Interordinal IntervalConcept
IntervalConcepts IntervalContext Itemset Itemsets Lattice Lattices LazyLattice Leads LecticRange
Marker Markers MissingExtraError Nominal Order Ordinal Poset Precedents PrimedConcepts Query
Ranking Rate Reading Reduction Relation Report Scaling Score Scorecard Segment Segments Store
StoreError StrictRule Table TableScaler TextScaler TooManyConceptsError TriadicContext Triconcept
Triconcepts Verdict Violation WeightedHypothesis Workbench aoc_poset arrows association_rules
best_matches boxes canonical_basis clarify class_markers classify compile_kernels context_of count
d_basis decide describe_file describe_model describe_store disjointness draw evaluate explain
explore export factorize itemsets leads load_model measure mine minimal_generators next_closure
open_store open_workbench order_by_coverage proper_premises random_context randomize read
read_examples read_implications read_partitions read_table read_texts reduce relate report review
save_model scale scale_texts scorecard search segments stability_bounds standard_scale stream top
write write_concepts write_store
"""


def test_the_public_names_are_these():
    assert fcakit.__all__ == PUBLIC.split()
    assert [name for name in fcakit.__all__ if not getattr(fcakit, name).__doc__] == []


def test_every_function_and_command_is_in_the_benchmark_of_interfaces():
    script = (Path(__file__).parents[1] / "benchmarks" / "interfaces.py").read_text("utf-8")
    functions = {name for name in fcakit.__all__ if name.islower()}
    assert functions - set(re.findall(r"\b(?:f|fcakit)\.(\w+)", script)) == {"compile_kernels"}
    assert set(command.commands) - set(re.findall(r'\["(\w+)", x', script)) == {"compile", "open"}


def test_no_folder_has_more_than_15_files():
    files = (path for path in Path(fcakit.__file__).parent.rglob("*") if path.is_file())
    sizes = Counter(path.parent for path in files if path.parent.name != "__pycache__")
    assert [folder for folder, size in sizes.items() if size > 15] == []


def test_no_files_import_each_other_in_a_circle():
    graph = grimp.build_graph("fcakit", cache_dir=None)
    modules = graph.modules - {"fcakit"}  # which imports a name only when it is asked for
    imports = {name: graph.find_modules_directly_imported_by(name) for name in modules}
    assert len(list(TopologicalSorter(imports).static_order())) >= len(modules)


def test_no_two_classes_share_a_name():
    sources = (path.read_text("utf-8") for path in Path(fcakit.__file__).parent.rglob("*.py"))
    names = Counter(name for text in sources for name in re.findall(r"(?m)^class ([A-Z]\w*)", text))
    assert [name for name, count in names.items() if count > 1] == []


def test_no_name_is_shadowed_by_a_folder():
    assert not {path.stem for path in Path(fcakit.__file__).parent.iterdir()} & set(fcakit.__all__)


@pytest.mark.parametrize("name", command.commands)
def test_each_command_has_examples_with_real_options(name):
    text = CliRunner().invoke(command, [name, "--help"]).stdout
    examples = re.findall(rf"^ +fcakit {name} (.*)", text, re.MULTILINE)
    known = {o for p in command.commands[name].params for o in (*p.opts, *p.secondary_opts)}
    assert examples and set(re.findall(r"(?<= )--?[a-z-]+", " " + " ".join(examples))) <= known


def test_a_missing_extra_names_the_install_command():
    script = """
import sys
sys.modules.update(dict.fromkeys(["pandas", "polars", "networkx", "distributed", "vl_convert"]))
import fcakit
context = fcakit.Context([[1, 0], [1, 1]])
for job in (
    lambda: context.to_frame(),
    lambda: context.to_frame("polars"),
    lambda: fcakit.Lattice(context).to_networkx(),
    lambda: fcakit.count(context, client=object()),
    lambda: fcakit.draw(context).render("png"),
):
    try:
        job()
    except fcakit.MissingExtraError as error:
        print(error)
"""
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert re.findall(r"fcakit\[(\w+)\].*`pip install (.*)`", printed.stdout) == [
        ("pandas", "pandas"),
        ("polars", "polars"),
        ("networkx", "networkx"),
        ("cluster", "distributed"),
        ("images", "vl-convert-python"),
    ], printed.stderr

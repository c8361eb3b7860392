import csv
import io
import json
import re
from itertools import combinations, groupby
from pathlib import Path

import pytest
from click.testing import CliRunner

import fcakit
from fcakit import association_rules, canonical_basis, minimal_generators, proper_premises
from fcakit.cli.commands.rules import rules as command

ANIMALS = Path(__file__).parents[2] / "examples/animals.csv"


def rules(*arguments):
    return CliRunner().invoke(command, list(map(str, [ANIMALS, *arguments])))


@pytest.fixture(scope="module")
def context():
    return fcakit.read(ANIMALS)


def test_text_is_readable_and_marks_what_no_object_supports(context):
    lines = rules().stdout.splitlines()
    assert lines[0] == "has feathers → lays eggs (3 objects)"
    assert lines[-1].endswith(" → ⊥ (no object has these)")
    assert lines == list(map(str, canonical_basis(context)))


@pytest.mark.parametrize(
    ("basis", "function"),
    [
        ("canonical", canonical_basis),
        ("proper", proper_premises),
        ("generators", minimal_generators),
    ],
)
def test_implications_in_every_format(basis, function, context, tmp_path):
    expected = function(context)
    records = map(json.loads, rules("--basis", basis, "--format", "jsonl").stdout.splitlines())
    assert list(records) == expected.to_frame("pyarrow").to_pylist()
    rules("--basis", basis, "-o", tmp_path / "rules.csv")
    assert list(csv.reader(io.StringIO((tmp_path / "rules.csv").read_text()))) == [
        ["premise", "conclusion", "support"],
        *([*map("; ".join, rule), str(rule.support)] for rule in expected),
    ]
    assert rules("--basis", basis).stdout.splitlines() == list(map(str, expected))
    count = rules("--basis", basis, "--min-support", "25%", "--count").stdout
    assert count == f"{len(function(context, 2))}\n"


@pytest.mark.parametrize("basis", ["minimal", "luxenburger"])
def test_association_rules_in_every_format(basis, context):
    expected = association_rules(context, 2, 0.6, basis=basis, backend="pyarrow")
    options = "--basis", basis, "--min-support", 2, "--min-confidence", "60%", "--format"
    assert (
        list(map(json.loads, rules(*options, "jsonl").stdout.splitlines())) == expected.to_pylist()
    )
    rows = list(csv.DictReader(io.StringIO(rules(*options, "csv").stdout)))
    assert [float(row["lift"]) for row in rows] == expected["lift"].to_pylist()
    assert list(rows[0]) == expected.column_names
    assert (
        "∅ → hunts (5 of 7 objects, confidence 71.4%, lift 1.00)\n"
        in rules(*options, "text").stdout
    )


def test_only_a_table_with_scales_is_said_to_be_abridged(caplog):
    caplog.set_level("INFO", "fcakit")
    rules()
    assert "scales" not in caplog.text
    CliRunner().invoke(command, [str(ANIMALS.with_name("hikes.csv"))])
    assert "--unabridged" in caplog.text


def test_filters():
    assert (
        rules("--premise", "Has Feathers", "--conclusion", "lays eggs").stdout
        == rules("--top", 1).stdout
    )
    everything = rules("--min-confidence", 0.6).stdout.splitlines()
    kept = rules("--min-confidence", 0.6, "--attribute", "swims", "--attribute", "hunts").stdout
    assert kept.splitlines() == [r for r in everything if "swims" in r and "hunts" in r] != []
    assert rules("--min-support", 9, "--format", "csv").stdout == "premise,conclusion,support\n"
    assert "did you mean 'swims'" in str(rules("--premise", "swim").exception)


def test_check_and_background(tmp_path):
    (known := tmp_path / "known.txt").write_text("has feathers -> lays eggs\nflies -> lays eggs\n")
    result = rules("--check", known)
    assert (result.exit_code, result.stdout) == (1, "flies → lays eggs fails for bat\n")
    record = {"premise": ["flies"], "conclusion": ["lays eggs"], "counterexamples": ["bat"]}
    assert json.loads(rules("--check", known, "--format", "jsonl").stdout) == record
    assert rules("--check", known, "--format", "csv").stdout.endswith('"lays eggs","bat"\n')
    assert "'bat' contradicts" in str(rules("--background", known).exception)
    rules("--top", 3, "-o", known)
    assert (rules("--check", known).exit_code, rules("--check", known).stdout) == (0, "")
    assert rules("--background", known).stdout.splitlines() == rules().stdout.splitlines()[3:]
    assert "would be lost" in rules("--background", known, "-o", known).stderr


@pytest.mark.parametrize(
    "arguments",
    [
        ["--min-confidence", "80"],
        ["--basis", "proper", "--min-confidence", "80%"],
        ["--basis", "proper", "--background", "x"],
        ["--basis", "proper", "--by", "lift"],
        ["--basis", "luxenburger", "--by", "lift"],
        ["--check", "x", "--min-support", "2"],
    ],
)
def test_options_that_do_not_fit(arguments):
    assert rules(*arguments).exit_code == 2


def test_a_tables_rules_come_without_what_its_scales_say():
    def lines(*options):
        hikes = ANIMALS.with_name("hikes.csv")
        return CliRunner().invoke(command, [str(hikes), *options]).stdout.splitlines()

    context = fcakit.read(ANIMALS.with_name("hikes.csv"))
    short, whole = (
        fcakit.Implications(lines(*o), context.attributes) for o in ([], ["--unabridged"])
    )
    columns = [list(g) for _, g in groupby(context.attributes, lambda m: re.split("[=<≥]", m)[0])]
    truisms = [
        rule
        for c in columns
        for rule in canonical_basis(context.subcontext(attributes=c))
        if not rule.contradictory
    ]
    truisms += [
        f"{a}, {b} -> ⊥"
        for c in columns
        for a, b in combinations(c, 2)
        if not context.extent([a, b])
    ]
    scales = fcakit.Implications(truisms, context.attributes)
    assert len(short) < len(whole) == len(canonical_basis(context))
    assert not short.check(context)
    assert not any(scales.entails(rule) for rule in short)
    assert fcakit.Implications([*scales, *short], context.attributes).entails(whole)
    for line in (partial := lines("--min-confidence", "70%", "--min-support", "3")):
        left, right, count, lift = re.fullmatch(
            r"(.*) → (.*) \((\d+) of .*lift (.*)\)", line
        ).groups()
        left, right = ([m for m in side.split(", ") if m != "∅"] for side in (left, right))
        both, each = (
            len(context.extent(left + right)),
            [len(context.extent(s)) for s in (left, right)],
        )
        assert (int(count), lift) == (both, f"{10 * both / (each[0] * each[1]):.2f}")
        assert not any(m in scales.closure(set(left + right) - {m}) for m in right)
    assert len(partial) > 20
    assert (
        lines("--premise", "Climb >= 500,dogs")
        == lines("--premise", "dogs", "--premise", "climb≥500")
        != []
    )
    assert lines("--min-confidence", "70%", "--min-support", "3", "--top", "3") == partial[:3]


def test_a_conclusion_has_its_own_lift(tmp_path):
    rows = [
        f"{group},{churn}" for group in ("basic,north", "plus,south") for churn in ("Yes", "No")
    ]
    (file := tmp_path / "plans.csv").write_text("\n".join(["plan,region,churn", *rows, *rows]))
    options = "--conclusion", "Churn = yes", "--min-confidence", "50%"
    lines = CliRunner().invoke(command, [str(file), *options]).stdout.splitlines()
    assert "plan=basic → churn (2 of 4 objects, confidence 50%, lift 1.00)" in lines
    assert all(line.endswith("lift 1.00)") for line in lines)


def test_a_ranked_rule_is_surer_than_the_shorter_ones(tmp_path):
    rows = ["X,,X", "X,,X", "X,X,X", "X,X,X", ",X,", ",,"]
    (file := tmp_path / "t.csv").write_text(
        ",a,b,e\n" + "".join(f"o{k},{r}\n" for k, r in enumerate(rows))
    )
    options = "--by", "conviction", "--min-lift", "1.1", "-o", str(tmp_path / "rules.txt")
    CliRunner().invoke(command, [str(file), *options])
    assert (tmp_path / "rules.txt").read_text().splitlines() == [
        f"{rule} (4 of 4 objects, confidence 100%, lift 1.50, conviction inf)"
        for rule in ("a → e", "e → a")
    ]
    assert list(map(str, fcakit.read_implications(tmp_path / "rules.txt"))) == ["a → e", "e → a"]


def test_ranking_options_reach_the_function(context):
    options = "--by", "lift", "--top", 3, "--max-length", 1, "--attribute", "hunts"
    expected = association_rules(
        context, by="lift", top=3, max_length=1, either="hunts", backend="pyarrow"
    )
    records = map(json.loads, rules(*options, "--format", "jsonl").stdout.splitlines())
    assert list(records) == expected.to_pylist() != []


@pytest.mark.parametrize(
    "options", [["--top", "10"], ["--by", "lift"], ["--top", "3", "--min-lift", "2"]]
)
def test_a_shop_gets_the_rule_that_is_neither_rare_nor_chance(tmp_path, options):
    def lines(*more):
        return CliRunner().invoke(command, [str(path), *more]).stdout.splitlines()

    (path := tmp_path / "sales.dat").write_text(
        "1\n2\n" * 200 + "3 4\n" + "5\n5 6\n5 6\n5\n6\n" * 20
    )
    assert [line.split(" objects")[0] for line in lines(*options)] == ["6 → 5 (40 of 60"]
    assert lines("--top", "1", "--basis", "canonical") == ["3 → 4 (1 object)"]
    assert lines("--top", "1", "--min-support", "1", "--by", "lift")[0].startswith("3 → 4 (1 of 1")


def test_the_top_rules_are_the_same_in_a_file_as_on_the_screen():
    hikes = str(ANIMALS.with_name("hikes.csv"))
    listed = CliRunner().invoke(command, [hikes, "--top", "1", "--format", "csv"])
    assert listed.stdout.splitlines()[1] == '"climb≥500","length≥9",5'

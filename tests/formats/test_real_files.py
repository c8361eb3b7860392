"""Files that other programs wrote."""

import csv

import pytest

import fcakit


def test_contexts_have_their_known_sizes_and_counts(data):
    with (data / "formats/expected.tsv").open() as file:
        entries = list(csv.DictReader(file, delimiter="\t"))
    assert entries
    for entry in entries:
        context = fcakit.read(data / "formats" / entry["file"])
        sizes = [int(entry[key]) for key in ("objects", "attributes", "crosses")]
        assert [*context.shape, context.crosses] == sizes, entry["file"]
        if entry["concepts"]:
            assert fcakit.count(context) == int(entry["concepts"]), entry["file"]


@pytest.mark.parametrize(
    ("file", "shape", "count"),
    [
        ("formats/other/digits.csv", (10, 7), 48),
        ("formats/other/digits-context.json", (10, 7), 48),
        ("formats/other/digits-context1.1.json", (10, 7), 48),
        ("formats/other/animal_movement.json", (16, 4), 8),
        ("formats/other/mango.csv", (8, 10), 22),
        ("formats/other/aromatic.csv", (12, 8), None),
        ("tables/zoo.csv", (101, 28), 379),
        ("tables/mushroom.csv", (8124, 117), None),
        ("tables/tic-tac-toe.csv", (958, 29), 59505),
        ("tables/house-votes-84.csv", (435, 34), None),
    ],
)
def test_other_files_load_with_no_options(data, file, shape, count):
    context = fcakit.read(data / file)
    assert context.shape == shape
    assert count is None or fcakit.count(context) == count


def test_nominal_scales_give_the_benchmark_context(data):
    context = fcakit.read(data / "tables/mushroom.csv", scales={"*": "nominal"})
    assert (context.shape, fcakit.count(context)) == ((8124, 119), 238710)


def test_titanic(data):
    context = fcakit.read(data / "tables/titanic.csv")
    assert context.intent("Moran, Mr. James") == (
        *("pclass=3", "sex=male", "sibsp<1", "parch<1"),
        *("fare<15", "fare<30", "fare≥7.9", "embarked=Q"),
    )
    assert len(context.extent(["survived", "sex=female"])) == 233

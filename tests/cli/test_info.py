import gzip
import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from fcakit.cli.main import fcakit

EXAMPLES = Path(__file__).parents[2] / "examples"
HIKES = EXAMPLES / "hikes.csv"


def info(*arguments, **options):
    result = CliRunner().invoke(fcakit, ["info", "--json", *map(str, arguments)], **options)
    assert result.exit_code == 0, result.exception
    return json.loads(result.stdout)


def columns(*arguments):
    return {c["name"]: (c["scale"], c["attributes"]) for c in info(*arguments)["columns"]}


def test_sizes_and_format():
    facts = info(EXAMPLES / "shopping.csv")
    assert [facts[key] for key in ("format", "objects", "attributes", "crosses")] == [
        "baskets",
        6,
        6,
        15,
    ]
    assert "--from table" in facts["notes"][0]


def test_standard_input():
    assert info("-", input=gzip.compress(b"1 2\n2\n"))["crosses"] == 3


def test_what_each_column_became(run):
    lines = [line.split() for line in run("info", HIKES).stdout.splitlines()]
    assert ["dogs", "boolean", "dogs"] in lines
    assert ["remarks", "ignore", "(free", "text)"] in lines


def test_scales_can_be_named():
    own = f"region=@{EXAMPLES / 'regions.csv'}"
    found = columns(HIKES, "--scale", "Length=ordinal:10", "--scale", own, "--scale", "*=ignore")
    assert found["length"] == ("ordinal", ["length≥10"])
    assert found["region"] == ("custom", ["region:inland", "region:open"])
    assert (found["name"][0], found["dogs"][0]) == ("names", "ignore")


def test_a_column_with_an_equals_sign(tmp_path):
    (tmp_path / "t.csv").write_text("name,a=b\nP,x=y\nQ,z\n")
    assert columns(tmp_path / "t.csv", "--scale", "a=b=nominal:x=y")["a=b"][1] == ["a=b=x=y"]


def test_a_saved_scaling(tmp_path):
    (tmp_path / "new.csv").write_text("\n".join(HIKES.read_text().splitlines()[:2]))
    fitted = columns(HIKES, "--save-scaling", tmp_path / "s.json")
    assert columns(tmp_path / "new.csv", "--scaling", tmp_path / "s.json") == fitted


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.csv"], "missing.csv: No such file"),
        ([HIKES, "--scale", "length"], "COLUMN=SCALE"),
        ([HIKES, "--from", "cross"], "hikes.csv, line 2: column 'region' holds 'coast'"),
    ],
)
def test_bad_input_gets_one_message(run, arguments, message):
    result = run("info", *arguments)
    assert (result.returncode > 0, result.stdout) == (True, "")
    assert message in result.stderr
    assert "Traceback" not in result.stderr


def test_columns_keep_their_default_scales_and_the_names(run):
    hikes = Path(__file__).parents[2] / "examples/hikes.csv"
    options = "--columns", "Region, length", "--scale", "dogs=dichotomic", "--json"
    columns = json.loads(run("info", hikes, *options).stdout)["columns"]
    used = {c["name"]: c["scale"] for c in columns if c["scale"] != "ignore"}
    expected = {
        "name": "names",
        "region": "nominal",
        "length": "interordinal",
        "dogs": "dichotomic",
    }
    assert used == expected

import json

import pytest
from tables import defrein

import fcakit


@pytest.fixture
def file(tmp_path):
    fcakit.write(defrein(), tmp_path / "table.cxt")
    return tmp_path / "table.cxt"


def test_json_and_matrices(run, file):
    left, right = file.with_name("left.csv"), file.with_name("right.cxt")
    result = run("factor", file, "--json", "--object-factors", left, "--factor-attributes", right)
    printed, expected = json.loads(result.stdout), fcakit.factorize(defrein())
    assert [(tuple(f["extent"]), tuple(f["intent"])) for f in printed["factors"]] == list(expected)
    assert [f["coverage"] for f in printed["factors"]] == expected.curve.tolist()
    assert (printed["coverage"], printed["error"]) == (1, 0)
    assert fcakit.read(left) == expected.object_factors
    assert fcakit.read(right) == expected.factor_attributes
    assert "5 factors cover 24 of 24 crosses" in result.stderr


def test_text_stops_at_the_coverage(run, file):
    lines = run("factor", file, "--coverage", "30%", "--extents").stdout
    assert lines == "F1   33.3%  2  {b, c, f, g}  {3, 10}\n"


def test_blocks_to_a_file(run, file):
    output = file.with_name("blocks.json")
    assert run("factor", file, "--kind", "blocks", "--rank", 2, "-o", output).stdout == ""
    expected = fcakit.factorize(defrein(), 2, kind="blocks")
    assert json.loads(output.read_text())["error"] == expected.error


def test_an_impossible_cover_writes_nothing(run, tmp_path):
    (tmp_path / "in.dat").write_text("1 2\n1\n")
    result = run("factor", "in.dat", "--kind", "disjoint", "-o", "out.txt", cwd=tmp_path)
    assert result.returncode == 1
    assert "Error: it is impossible" in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["in.dat"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--coverage", "90"], "neither a percentage"),
        (["--kind", "blocks"], "need a rank"),
        (["--object-factors", "table.cxt"], "would be lost"),
        (["--object-factors", "a.cxt", "--factor-attributes", "b.png"], "does not tell a format"),
    ],
)
def test_refusals(run, file, arguments, message):
    result = run("factor", file, *arguments, cwd=file.parent)
    assert result.returncode != 0
    assert message in result.stderr
    assert list(file.parent.iterdir()) == [file]
    assert fcakit.read(file) == defrein()

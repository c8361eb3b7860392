from pathlib import Path

import fcakit

HIKES = Path(__file__).parents[2] / "examples/hikes.csv"


def test_a_table_is_scaled_on_the_way(run, tmp_path):
    result = run("convert", HIKES, tmp_path / "out.CXT", "--scale", "length=bins:3")
    assert (result.returncode, result.stdout) == (0, "")
    assert "left out remarks (free text)" in result.stderr
    assert fcakit.read(tmp_path / "out.CXT") == fcakit.read(HIKES, scales={"length": "bins:3"})


def test_a_pipe_and_what_is_dropped(run):
    result = run("convert", "-", "-", "--to", "dat", input=",a,b\nP,X,X\nQ,,X\n")
    assert result.stdout == "0 1\n1\n"
    assert "drops the names of the attributes" in result.stderr


def test_a_failure_loses_nothing(run, tmp_path):
    (tmp_path / "bad.cxt").write_text("B\n\n2\n1\n\nP\n")
    (tmp_path / "old.csv").write_bytes(HIKES.read_bytes())
    for source, message in ("bad.cxt", "cut off"), ("old.csv", "would be lost"):
        result = run("convert", source, "old.csv", cwd=tmp_path)
        assert result.returncode != 0
        assert message in result.stderr
    assert (tmp_path / "old.csv").read_bytes() == HIKES.read_bytes()
    assert len(list(tmp_path.iterdir())) == 2

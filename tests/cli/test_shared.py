"""What docs/commands.md promises for all commands."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from fcakit.cli.main import fcakit


@pytest.fixture(autouse=True)
def examples(tmp_path, monkeypatch):
    for name in "animals.csv", "hikes.csv":
        shutil.copy(Path(__file__).parents[2] / "examples" / name, tmp_path)
    monkeypatch.chdir(tmp_path)


def invoke(line, **options):
    return CliRunner().invoke(fcakit, line, **options)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("draw animals.csv -o a.docx", "no format"),
        ("draw animals.csv --size weight", "is not one of"),
        ("convert animals.csv a.docx", "--to"),
        ("factor animals.csv --object-factors a.docx", "--object-factors"),
        ("explore animals.csv --examples a.docx", "--examples"),
        ("explore animals.csv --background -", "needed for the answers"),
        ("explore animals.csv --save -", "not -"),
        ("info hikes.csv --save-scaling -", "not -"),
        ("info a.fca --save-scaling a.json", "needs a table"),
        ("train hikes.csv --target region -o -", "not -"),
        ("rules - --check -", "only once"),
        ("rules animals.csv --check ''", "is empty"),
        ("mine ''", "is empty"),
    ],
)
def test_a_wrong_option_exits_with_2_and_writes_nothing(line, message, tmp_path):
    result = invoke(line)
    assert (result.exit_code, result.stdout) == (2, "") and message in result.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["animals.csv", "hikes.csv"]


def test_options_are_spelled_alike():
    assert invoke("draw animals.csv --box duck SWIMS --size Support").exit_code == 0
    assert invoke("boxes animals.csv --format csv").stdout.startswith("object,attribute,")


def test_an_empty_list_of_rules_is_remarked_on(caplog):
    with caplog.at_level("INFO", "fcakit"):
        assert invoke("rules animals.csv --min-support 5").stdout == ""
    assert "no such rule" in caplog.text


def test_a_table_on_standard_input_can_be_one_of_several():
    piped = invoke("mine - hikes.csv --count", input=Path("hikes.csv").read_bytes())
    assert int(piped.stdout) == int(invoke("mine hikes.csv hikes.csv --count").stdout)


def test_a_saved_file_is_no_context():
    invoke("info hikes.csv --save-scaling saved.json")
    assert "'fcakit scaling'" in str(invoke("mine saved.json").exception)


def test_info_sends_nothing_to_the_terminal():
    Path("a.csv").write_text("name,size,kind\x1b[2J\nx\x1b[2J,1,p\ny,2,q\nz,3,p\n")
    shown = invoke("info a.csv --from table", color=True).stdout
    assert "\x1b" not in shown and "kind\\x1b[2J=p" in shown


def test_results_are_utf8_in_any_locale(run):
    Path("a.csv").write_text(",летает,плавает\nёж,,X\nутка,X,X\n", encoding="utf-8")
    result = run("info", "a.csv", env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "(ёж, утка)" in result.stdout


def test_a_broken_letter_does_not_end_an_exploration():
    command = [sys.executable, "-m", "fcakit", "explore", "animals.csv"]
    strict = os.environ | {"PYTHONIOENCODING": "utf-8"}
    result = subprocess.run(command, input=b"\xd0\ny\nq\n", capture_output=True, env=strict)
    assert (result.returncode, result.stdout.decode().strip()) == (0, "has feathers → lays eggs")


def test_a_closed_pipe_hides_no_failed_check():
    Path("beliefs.txt").write_text("swims -> hunts\n")
    command = [sys.executable, "-m", "fcakit", "rules", "animals.csv", "--check", "beliefs.txt"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        process.stdout.close()
    assert process.returncode == 1

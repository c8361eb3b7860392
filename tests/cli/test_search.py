import json

import pytest
from click.testing import CliRunner
from tables import defrein

import fcakit
from fcakit.cli.main import fcakit as command


def call(*arguments):
    return CliRunner().invoke(command, list(map(str, arguments)))


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    path = tmp_path_factory.mktemp("search") / "s.fca"
    return fcakit.write_store(defrein(), path, 1, order="given").path


@pytest.mark.parametrize(
    ("arguments", "intents"),
    [
        (["c"], ["cg"]),
        (["a,f"], ["adf"]),
        (["--containing", "a", "--containing", "d"], ["adf", "adef", "abdf"]),
        (["--within", "d, e,f"], ["", "f", "e", "d", "df", "de"]),
        (["--min-support", "4"], ["", "f", "d", "b"]),
        (["--like", "b,c,g", "--top", "2"], ["bcfg", "cg"]),
    ],
)
def test_searches(store, arguments, intents):
    lines = call("search", store, *arguments, "--format", "jsonl").stdout.splitlines()
    assert ["".join(json.loads(line)["intent"]) for line in lines] == intents
    assert call("search", store, *arguments, "--count").stdout == f"{len(intents)}\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["z"], "no attribute 'z'"), (["a,b,c"], "support 0"), (["--top", "3"], "--like")],
)
def test_errors(store, arguments, cause):
    result = call("search", store, *arguments)
    assert result.exit_code and cause in f"{result.stderr}{result.exception}"


def test_a_support_below_the_stored_one_is_refused(tmp_path):
    path = fcakit.write_store(defrein(), tmp_path / "s.fca", 3).path
    assert "from support 3 up" in str(call("search", path, "--min-support", 2).exception)
    assert call("search", path, "--min-support", 3).exit_code == 0


def test_info(store):
    facts = json.loads(call("info", store, "--json").stdout)
    shown = [facts[name] for name in ("objects", "attributes", "crosses", "concepts", "complete")]
    assert shown == [6, 7, 24, 20, True]


def test_a_search_does_not_write_into_its_store(store):
    assert "would be lost" in call("search", store, "a", "-o", store / "_parts.jsonl").stderr


def test_a_store_is_not_taken_for_texts(store):
    assert "this is a store" in str(call("mine", store).exception)


def test_several_files_are_one_context(tmp_path):
    files = tmp_path / "a.dat", tmp_path / "b.dat"
    files[0].write_text("1 2\n2 10\n")
    files[1].write_text("2 3\n3 10\n\n")
    (tmp_path / "all.dat").write_text("".join(file.read_text() for file in files))
    whole = call("mine", tmp_path / "all.dat", "--extents").stdout
    assert len(whole.splitlines()) == 9
    assert call("mine", *files, "--extents").stdout == whole
    primed = call("mine", *files, "--extents", "--method", "rrfca", "--prime-from", files[1])
    assert primed.stdout == whole
    assert "would be lost" in call("mine", *files, "--format", "csv", "-o", files[1]).stderr

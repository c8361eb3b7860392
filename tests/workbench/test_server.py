"""The server that the tests start: whom it answers, its progress, and its command."""

import json
import queue
import signal
import subprocess
import sys
import threading
import time
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

import fcakit
from fcakit.core.support.progress import Bar
from fcakit.workbench.session import Session


@contextmanager
def sent(address, body=None, path=None, **headers):
    parts = urlsplit(address)
    with closing(HTTPConnection(parts.netloc, timeout=60)) as connection:
        content = None if body is None else json.dumps(body)
        connection.request("POST" if content else "GET", path or parts.path, content, headers)
        with connection.getresponse() as response:
            yield response


def answer(address, **body):
    with sent(address, body) as response:
        return json.loads(response.read().splitlines()[-1])


def test_only_its_own_page_is_answered(serve):
    workbench = serve("animals.csv")
    address, edit = workbench.address, {"action": "add", "side": "objects", "name": "moth"}
    assert address.startswith("http://127.0.0.1:") and serve().address[-20:] != address[-20:]
    foreign = {"Host": "other.invalid"}, {"Origin": "http://other.invalid"}, {"Origin": "null"}
    for wrong in *foreign, {"path": "/"}, {"path": f"{urlsplit(address).path}animals.csv"}:
        for body in None, edit:
            with sent(address, body, **wrong) as response:
                assert response.status == 403
    assert "moth" not in workbench.context.objects
    assert answer(address, **edit)["answer"]["shape"] == [8, 6]


def test_a_bad_request_gets_an_error_and_writes_nothing(serve, tmp_path):
    address = serve("animals.csv").address
    for body in (
        {"action": "_change"},
        {"action": "save", "path": "x"},
        {"action": "concept", "has": ["x"]},
    ):
        assert list(answer(address, **body)) == ["error"]
    with sent(address, [1]) as response:
        assert response.status == 400
    assert len(list(tmp_path.iterdir())) == 2
    with pytest.raises(fcakit.InputError, match="cannot listen"):
        serve(port=urlsplit(address).port)


def test_long_work_reports_progress_and_stops_when_nobody_waits(serve, monkeypatch):
    stopped = threading.Event()

    def endless(self):
        with Bar("Searching", False) as bar:
            try:
                while True:
                    bar.share = 0.25
                    time.sleep(0.01)
            finally:
                stopped.set()

    monkeypatch.setattr(Session, "table", endless)
    address = serve().address
    with sent(address, {"action": "table"}) as response:
        while json.loads(response.readline())["progress"]["share"] != 0.25:
            pass
        assert "answer" in answer(address, action="names") and not stopped.is_set()
    assert stopped.wait(20)


@pytest.mark.parametrize(("file", "shape"), [([], [0, 0]), (["animals.csv"], [7, 6])])
def test_the_command_prints_its_address_first(file, shape):
    command = [sys.executable, "-m", "fcakit", "open", *file, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = process.stdout.readline().strip()
            assert answer(address, action="summary")["answer"]["shape"] == shape
        finally:
            process.terminate()


def test_the_browser_gets_an_address_that_works_once(monkeypatch):
    monkeypatch.setattr("webbrowser.open", (addresses := queue.Queue()).put)
    with fcakit.open_workbench("animals.csv") as workbench:
        given, secret = addresses.get(timeout=20), urlsplit(workbench.address).path
        assert secret.strip("/") not in given
        with sent(given) as response:
            assert (response.status, response.headers["location"]) == (303, secret)
        with sent(given) as response:
            assert response.status == 403


@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal")
@pytest.mark.parametrize("saving", [False, True])
def test_ctrl_c_asks_before_it_drops_work(saving, tmp_path):
    script = (  # a background job would ignore the signal
        "import signal; signal.signal(signal.SIGINT, signal.SIG_DFL);"
        "from fcakit.cli.main import main; main()"
    )
    command = [sys.executable, "-c", script, "open", "animals.csv", "--no-browser"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, text=True, **pipes) as process:
        try:
            address = process.stdout.readline().strip()
            for name in "moth", "newt":
                answer(address, action="add", side="objects", name=name)
                process.send_signal(signal.SIGINT)
                assert any("unsaved" in line for line in process.stderr)
            if saving:
                answer(address, action="add", side="objects", name="toad")
                answer(address, action="save")
            process.send_signal(signal.SIGINT)
            assert process.wait(20) == 130
        finally:
            process.kill()
    assert (tmp_path / "animals.csv.workbench.json").exists() == saving

import io
import os
import re
import sys

import numpy as np
import pytest
from tables import contranominal, defrein

import fcakit
from fcakit.mining import guard, listing, screenful
from fcakit.mining.estimate import Estimator
from fcakit.mining.listing import write_concepts
from fcakit.store.searching import Query


class Terminal(io.BytesIO):
    def isatty(self):
        return True


@pytest.fixture
def on_terminal(monkeypatch):
    """Calls a function, and gives the lines that a terminal of 200 × 24 then shows."""

    def call(function, *arguments, **options):
        with monkeypatch.context() as patch:
            patch.setenv("COLUMNS", "200")
            patch.setenv("LINES", "24")
            patch.setattr(sys, "stdout", io.TextIOWrapper(screen := Terminal()))
            function(*arguments, **options)
            return screen.getvalue().decode().splitlines()

    return call


@pytest.fixture
def small_disk(monkeypatch):
    for module in guard, listing, screenful:
        monkeypatch.setattr(module, "room_at", lambda place: 10**6)


def test_a_terminal_gets_a_screenful_and_the_total(on_terminal, caplog):
    context = contranominal(14)
    everything = on_terminal(write_concepts, context, force=True)
    assert len(everything) == 2**14
    assert not caplog.text
    for write in (
        lambda: write_concepts(context),
        lambda: write_concepts(fcakit.mine(context)),
        Query(fcakit.mine(context)).write,
    ):
        assert on_terminal(write) == everything[:20]
        assert caplog.messages.pop().startswith("… of 16,384 concepts.")
    assert len(on_terminal(write_concepts, contranominal(13))) == 2**13
    assert len(on_terminal(write_concepts, contranominal(60), extents=True)) == 10  # they wrap
    assert re.match(r"… of about \S+e1[78] concepts", caplog.messages.pop())
    assert len(on_terminal(fcakit.boxes(contranominal(110)).write)) == 20
    assert caplog.messages.pop().startswith("… of 11,990 boxes.")


def test_an_ordinary_listing_streams_without_a_remark(caplog):
    write_concepts(contranominal(16), os.devnull)
    assert not caplog.text


@pytest.mark.parametrize("write", [write_concepts, fcakit.write_store])
def test_what_cannot_fit_the_disk_leaves_nothing_and_its_advice_works(tmp_path, small_disk, write):
    with pytest.raises(fcakit.TooManyConceptsError, match="of disk") as error:
        write(contranominal(40), tmp_path / "out")
    assert not list(tmp_path.iterdir())
    support = int(re.search(r"min_support=(\d+)", str(error.value))[1])
    write(contranominal(40), tmp_path / "out", min_support=support)
    assert 1000 < sum(file.stat().st_size for file in tmp_path.rglob("*")) < 10**6


def test_concepts_in_memory_are_weighed_too_unless_forced(tmp_path, small_disk):
    concepts = fcakit.mine(contranominal(17))
    with pytest.raises(fcakit.TooManyConceptsError, match="131,072 concepts"):
        write_concepts(concepts, tmp_path / "out")
    write_concepts(concepts, tmp_path / "out", force=True)
    assert (tmp_path / "out").read_bytes().count(b"\n") == 2**17


def test_triconcepts_are_weighed_too(tmp_path, small_disk, on_terminal, caplog):
    random = np.random.default_rng(0)
    large, small = (np.argwhere(random.random((n, n, n)) < 0.7) for n in (22, 10))
    with pytest.raises(fcakit.TooManyConceptsError, match=r"triconcepts.*of disk.*min_sizes"):
        write_concepts(fcakit.TriadicContext(large), tmp_path / "out")
    assert not list(tmp_path.iterdir())
    on_terminal(write_concepts, fcakit.TriadicContext(large))
    assert re.match(r"… of about .* triconcepts", caplog.messages.pop())
    context = fcakit.TriadicContext(small)
    assert 0.2 < context._job("count", {}).total(False).count() / fcakit.count(context) < 5


def test_a_new_store_that_proves_too_slow_gives_its_name_back(tmp_path, monkeypatch):
    monkeypatch.setattr(guard, "_QUIET", 0)
    monkeypatch.setattr(guard, "TOO_LONG", 1e-3)
    monkeypatch.setattr("fcakit.store.writing._CONCEPTS", 5000)
    with pytest.raises(fcakit.TooManyConceptsError):
        fcakit.write_store(contranominal(22), tmp_path / "s.fca", jobs=1)
    assert not list(tmp_path.iterdir())


def test_a_measure_follows_the_support(tmp_path):
    best, out = fcakit.top(defrein(), 2, "lift"), tmp_path / "out.csv"
    write_concepts(best, out)
    ranking = out.read_text()
    assert ranking.startswith("support,lift,intent\n")
    write_concepts(list(best), out, measure=("lift", best.values))
    assert out.read_text() == ranking
    with pytest.raises(fcakit.InputError, match="2 concepts, but 1 value"):
        write_concepts(best, out, measure=("lift", [1]))


def test_boxes_without_end_are_refused_but_can_be_read():
    boxes = fcakit.boxes(contranominal(100), depth=4)
    with pytest.raises(fcakit.TooManyConceptsError, match="--depth"):
        len(boxes)
    assert len(next(iter(boxes)).objects) == 99


def test_leads_of_a_vast_lattice_probe_it_once(monkeypatch):
    quotas, probe = [], Estimator.probe
    monkeypatch.setattr(Estimator, "worth", 0)
    monkeypatch.setattr(Estimator, "probe", lambda e, *a: quotas.append(a[0]) or probe(e, *a))
    context = fcakit.Context(np.random.default_rng(0).random((400, 100)) < 0.7)
    assert len(fcakit.leads(context, rank=3).ranges) == 4
    assert len(quotas) == 2  # after the pilot

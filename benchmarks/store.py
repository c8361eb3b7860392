"""Time stores and Dask, and print the tables of the manual.

DATA is a folder with the FIMI files that INPUTS names. Only the part "store" needs it.
"""

import argparse
import heapq
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path
from threading import Event
from unittest.mock import patch

import numpy as np
from timing import FCAKIT, machine, output_of, peak_mib, race, table, timed

import fcakit
from fcakit.core.lectic import BEGINNING, Range
from fcakit.mining.cluster import Remote, connected
from fcakit.mining.cuts import split
from fcakit.mining.estimate import even_cuts
from fcakit.mining.search import COUNT_ONLY, Search
from fcakit.mining.tasks import RangeTask, miners
from fcakit.store.parts import PartFile

INPUTS = {"rand200x60d50": 0, "mushroom": 0, "retail": 0, "chess": 1000}
STEP = 0.5  # seconds, after which a worker hands back the rest of its range
Rows = Iterator[list[object]]


def generated(objects: int, attributes: int) -> fcakit.Context:
    return fcakit.Context(np.random.default_rng(0).random((objects, attributes)) < 0.5)


def storing(data: Path, folder: Path, rounds: int) -> None:
    def write(context: fcakit.Context, support: int, jobs: int) -> fcakit.Store:
        return fcakit.write_store(context, tempfile.mkdtemp(dir=folder), support, jobs)

    def rows() -> Rows:
        for name, support in INPUTS.items():
            context = fcakit.read(data / f"{name}.dat")
            contestants = {str(jobs): partial(write, context, support, jobs) for jobs in (1, 2)}
            best = race(contestants | {"count": partial(fcakit.count, context, support, 1)}, rounds)
            seconds, store = best["1"]
            if len(store) != best["count"].result:
                raise SystemExit(f"the counts of {name} disagree")
            size = sum(file.stat().st_size for file in store.path.rglob("*") if file.is_file())
            ratio = seconds / best["count"].seconds
            yield [name, len(store), seconds, ratio, best["2"].seconds, size / len(store)]

    header = ["input", "concepts", "1 thread, s", "× count", "2 threads, s", "bytes each"]
    table("Writing a store", header, rows())


def large(folder: Path) -> None:
    fcakit.write(generated(330, 69), source := folder / "large.cxt")
    command = [*FCAKIT, "mine", source, "-o", path := folder / "large.fca"]
    output_of(*FCAKIT, "mine", source, "--min-support", 50, "-o", folder / "warm.fca")
    seconds, peak = timed(partial(peak_mib, *command))
    shutil.rmtree(path)
    with subprocess.Popen(list(map(str, command))) as killed:
        time.sleep(seconds / 2)
        killed.kill()
    repeated = timed(partial(output_of, *command)).seconds - seconds / 2

    opening, store = timed(partial(fcakit.open_store, path))
    wanted = [store[int(k)].intent for k in np.random.default_rng(0).integers(len(store), size=50)]
    with patch.object(PartFile, "read", autospec=True, side_effect=PartFile.read) as read:
        finding = timed(lambda: [store.find(intent) for intent in wanted]).seconds / len(wanted)
    groups = len({call.args[:2] for call in read.call_args_list}) / len(wanted)
    files = dict.fromkeys(block.file for _, _, block in store.stretches())
    scan, _ = timed(
        lambda: sum(
            len(file.read(group, ["intent"])[0])
            for file in files
            for group in range(len(file.part.lengths))
        )
    )
    rows = [
        ["concepts", len(store)],
        ["seconds to write, as a command on every core", seconds],
        ["peak MiB", round(peak)],
        ["seconds more if killed half way and run again", repeated],
        ["seconds to open", opening],
        ["seconds to find an intent", finding],
        ["row groups read for that", groups],
        ["seconds only to read every intent", scan],
        ["times faster than that scan", scan / finding],
    ]
    table("A large store: 330 × 69, half full", ["measure", "value"], rows)


def cluster() -> None:
    context, seconds = generated(450, 75), {}
    search = Search.plan(context)
    planning, cuts = timed(partial(even_cuts, search, 1024, 1))
    miner, costs = miners(search, "auto", COUNT_ONLY)(), []
    for span in split([Range()], cuts):
        costs.append(timed(partial(miner.run, span, 1 << 40)).seconds)
    for workers in 1, 2:
        with connected("local", workers) as client:
            fcakit.count(generated(200, 60), client=client)  # the workers load their kernels
            seconds[workers], found = timed(partial(fcakit.count, context, client=client))
            latency, service = overheads(client, search)
    rows = [
        ["1 thread, without Dask", planning + sum(costs), ""],
        *([f"{n} Dask worker{'s' * (n > 1)}", s, seconds[1] / s] for n, s in seconds.items()),
    ]
    table(f"Counting {found:,} concepts", ["on", "seconds", "× 1 worker"], rows)
    print(
        f"\nPlanning takes {planning:.2f} s. A task takes {1000 * latency:.1f} ms there and back, "
        f"and client and scheduler handle one in {1000 * service:.1f} ms."
    )

    def efficiencies() -> Rows:
        for workers in 16, 128, 1024:
            jobs = (np.array(costs) * scale for scale in (1, workers))
            times = ((job.sum(), simulate(job, workers, latency, service)) for job in jobs)
            yield [workers, *(f"{work / workers / (planning + s):.0%}" for work, s in times)]

    header = ["workers", "that run", "that run for each worker"]
    table("Efficiency, in a simulation", header, efficiencies())


def overheads(client: object, search: Search) -> tuple[float, float]:
    """The time of an empty task alone, and the time between such tasks when many are sent."""
    task = RangeTask(search, "auto", COUNT_ONLY, list, STEP, 1)
    with closing(Remote(client, task, Event())) as remote, ThreadPoolExecutor(32) as pool:
        empty = [Range(BEGINNING, BEGINNING)] * 200
        list(pool.map(remote.run, empty, range(8)))
        alone = timed(lambda: [remote.run(span, 0) for span in empty]).seconds
        many = timed(lambda: list(pool.map(remote.run, empty, range(len(empty))))).seconds
    return alone / len(empty), many / len(empty)


def simulate(costs: np.ndarray, workers: int, latency: float, service: float) -> float:
    """The seconds until all ranges are done. Tasks leave one by one, and a rest is cut blindly."""
    random = np.random.default_rng(0)
    free, busy, now = costs.tolist()[::-1], [], 0.0
    while free or busy:
        if free and len(busy) < workers and not (busy and busy[0][0] <= now):
            cost, now = free.pop(), now + service
            heapq.heappush(busy, (now + latency - service + min(cost, STEP), cost - STEP))
            continue
        end, rest = heapq.heappop(busy)
        now = max(now, end)
        if rest > 0:
            pieces = int(np.clip(2 * workers - 1 - len(free), 1, 2 + rest / (8 * STEP)))
            free += (rest * random.dirichlet(np.ones(pieces))).tolist()
    return now


def main() -> None:
    parts = ["store", "large", "cluster"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", metavar="DATA", type=Path, nargs="?")
    parser.add_argument("--only", choices=parts, nargs="+")
    parser.add_argument("--rounds", type=int, default=2)
    given = parser.parse_args()
    wanted = given.only or (parts if given.data else parts[1:])
    if "store" in wanted and not given.data:
        parser.error("that part needs DATA")
    print(machine())
    with tempfile.TemporaryDirectory() as folder:
        if "store" in wanted:
            storing(given.data, Path(folder), given.rounds)
        if "large" in wanted:
            large(Path(folder))
    if "cluster" in wanted:
        cluster()


if __name__ == "__main__":
    main()

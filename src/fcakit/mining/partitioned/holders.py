"""Who reads and keeps which files: the workers of a Dask cluster, or else this process."""

import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from threading import Event
from time import monotonic, sleep
from typing import Any, TypeVar

from fcakit.core.errors import FcakitError, InputError
from fcakit.core.support.display import visible
from fcakit.core.support.parallel import thread_count
from fcakit.core.support.progress import Bar
from fcakit.mining.options import Options
from fcakit.mining.partitioned.files import Encoding, PartitionFile

T = TypeVar("T")
Errand = Callable[..., T]
"""Work on a `Holding`, for the files with some ``numbers``."""

_LOOK, _FETCH = 0.5, 20.0  # seconds between looks at the workers, and for a result to travel
_RESTART = 30.0  # seconds for a lost worker to come back, if no other sees its files
_MOST_LOSSES = 3


class Holding:
    """All files by their number. Only those that are asked for are ever opened."""

    def __init__(
        self, files: Sequence[PartitionFile], encoding: Encoding | None, jobs: int
    ) -> None:
        self.files = [PartitionFile(f.path, {**f.reading, "jobs": jobs}, f.as_table) for f in files]
        self.jobs = jobs
        self.encoding = encoding or Encoding(0)


class Holders:
    """This process, which holds every file."""

    def __init__(self, paths: Sequence[str], options: Options) -> None:
        self.paths, self._options = paths, options
        self._files = [PartitionFile(path, options.reading) for path in paths]
        self.settle(None)

    def settle(self, encoding: Encoding | None) -> None:
        """Begin afresh, with every holder knowing this encoding."""
        self._holding = Holding(self._files, encoding, thread_count(self._options.jobs))

    def read_as_tables(self) -> None:
        for file in self._files:
            file.as_table = True
        self.settle(None)

    def each(self, title: str, work: Callable[[int], Callable[[PartitionFile], T]]) -> Iterator[T]:
        """What ``work(k)`` makes of file k, in the order of the files."""
        tasks = [(partial(_on_file, work(k)), [k]) for k in range(len(self.paths))]
        with Bar(title, self._options.progress) as bar:
            for done, result in enumerate(self._results(tasks), 1):
                bar.share = done / len(tasks)
                yield result

    def shares(self, work: Errand[T]) -> Iterator[T]:
        """What ``work`` makes of each holder's files together."""
        return self._results([(work, list(range(len(self.paths))))])

    def close(self) -> None:
        self._holding.files.clear()

    def _results(self, tasks: Sequence[tuple[Errand[T], list[int]]]) -> Iterator[T]:
        return (work(self._holding, numbers) for work, numbers in tasks)


class Workers(Holders):
    """Each file has one worker. Tasks name their files, so a new one simply reads them again."""

    def __init__(self, paths: Sequence[str], options: Options) -> None:
        self._client = options.client
        self._residence: Any = None
        self._owners: dict[int, str] = {}
        self._sizes: dict[int, int] = {}
        self._losses = Counter[int]()
        super().__init__([str(Path(path).absolute()) for path in paths], options)

    def settle(self, encoding: Encoding | None) -> None:
        from fcakit.mining.schedule.cluster import Residence

        self.close()
        self._residence = Residence(self._client, partial(_on_a_worker, self._files, encoding))

    def close(self) -> None:
        if self._residence:
            self._residence.close()
        self._residence = None

    def _results(self, tasks: Sequence[tuple[Errand[T], list[int]]]) -> Iterator[T]:
        from fcakit.mining.schedule.cluster import reported

        with reported():
            self._assign([k for k in range(len(self.paths)) if k not in self._owners], 0)
            waiting = [sent for work, numbers in tasks for sent in self._sent(work, numbers)]
            try:
                while waiting:
                    future = waiting[0][0]
                    try:
                        result = future.result(_FETCH if future.done() else _LOOK).value
                    except TimeoutError:
                        waiting = self._resent(waiting)
                    else:
                        del waiting[0]
                        yield result
            finally:
                if waiting and self._client.status == "running":
                    self._client.cancel([future for future, *_ in waiting])

    def _sent(self, work: Errand[Any], numbers: list[int]) -> list[Any]:
        """For each worker that has some of these files: a future, the worker, and its task."""
        shares = defaultdict(list)
        for k in numbers:
            shares[self._owners[k]].append(k)
        return [
            (self._residence.submit(partial(work, numbers=own), worker), worker, work, own)
            for worker, own in shares.items()
        ]

    def _resent(self, waiting: list[Any]) -> list[Any]:
        """The same tasks, with those of lost workers given to others."""
        if not (lost := set(self._owners.values()) - self._residence.workers().keys()):
            return waiting
        orphans = [k for k, worker in self._owners.items() if worker in lost]
        self._losses.update(orphans)
        if max(self._losses.values()) >= _MOST_LOSSES:
            path = self.paths[self._losses.most_common(1)[0][0]]
            raise FcakitError(f"workers keep dying with {path}; they may lack memory")
        for worker in lost:
            logging.getLogger("fcakit").warning(
                "The worker at %s is lost, and its files are read again.", visible(worker)
            )
        self._assign(orphans, _RESTART)
        self._client.cancel([future for future, worker, *_ in waiting if worker in lost])
        again = (self._sent(*task[2:]) if task[1] in lost else [task] for task in waiting)
        return [task for tasks in again for task in tasks]

    def _assign(self, numbers: list[int], patience: float) -> None:
        """Give each file to the worker that sees it and has the fewest bytes so far."""
        if not numbers:
            return
        seers = self._seers(numbers, patience)
        for k in numbers:
            self._owners.pop(k, None)
        loads = Counter[str]()
        for k, worker in self._owners.items():
            loads[worker] += 1 + self._sizes[k]
        for k in sorted(numbers, key=lambda k: (len(seers[k]), -self._sizes[k])):
            self._owners[k] = worker = min(seers[k], key=loads.__getitem__)
            loads[worker] += 1 + self._sizes[k]

    def _seers(self, numbers: list[int], patience: float) -> dict[int, list[str]]:
        """The workers that can open each file. Without any worker, this waits."""
        deadline = monotonic() + patience
        while True:
            workers = list(self._residence.workers())
            paths = {k: self.paths[k] for k in numbers}
            seen = workers and self._client.run(_sizes, paths, workers=workers, on_error="ignore")
            seers: dict[int, list[str]] = {k: [] for k in numbers}
            for worker, sizes in sorted(dict(seen).items()):
                for k, size in sizes.items():
                    if self._sizes.setdefault(k, size) != size:
                        raise InputError(f"the workers see different files as {paths[k]}")
                    seers[k].append(worker)
            if not (unseen := [k for k in numbers if not seers[k]]):
                return seers
            if seen and monotonic() >= deadline:
                raise InputError(f"no worker has a file {paths[unseen[0]]}")
            sleep(_LOOK)


def _on_a_worker(files: Sequence[PartitionFile], encoding: Encoding | None, _: Event) -> Holding:
    from fcakit.mining.schedule.cluster import distributed

    return Holding(files, encoding, distributed.get_worker().state.nthreads)


def _sizes(paths: Mapping[int, str]) -> dict[int, int]:
    sizes: dict[int, int] = {}
    for k, path in paths.items():
        with suppress(OSError):
            sizes |= {k: Path(path).stat().st_size} if Path(path).is_file() else {}
    return sizes


def _on_file(work: Callable[[PartitionFile], T], holding: Holding, numbers: list[int]) -> T:
    return work(holding.files[numbers[0]])

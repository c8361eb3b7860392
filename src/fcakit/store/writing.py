"""Writing a store, from the start or from wherever an earlier run ended."""

import logging
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from threading import Lock
from time import monotonic
from typing import Any
from uuid import uuid4

import filelock

from fcakit.core.concepts import Concepts
from fcakit.core.constructions.rowless import RowlessContext
from fcakit.core.errors import StoreError, TooManyConceptsError
from fcakit.core.lectic import Range
from fcakit.core.support.display import plural
from fcakit.core.support.files import File, replacing
from fcakit.mining.guard import Cost
from fcakit.mining.methods import MethodName
from fcakit.mining.options import Options
from fcakit.mining.partitioned.api import ContextOrFiles, begin
from fcakit.mining.problem import Output
from fcakit.mining.run import Run
from fcakit.mining.schedule.cuts import split
from fcakit.mining.schedule.tasks import RangeTask
from fcakit.store import layout
from fcakit.store.context import checked_context, fingerprint, write_context
from fcakit.store.layout import Manifest, Part, Survey
from fcakit.store.parts import Encoder
from fcakit.store.reading import Store

# A part ends after this long, which bounds the work that an interruption loses, or this large.
_SECONDS, _CONCEPTS = 1.0, 1 << 21
_INCOMING = "_incoming-"
_LEAST_BYTES, _FEW = 3, 100_000  # for each concept, until enough are written to measure that
_WORTH_KEEPING = 60  # seconds of work on a new store that is then refused

_log = logging.getLogger("fcakit")


def write_store(
    context: ContextOrFiles,
    path: File,
    min_support: int = 0,
    jobs: int | None = None,
    method: MethodName = "auto",
    **options: Any,
) -> Store:
    """Mine into a folder of Parquet files, in bounded memory, and open it.

    The same call again continues an interrupted run and mends damaged parts.

    :param context: the context to mine, or with ``partitioned``, the files that hold its rows.
    :param path: the folder, which is made if it is not there.
    :param min_support: keep concepts with at least this many objects.
    :param jobs: the number of threads; by default, one for each core.
    :param method: as for `mine`, except ``"boxes"``.
    :param options: the other arguments of `mine`, except ``start``, ``stop`` and ``max_memory``.
    :return: the concepts, which stay on disk.
    :raises StoreError: if the folder holds anything else, or another process is writing it.
    :raises TooManyConceptsError: within seconds, if they cannot fit, or would take over a day.

    >>> len(fcakit.write_store(fcakit.read("examples/animals.csv"), "all.fca"))
    23
    """
    options |= {"min_support": min_support, "jobs": jobs, "method": method}
    settings = Options.of("write_store", ["start", "stop", "max_memory"], **options)
    settings.method.require_lectic("a store")
    with closing(begin(context, settings)) as run:
        return _written(run, Path(path))


def _written(run: Run, folder: Path) -> Store:
    try:
        if not (folder / layout.MANIFEST).exists():
            _require_empty(folder)
            run.guard(Cost(disk=_LEAST_BYTES, path=folder / layout.MANIFEST)).look()
        elif _is_finished(folder, _fitted(folder, run)[1]):  # then it may be read-only
            return Store(folder)
        with _locked(folder):
            _complete(folder, run)
    except OSError as error:
        raise StoreError(
            f"cannot write to {folder}: {error.strerror or error}. "
            "Any finished parts are kept, and the same command goes on from them."
        ) from error
    return Store(folder)


def _require_empty(folder: Path) -> None:
    """Only a run that ended before its manifest may have left something."""
    names = [file.name for file in folder.iterdir()] if folder.is_dir() else []
    foreign = [n for n in names if n != layout.LOCK and not n.startswith(f".{layout.MANIFEST}.")]
    if (folder.exists() and not folder.is_dir()) or (foreign and layout.MANIFEST not in names):
        raise StoreError(f"{folder} exists and is not a store, so it is left alone")


def _is_finished(folder: Path, manifest: Manifest) -> bool:
    return (
        not (folder / layout.MARKER).exists()
        and Survey.of(folder, manifest, thorough=True).complete
        and checked_context(folder, manifest) is not None
    )


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Hold a store for writing. The system frees the lock of a dead process."""
    folder.mkdir(exist_ok=True)
    for link in filter(Path.is_symlink, folder.iterdir()):
        raise StoreError(f"{link} is a link, and writing the store could replace what it names")
    try:
        lock = filelock.FileLock(folder / layout.LOCK).acquire(blocking=False)
    except filelock.Timeout:
        raise StoreError(f"another process is writing {folder}") from None
    with lock:
        yield


def _complete(folder: Path, run: Run) -> None:
    began, is_new = monotonic(), not (folder / layout.MANIFEST).exists()
    run, manifest = (_begun if is_new else _fitted)(folder, run)
    if checked_context(folder, manifest) is None:
        write_context(folder, run.problem.context)
    survey = Survey.of(folder, manifest, thorough=True)
    for fault in survey.faults:
        _log.warning("%s, and is mined again.", fault)
    if survey.missing and survey.parts:
        _log.info("Continuing %s after %s.", folder, plural(survey.concepts, "concept"))
    _tidy(folder, survey)
    if survey.missing:
        span = Range(survey.missing[0].start, survey.missing[-1].stop)
        try:
            _mine(replace(run, span=span), folder, survey.missing)
        except TooManyConceptsError:
            if is_new and monotonic() - began < _WORTH_KEEPING:
                _abandon(folder)  # or its name could not be used with the suggested support
            raise
    if not survey.complete:
        (folder / layout.UNFINISHED).rename(folder / layout.FINISHED)
    (folder / layout.MARKER).unlink(missing_ok=True)


def _ordering(run: Run) -> str:
    return order if isinstance(order := run.options.order, str) else "custom"


def _begun(folder: Path, run: Run) -> tuple[Run, Manifest]:
    """Write the manifest of a new store. The run gets its cuts."""
    run, problem = run.evenly_cut(), run.problem
    facts = problem.context.attributes, problem.min_support, _ordering(run), problem.order
    manifest = Manifest(fingerprint(problem.context), *facts, run.options.method.name, run.cuts)
    if isinstance(context := problem.context, RowlessContext):
        manifest = manifest._replace(partitioned=(context.shape[0], context.crosses))
    manifest.write(folder)
    return run, manifest


def _fitted(folder: Path, run: Run) -> tuple[Run, Manifest]:
    """Check that a run fits the store that is there. It gets that store's order and cuts."""
    problem, context, ordering = run.problem, run.problem.context, _ordering(run)
    manifest = Manifest.read(folder)
    if manifest.fingerprint != fingerprint(context):
        difference = "from another context"
    elif manifest.min_support != problem.min_support:
        difference = f"with the minimum support {manifest.min_support}, not {problem.min_support}"
    elif manifest.order != problem.order and not manifest.ordering == ordering == "auto":
        difference = f"in another order ({manifest.ordering})"
    else:  # What is automatic may differ between releases, so the store's own order decides.
        return replace(run.reordered(manifest.order), cuts=manifest.leads), manifest
    raise StoreError(f"{folder} was made {difference}; choose another name, or delete it first")


def _tidy(folder: Path, survey: Survey) -> None:
    """Leave only the sound parts, and hide them if others are missing."""
    unfinished = folder / layout.UNFINISHED
    for leftover in folder.glob(f"{_INCOMING}*"):
        shutil.rmtree(leftover, ignore_errors=True)
    if survey.complete:
        return
    (folder / layout.MARKER).touch()
    if survey.folder != unfinished:
        survey.folder.rename(unfinished)
    unfinished.mkdir(exist_ok=True)
    with replacing(folder / layout.JOURNAL) as journal:
        journal.writelines(part.line() for part in survey.parts)
    sound = {part.file for part in survey.parts}
    for file in unfinished.iterdir():
        if layout.PART_NAME.fullmatch(file.name) and file.name not in sound:
            file.unlink()


def _abandon(folder: Path) -> None:
    shutil.rmtree(folder / layout.UNFINISHED)
    for name in layout.JOURNAL, layout.CONTEXT, layout.MARKER, layout.MANIFEST:
        (folder / name).unlink(missing_ok=True)
    with suppress(OSError):  # Windows removes no lock that is held
        (folder / layout.LOCK).unlink()
        folder.rmdir()


def _mine(run: Run, folder: Path, ranges: list[Range]) -> None:
    # Only this process moves parts out of here. So a task that ran twice leaves nothing behind.
    (incoming := folder / f"{_INCOMING}{uuid4().hex}").mkdir()
    journal, appending, written = folder / layout.JOURNAL, Lock(), list[Part]()

    def record(result: tuple[Part, bytes | None]) -> None:
        part, data = result
        if data is not None:
            with replacing(incoming / part.file) as file:
                file.write(data)
        if part.file:
            (incoming / part.file).replace(folder / layout.UNFINISHED / part.file)
        with appending, journal.open("ab") as file:
            file.write(part.line())
            written.append(part)

    def bytes_each(_: Concepts) -> float:
        concepts = sum(sum(part.lengths) for part in written)
        return sum(part.size for part in written) / concepts if concepts > _FEW else _LEAST_BYTES

    problem = run.problem
    output = Output(members=1 << 20, both_sides=problem.orientation.pick(False, True))
    encoder = Encoder(problem.context, incoming.absolute())
    task = RangeTask(problem, run.options.method, output, encoder, _SECONDS, _CONCEPTS)
    guard = run.guard(Cost(disk=bytes_each, path=journal), ranges)
    try:
        for _ in run.long_pieces(task, record, split(ranges, run.cuts), False, guard):
            pass
    finally:
        shutil.rmtree(incoming, ignore_errors=True)

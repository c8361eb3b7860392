"""From what a user passes to a run: a context, or with ``partitioned`` a list of files."""

import os
from collections.abc import Iterable
from contextlib import ExitStack
from typing import Any

from fcakit.core.context import Context
from fcakit.core.errors import InputError
from fcakit.core.support.files import File
from fcakit.formats.source import Source, naming, parquet_files
from fcakit.mining.options import Options
from fcakit.mining.run import Run

ContextOrFiles = Context | Iterable[File]


def begin(source: Any, options: Options) -> Run:
    """A run, which is to be closed when it has ended."""
    if not options.partitioned:
        return Run.of(source, options)
    from fcakit.mining.partitioned.holders import Holders, Workers
    from fcakit.mining.partitioned.run import run_over

    given = [source] if isinstance(source, str) or not isinstance(source, Iterable) else [*source]
    if not given or not all(isinstance(path, str | os.PathLike) for path in given):
        raise InputError("with partitioned=True, give a list of files in place of a context")
    paths = []
    for path in map(os.fspath, given):
        with naming(Source(path)):
            paths += parquet_files(path) or [path]
    if any(path == "-" or (os.path.exists(path) and not os.path.isfile(path)) for path in paths):  # noqa: PTH110, PTH113
        raise InputError(
            "a partition is read twice, so it must be a plain file, or Parquet in a folder"
        )
    holders = (Holders if options.client is None else Workers)(paths, options)
    with ExitStack() as stack:
        stack.callback(holders.close)
        run = run_over(holders, options)
        stack.pop_all()
    return run

"""Running the jobs of `jobs.py` side by side, each in a process: Numba compiles on one thread."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from fcakit.ahead.jobs import JOBS
from fcakit.compiled.cache import writable_folder
from fcakit.core.errors import FcakitError
from fcakit.core.support.parallel import in_order, thread_count
from fcakit.core.support.progress import Bar

_SCRIPT = (
    "import sys, pathlib, fcakit.ahead.jobs as jobs;"
    "jobs.JOBS[sys.argv[1]](pathlib.Path(sys.argv[2]))"
)


def compile_kernels(jobs: int | None = None, *, progress: bool | None = None) -> Path:
    """Compile now all that would be compiled on first use, as for a container image or a class.

    The code is for this kind of processor, and for these versions of Python, Numba and fcakit.

    :param jobs: the number of processes; by default, one for each core.
    :param progress: whether to show a bar; by default, only on a terminal.
    :return: the folder that new code goes to.
    :raises FcakitError: if no folder can be written.

    >>> fcakit.compile_kernels().is_dir()
    True
    """
    if (folder := writable_folder()) is None:
        raise FcakitError("no folder for compiled code can be written; set NUMBA_CACHE_DIR to one")
    with Bar("Compiling", progress) as bar:
        for done, _ in enumerate(in_order(_run, JOBS, thread_count(jobs)), 1):
            bar.share = done / len(JOBS)
    return folder


def _run(job: str) -> None:
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}  # to find this fcakit
    with TemporaryDirectory() as folder:
        command = [sys.executable, "-P", "-c", _SCRIPT, job, folder]
        ended = subprocess.run(command, capture_output=True, text=True, env=environment)
    if ended.returncode:
        cause = ended.stderr.strip().rpartition("\n")[2] or f"exit status {ended.returncode}"
        raise FcakitError(f"compiling for {job} failed: {cause}")

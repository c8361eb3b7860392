"""What the benchmarks share: clocks, child processes and Markdown tables."""

import os
import platform
import resource
import signal
import subprocess
import sys
import time
import traceback
from collections.abc import Callable, Iterable, Mapping, Sequence, Sized
from pathlib import Path
from typing import Any, NamedTuple

import psutil

FCAKIT = [sys.executable, "-m", "fcakit"]
_UNIT = 1 if sys.platform == "darwin" else 1024  # of ru_maxrss


class Timed(NamedTuple):
    seconds: float
    result: Any


def timed(function: Callable[[], Any]) -> Timed:
    began = time.perf_counter()
    result = function()
    return Timed(time.perf_counter() - began, result)


def race(contestants: Mapping[str, Callable[[], Any]], rounds: int) -> dict[str, Timed]:
    """The best time of each. They take turns, so that a slow moment hits them all alike."""
    best: dict[str, Timed] = {}
    for _ in range(rounds):
        for name, function in contestants.items():
            run = timed(function)
            best[name] = run if name not in best or run.seconds < best[name].seconds else best[name]
    return best


class Cost(NamedTuple):
    seconds: float
    mib: float
    length: float = 0
    """Of the result, if it has one."""


def forked(seconds: int, function: Callable[[], Any]) -> Cost | None:
    """What a function takes in a forked process, or None if that is too long."""
    reader, writer = os.pipe()
    if (child := os.fork()) == 0:
        try:
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            signal.alarm(seconds)
            before = psutil.Process().memory_info().rss
            spent, result = timed(function)
            added = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * _UNIT - before
            length = len(result) if isinstance(result, Sized) else 0
            os.write(writer, f"{spent} {added / 2**20} {length}".encode())
        except Exception:
            traceback.print_exc()
        finally:
            os._exit(0)
    os.close(writer)
    with os.fdopen(reader) as pipe:
        text = pipe.read()
    if os.waitpid(child, 0)[1] == 0 and not text:
        raise RuntimeError("the timed function failed")
    return Cost(*map(float, text.split())) if text else None


def within(seconds: int, function: Callable[[], Any]) -> float | None:
    cost = forked(seconds, function)
    return cost.seconds if cost else None


def output_of(*command: object, **options: Any) -> str:
    arguments = list(map(str, command))
    return subprocess.run(arguments, capture_output=True, text=True, check=True, **options).stdout


def peak_mib(*command: object) -> float:
    """The peak resident memory of a command. A small process starts it, as a child's peak
    includes its parent's size."""
    script = (
        "import resource, subprocess, sys;"
        "nothing = subprocess.DEVNULL;"
        "subprocess.run(sys.argv[1:], stdin=nothing, stdout=nothing, check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    return int(output_of(sys.executable, "-c", script, *command)) * _UNIT / 2**20


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, each row as soon as it is measured."""

    def cell(value: object) -> str:
        if isinstance(value, float):
            return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}"
        return f"{value:,}" if isinstance(value, int) else str(value)

    print(f"\n{title}\n\n| {' | '.join(header)} |\n|---|{'--:|' * (len(header) - 1)}")
    for row in rows:
        print(f"| {' | '.join(map(cell, row))} |", flush=True)


def machine() -> str:
    info = Path("/proc/cpuinfo").read_text().splitlines() if sys.platform == "linux" else []
    names = [line.partition(":")[2].strip() for line in info if line.startswith("model name")]
    processor = names[0] if names else platform.processor()
    return f"{processor}, {os.cpu_count()} cores, Python {platform.python_version()}"

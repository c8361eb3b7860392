"""The ``fcakit`` command: its subcommands, and how it ends."""

import gc
import io
import logging
import os
import signal
import sys
import threading
import warnings
from contextlib import suppress
from itertools import chain
from typing import NoReturn

import click

from fcakit.cli.command import objections
from fcakit.cli.commands.compile import compile as compile_command
from fcakit.cli.commands.convert import convert
from fcakit.cli.commands.draw import draw
from fcakit.cli.commands.explore import explore
from fcakit.cli.commands.info import info
from fcakit.cli.commands.learning.classify import classify
from fcakit.cli.commands.learning.evaluate import evaluate
from fcakit.cli.commands.learning.export import export
from fcakit.cli.commands.learning.train import train
from fcakit.cli.commands.mine import mine
from fcakit.cli.commands.open import open as open_command
from fcakit.cli.commands.parts.boxes import boxes
from fcakit.cli.commands.parts.factor import factor
from fcakit.cli.commands.parts.leads import leads
from fcakit.cli.commands.relate import relate
from fcakit.cli.commands.rules import rules
from fcakit.cli.commands.search import search
from fcakit.cli.commands.segments import segments
from fcakit.core.errors import FcakitError
from fcakit.core.support.display import visible, visible_lines
from fcakit.core.support.files import discard_drafts
from fcakit.core.support.streams import standard_output

_TASKS = {
    "Look at your data": (info, open_command, segments, rules, draw, mine),
    "Classify": (train, classify, evaluate, export),
    "Go further": (convert, search, explore, factor, relate, leads, boxes, compile_command),
}


class _Commands(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        for task, commands in _TASKS.items():
            with formatter.section(task):
                formatter.write_dl([(f"{c.name:{width}}", c.short_help or "") for c in commands])

    def invoke(self, ctx: click.Context) -> None:
        with suppress(BrokenPipeError):  # `| head` is no failure
            super().invoke(ctx)
            if sys.stdout:
                sys.stdout.flush()


@click.group(
    cls=_Commands,
    commands=list(chain.from_iterable(_TASKS.values())),
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="fcakit")
def fcakit() -> None:
    """Formal Concept Analysis: from a table, transactions or texts to concepts, diagrams, rules
    and a classifier.

    \b
    Examples:
      fcakit info survey.xlsx
      fcakit draw survey.xlsx -o survey.html
      fcakit rules --help
    """


def main() -> NoReturn:
    """Run a command on a second thread, so that Ctrl-C never waits for compiled code."""
    gc.set_threshold(200_000)  # one sweep of Numba's objects takes longer than a small job
    for name in "SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGXCPU", "SIGBREAK":
        # Each system has only some of them, and nohup asks that one be ignored.
        if (number := getattr(signal, name, None)) and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _signalled)
    worker = threading.Thread(target=lambda: _exit(_run()), daemon=True)
    worker.start()
    while worker.is_alive():
        worker.join(0.1)  # Windows delivers no signal to an endless wait
    _exit(1)


def _signalled(number: int, _frame: object) -> None:
    reasons = [objection() for objection in objections if number == signal.SIGINT]
    if not any(reasons):
        _exit(128 + number)
    logging.getLogger("fcakit").warning("%s", " ".join(reasons))


class _Remarks(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return visible_lines(super().format(record))


def _run() -> int:
    if sys.stdout:
        sys.stdout = io.TextIOWrapper(
            standard_output(), "utf-8", "backslashreplace", write_through=True
        )
    if sys.stdin:  # a terminal's backspace can leave half a letter
        sys.stdin.reconfigure(errors="replace")  # type: ignore[union-attr]
    remarks = logging.getLogger("fcakit")
    remarks.addHandler(handler := logging.StreamHandler())
    handler.setFormatter(_Remarks())
    remarks.setLevel(logging.INFO)
    warnings.showwarning = lambda message, *_: remarks.warning("Warning: %s", message)
    try:
        return int(fcakit(prog_name="fcakit", standalone_mode=False) or 0)
    except click.ClickException as error:
        error.show(message := io.StringIO())
        remarks.error("%s", message.getvalue().rstrip())
        return error.exit_code
    except SystemExit as end:
        return int(end.code or 0)
    except FcakitError as error:
        remarks.error("Error: %s", error)
    except OSError as error:
        place = f"{visible(str(error.filename))}: " if error.filename else ""
        remarks.error("Error: %s%s", place, error.strerror or error)
    except MemoryError:
        remarks.error("Error: out of memory")
    return 1


def _exit(status: int) -> NoReturn:
    """End at once: tearing down the interpreter and Numba takes longer than a small job."""
    discard_drafts()
    os._exit(status)

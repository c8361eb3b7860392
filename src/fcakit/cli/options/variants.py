"""The options of ``mine`` for contexts that are not crisp."""

from fractions import Fraction
from functools import wraps
from typing import Any

import click

import fcakit
from fcakit.cli.command import section
from fcakit.cli.options.common import Command, stacked
from fcakit.cli.options.source import HINTS

_option = section("Beyond crisp contexts")


Variant = tuple[Any, dict[str, Any]]
"""A context, and the options that `mine` gets with it."""


def _grades(_context: Any, _parameter: Any, text: str | None) -> int | list[float] | None:
    try:
        if text is None or text.strip().isdecimal():
            return None if text is None else int(text)
        return [float(Fraction(grade)) for grade in text.split(",")]
    except (ValueError, ArithmeticError):
        raise click.BadParameter(
            f"{text!r} is neither a number of grades, like 5, nor a list, like 0,1/3,2/3,1"
        ) from None


def _sizes(_context: Any, _parameter: Any, text: str | None) -> list[int] | None:
    if text is None:
        return None
    sizes = [size.strip() for size in text.split(",")]
    if len(sizes) != 3 or not all(size.isdecimal() and len(size) < 10 for size in sizes):
        raise click.BadParameter(f"{text!r} is not three whole numbers, like 5,2,2")
    return list(map(int, sizes))


_OPTIONS = [
    _option(
        "--fuzzy",
        metavar="LOGIC",
        help="FILE holds degrees from 0 to 1. The logic is godel, lukasiewicz or one-sided.",
    ),
    _option(
        "--grades",
        metavar="N|A,B",
        callback=_grades,
        help="For --fuzzy: the number of grades, or their list.  [default: from the data]",
    ),
    _option("--intervals", is_flag=True, help="Find boxes in numbers, without thresholds."),
    _option("--triadic", is_flag=True, help="FILE holds triples, or Lattice Miner's JSON."),
    _option(
        "--min-sizes",
        metavar="N,N,N",
        callback=_sizes,
        help="For --triadic: the fewest objects, attributes and conditions.",
    ),
]


def takes_variants(command: Command) -> Command:
    """Add the options, and pass ``variant``: None, or a function that reads the `Variant`."""

    @wraps(command)
    def run(
        fuzzy: Any, grades: Any, intervals: bool, triadic: bool, min_sizes: Any, **others: Any
    ) -> None:
        kinds = (fuzzy is not None) + intervals + triadic
        if kinds > 1:
            raise click.UsageError("give only one of --fuzzy, --intervals and --triadic")
        if (grades is not None and fuzzy is None) or (min_sizes and not triadic):
            raise click.UsageError("--grades goes with --fuzzy, and --min-sizes with --triadic")
        if others["top"] and kinds and not intervals:
            raise click.UsageError("--top ranks crisp concepts and --intervals only")

        def read() -> Variant:
            reading = others["reading"]
            path, scales, hints = reading["path"], reading["scales"], {h: reading[h] for h in HINTS}
            if reading["format"] not in (None, "table") or reading["texts"]:
                raise click.UsageError("this kind of context is read from a table only")
            if scales and not isinstance(scales, dict):
                raise click.UsageError("a saved scaling makes a crisp context; leave it out")
            if intervals:
                return fcakit.IntervalContext(fcakit.read_table(path, **hints), scales), {}
            columns = [name for name, scale in (scales or {}).items() if scale == "auto"]
            if scales and scales != {"*": "ignore", **dict.fromkeys(columns, "auto")}:
                raise click.UsageError("degrees and triples are not scaled; use --columns")
            if triadic:
                sizes = {"min_sizes": min_sizes} if min_sizes else {}
                return fcakit.TriadicContext(path, columns, **hints), sizes
            table = fcakit.read_table(path, **hints)
            return fcakit.FuzzyContext(table, fuzzy, grades, columns=columns), {}

        command(variant=read if kinds else None, **others)

    return stacked(_OPTIONS)(run)

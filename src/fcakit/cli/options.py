"""Options that several commands share."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import click

from fcakit.core.files import replacing


class Support(NamedTuple):
    objects: int
    fraction: float


def _support(_context: Any, _parameter: Any, text: str) -> Support:
    text = text.strip()
    if re.fullmatch(r"[0-9]{1,18}", text):
        return Support(int(text), 0.0)
    match = re.fullmatch(r"([0-9]*[.,]?[0-9]+) ?%", text)
    if match and (percent := float(match[1].replace(",", "."))) <= 100:
        return Support(0, percent / 100)
    raise click.BadParameter(
        f"{text!r} is neither a number of objects, like 20, nor a percentage of them, like 2.5%"
    )


min_support = click.option(
    "--min-support",
    metavar="N|P%",
    default="0",
    callback=_support,
    help="Keep only what at least N objects, or P percent of them, support.",
)
order = click.option(
    "--order",
    type=click.Choice(["auto", "given"], case_sensitive=False),
    default="auto",
    help="The lectic order: the fastest to mine, or that of the file's attributes.",
)
rank = click.option(
    "--rank",
    type=click.IntRange(min=1),
    metavar="R",
    help="For RRFCA: find up to R lead concepts, and R + 1 ranges.  [default: 15]",
)
jobs = click.option(
    "-j",
    "--jobs",
    type=click.IntRange(min=1),
    metavar="N",
    help="The number of threads.  [default: one for each core]",
)
progress = click.option(
    "--progress/--no-progress",
    default=None,
    help="Show a progress bar during long work.  [default: on a terminal]",
)
output = click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    callback=lambda _context, _parameter, path: None if path == Path("-") else path,
    help="Write to this file instead of standard output.",
)


@contextmanager
def opened(path: Path | None) -> Iterator[BinaryIO]:
    """Standard output, or a file that appears whole or not at all and is not the input."""
    if path is None:
        yield sys.stdout.buffer
        return
    source = Path(click.get_current_context().params.get("file", "-"))
    if path.is_file() and source.is_file() and path.samefile(source):
        raise click.BadParameter(f"{path} is the input file, which would be lost", param_hint="-o")
    with replacing(path) as file:
        yield file

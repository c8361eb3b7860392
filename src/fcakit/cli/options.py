"""Options that several commands share."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple

import click

from fcakit.core.files import replacing

if TYPE_CHECKING:
    from fcakit.formats.listing import Style

Decorator = Callable[[Callable[..., None]], Callable[..., None]]

_STYLES: "dict[str, Style]" = {
    "": "text",
    ".txt": "text",
    ".csv": "csv",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
}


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
    type=click.Path(allow_dash=True, path_type=Path),
    callback=lambda _context, _parameter, path: None if path == Path("-") else path,
    help="Write to this file instead of standard output.",
)
style = click.option(
    "--format",
    "style",
    type=click.Choice(["text", "csv", "jsonl"], case_sensitive=False),
    help="How to write the results.  [default: by the ending of -o, or else text]",
)


def listing(command: Callable[..., None]) -> Callable[..., None]:
    """The options of a command that lists concepts."""
    count = click.option("--count", "count_only", is_flag=True, help="Print only their number.")
    extents = click.option("--extents", is_flag=True, help="List each concept's objects too.")
    return count(extents(style(output(command))))


def style_of(style: "Style | None", output: Path | None, count_only: bool = False) -> "Style":
    style = style or _STYLES.get(output.suffix.lower() if output and not count_only else "")
    if style is None:
        raise click.BadParameter(
            f"cannot tell a format from {output}: end it in .txt, .csv or .jsonl, or give --format",
            param_hint="-o",
        )
    return style


@contextmanager
def opened(path: Path | None) -> Iterator[BinaryIO]:
    """Standard output, or a file that appears whole or not at all and is not the input."""
    if path is None:
        yield sys.stdout.buffer
        return
    given = click.get_current_context().params
    for source in map(Path, [given.get("file", "-"), *given.get("more", ())]):
        if path.is_file() and source.is_file() and path.samefile(source):
            raise click.BadParameter(
                f"{path} is the input file, and would be lost", param_hint="-o"
            )
    with replacing(path) as file:
        yield file

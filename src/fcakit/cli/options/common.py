"""Options that several commands share."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import click

from fcakit.cli.command import OUTPUT
from fcakit.core.errors import InputError
from fcakit.formats.output.styles import ENDINGS, Style, by_ending
from fcakit.order.measures.registry import MEASURES

if TYPE_CHECKING:
    from fcakit.core.context import Context

Command = Callable[..., None]
Decorator = Callable[[Command], Command]
F = TypeVar("F", bound=str)


def choice(*words: str) -> "click.Choice[str]":
    return click.Choice(words, case_sensitive=False)


def stacked(decorators: Sequence[Decorator]) -> Decorator:
    return lambda command: reduce(lambda inner, outer: outer(inner), decorators[::-1], command)


def _share(text: str) -> float | None:
    """0.9, 0,9 and 90% are the same."""
    if match := re.fullmatch(r"([0-9]*[.,]?[0-9]+) ?(%?)", text.strip()):
        share = float(match[1].replace(",", ".")) / (100 if match[2] else 1)
        return share if share <= 1 else None
    return None


def share(name: str, help: str, default: str | None = None) -> Decorator:
    """An option that takes a percentage or a fraction."""

    def parse(_context: Any, _parameter: Any, text: str | None) -> float | None:
        if text is None:
            return None
        if (value := _share(text)) is None:
            raise click.BadParameter(
                f"{text!r} is neither a percentage, like 90%, nor a fraction, like 0.9"
            )
        return value

    return click.option(name, metavar="P%", default=default, callback=parse, help=help)


def number(name: str, help: str, default: int | None = None, least: int = 1) -> Decorator:
    """An option that takes a whole number."""

    def parse(_context: Any, _parameter: Any, text: str | None) -> int | None:
        if text is None:
            return None
        if not re.fullmatch(r" *[0-9]{1,9} *", text) or int(text) < least:
            raise click.BadParameter(f"{text!r} is not a whole number from {least} to 999,999,999")
        return int(text)

    given = None if default is None else str(default)
    return click.option(*name.split(), metavar="N", default=given, callback=parse, help=help)


def attributes(name: str, help: str) -> Decorator:
    """An option that names some attributes. `named` reads it."""
    return click.option(name, multiple=True, metavar="A,B", help=help)


def named(context: "Context", values: Iterable[str]) -> list[str]:
    """The attributes as the context spells them. A comma divides, unless it is part of a name."""
    from fcakit.rules.text.notation import AttributeFinder

    vocabulary, names = AttributeFinder(context._attribute_labels), []
    for value in values:
        try:
            names += vocabulary([value])
        except InputError:
            names += vocabulary(filter(None, map(str.strip, value.split(","))))
    return names


class Support(NamedTuple):
    objects: int
    fraction: float


def _support(_context: Any, _parameter: Any, text: str) -> Support:
    text = text.strip()
    if re.fullmatch(r"[0-9]{1,18}", text):
        return Support(int(text), 0.0)
    if text.endswith("%") and (fraction := _share(text)) is not None:
        return Support(0, fraction)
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
MEASURE = choice(*MEASURES)
order = click.option(
    "--order",
    type=choice("auto", "given"),
    default="auto",
    help="The lectic order: the fastest to mine, or that of the file's attributes.",
)
rank = number("--rank", "For RRFCA: find up to N lead concepts, and N + 1 ranges.  [default: 15]")
jobs = number("-j --jobs", "The number of threads.  [default: one for each core]")
seed = number("--seed", "Another seed makes other random choices.  [default: 0]", 0, least=0)
progress = click.option(
    "--progress/--no-progress",
    default=None,
    help="Show a progress bar during long work.  [default: on a terminal]",
)
force = click.option(
    "--force", is_flag=True, help="Go on even if the job looks too large or too long."
)
count = click.option("--count", "count_only", is_flag=True, help="Print only their number.")
extents = click.option("--extents", is_flag=True, help="List the objects of each too.")
math = click.option("--math", is_flag=True, help="In LaTeX, take names as formulas, such as x^2.")
as_json = click.option("--json", "as_json", is_flag=True, help="Write JSON.")
output = click.option(
    "-o",
    "--output",
    type=OUTPUT,
    metavar="FILE",
    callback=lambda _context, _parameter, path: None if path == Path("-") else path,
    help="Write to this file instead of standard output.",
)
style = click.option(
    "--format",
    "style",
    type=choice("text", "csv", "jsonl"),
    help="How to write the results.  [default: by the ending of -o, or else text]",
)
listing = stacked([count, extents, style, output])


def style_of(style: "Style | None", output: Path | None, count_only: bool = False) -> "Style":
    return style or format_of(None if count_only else output, ENDINGS)


def wants_json(as_json: bool, output: Path | None) -> bool:
    return as_json or format_of(output, {"": "text", ".txt": "text", ".json": "json"}) == "json"


def format_of(output: Path | None, formats: Mapping[str, F]) -> F:
    with blaming("-o"):
        return by_ending(output, formats)


@contextmanager
def blaming(option: str) -> Iterator[None]:
    """What fails here is a wrong option, and exits as one."""
    try:
        yield
    except InputError as error:
        raise click.BadParameter(str(error), param_hint=option) from None


def context_output(name: str, help: str) -> Decorator:
    """An option that names a file to write a context to."""

    def check(_context: Any, _parameter: Any, path: Path | None) -> Path | None:
        if path is not None:
            from fcakit.formats.writing import output_format

            with blaming(name):
                output_format(path, None)
        return path

    return click.option(name, type=OUTPUT, metavar="FILE", callback=check, help=help)

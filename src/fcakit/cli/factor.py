"""``fcakit factor``"""

import json
import logging
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from fcakit.cli import options
from fcakit.cli.source import reads_context

if TYPE_CHECKING:
    from fcakit.core.context import Context
    from fcakit.factors.api import Kind
    from fcakit.factors.factorization import Factorization

_MATRIX = click.Path(dir_okay=False, path_type=Path)


def _coverage(_context: Any, _parameter: Any, text: str) -> float:
    match = re.fullmatch(r"([0-9]*[.,]?[0-9]+) ?(%?)", text.strip())
    if match and 0 < (share := float(match[1].replace(",", ".")) / (100 if match[2] else 1)) <= 1:
        return share
    raise click.BadParameter(
        f"{text!r} is neither a percentage, like 90%, nor a fraction, like 0.9"
    )


@click.command()
@click.option("--rank", type=click.IntRange(min=1), metavar="R", help="Use at most R factors.")
@click.option(
    "--coverage",
    metavar="P%",
    default="100%",
    callback=_coverage,
    help="Stop once P percent of the crosses are covered.",
)
@click.option(
    "--kind",
    type=click.Choice(["boolean", "disjoint", "blocks"], case_sensitive=False),
    default="boolean",
    help="Concepts that may overlap (the default), concepts that may not, or R rectangles that "
    "share no object and no attribute.",
)
@click.option("--extents", is_flag=True, help="List each factor's objects too.")
@click.option("--json", "as_json", is_flag=True, help="Write JSON.")
@options.output
@click.option("--object-factors", type=_MATRIX, help="Write the left matrix, as a context.")
@click.option("--factor-attributes", type=_MATRIX, help="Write the right matrix, as a context.")
@click.option("--seed", type=click.IntRange(min=0), default=0, metavar="N", help="Vary the search.")
@reads_context
def factor(
    context: "Context",
    rank: int | None,
    coverage: float,
    kind: "Kind",
    extents: bool,
    as_json: bool,
    output: Path | None,
    object_factors: Path | None,
    factor_attributes: Path | None,
    seed: int,
) -> None:
    """Factorise FILE: on each line a factor, the coverage so far, its support and its intent.

    \b
    Examples:
      fcakit factor animals.csv --extents
      fcakit factor baskets.dat --coverage 90% --object-factors reduced.csv
    """
    from fcakit.factors.api import factorize
    from fcakit.formats.writing import output_format, write

    matrices = [path for path in (object_factors, factor_attributes) if path]
    source = Path(click.get_current_context().params["file"])
    paths = [path.resolve() for path in (source, output, *matrices) if path]
    if matrices and len(set(paths)) < len(paths):
        raise click.UsageError("each matrix needs a file of its own, or another would be lost")
    for path in matrices:
        output_format(path, None)
    with options.opened(output) as file:
        result = factorize(context, rank, coverage, kind=kind, seed=seed)
        if object_factors:
            write(result.object_factors, object_factors)
        if factor_attributes:
            write(result.factor_attributes, factor_attributes)
        as_json |= output is not None and output.suffix.lower() == ".json"
        file.writelines(map(str.encode, _json(result) if as_json else _text(result, extents)))
    logging.getLogger("fcakit").info("%s.", result.summary())


def _text(result: "Factorization", extents: bool) -> Iterator[str]:
    from fcakit.factors.factorization import percent
    from fcakit.formats.listing import visible

    places, digits = len(str(len(result))), len(str(result.context.shape[0]))
    for number, (share, (extent, intent)) in enumerate(zip(result.curve, result, strict=True), 1):
        sides = "".join(f"  {{{', '.join(side)}}}" for side in (intent, extent)[: 1 + extents])
        yield f"F{number:<{places}}  {percent(share)}  {len(extent):{digits}}{visible(sides)}\n"


def _json(result: "Factorization") -> Iterator[str]:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    yield f'{{"coverage": {result.coverage}, "error": {result.error}, "factors": ['
    for i, (share, (extent, intent)) in enumerate(zip(result.curve.tolist(), result, strict=True)):
        yield f"{',' * (i > 0)}\n{encode({'coverage': share, 'intent': intent, 'extent': extent})}"
    yield "\n]}\n"

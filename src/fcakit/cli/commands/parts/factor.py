"""``fcakit factor``"""

import logging
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from fcakit.cli.command import command
from fcakit.cli.options import common
from fcakit.cli.options.source import reads_context
from fcakit.core.support.files import writing

if TYPE_CHECKING:
    from fcakit.core.context import Context
    from fcakit.factors.api import Kind
    from fcakit.factors.factorization import Factorization
    from fcakit.formats.output.records import Chunk, LinePart

_IN_JSON = "coverage", "intent", "extent"


@command("Cover a context with few concepts.")
@common.number("--rank", "Use at most N factors.")
@common.share("--coverage", "Stop once this share of the crosses is covered.", "100%")
@click.option(
    "--kind",
    type=common.choice("boolean", "disjoint", "blocks"),
    default="boolean",
    help="Concepts that may overlap (the default), concepts that may not, or N rectangles that "
    "share no object and no attribute.",
)
@common.extents
@common.as_json
@common.output
@common.context_output("--object-factors", "Write the left matrix, as a context.")
@common.context_output("--assignments", "Write it with only the factors that each object needs.")
@common.context_output("--factor-attributes", "Write the right matrix, as a context.")
@common.seed
@common.progress
@common.force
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
    assignments: Path | None,
    factor_attributes: Path | None,
    **options: Any,
) -> None:
    """Factorise FILE: on each line a factor, the coverage so far, its support and its intent.

    \b
    Examples:
      fcakit factor animals.csv --extents
      fcakit factor baskets.dat --coverage 90% --object-factors reduced.csv
    """
    from fcakit.factors.api import factorize
    from fcakit.formats.writing import write

    as_json = common.wants_json(as_json, output)
    with writing(output) as file:
        result = factorize(context, rank, coverage, kind=kind, **options)
        if object_factors:
            write(result.object_factors, object_factors)
        if assignments:
            write(result.assignments, assignments)
        if factor_attributes:
            write(result.factor_attributes, factor_attributes)
        file.writelines(_json(result) if as_json else _text(result, extents))
    logging.getLogger("fcakit").info("%s.", result.summary())


def _text(result: "Factorization", extents: bool) -> "Iterator[Chunk]":
    import numpy as np

    from fcakit.core.support.display import visible
    from fcakit.factors.factorization import percent
    from fcakit.formats.output.records import Digits, Spelled, Writer

    name_width, digits = len(f"F{len(result)}"), len(str(result.context.shape[0]))

    def wording(fields: Mapping[str, Any]) -> "list[LinePart]":
        name = Spelled(fields["factor"], lambda text: text.ljust(name_width))
        share, support = Spelled(fields["coverage"], percent), Digits(fields["support"], digits)
        intent = fields["intent"]
        if intent.labels.scaled:  # without implied thresholds, and with two bounds as a range
            names = intent.labels.origins.names(intent.sets)
            intent = Spelled(np.fromiter(names, object), lambda own: ", ".join(map(visible, own)))
        line: list[LinePart] = [name, "  ", share, "  ", support, "  {", intent, "}"]
        return [*line, "  {", fields["extent"], "}"] if extents else line

    return Writer("text", wording).chunks(result, extents)


def _json(result: "Factorization") -> Iterator[bytes]:
    from fcakit.formats.output.records import Writer, json_document

    writer, batches = Writer("jsonl"), (batch._fields(True) for batch in result._batches(True))
    lines = (writer.lines({name: fields[name] for name in _IN_JSON}) for fields in batches)
    return json_document({"coverage": result.coverage, "error": result.error}, "factors", lines)

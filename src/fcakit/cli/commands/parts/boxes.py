"""``fcakit boxes``"""

from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import click

import fcakit
from fcakit.cli.command import command
from fcakit.cli.options import common
from fcakit.cli.options.source import reads_context
from fcakit.core.support.files import writing

if TYPE_CHECKING:
    from fcakit.core.context import Context


@command("List the boxes, or biclusters.")
@click.option("--maximal", is_flag=True, help="Only boxes that lie within no other.")
@common.share("--min-density", "Only boxes with this share of their cells crossed.", "0")
@common.attributes("--containing", "Only boxes that hold the concept of these attributes.")
@common.number("--depth", "Divide N times in all.", 1)
@click.option("--members", is_flag=True, help="Name each box's objects and attributes too.")
@common.count
@click.option(
    "--format",
    "style",
    type=common.choice("text", "csv", "json"),
    help="How to write the results.  [default: by the ending of -o, or else text]",
)
@common.as_json
@common.output
@common.progress
@common.force
@reads_context
def boxes(
    context: "Context",
    containing: tuple[str, ...],
    members: bool,
    count_only: bool,
    style: Literal["text", "csv", "json"] | None,
    as_json: bool,
    output: Path | None,
    **others: Any,
) -> None:
    """List the boxes of FILE: density, objects × attributes, and the generating pair.

    \b
    Examples:
      fcakit boxes animals.csv --maximal --count
      fcakit boxes animals.csv --min-density 0.75 --members
    """
    found = fcakit.boxes(context, containing=common.named(context, containing) or None, **others)
    if count_only:
        with writing(output) as file:
            file.write(b"%d\n" % len(found))
        return
    found.write(output, "json" if as_json else style, members=members)
    if not found:
        click.echo("There is no such box.", err=True)

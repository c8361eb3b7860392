"""``fcakit segments``"""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from fcakit.cli.command import command
from fcakit.cli.options import common
from fcakit.cli.options.source import takes_file
from fcakit.core.support.files import writing

if TYPE_CHECKING:
    from fcakit.formats.output.styles import Style


@command("Find the groups that differ most in a target.")
@click.option(
    "--target",
    required=True,
    metavar="COLUMN[=VALUE]",
    help="A value for its rate, or a column of yes and no, or of numbers for their mean.",
)
@click.option("--low", is_flag=True, help="Look for a low rate or mean.")
@common.number("--top", "List at most N.  [default: 10]", 10)
@common.number("--max-length", "Describe each by at most N columns.  [default: 3]", 3)
@click.option(
    "--by",
    type=common.choice("binomial", "wracc", "lift"),
    default="binomial",
    help="The quality: wracc favours large groups, and lift small ones.  [default: binomial]",
)
@common.share("--max-p-value", "List only what is this significant.  [default: 0.05]", "0.05")
@common.extents
@common.style
@common.output
@common.jobs
@common.progress
@common.force
@takes_file
def segments(
    reading: dict[str, Any],
    extents: bool,
    style: "Style | None",
    output: Path | None,
    **others: Any,
) -> None:
    """List the groups of rows in FILE that stand out in a target by more than chance explains.

    \b
    Examples:
      fcakit segments customers.csv --target Churn=Yes
      fcakit segments concrete.csv --target strength --max-length 2
      fcakit segments wines.xlsx --target quality --low -o worst.csv
    """
    from fcakit.core.context import Context
    from fcakit.formats.api import read_unscaled
    from fcakit.formats.output.records import Writer
    from fcakit.subgroups.api import segments

    if output and not style and output.suffix.lower() in (".png", ".svg", ".pdf", ".html"):
        raise click.UsageError("this writes a list; `fcakit draw --target` makes a picture of it")
    style = common.style_of(style, output)
    if extents and style == "text":
        raise click.UsageError("--extents goes with --format csv or jsonl")
    data = read_unscaled(**reading)
    with writing(output) as file:
        found = segments(
            data, scales=None if isinstance(data, Context) else reading["scales"], **others
        )
        file.writelines(
            [f"{found}\n".encode()] if style == "text" else Writer(style).chunks(found, extents)
        )
    if style != "text" and not found:
        logging.getLogger("fcakit").info("%s", found)

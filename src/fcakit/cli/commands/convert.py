"""``fcakit convert``"""

from pathlib import Path
from typing import Any

import click

import fcakit
from fcakit.cli.command import OUTPUT, command
from fcakit.cli.options import common
from fcakit.cli.options.source import format_name, takes_file
from fcakit.core.support.files import writing


@command("Write a context in another format.")
@takes_file
@click.argument("out", type=OUTPUT)
@click.option(
    "--to",
    callback=format_name,
    metavar="FORMAT",
    help="How to write OUT, such as cxt, cex, json, dat, cross, pairs, baskets or latex; "
    "`list` shows all.  [default: by its ending]",
)
@click.option("--arrows", is_flag=True, help="In LaTeX, fill in the arrow relations.")
@common.math
@common.jobs
def convert(
    reading: dict[str, Any], out: Path, to: str | None, arrows: bool, math: bool, jobs: int | None
) -> None:
    """Write the context in FILE to OUT, in another format. A table is scaled on the way.

    \b
    Examples:
      fcakit convert animals.csv animals.cxt
      fcakit convert animals.csv - --to pairs
      fcakit convert animals.csv animals.tex --arrows
    """
    from fcakit.formats.api import read
    from fcakit.formats.writing import output_format, write

    with common.blaming("OUT (see --to)"):
        format = output_format(str(out), to)
    if not (arrows or math):
        write(read(**reading), str(out), format)
        return
    if format != "latex" or out.suffix.lower() == ".gz":
        raise click.UsageError("--arrows and --math go with LaTeX, so end OUT in .tex")
    context = read(**reading)
    with writing(str(out)) as file:
        file.write((fcakit.arrows(context) if arrows else context).to_latex(math).encode())

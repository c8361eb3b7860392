"""``fcakit convert``"""

from typing import Any

import click

from fcakit.cli.source import takes_file
from fcakit.formats.names import WRITABLE


@click.command()
@takes_file
@click.argument("out")
@click.option(
    "--to",
    type=click.Choice(WRITABLE, case_sensitive=False),
    metavar="FORMAT",
    help=f"How to write OUT: {', '.join(WRITABLE)}.  [default: by its ending]",
)
def convert(reading: dict[str, Any], out: str, to: str | None) -> None:
    """Write the context in FILE to OUT, in another format. A table is scaled on the way.

    \b
    Examples:
      fcakit convert animals.csv animals.cxt
      fcakit convert animals.csv - --to pairs
    """
    from pathlib import Path

    from fcakit.core.errors import InputError
    from fcakit.formats.api import read
    from fcakit.formats.writing import output_format, write

    format = output_format(out, to)
    if (
        "-" not in (out, reading["path"])
        and Path(out).is_file()
        and Path(out).samefile(reading["path"])
    ):
        raise InputError(f"{out}: converting a file onto itself could lose data; give another name")
    write(read(**reading), out, format)

"""``fcakit open``"""

import logging
from typing import Any

import click

from fcakit.cli.command import command, objections
from fcakit.cli.options.source import takes_file


@command("Browse, scale, edit and explore in the browser.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    metavar="N",
    help="Listen on this port of 127.0.0.1.  [default: any free one]",
)
@takes_file
def open(reading: dict[str, Any], no_browser: bool, port: int) -> None:
    """Serve the workbench for FILE on this machine until Ctrl-C, and print its address.

    With no FILE, start an empty context. FILE is never changed: the page saves beside it.

    \b
    Examples:
      fcakit open survey.xlsx
      fcakit open
      fcakit open baskets.dat --no-browser --port 8800
    """
    from fcakit.workbench.api import open_workbench

    with open_workbench(reading.pop("path"), port=port, browser=not no_browser, **reading) as bench:
        objections.append(bench._objection)
        click.echo(bench.address)
        logging.getLogger("fcakit").info("Stop with Ctrl-C.")
        bench.wait()


next(parameter for parameter in open.params if parameter.name == "file").required = False

"""``fcakit export``"""

from pathlib import Path

import click

from fcakit.cli.command import command
from fcakit.cli.options import common, learning


@command("Write a model as SQL, or as a scorecard in CSV.")
@click.argument("saved", metavar="MODEL")
@click.option(
    "--to",
    type=common.choice("csv", "sql"),
    help="What to write.  [default: by the ending of -o, or else SQL if there is a --table]",
)
@click.option("--table", metavar="NAME", help="The table or view that the SQL reads.")
@learning.threshold
@common.output
def export(
    saved: str, to: str | None, table: str | None, threshold: float | None, output: Path | None
) -> None:
    """Write a MODEL that train has saved in a form that works without fcakit.

    The CSV lists each hypothesis with its points, rows and hit rate. The SQL is one SELECT for
    SQLite or DuckDB, which gives the table's rows with the columns decision and confidence.

    \b
    Examples:
      fcakit export churn.model -o scorecard.csv
      fcakit export churn.model --to sql --table customers
    """
    from fcakit.learn.exports import api
    from fcakit.learn.model_file import load_for_deciding

    model = load_for_deciding(saved)
    learning.set_threshold(model, threshold)
    api.export(model, output or "-", to=to, table=table)

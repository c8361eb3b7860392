"""``fcakit mine``"""

import sys
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from fcakit.cli import options
from fcakit.cli.source import reads_context

if TYPE_CHECKING:
    from fcakit.core.context import Context
    from fcakit.formats.listing import Style
    from fcakit.mining.run import Method
    from fcakit.mining.search import OrderChoice
    from fcakit.order.measures import Measure

_STYLES: "dict[str, Style]" = {
    "": "text",
    ".txt": "text",
    ".csv": "csv",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
}


@click.command()
@options.min_support
@click.option("--count", "count_only", is_flag=True, help="Print only the number of concepts.")
@click.option(
    "--top",
    type=click.IntRange(min=1),
    metavar="N",
    help="List only the N best concepts, each with its measure after its support.",
)
@click.option(
    "--by",
    type=click.Choice(
        ["stability", "log-stability", "delta-stability", "separation", "lift", "support"],
        case_sensitive=False,
    ),
    help="The measure for --top.  [default: stability]",
)
@click.option("--extents", is_flag=True, help="List each concept's objects too.")
@click.option(
    "--format",
    "style",
    type=click.Choice(["text", "csv", "jsonl"], case_sensitive=False),
    help="How to write the concepts.  [default: by the ending of -o, or else text]",
)
@options.output
@click.option(
    "--method",
    type=click.Choice(["auto", "rrfca", "boxes", "nextclosure"], case_sensitive=False),
    default="auto",
    help="The algorithm. All give the same result, and auto is the fastest.",
)
@options.rank
@options.order
@options.jobs
@options.progress
@reads_context
def mine(
    context: "Context",
    min_support: options.Support,
    count_only: bool,
    top: int | None,
    by: "Measure | None",
    extents: bool,
    style: "Style | None",
    output: Path | None,
    method: "Method",
    rank: int | None,
    order: "OrderChoice",
    jobs: int | None,
    progress: bool | None,
) -> None:
    """List the concepts of FILE: on each line a support, then an intent.

    \b
    Examples:
      fcakit mine animals.csv --extents
      fcakit mine mushrooms.csv --top 20 --by stability
      fcakit mine baskets.dat --min-support 2% -o concepts.csv
    """
    from fcakit.mining.run import Run

    if by and not top:
        raise click.UsageError("--by ranks the concepts for --top: add --top 20")
    if top and count_only:
        raise click.UsageError("give --top or --count, not both")
    style = style or _STYLES.get(output.suffix.lower() if output else "")
    if style is None and not count_only:
        raise click.BadParameter(
            f"cannot tell a format from {output}: end it in .txt, .csv or .jsonl, or give --format",
            param_hint="-o",
        )
    if progress is None and not (count_only or top) and output is None and sys.stdout.isatty():
        progress = False  # the bar would run through the listing
    objects, fraction = min_support
    priming = {"rank": rank} if rank else {}
    run = Run.plan(context, objects, jobs, method, fraction, order, None, None, progress, **priming)
    with options.opened(output) as file:
        if count_only or style is None:
            file.write(b"%d\n" % run.count())
            return
        from fcakit.formats.listing import Listing

        if top:
            from fcakit.order.ranking import ranked

            best, values = ranked(run, top, by or "stability")
            listing = Listing(context, style, extents, by or "stability")
            file.writelines([listing.header, listing.lines(best, values.tolist())])
            return
        listing = Listing(context, style, extents)
        file.write(listing.header)
        with closing(run.batches(listing.lines, extents)) as batches:
            file.writelines(batches)

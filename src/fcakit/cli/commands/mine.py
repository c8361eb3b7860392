"""``fcakit mine``"""

import os
import sys
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import fcakit
from fcakit.cli.command import command
from fcakit.cli.options import common
from fcakit.cli.options.source import takes_file
from fcakit.cli.options.variants import Variant, takes_variants
from fcakit.core.support.display import plural, visible
from fcakit.core.support.files import writing

if TYPE_CHECKING:
    from fcakit.core.context import Context
    from fcakit.formats.output.styles import Style

_ROUNDED = "Stabilities that round to 1 are still ranked exactly; log-stability shows the gaps."


@command("List, count, rank or store the concepts.")
@takes_file
@click.argument("more", nargs=-1, metavar="[FILE]...")
@common.min_support
@common.listing
@common.number("--top", "List only the N best concepts, each with its measure after its support.")
@click.option(
    "--by",
    type=common.MEASURE,
    help="The measure for --top.  [default: stability, of two or more objects]",
)
@click.option(
    "--kind",
    type=common.choice("closed", "frequent", "maximal"),
    default="closed",
    help="List frequent or maximal itemsets instead of concepts.",
)
@common.number("--max-length", "Keep only itemsets of up to N attributes.")
@click.option(
    "--method",
    type=common.choice("auto", "rrfca", "boxes", "nextclosure"),
    default="auto",
    help="The algorithm. All give the same result, and auto is the fastest.",
)
@common.rank
@click.option(
    "--prime-from", metavar="FILE", help="For RRFCA: find the leads in this one of the files."
)
@common.number("--sample", "For RRFCA: find them in N rows.")
@common.order
@common.jobs
@click.option(
    "--scheduler",
    metavar="ADDRESS",
    help="Mine on the Dask cluster at this address, or on a new `local` one with --jobs workers.",
)
@click.option(
    "--partitioned",
    is_flag=True,
    help="Have each worker read and keep only its own files. Without --scheduler, they are local.",
)
@common.progress
@common.force
@takes_variants
def mine(
    reading: dict[str, Any],
    more: tuple[str, ...],
    min_support: common.Support,
    count_only: bool,
    extents: bool,
    style: "Style | None",
    output: Path | None,
    top: int | None,
    by: str | None,
    kind: Any,
    max_length: int | None,
    prime_from: str | None,
    scheduler: str | None,
    partitioned: bool,
    variant: Callable[[], Variant] | None,
    **settings: Any,
) -> None:
    """List the concepts of FILE: on each line a support, then an intent.

    Several files are read as the rows of one context. An output named NAME.fca is a store, which
    `fcakit search` reads; if that run is interrupted, the same command goes on with it.

    \b
    Examples:
      fcakit mine animals.csv --extents
      fcakit mine mushrooms.csv --top 20 --by stability
      fcakit mine baskets.dat --min-support 2% -o concepts.csv
      fcakit mine baskets.dat --kind maximal --min-support 1%
      fcakit mine flowers.csv --intervals --top 10
      fcakit mine january.dat february.dat -o winter.fca
      fcakit mine flights/ --partitioned --min-support 5% -o all.fca
    """
    store = output if output and output.suffix.lower() == ".fca" else None
    method, order, force = settings["method"], settings["order"], settings["force"]
    if by and not top:
        raise click.UsageError("--by ranks the concepts for --top: add --top 20")
    if top and count_only:
        raise click.UsageError("give --top or --count, not both")
    if store and (top or count_only or extents or style):
        raise click.UsageError("a store holds every concept; choose from it with `fcakit search`")
    if method != "rrfca" and (settings["rank"] or prime_from or settings["sample"]):
        raise click.UsageError("--rank, --prime-from and --sample go with --method rrfca")
    as_itemsets = kind != "closed" or max_length
    if as_itemsets and (store or top or scheduler or method != "auto" or order != "auto"):
        raise click.UsageError("itemsets are only listed or counted, by the default method")
    if variant and (more or partitioned or store or as_itemsets or method == "rrfca"):
        raise click.UsageError(
            "several files, partitions, stores, itemsets and RRFCA go with crisp contexts only"
        )
    style = common.style_of(style, output, count_only or bool(store))
    if partitioned:
        if top or extents or as_itemsets or method != "auto" or reading.pop("texts"):
            raise click.UsageError(
                "--top, --extents, --method, itemsets and texts need all rows in one process, "
                "so leave out --partitioned"
            )
        context: Any = [reading.pop("path"), *more]
        settings |= {"partitioned": True, "from_format": reading.pop("format"), **reading}
        scheduler = scheduler or "local"
    elif variant:
        context, own = variant()
        settings |= own
    else:
        context, settings["objects"] = _read(reading, more, prime_from)
    if as_itemsets:
        with writing(output) as file:
            found = fcakit.itemsets(
                context, kind, *min_support, max_length, progress=settings["progress"], force=force
            )
            if count_only:
                file.write(b"%d\n" % len(found))
            else:
                found.write(file, style, extents=extents, force=force)
        return
    settings = {name: value for name, value in settings.items() if value is not None}
    settings |= {"min_support": min_support.objects, "min_frequency": min_support.fraction}
    with ExitStack() as stack:
        if scheduler:
            from fcakit.mining.schedule.cluster import connected

            # Ctrl-C ends the process at once, and multiprocessing would remark on that.
            os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")
            settings["client"] = stack.enter_context(connected(scheduler, settings.get("jobs")))
        if store:
            stored = fcakit.write_store(context, store, **settings)
            click.echo(f"{visible(str(store))} holds {plural(len(stored), 'concept')}.", err=True)
        elif count_only:
            with writing(output) as file:
                file.write(b"%d\n" % fcakit.count(context, **settings))
        elif top:
            if not (by or any(min_support)):  # one object is no group, yet has stability 0.5
                settings["min_support"] = 2
            by = by or "stability"
            best = (context.top if variant else partial(fcakit.top, context))(top, by, **settings)
            if style != "text" and by == "stability" and (best.values == 1).sum() > 1:
                click.echo(_ROUNDED, err=True)
            elif style == "text" and not output and sys.stdout.isatty():
                click.echo(f"objects, {by}, attributes that they share:", err=True)
            fcakit.write_concepts(best, output, style, extents=extents, force=force)
        else:
            fcakit.write_concepts(context, output, style, extents=extents, **settings)


def _read(
    reading: dict[str, Any], more: tuple[str, ...], prime_from: str | None
) -> "tuple[Context, tuple[str, ...] | None]":
    """The context, and the objects of the file to prime from."""
    if not more and not prime_from:
        return fcakit.read(**reading), None
    files = [reading.pop("path"), *more]
    places = [Path(file).resolve() for file in files]
    if prime_from and Path(prime_from).resolve() not in places:
        raise click.BadParameter("it must be one of the files to mine", param_hint="--prime-from")
    context, objects = fcakit.read_partitions(files, **reading)
    return context, objects[places.index(Path(prime_from).resolve())] if prime_from else None

"""``fcakit leads``"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import fcakit
from fcakit.cli.command import command
from fcakit.cli.options import common
from fcakit.cli.options.source import reads_context
from fcakit.core.support.display import plural, visible
from fcakit.core.support.files import writing

if TYPE_CHECKING:
    from fcakit.core.context import Context
    from fcakit.mining.rrfca.api import Found


@command("Show the lead concepts and ranges of RRFCA.")
@common.rank
@click.option("--exact", is_flag=True, help="Count each range's concepts instead of estimating.")
@click.option(
    "--rebalance/--no-rebalance",
    default=None,
    help="Even the ranges out, or cut at the leads alone.  [default: rebalance, unless --lead]",
)
@common.attributes("--lead", "Close these attributes into a lead, without NMF. Repeat it for each.")
@common.attributes("--find", "Search for the concept of these attributes, mining one range.")
@common.min_support
@common.order
@common.as_json
@common.output
@click.option(
    "--threshold",
    type=float,
    metavar="T",
    help="A factor holds what weighs more than this.  [default: 0.5]",
)
@click.option(
    "--normalize/--no-normalize",
    default=True,
    help="Divide each factor by its largest entry first.  [default: normalize]",
)
@click.option(
    "--side",
    type=common.choice("auto", "intents", "extents"),
    help="How to read the factors.  [default: auto, by the shape]",
)
@click.option(
    "--object",
    "objects",
    multiple=True,
    metavar="NAME",
    help="Factorise only these objects' rows. Repeat it for each.",
)
@common.number("--sample", "Factorise at most N random rows.  [default: enough for 12,000 crosses]")
@click.option(
    "--loss",
    type=common.choice("frobenius", "kullback-leibler"),
    help="What NMF minimises.  [default: frobenius]",
)
@click.option("--l1", type=float, metavar="X", help="The weight of an L1 term.  [default: 0]")
@click.option("--l2", type=float, metavar="X", help="The weight of an L2 term.  [default: 0]")
@click.option("--alpha", type=float, metavar="X", help="Multiply the objects' penalty by this.")
@click.option("--beta", type=float, metavar="X", help="Multiply the attributes' penalty by this.")
@common.number("--iterations", "Updates of NMF.  [default: 20]")
@common.seed
@common.jobs
@common.progress
@common.force
@reads_context
def leads(
    context: "Context",
    min_support: common.Support,
    find: tuple[str, ...],
    lead: tuple[str, ...],
    as_json: bool,
    output: Path | None,
    **others: Any,
) -> None:
    """Show the lead concepts of FILE and the ranges of RRFCA, without mining.

    \b
    Examples:
      fcakit leads animals.csv --rank 3
      fcakit leads baskets.dat --rank 27 --exact --json
    """
    from fcakit.formats.output.records import Writer, json_document

    wanted = common.named(context, find)  # a misspelt name should not wait for the priming
    as_json = common.wants_json(as_json, output)
    given = {name: value for name, value in others.items() if value not in (None, ())}
    if lead:
        given |= {"sets": [common.named(context, [names]) for names in lead], "side": "intents"}
    with writing(output) as file:
        objects, fraction = min_support
        result = fcakit.leads(context, min_support=objects, min_frequency=fraction, **given)
        found = result.search(wanted) if find else None
        if as_json:
            facts = {"exact": result.exact, "largest_share": result.largest_share}
            head: dict[str, Any] = facts | {"ranges": [span._asdict() for span in result.ranges]}
            head |= {"found": found and _place(found)} if find else {}
            file.writelines(json_document(head, "leads", Writer("jsonl").chunks(result)))
        else:
            text = result.table() + (f"\n\n{visible(_sentence(found))}" if find else "")
            file.write(f"{text}\n".encode())


def _place(found: "Found") -> dict[str, Any]:
    place = found._asdict()
    concept = place.pop("concept")
    return {"intent": concept.intent, "support": concept.support, **place}


def _sentence(found: "Found | None") -> str:
    if found is None:
        return "That concept lacks the minimum support."
    concept, comparisons = found.concept, plural(found.comparisons, "comparison")
    return (
        f"{{{', '.join(concept.intent)}}} has support {concept.support:,} and is at "
        f"{found.offset:,} in range {found.range}, found with {comparisons}."
    )

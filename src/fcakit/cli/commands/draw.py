"""``fcakit draw``"""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import click

from fcakit.cli.command import command
from fcakit.cli.options import common
from fcakit.cli.options.source import takes_file
from fcakit.core.support.display import plural
from fcakit.core.support.files import writing
from fcakit.diagram.formats import FORMATS, format_of
from fcakit.order.measures.registry import MEASURES

if TYPE_CHECKING:
    from fcakit.core.context import Context

_remark = logging.getLogger("fcakit").info


@command("Draw the line diagram, or write an explorer.")
@common.output
@click.option(
    "--format",
    type=common.choice(*FORMATS),
    metavar="FORMAT",
    help=f"One of {', '.join(FORMATS)}.  [default: by the ending of -o, or svg]",
)
@click.option(
    "--target",
    metavar="COLUMN[=VALUE]",
    help="Show the segments that stand out in it. With --show, --around, --min-support or "
    "--outer, it colours those concepts.",
)
@click.option("--low", is_flag=True, help="Show the segments with a low rate or mean.")
@click.option(
    "--show",
    type=common.choice("auto", "iceberg", "stable", "aoc"),
    default="auto",
    help="The largest concepts, the most stable, or the AOC-poset.  "
    "[default: all, or an iceberg if they are over 200]",
)
@common.number(
    "--max-concepts", "Draw at most N, up to 2,000.  [default: 200 if that is all, or else 40]"
)
@common.min_support
@common.attributes("--around", "Show the neighbours of these attributes' concept.")
@click.option(
    "--around-object",
    multiple=True,
    metavar="NAME",
    help="The same for the smallest concept with these objects.",
)
@common.number("--depth", "Steps up and down from it.  [default: 1]", 1)
@click.option(
    "--nested", is_flag=True, help="Draw a nested diagram, with the columns split evenly."
)
@click.option(
    "--outer",
    multiple=True,
    metavar="A,B",
    help="Draw a nested diagram with these columns or attributes outside, and the rest inside.",
)
@common.attributes("--highlight", "Mark the concept of these attributes. Repeat it for another.")
@common.number("--leads", "Mark up to N leads of RRFCA, and its ranges.")
@click.option("--box", nargs=2, metavar="OBJECT ATTRIBUTE", help="Mark the concepts of a box.")
@click.option(
    "--size",
    type=common.MEASURE,
    metavar="MEASURE",
    help=f"Size the nodes by one of {', '.join(MEASURES)}.",
)
@click.option(
    "--color",
    "--colour",
    metavar="MEASURE|TARGET",
    help="Colour them by one of those, or by the rate or mean of a target.",
)
@click.option(
    "--objects",
    type=common.choice("auto", "names", "counts", "percentages", "none"),
    default="auto",
    help="What stands below a node, and so what the file holds about objects.  "
    "[default: names if they fit, or else counts]",
)
@click.option(
    "--layout",
    default="auto",
    metavar="NAME|FILE",
    help="How to place the nodes: layered, additive, dominance, or as in a layout that -o saved "
    "as JSON.  [default: whichever comes out best]",
)
@click.option("--title", default="", help="A line above the diagram.")
@click.option("--legend", is_flag=True, help="Say below the diagram how to read it.")
@click.option("--black-and-white", "--bw", is_flag=True, help="Use no colours, as for print.")
@common.math
@common.seed
@common.jobs
@common.progress
@common.force
@takes_file
def draw(
    reading: dict[str, Any],
    output: Path | None,
    format: str | None,
    min_support: common.Support,
    around: tuple[str, ...],
    around_object: tuple[str, ...],
    black_and_white: bool,
    nested: bool,
    outer: tuple[str, ...],
    highlight: tuple[str, ...],
    leads: int | None,
    box: tuple[str, str] | None,
    **others: Any,
) -> None:
    """Draw the line diagram of FILE, or write an explorer for it as HTML.

    \b
    Examples:
      fcakit draw animals.csv -o animals.svg
      fcakit draw animals.csv -o animals.html --highlight flies,hunts
      fcakit draw baskets.dat -o stable.pdf --show stable --size support
      fcakit draw customers.csv -o churn.png --target Churn=Yes
    """
    from fcakit.core.context import Context
    from fcakit.diagram.api import draw
    from fcakit.diagram.labels.target import Target, is_measure
    from fcakit.diagram.layout.saved import ENVELOPE
    from fcakit.formats.api import read, read_unscaled

    with common.blaming("-o"):
        format = format_of(output.name, format) if output else format or "svg"
    if around and around_object:
        raise click.UsageError("give --around or --around-object, not both")
    support: dict[str, Any] = dict(zip(("min_support", "min_frequency"), min_support, strict=True))
    if output and format == "json":
        ENVELOPE.require_replaceable(output)
    target = others["target"] or (None if is_measure(others["color"]) else others["color"])
    context = source = read_unscaled(**reading) if target else read(**reading)
    scales = None if isinstance(source, Context) else reading["scales"]
    if target and (around or around_object or outer or highlight or leads or box):
        context = Target.of(source, target, scales, others["jobs"])[0]  # these name its attributes
    context = cast(Context, context)
    centre = common.named(context, around) if around else None
    with writing(output) as file:
        if not output and format in ("png", "pdf") and file.isatty():
            raise click.UsageError(f"a terminal cannot show {format.upper()}; name a file with -o")
        diagram = draw(
            source,
            scales=scales,
            style="bw" if black_and_white else "color",
            around=context.intent(around_object) if around_object else centre,
            nested=_outer(context, outer) if outer else nested,
            highlight=_marked(context, highlight, leads, box, support) or None,
            **support,
            **others,
        )
        file.write(diagram.render(format))
    if diagram.caption:
        _remark(diagram.caption)
        chosen = around or around_object or others["max_concepts"] or others["show"] != "auto"
        if not chosen and diagram.layout != "rows":
            _remark("--target, --max-concepts and --show choose others.")
    if format == "html" and diagram.objects:
        text = "The page names %s, with the attributes of each. --objects counts leaves them out."
        _remark(text, plural(len(diagram.objects), "object"))


def _outer(context: "Context", values: tuple[str, ...]) -> list[str]:
    """Commas part the names, unless the whole is the name of an attribute or a column."""
    known = {name for o in context._attribute_labels.origins for name in (o.name, o.column)}
    return [name.strip() for v in values for name in ([v] if v in known else v.split(","))]


def _marked(
    context: "Context",
    highlight: tuple[str, ...],
    rank: int | None,
    box: tuple[str, str] | None,
    support: dict[str, Any],
) -> dict[str, Any]:
    from fcakit import boxes, leads
    from fcakit.rules.text.notation import AttributeFinder

    marked: dict[str, Any] = {}
    if rank:
        marked["leads"] = leads(context, rank, **support)
    if box:
        [attribute] = AttributeFinder(context._attribute_labels)(box[1:])
        marked[""] = boxes(context).find(box[0], attribute)  # the legend finds it a name
    for text in highlight:
        names = common.named(context, [text])
        marked[", ".join(names)] = [names]
    return marked

"""``fcakit relate``"""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import fcakit
from fcakit.cli.command import command
from fcakit.cli.options import common
from fcakit.core.support.files import writing

if TYPE_CHECKING:
    from fcakit.formats.output.styles import Style


@command("Find the concepts of contexts whose objects are linked.")
@click.argument("file")
@click.option("--aoc", is_flag=True, help="Keep only the concepts of one object or attribute.")
@common.number("--rounds", "Stop after N rounds.  [default: when one adds nothing]", least=0)
@click.option("--list", "listed", metavar="NAME", help="List the concepts of this context.")
@click.option("--draw", "drawn", metavar="NAME", help="Draw this context's diagram, with -o.")
@common.extents
@common.style
@common.as_json
@common.output
@click.option("--encoding", metavar="NAME", help="The encoding of the text, such as cp1251.")
@common.jobs
@common.progress
@common.force
def relate(
    file: str,
    listed: str | None,
    drawn: str | None,
    extents: bool,
    style: "Style | None",
    as_json: bool,
    output: Path | None,
    **others: Any,
) -> None:
    """Relational concept analysis of the family in FILE, which is in FCA4J's .rcft format.

    It prints the size of each context's lattice.

    \b
    Examples:
      fcakit relate meals.rcft
      fcakit relate meals.rcft --list animals --extents
      fcakit relate meals.rcft --aoc --draw animals -o animals.svg
    """
    from fcakit.diagram.formats import format_of

    if bool(listed) + bool(drawn) + as_json > 1:
        raise click.UsageError("give only one of --list, --draw and --json")
    if (extents or style) and not listed:
        raise click.UsageError("--extents and --format go with --list NAME")
    if drawn:
        if not output:
            raise click.UsageError("--draw needs a file: add -o diagram.svg")
        with common.blaming("-o"):
            format_of(output.name, None)
    elif listed:
        style = common.style_of(style, output)
    else:
        as_json = common.wants_json(as_json, output)
    lattices = fcakit.relate(file, **others)
    if (name := listed or drawn) and name not in lattices:
        raise fcakit.InputError(f"there is no context {name!r}, only {', '.join(lattices)}")
    if drawn and output:
        fcakit.draw(lattices[drawn], jobs=others["jobs"], progress=others["progress"]).save(output)
    elif listed:
        fcakit.write_concepts(
            lattices[listed], output, style, extents=extents, force=others["force"]
        )
    else:
        document = {"rounds": lattices.rounds, "lattices": lattices._rows()}
        with writing(output) as opened:
            opened.write(f"{json.dumps(document) if as_json else lattices}\n".encode())

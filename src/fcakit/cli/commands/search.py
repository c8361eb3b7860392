"""``fcakit search``"""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

import fcakit
from fcakit.cli.command import command
from fcakit.cli.options import common
from fcakit.core.errors import FcakitError
from fcakit.core.support.files import writing

if TYPE_CHECKING:
    from fcakit.formats.output.styles import Style


@command("Find concepts in a store.")
@click.argument("store", type=click.Path(path_type=Path))
@click.argument("attributes", nargs=-1)
@common.attributes("--containing", "Concepts that have these attributes.")
@common.attributes("--within", "Concepts that have no attributes but these.")
@common.attributes("--like", "The best matches for an object with these attributes.")
@common.number("--top", "How many for --like.  [default: 10]")
@common.min_support
@common.listing
@common.jobs
@common.force
def search(
    store: Path,
    attributes: tuple[str, ...],
    containing: tuple[str, ...],
    within: tuple[str, ...],
    like: tuple[str, ...],
    top: int | None,
    min_support: common.Support,
    count_only: bool,
    extents: bool,
    style: "Style | None",
    output: Path | None,
    jobs: int | None,
    force: bool,
) -> None:
    """Find the concept of some ATTRIBUTES in STORE, or all that meet the options.

    A store comes from `fcakit mine FILE -o NAME.fca`.

    \b
    Examples:
      fcakit search animals.fca swims hunts
      fcakit search animals.fca --containing swims --min-support 3
      fcakit search animals.fca --like flies,swims --top 3
    """
    if attributes and (containing or within or like or any(min_support)):
        raise click.UsageError("ATTRIBUTES give one concept; to filter, use --containing instead")
    if top and not like:
        raise click.UsageError("--top says how many matches --like gives")
    style = common.style_of(style, output, count_only)
    concepts = fcakit.open_store(store)
    names = partial(common.named, concepts.context)
    query = fcakit.Query(
        concepts,
        containing=names(containing),
        within=names(within) if within else None,
        min_support=min_support.objects,
        min_frequency=min_support.fraction,
        jobs=jobs,
    )
    found, measure = None, None
    if attributes:
        if (index := concepts.locate(names(attributes))) is None:
            support = len(concepts.context.extent(names(attributes)))
            raise FcakitError(
                f"that concept has the support {support}, and {store} holds only those "
                f"from {concepts.min_support} up"
            )
        found = concepts[[index]]
    elif like:
        found, likeness = query.best(names(like), top or 10)
        measure = "similarity", likeness.tolist()
    if count_only:
        with writing(output) as file:
            file.write(b"%d\n" % (query.count() if found is None else len(found)))
    elif found is None:
        query.write(output, style, extents=extents, force=force)
    else:
        fcakit.write_concepts(found, output, style, extents=extents, measure=measure, force=force)

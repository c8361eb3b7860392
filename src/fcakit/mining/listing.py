"""Writing concepts as lines of text, CSV or JSON, from a result or while they are mined."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from typing import Any, BinaryIO

from fcakit.core.concepts import Concepts, SomeConcepts, concepts_in
from fcakit.core.context import Context
from fcakit.core.errors import InputError
from fcakit.core.sets import batches_of
from fcakit.core.support.display import plural
from fcakit.core.support.files import File, writing
from fcakit.formats.output.listing import Listing
from fcakit.formats.output.records import Chunk
from fcakit.formats.output.styles import Style, style_of
from fcakit.mining.encoded import Decoded, Encoded
from fcakit.mining.guard import Cost, room_at
from fcakit.mining.options import Options
from fcakit.mining.partitioned.api import ContextOrFiles, begin
from fcakit.mining.run import Run
from fcakit.mining.screenful import Total, disk_of, headed, write_lines

_ROOMY = 4e9  # bytes that no listing fills before its guard looks of its own accord


def write_concepts(
    source: ContextOrFiles | Encoded[Any] | SomeConcepts,
    path: File | None = None,
    format: Style | None = None,
    *,
    extents: bool = False,
    measure: tuple[str, Sequence[Any]] | None = None,
    force: bool = False,
    **options: Any,
) -> None:
    """List concepts as ``fcakit mine`` does: on each line a support, then an intent.

    :param source: some concepts, or a context to mine while writing, in bounded memory. The
        result of `top` is listed with its values.
    :param path: the file, which appears whole or not at all; by default, standard output.
    :param format: ``"text"``, ``"csv"`` or ``"jsonl"``; by default, as the file's ending says.
    :param extents: list the objects of each concept too.
    :param measure: with some concepts, a name and a value for each, to follow its support.
    :param force: give a terminal more than a screenful of a huge listing, and begin a file that
        looks too large for its disk.
    :param options: with a context, the arguments of `mine`.
    :raises TooManyConceptsError: within seconds, if the file cannot fit, or would take over a day.

    >>> context = fcakit.read("examples/animals.csv")
    >>> fcakit.write_concepts(context, "frequent.csv", min_support=5)
    >>> from pathlib import Path
    >>> Path("frequent.csv").read_text().split()
    ['support,intent', '7,""', '5,"hunts"']
    """
    style = style_of(path, format)
    if measure and isinstance(source, Context | Encoded | Decoded):
        raise InputError("a measure goes with concepts of a crisp context, and not with a context")
    if isinstance(source, Encoded):
        job = source._job("write_concepts", options | {"force": force})
        mined = job.batches(lambda batch: batch._lines(style, extents), extents)
        with writing(path) as file:
            header = source._none()._header(style, extents)
            write_lines(file, headed(header, mined), job.total(file.isatty()), force)
        return
    if isinstance(source, Context) or options.get("partitioned"):
        if extents and options.get("partitioned"):
            raise InputError("rows in partitions stay where they are, so there are no extents")
        settings = Options.of("write_concepts", force=force, **options)
        with writing(path) as file, closing(begin(source, settings)) as run:
            _write_mined(file, run, Listing(run.problem.context, style, extents), extents)
        return
    if options:
        raise InputError(f"{next(iter(options))} goes with a context, and not with concepts")
    found: Any = source if isinstance(source, Decoded) else concepts_in(source)
    found = found._readable() if style == "text" and hasattr(found, "_readable") else found
    if isinstance(found, Decoded):
        header = found._header(style, extents)
        lines: Iterator[Chunk] = (batch._lines(style, extents) for batch in found._batches(extents))
    else:
        header, lines = _listed(found, style, extents, measure)
    total = Total("concepts", len(found), found.__len__)
    with writing(path) as file:
        write_lines(file, headed(header, lines), total, force)


def _listed(
    concepts: Concepts, style: Style, extents: bool, measure: tuple[str, Sequence[Any]] | None
) -> tuple[bytes, Iterator[Chunk]]:
    """The header and the lines of concepts that are mined already."""
    own = concepts[:0]._fields(False).keys() - {"support", "intent"}  # a ranking's measure
    name, values = measure or (next(iter(own), ""), ())
    listing = Listing(concepts.context, style, extents, name)
    if not measure:
        return listing.header, map(listing.lines, concepts._batches(extents))
    if len(values) != len(concepts):
        raise InputError(
            f"there are {len(concepts):,} concepts, but {plural(len(values), 'value')}"
        )
    runs = batches_of(concepts._sizes(extents))
    return listing.header, (listing.lines(concepts[run], values[run]) for run in runs)


def _write_mined(file: BinaryIO, run: Run, listing: Listing, extents: bool) -> None:
    def line_size(sample: Concepts) -> float:
        return len(listing.lines(sample)) / len(sample)

    def look() -> None:
        if guard and disk is not None and room_at(disk) < _ROOMY:
            guard.look()

    disk = disk_of(file)
    guard = None if disk is None else run.guard(Cost(disk=line_size, path=disk))
    if file.isatty() and run.options.force and run.options.progress is None:
        run = replace(run, options=replace(run.options, progress=False))  # or it cuts into lines
    chunks = headed(listing.header, run.batches(listing.lines, extents, guard))
    write_lines(file, chunks, run.total(file.isatty()), run.options.force, look)

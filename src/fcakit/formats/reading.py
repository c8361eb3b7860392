"""From a file to a context: the format, then its reader, then the scaling."""

import gc
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, NamedTuple

from fcakit.core.context import Context
from fcakit.core.errors import InputError
from fcakit.formats.detect import container_of, format_of
from fcakit.formats.format import Format
from fcakit.formats.guess.misreading import check_plausible
from fcakit.formats.registry import format_named
from fcakit.formats.source import Source, naming

if TYPE_CHECKING:
    from fcakit.scaling.fitted import Scaling
    from fcakit.tables.table import Table


class Reading(NamedTuple):
    """A file's context, and how it came about. `describe_file` returns it; it is not made by hand.

    >>> fcakit.describe_file("examples/animals.csv").description
    'cross table'
    """

    context: Context
    format: str
    """The name that `read` takes for the format, or ``texts`` for a folder."""
    description: str
    """The format in words."""
    notes: list[str]
    """What was guessed, and the option that overrides it."""
    scaling: "Scaling | None" = None
    """What became of each column, if the file has columns."""


def read_source(source: Source, name: str | None) -> Reading:
    reading = scaled_content(source, *content_of(source, name))
    if reading.scaling and name is None and not source.scales:
        with naming(source):
            check_plausible(reading.context, reading.format, reading.scaling)
    return reading


def scaled_content(source: Source, content: "Context | Table", format: Format) -> Reading:
    scaling = None
    if not isinstance(content, Context):
        from fcakit.formats.layouts.table import scaled

        with _parsing(source):
            content, scaling, layout = scaled(content, source)
        format = format_named(layout) if format.name in ("cross", "table") else format
    return Reading(content, format.name, format.description, source.notes, scaling)


def content_of(source: Source, name: str | None) -> "tuple[Context | Table, Format]":
    """What a file holds, before any scaling, and its format."""
    format = None if name is None else format_named(name)
    with _parsing(source):
        if source.is_folder:
            if format or source.scales:
                raise InputError("a folder is read as texts, so it has no format and no columns")
            from fcakit.formats.corpora.folder import read

            return read(source), Format("texts", "folder of texts", read)
        if source.texts:
            raise InputError("this is a file, and the options for texts need a folder of them")
        container_of(source)  # refuses what is known to be unreadable, whatever the format
        if not (format := format or format_of(source)):
            from fcakit.formats.layouts.table import layout_of

            format = format_named(layout_of(source))
        if source.scales and not format.columns:
            raise InputError(f"only a table is scaled, and this is read as {format.description}")
        if isinstance(content := format.read(source), Context) and name is None:
            check_plausible(content, format.name, None)
        return content, format


def columns_of(source: Source) -> "Table":
    with _parsing(source):
        format = format_of(source, guessing=False) or format_named("table")
        if format.columns is None:
            raise InputError(f"this is read as {format.description}, and has no columns")
        return format.columns(source)


@contextmanager
def _parsing(source: Source) -> Iterator[None]:
    """Name the file in errors, and keep to its number of threads."""
    with ExitStack() as stack:
        stack.enter_context(naming(source))
        if source.jobs is not None:
            from fcakit.tables.table import threads

            stack.enter_context(threads(source.jobs))
        # A parser makes a list for each row or tag. Searching them for cycles doubles its time.
        if gc.isenabled():
            gc.disable()
            stack.callback(gc.enable)
        yield

"""Reading files, as users call it."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from fcakit.core.context import Context
from fcakit.core.support.files import File
from fcakit.formats.reading import Reading, columns_of, content_of, read_source
from fcakit.formats.source import Source, remark

if TYPE_CHECKING:
    from fcakit.scaling.fitted import Scales, Scaling
    from fcakit.tables.table import Table


class Hints(TypedDict, total=False):
    sheet: str | int | None
    header: bool | None
    rows: str | None
    separator: str | None
    encoding: str | None
    decimal: str | None
    dates: str | None
    jobs: int | None


def read(
    path: File,
    format: str | None = None,
    *,
    scales: "Scales | Scaling | None" = None,
    texts: Mapping[str, Any] | None = None,
    **hints: Unpack[Hints],
) -> Context:
    """The context in a file. Every argument but the first overrides what is found by itself.

    :param path: the file, perhaps packed with gzip; ``"-"`` is standard input. A folder of
        Parquet files is one table, and any other gives the context of its texts and their words.
    :param format: a name from the manual's list of formats, such as ``cxt``, ``dat`` or ``arff``;
        or, for rows of cells, ``cross``, ``table``, ``pairs``, ``baskets`` or ``named-baskets``.
    :param scales: for a table, the scales of some columns as in `scale`, or a fitted `Scaling`.
    :param texts: for a folder, options of `TextScaler`, such as ``{"stem": "russian"}``.
    :param hints: any of the following.
    :param sheet: the name of a workbook's sheet, or its number from 1.
    :param header: whether the first row names the columns.
    :param rows: the lines that hold the header and the data, as in ``"3-20"`` or ``"3-"``.
    :param separator: the character between cells.
    :param encoding: the encoding of the text.
    :param decimal: ``"point"`` or ``"comma"``, for numbers like 1,234.
    :param dates: ``"day-first"`` or ``"month-first"``, for dates like 01/02/2024.
    :param jobs: the number of threads; by default one for each core.
    :return: the context. What was guessed on the way goes to the logger ``fcakit``.

    >>> fcakit.read("examples/animals.csv").intent("otter")
    ('swims', 'has fur', ...)
    """
    reading = read_source(source := source_of(path, hints, scales, texts), format)
    remark_on(source, reading.scaling)
    return reading.context


def read_unscaled(
    path: File,
    format: str | None = None,
    *,
    scales: "Scales | Scaling | None" = None,
    texts: Mapping[str, Any] | None = None,
    **hints: Unpack[Hints],
) -> "Context | Table":
    """The table that `read` would scale, or else the context that it gives."""
    content, _ = content_of(source := source_of(path, hints, scales, texts), format)
    remark(source)
    return content


def describe_file(
    path: File,
    format: str | None = None,
    *,
    scales: "Scales | Scaling | None" = None,
    texts: Mapping[str, Any] | None = None,
    **hints: Unpack[Hints],
) -> Reading:
    """The context in a file, and how it was read: what ``fcakit info`` shows.

    :param path: as in `read`.
    :param format: as in `read`.
    :param scales: as in `read`.
    :param texts: as in `read`.
    :param hints: the other keyword arguments of `read`.
    :return: the context with its format, the notes on what was guessed, and a table's scaling.

    >>> found = fcakit.describe_file("examples/shopping.csv")
    >>> found.format, found.context.shape, found.notes
    ('baskets', (6, 6), ['each row lists items; --from table overrides this'])
    """
    return read_source(source_of(path, hints, scales, texts), format)


def read_table(path: File, **hints: Unpack[Hints]) -> "Table":
    """The table in a text file, a workbook, or a Parquet, ARFF or LIBSVM file, not yet scaled.

    :param path: the file.
    :param hints: the keyword arguments of `read`, from ``sheet`` on.
    :return: the table.

    >>> fcakit.read_table("examples/hikes.csv").names[:3]
    ('name', 'region', 'length')
    """
    table = columns_of(source := source_of(path, hints))
    remark(source)
    return table


def source_of(
    path: File,
    hints: Hints,
    scales: "Scales | Scaling | None" = None,
    texts: Mapping[str, Any] | None = None,
) -> Source:
    known = Hints.__annotations__
    if unknown := hints.keys() - known.keys():
        raise TypeError(f"reading takes no argument {min(unknown)!r}, only {', '.join(known)}")
    return Source(path, scales=scales, texts=texts, **hints)


def remark_on(source: Source, scaling: "Scaling | None") -> None:
    """Log the notes, and the columns that a scaling leaves out."""
    if scaling and (left_out := scaling.left_out):
        source.notes.append(f"left out {left_out}; --scale keeps a column")
    remark(source)

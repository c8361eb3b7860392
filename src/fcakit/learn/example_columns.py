"""Finding the texts, names and classes among the columns of a table."""

import logging
import re
from collections.abc import Sequence

from fcakit.core.errors import InputError
from fcakit.core.inputs.text import fold
from fcakit.core.labels import Labels
from fcakit.formats.corpora.documents import Annotation
from fcakit.formats.corpora.folder import texts_of_files
from fcakit.formats.corpora.listed import FileFinder
from fcakit.formats.source import Source, remark
from fcakit.learn.example_set import Examples, listed
from fcakit.scaling.fitted import Scales, Scaling
from fcakit.scaling.scales import ObjectNames
from fcakit.scaling.thresholds import Thresholds
from fcakit.tables.cells.booleans import YES
from fcakit.tables.column import Column
from fcakit.tables.table import Table

_TEXT_HEADINGS = {"text", "message", "sms", "review", "body", "content", "tweet", "текст"}
_TRIED = 1000  # cells, by which a column is judged

_remark = logging.getLogger("fcakit").info


def known_rows(table: Table, model: Scaling) -> Examples:
    """The rows of a table, for a model that scales them so."""
    _require_cells(table)
    model.apply(table)  # a missing column or a bad cell is reported under this file's name
    used = (n for n, s in model.scales.items() if s.attributes(n) or isinstance(s, Thresholds))
    others = table.drop(*(name for name in used if name in table))
    return Examples(table, _names(others) or _positions(table))


def rows_or_texts(
    table: Table,
    source: Source,
    text: str | None,
    scales: Scales | None,
    annotation: Annotation,
    texts: bool,
) -> Examples:
    """The rows of a table, or the texts that one column holds or names.

    There is an object for each row. A file that cannot be read has a name, and no text.

    :param texts: whether only texts will do.
    """
    _require_cells(table)
    finder = FileFinder(source.path)
    if text is None:
        scaling = Scaling.fit(table, scales)
        files = (
            c.name
            for c in table.columns
            if not (scales or c.typed) and finder.lists_files(c.coded.texts, True)
        )
        text = next(files, None)
        text = _text_column(table, scaling, texts) if text is None else text
        if text is None:
            return _rows(table, scaling, scales)
        _remark("Took column %r for the texts; --text names another", text)
    column = table.column(text)
    if not finder.lists_files(column.coded.texts, False):
        if annotation != "forms":
            raise InputError(f"only CoNLL-U files have {annotation}, and these texts are cells")
        names = _names(table.drop(text)) or _positions(table)
        return Examples(
            dict(zip(names, column.cells, strict=True)), names, notes={"text": column.name}
        )
    names = [cell or str(g) for g, cell in enumerate(column.cells)]
    names = Labels("object", len(names), names).names
    paths = {n: finder.path(cell) for n, cell in zip(names, column.cells, strict=True) if cell}
    found, errors = texts_of_files(paths, source, annotation)
    if not found:
        raise InputError(
            f"column {text!r} names files, but none is read: {next(iter(errors.values()))}"
        )
    remark(source)
    return Examples(found, names, notes={"text": column.name})


def _require_cells(table: Table) -> None:
    if not table.columns or not len(table):
        raise InputError(
            "the table has no " + ("rows" if table.columns else "column to learn from")
        )


def _rows(table: Table, scaling: Scaling, scales: Scales | None) -> Examples:
    if not _informs(table, scaling):
        left_out = f"; left out {scaling.left_out}" * bool(scaling.left_out)
        raise InputError(f"no column has values to learn from{left_out}")
    if scaling.left_out:
        _remark("Left out %s; --scale keeps a column, --text reads it", scaling.left_out)
    if names := _names(table, scaling):
        return Examples(table, names, scales=scales)
    # As a column, the positions stay with their rows when others are left out.
    names = _positions(table)
    others = (
        table.drop("").columns
        if "" in table and not scaling.scales[""].attributes("")
        else table.columns
    )
    named = Table([Column.of("", names), *others], len(table))
    return Examples(named, names, scales=scales)


def _positions(table: Table) -> Sequence[str]:
    return Labels("object", len(table)).names


def _names(table: Table, scaling: Scaling | None = None) -> Sequence[str]:
    """The names of the rows, if a column holds them."""
    scales = (scaling or Scaling.fit(table)).scales
    named = {name: scale for name, scale in scales.items() if scale == ObjectNames()}
    return Scaling(named).apply(table).objects if named else ()


def _text_column(table: Table, scaling: Scaling, needed: bool) -> str | None:
    """The column that is headed as text, or else the wordiest if there is nothing else to use."""
    words = {
        column.name: sum(map(_gaps, column.cells[:_TRIED])) / min(len(table), _TRIED)
        for column in table.columns
        if column.name and not column.typed
    }
    wordy = [name for name in words if words[name] >= 1]
    if needed and len(table.columns) == 1:
        return table.names[0]
    headed = [name for name in wordy if fold(name) in _TEXT_HEADINGS]
    unused = [name for name in headed if not scaling.scales[name].attributes(name)]
    if needed or len(table.columns) == 1 or not _informs(table, scaling):
        unused = headed or wordy
    if needed and not unused:
        raise InputError(f"name the column of texts with --text: {listed(table.names)}")
    return max(unused, key=words.__getitem__, default=None)


def _gaps(cell: str) -> int:
    """The spaces in a cell. Chinese and Japanese have their own commas and full stops instead."""
    return sum(map(cell.count, " \uff0c\u3001\u3002"))


def _informs(table: Table, scaling: Scaling) -> bool:
    return any(c.variety and scaling.scales[c.name].attributes(c.name) for c in table.columns)


def classes_in(column: Column) -> list[str | None]:
    """The label of each row. Spellings of one class get the commonest, and a gap gets None."""
    texts, codes = column.coded
    spellings: dict[str, str] = {}
    for k in column.categories():
        # A data frame with a gap in the column writes class 1 as 1.0.
        spellings.setdefault(fold(texts[k]), re.sub(r"^(-?\d+)\.0+$", r"\1", texts[k]))
    spellings.pop("?", None)
    labels = [spellings.get(fold(text)) for text in texts]
    return [labels[code] for code in codes.tolist()]


def crosses_in(column: Column) -> list[str | None] | None:
    """Yes and no for each row, if the column has only one kind of cross and empty cells."""
    labels = classes_in(column)
    marks = {fold(label) for label in set(labels) if label is not None}
    if len(marks) > 1 or not marks <= YES:
        return None
    pairs = zip(labels, column.filled.tolist(), strict=True)
    return ["yes" if label else None if filled else "no" for label, filled in pairs]

"""Reading the texts or rows that ``train``, ``classify`` and ``evaluate`` take."""

import logging
import os
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from fcakit.core.errors import InputError
from fcakit.core.inputs.text import fold
from fcakit.core.labels import Labels
from fcakit.core.support.files import File
from fcakit.formats.api import read, read_table, source_of
from fcakit.formats.corpora.documents import Annotation
from fcakit.formats.corpora.folder import TABLE_ENDINGS, read_text, read_texts
from fcakit.formats.detect import holds_context
from fcakit.formats.source import Source, naming, suffix_of
from fcakit.learn.example_columns import classes_in, crosses_in, known_rows, rows_or_texts
from fcakit.learn.example_set import Examples, listed
from fcakit.learn.pipelines import classifier_of, scaler_of
from fcakit.scaling.fitted import Scales, Scaling
from fcakit.tables.column import Column
from fcakit.tables.table import Table, table_of

_SEPARATOR = re.compile("_| - ")
_FEW_CLASSES, _ROWS_A_CLASS = 20, 5
_RECURRING = 0.9  # the share of names like author-title.txt whose start another name has too

_remark = logging.getLogger("fcakit").info


def read_examples(
    path: File,
    *,
    target: str | None = None,
    text: str | None = None,
    group: str | None = None,
    classes: Sequence[str] = (),
    samples: int | None = None,
    annotation: Annotation = "forms",
    scales: Scales | None = None,
    model: Any = None,
    **hints: Any,
) -> Examples:
    """Read precedents as ``train`` does, or with a `model`, new objects as ``classify`` does.

    :param path: a table, or a folder of texts. In a folder, the classes are the subfolders, or
        else the start of names like ``author_title.txt``.
    :param target: the column of a table that holds the classes.
    :param text: the column that holds the texts, or the names of their files.
    :param group: what objects share that must be held out together: a column, or in a folder
        ``"name"`` for the start of a file's name and ``"folder"`` for its own folder.
    :param classes: use only these.
    :param samples: cut each text into samples of this many words, which form a group.
    :param annotation: what to read of CoNLL-U: ``"forms"``, ``"lemmas"`` or ``"pos"``.
    :param scales: scales for a table's columns, as for `scale`.
    :param model: a fitted pipeline. The objects then need no classes, are read as its precedents
        were, and `path` can be a single text.
    :param hints: how the file is written, as for `read`.
    :return: the objects, with their names, classes and groups.

    >>> examples = fcakit.read_examples("examples/texts/genres", samples=25)
    >>> examples.names[1], examples.labels[1], examples.groups[1]
    ('chronicle/1412.txt#2', 'chronicle', 'chronicle/1412.txt')
    """
    if model is not None:
        if target or group or classes or samples or scales or annotation != "forms":
            raise InputError("a model knows how its objects are read; give only text and hints")
        return unlabelled([os.fspath(path)], hints, text, model)
    found = labelled(path, hints, target, text, scales, group=group, annotation=annotation)
    return precedents(found, classes, samples)


def precedents(found: Examples, classes: Sequence[str], samples: int | None) -> Examples:
    """What can be learned from among the objects of these classes."""
    wanted = [classes] if isinstance(classes, str) else list(map(str, classes))
    return found._of_classes(wanted)._precedents()._sampled(samples, learning=True)


def labelled(
    path: File,
    hints: Any,
    target: str | None,
    text: str | None,
    scales: Scales | None = None,
    *,
    group: str | None = None,
    annotation: Annotation = "forms",
    texts: bool = False,
) -> Examples:
    """The objects of a folder or table that have a class. With `texts`, only texts will do."""
    source = source_of(path, hints)
    if source.is_folder:
        if target or text:
            raise InputError("a folder has no columns: its subfolders are the classes")
        found = _folder(source, group, annotation)
    else:
        table = _table(source, hints)
        with naming(source):
            column = _target(table, target, text)
            if scales:  # people list the target among the columns to keep
                own = {table.column(name) for name in (target, group) if name is not None}
                kept = {n for n in scales if n != "*" and scales[n] == "auto"}
                scales = {
                    n: s for n, s in scales.items() if n not in kept or table.column(n) not in own
                }
            others = table.drop(target, *[group] * (group is not None))
            found = rows_or_texts(
                others, source, text, scales, annotation, texts or annotation != "forms"
            )
            if not isinstance(found.data, dict):
                _require_classes(column)
            labels = (not column.filled.all() and crosses_in(column)) or classes_in(column)
            groups = None if group is None else _groups(table.column(group))
        found = replace(
            found, labels=labels, groups=groups, notes=found.notes | {"target": column.name}
        )
    if scales and isinstance(found.data, dict):
        raise InputError("--scale is for the columns of a table, and these are texts")
    if annotation != "forms":
        found = replace(found, notes=found.notes | {"annotation": annotation})
    return _with_classes(found)


def held_out(
    path: str, hints: Any, columns: dict[str, Any], classes: Sequence[str], fitted: Any
) -> tuple[Any, list[Any]]:
    """Objects of the kind that a model decides, with their classes as the model spells them."""
    classifier, source = classifier_of(fitted), source_of(path, hints)
    known = {fold(str(label)): label for label in classifier.classes_.tolist()}
    if source.is_folder:
        _require_text_model(fitted, path)
        found = _folder(source, None, classifier.notes_.get("annotation", "forms"))
    else:
        table = _table(source, hints)
        with naming(source):
            column = _target(table, columns["target"], columns["text"])
            found = _for_model(table.drop(column.name), source, columns["text"], fitted)
        crosses = known.keys() == {"yes", "no"} and crosses_in(column)
        found = replace(found, labels=crosses or classes_in(column))
    found = _with_classes(found)._sampled(classifier.notes_.get("samples"))
    if classes:
        found = found._without(fold(str(label)) not in map(fold, classes) for label in found.labels)
    labels = [known.get(fold(str(label)), label) for label in found.labels]
    unknown = [label for label in dict.fromkeys(labels) if label not in known.values()]
    if len(unknown) == len(set(labels)):
        raise InputError(f"{path}: no object has one of the classes {listed(known.values())}")
    if unknown:
        _remark("The model has no class %s, so these count as wrong", listed(unknown))
    return found.data, labels


def unlabelled(paths: Sequence[str], hints: Any, text: str | None, fitted: Any) -> Examples:
    """Rows for a table's model, or else texts from folders, tables and single files."""
    is_for_rows, notes = _scaling(fitted) is not None, classifier_of(fitted).notes_
    texts: list[tuple[str, str]] = []
    if is_for_rows and len(paths) > 1:
        raise InputError("give one table at a time")
    for path in paths:
        source = source_of(path, hints)
        reading = {"encoding": source.encoding, "annotation": notes.get("annotation", "forms")}
        if source.is_folder:
            _require_text_model(fitted, path)
            found = read_texts(path, **reading).by_name()
        elif not is_for_rows and text is None and suffix_of(path) not in TABLE_ENDINGS:
            texts.append((source.name, read_text(path, **reading)))
            continue
        else:
            table = _table(source, hints)
            headings = {fold(name): name for name in table.names}
            target, column = (headings.get(fold(str(notes.get(k)))) for k in ("target", "text"))
            with naming(source):
                rows = _for_model(
                    table.drop(target) if target else table, source, text or column, fitted
                )
            if isinstance(rows.data, Table):
                return rows
            found = rows.data
        prefix = f"{path.rstrip('/')}/" if len(paths) > 1 else ""
        texts += [(prefix + name, content) for name, content in found.items()]
    names = Labels("object", len(texts), (name for name, _ in texts)).names
    data = dict(zip(names, (content for _, content in texts), strict=True))
    return Examples(data, names)._sampled(notes.get("samples"))


def _folder(source: Source, group: str | None, annotation: Annotation) -> Examples:
    corpus = read_texts(source.path, encoding=source.encoding, annotation=annotation)
    labels, groups = corpus.labels, None
    with naming(source):
        if not any(labels):
            labels = _classes_by_name(corpus.names)
        if group == "name":
            if not any(starts := _starts(corpus.names)):
                raise InputError("--group name needs names like author_title.txt")
            groups = [start or name for start, name in zip(starts, corpus.names, strict=True)]
        elif group == "folder":
            # The same folder name under two classes is one author or source.
            groups = ["/".join(name.split("/")[1:-1]) or name for name in corpus.names]
            if groups == corpus.names:
                raise InputError("--group folder needs a further folder within each class's folder")
        elif group is not None:
            raise InputError(f"in a folder, --group is 'name' or 'folder', not {group!r}")
    return Examples(corpus.by_name(), corpus.names, labels, groups)


def _starts(paths: Sequence[str]) -> list[str | None]:
    """The author in each name like ``author_title.txt``, in the commonest spelling."""
    names = [path.rpartition("/")[2] for path in paths]
    separator = _SEPARATOR if any(map(_SEPARATOR.search, names)) else "-"
    parts = (re.split(separator, name, maxsplit=1) for name in names)
    return classes_in(Column.of("", [start.strip() if rest else "" for start, *rest in parts]))


def _classes_by_name(names: Sequence[str]) -> list[str | None]:
    labels = _starts(names)
    sizes = Counter(filter(None, labels))
    recurring = [size for size in sizes.values() if size > 1]
    if any(map(_SEPARATOR.search, names)):
        serial_numbers = not recurring and all(label[-1].isdigit() for label in sizes)
        plausible = 2 * sizes.total() > len(names) and not serial_numbers
    else:  # a hyphen also joins the words of a title
        plausible = len(recurring) > 1 and sum(recurring) >= _RECURRING * len(names)
    if not plausible:
        raise InputError(
            "put the texts into one subfolder for each class, name them like "
            "author_title.txt, or give a table that lists them with their classes"
        )
    _remark("Took the start of each file's name for its class")
    return labels


def _target(table: Table, target: str | None, text: str | None) -> Column:
    if target is None:
        raise InputError(f"name the classes' column with --target: {listed(table.names)}")
    if text is not None and table.column(text) is table.column(target):
        raise InputError("--target and --text name the same column")
    return table.column(target)


def _require_classes(column: Column) -> None:
    """Amounts are no classes: many of them are fractions, or hardly recur."""
    many = column.variety > _FEW_CLASSES and column.quantities and not column.quantities.strays
    if many and (not column.whole or column.filled_count < _ROWS_A_CLASS * column.variety):
        raise InputError(
            f"{column.name!r} holds {column.variety:,} amounts, which are no classes; "
            "`fcakit segments` explains a number, or group the amounts in a new column"
        )


def _groups(column: Column) -> list[str]:
    """A row with an empty cell is a group by itself."""
    return [group or f"(row {g})" for g, group in enumerate(classes_in(column))]


def _with_classes(found: Examples) -> Examples:
    if isinstance(texts := found.data, dict):  # a listed file that is not read has had its remark
        found = found._without(name not in texts for name in found.names)
    return found._without((label is None for label in found.labels), "without a class")


def _for_model(table: Table, source: Source, text: str | None, fitted: Any) -> Examples:
    if (scaling := _scaling(fitted)) is None:
        annotation = classifier_of(fitted).notes_.get("annotation", "forms")
        return rows_or_texts(table, source, text, None, annotation, texts=True)
    if text is not None:
        raise InputError("the model is for rows of a table, so --text does not apply")
    return known_rows(table, scaling)


def _require_text_model(fitted: Any, folder: str) -> None:
    if _scaling(fitted) is not None:
        raise InputError(f"{folder}: this is a folder, but the model is for rows of a table")


def _scaling(fitted: Any) -> Scaling | None:
    """How a model scales the columns of a table, or None if it is for texts."""
    if (scaler := scaler_of(fitted)) is None:
        raise InputError(
            "this model was saved without a scaler, so it reads no files; "
            "save make_pipeline(TableScaler(), HypothesisClassifier())"
        )
    return scaler.scaling_ if isinstance(scaler.scaling_, Scaling) else None


def _table(source: Source, hints: Any) -> Table:
    """Any file's columns. A context has one of yes and no for each attribute."""
    if holds_context(source):
        context = read(source.path, **hints)
        columns = zip(context.attributes, context.to_numpy().T, strict=True)
        return table_of({"": context.objects, **dict(columns)})
    return read_table(source.path, **hints)

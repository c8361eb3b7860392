"""The ``.rcft`` files of FCA4J and RCAExplore: cross tables between bars, each under a heading."""

from dataclasses import dataclass, field
from functools import cache

import numpy as np

from fcakit.core.context import Context
from fcakit.core.errors import InputError
from fcakit.core.inputs.text import fold, tidy
from fcakit.core.support.files import File
from fcakit.formats.source import Source, naming, remark
from fcakit.tables.cells.booleans import NO, YES
from fcakit.variants.family import Links, Relation, links_of

_SETTINGS = {
    "FormalContext": ("algo", "description"),
    "RelationalContext": ("source", "target", "scaling", "description"),
}


@dataclass
class _Section:
    kind: str
    name: str
    line: int
    settings: dict[str, str] = field(default_factory=dict)
    rows: list[tuple[int, list[str]]] = field(default_factory=list)


def read_family(path: File, encoding: str | None = None) -> tuple[dict[str, Context], list[Links]]:
    source = Source(path, encoding=encoding)
    contexts: dict[str, Context] = {}
    relations = []
    with naming(source):
        for section in _sections(source.text.decode()):
            place, settings = f"line {section.line}", section.settings
            if section.kind == "RelationalContext":
                if not {"source", "target"} <= settings.keys():
                    raise InputError(f"{place}: a relation needs the lines source and target")
                ends, quantifier = (settings["source"], settings["target"]), settings.get("scaling")
                relations.append(
                    Relation(section.name, *ends, _table(section), quantifier or "exist")
                )
            elif section.name in contexts:
                raise InputError(f"{place}: there is a context {section.name!r} already")
            else:
                contexts[section.name] = _table(section)
                if settings.get("algo", "fca") != "fca":
                    source.notes.append("its algo lines are not read; --aoc gives AOC-posets")
        if not contexts:
            raise InputError("there is no FormalContext in it")
        links = links_of(contexts, relations)
    remark(source)
    return contexts, links


def _sections(text: str) -> list[_Section]:
    sections: list[_Section] = []
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if not line or line.startswith("#"):
            continue
        word, rest, *_ = *line.split(maxsplit=1), ""
        if word in _SETTINGS and rest:
            sections.append(_Section(word, rest, number))
        elif sections and line.startswith("|"):
            sections[-1].rows.append((number, line[1:].split("|")))
        elif sections and not sections[-1].rows and word in _SETTINGS[sections[-1].kind]:
            sections[-1].settings[word] = rest
        else:
            raise InputError(
                f"line {number}: expected FormalContext NAME, RelationalContext NAME, a setting "
                f"under it or a row between bars, not {line[:40]!r}"
            )
    return sections


def _table(section: _Section) -> Context:
    if not section.rows:
        raise InputError(f"line {section.line}: {section.name!r} has no table")
    (_, heading), *body = section.rows
    attributes = tidy(heading[1:])
    while attributes and not attributes[-1]:
        attributes.pop()
    is_cross, width, rows = cache(_is_cross), len(attributes), []
    for number, cells in body:
        try:
            rows.append(list(map(is_cross, cells[1 : 1 + width])))
            if len(cells) <= width or "".join(cells[1 + width :]).strip():
                raise InputError(f"the row needs {width:,} cells, as above")
        except InputError as error:
            raise InputError(f"line {number}: {error}") from None
    table = np.array(rows, np.bool_).reshape(len(rows), width)
    return Context(table, tidy(cells[0] for _, cells in body), attributes)


def _is_cross(cell: str) -> bool:
    [text] = tidy([cell])
    if text and fold(text) not in YES and fold(text) not in NO:
        raise InputError(f"{text[:40]!r} is neither x nor empty")
    return bool(text) and fold(text) in YES

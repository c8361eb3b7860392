"""Implications and association rules as lines of text, CSV or JSON."""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from fcakit.core.bits import pointer
from fcakit.core.jit import kernel
from fcakit.core.lanes import BYTES
from fcakit.core.sets import Sets, batches_of, joined
from fcakit.formats.listing import SYNTAX, Style, packed, put
from fcakit.rules import notation
from fcakit.rules.implications import Implications, Violation

if TYPE_CHECKING:
    from fcakit.rules.association import Associations

Lines = Iterator[bytes | memoryview]
Field = tuple[NDArray[Any], Callable[[Any], str]]
"""A value for each line, and its spelling."""


def implication_lines(rules: Implications, style: Style) -> Lines:
    """Text has ⊥ for a conclusion of everything. The other styles write that out."""
    writer = _Writer(rules.attributes, style, ("premise", "conclusion"))
    yield writer.header(["support"] * (rules.supports is not None))
    sizes = rules.premises.sizes + rules.conclusions.sizes
    for run in batches_of(sizes + (style != "text") * rules.labels.size * rules.contradictory):
        part = rules[run]
        if style != "text":
            measures = {} if part.supports is None else {"support": part.supports}
            yield writer.records(part.premises, part.whole_conclusions(), measures)
            continue
        remarks: list[Field] = []
        if part.supports is not None:
            remarks.append((part.supports, lambda support: f" ({notation.objects(support)})"))
        yield writer.sentences(part.premises, part.conclusions, part.contradictory, remarks)


def association_lines(rules: "Associations", attributes: Sequence[str], style: Style) -> Lines:
    writer = _Writer(attributes, style, ("antecedents", "consequents"))
    yield writer.header(list(rules.take(np.arange(0)).measures()))
    left, right = (side.sets.sizes[side.which] for side in (rules.left, rules.right))
    for run in batches_of(left + right + 8):
        part = rules.take(np.arange(run.start, run.stop))
        sides, measures = (part.left.each(), part.right.each()), part.measures()
        if style != "text":
            yield writer.records(*sides, measures)
            continue
        # Rounded down, so that only a rule without exception reads 100%.
        permille = 1000 * part.counts // part.left.supports[part.left.which]
        remarks: list[Field] = [
            (part.counts, lambda count: f" ({notation.objects(count)}"),
            (permille, lambda share: f", confidence {share / 10:g}%"),
            (measures["lift"].round(2), lambda lift: f", lift {lift:.2f})"),
        ]
        yield writer.sentences(*sides, np.zeros(len(part.counts), np.bool_), remarks)


def violation_lines(violations: Sequence[Violation], style: Style) -> Lines:
    titles, syntax = ("premise", "conclusion", "counterexamples"), SYNTAX[style]
    yield f"{','.join(titles)}\n".encode() * (style == "csv")
    for rule, objects in violations:
        if style == "text":
            line = f"{rule} fails for {notation.listed(objects)}"
        else:
            sets = (
                "".join([*map(syntax.first, names[:1]), *map(syntax.later, names[1:])])
                for names in (*rule, objects)
            )
            cell, frame = ('"{1}"', "{}") if style == "csv" else ('"{}": [{}]', "{{{}}}")
            line = frame.format(
                ("," if style == "csv" else ", ").join(map(cell.format, titles, sets))
            )
        yield f"{line}\n".encode(errors="backslashreplace")


class _Writer:
    def __init__(self, attributes: Sequence[str], style: Style, titles: tuple[str, str]) -> None:
        first, later = SYNTAX[style].first, SYNTAX[style].later
        if style == "text":
            first, later = notation.spelled, lambda name: ", " + notation.spelled(name)
        self._names = packed([spell(name) for name in attributes for spell in (first, later)])
        self._style, self._titles = style, titles

    def header(self, measures: list[str]) -> bytes:
        return f"{','.join([*self._titles, *measures])}\n".encode() * (self._style == "csv")

    def sentences(
        self, lefts: Sets, rights: Sets, everything: NDArray[np.bool_], remarks: list[Field]
    ) -> memoryview:
        signs = ["", notation.NOTHING, notation.EVERYTHING]
        start: Field = (lefts.sizes == 0, lambda empty: signs[empty])
        kinds = np.where(everything, 2, rights.sizes == 0)
        arrow: Field = (kinds, lambda kind: f" {notation.ARROW} {signs[kind]}")
        return self._lines([start, lefts, arrow, rights, *remarks, "\n"], len(lefts))

    def records(self, lefts: Sets, rights: Sets, measures: dict[str, NDArray[Any]]) -> memoryview:
        if self._style == "csv":
            fixed, patterns = ['"', '","', '"', "\n"], [",{}"] * len(measures)
        else:
            fixed = [f'{{"{self._titles[0]}": [', f'], "{self._titles[1]}": [', "]", "}\n"]
            patterns = [f', "{name}": {{}}' for name in measures]
        numbers = zip(measures.values(), (pattern.format for pattern in patterns), strict=True)
        before, between, after, end = fixed
        return self._lines([before, lefts, between, rights, after, *numbers, end], len(lefts))

    def _lines(self, parts: Sequence[Sets | Field | str], count: int) -> memoryview:
        """Each part becomes a list of tokens for each line. Each value is spelled once."""
        (names, name_starts), single = self._names, np.arange(count + 1)
        spellings: list[str] = []
        columns = []
        for part in parts:
            if isinstance(part, Sets):
                tokens = 2 * part.members + 1
                tokens[part.offsets[:-1][part.sizes > 0]] -= 1
                columns.append(Sets(part.offsets, tokens, 0))
                continue
            first = len(name_starts) - 1 + len(spellings)
            if isinstance(part, str):
                spellings.append(part)
                columns.append(Sets(single, np.full(count, first, np.int32), 0))
                continue
            values, which = np.unique(part[0], return_inverse=True)
            spellings += map(part[1], values.tolist())
            columns.append(Sets(single, (first + which).astype(np.int32), 0))
        text, starts = packed(spellings)
        text = np.append(names[: name_starts[-1]], text)
        starts, cells = np.append(name_starts[:-1], name_starts[-1] + starts), joined(columns, 0)
        out = np.empty(np.diff(starts).take(cells.members).sum() + BYTES, np.uint8)
        _join(text, starts, cells.offsets, cells.members, count, out)
        return out[:-BYTES].data


@kernel
def _join(
    text: NDArray[np.uint8],
    starts: NDArray[np.int64],
    offsets: NDArray[np.int64],
    tokens: NDArray[np.int32],
    count: int,
    buffer: NDArray[np.uint8],
) -> None:
    source, start, token, out = pointer(text), pointer(starts), pointer(tokens), pointer(buffer)
    end = 0
    for line in range(count):
        for cell in range(line, len(offsets) - 1, count):
            for k in range(offsets[cell], offsets[cell + 1]):
                end = put(out, end, source, start, token[k])

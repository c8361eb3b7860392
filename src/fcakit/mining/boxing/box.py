"""The boxes of a context as a result: a sequence that is made as it is read."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import Any, Literal

import numpy as np

from fcakit.compiled.types import Int64s
from fcakit.core.concepts import Concept
from fcakit.core.constructions.base import require_context
from fcakit.core.context import Context
from fcakit.core.derivation import frequencies
from fcakit.core.errors import InputError, TooManyConceptsError
from fcakit.core.inputs.arguments import fraction, whole
from fcakit.core.labels import Names
from fcakit.core.results import BATCH, Field, NamedSets, Result
from fcakit.core.sets import batches_of, joined, offsets_of
from fcakit.core.support.display import duration, roughly, visible
from fcakit.core.support.files import File, writing
from fcakit.core.support.progress import Bar
from fcakit.formats.output.records import Digits, LinePart, Spelled, Writer, json_document
from fcakit.formats.output.styles import by_ending
from fcakit.mining.boxing.division import BoxBatch, Choice
from fcakit.mining.boxing.single import Box
from fcakit.mining.guard import FORCING, TOO_LONG
from fcakit.mining.screenful import Total, headed, write_lines

_ENDINGS = {"": "text", ".txt": "text", ".csv": "csv", ".json": "json"}
_SHOWN = 10
_DIVIDED_AT_ONCE, _SECONDS_TO_DIVIDE = 256, 2e-5  # the latter for each part, at the least
_ADVICE = "A lower --depth, --maximal or --containing leaves fewer."


class Boxes(Result[Box, "Boxes"]):
    """A sequence of boxes, which are made as they are read. It is not made by hand: see `boxes`.

    `to_frame` has each box's ``object`` and ``attribute``, its numbers of ``objects`` and
    ``attributes``, its ``size`` and ``density``, and with ``extents`` its ``object_names`` and
    ``attribute_names``. Divided boxes are made anew each time, in bounded memory.

    >>> boxes = fcakit.boxes(fcakit.read("examples/animals.csv"))
    >>> boxes[:2].to_frame()
      object attribute  objects  attributes  size   density
    0    bat     flies        3           3     9  0.666667
    1   duck     flies        3           4    12  0.666667
    """

    context: Context
    """The context that they divide."""

    _noun, _nouns = "box", "boxes"

    def __init__(
        self,
        choice: Choice,
        progress: bool | None = False,
        force: bool = False,
        held: Sequence[BoxBatch] | None = None,
    ) -> None:
        self.context, self._choice, self._held = choice.context, choice, held
        self._progress, self._force = progress, force

    def __len__(self) -> int:
        return int(self._starts[-1])

    def __bool__(self) -> bool:
        return any(len(batch.numbers) for batch in self._made(self._progress))

    def find(self, object: object, attribute: object) -> Box:
        """Make the box of one cross, whether or not it is among these.

        :param object: the name of an object g.
        :param attribute: the name of an attribute m that it has.
        :return: the box m′ × g′.

        >>> fcakit.boxes(fcakit.read("examples/animals.csv")).find("bat", "flies")
        Box(bat, flies): {bat, duck, eagle} × {flies, has fur, hunts}, density 0.67
        """
        context = self.context
        [g] = context._object_labels.locate([object]).tolist()
        [m] = context._attribute_labels.locate([attribute]).tolist()
        rows, columns = context._columns[m], context._rows[g]
        if m not in columns:
            name, lacking = context.objects[g], context.attributes[m]
            raise InputError(f"there is no such box, since {name!r} does not have {lacking!r}")
        crosses = int(frequencies(context._rows.take(rows))[columns].sum())
        return Box(context, rows, columns, crosses, (g, m))

    def write(
        self,
        path: File | None = None,
        format: Literal["text", "csv", "json"] | None = None,
        *,
        members: bool = False,
    ) -> None:
        """List the boxes as ``fcakit boxes`` does.

        :param path: the file, which appears whole or not at all; by default, standard output.
        :param format: ``"text"``, ``"csv"`` or ``"json"``; by default, as the file's ending says.
        :param members: name each box's objects and attributes too.

        >>> fcakit.boxes(fcakit.read("examples/animals.csv"))[:1].write("first.txt")
        >>> from pathlib import Path
        >>> Path("first.txt").read_text("utf-8")
        '0.667  3 × 3  (bat, flies)\\n'
        """
        if format not in (None, "text", "csv", "json"):
            raise InputError(f"format must be 'text', 'csv' or 'json', not {format!r}")
        style = format or by_ending(path, _ENDINGS)
        writer = Writer("jsonl" if style == "json" else "csv" if style == "csv" else "text", _text)

        def fields(boxes: Boxes) -> dict[str, Field]:
            return _as_listed(boxes._fields(members), style == "json")

        with writing(path) as file:
            if not file.isatty() and not self._force:
                self._require_feasible()
            progress = self._progress if not file.isatty() or not self._force else False
            lines = (writer.lines(fields(part)) for part in self._parts(members, BATCH, progress))
            header = writer.header(fields(Boxes(self._choice, held=[])))
            chunks = json_document({}, "boxes", lines) if style == "json" else lines
            write_lines(file, headed(header, chunks), self._total(), self._force)

    def __repr__(self) -> str:
        first = list(map(repr, islice(self, _SHOWN + 1)))  # counting them all may take long
        return "\n".join(first[:_SHOWN] + ["…"] * (len(first) > _SHOWN)) or "no boxes"

    def _take(self, indices: Int64s) -> "Boxes":
        homes = np.searchsorted(self._starts, indices, "right") - 1
        wanted = set(homes.tolist())
        made = enumerate(islice(self._made(self._progress), max(wanted, default=-1) + 1))
        batches = {k: batch for k, batch in made if k in wanted}
        runs = np.split(np.arange(len(homes)), np.flatnonzero(np.diff(homes)) + 1)
        local = indices - self._starts[homes]
        held = [batches[homes[run[0]]].take(local[run]) for run in runs if len(run)]
        return Boxes(self._choice, force=self._force, held=held)

    def _records(self) -> Iterator[Box]:
        return (Box(self.context, *box) for batch in self._made(False) for box in batch.boxes())

    def _fields(self, extents: bool) -> dict[str, Field]:
        self._require_feasible()
        objects, attributes = self.context._object_labels, self.context._attribute_labels
        batches = list(self._made(self._progress))
        tables = (np.column_stack([b.numbers[:, 2:], *b.shapes()]) for b in batches)
        crosses, g, m, heights, widths = np.vstack([np.empty((0, 5), np.int64), *tables]).T.copy()
        fields: dict[str, Field] = {
            "object": np.array(objects.of(g), object),
            "attribute": np.array(attributes.of(m), object),
            "objects": heights,
            "attributes": widths,
            "size": heights * widths,
            "density": crosses / (heights * widths),
        }
        if extents:
            rows = joined([b.rows.take(b.numbers[:, 0]) for b in batches], objects.size)
            columns = joined([b.columns.take(b.numbers[:, 1]) for b in batches], attributes.size)
            fields["object_names"] = NamedSets(objects, rows)
            fields["attribute_names"] = NamedSets(attributes, columns)
        return fields

    def _batches(self, extents: bool = False, length: int = BATCH) -> Iterator["Boxes"]:
        return self._parts(extents, length, self._progress or False)

    def _parts(self, members: bool, length: int, progress: bool | None) -> Iterator["Boxes"]:
        for batch in self._made(progress):
            sizes = np.add(*batch.shapes()) if members else np.zeros(len(batch.numbers), np.int64)
            for run in batches_of(sizes, 16 * length if members else length):
                yield Boxes(self._choice, held=[batch.take(run)])

    def _made(self, progress: bool | None) -> Iterator[BoxBatch]:
        """All batches. Undivided boxes take no more memory than the crosses, and are kept."""
        if self._held is not None:
            yield from self._held
            return
        choice, held, attributes = self._choice, [], len(self._choice.generators[1])
        with Bar("Finding boxes", progress) as bar:
            for done, batch in enumerate(choice.undivided()):
                if choice.depth == 1:
                    bar.share = done / attributes
                    dense = batch.numbers[:, 2] / np.multiply(*batch.shapes()) >= choice.min_density
                    held.append(batch.take(np.flatnonzero(dense)))
                    yield held[-1]
                    continue
                for k, box in enumerate(batch.boxes()):
                    bar.share = (done + k / len(batch.numbers)) / attributes
                    parts = choice.divided(box)
                    while some := list(islice(parts, _DIVIDED_AT_ONCE)):
                        yield BoxBatch.of(self.context, some)
        self._held = held if choice.depth == 1 else None

    @cached_property
    def _starts(self) -> Int64s:
        self._require_feasible()
        lengths = [len(batch.numbers) for batch in self._made(self._progress)]
        return offsets_of(np.array(lengths, np.int64))

    @property
    def _is_divided(self) -> bool:
        return self._held is None and self._choice.depth > 1

    def _total(self) -> Total:
        if not self._is_divided:
            most = self.context.crosses if self._held is None else len(self)
            return Total("boxes", most, self.__len__, "--maximal or --min-density leaves fewer.")
        bound = (self.context.crosses + 2.0) ** min(self._choice.depth, 20)
        return Total("boxes", bound, lambda: self._choice.estimates[1], _ADVICE)

    def _require_feasible(self) -> None:
        """Refuse a pass over all boxes that would take over a day."""
        most = TOO_LONG / _SECONDS_TO_DIVIDE
        if self._force or not self._is_divided or self._total().most < most:
            return
        if (made := self._choice.estimates[0]) > 2 * most:
            raise TooManyConceptsError(
                f"at this depth there are about {roughly(made)} boxes, which would take over "
                f"{duration(made * _SECONDS_TO_DIVIDE)}. {_ADVICE} {FORCING}"
            )


def _as_listed(fields: dict[str, Any], with_shape: bool) -> dict[str, Field]:
    """In a listing, ``objects`` and ``attributes`` are the names, and not their numbers."""
    sides = {"rows": fields["objects"], "columns": fields["attributes"]}
    if with_shape:
        shapes = zip(*(side.tolist() for side in sides.values()), strict=True)
        sides = {"shape": np.fromiter(shapes, object)}
    listed = {"object": fields["object"], "attribute": fields["attribute"], **sides}
    listed |= {"size": fields["size"], "density": fields["density"]}
    if "object_names" in fields:
        listed |= {"objects": fields["object_names"], "attributes": fields["attribute_names"]}
    return listed


def _text(fields: Mapping[str, Any]) -> list[LinePart]:
    parts: list[LinePart] = [Spelled(fields["density"], "{:.3f}  ".format)]
    parts += Digits(fields["rows"]), " × ", Digits(fields["columns"]), "  ("
    parts += Spelled(fields["object"], visible), ", ", Spelled(fields["attribute"], visible), ")"
    for side in ("objects", "attributes") * ("objects" in fields):
        parts += "  {", fields[side], "}"
    return parts


def boxes(
    context: Context,
    *,
    maximal: bool = False,
    min_density: float = 0.0,
    containing: Concept | Names | None = None,
    depth: int = 1,
    progress: bool | None = None,
    force: bool = False,
) -> Boxes:
    """The distinct boxes of a context, by attribute and then by object.

    :param context: the context to divide.
    :param maximal: only those that lie within no other. They still hold every concept.
    :param min_density: only those at least this full, which are biclusters.
    :param containing: only those that hold this concept, or the concept of these attributes.
    :param depth: divide each box again until this depth. Parts of different boxes can be equal.
    :param progress: whether a long pass shows a bar; by default, only on a terminal.
    :param force: count or write them even if that looks too large or too long.
    :return: the boxes, of which none is made yet.

    >>> len(fcakit.boxes(fcakit.read("examples/animals.csv"), maximal=True))
    16
    """
    require_context(context)
    fraction("min_density", min_density)
    held = None
    if containing is not None:
        names = containing.intent if isinstance(containing, Concept) else containing
        extent = context._extents(context._attribute_labels.one_set(names))
        held = extent[0], context._intents(extent)[0]
    choice = Choice(context, maximal, min_density, held, whole("depth", depth, 1))
    return Boxes(choice, progress, force)

"""The decisions on many objects as one table, which can be written in any format."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal

import numpy as np

from fcakit.compiled.types import Floats
from fcakit.core.errors import InputError
from fcakit.core.inputs.text import fold
from fcakit.core.results import Field
from fcakit.core.support.display import aligned, plural, shortened, visible
from fcakit.core.support.files import File, writing
from fcakit.formats.output.records import Chunk, Writer, json_document
from fcakit.formats.output.styles import by_ending
from fcakit.learn.explain.columns import ColumnResult, objects
from fcakit.learn.explain.explanation import Explanation
from fcakit.learn.explain.outcomes import WEIGHTED_OUTCOMES, Decision, sureness
from fcakit.learn.pipelines import class_titles, last_step, steps_of
from fcakit.learn.scalers.columns import has_names
from fcakit.learn.scalers.fitted import FittedTableScaler
from fcakit.scaling.scales import Dichotomic, Nominal
from fcakit.scaling.spellings import Spellings
from fcakit.tables.cells.text import MISSING
from fcakit.tables.table import table_of

ENDINGS = {"": "text", ".txt": "text", ".csv": "csv", ".json": "json"}
_WIDEST = 60  # a longer name does not widen its column
_REMARKS = dict.fromkeys(["decided", "positive", "negative"], "") | {
    "default": "no hypothesis matches",
    "atypical": "may belong to none of the classes",
}


class Decisions(ColumnResult[Decision]):
    """A `Decision` for each object, with its name and probabilities. It is not made by hand.

    >>> model = fcakit.HypothesisClassifier("strict").fit([[1, 0], [0, 1]], ["a", "b"])
    >>> fcakit.classify(model, [[0, 1], [1, 1]])
    2 decisions
       name  class  outcome        confidence  p(a)  p(b)
    0  0     b      positive                1     0     1
    1  1     None   contradictory         0.5   0.5   0.5
    """

    _noun = "decision"

    @property
    def classes(self) -> list[Any]:
        """The model's classes."""
        return list(self._titles)

    @property
    def names(self) -> list[str]:
        """The name of each object."""
        return list(self._columns["name"])

    @property
    def probabilities(self) -> Floats:
        """A row for each object, with a column for each of the `classes`."""
        return self._columns["probabilities"]

    def write(
        self,
        path: File | None = None,
        format: Literal["text", "csv", "json"] | None = None,
        *,
        top: int | None = 5,
    ) -> None:
        """Write the decisions, with their reasons if `classify` was asked to explain.

        :param path: the file, or None for standard output.
        :param format: ``"text"``, ``"csv"`` or ``"json"``. By default, the file's ending says.
        :param top: the number of hypotheses on each side, or None for all.

        >>> model = fcakit.HypothesisClassifier("strict").fit([[1, 0], [0, 1]], ["a", "b"])
        >>> fcakit.classify(model, [[0, 1]]).write("decisions.csv")
        >>> fcakit.read_table("decisions.csv").names
        ('name', 'class', 'outcome', 'confidence', 'p(a)', 'p(b)')
        """
        forms = {"text": self._text, "csv": self._csv, "json": self._json}
        if (form := format or by_ending(path, ENDINGS)) not in forms:
            raise InputError(f"the format is 'text', 'csv' or 'json', not {format!r}")
        with writing(path) as file:
            for chunk in forms[form](top):
                file.write(chunk)

    def _records(self) -> Iterator[Decision]:
        columns = (self._columns[name].tolist() for name in Decision._fields[1:])
        return map(Decision, self._columns["class"].tolist(), *columns)

    def _fields(self, extents: bool) -> dict[str, Field]:
        names = "name", "class", "outcome", "confidence"
        fields: dict[str, Field] = {name: self._columns[name] for name in names}
        fields.update((f"p({c})", self.probabilities[:, k]) for k, c in enumerate(self.classes))
        return fields | self._distance

    @property
    def _distance(self) -> dict[str, Any]:
        return {name: self._columns[name] for name in ["distance"] if name in self._columns}

    @property
    def _explanations(self) -> Sequence[Explanation]:
        return list(self._columns.get("explanation", ()))

    def _text(self, top: int | None) -> Iterator[Chunk]:
        if self._explanations or not len(self):
            for k, why in enumerate(self._explanations):
                yield ("\n" * (k > 0) + why.to_text(top) + "\n").encode(errors="replace")
            return
        # Few lines differ after the name, so each such ending is laid out once.
        columns, names = self._columns, list(map(visible, self.names))
        sure = map(sureness, columns["outcome"], columns["confidence"].tolist())
        distances = columns.get("distance", [None] * len(self))
        keys = list(zip(columns["class"], columns["outcome"], sure, distances, strict=True))
        cells = {key: _cells(*key) for key in set(keys)}
        sides = "<><" if keys[0][1] in WEIGHTED_OUTCOMES else "<<"
        endings = dict(zip(cells, aligned(list(cells.values()), sides, _WIDEST), strict=True))
        width = min(_WIDEST, max(map(len, names)))
        lines = (f"{name:{width}}  {endings[key]}\n" for name, key in zip(names, keys, strict=True))
        yield "".join(lines).encode(errors="replace")

    def _csv(self, top: int | None) -> Iterator[Chunk]:
        fields = [
            (name, field.round(6) if field.dtype == float else field)  # type: ignore[union-attr]
            for name, field in self._fields(False).items()
        ]
        if self._explanations:
            whys = self._explanations
            sides = [why.reasons_for for why in whys], [why.reasons_against for why in whys]
            cells = (("\n".join(h._heading().strip() for h in r[:top]) for r in s) for s in sides)
            fields[4:4] = zip(("for", "against"), map(objects, cells), strict=True)
        writer = Writer("csv")
        yield writer.header(dict(fields))
        yield writer.lines(dict(fields))

    def _json(self, top: int | None) -> Iterator[Chunk]:
        writer = Writer("jsonl")
        batches = (writer.lines(part._json_fields(top)) for part in self._batches(length=1024))
        yield from (part.replace(b"\n", b"") for part in json_document({}, "decisions", batches))
        yield b"\n"

    def _json_fields(self, top: int | None) -> dict[str, Any]:
        if entries := [why.to_dict(top) for why in self._explanations]:
            return {key: objects(entry[key] for entry in entries) for key in entries[0]}
        columns, keys = self._columns, list(map(str, self.classes))
        shares = (dict(zip(keys, row, strict=True)) for row in self.probabilities.tolist())
        return {
            "name": columns["name"],
            "label": columns["class"],
            "outcome": columns["outcome"],
            "confidence": columns["confidence"],
            "leading": objects(self.classes)[self.probabilities.argmax(axis=1)],
            "probabilities": objects(shares),
            **self._distance,
        }


def classify(
    model: Any, X: Any, *, names: Iterable[object] | None = None, explain: bool = False
) -> Decisions:
    """Decide raw texts or rows as one table. The log remarks on categories that are unknown.

    :param model: as for `decide`.
    :param X: objects of the kind that it was fitted on.
    :param names: names for them, in place of their own.
    :param explain: whether `Decisions.write` is to give the reasons too.
    :return: each object's name, decision and probabilities.

    >>> model = fcakit.HypothesisClassifier().fit({"km": [3, 24] * 20}, ["easy", "hard"] * 20)
    >>> fcakit.classify(model, {"km": [24]}, names=["ridge"]).to_frame()[["name", "class"]]
        name class
    0  ridge  hard
    """
    classifier, scaled = last_step(model, X)
    columns: dict[str, Any] = {}
    if explain:
        found = columns["explanation"] = objects(classifier._explained(scaled, names))
        names, decisions = [why.name for why in found], [why.decision for why in found]
        shares = np.array([[*why.probabilities.values()] for why in found])
        distances = np.array([why.distance for why in found], np.float64)
    else:
        names, (decisions, shares, distances) = classifier._decided(scaled, names)
    remark_on_unknown(model, X)
    columns["name"] = objects(names)
    columns["class"] = objects(decision.label for decision in decisions)
    columns["outcome"] = objects(decision.outcome for decision in decisions)
    columns["probabilities"] = shares.reshape(-1, len(classifier.classes_))
    columns["confidence"] = columns["probabilities"].max(axis=1)
    if classifier._learned.profiles:
        columns["distance"] = np.where(np.isnan(distances), objects([None]), distances.round(6))
    return Decisions(columns, class_titles(classifier))


def remark_on_unknown(model: Any, X: Any) -> None:
    """Log the categories in X that set no attribute of their own, such as a misspelt one."""
    before, classifier = steps_of(model)
    scaler = before[0] if before else classifier._learned.scaler
    if not isinstance(scaler, FittedTableScaler) or not has_names(X):
        return
    table = table_of(X)
    for name, scale in scaler.scaling_.scales.items():
        categorical = isinstance(scale, Nominal) or scale == Dichotomic()
        if categorical and name in table and (origins := scale._origins(name, Spellings())):
            column = table.column(name)
            states, texts = scale._apply(column).attributes, column.coded.texts
            unknown = [
                k
                for k, state in enumerate(states)
                if all(origins[m].comparison == "≠" for m in state)
                and column.counts[k]
                and fold(texts[k]) not in MISSING
            ]
            if unknown:
                logging.getLogger("fcakit").info(
                    "Column %s has, in %s, values that the model has seen seldom or never: %s",
                    *(visible(repr(name)), plural(int(column.counts[unknown].sum()), "row")),
                    shortened([texts[k] for k in unknown]),
                )


def _cells(label: Any, outcome: str, confidence: str, distance: float | None) -> list[str]:
    remarks = [f"distance {distance:.2f}" if distance else "", _REMARKS.get(outcome, outcome)]
    sure = [confidence] * (outcome in WEIGHTED_OUTCOMES)
    return ["(refused)" if label is None else str(label), *sure, ", ".join(filter(None, remarks))]

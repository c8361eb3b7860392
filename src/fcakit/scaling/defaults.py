"""The scale that a column gets when the user names none: the guesses, in order of precedence."""

import warnings
from collections.abc import Mapping
from typing import NamedTuple

from fcakit.core.inputs.text import fold
from fcakit.scaling.scales import Boolean, Dichotomic, Ignore, Nominal, ObjectNames, Scale
from fcakit.scaling.specs import scale_of
from fcakit.scaling.thresholds import QUARTILES, Interordinal
from fcakit.tables.cells.booleans import MARKS, are_marks
from fcakit.tables.column import Column
from fcakit.tables.guess import answers, columns, headings
from fcakit.tables.guess.identifiers import identifiers, personal
from fcakit.tables.table import Table

_RULES = (
    (answers.graded_answers, "interordinal", "it holds graded answers"),
    (columns.small_codes, "nominal", "two numbers, or a few small ones that recur, are codes"),
    (columns.ordered_values, "interordinal", "it holds quantities or ordered categories"),
    (columns.holds_lists, "items", "each cell lists several values"),
    (columns.prose, "ignore", "free text"),
    (columns.mostly_distinct, "ignore", "mostly distinct values"),
    (columns.rare_values, "ignore", f"over {columns.MAX_CATEGORIES:,} rare values"),
    (columns.headed_codes, "nominal", "its heading says that the numbers are codes"),
)
_STARS = 5  # up to this many whole numbers, as in a rating, each is a threshold


class DefaultScale(NamedTuple):
    scale: str  # its name
    reason: str


def guess_scales(table: Table, given: Mapping[str, Scale]) -> dict[Column, DefaultScale]:
    """A scale for each column that is not in `given`."""
    # Ignored and labelled columns still compete for the names, so that no other takes their place.
    rivals = [
        c
        for c in table.columns
        if c.name not in given or isinstance(given[c.name], Ignore) or headings.says_label(c.name)
    ]
    marks = frozenset().union(*(c.marks for c in rivals if c.marks and are_marks(c.marks, ())))
    ticked = set(filter(answers.ticked_box, rivals))
    # Beside empty cells, None is an answer.
    marked = (c for c in rivals if c.marks not in (None, {"", "none"}))
    boolean = {c for c in marked if are_marks(c.marks or (), marks)}
    found = identifiers(rivals, table.columns[0], boolean | ticked) if rivals else {}
    names = None if ObjectNames() in given.values() else next(iter(found), None)
    free = [c for c in rivals if c.name not in given and c is not names]
    valued = [c for c in free if c not in boolean and c not in ticked]
    if len(valued) == 1 and boolean.intersection(free):
        _warn_of_slip(valued[0])

    def guess(column: Column) -> DefaultScale:
        if not column.name or (valued and column in boolean and not column.variety):
            return DefaultScale("ignore", "empty" if column.name else "row labels")
        if column in ticked:
            return DefaultScale("boolean", "its only value ends its heading, as for a box to tick")
        if column in boolean:
            return DefaultScale("boolean", "it says yes and no")
        if personal(column, column in found):
            return DefaultScale("ignore", "identifiers")
        fitting = (DefaultScale(scale, reason) for fits, scale, reason in _RULES if fits(column))
        return next(fitting, DefaultScale("nominal", "it holds categories"))

    guesses = {column: guess(column) for column in free}
    used = [column for column in free if guesses[column].scale != "ignore" or column in boolean]
    ordered = {column for column in used if guesses[column].scale == "interordinal"}
    for column in set(answers.like_columns(used, ordered)) - ordered:
        guesses[column] = DefaultScale("interordinal", "it is like others with thresholds")
    if names and names.name not in given:
        guesses[names] = DefaultScale("names", found[names])
    return guesses


def scale_for(
    column: Column, guess: DefaultScale, booleans: Scale | None, numbers: Scale | None
) -> Scale:
    """The scale that a guess names. `booleans` and `numbers` are the user's wishes."""
    if guess.scale == "boolean" and not answers.ticked_box(column):
        # With one attribute for yes, no and unknown, the last two would be confused.
        three_valued = "?" in (said := column.marks or ()) and any(n in said for n in ("n", "no"))
        return booleans or (Dichotomic() if three_valued else Boolean())
    if guess.scale == "interordinal":
        each = column.whole and len(column.distinct) <= _STARS
        return numbers or Interordinal(parts=None if each else QUARTILES)
    if guess.scale == "nominal":
        values = Nominal()._fit(column).values or ()
        return Nominal([value for value in values if not columns.is_absent(value, values)])
    return Ignore(guess.reason) if guess.scale == "ignore" else scale_of(guess.scale)


def _warn_of_slip(column: Column) -> None:
    """One odd cell in what is otherwise a cross table is more likely a slip than a value."""
    if column.variety <= 4 < column.size:
        odd = [k for k, text in enumerate(column.coded.texts) if fold(text) not in MARKS]
        if len(odd) == 1 and column.counts[odd[0]] == 1:
            warnings.warn(
                f"{column.cite(odd[0])}, which is no cross, so each value there is an attribute.",
                stacklevel=2,
            )

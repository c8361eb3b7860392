"""Whether each row is an object and an attribute, rather than the values of one object."""

from itertools import permutations

import numpy as np

from fcakit.compiled.types import Floats, Indices
from fcakit.core.errors import InputError
from fcakit.core.inputs.headings import says_basket, says_buyer, says_item
from fcakit.core.support.display import plural
from fcakit.formats.guess.guess import Guess
from fcakit.tables.cells.booleans import are_marks
from fcakit.tables.column import Coded, Column
from fcakit.tables.guess import headings
from fcakit.tables.guess.columns import holds_lists
from fcakit.tables.table import Table

HEADER = "object", "attribute"
_DETAILS = {"quantity", "qty", "price", "rating", "year", "month", "day", "day_of_week", "time"}
_SHORT = 20  # rows, in which only their order tells
_SAMPLE = 5000  # rows
_WIDE = 30  # columns, of which a list of sales has fewer
_DISTINCT = 9 / 10  # of the rows: with more values than this, a column hardly repeats any
_FURTHER, _FURTHER_SHARE = 10, 0.01  # the rows that add another item to a basket


def pairs(table: Table) -> Guess[str] | None:
    if headed_columns(table) or (len(table.columns) == 2 and _are_pairs(table)):
        return Guess("pairs", "each row holds an object and an attribute", "--from table")
    return None


def header_is_pair(table: Table) -> Guess[bool] | None:
    """Whether the supposed header recurs below. In a long list, that shows late."""
    texts = [c for c in table.columns if len(table.names) == 2 and not c.typed and c.marks is None]
    if table.names != HEADER and all(table.names) and any(c.name in c.coded.texts for c in texts):
        return Guess(False, "the first row recurs as data", "--header")
    return None


def below_count(table: Table) -> Guess[Indices] | None:
    """The other rows, where a list of edges starts with the numbers of nodes and of edges."""
    if len(table.columns) != 2 or len(table) <= _SHORT:
        return None
    texts, codes = table.columns[1].coded
    if texts[codes[0]] != str(len(table) - 1) or codes[0] in codes[1:]:
        return None
    return Guess(np.arange(1, len(table)), "the first row counts the others", "--rows")


def headed_columns(table: Table) -> tuple[Column, Column] | None:
    """The columns of the objects and the attributes, if headed so or as a shop heads its sales."""
    columns = table.columns
    for left, right in permutations(columns[:2], 2):
        if tuple(c.name.lower().removesuffix("s") for c in (left, right)) == HEADER:
            return left, right
    items = _items(table) if len(columns) <= _WIDE else []
    if not items or (columns[0].variety == len(table) and not columns[0].whole):
        return None  # the second: each row has a name of its own
    owners = [c for c in columns if says_basket(c.name) and _is_numbered(c)]
    buyers = [c for c in columns if says_buyer(c.name)]
    others = (c for c in columns if c not in items + buyers)
    if buyers and not owners and not any(_describes(buyers[0], column) for column in others):
        owners = buyers
    if not owners or items[0].variety == len(table) or not _recurs(owners[0], items[0]):
        return None
    return owners[0], min(items, key=lambda column: column.whole)


def in_words(item: Column, table: Table) -> Column:
    """The items' names in place of their codes, if there are about as many of them."""
    alike = [c for c in _items(table) if item.variety / 2 <= c.variety <= item.variety * 2]
    if item not in alike or not _is_numbered(item):
        return item
    words = max(alike, key=lambda c: sum(map(str.isalpha, _first_texts(c))))
    if not (nameless := item.filled & ~words.filled).any():
        return words
    # A row without a name takes the one that its code has in another row, or else the code.
    (names, named), (codes, coded) = words.coded, item.coded
    places, both = len(names) + np.arange(len(codes)), item.filled & words.filled
    places[coded[both]] = named[both]
    texts, merged = Coded.of([*names, *codes])
    cells = merged[np.where(nameless, places[coded], named)]
    return Column.of(words.name, Coded(texts, cells).take())


def without_returns(details: Table) -> Guess[Indices] | None:
    """The rows in which something was sold. A list of outflows may have no positive quantity."""
    column = next((c for c in details.columns if headings.says_pieces(c.name)), None)
    if not (column and (found := column.quantities) and np.any(found.values > 0)):
        return None
    unsold = column.by_row(found, found.values <= 0)
    reason = f"left out {plural(int(unsold.sum()), 'row')} whose {column.name} is 0 or less"
    return Guess(np.flatnonzero(~unsold), reason, "--rows 1-") if unsold.any() else None


def _items(table: Table) -> list[Column]:
    return [c for c in table.columns if says_item(c.name) and not holds_lists(c)]


def _are_pairs(table: Table) -> bool:
    (left, right), headed = table.columns, table.names[0] != "column 1"
    crosses = right.marks is not None and are_marks(right.marks)
    if not left.name or crosses or any(map(_is_measured, table.columns)):
        return False
    if left.variety == len(table):
        return not headed and not right.whole
    if headings.says_label(left.name) or headings.says_label(right.name):
        return headings.says_label(left.name) or right.variety <= _DISTINCT * len(table)
    keys = left.coded.codes.astype(np.int64) * len(right.coded.texts) + right.coded.codes
    rows = np.sort(np.unique(keys, return_index=True)[1])
    if len(rows) < min(len(table) - 1, _DISTINCT * len(table)):
        return False  # rows recur in a table of two categories, but a pair is listed once
    if not headed or len(rows) == left.variety * right.variety:
        return not headed  # the second: every object would have every attribute
    if any(np.count_nonzero(np.diff(c.coded.codes[rows])) < c.variety for c in table.columns):
        return True  # people list an object's attributes together
    if len(table) > _SHORT and left.whole and right.whole:
        raise InputError("the two columns fit two layouts; give --from pairs or --from table")
    return len(table) > _SHORT and not (left.whole or right.whole)


def _recurs(owner: Column, item: Column) -> bool:
    """Whether baskets take several rows. In some shops few do, but then with different items."""
    if owner.variety <= _DISTINCT * owner.size or owner.variety == owner.size:
        return owner.variety < owner.size
    owners, items = (np.nan_to_num(_keys(column)).tolist() for column in (owner, item))
    further = len(set(zip(owners, items, strict=True))) - len(set(owners))
    return further >= max(_FURTHER, _FURTHER_SHARE * owner.size)


def _keys(column: Column) -> Floats | Indices:
    """A number for each cell, equal where the cells are. Typed cells are not spelled for it."""
    return column.typed.values if column.typed else column.coded.codes


def _describes(buyer: Column, column: Column) -> bool:
    """Whether a column tells of the buyer, and not of the purchase: each has one value in it."""
    if headings.says_date(column.name) or column.name.lower() in _DETAILS or column.variety < 2:
        return False
    keys, values = _keys(buyer), _keys(column)
    return len(set(zip(keys[:_SAMPLE], values[:_SAMPLE], strict=True))) == len(set(keys[:_SAMPLE]))


def _is_measured(column: Column) -> bool:
    fractions = column.quantities and not column.whole and not column.quantities.strays
    return bool(fractions) or headings.says_quantity(column.name)


def _is_numbered(column: Column) -> bool:
    """A shop's orders are, and a biologist's are not."""
    return bool(column.typed) or any(map(str.isdigit, _first_texts(column)))


def _first_texts(column: Column) -> str:
    return "" if column.typed else "".join(column.coded.texts[:20])

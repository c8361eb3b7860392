"""Whether rows are lists of items. In a table, a cell's meaning depends on its column."""

import re
from collections import Counter
from itertools import chain, takewhile

from fcakit.core.errors import InputError
from fcakit.core.inputs.headings import says_item
from fcakit.core.inputs.text import fold
from fcakit.formats.guess.guess import Guess
from fcakit.formats.guess.header import evidence, is_title
from fcakit.formats.tabular.grid import Row
from fcakit.tables.cells.booleans import MARKS
from fcakit.tables.guess.baskets import SLIPS, items_move, seldom_repeat
from fcakit.tables.guess.headings import says_list

_SLOT = re.compile(r"(?i)(item|product|article|tag|symptom)s?[ _#.-]*\d+")
# As pandas, R and others head columns that have no names.
_NUMBERED = re.compile(r"(?i)(?:|[vx]|col|column|unnamed: )[ _.]?(\d{1,6})")
_MEASURED = re.compile(r"-?\d+[.,]\d+$")
_TITLE_ROWS = 4
_SOME, _MOST = 1 / 4, 1 / 2


def baskets(rows: list[Row]) -> Guess[str] | None:
    """Under a header like ``pet1,pet2,pet3`` the order may matter or not, so the user is asked."""
    rows = rows[titles(rows) :]
    header = rows[0].cells[: rows[0].reach]
    if has_header(rows):
        named = len(header) > 1 and not header[0][-1:].isdigit()
    elif is_ragged(rows) or _are_even_lists(rows):
        counts = Counter(chain.from_iterable(row.cells for row in rows))
        recurring = any(n > 1 for item, n in counts.items() if item)
        named = len(rows) > 3 and recurring and all(counts[row.cells[0]] == 1 for row in rows)
    elif len({re.sub(r"\d+$", "0", name) for name in header[1:]}) == 1 and _are_padded(rows):
        layout = "baskets" if header[0][-1:].isdigit() else "named-baskets"
        raise InputError(f"the rows fit two layouts; give --from table or --from {layout} --header")
    else:
        return None
    return Guess("named-baskets" if named else "baskets", "each row lists items", "--from table")


def titles(rows: list[Row]) -> int:
    """The number of rows above the baskets and their header."""
    lone = len(list(takewhile(lambda row: row.reach == 1, rows[:-1][:_TITLE_ROWS])))
    count = max((k + 1 for k in range(lone) if is_title(rows[k], rows[k + 1])), default=0)
    return 0 if count and any(rows[0].cells[0] in row.cells for row in rows[1:]) else count


def has_header(rows: list[Row]) -> bool:
    """Whether the first row reads ``id,items`` above longer rows, or numbers the items."""
    names, body = rows[0].cells[: rows[0].reach], [row.cells[: row.reach] for row in rows[1:]]
    if len(names) <= 2:
        uneven = sum(len(cells) > len(names) for cells in body) > SLIPS * len(body)
        fits = uneven and (says_list(names[-1]) or says_item(names[-1]))
    elif all(map(_SLOT.fullmatch, names[1:])):
        lists = [list(filter(None, cells[1:])) for cells in body]
        fits = seldom_repeat(lists) and any(len(item) > 1 for item in chain(*lists))
    else:
        numbers = [int(match[1]) for match in map(_NUMBERED.fullmatch, names[1:]) if match]
        counting = any(numbers == [*range(k, k + len(names) - 1)] for k in range(3))
        fits = counting and _are_padded(rows)
    items = (cells[len(names) > 2 :] for cells in body)  # without the number of the row
    return fits and _hold_items(body) and names[-1] not in chain.from_iterable(items)


def is_ragged(rows: list[Row]) -> bool:
    """Past the first rows, which may be titles, a table has one width but for a faulty row."""
    widths = Counter(len(row.cells) for row in rows[min(3, len(rows) // 3) :])
    uneven = widths.total() - max(widths.values()) > max(1, _SOME * widths.total())
    return uneven and _are_lists(rows) and not (_heads(rows) and evidence(rows) > 0)


def _are_even_lists(rows: list[Row]) -> bool:
    """In rows of one width, an item turns up in several columns, and nothing heads them."""
    lengths = {row.reach for row in rows}
    headed = _heads(rows, 1) or any(_heads(rows[k:]) for k in range(1, min(6, len(rows) - 2)))
    numbers = len(lengths) == 1 and any(cell.isdigit() for row in rows for cell in row.cells)
    return max(lengths) > 2 and not headed and not numbers and _are_mixed(rows)


def _are_padded(rows: list[Row]) -> bool:
    """Whether the rows under a header are lists that empty cells fill up to its width."""
    return rows[0].reach > 2 and len({row.reach for row in rows[1:]}) > 1 and _are_mixed(rows[1:])


def _are_mixed(rows: list[Row]) -> bool:
    """Whether the rows are lists whose items do not keep to one column."""
    lists = [row.cells[: row.reach] for row in rows]
    return items_move(lists) and _are_lists(rows) and not any(map(_MEASURED.match, chain(*lists)))


def _are_lists(rows: list[Row]) -> bool:
    """Whether the rows are items without gaps between them."""
    gaps = sum(not all(row.cells[: row.reach]) for row in rows)
    return gaps <= SLIPS * len(rows) and _hold_items([row.cells[: row.reach] for row in rows])


def _hold_items(lists: list[list[str]]) -> bool:
    """Whether the cells after each row's first are mostly neither marks nor measurements."""
    values = [fold(i) in MARKS or bool(_MEASURED.match(i)) for row in lists for i in row[1:] if i]
    return sum(values) <= _MOST * len(values)


def _heads(rows: list[Row], short: int = 0) -> bool:
    """Whether the first row is as full as any, and holds what no other does."""
    others = set(chain.from_iterable(row.cells for row in rows[1:])) - {""}
    return rows[0].reach + short >= max(r.reach for r in rows) and others.isdisjoint(rows[0].cells)

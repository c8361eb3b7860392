"""Finding the header of a table among titles, group headings, questions and units.

Each rule takes the first rows, and gives them back starting with one row that may be the header.
"""

from collections.abc import Iterator
from itertools import accumulate, pairwise, takewhile, zip_longest

from fcakit.core.inputs.text import fold
from fcakit.formats.guess.guess import Guess
from fcakit.formats.tabular.grid import Row
from fcakit.tables.cells.booleans import MARKS
from fcakit.tables.cells.dates import parse_date
from fcakit.tables.cells.numbers import parse_number
from fcakit.tables.cells.text import MISSING
from fcakit.tables.guess.headings import says_label, says_name

TopRows = list[Row]

_TITLE_ROWS = 25
_SAMPLE = 30  # rows and columns that a guess looks at
_HALF = 1 / 2
_TYPICAL = 4 / 5  # of a column's values, which give it its kind
_RECURRING = 3  # cells that recur in their column, which one word above numbers outweighs
_ANSWERS = {"Response", "Open-Ended Response"}  # under the questions from SurveyMonkey


def questions_above_options(rows: TopRows) -> Guess[TopRows] | None:
    """SurveyMonkey puts a question above the first of its options."""
    for k, (upper, lower) in enumerate(pairwise(rows[:-1][:_TITLE_ROWS])):
        gaps = not lower.cells[0] or not all(upper.cells[: lower.reach])
        if upper.cells[0] and upper.reach > 1 and gaps and _ANSWERS.intersection(lower.cells):
            asked: Iterator[str] = accumulate(upper.cells, lambda before, cell: cell or before)
            pairs = zip_longest(asked, lower.cells, fillvalue="")
            names = [f"{q}: {o}" if o and o not in _ANSWERS else q for q, o in pairs]
            joined = [lower._replace(cells=names), *rows[k + 2 :]]
            return Guess(joined, f"{lower.place} holds the questions' options", "--rows")
    return None


def titles(rows: TopRows) -> Guess[TopRows] | None:
    """Titles are the rows above the first that is over half full, if that can be a header."""
    left = _left_edge(rows[1:] or rows)
    # A cross table's header is full without its corner.
    filled = [sum(map(bool, row.cells)) + (not any(row.cells[: left + 1])) for row in rows[:100]]
    for k, row in enumerate(takewhile(_is_detail, rows[:-1][:_TITLE_ROWS])):
        if rows[k + 1].line > row.line + 1:
            filled[: k + 1] = [1] * (k + 1)
    thin = max(1, _HALF * (max(filled) + 1))
    if not (k := next((k for k, n in enumerate(filled[:_TITLE_ROWS]) if n > thin), 0)):
        return None
    above, row, verdict = rows[k - 1], rows[k], evidence(rows[k:])
    if len(row.cells) > len(above.cells) == len([above, *rows[k + 1 : k + 2]][-1].cells) > 1:
        return None  # a faulty row among rows of one width
    # A header without its corner is one cell short. A single cell is one only above clear data.
    cornerless = len(above.cells) == len(row.cells) - 1 == above.reach > (verdict == 0)
    if verdict <= 0 and cornerless and not is_title(above, row):
        k -= 1
    elif verdict < 0:
        k = next(j for j in range(k + 1) if j == k or not is_title(rows[j], rows[j + 1]))
    return Guess(rows[k:], f"titles stand above {rows[k].place}", "--rows") if k else None


def second_header(rows: TopRows) -> Guess[TopRows] | None:
    """Two rows of words above values: names below groups or a note, or names above units."""
    if len(rows) < 2:
        return None
    upper, lower, *body = rows
    skipped = Guess([upper, *body], f"{lower.place} is a second header", "--rows")
    ids = any(row.cells[0].startswith('{"ImportId"') for row in rows[1:3])
    if ids or {"ResponseID", "Response ID"}.intersection(lower.cells):  # as Qualtrics has them
        return skipped
    if len(body) < 2 or not (words := _words_above_values(lower.cells, body)):
        return None
    named = any(map(says_label, lower.cells)) and not any(map(says_label, upper.cells))
    if _fills(lower.cells) and (named or lower.reach > upper.reach or not _fills(upper.cells)):
        names = [b or a for a, b in zip(upper.cells, lower.cells, strict=False)]
        lower = lower._replace(cells=names)
        return Guess([lower, *body], f"{upper.place} stands above the names", "--rows")
    # A row of data would start with a name, and spell each missing value alike.
    nameless = fold(lower.cells[0]) in ("", "-", "unit", "units")
    above_header = _words_above_values(body[0].cells, body[1:])
    unlike_data = nameless or len(words) > 1 or _kind(_columns(body)[0]) != "text"
    return skipped if unlike_data or above_header else None


def _words_above_values(cells: list[str], body: TopRows) -> set[str]:
    """The cells above numbers, dates or marks; none if any cell fits its column."""
    words = set()
    for cell, below in zip(cells, _columns(body), strict=False):
        kind, present = _kind(below), fold(cell) not in MISSING
        fits = kind != "text" and (_is(kind, cell) or _is("number", cell))
        if present and (fits or cell in below):
            return set()
        if (present and kind != "text") or (kind, cell, cells[0] or "-") == ("number", "-", "-"):
            words.add(cell)  # the second: a quantity without a unit
    return words


def lacks_corner(header: Row, body: TopRows) -> bool:
    """R and others start the header with the second column's name."""
    reach = header.reach
    if not header.cells[0] or max((row.reach for row in body), default=0) != reach + 1:
        return False
    if len(header.cells) == reach:
        return sum(len(row.cells) > reach for row in body) > _HALF * len(body)
    # A spreadsheet has padded the header. Only a cross table still shows what was meant.
    marks = all(fold(cell) in MARKS for row in body[:_SAMPLE] for cell in row.cells[1:_SAMPLE])
    headed = not all(fold(cell) in MARKS for cell in header.cells[1:]) or reach == 1
    return marks and headed and not says_name(header.cells[0])


def evidence(rows: TopRows) -> int:
    """1 if the first row looks like a header, -1 if it looks like data, and otherwise 0."""
    (first, *body), left = rows, _left_edge(rows)
    cells = first.cells[left : first.reach]
    if body and ((not cells[0] and all(cells[1:])) or _counts_up(cells)):
        return 1
    others = [row for row in body if row.cells != first.cells]
    if len(others) < len(body) and evidence([first, *others]) > 0:
        return 1  # files that were joined repeat their header
    against = recurring = alike = judged = 0
    for cell, below in zip(cells, _columns(body, left + lacks_corner(first, body)), strict=False):
        judged += bool(cell or any(below))
        # A heading that is merged over two rows recurs once, and above numbers that shows.
        if cell in below[1:] or (cell in below and _kind(below) != "number"):
            recurring += any(below)
        elif (kind := _kind(below)) != "text" and fold(cell) not in MISSING:
            fits = _is(kind, cell)
            against, alike = against + (not fits), alike + fits
    if against and _RECURRING * against >= recurring:
        return 1
    return -(recurring + alike >= _HALF * judged > 0 and not says_name(cells[0]))


def is_title(row: Row, following: Row) -> bool:
    """Whether a row is a phrase that stands alone above an empty row."""
    return row.reach == 1 and " " in row.cells[0] and following.line > row.line + 1


def _is_detail(row: Row) -> bool:
    """Whether a row may be a label and its value, as in `Exported,2024-01-31`."""
    label, *rest = row.cells[: row.reach]
    return not rest or (len(rest) == 1 and (label.endswith(":") or _is("date", rest[0])))


def _fills(cells: list[str]) -> bool:
    """Whether the cells are distinct names without gaps between them."""
    names = "\0".join(cells).strip("\0").split("\0")
    return all(names) and len(set(names)) == len(names) and len(names) >= len(cells) - 2


def _left_edge(rows: TopRows) -> int:
    return min(next(k for k, cell in enumerate(row.cells) if cell) for row in rows[:_SAMPLE])


def _columns(rows: TopRows, left: int = 0) -> list[tuple[str, ...]]:
    return list(zip_longest(*(row.cells[left : left + _SAMPLE] for row in rows), fillvalue=""))


def _counts_up(cells: list[str]) -> bool:
    """Whether the columns are numbered, or headed by years."""
    numbers = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 9]
    steps, corner = {b - a for a, b in pairwise(numbers)}, not cells[0].isdecimal()
    years = corner and all(1800 <= n <= 2200 for n in numbers) and min(steps, default=0) > 0
    return len(numbers) + corner == len(cells) and (years or (steps == {1} and len(numbers) > 2))


def _kind(cells: tuple[str, ...]) -> str:
    """What most cells are. An empty column is one of marks."""
    values = {cell for cell in cells[:_SAMPLE] if fold(cell) not in MISSING}
    counts = ((k, sum(_is(k, value) for value in values)) for k in ("mark", "number", "date"))
    return next((kind for kind, count in counts if count >= _TYPICAL * len(values)), "text")


def _is(kind: str, cell: str) -> bool:
    if kind == "number":
        return cell.isdigit() or parse_number(cell) is not None
    return fold(cell) in MARKS if kind == "mark" else parse_date(cell) is not None

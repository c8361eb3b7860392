"""Cells that a spreadsheet shows as the text that they are."""

import re

# A spreadsheet evaluates what starts with one of these signs, and shows it once an apostrophe
# comes first. Text that has such apostrophes already gets one more, so that this can be undone.
_FORMULA = re.compile(r"(?!-\d+(\.\d+)?\Z)[\s']*[=+\-@]")
_NEEDS_QUOTES = re.compile(r'[,;|"\t\r\n]')


def csv_cell(text: str) -> str:
    """One CSV cell, quoted where needed, that no spreadsheet takes for a formula."""
    if _FORMULA.match(text):
        text = "'" + text
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def unguarded(cell: str) -> str:
    """The text of a cell, without the apostrophe that `csv_cell` puts before a formula."""
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell, 1) else cell

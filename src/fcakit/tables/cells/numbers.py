"""Numbers as people write them: 1234.5, 1,234.50, 1.234,5, 1 234,5, $12, (12.00) or 12 kg."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from fcakit.core.inputs.text import PLAIN

_DRESSED = re.compile(
    r"([-+]?)(?: ?([$€£¥₽₹]) ?| ?)([-+]?)(\d[\d.,' ]*?(?:[eE][-+]?\d+)?)"
    r"( ?[%$€£¥₽₹]| ?°[CF]?|[kmc]?[gml]| [^\W\d]{1,6}[23]?(?:/\w{1,3})?)?"
)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}([.,' ])(?:\d{2,3}\1)*\d{3}")
_EITHER = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


class Number(NamedTuple):
    """A cell's value if the decimal mark is a point, and if it is a comma. Mostly they agree."""

    with_point: float
    with_comma: float
    decimal: str | None = None  # the decimal mark that this cell proves
    unit: str = ""


def parse_number(text: str) -> Number | None:
    if text.isascii() and text.isdigit():
        return Number(float(text), float(text)) if PLAIN.fullmatch(text) else None
    if text.lstrip("+-").lower() in ("inf", "infinity") and text[1:2] not in "+-":
        return Number(float(text), float(text))
    if PLAIN.fullmatch(text) and text[-4:-3] != ".":
        return Number(float(text), float(text), "." if "." in text else None)
    text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("’", "'")
    if text[:1] + text[-1:] == "()" and not text[1:-1].isdigit():  # a loss, as accountants write it
        text = "-" + text[1:-1]
    if not (match := _DRESSED.fullmatch(text)):
        return Number(float(text), float(text), ".") if PLAIN.fullmatch(text) else None
    sign = -1 if "-" in match[1] + match[3] else 1
    digits, unit = match[4], (match[2] or "") + (match[5] or "").strip()
    thousands = match[2] in ("$", "£", "¥", "₹") and "," in digits  # as in $46,000
    if _EITHER.fullmatch(digits) and not thousands:
        small, large = float(digits.replace(",", ".")), float(digits[:-4] + digits[-3:])
        point, comma = (small, large) if "." in digits else (large, small)
        return Number(sign * point, sign * comma, None, unit)
    for mark in ".,":
        whole, marked, fraction = digits.partition(mark)
        if (groups := _THOUSANDS.fullmatch(whole)) and groups[1] != mark:
            whole, marked = whole.replace(groups[1], ""), marked or groups[1].strip("' ")
        if PLAIN.fullmatch(plain := f"{whole}.{fraction}" if fraction else whole):
            return Number(sign * float(plain), sign * float(plain), mark if marked else None, unit)
    return None


def decimal_mark(numbers: Iterable[Number | None]) -> str | None:
    """The decimal mark that these numbers prove, unless they prove none or both."""
    marks = {number.decimal for number in numbers if number} - {None}
    return marks.pop() if len(marks) == 1 else None

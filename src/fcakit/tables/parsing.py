"""A column's texts as quantities. One cell, such as 13/01/2024, settles how others are read."""

from collections import Counter
from collections.abc import Callable, Sequence

from fcakit.core.inputs.text import fold
from fcakit.tables.cells.dates import parse_date, parse_serial
from fcakit.tables.cells.durations import parse_duration
from fcakit.tables.cells.numbers import Number, decimal_mark, parse_number
from fcakit.tables.cells.text import MISSING

DURATIONS = "durations"  # in place of an order of day and month, for lengths of time
TRIAL = 40  # texts that show whether a column is worth parsing

Parsed = tuple[list[float | None], str | None, int | None]
"""The values; the decimal mark, or the order of day and month; and a text that is ambiguous."""


def mostly(parse: Callable[[str], object], texts: Sequence[str]) -> bool:
    trial = [text for text in texts[:TRIAL] if fold(text) not in MISSING]
    return 2 * sum(parse(text) is not None for text in trial) >= max(1, len(trial))


def parse_numbers(texts: list[str], usual: str | None) -> Parsed:
    numbers = list(map(parse_number, texts))
    if None in numbers and any(
        n and (n.with_point % 1 > 0 or n.with_comma % 1 > 0) for n in numbers
    ):
        # Beside fractions, 007 is no code.
        plain = (Number(float(t), float(t)) if t.isdecimal() else None for t in texts)
        numbers = [number or other for number, other in zip(numbers, plain, strict=True)]
    units = Counter(number.unit for number in numbers if number and number.unit)
    if len(units) > 1:  # 2 kg and 500 g cannot be compared as they stand
        numbers = [None if number and number.unit else number for number in numbers]
    mark = decimal_mark(numbers) or usual
    either = [k for k, n in enumerate(numbers) if n and n.with_point != n.with_comma]
    # If all look like 1.234, both readings give one order, and the labels look like the cells.
    harmless = len(either) == sum(map(bool, numbers)) and not any("," in texts[k] for k in either)
    doubtful = either[0] if either and not mark and not harmless else None
    values = [n and (n.with_comma if mark == "," else n.with_point) for n in numbers]
    return values, mark, doubtful


def parse_durations(texts: list[str], usual: str | None) -> Parsed | None:
    """8:30:00 alone is a time of day, but beside 26:30:00 or 2 days it is a duration."""
    durations = (text for text in texts if parse_duration(text) is not None)
    if usual != DURATIONS and (
        not mostly(parse_duration, texts) or all(map(parse_date, durations))
    ):
        return None
    return list(map(parse_duration, texts)), DURATIONS, None


def parse_dates(texts: list[str], usual: str | None) -> Parsed:
    dates = [parse_date(text) or parse_serial(text) for text in texts]
    proofs = [date.month_first is None for date in dates if date and None in date]
    order = ("day-first" if 2 * sum(proofs) >= len(proofs) else "month-first") if proofs else usual
    either = (k for k, date in enumerate(dates) if date and date.day_first != date.month_first)
    values = [date and date[order == "month-first"] for date in dates]
    return values, order, None if order else next(either, None)

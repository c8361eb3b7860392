"""Dates as people write them. A date is held as seconds since 1970."""

import re
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
_DATE = re.compile(
    r"(\d{1,4}|[a-z]{3,9})([-/. ])\s?(\d{1,2}|[a-z]{3,9})[-/., ]\s?(\d{4}|\d{1,2})"
    r"(?:,?[ t](\d{1,2}):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([ap]m)?)?",
    re.ASCII,
)


class Date(NamedTuple):
    """A cell's value if the day comes before the month, and if after. None if it cannot."""

    day_first: float | None
    month_first: float | None


def parse_date(text: str) -> Date | None:
    if text[4:5] == "-":
        try:
            moment = datetime.fromisoformat(text + "-01" if len(text) == 7 else text)
            seconds = (moment.replace(tzinfo=moment.tzinfo or UTC) - _EPOCH).total_seconds()
            return Date(seconds, seconds)
        except ValueError:
            pass
    if not (match := _DATE.fullmatch(text.lower())):
        return None
    first, mark, second, last, hour, minute, rest, half = match.groups()
    hours = int(hour or 0) % 12 + 12 * (half == "pm") if half else int(hour or 0)
    time = 3600 * hours + 60 * int(minute or 0) + float(rest or 0)
    if len(first) == 4 and first.isdigit():
        readings = [(first, second, last)] * 2
    elif first.isalpha():
        readings = [(last, first, second)] * 2
    elif second.isalpha() or (mark == "." and len(first + second + last) >= 6):
        readings = [(last, second, first)] * 2
    elif mark in "/-":
        readings = [(last, second, first), (last, first, second)]
    else:
        return None
    date = Date(*(_seconds(*reading, time) for reading in readings))
    return None if date == (None, None) else date


def _seconds(year: str, month: str, day: str, time: float) -> float | None:
    named = (k for k, name in enumerate(_MONTHS, 1) if name.startswith(month))
    century = 0 if len(year) == 4 else 1900 if year >= "69" else 2000
    try:
        moment = datetime(century + int(year), next(named, 0) or int(month), int(day), tzinfo=UTC)
    except ValueError:
        return None
    return (moment - _EPOCH).total_seconds() + time if len(year) > 1 else None


def date_text(seconds: float) -> str:
    moment = (_EPOCH + timedelta(seconds=seconds)).replace(tzinfo=None)
    return str(moment).removesuffix(":00").removesuffix(" 00:00")

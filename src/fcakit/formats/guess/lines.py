"""What lines of text mean, where they are no rows of cells."""

import re
from itertools import dropwhile, pairwise

from fcakit.core.errors import InputError
from fcakit.formats.guess.guess import Guess

_MOST = 1 / 2
_NO_CHANCE = 20  # lines, beyond which one length for all of them is no accident
_STEPS = 7  # from one number up to the next, which do not all ascend by chance
_TITLE = re.compile(rb"[^,;:\t|]*[,;\t]*")
_LIST = re.compile(rb"([^,;:\t|\"]*[^,;:\t|\"\d]|[^,;:\t|\"]+(?=:\s)):(?!//)([^:]*)")


def attribute_lists(lines: list[bytes]) -> Guess[str] | None:
    """Lines like ``duck: swims, flies``. In ``GO:0016,cell`` the colon is part of a name."""
    if b":" not in b"".join(lines):
        return None
    lines = list(dropwhile(_TITLE.fullmatch, lines))
    found = [match for match in map(_LIST.fullmatch, lines) if match and not match[2][:1].isdigit()]
    if len(found) == len(lines) and len({match[1] for match in found}) > max(1, _MOST * len(lines)):
        return Guess("oal", "each line has a name, a colon and a list", "--from baskets")
    return None


def item_numbers(lines: list[list[bytes]], expected: bool) -> str | None:
    """Whole numbers are transactions, unless they repeat in a line or all lines are alike."""
    words, lengths = [word for line in lines for word in line], set(map(len, lines))
    numbers = sum(map(bytes.isdigit, words))
    if numbers < len(words) or not words:  # in a .dat file, a stray word is a fault to report
        stray = not words or (numbers > _MOST * len(words) and any(map(bytes.isdigit, lines[0])))
        return "dat" if expected and stray else None
    repeating = sum(len(set(line)) < len(line) for line in lines)
    if lengths == {2} and (repeating or (len(lines) > _NO_CHANCE and not expected)):
        return "pairs"
    if repeating > _MOST * len(lines):
        if len(lengths) == 1:
            return None  # a matrix
        raise InputError("most lines repeat a number; if all are items, give --from dat")
    if not expected and (other := _other_layout(lines, lengths)):
        raise InputError(f"the numbers fit two layouts; give --from dat or --from {other}")
    return "dat"


def _other_layout(lines: list[list[bytes]], lengths: set[int]) -> str | None:
    """Programs list items in ascending order. What breaks it may be a column, and no item."""
    unordered = len(lines) - sum(map(_ascends, lines))
    if len(lengths) == 1 < len(lines):
        return "pairs" if lengths == {2} else "table" if unordered else None
    steps = sum(max(0, len(line) - 2) for line in lines)
    led = unordered > _MOST * len(lines) and all(_ascends(line[1:]) for line in lines)
    return "named-baskets, if the first in a line is no item" if led and steps > _STEPS else None


def _ascends(numbers: list[bytes]) -> bool:
    return all((len(a), a) < (len(b), b) for a, b in pairwise(numbers))

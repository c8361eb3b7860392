"""Names as a picture shows them: printable, measured, wrapped and shortened."""

import re
import textwrap
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import groupby, pairwise
from os.path import commonprefix

import numpy as np

FONT_SIZE = 12.0
LINE = 14.0

_LONGEST_LINE = 26  # characters
_COMPOUND, _LONGEST_COMPOUND = re.compile(r"\w+-\w+-"), 20  # such as gill-color-near-ring=white
_GAP = re.compile(r" |(?<=[^\W\d]{2}-)")
_JOINT = re.compile(r"(?<=[/=_:.])(?=[^\W\d]|\()")
_LONGEST_NAME = 3 * _LONGEST_LINE
_KEPT = 24  # characters, at each place where a longer name is not cut
_MOST_LINES = 4

# The widths of Arial and its twins, in eighteenths of the font size. Other signs have 10.
_WIDTHS = {
    sign: width
    for width, signs in {
        4: "'ijl",
        5: " !,./:;I[\\]ft|",
        6: '"()-`r{}',
        8: "*^гзкт",
        9: "Jcksvxyzсухчьэ",
        11: "+<=>FTZ~ЗТУдлъ×ß",
        12: "&ABEKPSVXYАБВДЕЛРХЧЬжм",
        14: "CDHNRUwИНПСЦЭЯыGOQОФЪшю",
        15: "MmМфщ",
        18: "%ШЫæWЖЩœ@Ю…—ÆŒ№",
    }.items()
    for sign in signs
}
# XML has no way to write these, or they would turn the direction of the text around them.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


class Formula(str):
    """A line that is one name, and that LaTeX sets as mathematics."""


def printable(name: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", " ".join(name.split())) or '""'


def width_of(line: str) -> float:
    return sum(map(_width, line)) * FONT_SIZE / 18


def size_of(lines: Sequence[str]) -> tuple[float, float]:
    """The width and height of a label."""
    return max(map(width_of, lines)) + 6, len(lines) * LINE + 2


@lru_cache(4096)
def _width(sign: str) -> int:
    base = unicodedata.normalize("NFD", sign)[0]
    if unicodedata.combining(base):
        return 0
    if unicodedata.east_asian_width(sign) in "WF":
        return 22 if unicodedata.category(sign) == "So" else 18
    return _WIDTHS.get(base, 10 if base < "\u0500" and not base.isupper() else 13)


def short_names(names: Iterable[str]) -> dict[str, str]:
    """Each name as it is shown. A long one keeps its ends, and where it parts from each other."""
    shown = {name: printable(name) for name in names}
    long = sorted({text for text in shown.values() if len(text) > _LONGEST_NAME})
    shared = np.array([len(commonprefix(pair)) for pair in pairwise(long)], np.int64)  # noqa: RUF071
    cut = {}
    for k, text in enumerate(long):
        # In sorted order, two texts have in common the least of what the neighbours between have.
        parts = np.union1d(*map(np.minimum.accumulate, (shared[k:], shared[:k][::-1])))
        cut[text] = _cut(text, [part for part in parts.tolist() if part >= _KEPT])
    return {name: cut.get(text, text) for name, text in shown.items()}


def _cut(text: str, places: list[int]) -> str:
    """The ends of a text and what follows these places, in whole words unless those are long."""
    kept = np.zeros(len(text), np.bool_)
    for place in 0, *places, len(text) - _KEPT:
        start = text.rfind(" ", max(0, place - 12), place) + 1 or place
        stop = text.find(" ", place + _KEPT - 4, place + _KEPT + 8)
        kept[start : max(stop, 0) or place + _KEPT] = True
    runs = (list(run) for _, run in groupby(range(len(text)), kept.__getitem__))
    return "".join(text[r[0] : r[-1] + 1] if kept[r[0]] or len(r) < 4 else "…" for r in runs)


def label_lines(shown: list[str], count: int, math: bool = False) -> tuple[list[str], int]:
    """A label for ``count`` names, of which these are the first, and how many of them it shows."""
    width = min(_LONGEST_LINE, max(12, *(len(n) + 1 for n in shown), len(", ".join(shown)) // 3))
    for kept in range(len(shown), 0, -1):
        lines: list[str] = [*map(Formula, shown[:kept])] if math else _fill(shown[:kept], width)
        lines += [f"+{count - kept:,} more"] * (kept < count)
        if len(lines) <= _MOST_LINES + (kept == count):
            break
    return lines, kept


def _fill(names: list[str], width: int) -> list[str]:
    lines: list[str] = []
    for name in [f"{name}," for name in names[:-1]] + names[-1:]:
        if lines and len(lines[-1]) + len(name) < width:
            lines[-1] += f" {name}"
        elif len(name) <= (_LONGEST_COMPOUND if _COMPOUND.match(name) else _LONGEST_LINE + 1):
            lines.append(name)
        else:
            even = len(name) // max(2, -(-len(name) // _LONGEST_LINE)) + 6
            lines += _Wrapper(min(_LONGEST_LINE, max(even, *map(len, _GAP.split(name))))).wrap(name)
    return lines


class _Wrapper(textwrap.TextWrapper):
    """Breaks a word that is longer than a line after its signs, before it breaks letters apart."""

    def _split(self, text: str) -> list[str]:
        words = super()._split(text)
        return [p for w in words for p in (_JOINT.split(w) if len(w) > self.width else [w])]

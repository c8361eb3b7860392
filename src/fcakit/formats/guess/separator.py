"""How lines of text divide into cells."""

import re
from collections import Counter
from itertools import pairwise, takewhile

from fcakit.formats.guess.guess import Guess
from fcakit.tables.cells.booleans import MARKS

_QUOTED = re.compile(r'(?<![^,;|\t\n ])"[^"]*(?:""[^"]*)*"')
_DECIMAL = re.compile(r"(?m)(?<=[;\t])[-+]?[\d.]+,\d+(?=[;\t]|$)")  # as in a;-3,50;b
_COMMENT = re.compile(r"\s*$|(#+|%+|//)([ =*-]|$)|#[^#,;\t|]*( [^#,;\t|]+){2}$")
_RARE = 1 / 5  # a separator's score, under which the words are the cells
_LINES = 300


def leading_comments(sample: str) -> Guess[int] | None:
    """The number of comment lines. If the last is cut like the data, it is their header."""
    lines = sample.split("\n")
    count = len(list(takewhile(_COMMENT.match, lines[:-1])))
    last, first = (_QUOTED.sub("q", lines[k]) for k in (count - 1, count))
    prose = ", " in last and ", " not in first
    count -= not prose and any(last.count(m) == first.count(m) > 0 for m in ",;\t")
    found = count > 0 and first and any(map(str.strip, lines[:count]))
    return Guess(count, f"comments stand above line {count + 1}", "--rows") if found else None


def separator_of(sample: str, suffix: str) -> str:
    """The character that cuts most lines into the same number of cells."""
    sample = _DECIMAL.sub("0", _QUOTED.sub("q", sample))
    lines = [line for line in sample.split("\n")[:_LINES] if line.strip()]
    lines = [line for line in lines if not line.startswith("#")] or lines
    # In a tie, commas separate unless they look like prose or decimals.
    prose = any(re.search(r", |\d,\d", line) for line in lines[:20])
    scores: dict[str, tuple[float, bool]] = {}
    for mark in "\t;|,":
        if any(counts := [line.count(mark) for line in lines]):
            usual, times = Counter(filter(None, counts)).most_common(1)[0]
            times += counts[0] == usual - 1 > 0  # a header without its corner
            # Baskets have no usual length, so a line that is cut at all counts for something.
            score = (times + 2 * sum(map(bool, counts))) / (3 * len(lines))
            scores[mark] = score, mark == "," and usual > 1 and not prose
    best = max(scores, key=scores.__getitem__, default=",")
    words = {len(line.split()) for line in lines[1:]}
    if suffix in (".csv", ".tsv", ".basket", ".baskets"):
        spaced = not scores and len(words) == 1 and min(words) > 3 and len(lines[0].split()) > 2
    else:
        spaced = max(words, default=0) > 1 and (not scores or scores[best][0] < _RARE)
    return " " if spaced else best


def aligned_crosses(text: str) -> list[list[str]] | None:
    """The cells in each line of a typed cross table, whose empty cells are only spaces."""
    lines = text.split("\n")
    header, *body = filter(str.strip, lines)
    # A header that parts its names by several spaces may have one inside a name.
    wide = len(re.findall(r"\S  ", header.strip())) > (header[0] != " ")
    headings = list(re.finditer(r"\S+( \S+)*" if wide else r"\S+", header))
    indent = min((len(line) - len(line.lstrip()) for line in body), default=0)
    corner = headings.pop(0)[0] if headings[0].start() <= indent else ""
    edges = [(left.end() + right.start()) // 2 for left, right in pairwise(headings)]
    if not headings:
        return None

    def cells(line: str) -> list[str]:
        if line == header:
            return [corner, *(heading[0] for heading in headings)]
        end = f"{line:{headings[0].start()}} ".index(" ", headings[0].start() - 1)  # of the name
        return [line[a:b].strip() for a, b in pairwise([0, end, *edges, None])]

    marks = {mark.lower() for line in body[:_LINES] for mark in cells(line)[1:]}
    return list(map(cells, lines)) if {""} < marks <= MARKS else None

"""Rules for what surveys export: ticked boxes, graded answers and series of like questions."""

import re
from collections.abc import Collection, Sequence
from itertools import groupby

from fcakit.core.inputs.text import fold
from fcakit.tables.cells.booleans import MARKS
from fcakit.tables.cells.text import MISSING
from fcakit.tables.column import Column
from fcakit.tables.guess.columns import MAX_CODE, headed_codes

_MAX_ANSWERS = 16
_SERIES = 3  # so many like columns side by side belong together
_DEGREES = {
    **{"not at all": -4, "not very": -1, "not so": -1, "not too": -1, "not": -2, "slightly": 0.5},
    **{"somewhat": 1, "moderately": 1.2, "fairly": 1.4, "mostly": 1.6, "quite": 1.8, "": 2},
    **{"very": 3, "strongly": 3, "highly": 3, "extremely": 4, "completely": 4, "totally": 4},
}
_GRADED = re.compile(f"((?P<degree>{'|'.join(_DEGREES)}) )?(?P<no>dis|un)?(?P<stem>[a-z]+)")
_DEGREE_LAST = re.compile(r"^(\w+) (strongly|somewhat|slightly|completely)$")
_STEMS = {"agree", "satisfied", "likely"}  # these are graded answers even where only two occur
_NEUTRAL = re.compile(r"neutral|undecided|neither( .* n?or .*)?")
_NO_ANSWER = re.compile(r".*\b(know|(un)?sure|opinion|applicable|apply|prefer|say|n/a)\b.*")
_LADDERS = (
    "never,almost never,very rarely,rarely,seldom,occasionally,sometimes,often,frequently,"
    "usually,very often,most of the time,almost always,always",
    "terrible,very poor,very bad,poor,bad,below average,fair,average,neutral,above average,good,"
    "very good,excellent",
)


def ticked_box(column: Column) -> bool:
    if column.typed or column.variety != 1 or not column.name:
        return False
    option = fold(max(column.coded.texts))
    before, found, after = fold(column.name).rpartition(option)
    apart = found and after in ("", "]", ")") and re.search(r"(^|[-:?._/(\[] ?)$", before)
    return bool(apart) and (
        option == "none" or option not in MARKS or column.filled_count < column.size
    )


def answer_ranks(column: Column) -> tuple[list[str], list[str]]:
    """Likert words from lowest to highest, and answers like "Don't know". Or two empty lists."""
    if column.typed or column.variety > _MAX_ANSWERS or column.whole:
        return [], []
    texts = {fold(t): t for t in (column.coded.texts[k] for k in reversed(column.categories()))}
    texts = {word: text for word, text in texts.items() if word not in MISSING or word == "none"}
    others = sorted(texts.pop(word) for word in list(texts) if _NO_ANSWER.fullmatch(word))
    ranks = _ranks(list(texts))
    if len(set(ranks)) < max(2, len(texts)):
        return [], []
    return [text for _, text in sorted(zip(ranks, texts.values(), strict=True))], others


def _ranks(words: list[str]) -> Sequence[float]:
    for ladder in (ladder.split(",") for ladder in _LADDERS):
        if len(words) > 2 and set(words) <= set(ladder):
            return list(map(ladder.index, words))
    if all(re.match(r"\d($|\W+[a-z])", word) for word in words):  # as in "5 - Very likely"
        labelled = any(re.search(r"\b(very|strongly|not at all|never)\b", w) for w in words)
        return [int(word[0]) for word in words] if labelled else []
    sided = [word for word in words if not _NEUTRAL.fullmatch(word)]
    parts = {w: m for w in sided if (m := _GRADED.fullmatch(_DEGREE_LAST.sub(r"\2 \1", w)))}
    stems = {m["stem"] for m in parts.values()}
    nuanced = len(sided) < len(words) or any(m["degree"] for m in parts.values())
    if len(parts) < len(sided) or len(stems) != 1 or not nuanced:
        return []
    ranks = {w: _DEGREES[m["degree"] or ""] * (-1 if m["no"] else 1) for w, m in parts.items()}
    return [ranks.get(word, 0) for word in words] if len(words) > 2 or stems <= _STEMS else []


def graded_answers(column: Column) -> bool:
    five_points = column.holds_whole(1, 5, values=3) and column.distinct[-1] == 5
    return five_points or bool(answer_ranks(column)[0])


def like_columns(columns: Sequence[Column], ordered: Collection[Column]) -> list[Column]:
    """The columns of whole numbers that resemble one of those with thresholds."""
    columns = [column for column in columns if ordered and not headed_codes(column)]
    counts = all(c.whole and c.distinct[:1].tolist() == [0] for c in columns)
    if counts and 2 * sum(len(c.distinct) > 2 for c in columns) > len(columns) >= _SERIES:
        return columns  # a table of counts, in which 0 and 1 are counts too
    groups = groupby(columns, lambda column: column.holds_whole(0, MAX_CODE, values=3))
    runs = [list(run) for small, run in groups if small]
    alike = [c for run in runs if len(run) >= _SERIES and set(run) & set(ordered) for c in run]
    if any(column.whole and graded_answers(column) for column in ordered):
        alike += [c for c in columns if c.holds_whole(1, 5, values=2) and c.distinct[-1] >= 4]
    return alike

"""An implication as a line of text: ``feathers → eggs, backbone (20 objects)``."""

import re
from collections.abc import Iterable
from functools import cached_property

from fcakit.core.errors import InputError
from fcakit.core.inputs.text import fold, tidy
from fcakit.core.labels import Labels
from fcakit.core.support.display import plural, visible

ARROW, NOTHING, EVERYTHING = "→", "∅", "⊥"

_ARROW = r"[-=–—]+>|[→⇒⟶⟹➔]"
_REMARK = r"\((?:no|\d[\d,]*(?: of [\d,]+)?) objects?(?: has these|, confidence [^()]*)?\)\s*$"
_NEEDS_QUOTES = re.compile(
    rf'{_ARROW}|{_REMARK}|[,"“]|^[\s#{{]|[\s;}}]$|^[{NOTHING}{EVERYTHING}]?$'
)
_TOKEN = re.compile(
    rf'\s*(?:(?P<arrow>{_ARROW})|,|"(?P<quoted>(?:[^"]|"")*)"|“(?P<curly>[^”]*)”'
    rf"|(?P<plain>(?:(?!{_ARROW})[^,])+))"
)
_BRACES = re.compile(rf"^\{{(.*)\}}\s*({_ARROW})\s*\{{(.*)\}}$")


def spelled(name: str) -> str:
    """An attribute, in quotes if it could be misread."""
    name = visible(name)
    return '"' + name.replace('"', '""') + '"' if _NEEDS_QUOTES.search(name) else name


def listed(names: Iterable[str]) -> str:
    return ", ".join(map(spelled, names)) or NOTHING


def objects(support: int) -> str:
    return plural(support, "object") if support else "no object has these"


def _sides(text: str) -> list[list[str] | None]:
    """The lists of names between the arrows of a line. None stands for all attributes."""
    text = re.sub(_REMARK, "", text).strip().removesuffix(";")
    found: list[list[str] | None] = [[]]
    for token in _TOKEN.finditer(_BRACES.sub(r"\1\2\3", text)):
        plain = (token["plain"] or "").strip()
        quoted = token["curly"] if token["quoted"] is None else token["quoted"]
        if token["arrow"]:
            found.append([])
        elif plain == EVERYTHING:
            found[-1] = None
        elif found[-1] is not None and (quoted is not None or plain not in ("", NOTHING)):
            found[-1].append(plain if quoted is None else quoted.replace('""', '"'))
    return found


def names_of(text: str) -> list[str]:
    """The names in a list with commas."""
    names, *rest = _sides(text)
    if names is None or rest:
        raise InputError(f"expected names with commas between them, not '{visible(text[:80])}'")
    return names


def parsed(text: str) -> tuple[list[str], list[str] | None]:
    """The premise and the conclusion of a line."""
    premise, *rest = _sides(text)
    if premise is None or len(rest) != 1:
        shown = visible(text.strip()[:80])
        raise InputError(f"expected an implication, such as a, b -> c, not '{shown}'")
    if rest[0] == [] and not re.search(rf"{NOTHING}|\{{\s*\}}", re.split(_ARROW, text)[-1]):
        raise InputError(f"nothing follows the arrow in '{visible(text.strip()[:80])}'")
    return premise, rest[0]


class AttributeFinder:
    """Finds attributes by what people type: letter case and spacing count only where they must.

    The attribute ``Churn`` of a yes-or-no column is found as ``Churn=Yes`` too.
    """

    def __init__(self, labels: Labels) -> None:
        self._labels, self._exact = labels, set(labels.names)

    def __call__(self, names: Iterable[str]) -> list[str]:
        found = [n if n in self._exact else self._loose.get(_key(n)) or n for n in names]
        self._labels.locate(found)
        return found

    @cached_property
    def _loose(self) -> dict[str, str | None]:
        loose: dict[str, str | None] = {}
        for name in self._labels.names:
            loose[_key(name)] = None if _key(name) in loose else name
        for origin in self._labels.origins if self._labels.scaled else ():
            if origin.comparison == "=" and not (origin.low or origin.high):
                for value in origin.values:
                    loose.setdefault(_key(f"{origin.column}={value}"), origin.name)
        return loose


def _key(name: str) -> str:
    typed = fold(visible(tidy([name])[0])).replace(">=", "≥").replace("<=", "≤")
    return re.sub(r" ?([=<>≤≥]) ?", r"\1", typed)

"""What a column's heading says about its cells."""

import re

_NAMES = {"name", "names", "title", "object", "objects", "bezeichnung", "nom", "имя", "название"}
_IDENTIFIERS = {"id", "ids", "key", "uuid", "guid", "nr", "index", "tid", "rownames", "номер"}
_CODES = {
    "zip",
    "zipcode",
    "postcode",
    "plz",
    "code",
    "type",
    "class",
    "category",
    "cluster",
    "phone",
}
_LISTS = {"items", "tags", "genres", "products", "keywords", "attributes", "ingredients"}
_QUANTITIES = {
    *("age", "price", "cost", "income", "salary", "weight", "height", "length", "width", "size"),
    *("score", "amount", "count", "total", "value", "rating", "population", "area", "duration"),
}


def _words(heading: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading)
    return re.findall(r"[^\W_]+|#", spaced.casefold()) or [""]


def says_name(heading: str) -> bool:
    return _words(heading)[-1] in _NAMES


def says_identifier(heading: str) -> bool:
    *others, last = _words(heading)
    if last == "index":  # but not a body mass index
        return not others
    return (
        last in _IDENTIFIERS or last in ("no", "number", "#") or others[:1] in (["id"], ["unnamed"])
    )


def says_code(heading: str) -> bool:
    return _words(heading)[-1] in _CODES


def says_list(heading: str) -> bool:
    return _words(heading)[-1] in _LISTS


def says_quantity(heading: str) -> bool:
    return not _QUANTITIES.isdisjoint(_words(heading))

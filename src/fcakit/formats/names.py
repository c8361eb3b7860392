"""The names of the formats. The command line lists them, so this imports nothing."""

DESCRIPTIONS = {
    "cxt": "Burmeister context",
    "cex": "Concept Explorer context",
    "cex2": "Concept Explorer context",
    "slf": "Galicia context",
    "dat": "FIMI transactions",
    "json": "JSON context",
    "fcapy": "JSON context",
    "cross": "cross table",
    "pairs": "list of object–attribute pairs",
    "baskets": "baskets of items",
    "named-baskets": "baskets of items, each after its name",
    "table": "many-valued table",
    "texts": "folder of texts",
}
READABLE = tuple(name for name in DESCRIPTIONS if name != "texts")
WRITABLE = tuple(name for name in READABLE if name != "table")

ENDINGS = {
    ".cxt": "cxt",
    ".ctx": "cxt",
    ".cex": "cex",
    ".slf": "slf",
    ".dat": "dat",
    ".json": "json",
    ".csv": "cross",
    ".tsv": "cross",
    ".basket": "baskets",
    ".baskets": "baskets",
}

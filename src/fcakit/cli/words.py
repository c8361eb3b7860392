"""The options that say which attributes texts get."""

from typing import Any

import click

_NAMES = "stem", "markers", "words", "ngrams", "beginnings", "characters", "frequent", "min_texts"
OPTIONS = [
    click.option("--stem", metavar="LANGUAGE", help="Texts: unite the forms of each word."),
    click.option("--markers", metavar="FILE", help="Texts: your words and phrases, one a line."),
    click.option("--words/--no-words", default=None, help="Texts: whether all other words count."),
    click.option("--ngrams", type=int, metavar="N", help="Texts: add phrases of up to N words."),
    click.option(
        "--beginnings", type=int, metavar="N", help="Texts: add each word's first N letters."
    ),
    click.option("--characters", type=int, metavar="N", help="Texts: add runs of N letters."),
    click.option(
        "--frequent", type=int, metavar="N", help="Texts: grade how often the N top terms occur."
    ),
    click.option(
        "--min-texts", type=int, metavar="N", help="Texts: keep terms of N texts or more."
    ),
]


def given(arguments: dict[str, Any]) -> dict[str, Any]:
    """Take these options out of a command's arguments, as parameters of `TextScaler`."""
    options = {name: value for name in _NAMES if (value := arguments.pop(name)) is not None}
    if "markers" in options:
        from fcakit.formats.corpus import read_text

        lines = map(str.strip, read_text(options["markers"]).splitlines())
        options["markers"] = [line for line in lines if line]
    return options

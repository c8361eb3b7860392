"""``fcakit classify``"""

from pathlib import Path
from typing import Any

import click

from fcakit.cli.command import command
from fcakit.cli.options import common, learning
from fcakit.cli.options.source import HINT_OPTIONS


@command("Decide new texts or rows, and say why.")
@click.argument("saved", metavar="MODEL")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--explain", "explained", is_flag=True, help="Show the hypotheses for and against.")
@common.number("--top", "Explain by N hypotheses on each side.  [default: 5]")
@learning.everything
@learning.threshold
@click.option(
    "--format",
    "style",
    type=common.choice("text", "csv", "json", "html"),
    help="HTML marks the words in each text.  [default: by the ending of -o, or else text]",
)
@common.as_json
@common.output
@learning.text
@common.stacked(HINT_OPTIONS)
def classify(
    saved: str,
    files: tuple[str, ...],
    explained: bool,
    top: int | None,
    everything: bool,
    threshold: float | None,
    style: str | None,
    as_json: bool,
    output: Path | None,
    text: str | None,
    **hints: Any,
) -> None:
    """Decide the class of each text or row in FILE, by a MODEL that train has saved.

    FILE is a text, a folder of texts, or a table; - is standard input. A percentage supposes
    that one of the classes is right; a text that is far from its class is called atypical.

    \b
    Examples:
      fcakit classify genres.model found.txt --explain
      fcakit classify genres.model unsorted -o report.html
      fcakit classify zoo.model animals.csv --threshold 90% -o decisions.csv
    """
    from fcakit.learn.examples import unlabelled
    from fcakit.learn.explain import decisions
    from fcakit.learn.model_file import load_for_deciding

    endings = {**decisions.ENDINGS, ".html": "html"}
    form: Any = "json" if as_json else style or common.format_of(output, endings)
    model = load_for_deciding(saved)
    learning.set_threshold(model, threshold)
    found = unlabelled(files, hints, text, model)
    if form == "html":
        from fcakit.learn.explain.report import report

        report(model, found.data, top=top or 5, names=found.names).save(output)
    else:
        explained = explained or everything or top is not None
        decided = decisions.classify(model, found.data, names=found.names, explain=explained)
        decided.write(output, form, top=None if everything else top or 5)

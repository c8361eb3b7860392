"""What ``train``, ``classify`` and ``evaluate`` share: their options, and how they write."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from fcakit.cli import options, words
from fcakit.cli.options import Command
from fcakit.cli.source import HINT_OPTIONS, HINTS, SCALE_OPTIONS, scales_of

if TYPE_CHECKING:
    from fcakit.cli.examples import Examples

text = click.option("--text", metavar="COLUMN", help="The column of a table that holds texts.")
threshold = click.option(
    "--threshold",
    metavar="P",
    callback=lambda _context, _parameter, given: None if given is None else _probability(given),
    help="Refuse when the leading class's probability is under P, such as 0.8 or 80%.",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Write JSON.")

_OPTIONS = [
    click.argument("file"),
    click.option("--target", metavar="COLUMN", help="The column of a table that holds classes."),
    text,
    click.option(
        "--class",
        "classes",
        multiple=True,
        metavar="NAME",
        help="Use only these classes. Repeat it for each.",
    ),
    click.option(
        "--rule",
        type=click.Choice(["weighted", "strict"], case_sensitive=False),
        help="Weigh the hypotheses (the default), or refuse unless those of one class alone match.",
    ),
    threshold,
    click.option(
        "--max-hypotheses", type=click.IntRange(min=1), metavar="N", help="Keep at most N."
    ),
    click.option(
        "--seed", type=click.IntRange(0, 2**32 - 1), default=0, metavar="N", help="Vary the search."
    ),
    *words.OPTIONS,
    *SCALE_OPTIONS,
    *HINT_OPTIONS,
]


@dataclass
class Lesson:
    """What to learn from, and how."""

    path: str
    target: str | None
    text: str | None
    classes: Sequence[str]
    hints: dict[str, Any]
    scales: Any
    texts: dict[str, Any]
    parameters: dict[str, Any]
    seed: int

    def prepare(self) -> "tuple[Any, Examples]":
        """A model that is not yet fitted, and its precedents."""
        from fcakit.cli.examples import labelled

        needed = True if self.texts else None
        found = labelled(self.path, self.hints, self.target, self.text, self.scales, texts=needed)
        if found.target is None and (self.target or self.text):
            raise click.UsageError("a folder has no columns: its subfolders are the classes")
        if self.scales and isinstance(found.data, dict):
            raise click.UsageError("--scale is for the columns of a table, and these are texts")
        found = found.of_classes(self.classes).precedents()

        from sklearn.pipeline import make_pipeline

        from fcakit.learn.classifier import HypothesisClassifier
        from fcakit.learn.scalers import TableScaler, TextScaler

        texts = isinstance(found.data, dict)
        scaler = TextScaler(**self.texts) if texts else TableScaler(self.scales)
        classifier = HypothesisClassifier(**self.parameters, random_state=self.seed)
        return make_pipeline(scaler, classifier), found


def learns(command: Command) -> Command:
    """Add FILE and the options of learning, and pass the command ``lesson``."""

    @wraps(command)
    def run(
        file: str,
        target: str | None,
        text: str | None,
        classes: tuple[str, ...],
        scale_options: tuple[str, ...],
        seed: int,
        **others: Any,
    ) -> None:
        names = "rule", "threshold", "max_hypotheses"
        parameters = {name: value for name in names if (value := others.pop(name)) is not None}
        if parameters.get("rule") == "strict" and len(parameters) > 1:
            raise click.UsageError("--threshold and --max-hypotheses need the weighted rule")
        reading = hints_in(others), scales_of(scale_options, None), words.given(others)
        command(lesson=Lesson(file, target, text, classes, *reading, parameters, seed), **others)

    return stacked(_OPTIONS)(run)


def stacked(decorators: Sequence[options.Decorator]) -> options.Decorator:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def hints_in(arguments: dict[str, Any]) -> dict[str, Any]:
    return {name: arguments.pop(name) for name in HINTS}


def is_model(path: str) -> bool:
    """Whether a file starts as a saved model does. A look at a pipe would drain it."""
    import gzip
    import zlib

    if not Path(path).is_file():
        return False
    try:
        with gzip.open(path) as file:
            return b'"fcakit model"' in file.read(100)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        return False


def set_threshold(model: Any, threshold: float | None) -> None:
    from fcakit.learn.models import classifier_of

    if threshold is not None:
        if classifier_of(model).rule == "strict":
            raise click.UsageError("--threshold needs the weighted rule, and this model is strict")
        classifier_of(model).threshold = threshold


def spare(output: Path | None, inputs: Iterable[str | None]) -> None:
    """Refuse to write over an input, or over a text in an input folder."""
    from fcakit.formats.corpus import is_text

    if output is None or not output.is_file():
        return
    for path in map(Path, filter(None, inputs)):
        within = path.resolve() in output.resolve().parents and is_text(output)
        if within or (path.is_file() and path.samefile(output)):
            raise click.BadParameter(f"{output} is an input, and would be lost", param_hint="-o")


def plain(text: str) -> bytes:
    """Lines in which a user's names send nothing to the terminal."""
    from fcakit.formats.listing import visible

    return "".join(f"{visible(line)}\n" for line in text.split("\n")).encode(errors="replace")


def _probability(given: str) -> float:
    text = given.strip().replace(",", ".")
    try:
        if 0 <= (share := float(text.removesuffix("%")) / (100 if "%" in text else 1)) <= 1:
            return share
    except ValueError:
        pass
    raise click.BadParameter(f"{given!r} is neither a probability, like 0.8, nor like 80%")

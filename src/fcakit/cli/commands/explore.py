"""``fcakit explore``"""

import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from fcakit.cli.command import OUTPUT, command, spare
from fcakit.cli.options import common
from fcakit.cli.options.source import takes_file
from fcakit.core.support.display import plural, visible_lines
from fcakit.core.support.files import writing

if TYPE_CHECKING:
    from fcakit.formats.output.styles import Style
    from fcakit.rules.exploration.stepwise import Exploration


@command("Find a domain's implications by answering questions.")
@click.option(
    "--attributes",
    metavar="A,B",
    help="Start without examples. FILE is then the new file to save the answers in.",
)
@click.option("--background", metavar="RULES", help="A file of implications not to ask about.")
@click.option(
    "--save",
    type=OUTPUT,
    metavar="FILE",
    help="Keep the answers in this file.  [default: FILE's name with .exploration.json, here]",
)
@common.context_output("--examples", "Write the complete examples to this file, as a context.")
@common.style
@common.output
@common.force
@takes_file
def explore(
    reading: dict[str, Any],
    attributes: str | None,
    background: str | None,
    save: Path | None,
    examples: Path | None,
    style: "Style | None",
    output: Path | None,
    force: bool,
) -> None:
    """Find all implications of a domain by answering questions, and then list them.

    FILE is a context of first examples, or a saved exploration. Every answer is saved, and the
    same command continues from there.

    \b
    Examples:
      fcakit explore animals.csv --background known.txt
      fcakit explore numbers.json --attributes "even, odd, prime, square"
    """
    from fcakit.formats.writing import write
    from fcakit.rules.exploration.dialogue import converse, summary

    style, file = common.style_of(style, output), reading["path"]
    if "-" in (file, background):
        raise click.UsageError("standard input is needed for the answers, so name a file instead")
    exploration, save = _opened(reading, attributes, background, save, force)
    for other in output, examples:
        spare(other, [save])
    with writing(output) as out:
        _ = exploration.question  # a hopeless exploration is refused before it leaves a file
        exploration.save(save)
        if exploration.answers:
            _say(f"Continuing {save} after {plural(exploration.answers, 'answer')}.")
        else:
            _say(f"Every answer is saved in {save}.")
        finished = converse(exploration, _ask, _say, save)
        if examples:
            write(exploration.examples, examples)
        _say(summary(exploration, finished))
        if not finished:
            _say(f"To continue: fcakit explore {shlex.quote(str(save))}")
        exploration.accepted.write(out, style, force=force)


def _opened(
    reading: dict[str, Any],
    attributes: str | None,
    background: str | None,
    save: Path | None,
    force: bool,
) -> tuple["Exploration", Path]:
    """A new or a saved exploration, and where its answers go."""
    from fcakit.formats.api import read
    from fcakit.rules.exploration.saved import EXPLORATION
    from fcakit.rules.exploration.stepwise import Exploration
    from fcakit.rules.text.notation import names_of
    from fcakit.rules.text.reading import read_implications

    file = Path(reading["path"])
    start: Any
    if attributes is None and not EXPLORATION.recognises(file):
        start = read(**reading)
        names, save = start.attributes, save or Path(f"{file.stem}.exploration.json")
    elif save:
        raise click.UsageError(f"the answers are kept in {file}, so leave out --save")
    else:
        start = Exploration.load(file).attributes if attributes is None else names_of(attributes)
        names, save = start, file
    known = read_implications(background, names) if background else ()
    return Exploration(start, known, force=force).resumed(save), save


def _ask(prompt: str) -> str:
    _say(prompt, "")
    if not (line := sys.stdin.readline()):
        raise EOFError
    if not sys.stdin.isatty():
        _say("")
    return line


def _say(text: str, end: str = "\n") -> None:
    click.echo(visible_lines(text) + end, nl=False, err=True)

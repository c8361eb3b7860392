"""``fcakit train``"""

import json
import sys
from pathlib import Path

import click

from fcakit.cli.command import OUTPUT, command
from fcakit.cli.options import common, learning
from fcakit.core.support.display import plural, visible


@command("Learn hypotheses from a table or from texts.")
@learning.learns
@click.option(
    "-o",
    "--output",
    type=OUTPUT,
    metavar="MODEL",
    help="Save the model in this file, for classify.",
)
@click.option(
    "--keep-precedents",
    is_flag=True,
    help="Save every name, class and row too, so that explanations can cite them.",
)
@click.option(
    "--review",
    "page",
    type=OUTPUT,
    metavar="PAGE.html",
    help="With --rule strict: write its contexts, lattices and hypotheses, for an expert to check.",
)
@common.number("--top", "Show only the N heaviest hypotheses of each class.", least=0)
@learning.everything
@common.as_json
def train(
    lesson: learning.Lesson,
    output: Path | None,
    keep_precedents: bool,
    page: Path | None,
    top: int | None,
    everything: bool,
    as_json: bool,
) -> None:
    """Learn hypotheses from FILE: a table, or a folder with a subfolder of texts for each class.

    \b
    Examples:
      fcakit train genres --stem english -o genres.model
      fcakit train zoo.csv --target type -o zoo.model
      fcakit train reviews.xlsx --target stars --text review -o reviews.model
      fcakit train animals.csv --target hunts --rule strict --review stages.html
    """
    from fcakit.learn.explain.scorecard import Markers, Scorecard, class_markers, scorecard
    from fcakit.learn.model_file import MODEL, describe_model, save_model

    if page and lesson.parameters.get("rule") != "strict":
        raise click.UsageError("--review shows the stages of --rule strict")
    if page and page.suffix.lower() not in (".html", ".htm"):
        raise click.BadParameter("the page's name ends in .html", param_hint="--review")
    if output:
        MODEL.require_replaceable(output)  # before the long work
    model, examples = lesson.prepare()
    classifier = model[-1].set_params(keep_precedents=keep_precedents)
    examples.teach(model)
    if output:
        save_model(model, output)
    elif not page:
        click.echo("The model is not saved; -o saves it.", err=True)
    if page:
        from fcakit.learn.explain.review import review

        review(model).save(page)
    facts, top = describe_model(model), sys.maxsize if everything else top
    if as_json:
        found = classifier.hypotheses_
        each = ([h for h in found if h.label == label] for label in facts["classes"])
        heaviest = [h.to_dict() for own in each for h in own[: 3 if top is None else top]]
        click.echo(json.dumps({**facts, "heaviest": heaviest}))
        return
    sizes = f"{plural(facts['objects'], 'precedent')}, {plural(facts['attributes'], 'attribute')}"
    if classifier.rule == "strict":
        click.echo(f"{sizes}, the strict rule")
        for label, count in facts["classes"].items():
            click.echo(visible(f"{label} ({count:,})"))
        return
    if isinstance(examples.data, dict):
        card: Scorecard | Markers = class_markers(model)
        lines, size = len(card), plural(len(card), "marker")
    else:
        card = scorecard(model)
        lines = len(card) - len(facts["classes"])
        size = plural(facts["hypotheses"], "hypothesis", "hypotheses")
        size += f" in {lines:,} lines" * (lines > facts["hypotheses"])
    size += ": none did better than the base rates on precedents that were held out" * (not lines)
    click.echo(f"{sizes}, {size}\n\n{card.to_text(top)}")

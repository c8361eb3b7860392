"""``fcakit evaluate``"""

import json
from typing import Any

import click

from fcakit.cli.command import command
from fcakit.cli.options import common, learning
from fcakit.core.support.files import writing

_MISTAKES = 20


@command("Measure the classifier beside the usual methods.")
@learning.learns
@common.number("--folds", "Cross-validate in N folds.  [default: 5]", least=2)
@click.option("--test", metavar="FILE", help="Learn from all of FILE, and decide this instead.")
@common.number(
    "--mistakes", "Name up to N objects that went wrong.  [default: 20 texts, no rows]", least=0
)
@click.option("--no-baselines", is_flag=True, help="Fit no other method, which is quicker.")
@common.as_json
@common.jobs
@common.progress
def evaluate(
    lesson: learning.Lesson,
    folds: int | None,
    test: str | None,
    mistakes: int | None,
    no_baselines: bool,
    as_json: bool,
    jobs: int | None,
    progress: bool | None,
) -> None:
    """Measure how well objects are decided that were not learned from.

    FILE is what train takes. With --test, it can also be a saved model. On the same folds, tables
    get logistic regression and gradient boosting, and texts get cosine Delta and a linear SVM.

    \b
    Examples:
      fcakit evaluate genres
      fcakit evaluate zoo.csv --target type --rule strict
      fcakit evaluate genres.model --test more-genres
    """
    if test and folds:
        raise click.UsageError("give --folds or --test, not both")
    precedents = None
    if learning.is_model(lesson.path):
        if not test:
            raise click.UsageError("a saved model needs --test, with objects that it has not seen")
        model, columns = _saved(lesson)
    else:
        model, examples = lesson.prepare()
        columns = {name: examples.notes.get(name) for name in ("target", "text")}
        if test:
            precedents = examples.data, examples.labels
            examples.teach(model)

    from fcakit.learn.evaluation import api
    from fcakit.learn.examples import held_out

    if test:
        data, labels = held_out(test, lesson.hints, columns, lesson.classes, model)
        how: dict[str, Any] = {"folds": None, "precedents": precedents}
    else:
        data, labels = examples.data, list(examples.labels)
        how = {"folds": folds or 5, "groups": examples.groups, "names": examples.names}
    how |= {"baselines": not no_baselines, "seed": lesson.seed, "jobs": jobs, "progress": progress}
    result = api.evaluate(model, data, labels, **how)
    if mistakes is None:  # the names of rows are often those of people
        mistakes = _MISTAKES * isinstance(data, dict)
    text = json.dumps(result.to_dict(mistakes)) if as_json else result.to_text(mistakes)
    with writing(None) as file:
        file.write(text.encode(errors="replace") + b"\n")


def _saved(lesson: learning.Lesson) -> tuple[Any, dict[str, Any]]:
    from fcakit.learn.model_file import load_model
    from fcakit.learn.pipelines import classifier_of

    options = lesson.texts, lesson.scales, lesson.seed, lesson.group, lesson.samples
    if any(options) or set(lesson.parameters) - {"threshold"}:
        raise click.UsageError("a saved model has learned already; only --threshold changes it")
    model = load_model(lesson.path)
    learning.set_threshold(model, lesson.parameters.get("threshold"))
    notes = classifier_of(model).notes_
    return model, {name: getattr(lesson, name) or notes.get(name) for name in ("target", "text")}

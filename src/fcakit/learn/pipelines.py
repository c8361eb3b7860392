"""Questions to a fitted model, which is a classifier or a pipeline that ends in one."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, cast

from fcakit.core.errors import InputError
from fcakit.learn.explain.explanation import Explanation
from fcakit.learn.explain.outcomes import Decision
from fcakit.learn.fitted import FittedClassifier, FittedPipeline
from fcakit.learn.scalers.fitted import FittedScaler

if TYPE_CHECKING:
    from fcakit.learn.classifier import HypothesisClassifier
    from fcakit.learn.scalers.table import TableScaler
    from fcakit.learn.scalers.text import TextScaler

_ANSWERS = {"0": "no", "0.0": "no", "false": "no", "1": "yes", "1.0": "yes", "true": "yes"}


def decide(model: Any, X: Any) -> list[Decision]:
    """Decide raw texts or rows.

    :param model: a fitted `HypothesisClassifier`, or a pipeline or grid search that ends in one.
    :param X: objects of the kind that it was fitted on.
    :return: for each object its class or a refusal, the outcome, and the confidence.

    >>> model = fcakit.HypothesisClassifier("strict").fit([[1, 0], [0, 1]], ["a", "b"])
    >>> fcakit.decide(model, [[0, 1]])
    [Decision(label='b', outcome='positive', confidence=1.0)]
    """
    classifier, X = last_step(model, X)
    return classifier.decide(X)


def explain(model: Any, X: Any, *, names: Iterable[object] | None = None) -> list[Explanation]:
    """Decide raw texts or rows, and say why.

    :param model: as for `decide`.
    :param X: objects of the kind that it was fitted on.
    :param names: names for them, in place of their own.
    :return: for each object its decision, with every hypothesis that took part in it.

    >>> model = fcakit.HypothesisClassifier("strict").fit([[1, 0], [0, 1]], ["a", "b"])
    >>> fcakit.explain(model, [[0, 1]])[0].supporting
    ( 1.00  1 → b,)
    """
    classifier, X = last_step(model, X)
    return classifier._explained(X, names)


def steps_of(model: Any) -> "tuple[list[Any], HypothesisClassifier]":
    """The transformers of a pipeline, and the classifier at its end."""
    if isinstance(model, FittedPipeline):
        return [model.scaler], cast("HypothesisClassifier", model.classifier)
    model, before = getattr(model, "best_estimator_", model), []
    while hasattr(model, "named_steps"):
        *steps, model = (step for _, step in model.steps if step not in (None, "passthrough"))
        before += steps
    if not isinstance(model, FittedClassifier):
        raise InputError(f"only a HypothesisClassifier has hypotheses, not {type(model).__name__}")
    return before, cast("HypothesisClassifier", model)


def classifier_of(model: Any) -> "HypothesisClassifier":
    """The classifier itself, or the last step of a pipeline."""
    return steps_of(model)[1]


def scaler_of(model: Any) -> "TextScaler | TableScaler | None":
    """The scaler before the classifier, if there is one."""
    before = steps_of(model)[0]
    # A user's subclass would lose what it adds.
    own = (isinstance(s, FittedScaler) and s.__module__.startswith("fcakit.") for s in before)
    if len(before) > 1 or not all(own):
        found = ", ".join(type(step).__name__ for step in before)
        raise InputError(f"a model holds one TextScaler or TableScaler at most, not {found}")
    return before[0] if before else None


def target_of(classifier: FittedClassifier) -> object:
    """The name of the column of classes, if it is known."""
    return classifier.notes_.get("target") or classifier._learned.target


def class_titles(classifier: FittedClassifier) -> dict[Any, str]:
    """How each class reads: ``survived: yes`` says more than ``1``."""
    classes, target = classifier.classes_.tolist(), target_of(classifier)
    answers = [_ANSWERS.get(str(label).lower()) for label in classes]
    spelled = answers if answers == ["no", "yes"] else classes
    titles = [f"{target}: {answer}" for answer in spelled] if target else map(str, classes)
    return dict(zip(classes, titles, strict=True))


def last_step(model: Any, X: Any) -> "tuple[HypothesisClassifier, Any]":
    """The classifier, and the objects as they reach it."""
    before, classifier = steps_of(model)
    for step in before:
        X = step.transform(X)
    return classifier, X

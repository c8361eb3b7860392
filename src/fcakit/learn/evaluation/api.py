"""Deciding held-out objects, by a classifier and by the methods that it is compared with."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.pipeline import Pipeline
from threadpoolctl import threadpool_limits

from fcakit.compiled.types import Floats, Indices
from fcakit.core.context import Context
from fcakit.core.errors import InputError
from fcakit.core.labels import Labels
from fcakit.core.support.parallel import in_order, thread_count
from fcakit.core.support.progress import Bar
from fcakit.learn.classifier import HypothesisClassifier
from fcakit.learn.evaluation.baselines import rivals
from fcakit.learn.evaluation.folds import splits_of
from fcakit.learn.evaluation.measures import Answers, quality_of
from fcakit.learn.evaluation.result import Evaluation
from fcakit.learn.explain.outcomes import Decision
from fcakit.learn.inputs import rows_of
from fcakit.learn.pipelines import classifier_of, last_step
from fcakit.learn.strict.rule import labels_in
from fcakit.tables.table import table_of

_OWN, _BASE_RATE = "", "base rate"


def evaluate(
    model: Any,
    X: Any,
    y: Iterable[Any],
    *,
    folds: int | None = 5,
    groups: Iterable[Any] | None = None,
    precedents: tuple[Any, Iterable[Any]] | None = None,
    baselines: bool = True,
    names: Iterable[object] | None = None,
    seed: int = 0,
    jobs: int | None = None,
    progress: bool | None = None,
) -> Evaluation:
    """Cross-validate a classifier, beside the usual methods on the same folds.

    Each fold fits a new copy, scaler included, so nothing is learned from what is then decided.

    :param model: a `HypothesisClassifier`, or a pipeline that ends in one.
    :param X: the texts or rows.
    :param y: the class of each.
    :param folds: the number of stratified folds. With None, ``model`` is already fitted, and
        ``X`` and ``y`` are a test set.
    :param groups: what each object belongs to, such as a novel or a patient. No fold splits one.
    :param precedents: with ``folds=None``, the objects and classes that ``model`` has learned
        from. The baselines need them.
    :param baselines: whether to fit cosine Delta and a linear SVM for texts, or else logistic
        regression and gradient boosting.
    :param names: names for the objects that are decided, in place of their own or their positions.
    :param seed: shuffles the objects before they are dealt into folds.
    :param jobs: the folds to fit at a time; by default, one for each core.
    :param progress: whether a long run shows a bar; by default, only on a terminal.
    :return: the decisions and their figures.

    >>> model, km = fcakit.HypothesisClassifier(), {"km": [3, 24] * 20}
    >>> fcakit.evaluate(model, km, ["easy", "hard"] * 20, folds=4).accuracy
    1.0
    """
    given = _labelled(X, y, groups)
    if folds is not None and precedents is not None:
        raise InputError("precedents go with folds=None; in folds, X holds them")
    learned = classifier_of(model)._fitted().classes if folds is None else given.labels
    labels, size = given.labels.tolist(), len(given.labels)
    if isinstance(learned[0], str) != isinstance(labels[0], str):
        raise InputError("of the model's classes and these labels, only one kind is text")
    classes, everything = sorted({*learned.tolist(), *labels}), np.arange(size)
    splits: list[tuple[Indices, Indices]] = [(everything[:0], everything)]
    if folds is not None:
        splits = splits_of(given.labels, given.groups, folds, seed)

    def run(split: tuple[Indices, Indices]) -> _Fold:
        if folds is None:
            known, fitted, new = precedents and _labelled(*precedents), model, given.data
        else:
            known, new = given.take(split[0]), given.take(split[1]).data
            fitted = _fitted(model, known)
        fold = _decided(fitted, new, classes)
        if baselines and known:
            with threadpool_limits(1, "openmp"):  # the folds use the cores already
                for name, rival, rows in rivals(fitted, known.data, known.labels, new):
                    fold.answers[name] = _answers(rival, rows, classes)
        return fold

    done: list[_Fold] = []
    with warnings.catch_warnings(), Bar("Evaluating", progress) as bar:
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("ignore", "The number of unique classes is greater than 50%")
        for fold in in_order(run, splits, thread_count(jobs)):
            done.append(fold)
            bar.share = len(done) / len(splits)
    order = np.argsort(np.concatenate([held for _, held in splits]))
    shared = [name for name in done[0].answers if all(name in f.answers for f in done)]
    answers = {name: _joined([fold.answers[name] for fold in done], order) for name in shared}
    figures = {name: quality_of(found, labels, classes) for name, found in answers.items()}
    own, base_rate = figures.pop(_OWN), figures.pop(_BASE_RATE)._replace(auc=None)
    if names is None:
        names = done[0].names if folds is None else _names(given.data)
    return Evaluation(
        labels=labels,
        decisions=_in_order([fold.decisions for fold in done], order),
        majorities=answers[_BASE_RATE].labels,
        folds=folds and len(splits),
        log_loss=own.log_loss,
        auc=own.auc,
        baselines=figures | {_BASE_RATE: base_rate},
        names=Labels("object", size, names).names,
        groups=None if given.groups is None else len(np.unique(given.groups)),
    )


class _Labelled(NamedTuple):
    data: Any
    labels: NDArray[Any]
    groups: NDArray[Any] | None

    def take(self, rows: Indices) -> "_Labelled":
        X = self.data
        X = dict(rows_of(list(X.items()), rows)) if isinstance(X, Mapping) else rows_of(X, rows)
        return _Labelled(X, self.labels[rows], None if self.groups is None else self.groups[rows])


class _Fold(NamedTuple):
    decisions: list[Decision]
    answers: dict[str, Answers]  # by method
    names: Labels


def _labelled(X: Any, y: Iterable[Any], groups: Iterable[Any] | None = None) -> _Labelled:
    labels = np.array(labels_in(y))
    if isinstance(X, Mapping) and not all(isinstance(text, str) for text in X.values()):
        X = table_of(X)
    size = X.shape[0] if hasattr(X, "shape") else len(X)
    if not size or size != len(labels):
        raise InputError(f"there are {size:,} objects and {len(labels):,} labels to evaluate on")
    if isinstance(groups, str):
        raise InputError("groups takes a group for each object, not the name of a column")
    sources = None if groups is None else np.array(list(map(str, groups)))
    if sources is not None and len(sources) != size:
        raise InputError(f"there are {size:,} objects, but {len(sources):,} groups")
    return _Labelled(X, labels, sources)


def _names(X: Any) -> Any:
    return X.objects if isinstance(X, Context) else list(X) if isinstance(X, Mapping) else None


def _fitted(model: Any, precedents: _Labelled) -> Any:
    """A copy that has learned from the precedents. Its own held-out objects follow the groups."""
    last, path = model, ""
    while isinstance(last, Pipeline):
        path, last = f"{path}{last.steps[-1][0]}__", last[-1]
    grouped = precedents.groups is not None and isinstance(last, HypothesisClassifier)
    extras = {f"{path}groups": precedents.groups} if grouped else {}
    return clone(model).fit(precedents.data, precedents.labels, **extras)


def _decided(fitted: Any, X: Any, classes: Sequence[Any]) -> _Fold:
    classifier, X = last_step(fitted, X)
    names, (decisions, own, _) = classifier._decided(X)
    learned = classifier._learned
    shares = None if learned.ensemble is None else _spread(own, learned.classes, classes)
    rates = np.tile(learned.sizes / learned.sizes.sum(), (len(own), 1))
    commonest = [learned.classes.tolist()[learned.sizes.argmax()]] * len(own)
    answers = {
        _OWN: Answers([decision.label for decision in decisions], shares),
        _BASE_RATE: Answers(commonest, _spread(rates, learned.classes, classes)),
    }
    return _Fold(decisions, answers, names)


def _answers(rival: Any, X: Any, classes: Sequence[Any]) -> Answers:
    if not hasattr(rival, "predict_proba"):
        return Answers(rival.predict(X).tolist())
    shares = rival.predict_proba(X)
    labels = rival.classes_[shares.argmax(axis=1)].tolist()
    return Answers(labels, _spread(shares, rival.classes_, classes))


def _spread(shares: Floats, own: NDArray[Any], classes: Sequence[Any]) -> Floats:
    """The probabilities of a method's own classes, in the columns of all classes."""
    spread = np.full((len(shares), len(classes)), np.nan)
    spread[:, list(map(classes.index, own.tolist()))] = shares
    return spread


def _joined(parts: list[Answers], order: Indices) -> Answers:
    shares = [part.shares for part in parts if part.shares is not None]
    labels = _in_order([part.labels for part in parts], order)
    return Answers(labels, np.vstack(shares)[order] if shares else None)


def _in_order(parts: Iterable[Sequence[Any]], order: Indices) -> list[Any]:
    return list(map(list(chain.from_iterable(parts)).__getitem__, order.tolist()))

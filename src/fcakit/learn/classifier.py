"""The scikit-learn classifier."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from fcakit.compiled.types import Floats, Indices, Int64s
from fcakit.core.context import Context
from fcakit.learn.explain.evidence import Training
from fcakit.learn.explain.hypothesis import WeightedHypothesis
from fcakit.learn.explain.outcomes import Decision
from fcakit.learn.fit.api import learn
from fcakit.learn.fitted import FittedClassifier
from fcakit.learn.inputs import checked, texts_of
from fcakit.learn.learned import Learned
from fcakit.learn.saved import as_dict
from fcakit.learn.scalers.fitted import unwrapped


class HypothesisClassifier(FittedClassifier, ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Classifies objects by the hypotheses that they match, and says which those are.

    :param rule: ``"weighted"`` sums the weights of hypotheses. ``"strict"`` is the rule of
        Bykova and Mongush, which refuses unless hypotheses of exactly one class match.
    :param threshold: `decide` refuses when the leading class's probability is under this.
    :param tolerance: what halving the number of hypotheses may cost on held-out precedents: in
        log-loss for tables, and in accuracy for texts. With 0 nothing is pruned.
    :param max_hypotheses: keep no more than this many, for a model that is quick to read.
    :param class_weight: ``"balanced"``, or a mapping from classes to what each of their
        precedents counts for. The probabilities are then those of classes of such sizes.
    :param keep_precedents: name the precedents in explanations, and save or pickle them with the
        model: every name, class and row. The strict rule always does.
    :param random_state: draws the rows to learn from, where a table has too many.

    >>> hikes = {"km": [3, 4, 5, 6, 21, 22, 23, 24] * 5}
    >>> model = fcakit.HypothesisClassifier().fit(hikes, (["easy"] * 4 + ["hard"] * 4) * 5)
    >>> model.predict({"km": [2, 30]}).tolist()
    ['easy', 'hard']
    """

    classes_: NDArray[Any]
    """The classes, sorted."""
    class_count_: Int64s
    """The number of precedents in each."""
    notes_: dict[str, Any]
    """What `save_model` was given as ``notes``."""

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Learn from precedents.

        :param X: a scaler's output, a context, a cross table, or any table, which is scaled.
        :param y: the class of each precedent.
        :param sample_weight: what each counts for. A row of weight 3 is three equal rows.
        :param groups: the source of each, such as a sample's novel or a visit's patient.
            Those of one source are held out together while the confidence is set.
        :return: the classifier.

        >>> model = fcakit.HypothesisClassifier().fit([[0], [1]], ["no", "yes"], [30, 30])
        >>> model.predict([[1]]).tolist()
        ['yes']
        """
        self._check_parameters()
        X, options = unwrapped(X), None
        if self.rule == "weighted":
            seed = int(check_random_state(self.random_state).randint(2**31 - 1))
            options = seed, self.tolerance, self.max_hypotheses
        data = checked(self, X, reset=True), texts_of(X), y
        return self._adopt(learn(*data, sample_weight, groups, self.class_weight, options))

    @property
    def hypotheses_(self) -> list[WeightedHypothesis]:
        """The model, heaviest first. The strict rule stores none: it seeks them for each object."""
        if (ensemble := self._fitted().ensemble) is None:
            return []
        hypotheses = self._learned.hypotheses(self.keep_precedents)
        return list(hypotheses.concepts(np.arange(len(ensemble.weights))))

    @property
    def context_(self) -> Context:
        """The precedents. A model that was saved without them has none."""
        return self._training().context

    @property
    def labels_(self) -> Indices:
        """For each object of `context_`, the position of its class in `classes_`."""
        return self._training().labels

    def predict(self, X: Any) -> NDArray[Any]:
        """Name the likeliest classes. Only `decide` and `explain` refuse.

        :param X: objects of the kind that the classifier was fitted on.
        :return: a class for each.

        >>> model = fcakit.HypothesisClassifier("strict").fit([[1, 0], [0, 1]], ["a", "b"])
        >>> model.predict([[0, 1]]).tolist()
        ['b']
        """
        leading = self.predict_proba(X).argmax(axis=1)
        return self.classes_[leading]  # type: ignore[no-any-return]

    def predict_proba(self, X: Any) -> Floats:
        """Estimate how probable each class is.

        :param X: objects of the kind that the classifier was fitted on.
        :return: a row for each object, with a column for each of `classes_`.

        >>> model = fcakit.HypothesisClassifier("strict").fit([[1, 0], [0, 1]], ["a", "b"])
        >>> model.predict_proba([[1, 1]]).tolist()
        [[0.5, 0.5]]
        """
        context, texts = self._objects(X)
        return self._learned.probabilities(self._learned.scores(context), texts)

    def decide(self, X: Any) -> list[Decision]:
        """Name the classes, or refuse to.

        :param X: objects of the kind that the classifier was fitted on.
        :return: for each its class or a refusal, the outcome, and the confidence.

        >>> model = fcakit.HypothesisClassifier("strict").fit([[1, 0], [0, 1]], ["a", "b"])
        >>> model.decide([[0, 0]])
        [Decision(label=None, outcome='undetermined', confidence=0.5)]
        """
        return self._decided(X)[1].decisions

    def to_dict(self) -> dict[str, Any]:
        """Describe the fitted classifier, as `save_model` does.

        :return: JSON's types. They include the precedents only if the classifier keeps them.

        >>> fcakit.HypothesisClassifier().fit([[0], [1]], ["no", "yes"]).to_dict()["sizes"]
        [1, 1]
        """
        learned = self._fitted() if self._holds_precedents else self._learned.shareable()
        seed, weights = self.random_state, self.class_weight
        if isinstance(weights, Mapping):  # the keys of a JSON object could only be strings
            weights = [float(weights.get(k, 1)) for k in self.classes_.tolist()]  # type: ignore[assignment]
        names = getattr(self, "feature_names_in_", None) if learned.scaler else None
        return {
            "parameters": {
                "rule": "strict" if learned.ensemble is None else "weighted",
                "threshold": float(self.threshold),
                "tolerance": float(self.tolerance),
                "max_hypotheses": self.max_hypotheses and int(self.max_hypotheses),
                "class_weight": weights,
                "keep_precedents": bool(self.keep_precedents),
                "random_state": int(seed) if isinstance(seed, Integral) else None,
            },
            "columns": getattr(self, "n_features_in_", None),
            "column_names": None if names is None else names.tolist(),
            **as_dict(learned),
        }

    def __getstate__(self) -> dict[str, Any]:
        state = dict(super().__getstate__())
        if "_learned" in state and not self._holds_precedents:
            # Without a scaler of its own, it may get attributes by position, so all must stay.
            learned = self._learned
            state["_learned"] = learned.shareable() if learned.scaler else learned.without_rows()
        return state

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.allow_nan = tags.input_tags.string = True
        tags.classifier_tags.poor_score = self.rule == "strict"
        return tags

    def _fitted(self) -> Learned:
        check_is_fitted(self, "classes_")
        return super()._fitted()

    def _training(self) -> Training:
        if (training := self._fitted().training) is None:
            raise AttributeError("this model holds no precedents; fit it with keep_precedents=True")
        return training

"""What the classifier does once it is fitted. It needs no scikit-learn, which is slow to import."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from fcakit.core.context import Context
from fcakit.core.errors import InputError
from fcakit.core.inputs.arguments import fraction, whole
from fcakit.core.labels import Labels
from fcakit.core.sets import MAX_SIDE
from fcakit.learn.explain.explanation import Explanation
from fcakit.learn.inputs import checked, context_of, texts_of
from fcakit.learn.learned import Decided, Learned
from fcakit.learn.saved import learned_from
from fcakit.learn.scalers.fitted import FittedScaler, TermRates, loading, unwrapped

_Names = Iterable[object] | None


class FittedClassifier:
    classes_: NDArray[Any]
    notes_: dict[str, Any]
    n_features_in_: int
    feature_names_in_: Any

    def __init__(
        self,
        rule: str = "weighted",
        *,
        threshold: float = 0.0,
        tolerance: float = 0.004,
        max_hypotheses: int | None = None,
        class_weight: str | Mapping[Any, float] | None = None,
        keep_precedents: bool = False,
        random_state: Any = 0,
    ) -> None:
        self.rule = rule
        self.threshold = threshold
        self.tolerance = tolerance
        self.max_hypotheses = max_hypotheses
        self.class_weight = class_weight
        self.keep_precedents = keep_precedents
        self.random_state = random_state

    @classmethod
    def from_dict(cls, saved: Any) -> Self:
        """Restore a classifier.

        :param saved: what `to_dict` gave, in this or an earlier version.
        :return: the fitted classifier.

        >>> saved = fcakit.HypothesisClassifier().fit([[0], [1]], ["no", "yes"]).to_dict()
        >>> fcakit.HypothesisClassifier.from_dict(saved).classes_.tolist()
        ['no', 'yes']
        """
        with loading("classifier"):
            # Version 1 always kept the precedents.
            model = cls(**{"keep_precedents": True, **saved["parameters"]})
            if isinstance(model.class_weight, list):
                model.class_weight = dict(zip(saved["classes"], model.class_weight, strict=True))
            model._check_parameters()
            if saved["columns"] is not None:
                model.n_features_in_ = whole("columns", saved["columns"], 0, MAX_SIDE)
            if saved.get("column_names") is not None:
                model.feature_names_in_ = np.array(list(map(str, saved["column_names"])), object)
            return model._adopt(learned_from(saved, model.rule == "strict"))

    def explain(self, X: Any) -> list[Explanation]:
        """Decide, and say why.

        :param X: objects of the kind that the classifier was fitted on.
        :return: for each its decision, with every hypothesis that took part in it.

        >>> model = fcakit.HypothesisClassifier("strict").fit([[1, 0], [0, 1]], ["a", "b"])
        >>> model.explain([[1, 1]])[0].opposing
        ( 1.00  1 → b,)
        """
        return self._explained(X)

    def _explained(self, X: Any, names: _Names = None) -> list[Explanation]:
        objects = self._objects(X, names)
        return self._learned.explanations(*objects, self.threshold, self.keep_precedents)

    def _decided(self, X: Any, names: _Names = None) -> tuple[Labels, Decided]:
        """The objects' names, and the decisions on them."""
        (context, texts), learned = self._objects(X, names), self._learned
        decided = learned.decided(learned.scores(context), texts, self.threshold)
        return context._object_labels, decided

    def _check_parameters(self) -> None:
        if self.rule not in ("weighted", "strict"):
            raise InputError(f"rule is 'weighted' or 'strict', not {self.rule!r}")
        fraction("threshold", self.threshold)
        fraction("tolerance", self.tolerance)
        if self.max_hypotheses is not None:
            whole("max_hypotheses", self.max_hypotheses, 1)
        if not (isinstance(self.class_weight, Mapping) or self.class_weight in (None, "balanced")):
            raise InputError(f"class_weight is 'balanced' or a mapping, not {self.class_weight!r}")
        if not isinstance(self.keep_precedents, bool | np.bool_):
            raise InputError(f"keep_precedents is True or False, not {self.keep_precedents!r}")

    def _adopt(self, learned: Learned) -> Self:
        self._learned, self.notes_ = learned, {}
        self.classes_, self.class_count_ = learned.classes, learned.sizes
        return self

    def _objects(self, X: Any, names: _Names = None) -> tuple[Context, TermRates | None]:
        """New objects with the model's attributes, and their rates if they are texts."""
        learned, X = self._fitted(), unwrapped(X)
        context = context_of(checked(self, X, reset=False), learned.scaler, learned.attributes)
        if names is not None:
            context = Context(context._rows, names, context._attribute_labels)
        return context, texts_of(X, learned.attributes)

    def _fitted(self) -> Learned:
        self._check_parameters()
        return self._learned

    @property
    def _holds_precedents(self) -> bool:
        """Whether what is saved or pickled has the rows."""
        kept = self.keep_precedents or self._fitted().ensemble is None
        return bool(kept) and self._learned.training is not None


class FittedPipeline(NamedTuple):
    scaler: FittedScaler
    classifier: FittedClassifier

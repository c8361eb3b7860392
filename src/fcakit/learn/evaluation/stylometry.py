"""The usual methods of attributing texts, to compare a classifier with."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, normalize
from sklearn.svm import LinearSVC

from fcakit.scaling.texts.spelling import Spelling
from fcakit.scaling.texts.terms import Counts, word_counts
from fcakit.scaling.texts.tokens import Tokens, named_texts

_DELTA_WORDS = 1000


def text_baselines() -> dict[str, Any]:
    """Estimators that take raw texts, by name. They decide, but give no probabilities."""
    svm = LinearSVC(class_weight="balanced", random_state=0)
    return {
        "cosine Delta": make_pipeline(WordCounter(), CosineDelta()),
        "linear SVM": make_pipeline(WordCounter(), TfidfTransformer(sublinear_tf=True), svm),
    }


class WordCounter(TransformerMixin, BaseEstimator, auto_wrap_output_keys=None):  # type: ignore[misc,call-arg]
    """Texts as a sparse matrix of counts, with the same words as `TextScaler` finds."""

    def fit(self, X: Any, y: Any = None) -> Self:
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        written = _written(X)
        self.spelling_ = Spelling.of(written.words)
        counts = self._counts(written)
        self.words_ = [word for word in counts.terms if word[0].isalnum()]
        return counts.of(self.words_).tocsr()

    def transform(self, X: Any) -> Any:
        return self._counts(_written(X)).of(self.words_).tocsr()

    def _counts(self, written: Tokens) -> Counts:
        return word_counts(written.respelled(self.spelling_.normal(written.words)))


class CosineDelta(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """The nearest class centroid by cosine, on z-scores of the commonest words' rates."""

    def fit(self, X: Any, y: Any) -> Self:
        self.classes_, labels = np.unique(y, return_inverse=True)
        self.words_ = np.argsort(-X.sum(axis=0), kind="stable")[:_DELTA_WORDS]
        self.scaler_ = StandardScaler()
        scores = self.scaler_.fit_transform(self._rates(X))
        self.centroids_ = normalize(np.eye(len(self.classes_))[labels].T @ scores)
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        nearest = (self.scaler_.transform(self._rates(X)) @ self.centroids_.T).argmax(axis=1)
        return np.asarray(self.classes_[nearest])

    def _rates(self, X: Any) -> Any:
        return X[:, self.words_].toarray() / np.maximum(X.sum(axis=1), 1)[:, None]


def _written(X: Any) -> Tokens:
    return Tokens.written(list(map(Spelling().unbroken, named_texts(X)[0])))

"""Texts as a context, for the classifier."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, Self

import numpy as np

from fcakit.learn.scalers.base import Scaler
from fcakit.learn.scalers.fitted import FittedTextScaler
from fcakit.scaling.texts.api import Measured, TextScaling
from fcakit.scaling.texts.options import TextOptions

_SMALL_CLASS, _FEW_TEXTS = 2, 10


class TextScaler(FittedTextScaler, Scaler):
    """Turns texts into a context: a list of strings, a mapping from names to them, or a series.

    :param stem: a language, such as ``"russian"``, whose Snowball stemmer unites a word's forms.
    :param ngrams: the number of words in the longest phrase. By default there are no phrases,
        except pairs of characters in a script without spaces.
    :param beginnings: words that share this many first letters make a term, such as ``gove*``.
        That unites the forms of a word in any language. 0 for none.
    :param characters: the length of character n-grams, or 0 for none.
    :param frequent: this many of the commonest terms also get thresholds on their frequency.
    :param markers: your own words and phrases, always kept. ``*`` stands for any letters.
    :param words: if false, only markers and character n-grams are attributes.
    :param min_texts: keep every term that this many texts have. By default, the commonest of
        those that two texts have, or that one has if the precedents are very few.
    :param style: use only the 500 most widespread words, and no names, numbers or punctuation.

    >>> scaler = fcakit.TextScaler().fit(["A grey horse.", "A grey wave."])
    >>> scaler.context({"letter": "My grey HORSE"}).intent("letter")
    ('grey', 'horse')
    """

    scaling_: TextScaling

    def __init__(
        self,
        *,
        stem: str | None = None,
        ngrams: int | None = None,
        beginnings: int = 4,
        characters: int = 0,
        frequent: int = 1000,
        markers: Sequence[str] = (),
        words: bool = True,
        min_texts: int | None = None,
        style: bool = False,
    ) -> None:
        self.stem = stem
        self.ngrams = ngrams
        self.beginnings = beginnings
        self.characters = characters
        self.frequent = frequent
        self.markers = markers
        self.words = words
        self.min_texts = min_texts
        self.style = style

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn the terms and the thresholds.

        :param X: the texts.
        :param y: their classes, of which only the sizes count.
        :return: the scaler.

        >>> fcakit.TextScaler().fit(["a ship", "a gull"]).get_feature_names_out().tolist()
        ['a', 'gull', 'ship']
        """
        self._fit(X, y)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        """Fit and transform, reading the texts once.

        :param X: the texts.
        :param y: their classes, of which only the sizes count.
        :return: what `transform` gives.

        >>> fcakit.TextScaler().fit_transform(["a ship", "a gull"]).shape
        (2, 3)
        """
        return self._output(self._with_rates(self._fit(X, y), X), X)

    def _fit(self, X: Any, y: Any) -> Measured:
        # A word of one text alone, such as a name or a phone number, must not become a marker
        # unless there is nothing else to learn from.
        least = None
        if y is not None and (sizes := Counter(np.ravel(y).tolist())):
            least = 1 if sizes.total() < _FEW_TEXTS and min(sizes.values()) <= _SMALL_CLASS else 2
        self.scaling_, measured = TextScaling.fit(X, TextOptions(**self.get_params()), least=least)
        return measured

    def to_dict(self) -> dict[str, Any]:
        """Describe the fitted scaler.

        :return: its options, terms and thresholds in JSON's types.

        >>> fcakit.TextScaler().fit(["a ship", "a gull"]).to_dict()["terms"]
        ['a', 'gull', 'ship']
        """
        return self.scaling_.to_dict()

    @classmethod
    def _of(cls, scaling: TextScaling) -> Self:
        scaler = cls(**asdict(scaling.options))
        scaler.scaling_ = scaling
        return scaler

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        return tags

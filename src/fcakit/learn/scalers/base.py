"""What the scalers share."""

from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn import get_config
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from fcakit.core.errors import InputError
from fcakit.core.frames import library
from fcakit.learn.scalers.fitted import FittedScaler, Scaled
from fcakit.scaling.fitted import Scaling


class Scaler(FittedScaler, TransformerMixin, BaseEstimator, auto_wrap_output_keys=None):  # type: ignore[misc,call-arg]
    def __init_subclass__(cls) -> None:
        # scikit-learn's own wrapper makes no frame of sparse output, so `_output` does that.
        super().__init_subclass__(auto_wrap_output_keys=None)

    def set_output(self, *, transform: str | None = None) -> Self:
        """Choose what `transform` gives, in place of scikit-learn's global setting.

        :param transform: ``"default"``, ``"pandas"`` or ``"polars"``. None changes nothing.
        :return: the scaler.

        >>> scaler = fcakit.TableScaler().set_output(transform="pandas")
        >>> type(scaler.fit_transform({"hue": ["red", "tan"] * 2})).__name__
        'DataFrame'
        """
        if transform is not None:
            self._sklearn_output_config = {"transform": transform}  # `clone` copies this name
        return self

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """Name the columns of `transform`'s output.

        :param input_features: the names of the input's columns, if it was a matrix.
        :return: the attributes.

        >>> scaler = fcakit.TableScaler().fit([[1.5], [2.5], [3.5]])
        >>> scaler.get_feature_names_out(["mass"])[0].startswith("mass")
        True
        """
        scaling = self.scaling_
        if input_features is not None and isinstance(scaling, Scaling):
            given, own = list(map(str, input_features)), list(filter(None, scaling.scales))
            if len(given) != len(own):
                raise InputError(
                    f"input_features should have length equal to number of features ({len(own)}), "
                    f"got {len(given)}"
                )
            if given != list(getattr(self, "feature_names_in_", given)):
                raise InputError("input_features is not equal to feature_names_in_")
            if own == list(map(str, range(len(own)))):
                scaling = Scaling({n: scaling.scales[k] for n, k in zip(given, own, strict=True)})
        return np.array(scaling.attributes, object)

    if not TYPE_CHECKING:  # which would then accept any misspelt attribute

        def __getattr__(self, name: str) -> Any:
            """Whatever needs the scaling before `fit` gets scikit-learn's usual error."""
            if name == "scaling_":
                check_is_fitted(self)
            return self.__getattribute__(name)

    def _output(self, scaled: Scaled, X: Any) -> Any:
        """The scaled form of X, in the container that scikit-learn's settings ask for."""
        default = {"transform": get_config()["transform_output"]}
        kind = getattr(self, "_sklearn_output_config", default)["transform"]
        if kind == "default":
            return scaled
        cells, names = scaled.toarray(), list(self.scaling_.attributes)
        if kind == "pandas":
            frame = library(kind).DataFrame(cells, X.index if hasattr(X, "iloc") else None, names)
        elif kind == "polars":
            frame = library(kind).DataFrame(cells, names, orient="row")
        else:
            raise InputError(f"the output is 'default', 'pandas' or 'polars', not {kind!r}")
        vars(frame)["_scaled"] = scaled
        return frame

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = []
        tags.input_tags.string = tags.input_tags.allow_nan = True
        return tags

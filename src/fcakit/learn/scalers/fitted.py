"""What scalers do once they are fitted. It needs no scikit-learn, which is slow to import."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import replace
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from fcakit.compiled.types import Flags, Floats, Int64s
from fcakit.core.context import Context
from fcakit.core.errors import InputError
from fcakit.core.labels import Labels
from fcakit.formats.corpora.corpus import FileTexts
from fcakit.learn.scalers.columns import has_names, validated
from fcakit.scaling.fitted import Scales, Scaling
from fcakit.scaling.scales import Ignore, Nominal
from fcakit.scaling.specs import scale_of
from fcakit.scaling.texts.api import Measured, TextScaling
from fcakit.scaling.thresholds import Interordinal, Ordinal
from fcakit.scaling.values import positions
from fcakit.tables.table import Table, table_of


class TermRates(NamedTuple):
    """What explanations need to know of some texts, beyond which attributes they have."""

    terms: Sequence[str]
    columns: Int64s
    """For each attribute, the position of its term."""
    above: Flags
    """For each attribute, whether it says that the term is frequent, rather than rare."""
    rates: Any
    """A sparse matrix of texts × terms, in per cent of each text's tokens."""
    naming: Literal["files", "keys", "rows"]
    """What names the texts. Explanations cite files and a mapping's keys; a model saves files."""
    values: Floats
    """For each attribute, its threshold in per cent. 0 is presence or absence."""
    lengths: Int64s
    """For each text, the number of tokens that its rates are shares of."""
    trust: Floats
    """For each text, how far its evidence counts: under 1 if no precedent has such a length."""

    def take(self, texts: Any) -> "TermRates":
        rates, lengths, trust = self.rates[texts], self.lengths[texts], self.trust[texts]
        return self._replace(rates=rates, lengths=lengths, trust=trust)


class Scaled(csr_array):  # type: ignore[misc]
    """A sparse cross table that any estimator takes. A slice or a copy has no names."""

    labels: tuple[Labels, Labels] | None = None
    terms: TermRates | None = None  # only if the objects are texts

    @classmethod
    def of(cls, context: Context, terms: TermRates | None = None) -> "Scaled":
        rows = context._rows
        # Trees take only 32-bit indices.
        offsets = rows.offsets.astype(np.int32 if context.crosses < 2**31 else np.int64)
        matrix = cls((np.ones(context.crosses, bool), rows.members.copy(), offsets), context.shape)
        matrix.labels = context._object_labels, context._attribute_labels
        matrix.terms = terms
        return matrix


def unwrapped(X: Any) -> Any:
    """The matrix behind a data frame that a scaler made, unless the frame was changed since."""
    scaled = getattr(X, "__dict__", {}).get("_scaled")
    return X if scaled is None or not np.array_equal(X.to_numpy(), scaled.toarray()) else scaled


@contextmanager
def loading(what: str) -> Iterator[None]:
    """Whatever is wrong with saved data becomes one clear error."""
    try:
        yield
    except InputError:
        raise
    except (LookupError, TypeError, ValueError, OverflowError, AttributeError) as error:
        raise InputError(f"the {what} is damaged ({error!r})") from None


class FittedScaler:
    scaling_: Any

    def context(self, X: Any) -> Context:
        """Scale new objects.

        :param X: objects of the kind that the scaler was fitted on.
        :return: their context, with the attributes that were learned.

        >>> fcakit.TableScaler().fit({"hue": ["red", "tan"] * 2}).context({"hue": ["tan"]}).shape[0]
        1
        """
        raise NotImplementedError

    def transform(self, X: Any) -> Any:
        """Scale new objects for the next step of a pipeline.

        :param X: objects of the kind that the scaler was fitted on.
        :return: their context as a sparse Boolean matrix, or as the frame that `set_output` chose.

        >>> fcakit.TextScaler(ngrams=1).fit(["a ship", "a gull"]).transform(["my ship"]).shape[0]
        1
        """
        return self._output(self._scaled(X), X)

    def _scaled(self, X: Any) -> Scaled:
        return Scaled.of(self.context(X))

    def _output(self, scaled: Scaled, X: Any) -> Any:
        return scaled


class FittedTableScaler(FittedScaler):
    scaling_: Scaling
    n_features_in_: int
    feature_names_in_: Any

    def __init__(self, scales: Scales | None = None) -> None:
        self.scales = scales

    @classmethod
    def from_dict(cls, saved: Any) -> Self:
        """Restore a fitted scaler.

        :param saved: what `to_dict` gave.
        :return: the scaler.

        >>> saved = fcakit.TableScaler().fit({"legs": [2, 4, 6]}).to_dict()
        >>> fcakit.TableScaler.from_dict(saved).transform({"legs": [3]}).shape
        (1, 4)
        """
        with loading("table scaler"):
            scaler = cls(Scaling.from_dict(saved["scales"]).scales or None)
            scaler.scaling_ = Scaling.from_dict(saved["scaling"])
            names = list(filter(None, scaler.scaling_.scales))
            scaler.scaling_.attributes  # noqa: B018  (fails if a scale was not fitted)
        scaler.n_features_in_ = len(names)
        if names != list(map(str, range(len(names)))):
            scaler.feature_names_in_ = np.array(names, object)
        return scaler

    def context(self, X: Any) -> Context:
        return self.scaling_.apply(self._aligned(X))

    def _aligned(self, X: Any) -> Table:
        """New rows under the names of the columns that were learned."""
        names, table = list(filter(None, self.scaling_.scales)), self._table(X, reset=False)
        columns = [column for column in table.columns if column.name]
        numbered = list(map(str, range(len(names))))
        fitted_on_matrix = names == numbered and not set(names) & set(table.names)
        if len(columns) == len(names) and (fitted_on_matrix or not has_names(X)):
            renamed = (replace(c, name=name) for c, name in zip(columns, names, strict=True))
            table = Table(list(renamed), len(table))
        return table

    def to_dict(self) -> dict[str, Any]:
        """Describe the fitted scaler.

        :return: what `from_dict` takes, in JSON's types.

        >>> list(fcakit.TableScaler().fit({"legs": [2, 4, 6]}).to_dict())
        ['scales', 'scaling']
        """
        given = Scaling({str(name): scale_of(spec) for name, spec in (self.scales or {}).items()})
        return {"scales": given.to_dict(), "scaling": self.scaling_.to_dict()}

    def _keeping(self, attributes: Collection[str]) -> Self:
        """A scaler for a saved model, without the categories and thresholds of other attributes."""
        scaler, wanted = copy(self), set(attributes)
        scaling = scaler.scaling_ = Scaling(self.scaling_.scales)
        scaling._spellings = dict(self.scaling_._spellings)

        def needed(name: str, scale: Any, field: str) -> list[str]:
            each = ((v, replace(scale, **{field: [v]})) for v in getattr(scale, field) or ())
            return [value for value, part in each if wanted.intersection(part.attributes(name))]

        for name, scale in self.scaling_.scales.items():
            if isinstance(scale, Ordinal | Interordinal) and scale._values:
                scaling.scales[name] = replace(scale, at=needed(name, scale, "at"))
            elif isinstance(scale, Nominal):
                values = needed(name, scale, "values")
                scaling.scales[name] = replace(scale, values=values)
                if seen := scaling._spellings.get(name):
                    found = zip(seen.texts, positions(seen.texts, values), strict=True)
                    texts = tuple(text for text, place in found if place is not None)
                    scaling._spellings[name] = seen._replace(texts=texts)
            elif (own := scale.attributes(name)) and wanted.isdisjoint(own):
                scaling.scales[name] = Ignore()
                scaling._spellings.pop(name, None)
        return scaler

    def _table(self, X: Any, reset: bool) -> Table:
        return table_of(validated(self, table_of(X) if has_names(X) else X, reset, sparse=False))


class FittedTextScaler(FittedScaler):
    scaling_: TextScaling

    @classmethod
    def from_dict(cls, saved: Any) -> Self:
        """Restore a fitted scaler.

        :param saved: what `to_dict` gave.
        :return: the scaler.

        >>> saved = fcakit.TextScaler().fit(["a ship", "a gull"]).to_dict()
        >>> fcakit.TextScaler.from_dict(saved).context(["A gull"]).intent("0")
        ('a', 'gull')
        """
        with loading("text scaler"):
            return cls._of(TextScaling.from_dict(saved))

    def context(self, X: Any) -> Context:
        """Scale new texts.

        :param X: the texts.
        :return: their context, with the attributes that were learned.

        >>> fcakit.TextScaler().fit(["a ship", "a gull"]).context(["One ship"]).intent("0")
        ('ship',)
        """
        return self.scaling_.apply(X).context

    def spans(self, text: str, attribute: str) -> list[tuple[int, int]]:
        """Find the term of an attribute in a text.

        :param text: any text.
        :param attribute: the name of an attribute, such as ``upon`` or ``upon>0.2%``.
        :return: the start and end of each place where the term stands.

        >>> fcakit.TextScaler().fit(["a ship", "a gull"]).spans("Ship ahoy, a ship!", "ship")
        [(0, 4), (13, 17)]
        """
        return self.scaling_.finder(text)(attribute)

    def _scaled(self, X: Any) -> Scaled:
        return self._with_rates(self.scaling_.apply(X), X)

    def _with_rates(self, measured: Measured, X: Any) -> Scaled:
        cuts = self.scaling_.cuts
        naming: Literal["files", "keys", "rows"] = "keys" if isinstance(X, Mapping) else "rows"
        terms = TermRates(
            self.scaling_.shown,
            cuts.columns,
            cuts.above,
            measured.rates,
            "files" if isinstance(X, FileTexts) else naming,
            cuts.values,
            measured.lengths,
            self.scaling_.trust(measured.lengths),
        )
        return Scaled.of(measured.context, terms)

    def _keeping(self, attributes: Collection[str]) -> Self:
        return self._of(self.scaling_.keeping(attributes))

    @classmethod
    def _of(cls, scaling: TextScaling) -> Self:
        scaler = cls()
        scaler.scaling_ = scaling
        return scaler

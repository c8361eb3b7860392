"""A weighted model as a table that people read: a scorecard, or each class's markers."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from fcakit.core.errors import InputError
from fcakit.core.support.display import aligned, plural, visible
from fcakit.learn.explain.columns import ColumnResult, objects
from fcakit.learn.explain.evidence import grouped, marker_keys, terms_of
from fcakit.learn.explain.explanation import rate_text
from fcakit.learn.explain.hypothesis import conditions_of, conjunction, quoted
from fcakit.learn.inputs import texts_of
from fcakit.learn.learned import Learned
from fcakit.learn.pipelines import class_titles, classifier_of, steps_of
from fcakit.learn.scalers.fitted import FittedTextScaler
from fcakit.learn.weighted.ensemble import Ensemble

_BASE = "(base score)"
_SHORT, _EACH = 120, 10  # a longer table shows only this many lines of each class


class Score(NamedTuple):
    """A line of a `Scorecard`. It is not made by hand.

    An object that meets the ``conditions`` gets these ``points`` for the class ``label``. Of the
    ``rows`` that met them in training, the share ``hit_rate`` had that class, and of all rows the
    share ``base_rate``.

    >>> model = fcakit.HypothesisClassifier().fit([[0], [1]] * 20, ["no", "yes"] * 20)
    >>> line = fcakit.scorecard(model)[0]
    >>> line.label, line.conditions, line.rows
    ('no', '(base score)', 40)
    """

    label: Any
    points: float
    conditions: str
    rows: int
    hit_rate: float
    base_rate: float


class Marker(NamedTuple):
    """A term that speaks for the class ``label`` by being frequent or ``rare``.

    ``weight`` is the most that it can add. ``rate`` is its mean share of all tokens in the texts
    of the class, and ``elsewhere`` that in the others, in per cent. It is not made by hand.

    >>> from sklearn.pipeline import make_pipeline
    >>> model = make_pipeline(fcakit.TextScaler(), fcakit.HypothesisClassifier())
    >>> model = model.fit(["ship", "horse"] * 9, ["sea", "land"] * 9)
    >>> {m.term for m in fcakit.class_markers(model) if m.label == "sea" and not m.rare} <= {"ship"}
    True
    """

    label: Any
    weight: float
    term: str
    rare: bool
    rate: float
    elsewhere: float


class Scorecard(ColumnResult[Score]):
    """For each class its base score and its generators, heaviest first. It is not made by hand.

    The probabilities of an object are the softmax of its points in each class.

    >>> model = fcakit.HypothesisClassifier().fit([[0], [1]] * 20, ["no", "yes"] * 20)
    >>> list(fcakit.scorecard(model).to_frame())
    ['class', 'points', 'conditions', 'rows', 'hit_rate', 'base_rate']
    """

    _noun, _record = "line", Score

    def to_text(self, top: int | None = None) -> str:
        """Print the scorecard class by class.

        :param top: the most hypotheses of a class. By default all, or 10 if they are very many.
        :return: the lines.

        >>> model = fcakit.HypothesisClassifier().fit([[0], [1]] * 20, ["no", "yes"] * 20)
        >>> print(fcakit.scorecard(model).to_text(0))
        no (20 rows, base rate 50%, base score ...
        """
        shown = top if top is not None else _EACH if len(self) > _SHORT else len(self)
        cards = (_card(self._titles[k], lines, shown) for k, lines in _by_class(self).items())
        return "\n\n".join(map("\n".join, cards))

    def __repr__(self) -> str:
        return self.to_text()


class Markers(ColumnResult[Marker]):
    """The markers of each class, heaviest first. They are not made by hand.

    >>> from sklearn.pipeline import make_pipeline
    >>> model = make_pipeline(fcakit.TextScaler(), fcakit.HypothesisClassifier())
    >>> list(fcakit.class_markers(model.fit(["ship", "horse"] * 9, [0, 1] * 9)).to_frame())
    ['class', 'weight', 'term', 'rare', 'rate', 'elsewhere']
    """

    _noun, _record = "marker", Marker

    def to_text(self, top: int | None = None) -> str:
        """Print the markers class by class.

        :param top: the most markers of a class. By default 10.
        :return: the lines.

        >>> from sklearn.pipeline import make_pipeline
        >>> model = make_pipeline(fcakit.TextScaler(), fcakit.HypothesisClassifier())
        >>> print(fcakit.class_markers(model.fit(["ship", "horse"] * 9, [0, 1] * 9)).to_text(0))
        0 (9 texts)...
        """
        found, parts = _by_class(self), []
        for label, title in self._titles.items():
            heading = ["weight", "in class", "elsewhere", "marker"]
            table = _table(heading, found.get(label, []), _marker, _EACH if top is None else top)
            parts.append("\n".join([visible(title), *table]))
        return "\n\n".join(parts)

    def __repr__(self) -> str:
        return self.to_text()


def scorecard(model: Any) -> Scorecard:
    """List all that a weighted model adds up.

    :param model: a fitted `HypothesisClassifier`, or a pipeline that ends in one.
    :return: each class's base score, and each generator with its points, rows and hit rate.

    >>> model = fcakit.HypothesisClassifier().fit({"km": [3, 24] * 20}, ["easy", "hard"] * 20)
    >>> sorted({line.hit_rate for line in fcakit.scorecard(model)})
    [0.5, 1.0]
    """
    learned, ensemble = _weighted(model)
    sizes, counts, attributes = learned.sizes, learned.counts, learned.attributes
    labels = np.append(np.arange(len(sizes)), ensemble.classes)
    texts = (conjunction(c, attributes) for c in conditions_of(ensemble.generators, attributes))
    rows = np.append(np.full(len(sizes), sizes.sum()), counts.precedents + counts.counterexamples)
    columns = {
        "class": objects(learned.classes[labels].tolist()),
        "points": np.append(ensemble.base, ensemble.weights),
        "conditions": objects([*[_BASE] * len(sizes), *texts]),
        "rows": rows,
        "hit_rate": np.append(sizes, counts.precedents) / np.maximum(1, rows),
        "base_rate": sizes[labels] / sizes.sum(),
    }
    return Scorecard(columns, class_titles(classifier_of(model)))._take(
        np.argsort(labels, kind="stable")
    )


def class_markers(model: Any) -> Markers:
    """List the terms by which a weighted model tells each class of texts.

    :param model: a fitted pipeline of a `TextScaler` and a `HypothesisClassifier`.
    :return: each marker with its weight and its rates. Its thresholds are in the `scorecard`.

    >>> corpus = fcakit.read_texts("examples/texts/genres")
    >>> from sklearn.pipeline import make_pipeline
    >>> model = make_pipeline(fcakit.TextScaler(), fcakit.HypothesisClassifier())
    >>> markers = fcakit.class_markers(model.fit(corpus.texts, corpus.labels))
    >>> "hero" in [marker.term for marker in markers if marker.label == "epic"]
    True
    """
    (learned, ensemble), scaler = _weighted(model), [None, *steps_of(model)[0]][-1]
    scaled = isinstance(scaler, FittedTextScaler) and scaler._scaled([""])
    texts = texts_of(scaled, learned.attributes)
    if not texts or (len(ensemble.weights) and not learned.class_rates):
        raise InputError("this model holds no rates of terms; fcakit.scorecard lists any model")
    sizes, classes, found = learned.sizes, learned.classes.tolist(), []
    others = sizes * (1 - np.eye(len(sizes))) / (sizes.sum() - sizes[:, None])  # their shares
    terms = terms_of(ensemble, texts)
    single = np.flatnonzero(ensemble.generators.sizes == 1)
    for places in grouped(single, marker_keys(ensemble, terms)):
        k, [(_, term, rare)] = ensemble.classes[places[0]], terms[places[0]]
        means = learned.class_rates.get(term, [np.nan] * len(sizes))
        elsewhere = others[k] @ means
        weight = ensemble.weights[places].sum()
        found.append(Marker(classes[k], weight, term, rare, means[k], elsewhere))
    found.sort(key=lambda marker: (marker.label, -marker.weight))
    kinds = {"class": object, "weight": float, "term": object, "rare": bool}
    kinds |= {"rate": float, "elsewhere": float}
    columns = {n: np.array([m[k] for m in found], t) for k, (n, t) in enumerate(kinds.items())}
    titles = zip(class_titles(classifier_of(model)).items(), sizes.tolist(), strict=True)
    return Markers(columns, {k: f"{title} ({plural(n, 'text')})" for (k, title), n in titles})


def _weighted(model: Any) -> tuple[Learned, Ensemble]:
    learned = classifier_of(model)._fitted()
    if learned.ensemble is None:
        raise InputError("the strict rule has no weights: it seeks hypotheses for each object")
    return learned, learned.ensemble


def _by_class(lines: ColumnResult[Any]) -> dict[Any, list[Any]]:
    found: dict[Any, list[Any]] = {}
    for line in lines:
        found.setdefault(line.label, []).append(line)
    return found


def _card(title: str, lines: list[Score], top: int) -> Iterator[str]:
    _, points, conditions, rows, _, share = lines[0]
    facts = [f"base rate {_share(share)}"]
    if conditions == _BASE:  # a selection may lack this line
        lines = lines[1:]
        facts = [plural(round(rows * share), "row"), *facts, f"base score {points:.2f}"]
    yield visible(f"{title} ({', '.join(facts)})")
    yield from _table(["points", "rows", "hit rate", "conditions"], lines, _score, top)


def _table(
    heading: list[str], lines: list[Any], cells: Callable[[Any], Any], top: int
) -> list[str]:
    rows = aligned([heading, *map(cells, lines[:top])], ">>><") if lines[:top] else []
    rest = [f"and {len(lines) - top:,} lighter"] * (len(lines) > top > 0)
    return ["  " + line for line in rows + rest]


def _score(line: Score) -> list[str]:
    return [f"{line.points:+.2f}", f"{line.rows:,}", _share(line.hit_rate), line.conditions]


def _marker(marker: Marker) -> list[str]:
    term = quoted(marker.term) + " (by being rare)" * marker.rare
    return [f"{marker.weight:.2f}", rate_text(marker.rate), rate_text(marker.elsewhere), term]


def _share(share: float) -> str:
    return f"{share:.0%}" if 0.095 < share < 0.995 or share in (0, 1) else f"{share:.1%}"

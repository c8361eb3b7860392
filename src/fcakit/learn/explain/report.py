"""Decisions as one HTML page, with the words that decided marked in each text.

The table and the texts are plain HTML. The hypotheses recur in many decisions, so the page holds
each once, as data, and its script lays them out where they are looked at.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from html import escape
from itertools import pairwise
from typing import Any

from scipy.sparse import issparse

from fcakit.core.context import Context
from fcakit.core.inputs.arguments import whole
from fcakit.core.inputs.text import fold
from fcakit.core.support.display import visible
from fcakit.core.support.files import File, writing
from fcakit.core.support.html import render
from fcakit.learn.explain.decisions import remark_on_unknown
from fcakit.learn.explain.evidence import Term
from fcakit.learn.explain.explanation import Explanation
from fcakit.learn.explain.hypothesis import WeightedHypothesis
from fcakit.learn.explain.outcomes import percent, sureness
from fcakit.learn.pipelines import class_titles, explain, steps_of, target_of
from fcakit.learn.scalers.fitted import FittedTableScaler, FittedTextScaler
from fcakit.scaling.texts.tokens import named_texts
from fcakit.tables.table import table_of

_CLASSES = 8  # whose scores a decision shows
_COLUMNS = 60  # of a wider table, a row lists its attributes
_LINE_ENDS = re.compile("\r\n|[\r\v\f\x85\u2028\u2029]")


@dataclass(frozen=True, repr=False)
class Report:
    """A page that needs no other file. A notebook shows it. It is not made by hand.

    >>> model = fcakit.HypothesisClassifier("strict").fit([[1, 0], [0, 1]], ["a", "b"])
    >>> fcakit.report(model, [[0, 1]]).html[:15]
    '<!DOCTYPE html>'
    """

    html: str
    """The whole page."""

    def save(self, path: File | None) -> None:
        """Write the page.

        :param path: the file, or None for standard output.

        >>> model = fcakit.HypothesisClassifier("strict").fit([[1, 0], [0, 1]], ["a", "b"])
        >>> fcakit.report(model, [[0, 1]]).save("report.html")
        """
        with writing(path) as file:
            file.write(self.html.encode(errors="replace"))

    def _repr_html_(self) -> str:
        # In a frame, its style and script stay out of the notebook's.
        style = 'sandbox="allow-scripts" style="width:100%;height:40em;border:0"'
        return f'<iframe title="Report" {style} srcdoc="{escape(self.html)}"></iframe>'

    def __repr__(self) -> str:
        return f"<Report: {len(self.html):,} characters of HTML>"


def report(model: Any, X: Any, *, top: int = 5, names: Iterable[object] | None = None) -> Report:
    """Explain each decision of a fitted model in a page.

    :param model: as for `explain`.
    :param X: the texts or rows. The page shows the texts, or the columns that the model reads.
    :param top: the number of hypotheses on each side that are shown at first, and marked in texts.
    :param names: names for the objects, in place of their own.
    :return: the page. It names precedents only where `Explanation.to_text` does.

    >>> model = fcakit.HypothesisClassifier().fit({"km": [3, 24] * 20}, ["easy", "hard"] * 20)
    >>> fcakit.report(model, {"km": [3]})
    <Report: ... characters of HTML>
    """
    top, found = whole("top", top, 1), explain(model, X, names=names)
    remark_on_unknown(model, X)
    before, classifier = steps_of(model)
    learned, scaler = classifier._learned, before[0] if before else classifier._learned.scaler
    texts, columns = [], {}
    if isinstance(scaler, FittedTextScaler):
        pairs = zip(named_texts(X)[0], found, strict=True)
        texts = [list(_marked(text, why, top, scaler)) for text, why in pairs]
    elif isinstance(scaler, FittedTableScaler) or not before:
        columns = _columns(X, scaler, None if before else classifier._objects(X)[0])
    target, titles = target_of(classifier), class_titles(classifier)
    data = _Data(titles)
    decisions = list(map(data.decision, found))
    values = {"target": target, "titles": titles, "sureness": sureness, "texts": texts}
    return Report(
        render(
            "fcakit.learn.explain",
            "report.html",
            **values,
            weighted=learned.ensemble is not None,
            explanations=found,
            has_distances=learned.profiles is not None,
            columns=columns,
            data={"top": top, "decisions": decisions, **data.shared(learned.class_rates)},
        )
    )


class _Data:
    """What the script reads. Every text is a position in ``words``, and stands there once."""

    def __init__(self, titles: dict[Any, str]) -> None:
        self._titles, self._places = titles, {label: k for k, label in enumerate(titles)}
        self._words: dict[str, int] = {}
        self._hypotheses: list[dict[str, Any]] = []
        self._compared: dict[int, set[int]] = defaultdict(set)  # the terms shown for each class
        self._known: dict[int, int] = {}  # explanations share their hypotheses

    def decision(self, why: Explanation) -> dict[str, Any]:
        ranked = sorted(why.probabilities, key=lambda label: -why.probabilities[label])[:_CLASSES]
        sides = why.reasons_for, why.reasons_against
        terms = (term for side in sides for h in side for term in _terms(why, h))
        rates = {self._word(name): why._here.get(column) for column, name, _ in terms}
        for label in why.label, why.rival:
            self._compared[self._places[label]].update(rates)
        return {
            "classes": [self._score(why, label) for label in ranked],
            "sides": [[self._hypothesis(h, why) for h in side] for side in sides],
            "rates": {word: float(f"{rate:.3g}") for word, rate in rates.items() if rate},
            "notes": [self._word(note) for note in (why._remark, why._distance_text) if note],
        }

    def shared(self, class_rates: Any) -> dict[str, Any]:
        classes, words = list(map(self._word, self._titles.values())), list(self._words)
        means = {
            k: {term: class_rates[words[term]][k] for term in terms if words[term] in class_rates}
            for k, terms in self._compared.items()
        }
        return {
            "classes": classes,
            "hypotheses": self._hypotheses,
            "means": means,
            "words": list(map(visible, words)),
        }

    def _score(self, why: Explanation, label: Any) -> list[float]:
        numbers = round(why.base[label], 2), round(why.scores[label], 2)
        share = percent(why.probabilities[label]) * (why.decision.outcome != "atypical")
        return [self._places[label], self._word(share), *numbers]

    def _hypothesis(self, h: WeightedHypothesis, why: Explanation) -> int:
        if id(h) not in self._known:
            self._known[id(h)] = len(self._hypotheses)
            shows_all, terms = h._source.shows_precedents, _terms(why, h)
            parts = (f"{h._spelled(k, True)} ({w:.2f})" for k, w in enumerate(h._weights))
            lists = {
                "conditions": h.conditions,
                "generators": parts if len(h._weights) > 1 else (),
                "precedents": h._names(True, shows_all),
                "counterexamples": h._names(False, shows_all),
                "shared": h.shared if shows_all else (),
            }
            # Tuples, since so many lists would keep the garbage collector busy.
            entry: dict[str, Any] = {n: tuple(map(self._word, some)) for n, some in lists.items()}
            entry["label"], entry["weight"] = self._places[h.label], round(h.weight, 4)
            entry["counts"] = h.precedent_count, h.counterexample_count
            entry["terms"] = tuple((self._word(name), int(rare)) for _, name, rare in terms)
            self._hypotheses.append(entry)
        return self._known[id(h)]

    def _word(self, text: str) -> int:
        return self._words.setdefault(text, len(self._words))


def _terms(why: Explanation, hypothesis: WeightedHypothesis) -> Sequence[Term]:
    return why._wording.terms[hypothesis._first] if why._wording else ()


def _columns(X: Any, scaler: object, context: Context | None) -> dict[str, Sequence[str]]:
    """The cells of the columns that the model reads, or else each row's attributes."""
    if isinstance(scaler, FittedTableScaler):
        table = table_of(X.toarray() if issparse(X) else X)
        used = [name for name, scale in scaler.scaling_.scales.items() if scale.attributes(name)]
        if len(used) <= _COLUMNS and set(map(fold, used)) <= set(map(fold, table.names)):
            return {name: table[name] for name in used}
        context = context or scaler.context(X)
    assert context is not None
    labels = context._attribute_labels
    return {"attributes": [", ".join(row) for row in labels.origins.names(context._rows)]}


def _marked(
    text: str, why: Explanation, top: int, scaler: FittedTextScaler
) -> Iterator[tuple[str, str]]:
    """The pieces of a text, each with its CSS classes. It is cut wherever a term starts or ends.

    A term that counts by being rare is not marked, since no occurrence of it speaks for the class.
    """
    shown = [("for", h) for h in why.reasons_for[:top]]
    shown += [("against", h) for h in why.reasons_against[:top]]
    spans = scaler.scaling_.finder(text)
    changes: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for n, (_, hypothesis) in enumerate(shown):
        rates = zip(hypothesis.generator, why.rates(hypothesis), strict=True)
        for attribute in {rate.term: name for name, rate in rates if not rate.rare}.values():
            for start, end in spans(attribute):
                changes[start].append((n, 1))
                changes[end].append((n, -1))

    @cache
    def classes(*depths: int) -> str:
        here = [n for n, depth in enumerate(depths) if depth]
        return " ".join([*dict.fromkeys(shown[n][0] for n in here), *(f"h{n}" for n in here)])

    depths = [0] * len(shown)
    for start, end in pairwise(sorted({0, len(text), *changes}) if text.strip() else ()):
        for n, step in changes[start]:
            depths[n] += step
        yield _LINE_ENDS.sub("\n", text[start:end]), classes(*depths)

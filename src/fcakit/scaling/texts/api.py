"""Conceptual scaling of texts: which terms occur in each, and how often the common ones do."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import regex

from fcakit.compiled.types import Flags, Floats, Indices, Int64s
from fcakit.core.context import Context
from fcakit.core.errors import InputError
from fcakit.core.inputs.arguments import whole
from fcakit.core.labels import Labels
from fcakit.core.origins import Bound, Origin
from fcakit.core.sets import Sets, checked_positions, offsets_of
from fcakit.scaling.texts.cuts import Cuts
from fcakit.scaling.texts.options import TextOptions
from fcakit.scaling.texts.spelling import Spelling
from fcakit.scaling.texts.terms import Counts, without_gaps
from fcakit.scaling.texts.tokens import TOKEN, Tokens, named_texts, pattern_of
from fcakit.scaling.texts.vocabulary import (
    Stemmer,
    Vocabulary,
    markers_of,
    stemmed,
    stemmer_of,
    style_words,
)

_FEW_TEXTS = 30  # with fewer, a term that only one of them has is kept
_FEW_TOKENS = 10_000  # with fewer, so is a phrase that occurs once
_UNASKED = 5  # the most occurrences that a pair of characters needs to count as a word
_PARTS = 8  # rates are cut at their octiles
_COMMON = 50  # the words by which a text is known to be in the precedents' language
_SHORTER, _LONGER = 0.5, 4  # between these multiples of the usual length, a text is fully trusted
_PAGE = 300  # tokens. Differences of less do not matter
_WORDLIKE = regex.compile(r"[^\p{P}\s]")
_PLAIN: dict[str, Any] = {"ngrams": 1, "beginnings": 0, "frequent": 0}


def scale_texts(texts: Any, names: Iterable[object] | None = None, **options: Any) -> Context:
    """Make the context of some texts and the words in them.

    :param texts: a list of strings, a mapping from names to strings, or a series.
    :param names: names for the texts, in place of their keys or positions.
    :param options: those of `TextScaler`, but by default only single words are attributes.
    :return: a context with an object for each text.

    >>> fcakit.scale_texts({"sea": "A grey wave.", "land": "A grey horse."}).intent(["sea", "land"])
    ('a', 'grey')
    """
    chosen = TextOptions(**(options if options.get("style") else _PLAIN | options))
    context = TextScaling.fit(texts, chosen, every=True)[1].context
    # Punctuation shows an author's style, but in an intent it is noise.
    words = [m for m in context.attributes if _WORDLIKE.search(m) or m in chosen.markers]
    context = context.subcontext(attributes=words)
    return context if names is None else Context(context._rows, names, context._attribute_labels)


class Measured(NamedTuple):
    """Some texts as a context, with the figures behind its crosses."""

    context: Context
    rates: Any
    """A sparse matrix of texts × terms, in per cent."""
    lengths: Int64s


@dataclass(eq=False)
class TextScaling:
    """The terms and thresholds of some texts, which give new texts the same attributes.

    A text with none of the `common` terms is empty or foreign. That it lacks all the other words
    is then no evidence, so it has no attributes but the words that are in it.
    """

    options: TextOptions
    spelling: Spelling
    terms: list[str]
    cuts: Cuts
    common: Indices
    length: int
    """The precedents' median length in tokens, or 0 if it is not known."""

    @classmethod
    def fit(
        cls, texts: Any, options: TextOptions, *, every: bool = False, least: int | None = None
    ) -> tuple["TextScaling", Measured]:
        """The scaling of these texts, and their context.

        :param every: whether all terms are kept, however large the vocabulary.
        :param least: the number of texts that must have a term, unless the options say.
        """
        texts, names = named_texts(texts)
        if not texts:
            raise InputError("there are no texts")
        written = Tokens.written(list(map(Spelling().unbroken, texts)))
        spelling = Spelling.of(written.words)
        tokens = written.respelled(spelling.normal(written.words))
        stem = stemmer_of(options.stem, _by_frequency(tokens))
        tokens = stemmed(tokens, stem, spelling)
        least = options.min_texts or least or (1 if len(texts) < _FEW_TEXTS else 2)
        usual = 2 if options.ngrams else _UNASKED
        repeats = options.min_texts or max(least, min(usual, 1 + len(tokens.codes) // _FEW_TOKENS))
        found = Vocabulary.of(tokens, options, markers_of(options, stem, spelling), repeats, 2)
        usable = style_words(written, tokens) if options.style else None
        found = found.chosen(least, every or options.min_texts is not None, usable)
        rates, graded = found.rates(), found.graded(options.frequent)
        cuts = Cuts.fit(rates, np.arange(len(found.terms)), graded, _PARTS)
        words = (k for k in found.shared().tolist() if _WORDLIKE.search(found.terms[k]))
        common = np.fromiter(islice(words, _COMMON * options.words), np.int64)
        scaling = cls(options, spelling, found.terms, cuts, common, int(np.median(found.lengths)))
        return scaling, scaling._measured(rates, found.lengths, names)

    @cached_property
    def shown(self) -> Sequence[str]:
        """The terms as people write them."""
        return without_gaps(self.terms) if self.spelling.mended else self.terms

    @cached_property
    def attributes(self) -> tuple[str, ...]:
        """``upon`` and ``upon=0``, and shares of all tokens such as ``upon>0.2%``."""
        conditions, shown = self.cuts.conditions(), self.shown
        endings = {c: c + "%" for c in set(conditions)} | {">0": "", "≤0": "=0"}
        pairs = zip(self.cuts.columns.tolist(), conditions, strict=True)
        return tuple([shown[k] + endings[condition] for k, condition in pairs])

    @cached_property
    def _labels(self) -> Labels:
        return Labels("attribute", len(self.attributes), self.attributes, self._origins)

    def _origins(self) -> Iterator[Origin]:
        cuts = self.cuts
        rows = self.attributes, cuts.columns.tolist(), cuts.values.tolist(), cuts.conditions()
        for name, term, value, condition in zip(*rows, strict=True):
            origin = Origin(name, self.shown[term], "range", ())
            text = condition[1:] + "%" * (value != 0)
            if condition[0] == ">":
                yield origin._replace(low=Bound(value, text, False))
            else:
                yield origin._replace(high=Bound(value, text, True), shown="0" * (value == 0))

    def apply(self, texts: Any) -> Measured:
        """The context of any texts."""
        texts, names = named_texts(texts)
        stem = self._stemmer()
        markers = markers_of(self.options, stem, self.spelling)
        found = Vocabulary.of(self._tokens(texts, stem), self.options, markers)
        rates = Counts(found.terms, found.rates()).of(self.terms)
        return self._measured(rates, found.lengths, names)

    def _measured(self, rates: Any, lengths: Int64s, names: Iterable[object] | None) -> Measured:
        rows = self.cuts.apply(rates)
        known = (rates[:, self.common].sum(axis=1) if len(self.common) else lengths) > 0
        if self.options.frequent and not known.all():
            kept = known[rows.owners]
            if self.spelling.mended:
                kept[~kept] = self._are_words(rows.members[~kept])
            rows = Sets(
                offsets_of(kept.view(np.int8))[rows.offsets], rows.members[kept], rows.width
            )
        return Measured(Context(rows, names, self._labels), rates, lengths)

    def _are_words(self, attributes: Indices) -> Flags:
        """Which of these attributes say no more than that a text has some word."""
        cuts, words = self.cuts, np.strings.isalnum(np.array(self.terms, "U1"))
        return np.asarray((cuts.above & (cuts.values == 0) & words[cuts.columns])[attributes])

    def trust(self, lengths: Int64s) -> Floats:
        """How far the evidence of texts of these lengths counts: 1 if the precedents were alike.

        A page lacks most words of a novel, and a novel has most words of any page, whoever
        wrote them.
        """
        ratios = (lengths + _PAGE) / (self.length + _PAGE) if self.length else np.ones(len(lengths))
        return np.minimum(1, np.minimum(ratios / _SHORTER, _LONGER / ratios))

    def finder(self, text: str) -> Callable[[str], list[tuple[int, int]]]:
        """A function that says from where to where an attribute's term stands in this text."""
        tokens = self._tokens([text], self._stemmer())
        places = [token.span() for token in TOKEN.finditer(self.spelling.unbroken(text))]

        def spans(attribute: str) -> list[tuple[int, int]]:
            term = self.terms[self.cuts.columns[self._labels.locate(attribute)[0]]]
            firsts, more = tokens.find(term).tolist(), term.count(" ")
            return [(places[k][0], places[k + more][1]) for k in firsts]

        return spans

    def _tokens(self, texts: Sequence[str], stem: Stemmer) -> Tokens:
        written = Tokens.written(list(map(self.spelling.unbroken, texts)))
        return stemmed(written.respelled(self.spelling.normal(written.words)), stem, self.spelling)

    def _stemmer(self) -> Stemmer:
        return stemmer_of(self.options.stem, (w for term in self.terms for w in term.split(" ")))

    def keeping(self, attributes: Collection[str]) -> "TextScaling":
        """A scaling with only these attributes, and only the terms that they need."""
        if not self.spelling.mended:  # in version 1, every term has a say in what a text gets
            return self
        kept = np.sort(self._labels.locate(attributes))
        used = np.union1d(self.cuts.columns[kept], self.common)
        columns = np.searchsorted(used, self.cuts.columns[kept])
        cuts = Cuts(columns, self.cuts.values[kept], self.cuts.above[kept])
        terms = [self.terms[k] for k in used.tolist()]
        return replace(self, terms=terms, cuts=cuts, common=np.searchsorted(used, self.common))

    def to_dict(self) -> dict[str, Any]:
        return {
            "options": asdict(self.options),
            "spelling": self.spelling._asdict(),
            "terms": self.terms,
            "cuts": self.cuts.to_dict(),
            "common": self.common.tolist(),
            "length": self.length,
        }

    @classmethod
    def from_dict(cls, saved: Any) -> "TextScaling":
        options, terms = TextOptions(**saved["options"]), saved["terms"]
        if not isinstance(terms, list) or not all(isinstance(t, str) and t for t in terms):
            raise ValueError("the terms are no list of words")
        if "spelling" in saved:
            spelling = Spelling(**{name: bool(flag) for name, flag in saved["spelling"].items()})
            common = saved["common"]
        else:  # version 1, where any word makes a text known
            spelling = Spelling(mended=False)
            markers = {pattern_of(marker, spelling) for marker in options.markers}
            words = (k for k, term in enumerate(terms) if term in markers or _WORDLIKE.search(term))
            common = list(words) * options.words
        cuts = Cuts.from_dict(saved["cuts"], len(terms))
        length = whole("the length", saved.get("length", 0), 0, 2**62)
        return cls(options, spelling, terms, cuts, checked_positions(common, len(terms)), length)


def _by_frequency(tokens: Tokens) -> Iterator[str]:
    for k in np.argsort(-np.bincount(tokens.codes), kind="stable").tolist():
        yield tokens.words[k]

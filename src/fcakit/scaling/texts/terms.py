"""Counting the terms of texts: words, phrases, parts of words, and markers.

A term is spelled as the pattern that finds it: ``upon``, ``of the``, ``*ing``, ``un*``, ``*ati*``.
"""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import regex
from scipy.sparse import csc_array, hstack

from fcakit.compiled.types import Indices
from fcakit.scaling.texts.pieces import UNSPACED, are_unspaced
from fcakit.scaling.texts.tokens import Tokens
from fcakit.tables.column import Coded

_GAP = regex.compile(rf" (?<=[{UNSPACED}]\p{{M}}* )(?=[{UNSPACED}])")


class Counts(NamedTuple):
    """How often each text (a row of the sparse matrix) has each term."""

    terms: list[str]
    matrix: Any

    def of(self, terms: Sequence[str]) -> Any:
        """The columns of these terms. One that the texts lack is empty."""
        height, width = self.matrix.shape
        places = dict(zip(reversed(self.terms), range(width - 1, -1, -1), strict=True))
        padded = hstack([self.matrix, csc_array((height, 1), dtype=self.matrix.dtype)], "csc")
        return padded[:, [places.get(term, width) for term in terms]]


def without_gaps(terms: Sequence[str]) -> Sequence[str]:
    """Terms as people write them: no space between two characters of a script that has none."""
    lines = "\n".join(terms)
    return _GAP.sub("", lines).split("\n") if " " in lines else terms


def word_counts(tokens: Tokens) -> Counts:
    return _tally(tokens, tokens.words, tokens.owners, tokens.codes)


def phrase_counts(tokens: Tokens, longest: int | None, least: int) -> Iterator[Counts]:
    """For each length from 2, the phrases that occur at least `least` times.

    Without `longest`, these are the pairs of characters in a script without spaces.
    """
    usable = np.ones(len(tokens.words), np.bool_)
    if longest is None:
        usable = are_unspaced(tokens.words)
        longest = 2 if usable.any() else 1
    if longest == 1:
        return
    heads, names = np.where(usable[tokens.codes], tokens.codes.astype(np.int64), -1), tokens.words
    for length in range(2, longest + 1):
        places = tokens.starts(length)
        places = places[(heads[places] >= 0) & usable[tokens.codes[places + length - 1]]]
        keys = heads[places] * len(tokens.words) + tokens.codes[places + length - 1]
        keys, codes, totals = np.unique(keys, return_inverse=True, return_counts=True)
        kept = totals >= least
        before, lasts = (part.tolist() for part in np.divmod(keys[kept], len(tokens.words)))
        names = [f"{names[a]} {tokens.words[b]}" for a, b in zip(before, lasts, strict=True)]
        places, codes = places[kept[codes]], (np.cumsum(kept) - 1)[codes[kept[codes]]]
        heads = np.full(len(heads), -1)
        heads[places] = codes
        yield _tally(tokens, names, tokens.owners[places], codes)


def part_counts(words: Counts, length: int) -> Counts:
    """The character n-grams within words. A word counts once for each that it has."""
    parts = [_parts(word, length) for word in words.terms]
    names, codes = Coded.of(list(chain.from_iterable(parts)))
    owners = np.repeat(np.arange(len(parts)), list(map(len, parts)))
    return Counts(list(names), words.matrix @ _cells(owners, codes, len(parts), len(names)))


def beginning_counts(words: Counts, length: int, least: int) -> Counts:
    """The beginnings that at least `least` distinct words share."""
    heads, codes = Coded.of([word[:length] for word in words.terms])
    shared = np.flatnonzero(np.bincount(codes) >= least).tolist()
    kept = [k for k in shared if len(heads[k]) == length and heads[k][0].isalnum()]
    places = np.full(len(heads), -1)
    places[kept] = np.arange(len(kept))
    owners = np.flatnonzero(places[codes] >= 0)
    table = _cells(owners, places[codes[owners]], len(codes), len(kept))
    return Counts([f"{heads[k]}*" for k in kept], words.matrix @ table)


def _parts(word: str, length: int) -> dict[str, None]:
    if len(word) < length or not word[0].isalnum():
        return {}
    inner = (f"*{word[k : k + length]}*" for k in range(len(word) - length + 1))
    return dict.fromkeys([f"{word[:length]}*", *inner, f"*{word[-length:]}"])


def marker_counts(tokens: Tokens, markers: Sequence[str]) -> Counts:
    owners = [tokens.owners[tokens.find(marker)] for marker in markers]
    codes = np.repeat(np.arange(len(markers)), list(map(len, owners)))
    return _tally(tokens, list(markers), np.concatenate(owners), codes)


def _tally(tokens: Tokens, terms: list[str], owners: Indices, codes: Indices) -> Counts:
    return Counts(terms, _cells(owners, codes, len(tokens), len(terms)))


def _cells(rows: Indices, columns: Indices, *shape: int) -> Any:
    """How often each cell is named. Kept by columns, ascending rows need no sorting."""
    return csc_array((np.ones(len(rows), np.int32), (rows, columns)), shape)

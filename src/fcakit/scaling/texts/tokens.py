"""Texts in any script as sequences of tokens: words, numbers and punctuation marks."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import regex

from fcakit.compiled.types import Indices, Int32s
from fcakit.core.errors import InputError
from fcakit.core.frames import open_frame
from fcakit.core.inputs.text import text_of
from fcakit.core.sets import Sets, offsets_of
from fcakit.scaling.texts.pieces import LETTER, pieces_of
from fcakit.scaling.texts.spelling import Spelling
from fcakit.tables.column import Coded

_INSIDE = r"[\p{M}\xad\u200c\u200d\u2060]"
_TOKEN = (
    r"{letter}++(?:(?:{inside}|[\-‐‑'’](?={letter})|(?<=\d)[.,](?=\d)){letter}*+)*+"
    r"|\.{{2,}}|-{{2,}}|(?![\s\p{{C}}\p{{M}}])\X"
)
TOKEN = regex.compile(_TOKEN.format(letter=LETTER, inside=_INSIDE), regex.V1)
_PATTERN = regex.compile(_TOKEN.format(letter=f"[{LETTER}*]", inside=_INSIDE), regex.V1)


def pattern_of(marker: str, spelling: Spelling) -> str:
    """A user's phrase as a term: normal tokens with a space between, where ``*`` is any letters."""
    parts = _PATTERN.findall(marker)
    pairs = zip(parts, spelling.normal(parts), strict=True)
    return " ".join(part if part == "*" else normal for part, normal in pairs)


class Tokens:
    """Text ``i`` is ``codes[offsets[i]:offsets[i + 1]]``, as positions in ``words``."""

    def __init__(self, words: list[str], codes: Indices, offsets: Indices) -> None:
        self.words, self.codes, self.offsets = words, codes, offsets
        self.unstemmed: Tokens | None = None  # if given, parts of words are sought there

    @classmethod
    def written(cls, texts: Sequence[str]) -> "Tokens":
        """The tokens as they are written. Until they are `respelled`, `words` may repeat."""
        words, simple, codes, offsets = pieces_of(texts)
        others = np.flatnonzero(~simple).tolist()
        parts = [TOKEN.findall(words[k]) for k in others]
        sizes = np.ones(len(words), np.int64)
        sizes[others] = list(map(len, parts))
        # Each piece is replaced by its tokens, in the list of words and then in the texts.
        spelled: list[str] = []
        done = 0
        for k, tokens in zip(others, parts, strict=True):
            spelled += words[done:k] + tokens
            done = k + 1
        spelled += words[done:]
        if np.all(sizes == 1):
            return cls(spelled, codes, offsets)
        places = np.arange(len(spelled), dtype=np.int32)
        runs = Sets(offsets_of(sizes), places, len(spelled)).take(codes)
        return cls(spelled, runs.members, runs.offsets[offsets])

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def owners(self) -> Int32s:
        """For each token, the text that it is in."""
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.offsets))

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {word: k for k, word in enumerate(self.words)}

    def respelled(self, spellings: Sequence[str]) -> "Tokens":
        """The same texts with another spelling for each of `words`. Equal ones become one word."""
        words, codes = Coded.of(spellings)
        return Tokens(list(words), codes.take(self.codes), self.offsets)

    def starts(self, length: int) -> Indices:
        """The places from which this many tokens lie within one text."""
        owners = self.owners
        return np.flatnonzero(owners[length - 1 :] == owners[: max(0, len(owners) - length + 1)])

    def find(self, term: str) -> Indices:
        """The places where a term starts."""
        parts = term.split(" ")
        places = self.starts(len(parts))
        for k, part in enumerate(parts):
            tokens = (self.unstemmed or self) if "*" in part else self
            fits = np.zeros(len(tokens.words), np.bool_)
            if "*" in part:
                wild = regex.compile(".*".join(map(regex.escape, part.split("*"))))
                fits[:] = [wild.fullmatch(word) is not None for word in tokens.words]
            elif part in self._positions:
                fits[self._positions[part]] = True
            places = places[fits[tokens.codes[places + k]]]
        return places


def named_texts(texts: Any) -> tuple[list[str], Iterable[object] | None]:
    """The texts of a sequence, a mapping, a series or a single column, and their names if any."""
    names: Iterable[object] | None = None
    if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
        raise InputError("give a list of texts, even if there is only one")
    if isinstance(texts, Mapping):
        names, texts = list(texts), texts.values()
    elif opened := open_frame(texts.to_frame() if hasattr(texts, "to_frame") else texts):
        frame, names = opened
        if len(frame.columns) != 1:
            raise InputError(f"give the column of texts, not a table of {len(frame.columns)}")
        texts = frame[:, 0].to_list()
    elif isinstance(texts, np.ndarray) and texts.shape[1:] == (1,):
        texts = texts[:, 0]
    texts = list(texts)
    for k, text in enumerate(texts):
        if not isinstance(text, str):
            if type(text) is bytes or (not np.isscalar(text) and text_of(text)):
                raise InputError(f"text {k} must be a string, not {type(text).__name__}")
            texts[k] = text_of(text)
    return texts, names

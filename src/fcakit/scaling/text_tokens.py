"""Texts in any script as sequences of tokens: words, numbers and punctuation marks."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain, count
from typing import Any

import numpy as np
import regex
from numpy.typing import NDArray

from fcakit.core.errors import InputError
from fcakit.core.frames import open_frame
from fcakit.core.sets import Indices, Sets, offsets_of
from fcakit.scaling.column import Coded
from fcakit.scaling.text import text_of

# Scripts without spaces have a token for each character, and phrases stand in for their words.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTER = rf"[[\p{{L}}\p{{N}}]--[{_UNSPACED}]]"
_INSIDE = r"[\p{M}\xad\u200c\u200d\u2060]"
_TOKEN = (
    r"{letter}(?:{letter}|{inside}|[\-‐‑'’](?={letter})|(?<=\d)[.,](?=\d))*"
    r"|\.{{2,}}|-{{2,}}|(?![\s\p{{C}}\p{{M}}])\X"
)
TOKEN = regex.compile(_TOKEN.format(letter=_LETTER, inside=_INSIDE), regex.V1)
_PATTERN = regex.compile(_TOKEN.format(letter=f"[{_LETTER}*]", inside=_INSIDE), regex.V1)

# Typography differs between editions, not between authors. U+0301 is left over only as a stress.
_PLAIN = str.maketrans("‐‑‘’ʼ“”„«»–―", '--\'\'\'"""""——', "\xad\u200c\u200d\u2060\ufe0f")
_STRESS = regex.compile(r"(?<=\p{Cyrillic})\u0301|(?<=i)\u0307")


def normal(token: str) -> str:
    """A token without its letter case, typography and invisible characters."""
    if token == "*":
        return "∗"  # in a term, the asterisk stands for any letters
    if token.isascii():
        return "—" if token.startswith("--") else token.lower()
    token = unicodedata.normalize("NFKC", token.translate(_PLAIN)).lower().replace("ß", "ss")
    return _STRESS.sub("", token).replace(" ", "") or token


def pattern_of(marker: str) -> str:
    """A user's phrase as a term: normal tokens with a space between, where ``*`` is any letters."""
    return " ".join(part if part == "*" else normal(part) for part in _PATTERN.findall(marker))


class Tokens:
    """Text ``i`` is ``codes[offsets[i]:offsets[i + 1]]``, as positions in ``words``."""

    def __init__(self, words: list[str], codes: Indices, offsets: Indices) -> None:
        self.words, self.codes, self.offsets = words, codes, offsets

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Tokens":
        # What stands between spaces recurs, so only its distinct forms go through the pattern.
        forms: dict[str, int] = defaultdict(count().__next__)
        pieces = [np.fromiter(map(forms.__getitem__, text.split()), np.int64) for text in texts]
        found = [
            [form] if form.isascii() and form.isalnum() else TOKEN.findall(form) for form in forms
        ]
        spelled = Coded.of(list(chain.from_iterable(found)))
        bounds = offsets_of(np.fromiter(map(len, found), np.int64))
        places = np.concatenate([np.empty(0, np.int64), *pieces])
        runs = Sets(bounds, np.asarray(spelled.codes), len(spelled.texts)).take(places)
        offsets = runs.offsets[offsets_of(np.fromiter(map(len, pieces), np.int64))]
        return cls(spelled.texts, runs.members, offsets).respelled(normal)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def owners(self) -> NDArray[np.int32]:
        """For each token, the text that it is in."""
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.offsets))

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {word: k for k, word in enumerate(self.words)}

    def respelled(self, spell: Callable[[str], str]) -> "Tokens":
        words, codes = Coded.of(list(map(spell, self.words)))
        return Tokens(words, codes[self.codes], self.offsets)

    def starts(self, length: int) -> Indices:
        """The places from which this many tokens lie within one text."""
        owners = self.owners
        return np.flatnonzero(owners[length - 1 :] == owners[: max(0, len(owners) - length + 1)])

    def find(self, term: str) -> Indices:
        """The places where a term starts."""
        parts = term.split(" ")
        places = self.starts(len(parts))
        for k, part in enumerate(parts):
            fits = np.zeros(len(self.words), np.bool_)
            if "*" in part:
                wild = regex.compile(".*".join(map(regex.escape, part.split("*"))))
                fits[:] = [wild.fullmatch(word) is not None for word in self.words]
            elif part in self._positions:
                fits[self._positions[part]] = True
            places = places[fits[self.codes[places + k]]]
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

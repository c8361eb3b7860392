"""What a guess about a file returns."""

from typing import Generic, NamedTuple, TypeVar

Guessed = TypeVar("Guessed", covariant=True)


class Guess(NamedTuple, Generic[Guessed]):
    """Something that a file does not state. A rule returns one, or None where it does not apply."""

    value: Guessed
    reason: str  # a clause about the file, as in "the last row holds totals"
    option: str  # what a user types to decide otherwise

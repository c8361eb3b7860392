"""Which sheet of a workbook holds the data."""

from collections.abc import Mapping

from fcakit.formats.guess.guess import Guess

_SMALL = 1 / 4  # of the largest sheet's weight
_AMPLE = 100  # a weight that is never small: 11 rows of 3 columns


def data_sheet(shapes: Mapping[str, tuple[int, int]]) -> Guess[str]:
    """The first that is not small. A cover or a page of notes is narrow, so width counts twice."""
    weights = {name: h * w**2 * (min(h, w) > 1) for name, (h, w) in shapes.items()}
    name = next(n for n, w in weights.items() if w >= min(_SMALL * max(weights.values()), _AMPLE))
    others = " or ".join(repr(other) for other in shapes if other != name)
    return Guess(name, f"sheet {name!r} is the first to hold a table", f"--sheet {others}")

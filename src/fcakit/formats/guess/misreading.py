"""Results that show that the guesses behind them were wrong."""

import re
from shlex import quote
from typing import TYPE_CHECKING

from fcakit.core.context import Context
from fcakit.core.errors import InputError

if TYPE_CHECKING:
    from fcakit.scaling.fitted import Scaling

_CODED = re.compile(r"\d+((:-?[\d.]+)+|\([\d.]+\))")  # such as 3:9:2 or 1(0.5)
_MANY = 1 / 5  # of the items
_FEW = 20  # categories; a lone column with more is a log or a list of words


def check_plausible(context: Context, format: str, scaling: "Scaling | None") -> None:
    if scaling and not context.shape[1] and context.shape[0] and "object" not in scaling.scales:
        scale = quote(f"{list(scaling.scales)[-1]}=nominal")
        raise InputError(f"no column gives an attribute; --scale {scale} makes one of each value")
    lone = scaling and [scale.kind for scale in scaling.scales.values()] == ["nominal"]
    if lone and (context.shape[1] > _FEW or "column 1=" in "".join(context.attributes)):
        raise InputError(
            "each line holds one value, so no two occur together; put each object's items on "
            "one line, or give --from table to make each line an object"
        )
    coded = list(filter(_CODED.fullmatch, context.attributes)) if "baskets" in format else []
    if len(coded) > _MANY * context.shape[1]:
        raise InputError(f"the format is unknown; if {coded[0]!r} is an item, give --from {format}")

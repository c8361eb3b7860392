"""Which side of its concepts an order compares. No other file asks."""

from typing import NamedTuple, TypeVar

from fcakit.core.context import Context
from fcakit.core.labels import Labels
from fcakit.core.lectic import Order, Position
from fcakit.core.sets import Sets

T = TypeVar("T")


class Orientation(NamedTuple):
    """A context as it is mined in some order.

    Blocks hold one side of each concept, its *mined set*. That is the intent, unless the context
    is wide, and is quicker to mine transposed. Then it is the extent.
    """

    context: Context
    order: Order

    def pick(self, for_intents: T, for_extents: T) -> T:
        """The one that belongs to the mined side."""
        return for_extents if self.order.side == "objects" else for_intents

    def arranged(self, for_intents: T, for_extents: T) -> tuple[T, T]:
        """The one for the mined side, and then the other. Arranging twice gives the pair back."""
        return self.pick((for_intents, for_extents), (for_extents, for_intents))

    @property
    def labels(self) -> Labels:
        """The names of what mined sets hold."""
        return self.context._object_labels if self._transposed else self.context._attribute_labels

    @property
    def rows(self) -> Sets:
        """The sets whose intersections are the mined sets."""
        return self.context._columns if self._transposed else self.context._rows

    def mined(self, intents: Sets) -> Sets:
        """The mined sets of the concepts with these intents."""
        return self.context._extents(intents) if self._transposed else intents

    def intents(self, mined: Sets) -> Sets:
        return self.context._intents(mined) if self._transposed else mined

    def extents(self, mined: Sets) -> Sets:
        return mined if self._transposed else self.context._extents(mined)

    def position(self, attributes: Sets) -> Position:
        """Where one set of attributes stands. In an order of extents, it stands for its extent."""
        return self.order._position(self.mined(attributes)[0])

    @property
    def _transposed(self) -> bool:
        return self.pick(False, True)

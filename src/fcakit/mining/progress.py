"""The bar of a mining run, with the estimated number of concepts."""

from collections.abc import Callable
from time import perf_counter
from typing import Any

from fcakit.core.lectic import Range
from fcakit.core.support.display import plural, roughly
from fcakit.core.support.progress import QUIET, Bar
from fcakit.mining.estimate import Estimator
from fcakit.mining.schedule.threads import Piece

_REFRESH = 0.2
_PROBING = 0.04  # the share of the time that may go into the estimate
_MOST_PROBES = 4096


class MiningBar(Bar):
    """Its total is the concepts that are passed, and an estimate of those ahead, or ``least()``."""

    def __init__(
        self, estimator: Estimator, least: Callable[[], float], span: Range, progress: bool | None
    ) -> None:
        super().__init__("Mining", progress)
        self._least = least
        self._estimator, self._ahead, self._behind, self._due = estimator, span, 0, 0.0

    def update(self, found: int, piece: Piece[Any] | None) -> None:
        """Note how many concepts are found, and the next piece in lectic order, if it is there."""
        if not self.shown:
            return
        if piece:
            self._ahead = Range(piece.stop, self._ahead.stop)
            self._behind += piece.found
        self._due = self._due or perf_counter() + QUIET  # the first step may have had to compile
        if perf_counter() >= self._due:
            began = perf_counter()
            self._estimator.refine(_MOST_PROBES, _PROBING * _REFRESH)
            total = max(1, found, self._least(), self._behind + self._estimator.count(*self._ahead))
            self.share = found / total
            self.text = f"{plural(found, 'concept')} of about {roughly(total)}"
            self._due = began + max(_REFRESH, min(2, (perf_counter() - began) / _PROBING))

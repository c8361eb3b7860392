"""How many concepts there are, and where, from random probes of the search tree.

This is Knuth's estimator (1975), with a quota of probes shared out at each node so that no node
is opened twice. A node that is reached with probability p stands for 1/p nodes.
"""

from bisect import bisect_left
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from fcakit.core.lectic import BEGINNING, END, Position, Range, branch, key
from fcakit.mining.engine.miner import Engine
from fcakit.mining.search import COUNT_ONLY, Search

_EXACT = 2000  # subtrees of up to about this many concepts are counted


class Estimator:
    """An unbiased estimate of the number of concepts in any range, which probing improves."""

    def __init__(self, search: Search, seed: int = 0) -> None:
        self._search = search
        self._engine = Engine.prepare(search, COUNT_ONLY)()
        self._random = np.random.default_rng(seed)
        self._samples: list[tuple[Position, float]] = []
        self.probes = 0

    def probe(self, quota: int) -> Iterator[None]:
        """Add ``quota`` probes. Yields after each node, so that the caller can pause."""
        samples = []
        pending = [(Range(), 1.0, float(quota))]
        while pending:
            span, weight, probes = pending.pop()
            step = self._engine.run(span, _EXACT)
            if step.rest is not None:
                step = self._engine.run(span, 0)
            samples.append((span.start, quota * weight * step.found))
            if step.rest is not None:
                intent, attributes, supports = self._engine.children()
                expected = probes * _shares(supports, self._search.min_weight)
                # Systematic sampling: a child is taken with probability min(1, expected).
                marks = np.floor(np.cumsum(np.append(self._random.random(), expected)))
                for child in np.flatnonzero(np.diff(marks)).tolist():
                    start = branch(intent, int(attributes[child]))
                    stop = branch(intent, int(attributes[child - 1])) if child else span.stop
                    share = float(expected[child])
                    pending.append((Range(start, stop), weight / min(1, share), max(1, share)))
            yield
        self._samples = sorted(self._samples + samples, key=lambda sample: key(sample[0]))
        self.probes += quota

    def count(self, start: Position = BEGINNING, stop: Position = END) -> float:
        first, last = (
            bisect_left(self._samples, key(end), key=lambda sample: key(sample[0]))
            for end in (start, stop)
        )
        return sum(weight for _, weight in self._samples[first:last]) / max(1, self.probes)


def _shares(supports: NDArray[np.int64], min_weight: int) -> NDArray[np.float64]:
    """A guess at each child's share of the concepts below a node. Only variance depends on it."""
    later = np.arange(len(supports))[::-1]
    plain = 1.0 + supports * later
    # Were the later attributes independent, a child would take `depth` more before it is too rare.
    density = np.cumsum(supports[::-1])[::-1] / (later + 1) / (supports.max() + 1)
    depth = np.log(supports / min_weight + 1) / -np.log(density)
    taken = np.clip(depth / np.maximum(later, 1), 1e-9, 0.5)
    log_sizes = later * -(taken * np.log(taken) + (1 - taken) * np.log1p(-taken))
    modelled = np.exp(log_sizes - log_sizes.max())
    # That model holds as far as the attributes are alike.
    trust = 0.5 + 0.48 * (supports.min() / supports.max()) ** 4
    shares: NDArray[np.float64] = trust * modelled / modelled.sum()
    shares += (1 - trust) * plain / plain.sum()
    return shares

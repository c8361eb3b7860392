"""Lead concepts as users see them, with their ranges and the search through them."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fcakit.compiled.types import Int64s
from fcakit.core.blocks import Block
from fcakit.core.concepts import Concept, Concepts
from fcakit.core.context import Context
from fcakit.core.labels import Names
from fcakit.core.lectic import Position, key
from fcakit.core.sets import Sets
from fcakit.core.support.display import aligned, plural, roughly, shortened
from fcakit.mining.guard import Cost
from fcakit.mining.methods import METHODS
from fcakit.mining.options import Options
from fcakit.mining.problem import COUNT_ONLY, OrderChoice
from fcakit.mining.rrfca.partition import Partition
from fcakit.mining.rrfca.priming import FactorMatrix, Priming
from fcakit.mining.run import Run

_ONE_RANGE = Cost(advice="A higher rank gives smaller ranges.")


class LecticRange(NamedTuple):
    """The concepts from one intent up to, but not including, another. It is not made by hand.

    >>> fcakit.leads(fcakit.read("examples/animals.csv"), rank=3).ranges[3]
    LecticRange(start=('flies',), stop=None, concepts=7)
    """

    start: tuple[str, ...]
    """The intent of its first concept."""
    stop: tuple[str, ...] | None
    """None for the last range."""
    concepts: int
    """Their number, which is an estimate unless the leads are ``exact``."""


class Found(NamedTuple):
    """Where `Leads.search` found a concept."""

    concept: Concept
    range: int
    offset: int
    """The number of concepts before it in that range."""
    comparisons: int
    """With how many intents it was compared."""


class Leads(Concepts):
    """The lead concepts of RRFCA in lectic order, and the ranges that are mined apart.

    They come from `leads`, and are not made by hand.

    >>> leads = fcakit.leads(fcakit.read("examples/animals.csv"), rank=3, exact=True)
    >>> len(leads), [span.concepts for span in leads.ranges]
    (3, [5, 6, 5, 7])
    """

    ranges: list[LecticRange]
    """Consecutive ranges that hold every concept once."""
    exact: bool
    """Whether their sizes were counted."""

    def __init__(
        self,
        partition: Partition,
        options: Options,
        sizes: list[int],
        exact: bool,
        mined: Sequence[Concepts] = (),
    ) -> None:
        problem = partition.problem
        super().__init__(problem.context, problem.order, partition.blocks)
        self._starts, self.exact, self._mined = partition.starts, exact, dict(enumerate(mined))
        self._options = Options(
            problem.min_support, order=self.order, progress=options.progress, force=options.force
        )
        self._factors = partition.factors
        members = (self.order.sequence[list(start)].tolist() for start in self._starts)
        sets = Sets.from_lists(members, problem.rows.width)
        intents = self.context._attribute_labels.of_each(problem.orientation.intents(sets))
        self.ranges = list(map(LecticRange, intents, [*intents[1:], None], sizes))

    @property
    def largest_share(self) -> float:
        """The fraction of all concepts that the largest range holds."""
        sizes = [span.concepts for span in self.ranges]
        return max(sizes) / max(1, sum(sizes))

    @property
    def factors(self) -> tuple[NDArray[np.float32], NDArray[np.float32]] | None:
        """NMF's matrices O, of objects × factors, and P, of factors × attributes; or None for
        leads from ``sets``. They are neither normalised nor thresholded. Objects outside the
        sample, and attributes without the minimum support, weigh 0."""
        if self._factors is None:
            return None
        left, right = map(FactorMatrix.whole, self._factors, self.context.shape)
        return left.T, right

    def mine(self, index: int, jobs: int | None = None) -> Concepts:
        """Mine one range. That happens on first use, and the result is kept.

        :param index: its place in ``ranges``.
        :param jobs: the number of threads; by default, one for each core.
        :return: its concepts.

        >>> len(fcakit.leads(fcakit.read("examples/animals.csv"), rank=3).mine(0))
        5
        """
        index = range(len(self.ranges))[index]
        if index not in self._mined:
            start, stop, _ = self.ranges[index]
            run = Run.of(self.context, replace(self._options, jobs=jobs, start=start, stop=stop))
            self._mined[index] = run.concepts(run.guard(_ONE_RANGE))
        return self._mined[index]

    def search(self, attributes: Names) -> Found | None:
        """Bisect the ranges for the closure of some attributes, and then mine and bisect one.

        :param attributes: their names, or one name.
        :return: the ``concept``, its ``range``, its ``offset`` there and the number of
            ``comparisons``; or None if that concept lacks the minimum support.

        >>> leads = fcakit.leads(fcakit.read("examples/animals.csv"), rank=3)
        >>> leads.search(["swims", "hunts"])[1:]
        (1, 2, 6)
        """
        context, compared = self.context, []
        extent = context._extents(context._attribute_labels.one_set(attributes))
        if len(extent.members) < self._options.min_support:
            return None
        intent = context._intents(extent)
        wanted = key(self._orientation.position(intent))

        def compare(position: Position) -> tuple[int, ...]:
            compared.append(position)
            return key(position)

        def compare_mined(offset: int) -> tuple[int, ...]:
            return compare(self.mine(index)[[offset]]._blocks[0].first)

        index, offset = bisect_right(self._starts, wanted, 1, key=compare) - 1, 0
        if compare(self._starts[index]) != wanted:
            offset = bisect_left(range(len(self.mine(index))), wanted, key=compare_mined)
        concept = Concept(context, context._attribute_labels.of(intent[0]), len(extent.members))
        return Found(concept, index, offset, len(compared))

    def table(self, spell: Callable[[str], str] = str) -> str:
        """Show the leads and the ranges.

        :param spell: a function that each set's text passes through.
        :return: the text that printing gives.

        >>> fcakit.leads(fcakit.read("examples/animals.csv"), rank=3).table().splitlines()[2]
        '0        3  {has fur, hunts}'
        """

        def size(count: int) -> str:
            return f"{count:,}" if self.exact else f"~{roughly(count)}"

        def lines(header: list[str], rows: list[tuple[str, tuple[str, ...]]]) -> list[str]:
            body = [[str(k), count, spell(shortened(s))] for k, (count, s) in enumerate(rows)]
            return aligned([["", *header], *body], ">><") if rows else []

        total = sum(span.concepts for span in self.ranges)
        concepts = plural(total, "concept") if self.exact else f"{size(total)} concepts (estimates)"
        return "\n".join(
            [
                plural(len(self), "lead"),
                *lines(["support", "intent"], [(f"{c.support:,}", c.intent) for c in self]),
                f"\n{plural(len(self.ranges), 'range')}, "
                f"the largest with {self.largest_share:.1%} of {concepts}",
                *lines(["concepts", "start"], [(size(r.concepts), r.start) for r in self.ranges]),
            ]
        )

    def _range_of(self, concepts: Concepts) -> Int64s:
        """For each of some concepts of the context, its place in ``ranges``."""
        mined = self._orientation.mined(concepts._intent_sets())
        keys = (key(self.order._position(members)) for members in mined)
        return np.array([bisect_right(self._starts, k, 1, key=key) - 1 for k in keys], np.int64)

    def __repr__(self) -> str:
        return self.table()


class PrimedConcepts(Concepts):
    """All concepts, as `mine` gives them with ``method="rrfca"``. They are not made by hand.

    >>> concepts = fcakit.mine(fcakit.read("examples/animals.csv"), method="rrfca", rank=3)
    >>> len(concepts), len(concepts.leads)
    (23, 3)
    """

    leads: Leads
    """The run's leads and counted ranges. Searching through them mines nothing again."""

    def __init__(self, concepts: Concepts, partition: Partition, options: Options) -> None:
        super().__init__(concepts.context, concepts.order, concepts._blocks)
        groups: list[list[Block]] = [[] for _ in partition.starts]
        for block in self._blocks:  # none reaches across a cut
            groups[bisect_right(partition.starts, key(block.first), 1, key=key) - 1].append(block)
        mined = [Concepts(self.context, self.order, group) for group in groups]
        self.leads = Leads(partition, options, list(map(len, mined)), True, mined)


def leads(
    context: Context,
    rank: int = Priming.rank,
    *,
    min_support: int = 0,
    min_frequency: float = 0.0,
    order: OrderChoice = "auto",
    exact: bool = False,
    jobs: int | None = None,
    progress: bool | None = None,
    force: bool = False,
    **priming: Any,
) -> Leads:
    """Up to ``rank`` representative concepts and about ``rank + 1`` ranges, without mining.

    With ``method="rrfca"``, `mine`, `count` and `stream` take ``rank`` and the ``priming`` too.

    :param context: the context to describe.
    :param rank: the number of NMF's factors. Equal or empty ones leave fewer leads.
    :param exact: count the concepts of each range, which takes as long as `count`.
    :param min_support: consider only concepts with at least this many objects.
    :param min_frequency: or with at least this fraction of the objects.
    :param order: the lectic order, as for `mine`.
    :param jobs: the number of threads; by default, one for each core.
    :param progress: whether long work shows a bar; by default, only on a terminal.
    :param force: count or mine the ranges even if that looks too large or too long.
    :param priming: any of the parameters below.
    :param rebalance: even the ranges out, or else cut at the leads alone; by default, the first
        unless ``factors`` or ``sets`` are given.
    :param factors: the matrices O and P to take in place of NMF's, as `Leads.factors` has them.
    :param sets: lists of attributes to close into leads instead; with ``side="extents"``, objects.
    :param threshold: a factor holds the elements that weigh more than this; by default, 0.5.
    :param normalize: divide each factor by its largest entry first, and drop its weakest elements
        while it closes to nothing (the default). False gives the paper's raw rule.
    :param side: whether factors are read as ``"intents"`` or ``"extents"``; by default, as
        intents unless there are fewer objects than attributes.
    :param objects: factorise only these objects' rows.
    :param sample: factorise at most this many rows, drawn uniformly; by default, enough for
        12,000 crosses and for 10 rows a factor.
    :param loss: ``"frobenius"`` (the default) or ``"kullback-leibler"``.
    :param l1: add this times the sum of both matrices' entries to the loss.
    :param l2: add this times half the sum of their squares.
    :param alpha: multiply that penalty on O by this. Without ``l1`` and ``l2``, it is the sum.
    :param beta: the same for P.
    :param iterations: the number of multiplicative updates; by default, 20.
    :param seed: for the sample, the first factors and the estimates; by default, 0.
    :return: the leads, with their ranges.

    >>> fcakit.leads(fcakit.read("examples/animals.csv"), rank=3)[0]
    Concept(extent={bat, otter, platypus}, intent={has fur, hunts})
    """
    given = locals() | priming
    del given["context"], given["exact"], given["priming"]
    options = Options.of(
        "leads", ["start", "stop", "max_memory", "client"], method="rrfca", **given
    )
    run = Run.of(context, replace(options, method=METHODS["auto"]))
    partition = Partition(run.problem, options.priming, run.jobs, progress)
    sizes = _counts(replace(run, cuts=partition.starts[1:])) if exact else partition.estimates()
    return Leads(partition, options, sizes, exact)


def _counts(run: Run) -> list[int]:
    """The number of concepts in each range of a run."""
    counts = [0] * (len(run.cuts) + 1)
    for piece in run.pieces(COUNT_ONLY, lambda block: block, guard=run.guard(Cost())):
        counts[bisect_left(run.cuts, key(piece.stop), key=key)] += piece.found
    return counts

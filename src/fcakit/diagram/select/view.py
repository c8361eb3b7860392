"""Which concepts a diagram shows, and the caption that says so."""

from contextlib import closing
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from fcakit.core.concepts import Concept, Concepts
from fcakit.core.context import Context
from fcakit.core.derivation import frequencies
from fcakit.core.errors import InputError
from fcakit.core.support.display import plural, roughly, shortened
from fcakit.factors.api import factorize
from fcakit.mining.options import Options
from fcakit.mining.problem import COUNT_ONLY
from fcakit.mining.run import Run
from fcakit.order.lattice import Lattice
from fcakit.order.lazy import LazyLattice, concepts_of, first_concepts
from fcakit.order.measures.api import measure
from fcakit.order.measures.top import top
from fcakit.order.poset import Poset, aoc_poset, poset_of

Show = Literal["auto", "iceberg", "stable", "aoc"]

WHOLE = 200  # by default, so many concepts are drawn whole
PART = 40  # and of more, so many
_FACTORS, _WITH_JOINS = 7, 24  # their labels are long, so fewer concepts fit
_LARGE_TABLE, _LEAST_SHARE = 100, 0.05  # a smaller group would show single rows
_COUNTED = 2_000_000  # more are estimated
_RANKED = 250_000  # the most stable are sought among so many of the largest


class View(NamedTuple):
    poset: Poset
    caption: str = ""
    """Empty if nothing is left out."""


class Chooser:
    """Picks from the concepts of a context, which are mined as needed, or from given ones."""

    def __init__(self, source: Context | Concepts, most: int | None, options: Options) -> None:
        self._context = source if isinstance(source, Context) else source.context
        self._given = None if isinstance(source, Context) else source
        cut = source.min_support if isinstance(source, Lattice) else 0
        self._support, self._options = max(options.min_support, cut), options
        self._whole, self._part = most or WHOLE, most or PART
        self.typical: Concepts | None = None
        """The factors, once a view consists of them and their joins."""
        self._unasked = self._given is None and not (most or self._support)
        # The number that a caption gives as the total, unless the context's concepts are counted.
        self._all = None if self._given is None or cut else len(self._given)

    def view(self, show: Show) -> View:
        if show == "aoc" and any(self._context.shape):
            return self._aoc()
        if show == "stable":
            return self._stable()
        room = self._part if show == "iceberg" and not self._support else self._whole
        if len(concepts := self._first(self._support, room + 1)) <= room:
            if isinstance(self._given, Poset) and len(self._given) == len(concepts):
                return self._iceberg(self._given, self._support)
            return self._iceberg(ordered(concepts), self._support)
        if show == "auto" and self._unasked and (view := self._factors()):
            return view
        least = self._threshold(self._part)
        concepts = self._first(least, self._part)
        if 2 * len(concepts) >= self._part:
            return self._iceberg(ordered(concepts), int(concepts.supports.min()))
        # So many concepts tie that the picture would be nearly empty without some of them.
        tied = self._first(least - 1, self._part)
        tied = tied[tied.supports < least][: self._part - len(concepts)]
        poset = ordered(concepts, tied)
        return View(poset, f"The {len(poset):,} largest of {self._total()}, with ties cut off.")

    def around(self, centre: Concept, depth: int) -> View:
        """The concepts a few steps above and below one, the largest first if they are too many."""
        lattice, self._all = LazyLattice(self._context), None  # these come from the context
        found, cut = [centre], False
        for step in lattice.upper_neighbours, lattice.lower_neighbours:
            front, room = [centre], self._part // 2
            for _ in range(depth):
                nearby = dict.fromkeys(n for c in front for n in step(c) if n not in found)
                nearby = {c: None for c in nearby if c.support >= self._support}
                front = sorted(nearby, key=lambda concept: -concept.support)[:room]
                found, room, cut = found + front, room - len(front), cut or len(nearby) > room
                if not front:
                    break
        poset = ordered(concepts_of(self._context, [c.intent for c in found]))
        steps = plural(depth, "step")
        labels = self._context._attribute_labels
        intent = labels.origins.names(labels.one_set(centre.intent))[0]
        return View(
            poset,
            f"{len(poset):,} of {self._total()}: {shortened(intent)} and "
            f"{'the largest of ' * cut}those up to {steps} above or below it.",
        )

    def _iceberg(self, poset: Poset, least: int) -> View:
        if self._all is None:  # an iceberg that has the bottom has everything
            whole = poset.intent_sizes.max() == self._context.shape[1]
        else:
            whole = len(poset) in (self._all, 0)
        if whole:
            return View(poset)
        share = f"{100 * least / self._context.shape[0]:.3g}%"
        return View(
            poset,
            f"{len(poset):,} of {self._total()}: those with at least {least:,} of the "
            f"{self._context.shape[0]:,} objects ({share}).",
        )

    def _factors(self) -> View | None:
        """Of a scaled table, whose largest concepts would only combine its commonest values."""
        context, height = self._context, self._context.shape[0]
        if not context._attribute_labels.scaled or height < _LARGE_TABLE:
            return None
        factors = factorize(context, _FACTORS, progress=False).concepts
        intents, shown = {frozenset(context.closure(()))}, 0
        for factor in (factors := factors[factors.supports >= _LEAST_SHARE * height]):
            own = frozenset(factor.intent)
            if len(more := intents | {own, *(own & other for other in intents)}) > _WITH_JOINS:
                break
            intents, shown = more, shown + 1
        if shown < 2:
            return None
        self.typical = factors[:shown]
        return View(
            ordered(concepts_of(context, intents)),
            f"{len(intents)} of {self._total()}: {shown} typical groups (factors), and what they "
            "share. An attribute may occur outside its nodes too.",
        )

    def _stable(self) -> View:
        try:
            return self._best("log-stability", "most stable")
        except InputError:  # exact stability is too hard to count here
            return self._best("delta-stability", "most Δ-stable")

    def _best(self, by: str, title: str) -> View:
        least, count = self._threshold(_RANKED), max(1, self._part - 1)
        jobs, force = self._options.jobs, self._options.force
        if self._given is None:
            best: Concepts = top(self._context, count, by, least, jobs, progress=False, force=force)
        else:
            pool = self._first(least, _RANKED)
            pool = pool[(pool.supports > 0) & (pool.intent_sizes > 0)]
            scores = measure(pool, by, jobs, progress=False, force=force)
            best = pool[np.lexsort((-pool.supports, -scores))[:count]]
        poset = ordered(best, concepts_of(self._context, [()][: self._part - len(best)]))
        among = f" of those with at least {least:,} objects" * (least > 1)
        added = ", and the top" * (len(poset) > len(best))
        return View(poset, f"{len(poset):,} of {self._total()}: the {title}{among}{added}.")

    def _aoc(self) -> View:
        poset, self._all = aoc_poset(self._context), None  # these come from the context
        chosen = poset[poset.supports >= self._support]
        what = "the object and attribute concepts (the AOC-poset)"
        if len(chosen) > self._whole:
            chosen = chosen[np.argsort(-chosen.supports, kind="stable")[: self._part]]
        if len(chosen) < len(poset):
            what = f"the largest of the {len(poset):,} object and attribute concepts"
        return View(ordered(chosen), f"{len(chosen):,} of {self._total()}: {what}.")

    def _first(self, support: int, most: int) -> Concepts:
        """Up to so many of the concepts with this support. The search stops there."""
        if self._given is not None:
            return self._given[np.flatnonzero(self._given.supports >= support)[:most]]
        return first_concepts(self._context, support, most)

    def _threshold(self, most: int) -> int:
        """The least support that leaves no more than so many concepts."""
        if self._given is not None:
            if len(self._given) <= most:
                return self._support
            first_out = np.partition(self._given.supports, -most - 1)[-most - 1]
            return max(self._support, int(first_out) + 1)
        low, high = self._support, self._context.shape[0]
        # Attributes of different frequencies have different concepts.
        distinct = np.unique(frequencies(self._context._rows))[::-1]
        low = max(low, int(distinct[most]) if len(distinct) > most else 0)
        while low < high:
            middle = (low + high) // 2
            if self._count(middle, most) > most:
                low = middle + 1
            else:
                high = middle
        return low

    def _count(self, support: int, most: int) -> int:
        """The number of concepts with this support, or some number above ``most``."""
        run, found = Run.of(self._context, replace(self._options, min_support=support)), 0
        with closing(run.pieces(COUNT_ONLY, lambda block: block, streaming=True)) as pieces:
            for piece in pieces:
                if (found := found + piece.found) > most:
                    break
        return found

    def _total(self) -> str:
        if self._all is not None:
            return plural(self._all, "concept")
        if (count := self._count(0, _COUNTED)) <= _COUNTED:
            return plural(count, "concept")
        estimate = Run.of(self._context, Options()).estimate(256)
        return f"about {roughly(max(estimate, _COUNTED))} concepts"


def ordered(*parts: Concepts) -> Poset:
    """The poset of these concepts, each once, in a sequence that depends on them alone."""
    return poset_of(parts[0].context, *(part._intent_sets() for part in parts))

"""Relational concept analysis (Rouane-Hacene et al. 2013): scale and mine until nothing is new.

Attributes are only ever added, so an extent stays one, and stands for its concept in all rounds.
"""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import count
from typing import NamedTuple

import numpy as np

from fcakit.compiled.types import Flags
from fcakit.core.concepts import Concepts
from fcakit.core.context import Context
from fcakit.core.derivation import transpose
from fcakit.core.errors import TooManyConceptsError
from fcakit.core.inclusion import distinct
from fcakit.core.sets import Sets
from fcakit.core.support.progress import Bar
from fcakit.mining.guard import FORCING
from fcakit.mining.memory import require_memory
from fcakit.mining.options import Options
from fcakit.mining.run import Run
from fcakit.order.poset import aoc_poset
from fcakit.variants.family import Links

_CELL_BYTES = 24  # of a relational attribute: the counts of links, the table, and its crosses
_ADVICE = "--aoc (aoc=True) keeps far fewer, and --rounds (rounds=) stops earlier."


class RelationalAttributes(NamedTuple):
    """The attributes that a relation gets from the concepts that its target gained in a round."""

    links: Links
    round: int
    """When those concepts appeared. The attributes exist from the next round on."""
    columns: Flags
    """A row for each attribute: which objects have it."""


@dataclass
class Growth:
    """One context of the family, while it gains attributes."""

    context: Context
    scaled: list[RelationalAttributes] = field(default_factory=list)
    extents: dict[int, Flags] = field(default_factory=dict)
    """By round, the extents that appeared in it. They are kept only for a relation's target."""

    def columns(self, round: int) -> Flags:
        """A row for each attribute that exists in a round."""
        relational = (scaled.columns for scaled in self.scaled if scaled.round < round)
        return np.vstack([self.context.to_numpy().T, *relational])

    def mine(self, name: str, round: int, aoc: bool, most: float, options: Options) -> bool:
        """Note the new extents, and tell whether there are any."""
        columns = Sets.from_dense(self.columns(round))
        context = Context(transpose(columns.take(distinct(columns))))
        parts = list(self.extents.values())
        known = found = sum(map(len, parts))
        if aoc:
            parts.append(_extents(aoc_poset(context)))
        else:
            with closing(Run.of(context, options).batches(_extents, extents=True)) as batches:
                for extents in batches:
                    parts.append(extents)
                    if (found := found + len(extents)) > known + most:
                        break
        extents = np.vstack(parts)
        if len(firsts := distinct(Sets.from_dense(extents))) > most:
            raise TooManyConceptsError(
                f"the family keeps growing: in round {round}, {name!r} has over {most:,} concepts, "
                f"and each would become an attribute. {_ADVICE} {FORCING}"
            )
        self.extents[round] = extents[firsts[known:]]
        return len(firsts) > known


def grown(
    contexts: Mapping[str, Context],
    relations: Sequence[Links],
    aoc: bool,
    rounds: int | None,
    most: float,
    options: Options,
) -> tuple[dict[str, Growth], int]:
    """The contexts with their relational attributes, and the number of rounds that added some."""
    family = {name: Growth(context) for name, context in contexts.items()}
    targets = dict.fromkeys(links.target for links in relations)
    changed, quiet = set(family), replace(options, progress=False)
    with Bar("Relating", options.progress) as bar:
        for round in count():
            bar.text, due = f"round {round}", [n for n in targets if n in changed]
            if round == rounds:
                break
            gained = {name for name in due if family[name].mine(name, round, aoc, most, quiet)}
            if not gained:
                break
            changed = set()
            for links in (links for links in relations if links.target in gained):
                extents = family[links.target].extents[round]
                cells = len(extents) * max(len(links.sets), links.sets.width)
                require_memory(cells * _CELL_BYTES, f"the attributes of {links.name!r}", _ADVICE)
                columns = links.quantifier.holds(links.sets, extents)
                family[links.source].scaled.append(RelationalAttributes(links, round, columns))
                changed.add(links.source)
    return family, round


def _extents(concepts: Concepts) -> Flags:
    return concepts._extent_sets().to_dense()

"""Weighted generators: a class's score is its base plus the weights of those that an object has."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from fcakit.compiled.types import Floats, Int64s
from fcakit.core.context import Context
from fcakit.core.sets import Sets

MOST_CLASSES = 1000


@dataclass(frozen=True, eq=False)
class Ensemble:
    """Generators, heaviest first, with a class and a weight for each.

    ``base`` is each class's score before anything matches.
    """

    generators: Sets
    classes: Int64s
    weights: Floats
    base: Floats

    def scores(self, context: Context) -> Floats:
        """For each object and class, the base and the weight that matches."""
        classes = len(self.base)
        scores = np.zeros(context.shape[0] * classes)
        for part, extents in self.extents(context):
            cells = extents.members * np.int64(classes) + self.classes[part][extents.owners]
            np.add.at(scores, cells, np.repeat(self.weights[part], extents.sizes))
        return scores.reshape(-1, classes) + self.base

    def extents(self, context: Context) -> Iterator[tuple[slice, Sets]]:
        """The generators' extents, a few at a time to bound the memory, and whose they are."""
        done = 0
        for extents in context._extents.in_parts(self.generators):
            yield slice(done, done + len(extents)), extents
            done += len(extents)

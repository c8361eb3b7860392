"""The D-basis of Adaricheva, Nation and Rand (2013), as a part of the proper premises."""

import numpy as np

from fcakit.compiled.types import Flags
from fcakit.core.context import Context
from fcakit.core.inclusion import representatives
from fcakit.core.sets import Sets, joined
from fcakit.rules.bases.generators import proper_premises
from fcakit.rules.columns import ImplicationColumns
from fcakit.rules.implications import Implications

_CELLS = 1 << 22  # of the dense tables of one batch


def d_basis(
    context: Context,
    min_support: int = 0,
    *,
    min_frequency: float = 0.0,
    max_length: int | None = None,
    progress: bool | None = None,
    force: bool = False,
) -> Implications:
    """The proper premises that cannot be weakened. One pass in their order closes any set.

    A conclusion goes if it still follows once an attribute of the premise is replaced by the
    weaker ones that it implies. Of equal columns, only the first stands in longer premises.

    :param context: the context.
    :param min_support: keep premises that at least this many objects have.
    :param min_frequency: the same as a fraction of the objects.
    :param max_length: keep premises of up to this many attributes.
    :param progress: whether a long run shows a bar; by default, only on a terminal.
    :param force: go on even if the search looks too large or too long.
    :return: the implications with at most one attribute on the left, and then the others. Within
        each part, the best supported come first.
    :raises TooManyConceptsError: within seconds, if the search is hopeless.

    >>> shapes = fcakit.context_of(["square -> rectangle", "rectangle, rhombus -> regular"])
    >>> [rule.premise for rule in fcakit.d_basis(shapes)]
    [('square',), ('rectangle', 'rhombus')]
    """
    proper = proper_premises(
        context,
        min_support,
        min_frequency=min_frequency,
        max_length=max_length,
        progress=progress,
        force=force,
    )._columns
    width, sizes = context.shape[1], proper.premises.sizes
    copies = np.flatnonzero(representatives(context._columns) != np.arange(width))
    implied = context._intents(context._columns)
    # Only an attribute that implies another can be weakened.
    doubtful = (sizes > 1) & (proper.premises.shared(np.flatnonzero(implied.sizes > 1)) > 0)
    long = np.flatnonzero(doubtful & (proper.premises.shared(copies) == 0))
    kept = [np.flatnonzero(~doubtful)]
    conclusions = [proper.conclusions.take(kept[0])]
    step = 1 + _CELLS // max(1, width * sizes.max(initial=0))
    for first in range(0, len(long), step):
        rules = proper.take(batch := long[first : first + step])
        left = _unrefined(context, rules, implied)
        some = left.any(axis=1)
        kept.append(batch[some])
        conclusions.append(Sets.from_dense((left & ~rules.contradictory[:, None])[some]))
    chosen = proper.take(indices := np.concatenate(kept))
    chosen = chosen._replace(conclusions=joined(conclusions, width))
    return Implications(chosen.take(np.lexsort([indices, sizes[indices] > 1])))


def _unrefined(context: Context, rules: ImplicationColumns, implied: Sets) -> Flags:
    """For each rule, the conclusions that need every attribute of its premise at full strength."""
    premises, matrix = rules.premises, implied.to_sparse()
    reach = (premises.to_sparse() @ matrix).toarray()
    # A row for each member of each premise: what the premise's members imply, less its equals.
    equals = matrix.multiply(matrix.T).tocsr()[premises.members].toarray()
    weakened = Sets.from_dense(reach[premises.owners] & ~equals)
    closures = [context._intents(part).to_dense() for part in context._extents.in_parts(weakened)]
    refined = np.logical_or.reduceat(np.concatenate(closures), premises.offsets[:-1])
    return np.asarray(rules.whole_conclusions().to_dense() & ~refined & ~reach)

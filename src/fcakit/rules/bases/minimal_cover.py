"""The canonical basis of implications, from them alone, in polynomial time (Day 1992)."""

import numpy as np

from fcakit.core.inclusion import maximal, representatives
from fcakit.core.sets import Sets, joined
from fcakit.rules.algebra import difference, order_by
from fcakit.rules.columns import ImplicationColumns
from fcakit.rules.implications import Implications


def minimal_cover(rules: Implications) -> Implications:
    """Close each premise under the rules whose premise has a smaller closure. Among premises
    with one closure, the smallest results that fall short of it are its pseudo-intents."""
    theory, given = rules._theory, rules._columns.premises
    count, width = len(given), given.width
    batches = theory.batches(count)
    closures = joined([Sets.from_dense(theory.closures(given.take(b))) for b in batches], width)
    classes = Sets.from_pairs(representatives(closures), np.arange(count), count, count)
    others, parts, owners = theory._replace(needs=theory.needs.copy()), [], []
    for alike in filter(len, classes):
        others.needs[alike] = -1  # so that these rules never apply
        saturated = others.closures(given.take(alike))
        others.needs[alike] = theory.needs[alike]
        saturated = saturated[saturated.sum(axis=1) < len(closures[alike[0]])]
        if len(saturated) > 1:
            saturated = saturated[maximal(Sets.from_dense(~saturated))]
        parts.append(Sets.from_dense(saturated))
        owners += [alike[0]] * len(saturated)
    premises, which = joined(parts, width), np.array(owners, np.int64)
    # If any premise is impossible, then so is the set of all attributes.
    impossible = (closures.sizes[which] == width) & rules.contradictory.any()
    each = np.arange(len(which))
    wholes = joined([premises, closures], width)
    conclusions = difference(wholes, np.where(impossible, each, len(each) + which), premises, each)
    columns = ImplicationColumns(rules._labels, premises, conclusions, impossible, None)
    return Implications(columns.take(order_by(premises.sizes)))

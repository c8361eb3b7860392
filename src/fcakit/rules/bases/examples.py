"""A context for given implications, from counterexamples to all that does not follow."""

from collections.abc import Iterator

from fcakit.core.context import Context
from fcakit.core.inclusion import distinct
from fcakit.core.sets import Sets, joined
from fcakit.rules.bases.canonical import pseudo_intents
from fcakit.rules.bases.walk import plan
from fcakit.rules.implication import SomeImplications
from fcakit.rules.implications import Implications
from fcakit.rules.limits import exploration_guard
from fcakit.rules.reasoning import Theory


def context_of(rules: SomeImplications, *, force: bool = False) -> Context:
    """The smallest context in which just those implications hold that follow from these.

    Its intents are their closed sets, so its `Lattice` is theirs. The search visits them all.

    :param rules: `Implications`, or anything that they are made from.
    :param force: go on even if there are too many closed sets to come to an end.
    :return: a context with an object for each closed set that is no intersection of others. One
        more has all attributes, unless an implication concludes ⊥.
    :raises TooManyConceptsError: within seconds, if the search is hopeless.

    >>> fcakit.Lattice(fcakit.context_of(["square -> rectangle, rhombus"]))
    <Lattice: 5 concepts, 5 covers>
    """
    rules = Implications(rules)
    theory, width = rules._theory, len(rules.attributes)
    full = Sets.from_lists([range(width)] * (not rules.contradictory.any()), width)
    # With an object for each attribute from the start, a hopeless search is seen at once.
    each = Sets.from_lists([[m] for m in range(width)], width)
    rows, new = full, list(_counterexamples(theory, Sets.from_lists([[]] * width, width), each))
    while new:
        rows = joined([rows, *new], width)
        context, new = Context(rows := rows.take(distinct(rows))), []
        problem = plan(context, 0)
        for part in pseudo_intents(problem, None, width, exploration_guard(problem, force), False):
            basis = part.columns(context._attribute_labels)
            new += _counterexamples(theory, basis.premises, basis.whole_conclusions())
            if sum(map(len, new)) > len(rows):  # the basis of too few objects can be huge
                break
    return Context(rows, None, rules.attributes)


def _counterexamples(theory: Theory, premises: Sets, conclusions: Sets) -> Iterator[Sets]:
    """For each implication that does not follow, a closed set that refutes it and is no
    intersection of others."""
    for batch in theory.batches(len(premises)):
        closed = theory.closures(premises.take(batch))
        lacking = conclusions.take(batch).to_dense() & ~closed
        if (wrong := lacking.any(axis=1)).any():
            yield Sets.from_dense(theory.largest_without(closed[wrong], lacking[wrong].argmax(1)))

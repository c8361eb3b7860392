"""The default ranked list: a few rules that are not rare, not chance and not alike."""

import logging
from math import ceil, sqrt

import numpy as np

from fcakit.compiled.types import Indices
from fcakit.core.context import Context
from fcakit.core.derivation import Derivation, transpose
from fcakit.core.origins import Origins
from fcakit.rules.algebra import union
from fcakit.rules.association_list import AssociationRules
from fcakit.rules.ranking.search import searched_rules
from fcakit.rules.ranking.targets import RuleQuestion

FEWEST_OBJECTS = 100  # with fewer, hardly any rule passes a test that allows for the search
_TOP, _RISK = 10, 0.05
_GROWTH = 32  # the candidates for each place on the list, and their growth if they are too few
_MOST_ALIKE = 0.5  # of the objects that support either of two rules, the share that both may have

_log = logging.getLogger("fcakit")


def shortlist(
    context: Context, question: RuleQuestion, progress: bool | None, force: bool
) -> AssociationRules:
    """The best significant rules, without those that repeat a better one."""
    top, asked = question.top or _TOP, len(question.premise) + len(question.either)
    by, count = question.by or "leverage", top
    question = question._replace(
        least=ceil(sqrt(context.shape[0]) / 4),
        longest=question.longest or asked + (3 if len(question.conclusion) else 2),
        by=by,
        risk=_RISK,
    )
    while True:
        count *= _GROWTH
        rules = searched_rules(context, question._replace(top=count), progress, force)
        # Most measures are the same in both directions. The surer one is the one to act on.
        rules = rules[np.lexsort([-rules.confidences, -rules.counts, -rules._measure(by)])]
        chosen = _different(rules, question, top)
        if len(rules) < count or (len(chosen) == top and chosen[-1] < count - 1):
            break
    if not chosen:
        _log.warning(
            "No rule is stronger than chance explains, among %s objects. "
            "--by with --min-support (min_support) ranks rules without that test.",
            f"{context.shape[0]:,}",
        )
    elif len(chosen) < top:
        _log.info("Any further rule could be chance, or repeats one of these.")
    return rules[chosen]


def _different(rules: AssociationRules, question: RuleQuestion, top: int) -> list[int]:
    """Take the best rule, drop those that link the same things or the same objects, and repeat."""
    context, counts, wholes = rules._context, rules.counts, union(*rules._sides())
    topics = _topics(context._attribute_labels.origins)
    linked = wholes.renamed(topics, wholes.width)
    # The rules share what was asked for, so only a second topic besides those is a repetition.
    asked = topics[np.concatenate([question.premise, question.conclusion, question.either])]
    chosen, left = list[int](), np.arange(len(rules))
    while len(left) and len(chosen) < top:
        chosen.append(best := int(left[0]))
        left = left[1:]
        left = left[linked.take(left).shared(np.setdiff1d(linked[best], asked)) < 2]
        objects = context._extents(wholes.take(np.array([best])))[0]
        both = Derivation(transpose(context._rows.take(objects))).sizes(wholes.take(left))
        left = left[both <= _MOST_ALIKE * (counts[best] + counts[left] - both)]
    return chosen


def _topics(origins: Origins) -> Indices:
    """For each attribute, a number that it shares with the other thresholds of its column, or
    with the only other value there."""
    groups = origins.groups
    ordered = np.array([bool(origin.low or origin.high) for origin in origins], np.bool_)
    firsts = np.unique(groups, return_index=True)[1]
    alike = ordered | (np.bincount(groups)[groups] == 2)
    return np.where(alike, firsts[groups], np.arange(len(groups)))

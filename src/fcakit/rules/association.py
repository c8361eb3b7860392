"""Association rules, as users ask for them."""

from collections.abc import Iterable
from fractions import Fraction
from math import inf
from numbers import Real
from typing import Any, get_args

import numpy as np

from fcakit.compiled.types import Int32s
from fcakit.core.constructions.base import require_context
from fcakit.core.context import Context
from fcakit.core.errors import InputError
from fcakit.core.frames import Backend, library
from fcakit.core.inputs.arguments import fraction, whole
from fcakit.core.labels import Names
from fcakit.mining.options import Options, least_support
from fcakit.rules.association_list import AssociationRules
from fcakit.rules.bases.association import Basis, association_basis
from fcakit.rules.limits import first_rules
from fcakit.rules.ranking.measures import RULE_MEASURES, RuleMeasure
from fcakit.rules.ranking.search import searched_rules
from fcakit.rules.ranking.shortlist import FEWEST_OBJECTS, shortlist
from fcakit.rules.ranking.targets import RuleQuestion
from fcakit.rules.text.notation import AttributeFinder

_CONFIDENCE = 0.8


def association_rules(
    context: Context,
    min_support: int = 0,
    min_confidence: float | None = None,
    *,
    min_frequency: float = 0.0,
    conclusion: Names | None = None,
    premise: Names = (),
    either: Names = (),
    min_lift: float | None = None,
    max_length: int | None = None,
    by: RuleMeasure | None = None,
    top: int | None = None,
    basis: Basis | None = None,
    backend: Backend | None = "pandas",
    jobs: int | None = None,
    progress: bool | None = None,
    force: bool = False,
) -> Any:
    """Rules that may have exceptions: the strongest few, or a basis from which all others follow.

    From 100 objects on, ``top``, ``by`` or ``conclusion`` gives a short list, without the rules
    that are rare, could be chance, or repeat a better one. A minimum support lists those too.

    :param context: the context.
    :param min_support: keep rules that at least this many objects have on both sides. One always
        must.
    :param min_confidence: keep rules that hold for this share of the objects with the antecedents.
        The default is 0.8, and 0 in a ranked list.
    :param min_frequency: ``min_support`` as a fraction of the objects.
    :param conclusion: search only for rules that conclude just these attributes. In the
        Luxenburger basis, it keeps the rules that conclude them among others.
    :param premise: keep rules with these attributes on the left.
    :param either: keep rules with these attributes on either side.
    :param min_lift: keep rules with at least this lift.
    :param max_length: keep rules with at most this many attributes on the left.
    :param by: rank by ``"lift"``, ``"confidence"``, ``"leverage"``, ``"conviction"`` or
        ``"support"``. A ranked rule concludes one attribute, or ``conclusion``, and is surer than
        every rule with a part of its premise. Of premises with the same objects, one is listed.
    :param top: give only the first so many; in a short list, by default 10. Without ``by``, rules
        are ranked by leverage, unless a minimum support, ``min_confidence`` or ``basis`` is given.
    :param basis: ``"minimal"``, the default, for the minimal non-redundant rules, exact ones
        included, or ``"luxenburger"`` for a rule from each intent to its lower neighbours. That
        one has no exact rules: `canonical_basis` gives them.
    :param backend: ``"pandas"``, in which sets are tuples, or ``"polars"`` or ``"pyarrow"``. None
        gives `AssociationRules` in place of a frame, which can be filtered, abridged and written.
    :param jobs: the number of threads for the lattice; by default, one for each core.
    :param progress: whether a long run shows a bar; by default, only on a terminal.
    :param force: go on even if the search looks too large or too long.
    :return: a data frame with the columns ``antecedents``, ``consequents``, ``antecedent support``,
        ``consequent support``, ``support``, ``confidence``, ``lift`` and ``count``. Supports are
        fractions of the objects, and ``count`` is their number. The best supported come first.
        A ranked list has the best first, and the columns ``leverage`` and ``conviction`` too.
    :raises TooManyConceptsError: within seconds, if the search is hopeless.

    >>> rules = fcakit.association_rules(fcakit.read("examples/animals.csv"), min_support=3)
    >>> rules[["antecedents", "consequents", "confidence", "count"]]
           antecedents   consequents  confidence  count
    0  (has feathers,)  (lays eggs,)         1.0      3
    """
    require_context(context)
    if backend is not None:
        library(backend)
    if basis not in (None, *get_args(Basis)):
        raise InputError(f"basis must be 'minimal' or 'luxenburger', not {basis!r}")
    if by is not None and by not in RULE_MEASURES:
        raise InputError(f"by must be one of {RULE_MEASURES}, not {by!r}")
    if by and basis == "luxenburger":
        raise InputError("a ranked list is no basis, so leave out by or basis")
    if not (min_lift is None or (isinstance(min_lift, Real) and 0 <= min_lift < inf)):
        raise InputError(f"min_lift is a number from 0 up, such as 1.5, not {min_lift!r}")
    least = least_support(context, min_support, min_frequency)
    is_sample = context.shape[0] >= FEWEST_OBJECTS
    labels = context._attribute_labels

    def located(names: Names) -> Int32s:
        several = isinstance(names, Iterable) and not isinstance(names, str)
        given = list(map(str, names if several else [names]))
        return labels.locate(AttributeFinder(labels)(given)) if given else np.empty(0, np.int32)

    concluded = located(() if conclusion is None else conclusion)
    if min_confidence is None:
        if (top or (len(concluded) and is_sample)) and not (by or basis or least):
            by = "leverage"
        min_confidence = 0 if by else _CONFIDENCE
    question = RuleQuestion(
        least=max(1, least),
        confidence=_exact(fraction("min_confidence", min_confidence)),
        lift=_exact(min_lift or 0),
        premise=located(premise),
        conclusion=concluded,
        either=located(either),
        longest=None if max_length is None else whole("max_length", max_length, 1),
        by=by,
        top=None if top is None else whole("top", top, 1),
    )

    def of_basis(support: int) -> AssociationRules:
        options = Options(support, jobs, progress=progress, force=force)
        rules = association_basis(context, basis or "minimal", question.confidence, options)
        if question.lift:
            rules = rules[rules.lifts >= float(question.lift)]
        if question.longest:
            rules = rules[rules._left.sets.sizes[rules._left.which] <= question.longest]
        return rules.having(
            *map(labels.of, (question.premise, question.conclusion, question.either))
        )

    if by and is_sample and not least:
        rules = shortlist(context, question, progress, force)
    elif by or (basis != "luxenburger" and len(question.conclusion)):
        ranked = question._replace(by=by or ("support" if top else None))
        rules = searched_rules(context, ranked, progress, force)
    else:
        rules = first_rules(of_basis, question.top, context, question.least)
    return rules if backend is None else rules.to_frame(backend)


def _exact(number: float) -> Fraction:
    """0.07 as 7/100, although the float is a little more."""
    return Fraction(float(number)).limit_denominator(10**9)

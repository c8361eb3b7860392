"""``fcakit rules``"""

import logging
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import fcakit
from fcakit.cli.command import command
from fcakit.cli.options import common
from fcakit.cli.options.source import takes_file
from fcakit.core.errors import TooManyConceptsError
from fcakit.core.support.files import writing
from fcakit.formats.output.styles import ENDINGS

if TYPE_CHECKING:
    from fcakit.core.context import Context
    from fcakit.formats.output.styles import Style
    from fcakit.rules.implications import Implications

_EXACT = {
    "canonical": "canonical_basis",
    "proper": "proper_premises",
    "d": "d_basis",
    "generators": "minimal_generators",
}
_ENDINGS: dict[str, str] = {**ENDINGS, ".tex": "latex"}
_RANKED = " --by leverage lists the strongest rules with exceptions."
_INSTEAD = ", so these are the strongest rules with exceptions."
_FEW, _RARE = 20, 0.02  # a number and a share of the objects that an implication should reach

_remark = logging.getLogger("fcakit").info


@command("List implications or association rules.")
@click.option(
    "--basis",
    type=common.choice(*_EXACT, "minimal", "luxenburger"),
    metavar="KIND",
    help="For implications: canonical, proper (premises), d (the D-basis) or generators. "
    "For association rules: minimal or luxenburger.  "
    "[default: canonical, or minimal with an option for those]",
)
@common.min_support
@common.share(
    "--min-confidence",
    "List association rules that hold for P percent of the objects with the premise.  "
    "[default: 80%, or none with --by]",
)
@click.option(
    "--by",
    type=common.choice("lift", "confidence", "leverage", "conviction", "support"),
    metavar="MEASURE",
    help="List the strongest association rules by leverage, lift, confidence, conviction or "
    "support. Without --min-support, these are ten different ones that chance does not explain.",
)
@click.option(
    "--min-lift",
    type=click.FloatRange(0),
    metavar="X",
    help="List association rules with this lift.",
)
@common.number(
    "--max-length",
    "Allow up to N attributes on the left. Without --basis, this lists association rules.",
)
@common.attributes("--premise", "Keep rules with these attributes on the left.")
@common.attributes(
    "--conclusion", "Keep rules with these on the right. Association rules conclude just these."
)
@common.attributes("--attribute", "Keep rules with these on either side.")
@common.number("--top", "List only the first N. Where implications are rare, rank --by leverage.")
@click.option("--background", metavar="RULES", help="Leave out what follows from these.")
@click.option(
    "--check",
    metavar="RULES",
    help="Instead, list the counterexamples to the implications in this file, and fail if any.",
)
@click.option(
    "--unabridged", is_flag=True, help="In text, keep what follows from a table's scales too."
)
@click.option(
    "--implications",
    is_flag=True,
    help="FILE holds implications, not a context: list their canonical basis.",
)
@common.count
@click.option(
    "--format",
    "style",
    type=common.choice("text", "csv", "jsonl", "latex"),
    help="How to write the results.  [default: by the ending of -o, or else text]",
)
@common.math
@common.output
@common.jobs
@common.progress
@common.force
@takes_file
def rules(
    reading: dict[str, Any],
    basis: Any,
    min_support: common.Support,
    min_confidence: float | None,
    by: str | None,
    min_lift: float | None,
    max_length: int | None,
    premise: tuple[str, ...],
    conclusion: tuple[str, ...],
    attribute: tuple[str, ...],
    top: int | None,
    background: str | None,
    check: str | None,
    unabridged: bool,
    implications: bool,
    count_only: bool,
    style: Any,
    math: bool,
    output: Path | None,
    jobs: int | None,
    progress: bool | None,
    force: bool,
) -> None:
    """List the implications or the association rules of FILE.

    \b
    Examples:
      fcakit rules sales.csv --top 10
      fcakit rules customers.csv --conclusion Churn=Yes --by lift
      fcakit rules baskets.dat --min-support 1% --min-confidence 60% -o rules.csv
      fcakit rules animals.csv
      fcakit rules animals.csv --basis d --max-length 2 -o basis.tex
    """
    from fcakit.mining.options import least_support
    from fcakit.rules.abridging import has_scales
    from fcakit.rules.limits import first_rules
    from fcakit.rules.ranking.shortlist import FEWEST_OBJECTS

    inexact = {"--min-confidence": min_confidence, "--by": by, "--min-lift": min_lift}
    inexact = {name: value for name, value in inexact.items() if value is not None}
    is_open = not (basis or background or any(min_support) or inexact or max_length)
    if check and not is_open:
        raise click.UsageError("--check computes no basis, so leave out the options for one")
    kind = basis or ("minimal" if inexact or max_length else "canonical")
    if kind in _EXACT and inexact not in ({}, {"--min-confidence": 1}):
        option = next(reversed(inexact))
        raise click.UsageError(f"{option} goes with association rules, and not with this --basis")
    if by and kind != "minimal":
        raise click.UsageError("a ranked list is no basis, so leave out --by or --basis")
    if background and kind != "canonical":
        raise click.UsageError("--background goes only with the canonical basis")
    if implications and (check or background or any(min_support) or kind != "canonical"):
        raise click.UsageError("--implications gives the canonical basis, and knows no objects")
    style = style or common.format_of(None if count_only else output, _ENDINGS)
    if style == "latex" and (check or kind not in _EXACT):
        raise click.UsageError("LaTeX is written only for a basis of implications")
    if math and style != "latex":
        raise click.UsageError("--math goes with --format latex")
    context: Any = (
        fcakit.read_implications(reading["path"], encoding=reading.get("encoding"))
        if implications
        else fcakit.read(**reading)
    )
    wanted = [common.named(context, names) for names in (premise, conclusion, attribute)]
    if check:
        given = fcakit.read_implications(check, context._attribute_labels).having(*wanted)
        _check(given, context, top, count_only, style, output)
        return
    settings: dict[str, Any] = {"max_length": max_length, "progress": progress, "force": force}
    if background:
        settings["background"] = fcakit.read_implications(background, context._attribute_labels)
    if kind not in _EXACT:
        settings |= {"min_confidence": min_confidence, "min_lift": min_lift, "basis": basis}
    least = 0 if implications else least_support(context, *min_support)
    abridging = bool(top or style in ("text", "latex")) and not (unabridged or count_only)
    abridging = abridging and kind != "generators" and has_scales(context._attribute_labels)

    def associations(support: int, **more: Any) -> Any:
        return fcakit.association_rules(
            context, support, backend=None, jobs=jobs, **settings, **more
        )

    def of_basis(support: int) -> Any:
        if kind in _EXACT:
            found = getattr(fcakit, _EXACT[kind])(context, support, **settings)
        else:
            found = associations(support)
        found = found.having(*wanted).abridged() if abridging else found.having(*wanted)
        return found[found.lifts >= min_lift] if min_lift else found  # abridging can lower one

    def listed() -> Any:
        """The basis; or None if the user named no kind of rule, and implications are useless."""
        if implications:
            return of_basis(0)[:top]
        is_sample = context.shape[0] >= FEWEST_OBJECTS
        may_rank = is_open and is_sample and not (count_only or unabridged or style == "latex")
        enough = least_support(context, _FEW, _RARE)
        try:
            if may_rank and top and not first_rules(of_basis, 1, context, enough):
                _remark(f"No exact rule holds for {enough:,} objects or more{_INSTEAD}")
                return None
            return first_rules(of_basis, top, context, least)
        except TooManyConceptsError:
            if not (may_rank and (top or any(wanted))):
                raise
            _remark(f"The implications are too many to go through{_INSTEAD}")
            return None

    ranks = by or conclusion or (top and not (basis or least) and min_confidence is None)
    with writing(output) as file:
        found: Any = None if kind == "minimal" and ranks else listed()
        if searched := found is None:
            sides = dict(zip(("premise", "conclusion", "either"), wanted, strict=True))
            found = associations(least, by="leverage" if is_open else by, top=top, **sides)
        if count_only:
            file.write(b"%d\n" % len(found))
        elif style == "latex":
            file.write(found.to_latex(math).encode())
        else:
            found.write(file, style, force=force or bool(top))
    if not (found or count_only):
        _remark("There is no such rule." + _RANKED * (not searched and not implications))
    if abridging and not searched:  # a search finds no truisms
        _remark("What follows from the scales is left out; --unabridged keeps it.")


def _check(
    given: "Implications",
    context: "Context",
    top: int | None,
    count_only: bool,
    style: "Style",
    output: Path | None,
) -> None:
    from fcakit.rules.text.writing import violation_lines

    # A reader that leaves early, as `head` does, must not hide a failure.
    with suppress(BrokenPipeError), writing(output) as file:
        violations = given.check(context)
        _remark("%s implications hold.", f"{len(given) - len(violations):,} of {len(given):,}")
        lines = violation_lines(violations[:top], context, style)
        file.writelines([b"%d\n" % len(violations[:top])] if count_only else lines)
    if violations:
        raise SystemExit(1)

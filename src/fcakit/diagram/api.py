"""`draw`: from what is asked for to a diagram."""

import os
from collections.abc import Mapping
from functools import partial
from typing import Any, cast, get_args

from fcakit.core.concepts import Concept, concepts_in
from fcakit.core.constructions.base import require_context
from fcakit.core.context import Context
from fcakit.core.errors import InputError
from fcakit.core.inputs.arguments import whole
from fcakit.core.labels import Names
from fcakit.core.support.display import plural
from fcakit.core.support.files import File
from fcakit.core.support.progress import Bar
from fcakit.diagram.compose import arranged, graph_of, labelled, on_page
from fcakit.diagram.labels.looks import Gradation, Looks, how_to_read, in_greys
from fcakit.diagram.labels.naming import Naming, ObjectLabels, naming
from fcakit.diagram.labels.target import Target, has_concepts, is_measure
from fcakit.diagram.layout import saved
from fcakit.diagram.layout.api import SMALL_RADIUS, Layout, radius_of
from fcakit.diagram.nested import Nesting
from fcakit.diagram.result import Diagram
from fcakit.diagram.scene import Ink
from fcakit.diagram.segments import segment_diagram
from fcakit.diagram.select.highlight import Group, factor_names, groups_of
from fcakit.diagram.select.view import PART, Chooser, Show, View, ordered
from fcakit.mining.options import Options, least_support
from fcakit.order.lazy import LazyLattice
from fcakit.order.measures.api import measure
from fcakit.order.measures.registry import known
from fcakit.order.poset import Poset
from fcakit.scaling.fitted import Scales, Scaling
from fcakit.subgroups.api import segments
from fcakit.subgroups.result import Segments

_MOST_CONCEPTS, _MOST_COVERS = 2_000, 12_000
_READING = "A node has the attributes written at or above it, and the objects at or below it."


def draw(
    source: Any,
    *,
    target: str | None = None,
    low: bool = False,
    show: Show = "auto",
    around: Concept | Names | None = None,
    depth: int = 1,
    max_concepts: int | None = None,
    min_support: int = 0,
    min_frequency: float = 0.0,
    nested: Names | bool = False,
    layout: Layout | Diagram | Mapping[str, Any] | File = "auto",
    highlight: Any = None,
    size: str | None = None,
    color: Any = None,
    objects: ObjectLabels = "auto",
    title: str = "",
    legend: bool = False,
    style: Ink = "color",
    math: bool = False,
    scales: Scales | Scaling | None = None,
    seed: int = 0,
    jobs: int | None = None,
    progress: bool | None = None,
    force: bool = False,
) -> Diagram:
    """Lay out a line diagram.

    Up to 200 concepts are drawn whole. Of more, up to 40 are, and the caption says which.

    :param source: a context, a `Lattice`, a `Poset`, factors, `Segments` or any other concepts.
        With a target, also a table.
    :param target: show the `segments` that stand out in this target, such as ``"Churn=Yes"``. If
        the source or another argument chooses the concepts, it gives their ``color``.
    :param low: show the segments with a low rate or mean.
    :param show: ``"iceberg"`` for the largest concepts, ``"stable"`` for the most stable, or
        ``"aoc"`` for the AOC-poset. ``"auto"`` is everything. If that is too much, it is the
        main factors of a scaled table, and otherwise an iceberg.
    :param around: show only the neighbours of this concept, or of that of these attributes.
    :param depth: the number of steps that ``around`` goes up and down.
    :param max_concepts: takes the place of both 200 and 40. At most 2,000.
    :param min_support: leave out concepts with fewer objects.
    :param min_frequency: the same as a fraction of all objects.
    :param nested: the attributes or columns of the outer diagram of a nested one. The others make
        the inner diagram. ``True`` splits them evenly.
    :param layout: ``"layered"``, ``"additive"``, ``"dominance"``, or ``"auto"`` for the one that
        comes out best. Or the places of an earlier diagram: itself, its `to_layout`, or that file.
    :param highlight: a concept, any concepts or sets of attributes, a `Box` or `Leads`; or a
        mapping from names, for the legend, to such things.
    :param size: a `measure`, such as ``"support"`` or ``"stability"``, for the nodes' areas.
    :param color: a measure for their colours, or a target for its rate or mean: a name as in
        `segments`, or a number for each object.
    :param objects: below a node stand the ``"names"`` of its own objects, the ``"counts"`` or
        ``"percentages"`` of all its objects, or ``"none"``. ``"auto"`` gives names if each object
        has a node, and they are few enough to show.
        No file tells more about objects than the picture does, except that with ``"names"``
        tooltips and the explorer have those that a label has no room for.
    :param title: a line above the diagram.
    :param legend: say below the diagram how to read it.
    :param style: ``"color"``, or ``"bw"`` for black, white and grey.
    :param math: let LaTeX set the names as mathematics, as in `Context.to_latex`.
    :param scales: for a table, the scales of some columns as in `scale`, or a fitted `Scaling`.
    :param seed: another seed gives another drawing of the same diagram.
    :param jobs: the number of threads; by default, one for each core.
    :param progress: whether long work shows a bar; by default, only on a terminal.
    :param force: compute exact stability however long it takes, as in `measure`.
    :return: the diagram, to show in a notebook or to save.

    >>> fcakit.draw(fcakit.read("examples/animals.csv"), min_support=4, objects="none").caption
    '5 of 23 concepts: those with at least 4 of the 7 objects (57.1%).'
    """
    for name, value, kind in (
        ("show", show, Show),
        ("objects", objects, ObjectLabels),
        ("style", style, Ink),
    ):
        if value not in get_args(kind):
            raise InputError(f"{name} must be one of {', '.join(get_args(kind))}, not {value!r}")
    whole("max_concepts", 1 if max_concepts is None else max_concepts, 1, _MOST_CONCEPTS)
    whole("depth", depth, 1, _MOST_CONCEPTS)
    whole("seed", seed, 0, 2**63)
    places = saved.places_in(layout.to_layout() if isinstance(layout, Diagram) else layout)
    method = cast(Layout, layout)  # unless there are places
    title, is_nested = str(title or ""), nested is not False and nested is not None
    if target is not None and color is not None:
        raise InputError("a target gives the colours, so it does not go with color")
    if around is not None and show != "auto":
        raise InputError(f"around chooses the concepts, so it does not go with show={show!r}")
    if is_nested and (places or around is not None or show != "auto"):
        raise InputError("a nested diagram takes no saved layout, and neither show nor around")
    if isinstance(source, str | os.PathLike):
        require_context(source)
    if isinstance(source, LazyLattice):
        source = source.context

    chooses = show != "auto" or around is not None or min_support or min_frequency or is_nested
    if target is not None and not (chooses or highlight is not None or has_concepts(source)):
        most = max(1, max_concepts - 1) if max_concepts else 10
        source = segments(
            source, target, most, low=low, scales=scales, jobs=jobs, progress=progress, force=force
        )
    elif low:
        raise InputError("low chooses among the segments of a target, and none are sought here")
    if isinstance(source, Segments):
        if chooses or layout != "auto" or any(x is not None for x in (highlight, size, color)):
            raise InputError("segments choose their own concepts, layout, sizes and colours")
        return segment_diagram(source, objects, title, legend, style)

    outcome = None
    if target is not None or not (color is None or is_measure(color)):
        source, outcome = Target.of(source, color if target is None else target, scales, jobs)
    if hasattr(source, "shape"):  # a table
        require_context(source)
    pool = source if isinstance(source, Context | Poset) else concepts_in(source)
    context = pool if isinstance(pool, Context) else pool.context
    measures = [None if by is None else known(by) for by in (size, None if outcome else color)]
    if (support := least_support(context, min_support, min_frequency)) > context.shape[0]:
        raise InputError(f"the minimum support is more than the {context.shape[0]:,} objects")
    room = max_concepts or (_MOST_CONCEPTS if is_nested else None)
    chooser = Chooser(pool, room, Options(support, jobs, progress=False, force=force))
    groups, centre = groups_of(highlight, context, objects not in ("auto", "names")), None
    if around is not None:
        centre = LazyLattice(context).find(around.intent if isinstance(around, Concept) else around)
        groups = groups or groups_of(centre, context)

    with Bar("Drawing", progress):
        view = chooser.view(show) if centre is None else chooser.around(centre, depth)
        if chooser.typical and not groups:
            groups = groups_of({"typical groups": chooser.typical}, context)
        poset, caption = view = _with_highlighted(view, groups, max_concepts or PART)
        _require_drawable(poset)
        values = partial(measure, poset, jobs=jobs, progress=False, force=force)
        sizes, colors = (Gradation(by, values(by)) if by else None for by in measures)
        rates = outcome.gradation(poset) if outcome else None
        index = None if centre is None else poset.index(centre)
        headings = factor_names(poset, source, highlight)
        names = naming(poset, objects, index, math, headings, rates.texts() if rates else ())
        if is_nested:  # there an attribute's label need not be at a concept
            names = names._replace(upper_halves=[False] * len(poset))
        graph = graph_of(poset, names.labels)
        looks = Looks(in_greys(groups) if style == "bw" else groups, sizes, rates or colors)
        radius = SMALL_RADIUS if is_nested else radius_of(graph)
        nodes, edges, entries = looks.apply(poset, graph, radius, names)
        notes = [caption, _READING if legend else "", _about_numbers(names, rates)]
        radius = max(node.reach for node in nodes)
        if places:
            drawing, how = saved.restored(places, poset, graph, radius), "given"
            figure, _ = labelled(graph, drawing, nodes, edges, names.labels, stretch="none")
        elif is_nested:
            figure, how = Nesting(poset, nested, math).figure(nodes, names, method, seed)
            notes.append(Nesting.reading + (", or are left out." if caption else "."))
        else:
            tries = []
            for rank, how, drawing in arranged(
                poset, graph, names.attributes, radius, method, seed
            ):
                figure, cost = labelled(graph, drawing, nodes, edges, names.labels)
                tries.append((rank + cost, figure, how))
            _, figure, how = min(tries, key=lambda one: one[0])
        entries += how_to_read(nodes) if legend else []
        scene = on_page(figure, title, entries, " ".join(filter(None, notes)), style)
    return Diagram(view, names, scene, how)


def _about_numbers(names: Naming, target: Gradation | None) -> str:
    """What the numbers below the nodes are."""
    if target and names.objects != "none":
        amounts = {
            "counts": ", and its number of objects",
            "percentages": ", and its share of objects",
        }
        return f"Below a node: the {target.name}{amounts.get(names.objects, '')}."
    return {
        "counts": "Grey numbers count objects.",
        "percentages": "Grey numbers are shares of all objects.",
    }.get(names.objects, "")


def _require_drawable(poset: Poset) -> None:
    if not len(poset):
        raise InputError("there are no concepts to draw")
    if (covers := len(poset._lower_sets.members)) > _MOST_COVERS:
        raise InputError(
            f"these {len(poset):,} concepts have {covers:,} covers, and a diagram holds "
            f"{_MOST_COVERS:,}; ask for fewer concepts"
        )


def _with_highlighted(view: View, groups: list[Group], room: int) -> View:
    """A diagram takes in the first of the highlighted concepts that it would leave out."""
    poset, caption = view
    wanted = [group.wanted[: room + len(poset)] for group in groups if len(group.wanted)]
    missing = [some[poset._locate_intents(some._intent_sets()) < 0] for some in wanted]
    if not any(missing):
        return view
    share = max(1, room // len(missing))
    larger = ordered(poset, *(some[:share] for some in missing))
    note = f"Added: {plural(len(larger) - len(poset), 'highlighted concept')}"
    note += ", of more that are left out." if max(map(len, missing)) > share else "."
    return View(larger, f"{caption} {note}".strip())

"""What was learned, in JSON's types and back. Kernels trust positions, so all are checked here."""

from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fcakit.compiled.types import Floats, Int64s
from fcakit.core.context import Context
from fcakit.core.labels import Labels
from fcakit.core.sets import MAX_SIDE, Sets, checked_positions, offsets_of
from fcakit.learn.explain.evidence import Citations, PrecedentCounts, Training
from fcakit.learn.inputs import Absences, InnerScaler, as_written
from fcakit.learn.learned import Learned
from fcakit.learn.scalers.fitted import FittedScaler, FittedTableScaler
from fcakit.learn.weighted.ensemble import MOST_CLASSES, Ensemble
from fcakit.learn.weighted.profiles import Profiles
from fcakit.scaling.texts.cuts import Cuts

_HEAVIEST = 1e9  # far more than any fit gives, and far from overflowing in a sum


def as_dict(learned: Learned) -> dict[str, Any]:
    scaler, ensemble, fallback = learned.scaler, learned.ensemble, learned.fallback
    saved = {
        "classes": learned.classes.tolist(),
        "sizes": learned.sizes.tolist(),
        "target": learned.target,
        "attributes": list(learned.attributes),
        "table": scaler.to_dict() if isinstance(scaler, FittedTableScaler) else None,
        "cuts": scaler.to_dict() if isinstance(scaler, Cuts) else None,
        "absences": scaler.columns.tolist() if isinstance(scaler, Absences) else None,
        "fallback": None if fallback is None else fallback.tolist(),
        "rates": dict(learned.class_rates),
    }
    if ensemble is not None:
        each = zip(ensemble.generators, ensemble.classes, ensemble.weights, strict=True)
        saved["base"] = ensemble.base.tolist()
        saved["generators"] = [
            {"attributes": members.tolist(), "class": int(label), "weight": float(weight)}
            for members, label, weight in each
        ]
    if learned.profiles:
        fields = learned.profiles._asdict().items()
        saved["profiles"] = {name: np.asarray(value).tolist() for name, value in fields}
    if learned.training is not None:
        context, labels, _ = learned.training
        rows = {"objects": list(context.objects), "rows": _lists(context._rows)}
        return saved | rows | {"labels": labels.tolist()}
    precedents, counterexamples, concepts, cited = learned.counts
    counts = {"precedents": precedents.tolist(), "counterexamples": counterexamples.tolist()}
    saved["counts"] = counts | {"concepts": list(concepts)}
    if cited is not None:
        used = np.union1d(cited.precedents.members, cited.counterexamples.members)
        saved["citations"] = {
            "files": [cited.names[g] for g in used.tolist()],
            "precedents": _lists(cited.precedents.restrict(used)),
            "counterexamples": _lists(cited.counterexamples.restrict(used)),
        }
    return saved


def learned_from(saved: Any, strict: bool) -> Learned:
    """Read `as_dict`'s result, or version 1, which had the rows and lacked the newer keys."""
    classes = _classes(saved["classes"])
    attributes = Labels("attribute", len(saved["attributes"]), saved["attributes"])
    scaler = _scaler(saved, attributes.size)
    if isinstance(scaler, FittedTableScaler):
        attributes = among(scaler.scaling_._labels, attributes)
    ensemble = None if strict else _ensemble(saved, attributes.size, len(classes))
    training = counts = None
    if ensemble is None or "rows" in saved:
        context = Context(_sets(saved["rows"], attributes.size), saved["objects"], attributes)
        training = Training(context, _positions(saved["labels"], len(classes), context.shape[0]))
        sizes = np.bincount(training.labels, minlength=len(classes))
    else:
        counts = _counts(saved, ensemble)
        sizes = _positions(saved["sizes"], MAX_SIDE, len(classes))
    if not sizes.all():
        raise ValueError("a class has no precedent")
    fallback = saved["fallback"] if "sizes" in saved else _first_fallback(sizes, ensemble, training)
    if fallback is not None or strict:
        fallback = _numbers(fallback, len(classes))
        if not np.all(fallback > 0):
            raise ValueError("a class has no probability")
    rates = saved.get("rates", {}).items()
    return Learned(
        *(classes, sizes, attributes, scaler, ensemble, training),
        harmless=np.full(
            attributes.size, training is None or not isinstance(scaler, FittedTableScaler)
        ),
        fallback=fallback,
        profiles=_profiles(saved.get("profiles"), attributes.size, len(classes)),
        saved_rates={term: _numbers(means, len(classes)).tolist() for term, means in rates},
        cites_files="citations" in saved,
        target=None if saved.get("target") is None else str(saved["target"]),
        saved_counts=counts,
    )


def behind(scaler: FittedScaler, learned: Learned) -> Learned:
    """What was learned after this scaler, with the origins that the scaler gives its attributes."""
    if learned.scaler is not None:
        raise ValueError("there are two scalers")
    attributes, training = among(scaler.scaling_._labels, learned.attributes), learned.training
    if training is not None:
        rows, objects, _ = training.context._parts
        training = Training(Context(rows, objects, attributes), training.labels)
    attributes = attributes if isinstance(scaler, FittedTableScaler) else as_written(attributes)
    harmless = np.full(attributes.size, training is None)
    return replace(learned, attributes=attributes, training=training, harmless=harmless)


def among(known: Labels, attributes: Labels) -> Labels:
    if not set(attributes) <= set(known):
        raise ValueError("the scaler lacks attributes of the classifier")
    return known.take(known.locate(attributes.names))


def _first_fallback(sizes: Int64s, ensemble: Ensemble | None, training: Training | None) -> Floats:
    """Version 1 went by the precedents that nothing matches, or else by all."""
    assert training is not None
    shares = sizes / sizes.sum()
    if ensemble is not None:
        unmatched = ~ensemble.scores(training.context).any(axis=1)
        shares += np.bincount(training.labels[unmatched], minlength=len(sizes))
    return shares / shares.sum()  # type: ignore[no-any-return]


def _classes(saved: Any) -> NDArray[Any]:
    classes = np.array(saved)
    if classes.ndim != 1 or classes.dtype.kind not in "biufU" or classes.tolist() != saved:
        raise ValueError("the classes are not all strings or all numbers")
    if not 2 <= len(set(saved)) == len(saved) <= MOST_CLASSES:
        raise ValueError("the classes are too few, too many or not distinct")
    return classes


def _scaler(saved: Any, width: int) -> InnerScaler:
    if saved["table"] is not None:
        return FittedTableScaler.from_dict(saved["table"])
    if saved["cuts"] is not None:
        cuts = Cuts.from_dict(saved["cuts"], saved["columns"])
        if len(cuts.columns) != width:
            raise ValueError("the thresholds do not match the attributes")
        return cuts
    if (absent := saved["absences"]) is None:
        return None
    if len(set(absent)) != len(absent):
        raise ValueError("an absence is repeated")
    return Absences(_positions(absent, width - len(absent), len(absent)))


def _ensemble(saved: Any, width: int, classes: int) -> Ensemble:
    found = saved["generators"]
    return Ensemble(
        _sets([entry["attributes"] for entry in found], width),
        _positions([entry["class"] for entry in found], classes, len(found)),
        _numbers([entry["weight"] for entry in found], len(found)),
        _numbers(saved.get("base", [0] * classes), classes),
    )


def _profiles(saved: Any, width: int, classes: int) -> Profiles | None:
    if saved is None:
        return None
    terms = len(saved["attributes"])
    profiles = Profiles(
        _positions(saved["attributes"], width, terms),
        _numbers(saved["roots"], classes, terms),
        _numbers(saved["variances"], terms),
        _numbers(saved["usual"], classes),
        float(_numbers(saved["limit"])),
    )
    if min(profiles.variances.min(), profiles.usual.min()) < 1 / _HEAVIEST**2:
        raise ValueError("a profile has no spread")
    return profiles


def _counts(saved: Any, ensemble: Ensemble) -> PrecedentCounts:
    size, counts, citations = len(ensemble.weights), saved["counts"], None
    sides = "precedents", "counterexamples"
    if (cited := saved.get("citations")) is not None:
        names = Labels("file", len(cited["files"]), cited["files"]).names
        citations = Citations(names, *(_sets(cited[side], len(names)) for side in sides))
        if not len(citations.precedents) == len(citations.counterexamples) == size:
            raise ValueError("the citations do not match the generators")
    concepts = _positions(counts["concepts"], size, size)
    if np.any(ensemble.classes[concepts] != ensemble.classes):
        raise ValueError("a hypothesis has two classes")
    precedents, counterexamples = (_positions(counts[side], MAX_SIDE, size) for side in sides)
    return PrecedentCounts(precedents, counterexamples, concepts.tolist(), citations)


def _positions(values: Any, limit: int, count: int) -> Int64s:
    return checked_positions(values, limit).astype(np.int64).reshape(count)


def _numbers(values: Any, *shape: int) -> Floats:
    numbers = np.array(values, np.float64)
    if numbers.shape != shape or not np.all(np.abs(numbers) < _HEAVIEST):
        raise ValueError("a number is missing or out of range")
    return numbers


def _sets(lists: Any, width: int) -> Sets:
    offsets = offsets_of(np.fromiter(map(len, lists), np.int64))
    return Sets.checked(offsets, list(chain.from_iterable(lists)), width)


def _lists(sets: Sets) -> list[list[int]]:
    return [members.tolist() for members in sets]

"""The model file: a fitted classifier and its scaler as gzipped JSON, so loading runs no code."""

import gzip
import json
import logging
import zlib
from collections.abc import Mapping
from typing import Any

from fcakit.core.errors import InputError
from fcakit.core.support.display import plural, visible
from fcakit.core.support.envelope import Envelope
from fcakit.core.support.files import File, replacing
from fcakit.learn.fitted import FittedClassifier, FittedPipeline
from fcakit.learn.pipelines import classifier_of, scaler_of
from fcakit.learn.saved import behind
from fcakit.learn.scalers.fitted import FittedTableScaler, FittedTextScaler

MODEL = Envelope("model", 2)
_SCALERS: dict[str, Any] = {"text": FittedTextScaler, "table": FittedTableScaler}
_LARGEST = 1 << 30  # bytes of JSON
_TOO_LARGE = "a model holds at most 1 GiB when unpacked"


def describe_model(model: Any) -> dict[str, Any]:
    """Sum up a fitted model.

    :param model: a `HypothesisClassifier`, or a pipeline that ends in one.
    :return: its ``rule``; the precedents in each of its ``classes``; the numbers of ``objects``,
        ``attributes`` and ``hypotheses``; and what a saved file ``holds`` of the precedents.

    >>> model = fcakit.HypothesisClassifier().fit([[0], [1], [1]], ["no", "yes", "yes"])
    >>> facts = fcakit.describe_model(model)
    >>> facts["classes"], facts["holds"]
    ({'no': 1, 'yes': 2}, 'counts')
    """
    classifier = classifier_of(model)
    learned = classifier._fitted()
    holds = "counts and file names" if learned.cites_files else "counts"
    return {
        "rule": classifier.rule,
        "classes": dict(zip(learned.classes.tolist(), learned.sizes.tolist(), strict=True)),
        "objects": int(learned.sizes.sum()),
        "attributes": learned.attributes.size,
        "hypotheses": len(set(learned.counts.concepts)) if learned.ensemble else 0,
        "holds": "names, classes and attributes" if classifier._holds_precedents else holds,
    }


def save_model(model: Any, path: File, notes: Mapping[str, Any] | None = None) -> None:
    """Write a model file. It has the precedents only with ``keep_precedents`` or the strict rule.

    :param model: a fitted `HypothesisClassifier`, or a pipeline of a scaler and one.
    :param path: the file. If it exists, it must be a model already.
    :param notes: anything in JSON's types. It comes back as the classifier's ``notes_``.

    >>> model = fcakit.HypothesisClassifier().fit([[0], [1]], ["no", "yes"])
    >>> fcakit.save_model(model, "tiny.model", {"by": "hand"})
    >>> fcakit.load_model("tiny.model").notes_
    {'by': 'hand'}
    """
    classifier, scaler = classifier_of(model), scaler_of(model)
    content = classifier.to_dict()
    MODEL.require_replaceable(path)
    if scaler is not None and not classifier._holds_precedents:
        scaler = scaler._keeping(content["attributes"])
    kind = next((name for name, kind in _SCALERS.items() if isinstance(scaler, kind)), None)
    saved = {
        "notes": dict(classifier.notes_ if notes is None else notes),
        "scaler": None if scaler is None else {"kind": kind, **scaler.to_dict()},
        "classifier": content,
    }
    try:
        text = json.dumps(MODEL.wrap(saved), separators=(",", ":")).encode()
    except TypeError as error:
        raise InputError(f"the classes and notes of a model must fit JSON: {error}") from None
    if len(text) > _LARGEST:
        raise InputError(_TOO_LARGE)
    with replacing(path) as file:
        file.write(gzip.compress(text, 1, mtime=0))
    if classifier._holds_precedents:
        logging.getLogger("fcakit").info(
            "%s holds the name, class and attributes of each of %s; share it only with those "
            "who may see them.",
            *(visible(str(path)), plural(len(content["objects"]), "precedent")),
        )


def load_model(path: File) -> Any:
    """Read a model file of this or an earlier version.

    :param path: the file.
    :return: the classifier or pipeline that `save_model` was given.

    >>> fcakit.save_model(fcakit.HypothesisClassifier().fit([[0], [1]], [3, 4]), "tiny.model")
    >>> fcakit.load_model("tiny.model").classes_.tolist()
    [3, 4]
    """
    from sklearn.pipeline import make_pipeline

    from fcakit.learn.classifier import HypothesisClassifier
    from fcakit.learn.scalers.table import TableScaler
    from fcakit.learn.scalers.text import TextScaler

    scaler, model = _opened(path, HypothesisClassifier, {"text": TextScaler, "table": TableScaler})
    return make_pipeline(scaler, model) if scaler else model


def load_for_deciding(path: File) -> Any:
    """A model that decides and explains as `load_model`'s does, but is no estimator."""
    scaler, model = _opened(path, FittedClassifier, _SCALERS)
    return FittedPipeline(scaler, model) if scaler else model


def _opened(
    path: File, kind: type[FittedClassifier], scalers: Mapping[str, Any]
) -> tuple[Any, Any]:
    try:
        return _model_of(_unpacked(path), kind, scalers)
    except InputError as error:
        raise InputError(f"{visible(str(path))}: {error}") from None


def _unpacked(path: File) -> Any:
    try:
        with gzip.open(path) as file:
            text = file.read(_LARGEST + 1)
        saved = json.loads(text) if len(text) <= _LARGEST else None
    except (gzip.BadGzipFile, EOFError, zlib.error, ValueError, RecursionError) as error:
        if isinstance(error, gzip.BadGzipFile) and not MODEL.recognises(path):
            raise InputError("this is no saved model; `fcakit train -o` writes one") from None
        raise InputError(f"this is no saved model, or it is damaged ({error})") from None
    if len(text) > _LARGEST:
        raise InputError(_TOO_LARGE)
    return saved


def _model_of(
    saved: Any, kind: type[FittedClassifier], scalers: Mapping[str, Any]
) -> tuple[Any, Any]:
    with MODEL.opened(saved):
        classifier = kind.from_dict(saved["classifier"])
        scaler = saved["scaler"] and scalers[saved["scaler"]["kind"]].from_dict(saved["scaler"])
        if scaler:
            classifier._adopt(behind(scaler, classifier._learned))
        classifier.notes_ = dict(saved["notes"])
    return scaler, classifier

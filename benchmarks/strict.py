"""How often the strict rule refuses, and what the lazy test saves against mining.

DATA holds the tables in `tables`, and a folder of classes for each corpus in `texts`.
"""

import argparse
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.pipeline import make_pipeline
from timing import machine, race, table

import fcakit

TARGETS = {
    "zoo": "type",
    "house-votes-84": "class",
    "tic-tac-toe": "class",
    "mushroom": "class",
    "titanic": "survived",
}
CORPORA = {"brown": None, "ruslit": None, "federalist": ("hamilton", "madison")}
MEMORY = 10**9  # bytes for the concepts of the largest class


def problems(data: Path) -> Iterator[tuple[str, Any, Any, list[Any]]]:
    for name, target in TARGETS.items():
        rows = fcakit.read_table(data / "tables" / f"{name}.csv")
        yield name, fcakit.TableScaler(), rows.drop(target), rows[target]
    for name, classes in CORPORA.items():
        corpus = fcakit.read_texts(data / "texts" / name)
        kept = [k for k, label in enumerate(corpus.labels) if label in (classes or [label or ""])]
        texts, labels = ([column[k] for k in kept] for column in (corpus.texts, corpus.labels))
        yield name, fcakit.TextScaler(), texts, labels


def decided(known: fcakit.Context, labels: Any, new: fcakit.Context, lazy: bool) -> list[Any]:
    return [v[:3] for v in fcakit.StrictRule(known, labels, jobs=1).decide(new, lazy=lazy)]


def measured(name: str, scaler: Any, X: Any, y: list[Any]) -> list[object]:
    result = fcakit.evaluate(make_pipeline(scaler, fcakit.HypothesisClassifier("strict")), X, y)
    refusals = (result.refusals.get(kind, 0) / len(y) for kind in ("contradictory", "undetermined"))
    shares = [f"{share:.0%}" for share in (result.accuracy, *refusals, result.answered_accuracy)]
    context, held = scaler.fit(X).context(X), np.arange(len(y)) % 5 == 0
    known, new = (context.subcontext(np.array(context.objects)[part]) for part in (~held, held))
    lazy, mined = (partial(decided, known, np.array(y)[~held], new, flag) for flag in (True, False))
    try:
        fcakit.mine(
            fcakit.StrictRule(context, y)[max(set(y), key=y.count)].context, max_memory=MEMORY
        )
    except fcakit.TooManyConceptsError:
        return [name, *shares, race({"lazy": lazy}, 2)["lazy"].seconds, "too many concepts"]
    times = race({"lazy": lazy, "mined": mined}, 3)
    assert times["lazy"].result == times["mined"].result
    return [name, *shares, times["lazy"].seconds, times["mined"].seconds]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    print(machine())
    header = ["data", "right", "contradictory", "undetermined", "right of the rest"]
    rows = (measured(*problem) for problem in problems(data))
    table("The strict rule", [*header, "lazy, s", "mined, s"], rows)


if __name__ == "__main__":
    main()

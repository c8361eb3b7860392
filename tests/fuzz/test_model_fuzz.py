"""A model file with any value changed either works or gets one clear error."""

import gzip
import json
import os
import random
import warnings
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.pipeline import make_pipeline

import fcakit

ROUNDS = int(os.environ.get("FCAKIT_FUZZ_ROUNDS", "40"))
STORED = Path(__file__).parents[1] / "learn"
NUMBERS = np.random.default_rng(0).integers(4, size=(24, 3))
TABLE = {"age": NUMBERS[:, 0] * 1.5, "hue": list("abc") * 8, "wet": NUMBERS[:, 1] > 1}
TEXTS = ["Ships sail!", "a horse", ""]
ODD = [None, True, -1, 0, 1, 2, 63, 10**6, 2**31, 2**70, 0.5, 1e308, float("nan"), "", "a", "age"]
ODD += [[], [0], [[0]], [1, 0], {}, {"a": 1}]
NEWER = "sizes", "target", "fallback", "rates", "base", "column_names"


def mutate(saved, chance):
    """Change, drop, repeat or move one value. Each level is as likely, however long its lists."""
    parent, key = saved, chance.choice(["classifier", "classifier", "scaler"])
    while isinstance(part := parent[key], dict | list) and part and chance.random() < 0.85:
        parent, key = (
            part,
            chance.choice(list(part) if isinstance(part, dict) else range(len(part))),
        )
    step = chance.randrange(5)
    if step == 0 and parent is not saved:
        del parent[key]
    elif step == 1 and isinstance(part, list | int | float):
        parent[key] = part * 2 if isinstance(part, list) else part + chance.choice([-1, 1])
    elif step == 2 and isinstance(parent, list):
        parent.insert(chance.randrange(len(parent)), parent.pop(key))
    else:
        parent[key] = json.loads(json.dumps(chance.choice(ODD)))


def survives(content, X, path, seed):
    chance, opened = random.Random(seed), 0
    for _ in range(ROUNDS):
        saved = json.loads(content)
        for _ in range(chance.choice([1, 1, 2])):
            mutate(saved, chance)
        path.write_bytes(gzip.compress(json.dumps(saved).encode(), 1))
        with suppress(fcakit.InputError), warnings.catch_warnings():
            warnings.simplefilter("ignore", UserWarning)  # of cells that a changed scale lacks
            model = fcakit.load_model(path)
            assert np.allclose(model.predict_proba(X).sum(axis=1), 1)
            assert all(why.to_text(None) and why.to_dict() for why in fcakit.explain(model, X)[:2])
            assert fcakit.describe_model(model) and fcakit.report(model, X).html
            opened += 1
            assert fcakit.scorecard(model).to_text()
            fcakit.save_model(model, path)
    assert 0 < opened < ROUNDS


@pytest.mark.parametrize("name", ["version1.model", "version2.model"])
def test_stored_models_of_texts(name, tmp_path):
    survives(gzip.decompress((STORED / name).read_bytes()), TEXTS, tmp_path / "m", name)


def test_a_model_with_profiles(tmp_path):
    words = np.random.default_rng(0).integers(22, size=(6, 330))
    texts = [" ".join(f"w{k}" for k in row) for row in words]
    model = make_pipeline(fcakit.TextScaler(), fcakit.HypothesisClassifier(max_hypotheses=2))
    fcakit.save_model(model.fit(texts, [0, 1] * 3), path := tmp_path / "m")
    content = gzip.decompress(path.read_bytes())
    assert b"profiles" in content
    survives(content, [texts[0], "w1 " * 330], path, "profiles")


@pytest.mark.parametrize(("version", "rule"), [(1, "weighted"), (2, "weighted"), (2, "strict")])
@pytest.mark.parametrize(
    ("scalers", "X"),
    [([fcakit.TableScaler()], TABLE), ([], TABLE), ([], NUMBERS > 1), ([], csr_array(NUMBERS))],
    ids=["pipeline", "table", "crosses", "sparse"],
)
def test_models_of_tables(scalers, X, version, rule, tmp_path):
    classifier = fcakit.HypothesisClassifier(rule, keep_precedents=version == 1)
    model = make_pipeline(*scalers, classifier).fit(X, NUMBERS[:, 0] > 1)
    fcakit.save_model(model, path := tmp_path / "m")
    saved = json.loads(gzip.decompress(path.read_bytes())) | {"version": version}
    if version == 1:
        saved["classifier"] = {k: v for k, v in saved["classifier"].items() if k not in NEWER}
    survives(json.dumps(saved), X, path, f"{version}{rule}")

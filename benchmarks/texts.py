"""The classifier on texts, beside cosine Delta and a linear SVM on the same folds.

python benchmarks/texts.py quality DATA [--only NAME ...] [--style]
python benchmarks/texts.py strangers DATA [--only NAME ...] [--style]
python benchmarks/texts.py speed DATA [--only NAME ...]

DATA holds the collections in texts/. With --more FOLDER, they are that folder's subfolders and
tables instead; a table has the columns category and text. Quality is measured in five stratified
folds, or as many as the largest class has texts, for each of three seeds. The SVM runs on fcakit's
words and on scikit-learn's, and the better one counts. Everything runs on one thread.

For strangers, a model learns from three quarters of the texts of a few classes, and decides their
other texts and up to 15 of the classes that it does not know. That is repeated with other classes.
"""

import argparse
import warnings
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from threadpoolctl import threadpool_limits
from timing import machine, race, table

import fcakit
from fcakit.learn.evaluation.stylometry import text_baselines
from fcakit.learn.examples import read_examples

TOPICS = {"target": "category", "text": "text"}
COLLECTIONS: dict[str, dict[str, Any]] = {
    "british": {},
    "brown": {},
    "federalist": {"classes": ["hamilton", "jay", "madison"]},
    "kazakh-topics.tsv": TOPICS,
    "plays-tei": {},
    "playwrights": {},
    "refcor-english": {},
    "ruslit": {},
    "tang.csv": {"target": "poet", "text": "poem"},
}
SEEDS, SURE = range(3), 0.9
KNOWN = [2, 3, 6] * 12  # the classes that the model knows in each trial with strangers

Collection = tuple[str, list[str], Any]


def collections(options: argparse.Namespace) -> Iterator[Collection]:
    paths = {options.data / "texts" / name: how for name, how in COLLECTIONS.items()}
    if options.more:
        paths = {path: {} if path.is_dir() else TOPICS for path in sorted(options.more.iterdir())}
    for path, how in paths.items():
        if not options.only or path.stem in options.only:
            examples = read_examples(path, **how)
            labels = np.unique(examples.labels, return_inverse=True)[1]
            yield path.stem, list(examples.data.values()), labels


def ours(style: bool = False) -> Any:
    return make_pipeline(fcakit.TextScaler(style=style), fcakit.HypothesisClassifier())


def plain_svm(texts: list[str]) -> Any:
    """All of it from scikit-learn. In Chinese, each character is a word."""
    is_chinese = any("\u4e00" <= letter <= "\u9fff" for letter in texts[0])
    words = {"token_pattern": r"\w"} if is_chinese else {}
    svm = LinearSVC(class_weight="balanced", random_state=0)
    return make_pipeline(TfidfVectorizer(sublinear_tf=True, **words), svm)


def decided(model: Any, texts: list[str], labels: Any, method: str = "predict") -> Any:
    """The answer for each text while it is held out, seed after seed."""
    folds = min(5, max(Counter(labels).values()))
    splitters = (StratifiedKFold(folds, shuffle=True, random_state=seed) for seed in SEEDS)
    return np.concatenate(
        [cross_val_predict(model, texts, labels, cv=cv, method=method) for cv in splitters]
    )


def quality(found: Iterator[Collection], style: bool) -> Iterator[list[object]]:
    accuracies = []
    for name, texts, labels in found:
        truth = np.tile(labels, len(SEEDS))
        chances = decided(ours(style), texts, labels, "predict_proba")
        right, sure = chances.argmax(axis=1) == truth, chances.max(axis=1) >= SURE
        peers = *text_baselines().values(), plain_svm(texts)
        delta, *svms = (np.mean(decided(peer, texts, labels) == truth) for peer in peers)
        accuracies.append([right.mean(), delta, max(svms)])
        figures = *accuracies[-1], chances.max(axis=1).mean()
        counts = f"{right[sure].sum():,} of {sure.sum():,}"
        yield [name, len(texts), chances.shape[1], *(f"{x:.3f}" for x in figures), counts]
    yield ["mean", "", "", *(f"{x:.3f}" for x in np.mean(accuracies, axis=0)), "", ""]


def strangers(found: Iterator[Collection], style: bool) -> Iterator[list[object]]:
    for name, texts, labels in found:
        random, classes, rows = np.random.default_rng(0), labels.max() + 1, []
        for count in [count for count in KNOWN if count < classes]:
            known = random.choice(classes, count, replace=False)
            own = [random.permutation(np.flatnonzero(labels == k)) for k in known]
            held = np.concatenate([some[1:][: max(1, len(some) // 4)] for some in own])
            learned = np.setdiff1d(np.concatenate(own), held)
            new = [*held, *random.permutation(np.flatnonzero(~np.isin(labels, known)))[:15]]
            model = ours(style).fit([texts[g] for g in learned], labels[learned])
            decisions = fcakit.decide(model, [texts[g] for g in new])
            rows += [
                (labels[g] not in known, d.outcome == "atypical", d.confidence >= SURE)
                for g, d in zip(new, decisions, strict=True)
            ]
        if rows:
            strange, atypical, sure = np.transpose(rows)
            shares = np.mean([atypical, sure, sure & ~atypical], axis=1, where=strange)
            yield [name, *map("{:.0%}".format, [atypical[~strange].mean(), *shares])]


def speed(found: Iterator[Collection]) -> Iterator[list[object]]:
    for name, texts, labels in found:
        models = {"fcakit": ours(), "SVM": plain_svm(texts)}
        fits = {key: partial(model.fit, texts, labels) for key, model in models.items()}
        rounds = 3 if sum(map(len, texts)) > 5e6 else 15
        own, peer = (run.seconds for run in race(fits, rounds).values())
        yield [name, own, peer, peer / own]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["quality", "strangers", "speed"])
    parser.add_argument("data", type=Path)
    parser.add_argument("--more", type=Path)
    parser.add_argument("--only", nargs="+")
    parser.add_argument("--style", action="store_true")
    options = parser.parse_args()
    for small in "The least populated class", "The number of unique", "Number of classes in":
        warnings.filterwarnings("ignore", small)  # a few texts an author are usual here
    print(machine())
    with threadpool_limits(1):
        if options.what == "speed":
            header = ["collection", "fcakit, s", "tf-idf and SVM, s", "times as fast"]
            table("Fitting from raw text", header, speed(collections(options)))
        elif options.what == "strangers":
            header = ["collection", "own texts called atypical", "strangers called atypical"]
            header += ["strangers 90% sure", "and not called atypical"]
            table("Strangers", header, strangers(collections(options), options.style))
        else:
            header = ["collection", "texts", "classes", "fcakit", "cosine Delta", "linear SVM"]
            header += ["mean confidence", "right, if 90% sure"]
            table("Accuracy", header, quality(collections(options), options.style))


if __name__ == "__main__":
    main()

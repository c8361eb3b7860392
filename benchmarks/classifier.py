"""HypothesisClassifier beside a tree, a forest and logistic regression.

python benchmarks/classifier.py accuracy DATA [--seeds 0 ...] [--messages FILE] [--only NAME ...]
python benchmarks/classifier.py speed DATA
python benchmarks/classifier.py federalist DATA

DATA holds tables/NAME.csv and texts/NAME/CLASS/*.txt. A line of FILE is a class, a tab and a text.
"""

import argparse
import warnings
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn import datasets
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits
from timing import machine, race, table

import fcakit

TABLES = {
    "zoo": ("type", ["animal"]),
    "house-votes-84": ("class", []),
    "tic-tac-toe": ("class", []),
    "mushroom": ("class", []),
    "titanic": ("survived", ["name", "ticket", "cabin"]),
}
AUTHORS = "hamilton", "madison"


class Task(NamedTuple):
    name: str
    X: Any  # a frame, or a series of texts
    y: Any
    categories: tuple[str, ...] = ()

    def scaler(self) -> Any:
        return fcakit.TextScaler() if self.X.ndim == 1 else fcakit.TableScaler()

    def usual_encoder(self) -> Any:
        if self.X.ndim == 1:
            return CountVectorizer(binary=True, min_df=2)
        return make_column_transformer(
            (OneHotEncoder(handle_unknown="ignore", sparse_output=False), list(self.categories)),
            remainder=make_pipeline(SimpleImputer(strategy="median"), StandardScaler()),
        )

    def folds(self, seed: int) -> Iterator[tuple[Any, Any, Any, Any]]:
        for a, b in StratifiedKFold(5, shuffle=True, random_state=seed).split(self.X, self.y):
            yield self.X.iloc[a], self.y[a], self.X.iloc[b], self.y[b]


def texts(folder: Path, *classes: str) -> Task:
    names, contents, labels = map(np.array, map(pd.Series, fcakit.read_texts(folder)))
    kept = np.isin(labels, classes) if classes else pd.notna(labels)
    return Task(folder.name, pd.Series(contents[kept], names[kept]), labels[kept])


def main_tasks(data: Path) -> Iterator[Task]:
    for name, (target, dropped) in TABLES.items():
        X = pd.read_csv(data / f"tables/{name}.csv").drop(columns=dropped)
        y = X.pop(target).to_numpy()
        yield Task(name, X, y, tuple(X.columns[X.nunique() <= 12]))
    yield texts(data / "texts/brown")
    yield texts(data / "texts/ruslit")
    yield texts(data / "texts/federalist", *AUTHORS)


def other_tasks(messages: Path | None) -> Iterator[Task]:
    for name in "iris", "wine", "breast_cancer", "digits":
        X, y = getattr(datasets, f"load_{name}")(return_X_y=True, as_frame=True)
        yield Task(name, X, y.to_numpy())
    if messages:
        lines = [line.split("\t", 1) for line in messages.read_text("utf-8").split("\n") if line]
        labels, contents = zip(*lines, strict=True)
        yield Task(messages.stem, pd.Series(contents), np.array(labels))


def five_suffice(explanation: Any) -> bool:
    scores: Counter[Any] = Counter()
    matching = sorted(explanation.supporting + explanation.opposing, key=lambda h: -h.weight)
    for hypothesis in matching[:5]:
        scores[hypothesis.label] += hypothesis.weight
    return not scores or scores.most_common(1)[0][0] == explanation.label


def measure(task: Task, X: Any, y: Any, unseen: Any, truth: Any) -> list[float]:
    baselines = (
        DecisionTreeClassifier(random_state=0),
        RandomForestClassifier(random_state=0),
        LogisticRegression(max_iter=1000),
    )
    encoder, scaler = task.usual_encoder(), task.scaler()
    usual = encoder.fit_transform(X), encoder.transform(unseen)
    X, unseen = scaler.fit_transform(X), scaler.transform(unseen)
    model = fcakit.HypothesisClassifier().fit(X, y)
    return [
        *(baseline.fit(usual[0], y).score(usual[1], truth) for baseline in baselines),
        model.score(unseen, truth),
        fcakit.HypothesisClassifier(tolerance=0).fit(X, y).score(unseen, truth),
        np.mean(list(map(five_suffice, model.explain(unseen)))),
        len(model.hypotheses_),
    ]


def accuracy(tasks: list[Task], seeds: list[int]) -> Iterator[list[object]]:
    def row(name: str, figures: Any) -> list[object]:
        return [name, *(f"{x:.3f}" for x in figures[:5]), f"{figures[5]:.0%}", round(figures[6])]

    results = []
    for task in tasks:
        runs = [measure(task, *fold) for seed in seeds for fold in task.folds(seed)]
        results.append(np.mean(runs, axis=0))
        yield row(task.name, results[-1])
    yield row("mean", np.mean(results, axis=0))


def speed(tasks: list[Task]) -> Iterator[list[object]]:
    def answer(model: Any, X: Any, y: Any, unseen: Any) -> Any:
        return model.fit(X, y).predict(unseen)

    for task in tasks:
        X, y, unseen, _ = next(task.folds(0))
        scaler, ours, forest = task.scaler(), fcakit.HypothesisClassifier, RandomForestClassifier
        scaled = [scaler.fit_transform(X), y, scaler.transform(unseen)]
        # The forest gets the layout that suits it, converted before the clock starts.
        dense = [part.toarray().astype(np.float32) for part in scaled[::2] if task.X.ndim == 2]
        contestants = {
            "ours": partial(answer, ours(), *scaled),
            "forest": partial(answer, forest(), *([dense[0], y, dense[1]] if dense else scaled)),
            "our pipeline": partial(answer, make_pipeline(scaler, ours()), X, y, unseen),
            "usual": partial(answer, make_pipeline(task.usual_encoder(), forest()), X, y, unseen),
        }
        a, b, c, d = (run.seconds for run in race(contestants, 2).values())
        yield [task.name, scaled[0].shape[1], a, b, b / a, c, d, d / c]


def federalist(data: Path) -> None:
    known = texts(data / "texts/federalist", *AUTHORS)
    disputed = texts(data / "texts/federalist", "disputed").X
    model = make_pipeline(fcakit.TextScaler(), fcakit.HypothesisClassifier()).fit(known.X, known.y)
    explanations, named = fcakit.explain(model, disputed), []
    for seed in range(20):
        named.append(
            model.set_params(hypothesisclassifier__random_state=seed)
            .fit(known.X, known.y)
            .predict(disputed)
        )
    rows = (
        [e.name, e.label, f"{e.decision.confidence:.0%}", " & ".join(e.supporting[0].generator), n]
        for e, n in zip(explanations, (np.array(named) == "madison").sum(0).tolist(), strict=True)
    )
    header = "paper", "named", "confidence", "heaviest hypothesis", "Madison in 20 seeds"
    table("The disputed papers", header, rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["accuracy", "speed", "federalist"])
    parser.add_argument("data", type=Path)
    parser.add_argument("--seeds", type=int, nargs="+", default=[0])
    parser.add_argument("--messages", type=Path)
    parser.add_argument("--only", nargs="+")
    options = parser.parse_args()
    warnings.filterwarnings("ignore", "The least populated class")
    print(machine())
    if options.part == "federalist":
        return federalist(options.data)
    groups = [
        [task for task in tasks if task.name in (options.only or [task.name])]
        for tasks in (main_tasks(options.data), other_tasks(options.messages))
    ]
    if options.part == "speed":
        header = "data", "attributes", "fcakit", "forest", "ratio", "from raw", "forest", "ratio"
        return table("Seconds to fit and predict", header, speed(groups[0] + groups[1]))
    header = "data", "tree", "forest", "logistic", "fcakit", "unpruned", "top five", "hypotheses"
    for tasks in filter(None, groups):
        table(f"Accuracy, fold seeds {options.seeds}", header, accuracy(tasks, options.seeds))
    return None


if __name__ == "__main__":
    with threadpool_limits(1):
        main()

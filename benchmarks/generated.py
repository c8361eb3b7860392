"""Inputs of any size: a survey of people in hidden groups, shop baskets, texts and others."""

import os
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse
from sklearn.pipeline import make_pipeline

import fcakit


class Inputs:
    """Each is made on first use, outside the clock."""

    def __init__(self, rows: int, folder: Path) -> None:
        self.rows, self.folder, self.random = rows, folder, np.random.default_rng(rows)

    @cached_property
    def frame(self) -> pd.DataFrame:
        habits, group = np.random.default_rng(0), self.random.integers(4, size=self.rows)
        columns: dict[str, Any] = {"group": np.array(list("ABCD"))[group]}
        for k in range(9):
            odds = habits.dirichlet(np.full(4, 0.5), 4).cumsum(axis=1)[group]
            answers = (self.random.random((self.rows, 1)) > odds[:, :3]).sum(axis=1)
            columns[f"q{k}"] = np.array(["red", "green", "blue", "grey"])[answers]
        for name in "height", "weight":
            columns[name] = self.random.normal(50 + 5 * habits.random(4)[group], 4).round(1)
        return pd.DataFrame(columns)

    @cached_property
    def survey(self) -> fcakit.Context:
        return fcakit.scale(self.frame)

    @cached_property
    def matrix(self) -> Any:
        owners = np.repeat(np.arange(self.rows), 6)
        items = self.zipf(1000, len(owners))
        return scipy.sparse.csr_array((np.ones(len(items)), (owners, items))) > 0

    @cached_property
    def baskets(self) -> fcakit.Context:
        return fcakit.Context(self.matrix)

    @cached_property
    def concepts(self) -> fcakit.Concepts:
        return fcakit.mine(self.baskets)

    @cached_property
    def frequent(self) -> fcakit.Concepts:
        return fcakit.mine(self.survey, min_frequency=0.05)

    @cached_property
    def lattice(self) -> fcakit.Lattice:
        return fcakit.Lattice(self.baskets)

    @cached_property
    def basis(self) -> fcakit.Implications:
        return fcakit.canonical_basis(self.baskets, 2)

    @cached_property
    def store(self) -> fcakit.Store:
        return fcakit.write_store(self.baskets, self.folder / "kept.fca")

    @cached_property
    def csv(self) -> Path:
        self.frame.to_csv(path := self.folder / "survey.csv", index=False)
        return path

    @cached_property
    def dat(self) -> Path:
        fcakit.write(self.baskets, path := self.folder / "baskets.dat")
        return path

    @cached_property
    def texts(self) -> Path:
        letters = np.random.default_rng(0).choice(list("abdegiklmnoprstu"), (20_000, 6))
        words = np.array(["".join(word) for word in letters])
        for k in range(max(20, self.rows // 50)):
            ranks = self.zipf(len(words), 500)
            ranks = np.where(ranks % 20 == 7, ranks + 20 * (k % 4), ranks) % len(words)
            (genre := self.folder / "texts" / "ABCD"[k % 4]).mkdir(parents=True, exist_ok=True)
            (genre / f"{k}.txt").write_text(" ".join(words[ranks]))
        return self.folder / "texts"

    @cached_property
    def corpus(self) -> fcakit.Corpus:
        return fcakit.read_texts(self.texts)

    @cached_property
    def answers(self) -> pd.DataFrame:
        return self.frame.drop(columns="group")

    @cached_property
    def model(self) -> Any:
        return for_tables().fit(self.answers, self.frame["group"])

    @cached_property
    def text_model(self) -> Any:
        return for_texts().fit(self.corpus.texts, self.corpus.labels)

    @cached_property
    def model_file(self) -> Path:
        fcakit.save_model(self.model, path := self.folder / "survey.model")
        return path

    @cached_property
    def strict(self) -> fcakit.StrictRule:
        return fcakit.StrictRule(self.questions, self.frame["group"].tolist())

    @cached_property
    def questions(self) -> fcakit.Context:
        return fcakit.scale(self.answers)

    @cached_property
    def lists(self) -> list[list[str]]:
        return [[f"item {m}" for m in row.tolist()] for row in self.baskets._rows]

    @cached_property
    def triples(self) -> Path:
        """Customers, what they bought, and in which month."""
        count = 3 * self.rows
        who, when = (self.random.integers(n, size=count) for n in (self.rows // 10, 12))
        frame = pd.DataFrame({"who": who, "what": self.zipf(100, count), "when": when})
        frame.to_csv(path := self.folder / "triples.csv", index=False)
        return path

    @cached_property
    def degrees(self) -> Path:
        frame = pd.DataFrame(self.random.integers(5, size=(self.rows, 6)) / 4, columns=[*"abcdef"])
        frame.to_csv(path := self.folder / "degrees.csv", index=False)
        return path

    @cached_property
    def family(self) -> Path:
        """People who each buy some of 20 goods."""

        def crosses(rows: str, height: int, columns: str, width: int) -> list[str]:
            marks = np.where(self.random.random((height, width)) < 0.25, "x", " ").tolist()
            head = "||" + "".join(f"{columns}{m}|" for m in range(width))
            return [head, *(f"|{rows}{g}|{'|'.join(row)}|" for g, row in enumerate(marks))]

        goods = crosses("good", 20, "kind", 4)
        lines = ["FormalContext goods", *goods]
        lines += ["FormalContext people", *crosses("person", self.rows, "trait", 4)]
        lines += ["RelationalContext buys", "source people", "target goods", "scaling exist"]
        lines += crosses("person", self.rows, "good", 20)
        (path := self.folder / "shop.rcft").write_text("\n".join(lines))
        return path

    @cached_property
    def rules_file(self) -> Path:
        self.basis.write(path := self.folder / "basis.txt")
        return path

    def new(self, ending: str) -> Path:
        return self.folder / f"{os.urandom(4).hex()}{ending}"

    def zipf(self, items: int, count: int) -> np.ndarray:
        popularity = 1 / np.arange(1, items + 1)
        return self.random.choice(items, count, p=popularity / popularity.sum())


def for_tables() -> Any:
    return make_pipeline(fcakit.TableScaler(), fcakit.HypothesisClassifier())


def for_texts() -> Any:
    return make_pipeline(fcakit.TextScaler(), fcakit.HypothesisClassifier())

"""The columns of a table in brief, in a form that adds up over its pieces and files."""

from collections.abc import Mapping
from itertools import chain
from typing import NamedTuple

import numpy as np

from fcakit.tables.cells.lists import split_lists
from fcakit.tables.column import Column
from fcakit.tables.stacking import headings_like, notations_differ, stacked_column
from fcakit.tables.table import Table
from fcakit.tables.tally import MAX_VALUES, Sketch, Tally, summary_of


class Summaries(NamedTuple):
    path: str
    """Of the first file, for messages."""
    columns: dict[str, Tally | Sketch]
    whole: bool
    """Whether every value is tallied, however many there are."""
    plain: frozenset[str] = frozenset()
    """The columns whose numbers or dates were spelled anew, because the files differ in that."""

    @classmethod
    def of(cls, path: str, table: Table, only: Mapping[str, str | None] | None) -> "Summaries":
        """All columns, or whole tallies of ``only`` some. With a separator, of their items."""
        if only is None:
            return cls(path, {c.name: summary_of(c, whole=False) for c in table.columns}, False)
        columns = {}
        for name, separator in only.items():
            column = table.column(name)
            if separator:
                items = chain.from_iterable(split_lists(column.coded.texts, separator))
                column = Column.of(name, list(items))
            columns[name] = summary_of(column, whole=True)
        return cls(path, columns, True)

    def joined(self, other: "Summaries") -> "Summaries":
        """These rows, followed by the other's."""
        paths, plain = (self.path, other.path), set(self.plain | other.plain)
        columns: dict[str, Tally | Sketch] = {}
        names = headings_like(list(self.columns), list(other.columns), *paths)
        lower = dict(zip(names, other.columns.values(), strict=True))
        for name, above in self.columns.items():
            below = lower[name]
            if isinstance(above, Sketch) or isinstance(below, Sketch):
                columns[name] = Sketch.of(above).joined(Sketch.of(below))
                continue
            parts = [above.rows, below.rows]
            if notations_differ(parts):
                plain.add(name)
            column = stacked_column(paths, parts, name in plain)
            tally: Tally | Sketch = Tally.weighing(column, np.append(above.weights, below.weights))
            if not self.whole and isinstance(tally, Tally) and tally.variety > MAX_VALUES:
                tally = Sketch.of(tally)
            columns[name] = tally
        return self._replace(columns=columns, plain=frozenset(plain))

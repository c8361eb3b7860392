"""The engine as seen from Python."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from fcakit.core.lectic import BEGINNING, Range, branch
from fcakit.mining.engine.source import source_table
from fcakit.mining.engine.state import ATTRIBUTE, DEPTH, FOUND, INTACT, Table, allocate
from fcakit.mining.engine.walk import FINISHED, OUT_OF_ROOM, walk
from fcakit.mining.search import COUNT_ONLY, Output, Search, Step


class Engine:
    """Mines ranges of one search on one thread. Near ranges reuse each other's tables."""

    def __init__(
        self, search: Search, output: Output, source: Table, root: Table, seed: "Engine | None"
    ) -> None:
        self._search, self._output, self._source, self._root = search, output, source, root
        self._buffer = output.buffer(search.rows.width)
        self._seed, self._room = seed, 1
        self._grow()

    @classmethod
    def prepare(cls, search: Search, output: Output) -> Callable[[], "Engine"]:
        """Do the work that threads share, and return a way to make an engine for each."""
        source = source_table(search)
        root = Table.blank(len(source.weight), len(source.items), source.split, source.width)
        seed = cls(search, COUNT_ONLY, source, root, None)
        seed.run(Range(BEGINNING, BEGINNING), 0)  # opens the root, and stops there
        return lambda: cls(search, output, source, root, seed)

    def _grow(self) -> None:
        """Start again from the open root, with twice the room for tables."""
        self._room *= 2
        self._state = _, rows, _, path = allocate(self._source, self._search.rows.width, self._room)
        if self._seed:
            _, root_rows, _, root_path = self._seed._state
            rows.attribute[: len(root_rows.attribute)] = root_rows.attribute
            rows.bucket[: len(root_rows.bucket)] = root_rows.bucket
            path.frames[1], path.intent[:] = root_path.frames[1], root_path.intent
            path.registers[:] = root_path.registers

    def run(self, span: Range, budget: int) -> Step:
        search, path = self._search, self._state[-1]
        path.start[: len(span.start)], path.stop[: len(span.stop)] = span
        status = walk(
            self._source,
            self._root,
            *self._state,
            self._buffer,
            len(span.start),
            len(span.stop),
            search.min_weight,
            search.min_size,
            budget,
            self._output.members,
            int(self._output.both_sides),
        )
        found = int(path.registers[FOUND])
        rest = (
            None if status == FINISHED else branch(self._intent(), int(path.registers[ATTRIBUTE]))
        )
        if status == OUT_OF_ROOM:
            self._grow()
            if not found:  # the walk may not have reached its start yet
                return self.run(span, budget)
        block = self._buffer.head(found) if found and self._output.length else None
        return Step(found, block, None if rest == span.stop else rest)

    def children(self) -> tuple[list[int], NDArray[np.int64], NDArray[np.int64]]:
        """The node at which the last run paused: its intent, and its children's attributes and
        supports, ascending. Children of a node with a table may yet fail the canonicity test."""
        table, rows, columns, path = self._state
        depth = path.registers[DEPTH]
        table, node = self._root if depth == 1 else table, path.frames[depth]
        children = slice(node["first"], node["last"])
        if depth > path.registers[INTACT]:
            planes = columns.planes[1 : 1 + columns.planes[0]]
            counts = np.bitwise_count((columns.guard[children, None] & planes).view(np.uint64))
            supports = counts @ (1 << np.arange(len(planes)))
            return self._intent(), columns.attribute[columns.origin[children]], supports
        attributes = rows.attribute[children].copy()
        listed = int(np.count_nonzero(attributes < table.split))
        supports = np.zeros(len(attributes), np.int64)
        if listed:
            buckets = rows.bucket[node["first"] :][: listed + 1]
            weights = table.weight[table.holders[buckets[0] : buckets[-1]]]
            supports[:listed] = np.add.reduceat(weights, buckets[:-1] - buckets[0])
        weights = table.weight[node["begin"] : node["end"]]
        for child, bit in enumerate((attributes[listed:] - table.split).tolist(), listed):
            words = table.words[(bit >> 6) * table.stride :][node["begin"] : node["end"]]
            supports[child] = ((words >> (bit & 63)) & 1) @ weights
        return self._intent(), attributes, supports

    def _intent(self) -> list[int]:
        path = self._state[-1]
        return sorted(path.intent[: path.frames[path.registers[DEPTH]]["size"]].tolist())
